"""A sentence read from each end up to one slot, and read on from there with candidates in place.

What the LSTMs have read before they reach the slot is the same for every candidate, so that work
is done once.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

from c2v.inference.engine import Ids, Query
from c2v.inference.int8 import Int8Network, Int8Side
from c2v.model import Context2Vec, Side
from c2v.vocab import END, START


class Reading:
    def __init__(self, net: Context2Vec | Int8Network, query: Query) -> None:
        self.net = net
        self.before = list(query.sentence[: query.place])
        self.after = list(query.sentence[query.place + 1 :])
        self.left = _Approach(net.left, [START, *self.before])
        self.right = _Approach(net.right, [END, *reversed(self.after)])
        self.context = net.combine(self.left.states[-1], self.right.states[-1])  # (1, size)

    def contexts_with(self, phrases: Sequence[Ids], offsets: Ids) -> Tensor:
        """With each phrase in the slot, the contexts of some places: (phrases, offsets, size).

        The phrases have one length. Offsets count from the phrase's first token, and rise.
        """
        length = len(phrases[0])
        before = max(0, -offsets[0])  # how many of the sentence's words are passed on each side
        after = max(0, offsets[-1] - length + 1)
        rightwards = [[*phrase, *self.after[:after]] for phrase in phrases]
        leftwards = [[*phrase[::-1], *self.before[::-1][:before]] for phrase in phrases]
        left = self.left.read_on(rightwards, before)
        right = self.right.read_on(leftwards, after).flip(0)
        places = [before + offset for offset in offsets]
        contexts: Tensor = self.net.combine(left[places].flatten(0, 1), right[places].flatten(0, 1))
        return contexts.view(len(places), len(phrases), -1).transpose(0, 1)


class _Approach:
    """One side's way to the slot."""

    def __init__(self, side: Side | Int8Side, ids: Ids) -> None:
        self.side = side
        self.states, self.last = side.read(torch.tensor(ids)[:, None])  # (length, 1, hidden)

    def read_on(self, texts: list[list[int]], back: int) -> Tensor:
        """The states in front of the `back` words before the slot, then of each text's words."""
        shared = self.states[-back - 1 :].expand(-1, len(texts), -1)
        ids = torch.tensor(texts).T[:-1]  # no state is wanted after the last word
        if not len(ids):
            return shared
        hidden, cells = (part.expand(-1, len(texts), -1).contiguous() for part in self.last)
        own, _ = self.side.read(ids, (hidden, cells))
        return torch.cat([shared, own])  # (back + length, texts, hidden)
