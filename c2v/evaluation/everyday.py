"""Everyday blanks, each with every answer that fits. They are model-written and model-labelled.

Re-ranking weights and recipes are chosen on the part "tune". Never tune on the part "test".
"""

import csv
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

FILE = Path(__file__).with_suffix(".tsv")
TOP = 5


class Blank(NamedTuple):
    sentence: str
    answers: list[str]


def blanks(part: str | None = None) -> list[Blank]:
    """Those of one part, or all."""
    rows = csv.DictReader(FILE.read_text(encoding="utf-8").splitlines(), delimiter="\t")
    return [
        Blank(row["sentence"], row["answers"].split())
        for row in rows
        if part in (None, row["part"])
    ]


def shares_right(
    items: Sequence[Blank], best_words: Callable[[str], Sequence[str]]
) -> tuple[float, float]:
    """The share of blanks whose first answer is right, and with a right one among the `TOP`."""
    first = among_top = 0
    for sentence, answers in items:
        right = [word in answers for word in best_words(sentence)[:TOP]]
        first += any(right[:1])
        among_top += any(right)
    return first / len(items), among_top / len(items)
