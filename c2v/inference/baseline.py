"""The engine of the paper's baseline, AWE: the average of the word embeddings around a slot.

It is blind to the order of the words, and scores by cosine alone.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from c2v import checkpoint
from c2v.backend.arrays import Floats
from c2v.checkpoint import Checkpoint
from c2v.inference.cosine import CosineEngine
from c2v.inference.encoder import Encoder
from c2v.inference.word_table import WordTable
from c2v.text.sentence import Places, Words
from c2v.vocab import FIRST_WORD, Vocab


class BaselineTables(NamedTuple):
    inputs: WordTable  # the vectors that are averaged
    targets: WordTable  # those that the average is compared with

    @classmethod
    def load(cls, saved: Checkpoint, stand_in: WordTable) -> "BaselineTables":
        """CBOW's two tables. A run that has not finished has none yet, so `stand_in` serves."""
        if not (saved.folder / checkpoint.BASELINE).exists():
            return cls(stand_in, stand_in)
        inputs, targets = checkpoint.load_baseline(saved.folder, saved.vocab)
        return cls(WordTable(inputs), WordTable(targets))


class AverageEncoder(Encoder):
    def __init__(
        self, vocab: Vocab, tables: BaselineTables, window: int | None = None, weighted: bool = True
    ) -> None:
        self.vocab = vocab
        self.targets = tables.targets
        self.size = tables.targets.size
        self.inputs = tables.inputs
        self.window = window
        counts = vocab.counts
        weights = np.log(counts.sum() / np.maximum(counts, 1)) if weighted else np.ones(len(counts))
        weights[:FIRST_WORD] = 0
        self.word_weights = weights.astype(np.float32)

    def encode(self, sentences: Sequence[Words], places: Sequence[Places]) -> Floats:
        rows = []
        for sentence, wanted in zip(sentences, places, strict=True):
            # Summed in the order of the ids, so that not even the rounding feels the words' order.
            written = np.array(self.vocab.encode(sentence))
            positions = written.argsort(stable=True)
            ids = written[positions]
            distances = np.abs(np.array(wanted)[:, None] - positions)
            in_window = (distances > 0) & (distances <= (self.window or len(ids)))
            weights = self.word_weights[ids] * in_window  # (slots, length)
            totals = weights.sum(axis=1, keepdims=True).clip(min=1e-12)
            rows.append(weights @ self.inputs.units(ids) / totals)
        return np.concatenate(rows)


class BaselineEngine(CosineEngine):
    def mask(self, scores: Floats, words: Words) -> None:
        """An average lies nearest to the words that went into it, which answer nothing."""
        own = list(set(self.vocab.encode(filter(self.vocab.knows, words))))
        if len(own) < len(self.vocab.ids):
            scores[own] = -np.inf
