"""Words, their ids and their counts, and what training derives from the counts."""

from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from c2v.text.spelling import Spellings
from c2v.text.tokeniser import VERSION

# The tokeniser splits off < and >, so no text can spell one of these.
SPECIAL_TOKENS = ("<pad>", "<unk>", "<s>", "</s>")
PAD, UNKNOWN, START, END = range(len(SPECIAL_TOKENS))
FIRST_WORD = len(SPECIAL_TOKENS)


class Vocab:
    """The four special tokens, with count 0, then the words, as one tokeniser cut them."""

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
        """The commonest words, after those of `old`.

        The old words keep their ids and any spellings, and add the new counts to theirs.
        """
        common = [word for word, count in counts.items() if count >= min_count]
        common.sort(key=lambda word: (-counts[word], word))
        kept = Counter(old.word_counts() if old else {})
        kept.update({word: counts.get(word, 0) for word in [*kept, *common[:max_words]]})
        if old and old.spellings:
            of_new_words = {w: s for w, s in (spellings or {}).items() if w not in old.ids}
            spellings = of_new_words | old.spellings
        return cls(kept, old.tokeniser if old else VERSION, spellings)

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

    def encode(self, words: Iterable[str]) -> list[int]:
        return [self.ids.get(word, UNKNOWN) for word in words]

    def noise(self, alpha: float) -> NDArray[np.float64]:
        """q(w), in proportion to count ^ alpha, and 0 for the special tokens whatever alpha is."""
        weights = np.where(self.counts > 0, self.counts.astype(np.float64) ** alpha, 0.0)
        return np.asarray(weights / weights.sum())

    def target_chance(self, subsample: float) -> NDArray[np.float64]:
        """The chance that a slot which holds each word is trained on."""
        frequency = np.maximum(self.counts, 1) / self.counts.sum()
        chance = np.minimum(1.0, np.sqrt(subsample / frequency)) if subsample else 1.0
        return np.where(self.counts > 0, chance, 0.0)

    def prior(self, alpha: float, subsample: float) -> NDArray[np.float32]:
        """What turns c·t into a log-probability: it undoes both the noise and the subsampling."""
        prior = np.full(len(self), -np.inf, dtype=np.float32)
        noise, chance = self.noise(alpha), self.target_chance(subsample)
        prior[FIRST_WORD:] = np.log(noise[FIRST_WORD:] / chance[FIRST_WORD:])
        return prior
