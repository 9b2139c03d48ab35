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
    GRAMMAR = auto()  # a mix of the next four
    PREPOSITIONS = auto()
    ARTICLES = auto()
    LINKING = auto()
    FORMS = auto()

    @property
    def is_grammar(self) -> bool:
        return self not in (Kind.VOCABULARY, Kind.BANK)

    @property
    def heading(self) -> str:
        longer = {Kind.BANK: "Word bank", Kind.LINKING: "Linking words", Kind.FORMS: "Word forms"}
        return longer.get(self, self.capitalize())

    @property
    def instruction(self) -> str:
        if self == Kind.BANK:
            return "Fill each gap with a word from the box. Use each word once."
        return "Choose the answer that fits each gap."


class Level(NamedTuple):
    """How near the wrong options may come to the key."""

    in_slot: float  # the nats by which the key must lead in its slot,
    in_sentence: float  # and in the score of the whole sentence
    cosine: float  # the most that an option's meaning may share with the key's


LEVELS = {  # for a model that has none of its own
    "easy": Level(8.5, 15, 0.15),
    "medium": Level(7.5, 13, 0.35),
    "hard": Level(5.5, 10.5, 0.45),
}


def label(place: int) -> str:
    """A, B and so on, for a choice's place from 0. After Z come numbers."""
    return ascii_uppercase[place : place + 1] or str(place + 1)
