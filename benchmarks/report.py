"""What the benchmarks share: timing, and a figure printed beside its target."""

import statistics
import time
from collections.abc import Callable

_missed: list[str] = []


def median_seconds(*calls: Callable[[], object], rounds: int = 5, each: int = 1) -> list[float]:
    """After a warm-up. The calls take turns, so that a noisy moment falls on all of them."""
    times: list[list[float]] = [[] for _ in calls]
    for call in calls:
        call()
    for _ in range(rounds):
        for call, own in zip(calls, times, strict=True):
            for _ in range(each):
                start = time.perf_counter()
                call()
                own.append(time.perf_counter() - start)
    return list(map(statistics.median, times))


def figure(
    name: str, value: float, at_least: float | None = None, at_most: float | None = None
) -> None:
    line = f"{name}: {value:,.0f}" if abs(value) >= 1000 else f"{name}: {value:.4g}"
    if (target := at_most if at_least is None else at_least) is not None:
        met = value <= target if at_least is None else value >= target
        line += f" (target: at {'most' if at_least is None else 'least'} {target:g})"
        line += "" if met else " MISSED"
        _missed.extend([] if met else [name])
    print(line, flush=True)


def finish() -> None:
    raise SystemExit(f"Missed: {'; '.join(_missed)}" if _missed else 0)
