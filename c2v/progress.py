"""How long work reports its progress: to a callback, or on a bar in a terminal or a notebook."""

import contextlib
from collections.abc import Callable, Iterator

from tqdm import tqdm

OnProgress = Callable[[float], object]  # takes the share of the work that is done


@contextlib.contextmanager
def bar(
    label: str, unit: str, shown: bool, total: int | None = None
) -> Iterator[Callable[[int], object]]:
    """Yield a function that takes the amount done so far."""
    with tqdm(
        desc=label, total=total, unit=f" {unit}", unit_scale=True, disable=not shown
    ) as meter:
        yield lambda done: meter.update(done - meter.n)
