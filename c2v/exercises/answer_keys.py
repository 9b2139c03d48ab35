"""A quiz's answer key, which gives the right choices by their text, letter or number.

`A` can be the first choice or the word "a", and one row cannot tell which. So the kind of key is
decided once, from all the rows of a file.
"""

import re
import unicodedata
from collections.abc import Sequence
from enum import StrEnum, auto
from typing import NamedTuple

_LABEL = re.compile(
    r"(?:(?:choice|option|answer)[ _]?)?[(\[]?(?P<label>[a-z]|\d{1,3})"
    r"(?:\.0+|[.):\]、]\s*(?P<text>.*))?",
    re.DOTALL,
)


class KeyKind(StrEnum):
    TEXT = auto()
    LETTER = auto()
    NUMBER = auto()
    INDEX = auto()

    @property
    def meaning(self) -> str:
        return {
            KeyKind.TEXT: "the right choice's own text",
            KeyKind.LETTER: "letters, where A is the first choice",
            KeyKind.NUMBER: "numbers, where 1 is the first choice",
            KeyKind.INDEX: "numbers, where 0 is the first choice",
        }[self]


class Entry(NamedTuple):
    """One row's answer as it was typed, and its choices. An empty cell keeps its place."""

    typed: str
    choices: Sequence[str]

    def choice(self, kind: KeyKind) -> str | None:
        """The choice that the answer names if the key is of this kind."""
        label = _LABEL.fullmatch(unicodedata.normalize("NFKC", self.typed).casefold())
        if kind == KeyKind.TEXT:
            return self._with_text(self.typed) or self._with_text(label and label["text"])
        place = _place(label["label"], kind) if label else -1
        if not (label and 0 <= place < len(self.choices)):
            return None
        choice = self.choices[place]
        agrees = not label["text"] or _plain(label["text"]) == _plain(choice)  # as in "B. went"
        return choice if choice and agrees else None

    def _with_text(self, text: str | None) -> str | None:
        if not text or text in self.choices:
            return text or None
        return next((c for c in self.choices if c and _plain(c) == _plain(text)), None)


def decide(entries: Sequence[Entry], headings: Sequence[str]) -> KeyKind:
    """The kind that fits the most rows. `headings` are those of the choices' own columns."""
    order = [KeyKind.TEXT, KeyKind.LETTER, KeyKind.NUMBER, KeyKind.INDEX]  # which settles a tie
    lettered = any(heading[-1].isalpha() for heading in headings)
    if lettered or not all(entry.typed in entry.choices for entry in entries):
        order[:2] = [KeyKind.LETTER, KeyKind.TEXT]
    if any(re.search(r"(?<!\d)0$", heading) for heading in headings):
        order[2:] = [KeyKind.INDEX, KeyKind.NUMBER]
    return max(order, key=lambda kind: _rows_fitted(entries, kind))


def rival(entries: Sequence[Entry], chosen: KeyKind) -> KeyKind | None:
    """Another kind that fits as many rows, and gives other answers."""
    for kind in (KeyKind.TEXT, KeyKind.LETTER, KeyKind.NUMBER):
        fits = _rows_fitted(entries, kind) >= max(_rows_fitted(entries, chosen), 1)
        if fits and any(entry.choice(kind) != entry.choice(chosen) for entry in entries):
            return kind
    return None


def _rows_fitted(entries: Sequence[Entry], kind: KeyKind) -> int:
    return sum(entry.choice(kind) is not None for entry in entries)


def _place(label: str, kind: KeyKind) -> int:
    """The place from 0 that a label stands for, or -1 if it is of another kind."""
    if label.isdigit() == (kind == KeyKind.LETTER):
        return -1
    return ord(label) - ord("a") if kind == KeyKind.LETTER else int(label) - (kind != KeyKind.INDEX)


def _plain(text: str) -> str:
    """A choice without what typing varies: its case, spaces, kind of apostrophe and full stop."""
    folded = unicodedata.normalize("NFKC", text).casefold().replace("’", "'").replace("‘", "'")
    return " ".join(folded.split()).rstrip(".。") or folded
