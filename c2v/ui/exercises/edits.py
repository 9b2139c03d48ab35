"""A teacher's edits, which the browser keeps. Each holds on to its word while the text changes.

They are stored by the kind of sheet and the sentence, with places counted from its start.
"""

import re
from typing import Any

from rapidfuzz import fuzz

from c2v.exercises.gapping import Gapper
from c2v.text.sentence import Slot
from c2v.ui import shelves

_AROUND = 40  # characters on each side of a word, by which it is found again
_LEAST_RATIO = 60  # of those that are as they were, out of 100


class Edits:
    """Those of one kind of sheet. `choices` has them as `making.make` takes them."""

    def __init__(self, gapper: Gapper) -> None:
        self._gapper = gapper
        self.choices: dict[Slot, list[str]] = {}
        self.lost: list[str] = []  # the answers of gaps that are not in this text
        self._found: dict[Slot, tuple[str, list[Any]]] = {}  # where each is stored
        for key in self._keys():
            _, copy, sentence = key.split("\t", 2)
            # An earlier release stored no row for a gap that was taken away.
            emptied: list[Any] = [[*w.span(), w[0], []] for w in re.finditer(r"\w+", sentence)]
            for row in _stored()[key] or emptied:
                start, end, answer, choices, *_ = row
                if slot := self._anchor(sentence, start, end, int(copy)):
                    now = gapper.gap(slot).answer  # a bank, say, has dropped its capital
                    self.choices[slot] = [now if one == answer else one for one in choices]
                    self._found[slot] = key, row
                elif choices:
                    self.lost.append(answer)

    def put(self, slot: Slot, choices: list[str]) -> None:
        """Give a slot these choices, or with none take its gap away."""
        key, row = self._found.get(slot, ("", []))
        if rest := [own for own in _stored().pop(key, []) if own != row]:
            _stored()[key] = rest
        text, first = slot.sentence.text, slot.sentence.span[0]
        sentence = slot.sentence.written
        key = f"{self._gapper.kind}\t{text.count(sentence, 0, first)}\t{sentence}"
        row = [slot.start - first, slot.end - first, self._gapper.gap(slot).answer, choices]
        _stored()[key] = [*_stored().get(key, []), row]
        self._found[slot] = key, row
        self.choices[slot] = choices

    def clear(self) -> None:
        for key in self._keys():
            del _stored()[key]

    def _keys(self) -> list[str]:
        return [key for key in _stored() if key.startswith(f"{self._gapper.kind}\t")]

    def _anchor(self, sentence: str, start: int, end: int, copy: int) -> Slot | None:
        """The use of the same word whose surroundings are most like those that it had."""
        then = _around(sentence, start, end)
        ratios = {}
        for slot in (*self._gapper.slots, *self._gapper.places):
            if slot.sentence.text[slot.start : slot.end] == sentence[start:end]:
                first = slot.sentence.span[0]
                now = _around(slot.sentence.written, slot.start - first, slot.end - first)
                ratios[slot] = fuzz.ratio(then, now)
        most = max([_LEAST_RATIO, *ratios.values()])
        copies = [slot for slot, ratio in ratios.items() if ratio == most]
        return copies[: copy + 1][-1] if copies else None


def _around(sentence: str, start: int, end: int) -> str:
    return f"{sentence[:start][-_AROUND:]}[]{sentence[end:][:_AROUND]}"


def _stored() -> dict[str, list[list[Any]]]:
    return shelves.get(shelves.EDITS)
