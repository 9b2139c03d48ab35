"""Cutting long work into batches, to bound its memory, use every core, and report its progress."""

import contextlib
import itertools
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from c2v.backend.processes import cores
from c2v.progress import OnProgress

Item = TypeVar("Item")
Result = TypeVar("Result")

_HELPER = "c2v-helper"
_NUMBERS = 2**22  # that the work on one batch may hold


def batches(
    count: int, width: int, on_progress: OnProgress | None = None, limit: int = _NUMBERS
) -> Iterator[slice]:
    """Slices that cover `count` items, each of which needs `width` numbers."""
    size = max(1, limit // max(1, width))
    for first in range(0, count, size):
        yield slice(first, first + size)
        if on_progress:
            on_progress(min(1.0, (first + size) / count))


def on_all_cores(
    work: Callable[[Item], Result], items: Iterable[Item], on_progress: OnProgress | None = None
) -> list[Result]:
    """The result for each item, in order. Work that is shared out already is not shared again."""
    listed = list(items)
    results = []
    with contextlib.ExitStack() as stack:
        found: Iterator[Result] = map(work, listed)
        is_helper = threading.current_thread().name.startswith(_HELPER)
        if len(listed) > 2 and not is_helper and cores() > 1:
            pool = ThreadPoolExecutor(cores(), _HELPER)
            stack.callback(pool.shutdown, cancel_futures=True)
            first = work(listed[0])  # alone, so that what it prepares is prepared only once
            found = itertools.chain([first], pool.map(work, listed[1:]))
        for result in found:
            results.append(result)
            if on_progress:
                on_progress(len(results) / len(listed))
    return results


def by_length(lengths: Sequence[int], limit: int = 1024, least: int = 16) -> Iterator[list[int]]:
    """The indices of sentences that can be padded together, in batches of about `limit` tokens.

    Each batch is led by its longest sentence, and has none less than half as long. It takes
    `least` sentences however long they are, since they share each reading of the weights.
    """
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True):
        longest = lengths[batch[0]] if batch else 0
        is_full = len(batch) >= least and longest * len(batch) >= limit
        if is_full or 2 * lengths[index] < longest:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
