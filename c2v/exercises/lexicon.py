"""Which of a model's words suit a worksheet, with the form and the frequency of each."""

import functools
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from c2v.backend.arrays import Floats, unit
from c2v.inference.engine import Engine
from c2v.text import english, forms
from c2v.text.english.grammar import indefinite_article

_SIZE = 12_000  # rarer words would be strange to a pupil
_AS_USUAL = 0.1  # two forms whose fitted shares of a word are as near as this are both usual
# Sex, violence, insults and groups of people, which a wrong option would turn into a joke.
_UNSUITABLE = english.listed("unsuitable") | english.OFFENSIVE


class Lexicon:
    """`words` may be options. `ids`, `articles` and `vectors` have a row for each of them."""

    def __init__(self, engine: Engine) -> None:
        self.vocab = vocab = engine.vocab
        self.rarity = np.zeros(len(vocab), np.float32)  # the log of each word's rank
        self.rarity[vocab.commonest] = np.log1p(np.arange(len(vocab.ids)))
        common = (vocab.words[index] for index in vocab.commonest[:_SIZE])
        light = forms.inflections("do") | forms.inflections("have") if vocab.is_english else ()
        content = [word for word in common if self.is_content(word) or word in light]
        self.words = [word for word in content if not {word, forms.lemma(word)} & _UNSUITABLE]
        self.ids = np.array(vocab.encode(self.words), np.int64)
        self.articles = np.array(list(map(indefinite_article, self.words)))
        self._encoder = engine.encoder
        self.vectors = self.vectors_of(self.words)
        listed = list(map(self._forms, self.words))
        self._all = sorted({""}.union(*listed))  # the forms
        can_be = np.array([[form in own for form in self._all] for own in listed], np.float32)
        can_be = can_be.reshape(-1, len(self._all))  # (words, forms)
        self._shares = can_be / can_be.sum(axis=1, keepdims=True).clip(min=1)
        self._is_usual = _usual(self.vectors, self._shares) if engine.encoder else self._shares > 0

    def is_content(self, written: str) -> bool:
        """Whether it is a noun, a verb, an adjective or an adverb, and no name or number."""
        if not written.isalpha() or written != written.lower() or written in self.vocab.spellings:
            return False
        if self.vocab.is_english and not (written in english.words() and forms.tags(written)):
            return False
        return written not in self.vocab.function_words

    def rarity_of(self, word: str) -> float:
        """The log of its rank. A word that would be strange to a pupil gets the highest."""
        index = self.vocab.ids.get(word)
        return min(float(self.rarity[index]) if index else math.inf, math.log(_SIZE))

    def vectors_of(self, words: Sequence[str]) -> Floats:
        """Of length 1, or all 0 if the engine has no vectors."""
        if self._encoder is None:
            return np.zeros((len(words), 1), np.float32)
        return unit(self._encoder.embeddings(words))

    def row(self, *words: str) -> NDArray[np.bool_]:
        """A mask over `words`, which is empty if these are not among them."""
        return np.isin(self.ids, self.vocab.encode(words))

    def form_in(self, word: str, scores: Floats) -> tuple[str, NDArray[np.bool_]]:
        """The form that a word has in a slot with these scores, and which `words` usually have it.

        The slot's other likely words vote on the form, and those of only one form count most.
        """
        chances = np.exp(scores[self.ids]) * ~self.row(word)
        votes = chances @ self._shares**2
        if own := self._forms(word):
            votes *= np.array([form in own for form in self._all])
        return self._all[votes.argmax()], self._is_usual[:, votes.argmax()]

    def usually(self, word: str, part: str) -> bool:
        """Whether one of `words` is usually a noun (NN) or a verb (VB), in any form."""
        return bool(self._is_usual[self.row(word)][:, [part in form for form in self._all]].any())

    def _forms(self, word: str) -> frozenset[str]:
        """Its Penn tags. In another language, its last letter hints at its form."""
        if self.vocab.is_english:
            return forms.tags(word)
        return frozenset({word[-1] if word.islower() else ""})


def _usual(vectors: Floats, shares: Floats) -> NDArray[np.bool_]:
    """Each word's usual forms. A dictionary lets "green" be a noun, but its vector does not."""
    inputs = np.pad(vectors, [(0, 0), (0, 1)], constant_values=1)
    ridge = inputs.T @ inputs + np.eye(inputs.shape[1], dtype=np.float32)
    fitted = inputs @ np.linalg.solve(ridge, inputs.T @ shares)
    return (shares > 0) & (fitted >= fitted.max(axis=1, keepdims=True) - _AS_USUAL)


of = functools.lru_cache(maxsize=4)(Lexicon)
