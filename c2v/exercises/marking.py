"""A model's answers to a quiz, marked against its key."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from c2v.api import Model
from c2v.errors import C2VError, quoted
from c2v.exercises import posing
from c2v.exercises.quiz import Problem, Question
from c2v.progress import OnProgress
from c2v.results import Candidate, Results


@dataclass(frozen=True)
class Marked:
    row: int
    sentence: str
    choices: list[str]
    best: str | None  # None if it had to guess, and knows no choice
    answer: str | None
    correct: bool | None
    ranking: str  # the choices that were scored, best first
    unknown: str  # those with a word that the model lacks


def mark(
    model: Model,
    questions: Sequence[Question],
    method: str | None = None,
    on_progress: OnProgress = lambda share: None,
    guess: bool = False,
) -> tuple[list[Marked], list[Problem]]:
    """The model's choice for each question, and the questions that it could not judge.

    With `guess`, as in an exam, it also answers those in which it cannot compare all the choices.
    """
    marked = []
    problems = []
    for done, (row, sentence, choices, answer) in enumerate(questions):
        on_progress(done / len(questions))
        try:
            text, candidates = posing.posed(sentence, choices)
            ranked = model.score(text, dict.fromkeys(candidates), method)
        except C2VError as error:
            problems.append(Problem(row, str(error)))
            continue
        choice_of = dict(zip(candidates, choices, strict=True))
        ranked = Results(replace(one, word=choice_of[one.word]) for one in ranked)
        if not guess and (doubt := _doubt(ranked)):
            problems.append(Problem(row, doubt))
            continue
        scored = [candidate.word for candidate in ranked if candidate.score is not None]
        best = scored[0] if scored and any(candidate.known for candidate in ranked) else None
        unknown = ", ".join(candidate.word for candidate in ranked if not candidate.known)
        correct = None if answer is None else best == answer
        ranking = " > ".join(scored)
        marked.append(Marked(row, sentence, choices, best, answer, correct, ranking, unknown))
    return marked, problems


def _doubt(ranked: Sequence[Candidate]) -> str:
    """Why the first of these is no judgement of the model's, or ""."""
    first, last = ranked[0], ranked[-1]
    if not any(candidate.known for candidate in ranked):
        return "Every choice has a word that the model does not know."
    if last.score is None:
        kind = "a phrase or an empty gap" if last.known else "a word that the model does not know"
        return (
            f"{quoted(last.word)} is {kind}. Only the sentence method scores that, if it is short."
        )
    for other in ranked[1:2]:
        if math.isclose(first.score or 0, other.score or 0, rel_tol=1e-6):
            return f"The model cannot tell {quoted(first.word)} from {quoted(other.word)}."
    return ""


def accuracy(marked: Sequence[Marked]) -> float | None:
    """The share that is right, of the rows that gave an answer."""
    verdicts = [row.correct for row in marked if row.correct is not None]
    return sum(verdicts) / len(verdicts) if verdicts else None


def tally(marked: Sequence[Marked]) -> str:
    """The accuracy as a count, such as "3 of 4 right"."""
    verdicts = [row.correct for row in marked if row.correct is not None]
    return f"{sum(verdicts):,} of {len(verdicts):,} right"
