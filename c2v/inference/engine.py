"""The engine: what a model can say about word ids. `Model` wraps one with text.

context2vec and its baseline are the two kinds. Both turn a slot into a context vector, and compare
that with a table of target words. Nothing here changes a weight or keeps a result, so threads can
share an engine.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from c2v.inference.word_table import WordTable, unit
from c2v.progress import OnProgress
from c2v.settings import Method
from c2v.vocab import FIRST_WORD, UNKNOWN, Vocab

Ids = Sequence[int]

_CONTEXTS_AT_ONCE = 2048


class Query(NamedTuple):
    """A sentence, and the place in it whose context is wanted."""

    sentence: Ids
    place: int


class Engine(ABC):
    methods: tuple[Method, ...]  # the scores that it can give, the most accurate first

    def __init__(self, vocab: Vocab, targets: WordTable, fingerprint: str) -> None:
        self.vocab = vocab
        self.targets = targets
        self.size = targets.vectors.shape[1]  # of a context, and of a target word
        self.fingerprint = fingerprint  # equal only for equal answers, so it can key a cache

    @abstractmethod
    def encode(self, sentences: Sequence[Ids], places: Sequence[Ids]) -> Tensor:
        """A context for each of the places in each sentence, in that order: (slots, size)."""

    @abstractmethod
    def probabilities(self, contexts: Tensor) -> Tensor | None:
        """P(word | context) as (contexts, words), or None if this engine has no probabilities."""

    @abstractmethod
    def affinities(self, contexts: Tensor) -> Tensor:
        """(contexts, words), whose softmax spreads over the words that are typical of a context."""

    @abstractmethod
    def substitute_scores(self, contexts: Tensor, replaced: Ids) -> Tensor:
        """How well each word fits, and keeps the meaning of those replaced: (contexts, words)."""

    def barred(self, sentence: Ids) -> set[int]:
        """The words that must not be offered as answers in this sentence."""
        return set()

    def bar(self, scores: Tensor, sentence: Ids) -> None:
        """Put the barred words out of the running, unless that would leave none."""
        barred = [word for word in self.barred(sentence) if word >= FIRST_WORD]
        if len(barred) < len(self.vocab.ids):
            scores[barred] = -torch.inf

    def context(self, query: Query) -> Tensor:
        """The context of one slot: (1, size)."""
        return self.encode([query.sentence], [[query.place]])

    def contexts(self, queries: Sequence[Query], on_progress: OnProgress | None = None) -> Tensor:
        """The contexts of any number of slots: (queries, size)."""
        contexts = torch.empty(len(queries), self.size)
        for first in range(0, len(queries), _CONTEXTS_AT_ONCE):
            batch = queries[first : first + _CONTEXTS_AT_ONCE]
            last = first + len(batch)
            sentences = [query.sentence for query in batch]
            contexts[first:last] = self.encode(sentences, [[query.place] for query in batch])
            if on_progress:
                on_progress(last / len(queries))
        return contexts

    def likeness(self, replaced: Ids) -> Tensor:
        """Each word's cosine to the known ones among some words: (1, words). All 0 without any."""
        known = [word for word in replaced if word != UNKNOWN]
        meaning = self.targets.units(known).sum(dim=0, keepdim=True)
        return self.targets.cosines(unit(meaning))


def known_places(sentence: Ids) -> list[int]:
    """The places that hold a word of the vocabulary."""
    return [place for place, word in enumerate(sentence) if word >= FIRST_WORD]
