"""What a teacher can ask for. The command line reads this without loading the engine."""

from enum import StrEnum, auto
from string import ascii_uppercase
from typing import NamedTuple

USUAL_GAPS = 10
MAX_GAPS = 50
WRONG_OPTIONS = 3
NO_ARTICLE = "no article"  # as a choice. `cloze` reads it as no word


class Kind(StrEnum):
    VOCABULARY = auto()
    BANK = auto()
    GRAMMAR = auto()
    PREPOSITIONS = auto()
    ARTICLES = auto()
    LINKING = auto()
    FORMS = auto()
    TENSES = auto()
    FORMATION = auto()
    MIXED = auto()

    @property
    def heading(self) -> str:
        return _HEADINGS.get(self, self.capitalize())


_HEADINGS = {
    Kind.BANK: "Word bank",
    Kind.LINKING: "Linking words",
    Kind.FORMS: "Verb forms",
    Kind.FORMATION: "Word formation",
    Kind.MIXED: "Use of English",
}
GRAMMAR = (Kind.PREPOSITIONS, Kind.ARTICLES, Kind.LINKING, Kind.TENSES, Kind.FORMS)
PARTS = {  # a word is asked as the first part that it suits
    Kind.MIXED: (Kind.FORMATION, Kind.VOCABULARY, *GRAMMAR),
    Kind.GRAMMAR: GRAMMAR,
    Kind.FORMS: (Kind.TENSES, Kind.FORMS),
}
VERSIONS = ("A", "B")


class Level(NamedTuple):
    """How near the wrong options may come to the key."""

    in_slot: float  # the nats by which the key must lead in its slot,
    in_sentence: float  # and in the score of the whole sentence
    misfit: float  # the least that a content word must have: see `options.py`
    furthest: float  # in nearness to the key: the least that a gap's options may have on average,
    nearest: float  # and the most that any may have
    words: float  # so many of the commonest can be options


LEVELS = {  # for a model that has none of its own
    "easy": Level(8.5, 15, 8, -1, 0.2, 2500),
    "medium": Level(7.5, 13, 6, -1, 2, 5000),
    "hard": Level(5.5, 10.5, 4.5, -1, 2, 5000),
}


def label(place: int) -> str:
    """A, B and so on, for a choice's place from 0. After Z come numbers."""
    return ascii_uppercase[place : place + 1] or str(place + 1)
