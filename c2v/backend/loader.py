"""Which sentences each worker reads at each step.

The order is a function of the seed and the number of tokens already read, so resuming needs no
saved shuffle. Within a step all workers read sentences of one length, and so finish together.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Groups = dict[int, NDArray[Any]]  # a length, and the (sentences, length) matrix of ids

MIN_STEPS = 500  # a short run takes smaller batches rather than fewer steps than this
_MIN_STEP_TOKENS = 128
_GOLDEN_SECTION = (0.379, 0.385)  # a range around 0.382


class Batch(NamedTuple):
    ids: NDArray[np.int64]  # this worker's share: (sentences, length)
    tokens: int  # in the shares of all workers


def step_tokens(total_tokens: int, batch_tokens: int, workers: int) -> int:
    """Tokens in a full step, over all workers."""
    return min(batch_tokens * workers, max(_MIN_STEP_TOKENS, total_tokens // MIN_STEPS))


def batches(
    groups: Groups, size: int, seed: int, start: int = 0, rank: int = 0, workers: int = 1
) -> Iterator[Batch]:
    """Steps of about `size` tokens, epoch after epoch, from `start` tokens in."""
    epoch, skip = divmod(start, sum(group.size for group in groups.values()))
    while True:
        rng = np.random.default_rng([seed, epoch])
        shuffles = {length: _shuffle(len(group), rng) for length, group in groups.items()}
        steps = rng.permutation(_steps(groups, size, workers))
        lengths, firsts, lasts = steps.T
        sizes = lengths * (lasts - firsts)
        read_before = np.cumsum(sizes) - sizes
        for length, first, last in steps[read_before >= skip]:
            stride, offset = shuffles[length]
            places = np.arange(first + rank, last, workers)
            rows = (places * stride + offset) % len(groups[length])
            yield Batch(np.array(groups[length][rows], np.int64), int(length * (last - first)))
        epoch += 1
        skip = 0


def _steps(groups: Groups, size: int, workers: int) -> NDArray[np.int64]:
    """A row for each step of an epoch: the length, and a range of places in its shuffled group."""
    steps = []
    for length, group in groups.items():
        sentences = workers * max(1, size // (length * workers))
        firsts = np.arange(0, len(group), sentences)
        lasts = np.minimum(firsts + sentences, len(group))
        steps.append(np.stack([np.full_like(firsts, length), firsts, lasts], axis=1))
    return np.concatenate(steps)


def _shuffle(count: int, rng: np.random.Generator) -> tuple[int, int]:
    """A permutation that takes no memory: place × stride + offset, modulo the count.

    A stride near 0.38 of the count, a golden section, draws each batch from all over the text.
    """
    stride = int(count * rng.uniform(*_GOLDEN_SECTION)) + int(rng.integers(1 + math.isqrt(count)))
    while math.gcd(stride, count) != 1:
        stride += 1
    return stride, int(rng.integers(count))
