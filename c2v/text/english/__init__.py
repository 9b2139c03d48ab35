"""What reference books know of English: its words, their near and opposite meanings, and taboos.

Scripts in benchmarks/ make the tables, and `LICENCES.txt` credits their sources.
"""

import functools
import json
import lzma
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from c2v.text import forms

FOLDER = Path(__file__).parent
_LEAST_RATIO = 75  # out of 100


def listed(name: str) -> frozenset[str]:
    """The words of one of the short lists in this folder."""
    return frozenset((FOLDER / f"{name}.txt").read_text(encoding="utf-8").split())


OFFENSIVE = listed("offensive")
FUNCTION_WORDS = listed("function_words")  # with the numbers
Support = Callable[[Iterable[str], str], float]  # lowers a sense's costs, by its lemmas and tag


class Entry(NamedTuple):
    """Words in the same form as the one looked up, each with a cost, in cosine to that word."""

    near: dict[str, float]  # the cost is higher where the sense is a rare one of either word
    opposite: dict[str, float]


@functools.cache
def words() -> frozenset[str]:
    """British and American words in lower case. Common names have their capitals too."""
    return frozenset(table("words"))


def thesaurus(word: str, *readings: tuple[str, ...], support: Support = lambda *_: 0) -> Entry:
    """For "begins": "starts" is near and "ends" an opposite. It takes these `readings`, or all."""
    entry = Entry({}, {})
    for lemma, part, tag in readings or forms.readings(word):
        for sense in json.loads(table("thesaurus").get(f"{lemma} {part}", "[]")):
            credit = support(sense[0], tag)
            for found, others in zip(entry, sense, strict=True):
                for other, cost in others.items():
                    for form in forms.inflected(other, tag):
                        found[form] = min(cost - credit, found.get(form, cost - credit))
    return entry


def confusables(word: str, tag: str) -> list[str]:
    """For "said" as a VBD: "told", "spoke" and the other words that learners mix up with it."""
    own = forms.lemmas(word)
    groups = [group for part, *group in _confusables() if part in tag and not own.isdisjoint(group)]
    return [form for group in groups for other in group for form in forms.inflected(other, tag)]


@functools.cache
def _confusables() -> list[list[str]]:
    """Each group, after its part of speech."""
    lines = (FOLDER / "confusables.txt").read_text(encoding="utf-8").splitlines()
    return list(map(str.split, lines))


def family(word: str) -> list[str]:
    """For "carefully": its root, "care", and then "careless" and the rest. A root has none."""
    return list(table("families").get(word, ()))


def in_any_spelling(word: str) -> frozenset[str]:
    """The word's forms, however they are spelt. For "centre": "centres", "center" and more."""
    return forms.family(word).union(table("spellings").get(word, ()))


def near_spellings(word: str, known: Iterable[str]) -> list[str]:
    """The known words that this one could be a misspelling of, but for the offensive."""
    from rapidfuzz import fuzz, process  # not above, since every command imports this module

    allowed = (other for other in known if other not in OFFENSIVE)
    found = process.extract(word, allowed, scorer=fuzz.ratio, limit=3, score_cutoff=_LEAST_RATIO)
    return [other for other, _, _ in found]


@functools.cache
def table(name: str) -> Any:
    return json.loads(lzma.decompress((FOLDER / f"{name}.json.xz").read_bytes()))
