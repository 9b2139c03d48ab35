"""A table of sentences and choices, with or without right answers: reading it, and marking it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from c2v.errors import MAX_UPLOAD_BYTES, C2VError, quoted
from c2v.readers.files import read_text
from c2v.readers.tables import as_written, key, read_table
from c2v.text.tokens import words_of

if TYPE_CHECKING:
    from c2v.api import Model

TEMPLATE = [
    {
        "sentence": "She poured the [] into a glass.",
        "choices": "wine; chair; idea",
        "answer": "wine",
    },
    {"sentence": "They [] home yesterday.", "choices": "go; went; going", "answer": "went"},
    {"sentence": "We had [] for dessert.", "choices": "ice cream; traffic lights", "answer": ""},
]
_SENTENCE = re.compile(r"sentences?|questions?|text|context")
_CHOICES = re.compile(r"choices|candidates|options")
_ONE_CHOICE = re.compile(r"[a-j]|(?:choice|candidate|option)(?:\d*|[a-j])")
_ANSWER = re.compile(r"(?:right|correct)?answers?|correct|right|gold|key")


class Question(NamedTuple):
    row: int
    sentence: str
    choices: list[str]
    answer: str | None


class Problem(NamedTuple):
    row: int
    message: str


@dataclass(frozen=True)
class Marked:
    row: int
    sentence: str
    best: str | None  # None if the model could score no choice
    answer: str | None
    correct: bool | None
    ranking: str
    unknown: str


def split_candidates(typed: str) -> list[str]:
    """Split at commas, semicolons and line breaks, but not inside a number such as 1,000."""
    parts = (part.strip() for part in re.split(r"[;\n\r]|,(?!(?<=\d,)\d{3}\b)", typed))
    return [part for part in parts if part]


def read(name: str, content: bytes) -> tuple[list[Question], list[Problem]]:
    lines = re.findall(r"[^\n]*\n|[^\n]+", read_text(name, content, MAX_UPLOAD_BYTES))
    header, rows = read_table(name, lines, lambda keys: any(map(_SENTENCE.fullmatch, keys)))

    def columns(pattern: re.Pattern[str]) -> list[int]:
        return [index for index, heading in enumerate(header) if pattern.fullmatch(key(heading))]

    sentence, lists, singles, answer = map(columns, (_SENTENCE, _CHOICES, _ONE_CHOICE, _ANSWER))
    if not sentence or not (lists or singles):
        raise C2VError(
            f"{quoted(name)} has the columns {quoted(', '.join(header), 100)}. It needs one called "
            "sentence, and one called choices (or a, b, c and so on). It may add answer."
        )
    questions, problems = [], []
    for number, row in rows:
        cells = [as_written(cell).strip() for cell in row] + [""] * len(header)
        choices = [choice for index in lists for choice in split_candidates(cells[index])]
        choices += [cells[index] for index in singles if cells[index]]
        try:
            if any(cells[len(header) :]):
                raise C2VError(
                    "It has more cells than the header. Put quotes round a cell's commas."
                )
            if not choices:
                raise C2VError("It has no choices. Give some, as in: wine; chair; idea.")
            lettered = {key(header[index])[-1]: cells[index] for index in singles}
            lettered = lettered or dict(zip("abcdefghij", choices, strict=False))
            right = _answer(cells[answer[0]] if answer else "", choices, lettered)
            questions.append(Question(number, cells[sentence[0]], choices, right))
        except C2VError as error:
            problems.append(Problem(number, str(error)))
    if not questions and not problems:
        raise C2VError(f"{quoted(name)} has a header and no rows. Add a row for each sentence.")
    return questions, problems


def _answer(typed: str, choices: list[str], lettered: dict[str, str]) -> str | None:
    """The choice that an answer names, by its words, or failing that by its letter."""
    if not typed:
        return None
    named = [choice for choice in choices if words_of(choice) == words_of(typed)]
    if right := named[0] if named else lettered.get(key(typed)):
        return right
    raise C2VError(f"Its answer, {quoted(typed)}, is not among its choices. Add it to them.")


def mark(
    model: "Model",
    questions: Sequence[Question],
    method: str | None = None,
    on_progress: Callable[[float], object] = lambda share: None,
) -> tuple[list[Marked], list[Problem]]:
    marked, problems = [], []
    for done, (row, sentence, choices, answer) in enumerate(questions):
        on_progress(done / len(questions))
        try:
            ranked = model.score(sentence, choices, method)
        except C2VError as error:
            problems.append(Problem(row, str(error)))
            continue
        scored = [candidate.word for candidate in ranked if candidate.score is not None]
        best = scored[0] if scored else None
        unknown = ", ".join(candidate.word for candidate in ranked if not candidate.known)
        correct = None if answer is None else words_of(best or "") == words_of(answer)
        marked.append(Marked(row, sentence, best, answer, correct, " > ".join(scored), unknown))
    return marked, problems


def accuracy(marked: Sequence[Marked]) -> float | None:
    """The share that is right, of the rows that gave an answer."""
    verdicts = [row.correct for row in marked if row.correct is not None]
    return sum(verdicts) / len(verdicts) if verdicts else None
