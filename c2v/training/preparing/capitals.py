"""Learning each word's usual spelling from the capitals of a text.

A capital counts for the word only where nothing else explains it. At the start of a sentence or a
quotation it counts for nothing. Beside another capital it counts for little: `World Cup` and
`Miss Jones` say more about those names than about "cup" and "miss". And a word that is
often written either way stays in lower case, since "the king" is never wrong, and "a King" is.
"""

from collections.abc import Container, Sequence

import numpy as np
from numpy.typing import NDArray

from c2v.text import boundaries
from c2v.training.preparing.lexicon import Lexicon

_WEIGHT_IN_NAME = 0.05
_WEIGHT_OF_LOWER_CASE = 2
_MAX_PAIRS_KEPT = 4_000_000  # of capitals side by side; so many hold all the common names
_MAX_NAMES = 5_000
_LEAST_USES_OF_NAME = 2
_BEFORE_SPEECH = np.isin(np.arange(256), list(map(ord, boundaries.BEFORE_SPEECH)))  # by role


class Capitals:
    """Counts capitals a block at a time, by the provisional ids of a lexicon."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._evidence = np.zeros(0)
        self._pairs = [np.zeros((0, 2), np.int32)]
        self._pairs_kept = 0

    def add(self, ids: NDArray[np.int32], lengths: NDArray[np.int64], weight: float) -> None:
        """Count a block's sentences, whose ids stand end to end."""
        has_capital = self._lexicon.has_capital(ids)
        has_capital[lengths.cumsum() - lengths] = False
        places = np.flatnonzero(has_capital)
        places = places[~_BEFORE_SPEECH[self._lexicon.roles(ids[places - 1])]]

        firsts = np.flatnonzero(np.diff(places) == 1)  # of two side by side, among the places
        weights = np.full(len(places), float(weight))
        weights[firsts] = weights[firsts + 1] = weight * _WEIGHT_IN_NAME
        if len(self._evidence) < len(self._lexicon.ids):
            self._evidence = np.pad(self._evidence, (0, len(self._lexicon.ids)))
        np.add.at(self._evidence, ids[places], weights)

        if self._pairs_kept < _MAX_PAIRS_KEPT:
            self._pairs.append(ids[places[firsts, None] + np.arange(2)])
            self._pairs_kept += len(firsts)

    def spellings(
        self, words: Sequence[str], counts: NDArray[np.float64], wanted: Container[str]
    ) -> dict[str, str]:
        """The usual spellings of the wanted words, given the word and the count of every id."""
        spellings = list(self._lexicon.ids)
        size = len(spellings)
        has_capital = self._lexicon.has_capital(np.arange(size, dtype=np.int32))
        lower_case = _WEIGHT_OF_LOWER_CASE * counts[:size]
        evidence = np.where(has_capital, self._evidence[:size], lower_case).tolist()
        best: dict[str, tuple[float, str]] = {}
        for word, spelling, weight in zip(words, spellings, evidence, strict=True):
            # The start of a sentence explains `Then`, but not `NATO`.
            if word in wanted and (weight or spelling != word.capitalize()):
                best[word] = max(best.get(word, (0, "")), (weight, spelling))
        usual = {word: spelling for word, (_, spelling) in best.items() if spelling != word}

        names: dict[str, str] = {}
        for first, second in self._common_pairs():
            pair = (words[first], words[second])
            if all(word in wanted for word in pair) and not all(word in usual for word in pair):
                names.setdefault(" ".join(pair), f"{spellings[first]} {spellings[second]}")
            if len(names) == _MAX_NAMES:
                break
        # A heading in capitals is not a name.
        return usual | {pair: name for pair, name in names.items() if not name.isupper()}

    def _common_pairs(self) -> list[list[int]]:
        """The ids of the capitals that recur side by side, the commonest first."""
        as_one_number = np.concatenate(self._pairs).view(np.int64)
        pairs, counts = np.unique(as_one_number, return_counts=True)
        order = np.argsort(-counts, kind="stable")[: (counts >= _LEAST_USES_OF_NAME).sum()]
        return pairs[order].view(np.int32).reshape(-1, 2).tolist()
