"""A teacher's edits, which the browser keeps.

An edit makes its sentence the teacher's: that sentence keeps its gaps, whatever else changes in
the settings or in the text.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from c2v.exercises.gaps import Gap
from c2v.exercises.sheet import Sheet
from c2v.text.sentence import Slot
from c2v.ui import shelves


class Edits:
    """Those of one sheet, as it was made."""

    def __init__(self, made: Sheet, slots: list[Slot]) -> None:
        self._made = made
        self._keys = dict(_keys(made, slots))

    def __len__(self) -> int:
        return sum(key in _stored() for key in self._keys.values())

    @property
    def sheet(self) -> Sheet:
        """The sheet with the edits in it."""
        edited = {span: _stored()[key] for span, key in self._keys.items() if key in _stored()}
        gaps = [gap for gap in self._made.gaps if gap.sentence not in edited]
        for span, rows in edited.items():
            gaps += [Gap(span[0] + start, span[0] + end, span, *rest) for start, end, *rest in rows]
        return replace(self._made, gaps=sorted(gaps))

    def put(self, new: Gap, keep: bool = True) -> None:
        """Add a gap, in the place of any that is there, or else only take that one away."""
        gaps = [gap for gap in self.sheet.gaps if gap.sentence == new.sentence]
        gaps = [gap for gap in gaps if gap[:2] != new[:2]] + [new] * keep
        first = new.sentence[0]
        _stored()[self._keys[new.sentence]] = [
            [gap.start - first, gap.end - first, gap.answer, [*gap.choices], [*gap.ruled_out]]
            for gap in gaps
        ]

    def swap(self, shown: Gap, old: str | None, new: str) -> None:
        """Put one option in the place of another. Either may be none."""
        # The gap may have been edited since it was shown.
        for gap in (gap for gap in self.sheet.gaps if gap[:2] == shown[:2]):
            choices = gap.choices if old in gap.choices else [*gap.choices, None]
            swapped = (new if choice == old else choice for choice in choices)
            self.put(gap._replace(choices=[choice for choice in swapped if choice]))

    def clear(self) -> None:
        for key in self._keys.values():
            _stored().pop(key, None)


def _stored() -> dict[str, list[list[Any]]]:
    """The gaps of each edited sentence, with their places counted from its start."""
    return shelves.get(shelves.EDITS)


def _keys(sheet: Sheet, slots: list[Slot]) -> Iterator[tuple[tuple[int, int], str]]:
    """Each sentence's span, and the key of its edits: the kind, which copy it is, and its text."""
    for start, end in dict.fromkeys(slot.sentence.span for slot in slots):
        sentence = sheet.text[start:end]
        yield (start, end), f"{sheet.kind}\t{sheet.text.count(sentence, 0, start)}\t{sentence}"
