"""The engine of the paper's baseline, AWE: the average of the word embeddings around a slot.

It is blind to the order of the words, and scores by cosine alone.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from c2v import checkpoint
from c2v.checkpoint import Checkpoint
from c2v.inference.engine import Engine, Ids
from c2v.inference.word_table import WordTable
from c2v.settings import Method
from c2v.vocab import FIRST_WORD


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


class BaselineEngine(Engine):
    methods = (Method.COSINE,)

    def __init__(
        self, saved: Checkpoint, tables: BaselineTables, window: int | None, weighted: bool
    ) -> None:
        # The checksum does not cover CBOW's tables, so a sum of them tells those apart.
        fingerprint = f"{saved.checksum} {window} {weighted} {float(tables.targets.norms.sum())}"
        super().__init__(saved.vocab, tables.targets, fingerprint)
        self.inputs = tables.inputs
        self.window = window
        counts = saved.vocab.counts
        weights = np.log(counts.sum() / np.maximum(counts, 1)) if weighted else np.ones(len(counts))
        weights[:FIRST_WORD] = 0
        self.word_weights = torch.from_numpy(weights).float()

    def encode(self, sentences: Sequence[Ids], places: Sequence[Ids]) -> Tensor:
        rows = []
        for sentence, wanted in zip(sentences, places, strict=True):
            # Summed in the order of the ids, so that not even the rounding feels the words' order.
            ids, positions = torch.tensor(sentence, dtype=torch.int64).sort(stable=True)
            distances = (torch.tensor(wanted)[:, None] - positions).abs()
            in_window = (distances > 0) & (distances <= (self.window or len(ids)))
            weights = self.word_weights[ids] * in_window  # (slots, length)
            totals = weights.sum(dim=1, keepdim=True).clamp(min=1e-12)
            rows.append(weights @ self.inputs.units(ids) / totals)
        return torch.cat(rows)

    def probabilities(self, contexts: Tensor) -> None:
        return None

    def affinities(self, contexts: Tensor) -> Tensor:
        return self.targets.cosines(contexts)

    def substitute_scores(self, contexts: Tensor, replaced: Ids) -> Tensor:
        return self.targets.cosines(contexts) + self.likeness(replaced)

    def barred(self, sentence: Ids) -> set[int]:
        """An average lies nearest to the words that went into it, which answer nothing."""
        return set(sentence)
