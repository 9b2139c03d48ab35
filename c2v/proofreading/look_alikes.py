"""What a writer might have meant by a word: near spellings, other forms, and rivals of its class.

Here a word is a written word, so "don't" is one, though the model reads two tokens.
"""

import functools
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import StrEnum, auto

import jellyfish
import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from c2v.backend.batching import batches
from c2v.text import english, forms
from c2v.text.english import grammar
from c2v.text.sentence import Words
from c2v.text.tokens import is_word
from c2v.vocab import Vocab

_MOST_EDITS = 2  # for a misspelt word; for a real one, 1
_LETTERS_PER_EDIT = 2  # so that short words are not all alike
_NEGATION = re.compile(r"\b(no(t|r|ne|thing|body|where)?|never|neither|cannot|without)\b|n't")
_RIGHTLY_DOUBLED = {"had", "that", "very", "so", "really", "many", "no", "bye", "ha"}
_ARTICLES = [*itertools.chain(*grammar.ARTICLES)]


class Slip(StrEnum):
    """How the word written differs from the word meant."""

    APOSTROPHE = auto()
    LETTER = auto()  # one is added, dropped, changed or swapped
    LETTERS = auto()  # two are
    SOUND = auto()
    FORM = auto()
    TENSE = auto()  # a past for a present, or the other way, where often both would do
    VERB = auto()  # such as "do" for "make"
    RIVAL = auto()  # another article, or another preposition
    GOVERNED = auto()  # another preposition than the one that the word before it takes
    EXTRA = auto()  # an article or a preposition too many
    DOUBLED = auto()
    DOUBTFUL = auto()  # "want" for "wnt" could drop the negation of "won't", so it is not offered


class LookAlikes:
    """The words that one model may offer. English ones must be in the word list too."""

    def __init__(self, vocab: Vocab) -> None:
        self.is_english = vocab.is_english
        self.listed = english.words() if self.is_english else vocab.ids
        contractions = [word for word in self.listed if "'" in word and word.islower()]
        known = [word for word in vocab.ids if word.isalpha() and word in self.listed]
        self.words = {*known, *contractions} - {vocab.words[index] for index in vocab.offensive}
        self._in_order = sorted(self.words)
        self._letters = list(map(_letters, self._in_order))
        self._by_sound = defaultdict(list)
        for word in self._in_order if self.is_english else ():
            self._by_sound[jellyfish.metaphone(_letters(word))].append(word)

    def is_misspelt(self, word: str) -> bool:
        is_listed = word.replace("-", "") in self.listed  # as "co-operate" is
        return not is_listed and any(map(self._is_unlisted, word.split("-")))

    def of(self, words: Sequence[str]) -> Iterator[dict[str, Slip]]:
        """The look-alikes of each of some words in lower case. "" stands for no word.

        Those of a hyphenated word mend its misspelt part, so a sound one has none.
        """
        for batch in batches(len(words), len(self.words)):
            parts = [max(word.split("-"), key=self._is_unlisted) for word in words[batch]]
            table = process.cdist(
                self._letters,
                [*map(_letters, parts)],
                scorer=OSA.distance,
                score_cutoff=_MOST_EDITS,
                dtype=np.uint8,
            ).T
            for word, part, row in zip(words[batch], parts, table, strict=True):
                near = np.flatnonzero(row <= _MOST_EDITS)
                others = map(self._in_order.__getitem__, near.tolist())
                found = self._of(part, dict(zip(others, row[near].tolist(), strict=True)))
                wanted = found if part == word or self.is_misspelt(word) else {}
                yield {word.replace(part, other, 1): slip for other, slip in wanted.items()}

    def _is_unlisted(self, word: str) -> bool:
        return word.removesuffix("'s") not in self.listed

    def _of(self, word: str, edits: dict[str, int]) -> dict[str, Slip]:
        most = _MOST_EDITS if self.is_misspelt(word) else 1
        sound = jellyfish.metaphone(_letters(word))
        found = dict.fromkeys(self._by_sound.get(sound, ()), Slip.SOUND)
        for other, count in edits.items():
            if count <= min(most, max(len(word), len(other)) // _LETTERS_PER_EDIT):
                found[other] = (Slip.APOSTROPHE, Slip.LETTER, found.get(other, Slip.LETTERS))[count]
        if self.is_english and self.is_misspelt(word):
            found = self._for_misspelt(word) | found
        elif self.is_english:
            found |= self._by_grammar(word)
        if word.endswith("s") and word[:-1] in self.words:
            found[f"{word[:-1]}'s"] = Slip.APOSTROPHE
        found.pop(word, None)
        return _keeping_negation(word, found, edits)

    def _for_misspelt(self, word: str) -> dict[str, Slip]:
        """The forms that "buyed" may stand for, and the two words in "alot"."""
        family = forms.family(re.sub("(ed|s)$", "", word))
        halves = ((word[:cut], word[cut:]) for cut in range(1, len(word)))
        split = [" ".join(both) for both in halves if self.words.issuperset(both)]
        return dict.fromkeys(family & self.words, Slip.SOUND) | dict.fromkeys(split, Slip.LETTER)

    def _by_grammar(self, word: str) -> dict[str, Slip]:
        found = dict.fromkeys(grammar.confused_verbs(word), Slip.VERB)
        for members in (_ARTICLES, grammar.WEAK_PREPOSITIONS):
            if word in members:
                found |= dict.fromkeys(members, Slip.RIVAL) | {"": Slip.EXTRA}
        stem = word.removesuffix("n't")
        for form in set().union(*(grammar.other_forms(stem, own) for own in forms.lemmas(stem))):
            changes_time = {_time(stem), _time(form)} == {"past", "present"}
            found[form + word[len(stem) :]] = Slip.TENSE if changes_time else Slip.FORM
        return {other: slip for other, slip in found.items() if other in self.words or not other}


@functools.lru_cache(maxsize=4)
def look_alikes(vocab: Vocab) -> LookAlikes:
    return LookAlikes(vocab)


def possible(
    slips: dict[str, Slip], before: Words, written: Words, typed: str, is_misspelt: bool
) -> dict[str, Slip]:
    """Those of a word's look-alikes that could stand after the tokens `before` it."""
    is_doubled = [*before[-len(written) :]] == [*written] and written[0] not in _RIGHTLY_DOUBLED
    if is_doubled and (typed == "I" or not typed.istitle()):
        return {"": Slip.DOUBLED}
    is_owner = is_misspelt and written[-1] == "'s"
    if typed.istitle() and (is_owner or any(map(is_word, before))):  # a name, perhaps a month's
        names = [other for other in slips if other and other.capitalize() in english.words()]
        return {name: slips[name] for name in names if is_misspelt}
    if typed.istitle():  # the first word, which may be a name too, and cannot be left out
        far = (Slip.LETTERS, Slip.SOUND) if is_misspelt else (Slip.EXTRA,)
        return {other: slip for other, slip in slips.items() if slip not in far}
    is_governed = before and written[0] in grammar.WEAK_PREPOSITIONS
    taken = grammar.prepositions_after(before[-1]) if is_governed else []
    return slips if written[0] in taken else slips | dict.fromkeys(taken, Slip.GOVERNED)


def _keeping_negation(word: str, found: dict[str, Slip], edits: dict[str, int]) -> dict[str, Slip]:
    """The look-alikes that neither add a negation nor drop one. "dont" counts as one."""
    fewest = min(edits.values(), default=0)
    nearest = [other for other in found if edits.get(other) == fewest]
    is_negation = any(map(_is_negation, [word, *nearest]))
    doubtful = dict.fromkeys(nearest if fewest and not _is_negation(word) else (), Slip.DOUBTFUL)
    return doubtful | {w: slip for w, slip in found.items() if _is_negation(w) == is_negation}


@functools.lru_cache(maxsize=2**14)
def _time(word: str) -> str:
    tags = {tag for _, _, tag in forms.readings(word)}
    if "VBD" in tags:
        return "past"
    return "" if tags & {"VBN", "VBG"} else "present"


def _letters(word: str) -> str:
    return word.replace("'", "")


@functools.lru_cache(maxsize=2**14)
def _is_negation(phrase: str) -> bool:
    return bool(_NEGATION.search(phrase))
