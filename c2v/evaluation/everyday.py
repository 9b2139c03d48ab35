"""Two sets of blanks, each with every answer that fits. They are model-written and model-labelled.

"everyday" is the English of a school textbook, and "today" is what people type now: e-mail,
meetings, bookings, shopping, phones, health and study.

Re-ranking weights and recipes are chosen on the part "tune". Never tune on the part "test".
"""

import csv
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

FILES = {name: Path(__file__).with_name(f"{name}.tsv") for name in ("today", "everyday")}
TOP = 5


class Blank(NamedTuple):
    sentence: str
    answers: list[str]


def blanks(part: str | None = None, files: Iterable[Path] = FILES.values()) -> list[Blank]:
    """Those of one part, or all."""
    return [
        Blank(row["sentence"], row["answers"].split())
        for file in files
        for row in csv.DictReader(file.read_text(encoding="utf-8").splitlines(), delimiter="\t")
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
