"""A newcomer's first run on the Train page, in a real browser, with nothing compiled or cached.

Usage: python -m benchmarks.train_page
"""

import tempfile
import time
from pathlib import Path

import c2v
from benchmarks import driver, report
from c2v.training.running.runs import Run
from c2v.training.showing import verdict

_SECONDS = {"s": 1, "min": 60, "h": 3600}


def main(home: Path) -> None:
    nothing_compiled = {"NUMBA_CACHE_DIR": str(home / "numba")}
    with driver.chromium() as browser, driver.serve(home, env=nothing_compiled) as server:
        page = browser.new_page()
        page.set_default_timeout(600_000)
        page.goto(f"{server.url}/train")
        *_, number, unit = page.get_by_text("Expected time:").inner_text().split()
        expected = float(number) * _SECONDS[unit]

        page.get_by_role("button", name="Start training").click()
        start = time.perf_counter()
        curve = page.locator(".st-key-training [_echarts_instance_] svg")
        curve.wait_for()  # it is drawn with its first point
        report.figure("click to first point, s", time.perf_counter() - start, at_most=10)
        page.get_by_text("Finished").wait_for()
        taken = time.perf_counter() - start
    report.figure("click to the end of tiny, s", taken, at_most=60)
    report.figure("the first expected time, s", expected)
    report.figure("its error, as a factor", max(expected / taken, taken / expected), at_most=2)

    run = Run(home / "runs" / "my-model-1")
    result = verdict.of(run)
    assert result
    report.figure("tiny's gain over word frequency, nats", result.gain, at_least=1)
    model = c2v.load(run.model)
    rank = model.score("the United [] of America", ["states"], "probability")[0].rank
    report.figure('the rank of "states"', rank or float("inf"), at_most=1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
    report.finish()
