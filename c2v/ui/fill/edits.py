"""What a click does to the typed text: it keeps an answer, or makes a word the blank."""

from collections.abc import Iterable, Sequence

import regex

from c2v.api import Model
from c2v.text import blanks
from c2v.text.blanks import Edit, Text
from c2v.ui.inputs import BLANK

_GLUES = regex.compile(r"[\p{Cased}\d_]")


def kept(model: Model, text: Text, words: Sequence[str]) -> str:
    """Return the typed text with these words in its blanks, as a person would write them."""
    return _applied(text.typed, _insertions(model, text, words))


def blanked(model: Model, text: Text, words: Sequence[str], start: int, end: int) -> str:
    """Return the typed text with one token as its blank, and these words in its old blanks."""
    neighbours = text.typed[max(start - 1, 0) : start] + text.typed[end : end + 1]
    # Underscores beside a letter, as in "does___", would ask for part of a word.
    blank = "[ ]" if _GLUES.search(neighbours) else BLANK
    return _applied(text.typed, [*_insertions(model, text, words), Edit(start, end, blank)])


def _insertions(model: Model, text: Text, words: Sequence[str]) -> list[Edit]:
    edits = model.codec.insertions(text, words) if words else []
    return [edit._replace(text=blanks.escape(edit.text)) for edit in edits]


def _applied(typed: str, edits: Iterable[Edit]) -> str:
    for start, end, new in sorted(edits, reverse=True):
        typed = typed[:start] + new + typed[end:]
    return typed
