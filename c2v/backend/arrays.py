"""What answering does to NumPy arrays: tables of bytes, softmax, lengths, and the best few."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float32]
Ids = NDArray[np.int64]

LARGEST_BYTE = 127
_FIRST_FEW = 4096


class Quantised(NamedTuple):
    rows: NDArray[np.int8]
    scales: Floats  # one for each row

    @classmethod
    def of(cls, table: ArrayLike) -> "Quantised":
        table = np.asarray(table, np.float32)
        scales = np.abs(table).max(axis=1).clip(min=1e-30) / LARGEST_BYTE
        return cls(np.rint(table / scales[:, None]).astype(np.int8), scales)

    def part(self, ids: Any) -> "Quantised":
        return Quantised(self.rows[ids], self.scales[ids])

    def floats(self, ids: Any = slice(None)) -> Floats:
        """Some of its rows, or all."""
        return self.rows[ids] * self.scales[ids][..., None]


def unit(vectors: Floats) -> Floats:
    """A vector or rows, scaled to length 1. Zeros stay as they are."""
    lengths = np.sqrt(np.vecdot(vectors, vectors))[..., None]
    return np.asarray(vectors / np.maximum(lengths, 1e-12), np.float32)


def log_softmax(scores: NDArray[Any]) -> NDArray[Any]:
    """Along the last axis. SciPy has one, but takes as long to import as the rest of c2v."""
    shifted = scores - scores.max(axis=-1, keepdims=True, initial=-np.inf)
    shifted -= np.log(np.exp(shifted).sum(axis=-1, keepdims=True).clip(min=1))
    return shifted


def softmax(scores: NDArray[Any]) -> NDArray[Any]:
    return np.exp(log_softmax(scores))


def top(scores: Floats, count: int) -> tuple[Ids, Floats]:
    """The places of the highest scores along the last axis, best first, and those scores."""
    first = max(0, scores.shape[-1] - count)
    places = np.argpartition(scores, first - 1)[..., first:]
    values = np.take_along_axis(scores, places, -1)
    order = np.lexsort((places, -values))
    return np.take_along_axis(places, order, -1), np.take_along_axis(values, order, -1)


def best(scores: Floats, count: int, without: Sequence[int] = ()) -> list[int]:
    """The indices of the highest finite scores, best first, but for some. Equals keep order."""
    enough = count + len(without)
    # What the best of the first few reach, the best of all do. Most often it leaves few to sort.
    first = np.nan_to_num(scores[:_FIRST_FEW], nan=-np.inf, neginf=-np.inf)
    least = np.partition(first, -enough)[-enough] if enough <= len(first) else -np.inf
    places = np.flatnonzero(scores >= least)
    places = places[np.isfinite(scores[places])]
    in_order = places[np.argsort(-scores[places], stable=True)[:enough]].tolist()
    barred = set(without)
    return [place for place in in_order if place not in barred][:count]
