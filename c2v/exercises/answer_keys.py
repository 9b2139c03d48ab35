"""A quiz's answer key, which gives the right choices by their text, letter or number.

`A` can be the first choice or the word "a", and one row cannot tell which. So the kind of key is
decided once, from all the rows of a file.
"""

import re
import unicodedata
from collections.abc import Sequence
from enum import StrEnum, auto
from string import ascii_lowercase
from typing import NamedTuple

_LABEL = re.compile(  # a label, and any text after it
    r"(?:(?:choice|option|answer)[ _]?)?[(\[]?0*([a-z]|\d{1,3})(?:\.0+|[.):\]、]\s*(.*))?", re.S
)
# Between several keys: "as / as; so / as", "A, B or C" and "AC". The first that fits is taken.
_SEPARATORS = (r"[;；|\n]", r"(?i),?\s(?:or|and)\s|[,，、/&+或和]", r"(?<=[A-J]) ?(?=[A-J])")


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

    def named(self, kind: KeyKind) -> list[str]:
        """The choices that the answer names if the key is of this kind: one, several or none."""
        readings = [[self.typed]]
        if not self._with_text(self.typed):  # "as / as" is one choice
            readings += [re.split(one, self.typed, maxsplit=9) for one in _SEPARATORS]
        found = ([self._choice(part.strip(), kind) for part in parts] for parts in readings)
        return next(filter(all, found), [])

    def _choice(self, typed: str, kind: KeyKind) -> str:
        match = _LABEL.fullmatch(unicodedata.normalize("NFKC", typed).casefold())
        label, text = match.groups("") if match else ("", "")
        if kind == KeyKind.TEXT:
            return self._with_text(typed) or self._with_text(text)
        numbers = map(str, range(1 if kind == KeyKind.NUMBER else 0, len(self.choices) + 1))
        labels = ascii_lowercase if kind == KeyKind.LETTER else numbers
        choice = dict(zip(labels, self.choices, strict=False)).get(label, "")
        return choice if not text or _plain(text) == _plain(choice) else ""  # as in "B. went"

    def _with_text(self, text: str) -> str:
        if not text or text in self.choices:
            return text
        return next((c for c in self.choices if c and _plain(c) == _plain(text)), "")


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
        if fits and any(entry.named(kind) != entry.named(chosen) for entry in entries):
            return kind
    return None


def _rows_fitted(entries: Sequence[Entry], kind: KeyKind) -> int:
    return sum(bool(entry.named(kind)) for entry in entries)


def _plain(text: str) -> str:
    """A choice without what typing varies: its case, spaces, kind of apostrophe and full stop."""
    folded = unicodedata.normalize("NFKC", text).casefold().replace("’", "'").replace("‘", "'")
    return " ".join(folded.split()).rstrip(".。") or folded
