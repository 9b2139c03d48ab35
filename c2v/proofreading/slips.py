"""The model of slips: how unlikely it is, in nats, that a writer put one word for another.

A slip of spelling is a few edits, whose costs were learned from real misspellings. An edit's cost
depends on the letter before it. So it is cheap to drop the second of two like letters, and dear to
change a word's first letter, or to add one in front.
"""

import os
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import OSA

from c2v.text import english

START = "^"  # stands before the first letter
_FOREIGN_EDIT = 7.0  # of a letter that English lacks
_SOUNDS_ALIKE = 0.7  # the share of their cost that edits have if they keep the sound


class Slip(NamedTuple):
    kind: str  # as the user is told it
    cost: float


# A list of misspellings cannot teach these.
DOUBLED = Slip("repeated word", -3.5)  # below 0, since a model is too tolerant of repeats
APOSTROPHE = Slip("apostrophe", 0.5)
FORM = Slip("word form", 2)  # "go" for "goes", or "goed" for "went"
MISSING = Slip("missing word", 2.5)
EXTRA = Slip("extra word", 6)
SWAPPED = Slip("wrong word", 6)  # one small word for another
RUN_TOGETHER = Slip("missing space", 8)


def spelling(meant: str, written: str, sounds_alike: bool) -> Slip:
    if meant.replace("'", "") == written.replace("'", ""):
        return APOSTROPHE
    costs = english.table("slips")
    totals = (sum(costs.get(edit, _FOREIGN_EDIT) for edit in way) for way in ways(meant, written))
    return Slip("spelling", min(totals) * (_SOUNDS_ALIKE if sounds_alike else 1))


def ways(meant: str, written: str, before: str = START) -> Iterator[list[str]]:
    """Each shortest list of edits between two words. "c:ei>ie" swaps "ei" after a "c"."""
    if meant == written:
        yield []
        return
    same = os.path.commonprefix([meant, written])  # noqa: RUF071
    before = (before + same)[-1]
    meant = meant.removeprefix(same)
    written = written.removeprefix(same)
    edits = OSA.distance(meant, written)
    swap = meant[:2], meant[1::-1]
    for old, new in {(meant[:1], ""), ("", written[:1]), (meant[:1], written[:1]), swap}:
        rest = meant.removeprefix(old), written.removeprefix(new)
        if written.startswith(new) and OSA.distance(*rest) < edits:
            for way in ways(*rest, (before + old)[-1]):
                yield [f"{before}:{old}>{new}", *way]
