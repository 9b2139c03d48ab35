"""What reference books know of English: its words, their near and opposite meanings, and taboos.

`benchmarks/english_tables.py` makes the two tables, and `LICENCES.txt` credits their sources.
"""

import difflib
import functools
import json
import lzma
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from c2v.text import forms

FOLDER = Path(__file__).parent
_LONGEST = 40  # characters of a word that are compared
_LEAST_RATIO = 0.75


def listed(name: str) -> frozenset[str]:
    """The words of one of the short lists in this folder."""
    return frozenset((FOLDER / f"{name}.txt").read_text(encoding="utf-8").split())


OFFENSIVE = listed("offensive")
FUNCTION_WORDS = listed("function_words")  # with the numbers


class Entry(NamedTuple):
    """Words in the same form as the one looked up, each with the number of the sense it suits."""

    near: dict[str, int]  # 1 is the commonest sense
    opposite: dict[str, int]


@functools.cache
def words() -> frozenset[str]:
    """British and American words in lower case. Common names have their capitals too."""
    return frozenset(_table("words"))


def thesaurus(word: str) -> Entry:
    """For "begins": "starts" and "opens" are near, and "ends" is an opposite."""
    entry = Entry({}, {})
    for lemma, part, tag in forms.readings(word):
        for number, sense in enumerate(_table("thesaurus").get(f"{lemma} {part}", []), 1):
            for found, others in zip(entry, sense, strict=True):
                for other in others.split():
                    for form in forms.inflected(other, tag):
                        found[form] = min(number, found.get(form, number))
    family = forms.family(word)
    for own in family:
        entry.opposite.pop(own, None)
    for other in (*entry.opposite, *family):
        entry.near.pop(other, None)
    return entry


def near_spellings(word: str, known: Iterable[str]) -> list[str]:
    """The known words that this one could be a misspelling of, but for the offensive."""
    # A slip leaves one end of a word alone, and that rules out most of them.
    alike = {other for other in known if other.startswith(word[:2]) or other.endswith(word[-2:])}
    return difflib.get_close_matches(word[:_LONGEST], alike - OFFENSIVE, cutoff=_LEAST_RATIO)


@functools.cache
def _table(name: str) -> Any:
    return json.loads(lzma.decompress((FOLDER / f"{name}.json.xz").read_bytes()))
