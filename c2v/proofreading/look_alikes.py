"""Whether a written word is a word, and what its writer might have meant by it.

"don't" is one written word, though the model reads two tokens.
"""

import functools
from enum import StrEnum, auto

import jellyfish
from more_itertools import map_reduce
from rapidfuzz import process
from rapidfuzz.distance import OSA

from c2v.proofreading import slips
from c2v.proofreading.slips import Slip
from c2v.text import english, forms
from c2v.text.english import grammar
from c2v.vocab import Vocab

_LONG_WORD = 8  # letters, from which a misspelling may be three edits off, and not two
_EDITS_BY_SOUND = 4  # as "fisiks" is from "physics"
_SHORTEST_STEM = 4  # letters


class Standing(StrEnum):
    """How sure it is that some letters are a word."""

    COMMON = auto()  # it is in a spelling checker's list
    SEEN = auto()  # the model has met it, as it has "runbook", and "dont" too
    RARE = auto()  # it is in a larger list, or may be a name
    BUILT = auto()  # from known parts, as "reupload" is, and "writting" too
    UNKNOWN = auto()


class LookAlikes:
    """The words that one model may offer. English ones must be in the word list too."""

    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab
        self.listed = english.words() if vocab.is_english else vocab.ids
        self.rare = frozenset(english.table("rare") if vocab.is_english else ())
        contractions = [word for word in self.listed if "'" in word and word.islower()]
        known = [word for word in vocab.ids if word.isalpha() and word in self.listed]
        acronyms = {word for word, usual in vocab.spellings.items() if usual[1:].isupper()}
        offensive = {vocab.words[index] for index in vocab.offensive}
        self.words = {*known, *contractions} - acronyms - offensive
        self.alphabet = {"'", "-"}.union(*self.words)
        in_order = sorted(self.words)
        self._by_sound = map_reduce(in_order if vocab.is_english else (), _sound)
        self._by_first = map_reduce(in_order, lambda word: (word[0], len(word)))
        self._by_last = map_reduce(in_order, lambda word: (word[-1], len(word)))
        self.of = functools.lru_cache(maxsize=2**12)(self._of_whole)

    def standing(self, word: str) -> Standing:
        """Of a word in lower case, by the most doubtful of its parts if it has several."""
        part = self._doubtful_part(word)
        if part in self.listed or word.replace("-", "") in self.listed:  # as "co-operate" is
            return Standing.COMMON
        if self.vocab.knows(part):
            return Standing.COMMON if part in self.rare else Standing.SEEN
        if part in self.rare:
            return Standing.RARE
        is_built = any(all(map(self._is_piece, both)) for both in _halves(part))
        return Standing.BUILT if is_built else Standing.UNKNOWN

    def _is_piece(self, half: str) -> bool:
        return half in grammar.AFFIXES or (len(half) >= _SHORTEST_STEM and half in self.listed)

    def _doubtful_part(self, word: str) -> str:
        parts = (part.removesuffix("'s") for part in word.split("-"))
        return max(parts, key=lambda part: part not in self.listed)

    def _of_whole(self, word: str) -> dict[str, Slip]:
        """The look-alikes of a word in lower case. "" stands for no word."""
        if self.standing(word) == Standing.COMMON:
            return {} if "-" in word else self._by_spelling(word, 1) | self._by_grammar(word)
        part = self._doubtful_part(word)
        found = self._by_spelling(part, 2 if len(part) < _LONG_WORD else 3)
        for both in filter(self.words.issuperset, _halves(part)):
            found[" ".join(both)] = slips.RUN_TOGETHER
        if self.vocab.is_english:
            found |= dict.fromkeys(grammar.irregular_forms(part) & self.words, slips.FORM)
        return {word.replace(part, other, 1): slip for other, slip in found.items()}

    def _by_spelling(self, word: str, edits: int) -> dict[str, Slip]:
        pool = []  # a slip leaves one end of a word alone
        for length in range(len(word) - edits, len(word) + edits + 1):
            pool += self._by_first.get((word[:1], length), [])
            pool += self._by_last.get((word[-1:], length), [])
        near = process.extract(word, pool, scorer=OSA.distance, score_cutoff=edits, limit=None)
        same_sound = self._by_sound.get(_sound(word), [])
        alike = [other for other in same_sound if OSA.distance(other, word) <= _EDITS_BY_SOUND]
        others = {*alike, *(other for other, _, _ in near)}
        if word.endswith("s") and word[:-1] in self.words:
            others.add(f"{word[:-1]}'s")
        return {one: slips.spelling(one, word, one in alike) for one in sorted(others - {word})}

    def _by_grammar(self, word: str) -> dict[str, Slip]:
        if not self.vocab.is_english:
            return {}
        found = {}
        if word in grammar.SMALL_WORDS:
            found = dict.fromkeys(grammar.SMALL_WORDS, slips.SWAPPED) | {"": slips.EXTRA}
        stem = word.removesuffix("n't")
        for lemma in forms.lemmas(stem):
            for form in grammar.other_forms(stem, lemma):
                found[form + word[len(stem) :]] = slips.FORM
        found.pop(word, None)
        return {other: slip for other, slip in found.items() if other in self.words or not other}


look_alikes = functools.lru_cache(maxsize=4)(LookAlikes)


def _halves(word: str) -> list[tuple[str, str]]:
    return [(word[:cut], word[cut:]) for cut in range(1, len(word))]


def _sound(word: str) -> str:
    return jellyfish.metaphone(word.replace("'", ""))
