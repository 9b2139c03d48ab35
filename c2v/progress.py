"""How long work reports its progress: to a callback, or on a bar in a terminal or a notebook."""

import contextlib
import sys
from collections.abc import Callable, Iterator

from tqdm import tqdm

OnProgress = Callable[[float], object]  # takes the share of the work that is done


def part(on_progress: OnProgress | None, start: float, end: float) -> OnProgress:
    """A callback for the part of some work that lies between two shares of the whole."""
    return lambda share: on_progress and on_progress(start + share * (end - start))


@contextlib.contextmanager
def bar(
    label: str, unit: str, shown: bool | None, total: int | None = None
) -> Iterator[Callable[[int], object]]:
    """Yield a function that takes the amount done so far.

    If `shown` is None, the bar is shown in a terminal or a notebook, and not in a log.
    """
    if shown is None:
        shown = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
    with tqdm(
        desc=label, total=total, unit=f" {unit}", unit_scale=True, disable=not shown
    ) as meter:
        yield lambda done: meter.update(done - meter.n)


@contextlib.contextmanager
def while_waiting(label: str) -> Iterator[OnProgress]:
    """A bar that appears in a terminal if the work takes a while, and goes when it is done."""
    form = "{l_bar}{bar}| {remaining} left"
    with tqdm(desc=label, total=1, bar_format=form, delay=0.5, leave=False, disable=None) as meter:
        yield lambda share: meter.update(min(share, 1) - meter.n)
