"""The network's contexts for sentences of any lengths, in batches of similar length."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from c2v.inference.engine import Ids
from c2v.model import Context2Vec, Side
from c2v.vocab import END, PAD, START

_TOKENS_AT_ONCE = 1024  # larger batches hold more padding, and no longer fit a CPU's cache
_LEAST_SENTENCES = 16  # to share each reading of the weights, however long they are


def contexts(net: Context2Vec, sentences: Sequence[Ids], places: Sequence[Ids]) -> Tensor:
    """A context for each of the places in each sentence, in that order: (slots, size)."""
    backwards = [sentence[::-1] for sentence in sentences]
    pairs = zip(sentences, places, strict=True)
    from_end = [[len(sentence) - 1 - place for place in wanted] for sentence, wanted in pairs]
    left = _states(net.left, START, sentences, places)
    right = _states(net.right, END, backwards, from_end)
    combined: Tensor = net.combine(left, right)
    return combined


def _states(side: Side, first: int, sentences: Sequence[Ids], places: Sequence[Ids]) -> Tensor:
    """One side's state in front of each place. Padding comes after the last, so none feels it."""
    lengths = [max(wanted, default=0) + 1 for wanted in places]
    first_rows = [0, *itertools.accumulate(map(len, places))]
    states = torch.empty(first_rows[-1], side.lstm.hidden_size)
    for batch in _similar_lengths(lengths):
        ids = np.full((lengths[batch[0]], len(batch)), PAD)
        for column, index in enumerate(batch):
            ids[: lengths[index], column] = sentences[index][: lengths[index]]
        cells = [
            (first_rows[index] + k, place, column)
            for column, index in enumerate(batch)
            for k, place in enumerate(places[index])
        ]
        rows, steps, columns = torch.from_numpy(np.array(cells, np.int64).reshape(-1, 3).T)
        states[rows] = side(first, torch.from_numpy(ids))[steps, columns]
    return states


def _similar_lengths(lengths: list[int]) -> Iterator[list[int]]:
    """Batches of indices, each led by its longest, and none less than half as long."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True):
        longest = lengths[batch[0]] if batch else 0
        is_full = len(batch) >= _LEAST_SENTENCES and longest * len(batch) >= _TOKENS_AT_ONCE
        if is_full or 2 * lengths[index] < longest:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
