"""Carrying a trained model over to a run with other words, or with wider LSTMs.

- A word that stays keeps its rows, in the model and in the baseline.
- A new word's rows are guessed from its pretrained vector, if there is a warm start.
- New units read everything, and no old unit reads them yet. So the contexts start the same.
"""

from collections.abc import Mapping

import torch
from torch import Tensor

from c2v import checkpoint
from c2v.backend.optimiser import row_squares_after
from c2v.checkpoint import Checkpoint
from c2v.vocab import FIRST_WORD, Vocab

_RIDGE = 0.01  # of the vectors' mean variance: it keeps the fit sound with few known words


class Carrier:
    def __init__(self, start: Checkpoint, vocab: Vocab, vectors: Tensor | None) -> None:
        """`vectors` has a pretrained vector for each word of `vocab`."""
        self.start = start
        self.vectors = vectors
        old_ids = [start.vocab.ids.get(word, -1) for word in vocab.ids]
        self.old_rows = torch.tensor([*range(FIRST_WORD), *old_ids])
        self.stays = self.old_rows >= 0

    def state(self, fresh: Mapping[str, Tensor], hidden_size: int) -> dict[str, Tensor]:
        """A run's first state, made by writing the old weights into a fresh network's."""
        for name, old in self.start.network().state_dict().items():
            if name in checkpoint.TABLES:
                self.table(fresh[name], old)
            else:
                _widen(fresh[name], old, self.start.settings.hidden_size, hidden_size)
        counts = torch.from_numpy(self.start.vocab.counts)[self.old_rows] * self.stays
        return {**fresh, "optimiser.row_squares": row_squares_after(counts)}

    def table(self, fresh: Tensor, old: Tensor) -> Tensor:
        """Write the old rows into a fresh table, and the guesses for the new words."""
        fresh[self.stays] = old[self.old_rows[self.stays]]
        words, known = fresh[FIRST_WORD:], self.stays[FIRST_WORD:]
        if self.vectors is not None and known.any():
            words[~known] = _regression(self.vectors[known], words[known], self.vectors[~known])
        return fresh


def _widen(fresh: Tensor, old: Tensor, old_size: int, new_size: int) -> None:
    """An axis that grows is made of blocks, one for each gate or side. Old units lead in each."""
    rows, *columns = (
        torch.arange(now).view(-1, new_size)[:, :old_size].flatten()
        if now > before
        else torch.arange(now)
        for before, now in zip(old.shape, fresh.shape, strict=True)
    )
    fresh[rows] = 0
    fresh[torch.meshgrid(rows, *columns, indexing="ij")] = old


def _regression(inputs: Tensor, outputs: Tensor, asked: Tensor) -> Tensor:
    """The outputs for some other inputs, by ridge regression."""
    centre = inputs.mean(dim=0)
    centred = inputs - centre
    gram = centred.T @ centred
    gram.diagonal().add_(_RIDGE * gram.diagonal().mean() + 1e-9)
    weights: Tensor = torch.linalg.solve(gram, centred.T @ outputs)
    return (asked - centre) @ weights + outputs.mean(dim=0)
