"""A model's answers to a quiz, marked against its key."""

from collections.abc import Sequence
from dataclasses import dataclass

from c2v.api import Model
from c2v.errors import C2VError
from c2v.progress import OnProgress
from c2v.readers.quiz import Problem, Question


@dataclass(frozen=True)
class Marked:
    row: int
    sentence: str
    choices: list[str]
    best: str | None  # None if the model knows no choice
    answer: str | None
    correct: bool | None
    ranking: str  # the choices that were scored, best first
    unknown: str  # those with a word that the model lacks


def mark(
    model: Model,
    questions: Sequence[Question],
    method: str | None = None,
    on_progress: OnProgress = lambda share: None,
) -> tuple[list[Marked], list[Problem]]:
    """The model's choice for each question, and the questions that it could not answer."""
    words_of = model.codec.tokeniser.words
    marked = []
    problems = []
    for done, (row, sentence, choices, answer) in enumerate(questions):
        on_progress(done / len(questions))
        try:
            ranked = model.score(sentence, choices, method)
        except C2VError as error:
            problems.append(Problem(row, str(error)))
            continue
        scored = [candidate.word for candidate in ranked if candidate.score is not None]
        best = scored[0] if scored and any(candidate.known for candidate in ranked) else None
        unknown = ", ".join(candidate.word for candidate in ranked if not candidate.known)
        correct = None if answer is None else words_of(best or "") == words_of(answer)
        ranking = " > ".join(scored)
        marked.append(Marked(row, sentence, choices, best, answer, correct, ranking, unknown))
    return marked, problems


def accuracy(marked: Sequence[Marked]) -> float | None:
    """The share that is right, of the rows that gave an answer."""
    verdicts = [row.correct for row in marked if row.correct is not None]
    return sum(verdicts) / len(verdicts) if verdicts else None


def tally(marked: Sequence[Marked]) -> str:
    """The accuracy as a count, such as "3 of 4 right"."""
    verdicts = [row.correct for row in marked if row.correct is not None]
    return f"{sum(verdicts):,} of {len(verdicts):,} right"
