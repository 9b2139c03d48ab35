"""Choosing the held-out slots that make good probes, from the text alone.

Their words range from common to rare, and are ones that the rest of the text can teach, so that
there is something to watch. They are easier than most: the held-out loss is the fair measure.
"""

import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from c2v.text.tokeniser import is_word
from c2v.training.preparing.corpus import Corpus
from c2v.vocab import FIRST_WORD, UNKNOWN

COUNT = 5
_FEWEST_TOKENS = 5  # less is a heading, or a number
_IDEAL_TOKENS = 10  # a sentence of about this length gives context, and fits on one line
# The hidden words' places, among the held-out words in order of frequency.
_COMMONEST = 5
_RAREST = 600
_UNKNOWN_MISFIT = 5  # an unknown word counts against a sentence as this many tokens too many
_SAMPLED_TOKENS = 1_000_000
# A word is taught if it stood between its neighbours this often, and in this share of such places.
_TAUGHT_TIMES = 3
_TAUGHT_SHARE = 0.3
_LOST_WORD = "…"


class Choice(NamedTuple):
    """A place in a held-out sentence. The best for a probe sorts first."""

    too_short: bool
    untaught: bool
    misfit: int
    sentence: tuple[str, ...]
    place: int


def choose(corpus: Corpus) -> list[Choice]:
    """Up to `COUNT` slots, from common words to rare, in different sentences if possible."""
    vocab = corpus.vocab
    is_taught = _taught_by(corpus)
    slots: dict[str, list[Choice]] = {}  # by their words
    for sentence in corpus.held_out_lines or _lines_from_ids(corpus):
        ids = vocab.encode(sentence)
        taught = is_taught(ids)
        too_short = len(ids) < _FEWEST_TOKENS
        misfit = abs(len(ids) - _IDEAL_TOKENS) + _UNKNOWN_MISFIT * ids.count(UNKNOWN)
        for place, word in enumerate(sentence):
            if word in vocab.ids and is_word(word):
                slot = Choice(too_short, not taught[place], misfit, tuple(sentence), place)
                slots.setdefault(word, []).append(slot)
    by_count = [vocab.words[index] for index in vocab.commonest if vocab.words[index] in slots]

    chosen: list[Choice] = []
    for band in _bands(by_count):
        taken = {slot.sentence for slot in chosen}
        options = [slot for word in band for slot in slots[word]]
        chosen.append(min([slot for slot in options if slot.sentence not in taken] or options))
    return chosen


def _taught_by(corpus: Corpus) -> Callable[[list[int]], list[bool]]:
    """A test of each word of a sentence: does training often see it between these neighbours?"""
    size = len(corpus.vocab)

    def keys(ids: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """A number for each slot's two neighbours, and one for those and its word."""
        neighbours = ids[..., :-2] * size + ids[..., 2:]
        return neighbours.ravel(), (neighbours * size + ids[..., 1:-1]).ravel()

    stride = 1 + corpus.epoch_tokens // _SAMPLED_TOKENS
    sampled = [keys(np.array(group[::stride], np.int64)) for group in corpus.train.values()]
    pairs, triples = (np.sort(np.concatenate(parts)) for parts in zip(*sampled, strict=True))

    def counts(among: NDArray[np.int64], wanted: NDArray[np.int64]) -> NDArray[np.int64]:
        return np.searchsorted(among, wanted, "right") - np.searchsorted(among, wanted, "left")

    def is_taught(ids: list[int]) -> list[bool]:
        own_pairs, own_triples = keys(np.array(ids, np.int64))
        seen = counts(triples, own_triples)
        taught = (seen >= _TAUGHT_TIMES) & (seen >= _TAUGHT_SHARE * counts(pairs, own_pairs))
        return [False, *taught.tolist(), False]

    return is_taught


def _bands(by_count: list[str]) -> list[list[str]]:
    """The words in `COUNT` bands of frequency, each wider than the one before."""
    if len(by_count) < _COMMONEST * COUNT:
        step = max(1, len(by_count) // COUNT)
        return [[word] for word in by_count[::step][:COUNT]]
    edges = np.geomspace(_COMMONEST, min(_RAREST, len(by_count)), COUNT + 1).astype(int)
    return [by_count[first:last] for first, last in itertools.pairwise(edges)]


def _lines_from_ids(corpus: Corpus) -> list[list[str]]:
    """For a corpus that kept only ids, in which the unknown words are lost."""
    words = [_LOST_WORD] * FIRST_WORD + corpus.vocab.words[FIRST_WORD:]
    return [[words[index] for index in row] for group in corpus.held_out.values() for row in group]
