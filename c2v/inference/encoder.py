"""Vectors for contexts and for words: an ability that an engine may have."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import torch
from torch import Tensor

from c2v.backend.batching import batches
from c2v.inference.word_table import WordTable, unit
from c2v.progress import OnProgress
from c2v.text.sentence import Places, Query, Words
from c2v.vocab import Vocab


class Encoder(ABC):
    vocab: Vocab
    targets: WordTable  # a vector for each of its words
    size: int  # of a context

    @abstractmethod
    def encode(self, sentences: Sequence[Words], places: Sequence[Places]) -> Tensor:
        """A context for each of the places in each sentence, in that order: (slots, size)."""

    def contexts(self, queries: Sequence[Query], on_progress: OnProgress | None = None) -> Tensor:
        """The contexts of any number of slots: (queries, size)."""
        contexts = torch.empty(len(queries), self.size)
        for batch in batches(len(queries), 8 * self.size, on_progress):
            sentences = [query.words for query in queries[batch]]
            contexts[batch] = self.encode(sentences, [[query.place] for query in queries[batch]])
        return contexts

    def word_vectors(self, words: Words) -> Tensor:
        """A row for each word, which must be known."""
        return self.targets.vectors[self.vocab.encode(words)]

    def meaning(self, words: Words) -> Tensor:
        """The mean direction of the known ones among some words: (1, size). 0 without any."""
        known = list(filter(self.vocab.knows, words))
        return unit(unit(self.word_vectors(known)).sum(dim=0, keepdim=True))
