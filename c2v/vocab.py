"""Words, their ids and their counts, and what training derives from the counts."""

import bisect
import functools
import itertools
import os
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from c2v.text import english
from c2v.text.spelling import Spellings
from c2v.text.tokeniser import VERSION, is_word

# The tokeniser splits off < and >, so no text can spell one of these.
SPECIAL_TOKENS = ("<pad>", "<unk>", "<s>", "</s>")
PAD, UNKNOWN, START, END = range(len(SPECIAL_TOKENS))
FIRST_WORD = len(SPECIAL_TOKENS)

# When a continued model has more words than room, they compete by their uses.
_OLD_TEXT_WEIGHT = 0.1  # all that it has read so far, against the new text
_NAME_WEIGHT = 0.25  # a use of a name or a number, against one of a plain word
_FUNCTION_WORDS = 60  # in any language, the commonest words are grammar
_FUNCTION_SHARE = 0.05  # of a small vocabulary, at most


class Vocab:
    """The four special tokens, with count 0, then the words, as one tokeniser cut them."""

    is_cased = False  # if it is, words keep the capitals that they are typed with
    reads_typed = False  # if it does, a model gets the whole text as it was typed
    fragments: frozenset[str] = frozenset()  # rows that are a whole word only after no space

    def __init__(
        self,
        counts: Mapping[str, int],
        tokeniser: int = VERSION,
        spellings: Spellings | None = None,
    ) -> None:
        self.tokeniser = tokeniser  # its version
        self.spellings = dict(spellings or {})
        self.words = [*SPECIAL_TOKENS, *counts]
        self.counts = np.array([0] * FIRST_WORD + list(counts.values()), dtype=np.int64)
        self.ids = {word: index for index, word in enumerate(counts, FIRST_WORD)}

    @classmethod
    def build(
        cls,
        counts: Mapping[str, int],
        max_words: int,
        min_count: int,
        old: "Vocab | None" = None,
        spellings: Spellings | None = None,
    ) -> "Vocab":
        """The commonest words. With `old`, those of either that are worth most.

        The old words keep any spellings, and add the new counts to theirs.
        """
        words = [word for word, count in counts.items() if count >= min_count]
        words.sort(key=lambda word: (-counts[word], word))
        if old is None:
            return cls({word: counts[word] for word in words[:max_words]}, VERSION, spellings)
        if old.spellings:
            of_new_words = {w: s for w, s in (spellings or {}).items() if w not in old.ids}
            spellings = of_new_words | old.spellings
        old_counts = old.word_counts()
        old_weight = _OLD_TEXT_WEIGHT * sum(counts.values()) / sum(old_counts.values())

        def worth(word: str) -> float:
            is_plain = word.isalpha() and word not in (spellings or {})
            uses = counts.get(word, 0) + old_weight * old_counts.get(word, 0)
            return uses if is_plain else _NAME_WEIGHT * uses

        words = list(dict.fromkeys([*old_counts, *words]))
        best = set(sorted(words, key=worth, reverse=True)[:max_words])
        kept = {w: old_counts.get(w, 0) + counts.get(w, 0) for w in words if w in best}
        spellings = {w: s for w, s in (spellings or {}).items() if best.issuperset(w.split())}
        return cls(kept, old.tokeniser, spellings)

    @classmethod
    def parse(
        cls, text: str, tokeniser: int = VERSION, spellings: Spellings | None = None
    ) -> "Vocab":
        """Read what `format` wrote."""
        pairs = (line.split("\t") for line in text.splitlines())
        return cls({word: int(count) for word, count in pairs}, tokeniser, spellings)

    def format(self) -> str:
        """A word, a tab and its count on each line."""
        return "".join(f"{word}\t{count}\n" for word, count in self.word_counts().items())

    def word_counts(self) -> dict[str, int]:
        return dict(zip(self.ids, self.counts[FIRST_WORD:].tolist(), strict=True))

    def __len__(self) -> int:
        """Rows in a word table: the words and the special tokens."""
        return len(self.words)

    def knows(self, word: str) -> bool:
        return word in self.ids

    @functools.cached_property
    def commonest(self) -> NDArray[np.int64]:
        """The words' ids, the commonest first. Equals keep their order, which is BERT's guide."""
        return np.argsort(-self.counts, kind="stable")[:-FIRST_WORD]

    @functools.cached_property
    def log_shares(self) -> NDArray[np.float64]:
        """Each word's log-probability in text at large."""
        return np.log(self.counts.clip(min=1) / self.counts.sum())

    @functools.cached_property
    def function_words(self) -> frozenset[str]:
        """The words that carry grammar, and little meaning: "the", "would", "three", a comma."""
        count = min(_FUNCTION_WORDS, int(_FUNCTION_SHARE * len(self.ids)))
        listed = english.FUNCTION_WORDS if self.is_english else frozenset()
        return listed.union(self.words[index] for index in self.commonest[:count])

    @functools.cached_property
    def is_english(self) -> bool:
        """Whether "the" is among its commonest words."""
        return "the" in self.ids and bool(20 * self.counts[self.ids["the"]] >= self.counts.max())

    @functools.cached_property
    def offensive(self) -> list[int]:
        """The ids of slurs and obscenities, which are not offered unless the user asks."""
        barred = english.OFFENSIVE if self.is_english else ()
        return [index for word, index in self.ids.items() if word.lower() in barred]

    @functools.cached_property
    def punctuation(self) -> list[int]:
        return [index for word, index in self.ids.items() if not is_word(word)]

    def rare_rhymes(self, word: str, count: int) -> list[str]:
        """The rare words that share most of a word's ending, which often shows its form."""
        backwards = word[::-1]
        place = bisect.bisect(self._rare_backwards, backwards)
        near = self._rare_backwards[max(0, place - count) : place + count]
        near.sort(key=lambda other: -len(os.path.commonprefix([backwards, other])))  # noqa: RUF071
        return [other[::-1] for other in near[:count]]

    @functools.cached_property
    def _rare_backwards(self) -> list[str]:
        rare = self.commonest[len(self.ids) // 4 :]
        return sorted(self.words[index][::-1] for index in rare)

    def encode(self, words: Iterable[str]) -> list[int]:
        return list(map(self.ids.get, words, itertools.repeat(UNKNOWN)))

    def noise(self, alpha: float) -> NDArray[np.float64]:
        """q(w), in proportion to count ^ alpha, and 0 for the special tokens whatever alpha is."""
        weights = np.where(self.counts > 0, self.counts.astype(np.float64) ** alpha, 0.0)
        return np.asarray(weights / weights.sum())

    def target_chance(self, subsample: float) -> NDArray[np.float64]:
        """The chance that a slot which holds each word is trained on."""
        frequency = np.maximum(self.counts, 1) / self.counts.sum()
        chance = np.minimum(1.0, np.sqrt(subsample / frequency)) if subsample else 1.0
        return np.where(self.counts > 0, chance, 0.0)

    def target_share(self, subsample: float) -> float:
        """The share of a text's slots that are trained on."""
        return float(np.average(self.target_chance(subsample), weights=self.counts))

    def prior(self, alpha: float, subsample: float) -> NDArray[np.float32]:
        """What turns c·t into a log-probability: it undoes both the noise and the subsampling."""
        prior = np.full(len(self), -np.inf, dtype=np.float32)
        noise, chance = self.noise(alpha), self.target_chance(subsample)
        prior[FIRST_WORD:] = np.log(noise[FIRST_WORD:] / chance[FIRST_WORD:])
        return prior
