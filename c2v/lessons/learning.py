"""Steps of negative sampling for one slot, on a scratch copy of the few vectors that they touch.

- This loss takes a word for real if c·t > 0, but a softmax leaves the level of the scores to
  chance. So all the copies are first shifted alike, which changes no probability, until
  c·t = log P(word | context) − log k·q(word). Negative sampling itself trains towards that level.
- The context stands still, so the true word can only come nearer, and a noise word only go off.
  Training sends the same gradient on into the LSTMs too.
- The rows move by Adagrad, as in training, but from a fresh state: each takes a full first step.
  By plain descent, a word that the trained model already gets right would not be seen to move.
"""

import dataclasses
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from c2v.errors import C2VError
from c2v.inference.context2vec import Context2VecEngine
from c2v.text.sentence import Query

NOISE_WORDS = 10  # k, as in the paper
FIRST_STEP = 2.0  # how far the first step moves a score
_DRAWS = 1_000  # from which the first k distinct words are taken
_TINY = 1e-300  # keeps 0 ÷ 0 away

Doubles = NDArray[np.float64]


@dataclass(frozen=True)
class Scratch:
    """One context, and the vectors of the true word and the noise words. The true word is first."""

    words: tuple[int, ...]
    context: Doubles  # (size,)
    vectors: Doubles  # (words, size)
    squares: Doubles  # (words,): Adagrad's sum of each row's squared gradients

    def scores(self) -> Doubles:
        """c·t for each word."""
        return self.vectors @ self.context

    def loss(self) -> float:
        """The negative-sampling loss."""
        return float(self.loss_terms().sum())

    def loss_terms(self) -> Doubles:
        """Each word's part of the loss: −log σ(c·t) for the true word, −log σ(−c·t) for noise."""
        return np.logaddexp(0, -self._signs() * self.scores())

    def stepped(self) -> "Scratch":
        """The copy after one more step down the loss's gradient."""
        errors = -np.expm1(-self.loss_terms())  # the chance that each word is taken wrongly
        gradient = np.outer(-self._signs() * errors, self.context)  # (words, size)
        squares = self.squares + np.square(gradient).sum(axis=1)
        rate = FIRST_STEP / np.linalg.norm(self.context).clip(min=_TINY)
        change = rate * gradient / np.sqrt(squares.clip(min=_TINY))[:, None]
        return dataclasses.replace(self, vectors=self.vectors - change, squares=squares)

    def _signs(self) -> Doubles:
        return np.array([1.0] + [-1.0] * len(self.words[1:]))


def scratch(engine: Context2VecEngine, query: Query, true_word: int, seed: int) -> Scratch:
    """A copy of what a step on this slot needs, with k distinct noise words."""
    noise = engine.vocab.noise(engine.saved.settings.alpha)  # q
    drawn = np.random.default_rng(seed).choice(len(noise), _DRAWS, p=noise).tolist()
    drawn = [word for word in drawn if word not in engine.vocab.offensive]
    words = list(dict.fromkeys([true_word, *drawn]))[: 1 + NOISE_WORDS]
    if len(words) == 1:
        raise C2VError("This model knows too few words to draw noise words. Choose another model.")
    contexts = engine.encoder.contexts([query])
    odds = np.exp(engine.targets.products(contexts)[0], dtype=np.float64)  # of every word
    level = np.log(len(words[1:]) * np.sum(noise * odds))
    context = contexts[0].astype(np.float64)
    shift = level * context / max(context @ context, _TINY)  # lowers every score by the level
    vectors = engine.targets.vectors(words) - shift
    return Scratch(tuple(words), context, vectors, np.zeros(len(words)))
