"""Carrying a trained model over to a run with other words, or with wider LSTMs.

- A word that stays keeps its rows, in the model and in the baseline.
- A new word starts like the old words that the model finds best suited to its slots. With a warm
  start, its rows are guessed from its pretrained vector instead.
- New units read everything, and no old unit reads them yet. So the contexts start the same.
"""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from c2v import checkpoint
from c2v.api import Model
from c2v.backend.batching import batches
from c2v.backend.optimiser import row_squares_after
from c2v.checkpoint import Checkpoint
from c2v.inference.context2vec import Context2VecEngine
from c2v.settings import Settings
from c2v.text.english import everyday
from c2v.text.sentence import Query
from c2v.trainer import starting_state
from c2v.training.preparing.corpus import Corpus
from c2v.vocab import FIRST_WORD

_RIDGE = 0.01  # of the vectors' mean variance: it keeps the fit sound with few known words
_LIKE_WORDS = 5


def general_share(saved: Checkpoint) -> float:
    """The share of c2v's own English blanks to which a model's first answer is right."""
    model = Model("", Context2VecEngine(saved), saved)
    return everyday.shares_right(everyday.blanks("tune"), model.best_words)[0]


class Carrier:
    def __init__(self, start: Checkpoint, corpus: Corpus, vectors: Tensor | None) -> None:
        """`vectors` has a pretrained vector for each word of the corpus's vocabulary."""
        self.start = start
        self.vectors = vectors
        old_ids = [start.vocab.ids.get(word, -1) for word in corpus.vocab.ids]
        self.old_rows = torch.tensor([*range(FIRST_WORD), *old_ids])
        self.stays = self.old_rows >= 0
        self.likes = _likes(start, corpus, ~self.stays.numpy())

    def state(self, fresh: dict[str, Tensor], settings: Settings) -> dict[str, Tensor]:
        """A run's first state, made by writing the old weights into a fresh network's."""
        for name, old in self.start.network().state_dict().items():
            if name in checkpoint.TABLES:
                self.table(fresh[name], old)
            else:
                _widen(fresh[name], old, self.start.settings.hidden_size, settings.hidden_size)
        counts = torch.from_numpy(self.start.vocab.counts)[self.old_rows] * self.stays
        optimiser = {"optimiser.row_squares": row_squares_after(counts)}
        return fresh | optimiser | starting_state(fresh, settings)

    def table(self, fresh: Tensor, old: Tensor) -> Tensor:
        """Write the old rows into a fresh table, and the guesses for the new words."""
        fresh[self.stays] = old[self.old_rows[self.stays]]
        words, known = fresh[FIRST_WORD:], self.stays[FIRST_WORD:]
        likes = old[self.likes]  # (new words, like words, size)
        guesses = likes.mean(dim=1)
        spread = (likes - guesses[:, None]).square().mean(dim=(1, 2)).sqrt()
        if self.vectors is not None and known.any():
            guesses = _regression(self.vectors[known], words[known], self.vectors[~known])
        # A mean lacks what sets real words apart, so by cosine it would lie near every context.
        noise = torch.randn(guesses.shape, generator=torch.Generator().manual_seed(0))
        words[~known] = guesses + spread[:, None] * noise
        return fresh


def _likes(start: Checkpoint, corpus: Corpus, is_new: NDArray[np.bool_]) -> Tensor:
    """For each new word, the old words that its slots raise most, whatever their frequency."""
    engine = Context2VecEngine(start).quick
    words = np.array(corpus.vocab.words, dtype=object)
    sums = np.zeros((len(words), engine.encoder.size), np.float32)
    for group in corpus.train.values():  # a word's first slot in the sentences of each length
        rows, places = np.nonzero(is_new[group])
        ids, firsts = np.unique(group[rows, places], return_index=True)
        queries = map(Query, words[group[rows[firsts]]].tolist(), places[firsts].tolist())
        sums[ids] += engine.encoder.contexts(list(queries))
    sums = sums[is_new]
    likes = torch.empty(len(sums), min(_LIKE_WORDS, len(start.vocab.ids)), dtype=torch.int64)
    for some in batches(len(sums), len(start.vocab)):
        products = torch.from_numpy(engine.targets.products(sums[some], rounded=True))
        likes[some] = FIRST_WORD + products[:, FIRST_WORD:].topk(likes.shape[1]).indices
    return likes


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
