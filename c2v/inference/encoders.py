"""Two ways from a sentence to the contexts of its slots: context2vec, and the baseline's average.

Both take sentences of any lengths as lists of ids, and for each, the places of the slots wanted.
They return a row for each slot, in the order asked.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from c2v.inference.word_table import WordSpace
from c2v.model import Context2Vec, Side
from c2v.vocab import END, FIRST_WORD, PAD, START, Vocab

Ids = Sequence[int]
Encoder = Callable[[Sequence[Ids], Sequence[Ids]], Tensor]

_TOKENS_AT_ONCE = 4096


def context2vec(net: Context2Vec) -> Encoder:
    def encode(sentences: Sequence[Ids], slots: Sequence[Ids]) -> Tensor:
        backwards = [sentence[::-1] for sentence in sentences]
        from_end = [
            [len(s) - 1 - p for p in places] for s, places in zip(sentences, slots, strict=True)
        ]
        left = _states(net.left, START, sentences, slots)
        right = _states(net.right, END, backwards, from_end)
        contexts: Tensor = net.combine(left, right)
        return contexts

    return encode


def _states(side: Side, mark: int, sentences: Sequence[Ids], slots: Sequence[Ids]) -> Tensor:
    """Each sentence is read as far as its last slot. Padding comes after, so no state feels it."""
    lengths = [max(places, default=0) + 1 for places in slots]
    firsts = [0, *itertools.accumulate(map(len, slots))]
    states = torch.empty(firsts[-1], side.lstm.hidden_size)
    for batch in _similar_lengths(lengths):
        ids = np.full((lengths[batch[0]], len(batch)), PAD)
        for column, index in enumerate(batch):
            ids[: lengths[index], column] = sentences[index][: lengths[index]]
        wanted = [
            (firsts[index] + k, place, column)
            for column, index in enumerate(batch)
            for k, place in enumerate(slots[index])
        ]
        rows, places, columns = torch.from_numpy(np.array(wanted, np.int64).reshape(-1, 3).T)
        states[rows] = side(mark, torch.from_numpy(ids))[places, columns]
    return states


def _similar_lengths(lengths: list[int]) -> Iterator[list[int]]:
    """Batches of indices, each led by its longest, and none less than half as long."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True):
        longest = lengths[batch[0]] if batch else 0
        if longest * len(batch) >= _TOKENS_AT_ONCE or 2 * lengths[index] < longest:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def average(space: WordSpace, vocab: Vocab, window: int | None, weighted: bool) -> Encoder:
    """AWE: the mean of the unit vectors around a slot. It is blind to their order."""
    counts = vocab.counts
    rarity = np.log(counts.sum() / np.maximum(counts, 1)) if weighted else np.ones(len(counts))
    rarity[:FIRST_WORD] = 0
    weight_of = torch.from_numpy(rarity).float()

    def encode(sentences: Sequence[Ids], slots: Sequence[Ids]) -> Tensor:
        rows = []
        for sentence, places in zip(sentences, slots, strict=True):
            ids = torch.tensor(sentence, dtype=torch.int64)
            distance = (torch.tensor(places)[:, None] - torch.arange(len(ids))).abs()
            weights = weight_of[ids] * ((distance > 0) & (distance <= (window or len(ids))))
            rows.append(weights @ space.units(ids) / weights.sum(1, keepdim=True).clamp(min=1e-12))
        return torch.cat(rows)

    return encode
