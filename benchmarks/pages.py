"""A newcomer's waits, in a real browser, with nothing compiled or cached by an earlier start.

Usage: python -m benchmarks.pages
"""

import tempfile
import time
from pathlib import Path

import psutil

import c2v
from benchmarks import driver, report
from c2v.runs import Run


def main(home: Path) -> None:
    with driver.chromium() as browser:
        page, start = browser.new_page(), time.perf_counter()
        page.set_default_timeout(180_000)
        with driver.serve(home, env={"NUMBA_CACHE_DIR": str(home / "numba")}) as server:
            page.goto(server.url)
            page.locator("span.answer").wait_for()
            report.figure("start to first answer, s", time.perf_counter() - start, at_most=10)
            driver.settle(page)
            megabytes = psutil.Process(server.pid).memory_info().rss / 1e6
            report.figure("the server's memory, MB", megabytes, at_most=1000)

            page.get_by_role("link", name="Train").click()
            page.get_by_role("button", name="Start training").click()
            start = time.perf_counter()
            page.locator(".st-key-training .point").first.wait_for()
            report.figure("click to first point, s", time.perf_counter() - start, at_most=10)
            page.get_by_text("Finished").wait_for()
            report.figure("click to the end of tiny, s", time.perf_counter() - start, at_most=60)

            page.get_by_role("link", name="Explore").click()
            start = time.perf_counter()
            page.locator(".st-key-map .point").first.wait_for()
            report.figure("first map, s", time.perf_counter() - start, at_most=2)
            page.get_by_text("UMAP of").wait_for()
            report.figure("UMAP, with its compiling, s", time.perf_counter() - start)

    run = Run(home / "runs" / "my-model-1")
    model = c2v.load(run.model)
    gain = run.plan().frequency_loss - model._saved.origin["validation_loss"]
    report.figure("tiny's gain over word frequency, nats", gain, at_least=1)
    rank = model.score("the United [] of America", ["states"], "probability")[0].rank
    report.figure('the rank of "states"', rank or float("inf"), at_most=1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
    report.finish()
