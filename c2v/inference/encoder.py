"""Vectors for contexts and for words: an ability that an engine may have."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from c2v.backend.arrays import Floats, unit
from c2v.backend.batching import batches, on_all_cores
from c2v.inference.word_table import WordTable
from c2v.progress import OnProgress
from c2v.text.sentence import Places, Query, Words
from c2v.vocab import Vocab

SENTENCES = 256  # that are encoded together


class Encoder(ABC):
    vocab: Vocab
    targets: WordTable  # a vector for each of its words
    size: int  # of a context

    @abstractmethod
    def encode(self, sentences: Sequence[Words], places: Sequence[Places]) -> Floats:
        """A context for each of the places in each sentence, in that order: (slots, size)."""

    def contexts(self, queries: Sequence[Query], on_progress: OnProgress | None = None) -> Floats:
        """The contexts of any number of slots: (queries, size)."""
        contexts = np.empty((len(queries), self.size), np.float32)

        def encode(batch: slice) -> None:
            sentences = [query.words for query in queries[batch]]
            contexts[batch] = self.encode(sentences, [[query.place] for query in queries[batch]])

        on_all_cores(encode, batches(len(queries), 1, limit=SENTENCES), on_progress)
        return contexts

    def word_vectors(self, words: Words) -> Floats:
        """A row for each word, which must be known."""
        return self.targets.vectors(self.vocab.encode(words))

    def embeddings(self, words: Words) -> Floats:
        """The vectors that it reads words by, which tell near meanings better than targets do."""
        return self.word_vectors(words)

    def meaning(self, words: Words) -> Floats:
        """The mean direction of the known ones among some words: (1, size). 0 without any."""
        known = list(filter(self.vocab.knows, words))
        return unit(unit(self.word_vectors(known)).sum(axis=0, keepdims=True))
