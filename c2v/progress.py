"""Progress bars for a terminal or a notebook."""

import contextlib
from collections.abc import Callable, Iterator

from tqdm import tqdm


@contextlib.contextmanager
def bar(
    label: str, unit: str, shown: bool, total: int | None = None
) -> Iterator[Callable[[int], object]]:
    """Yield a function that takes the amount done so far."""
    with tqdm(
        desc=label, total=total, unit=f" {unit}", unit_scale=True, disable=not shown
    ) as meter:
        yield lambda done: meter.update(done - meter.n)
