"""Steps of negative sampling for one slot, on a scratch copy of the few vectors that they touch.

- The context stands still, so the true word can only come nearer, and a noise word only go off.
  Training sends the same gradient on into the LSTMs too.
- The rows move by Adagrad, as in training, but from a fresh state: each takes a full first step.
  By plain descent, a word that the trained model already gets right would not be seen to move.
"""

import dataclasses
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from c2v.errors import C2VError
from c2v.inference.encoder import Encoder
from c2v.losses import loss_sum
from c2v.sampler import AliasSampler
from c2v.settings import Loss, Settings
from c2v.text.sentence import Query
from c2v.vocab import FIRST_WORD

NOISE_WORDS = 10  # k, as in the paper
FIRST_STEP = 2.0  # how far the first step moves a score
_DRAWS = 1_000  # from which the first k distinct words are taken
_TINY = 1e-300  # keeps 0 ÷ 0 away


@dataclass(frozen=True)
class Scratch:
    """One context, and the vectors of the true word and the noise words. The true word is first."""

    words: tuple[int, ...]
    context: Tensor  # (size,)
    vectors: Tensor  # (words, size)
    squares: Tensor  # (words,): Adagrad's sum of each row's squared gradients

    def scores(self) -> Tensor:
        """c·t for each word."""
        return self.vectors @ self.context

    def loss(self) -> float:
        """The negative-sampling loss."""
        return self._loss(self._table()).item()

    def loss_terms(self) -> Tensor:
        """Each word's part of the loss."""
        scores = self.scores()
        return softplus(torch.cat([-scores[:1], scores[1:]]))

    @torch.enable_grad()
    def stepped(self) -> "Scratch":
        """The copy after one more step down the loss's gradient."""
        table = self._table()
        (gradient,) = torch.autograd.grad(self._loss(table), table.weight)
        gradient = gradient[FIRST_WORD:]
        squares = self.squares + gradient.square().sum(dim=1)
        rate = FIRST_STEP / self.context.norm().clamp(min=_TINY)
        change = rate * gradient / squares.clamp(min=_TINY).sqrt()[:, None]
        return dataclasses.replace(self, vectors=self.vectors - change, squares=squares)

    def _table(self) -> nn.Embedding:
        """The vectors as a target table, whose first rows belong to the special tokens."""
        special = self.vectors.new_zeros(FIRST_WORD, len(self.context))
        return nn.Embedding.from_pretrained(torch.cat([special, self.vectors]), freeze=False)

    def _loss(self, table: nn.Embedding) -> Tensor:
        rows = torch.arange(FIRST_WORD, table.num_embeddings)
        true = rows[:1]
        noise = rows[None, 1:]
        settings = Settings(loss=Loss.NEGATIVE_SAMPLING.value, negatives=noise.numel())
        return loss_sum(self.context[None], true, noise, table, settings)


def scratch(
    encoder: Encoder, query: Query, true_word: int, sampler: AliasSampler, seed: int
) -> Scratch:
    """A copy of what a step on this slot needs, with k distinct noise words from the sampler."""
    drawn = sampler.draw(_DRAWS, np.random.default_rng(seed)).tolist()
    drawn = [word for word in drawn if word not in encoder.vocab.offensive]
    words = list(dict.fromkeys([true_word, *drawn]))[: 1 + NOISE_WORDS]
    if len(words) == 1:
        raise C2VError("This model knows too few words to draw noise words. Choose another model.")
    context = torch.from_numpy(encoder.contexts([query])[0]).double()
    vectors = torch.from_numpy(encoder.targets.vectors(words)).double()
    return Scratch(tuple(words), context, vectors, vectors.new_zeros(len(words)))
