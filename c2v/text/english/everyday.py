"""Five sets of blanks, each with every answer that fits. They are model-written and model-labelled.

- "everyday" is the English of a school textbook.
- "today" is what people type now: e-mail, meetings, bookings, shopping, phones, health and study.
- "sayings" has proverbs, idioms and rhymes, and "facts" is what a twelve-year-old knows.
- "neighbours" has two or three sentences, and the clue lies outside the blank's own.

Re-ranking weights and recipes are chosen on the part "tune". Never tune on the part "test".
"""

import csv
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from c2v.progress import OnProgress

FOLDER = Path(__file__).parent
GENERAL = ("today", "everyday")
SETS = (*GENERAL, "sayings", "facts", "neighbours")
TOP = 5


class Blank(NamedTuple):
    sentence: str
    answers: list[str]


def blanks(part: str | None = None, sets: Iterable[str] = GENERAL) -> list[Blank]:
    """Those of one part, or all."""
    files = (FOLDER / f"{name}.tsv" for name in sets)
    return [
        Blank(row["sentence"], row["answers"].split())
        for file in files
        for row in csv.DictReader(file.read_text(encoding="utf-8").splitlines(), delimiter="\t")
        if part in (None, row["part"])
    ]


def after_unrelated(items: Sequence[Blank]) -> list[Blank]:
    """Each blank after another of them, from far away in the list, with its answer in place."""
    half = len(items) // 2
    others = (one.replace("[]", answers[0]) for one, answers in [*items[half:], *items[:half]])
    pairs = zip(others, items, strict=True)
    return [Blank(f"{other} {sentence}", answers) for other, (sentence, answers) in pairs]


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


def answers(
    items: Sequence[Blank], best_words: Callable[[str], list[str]], on_progress: OnProgress
) -> dict[str, list[str]]:
    """The best words for each blank, by its sentence."""
    found = {}
    for done, (sentence, _) in enumerate(items, 1):
        found[sentence] = best_words(sentence)
        on_progress(done / len(items))
    return found


def floors(items: Sequence[Blank]) -> tuple[float, float]:
    """The two shares of one who always gives the commonest answers."""
    commonest = Counter(answer for item in items for answer in item.answers).most_common(TOP)
    return shares_right(items, lambda sentence: [word for word, _ in commonest])


def unknown(items: Sequence[Blank], knows: Callable[[str], bool]) -> int:
    """How many blanks have no answer that is known."""
    return sum(not any(map(knows, item.answers)) for item in items)
