"""A model's answers to a quiz, marked against its key, and its doubts about the questions."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from c2v.api import Model
from c2v.backend.batching import on_all_cores
from c2v.errors import C2VError, quoted
from c2v.exercises import cloze
from c2v.exercises.kinds import label
from c2v.exercises.quiz import Problem, Question
from c2v.progress import OnProgress
from c2v.results import Candidate
from c2v.settings import Method
from c2v.text import english

# Nats of sentence score by which a key must beat a choice, or that one may also fit. These are for
# a model that has none of its own.
_SAFE_LEADS = {"synonym": 8.0, "other": 4.0}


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
    advice: str  # such as 'B ("big") may also fit.', or ""


def mark(
    model: Model,
    questions: Sequence[Question],
    method: str | None = None,
    on_progress: OnProgress | None = None,
    guess: bool = False,
) -> tuple[list[Marked], list[Problem]]:
    """The model's choice for each question, and the questions that it could not judge.

    With `guess`, as in an exam, it also answers those in which it cannot compare all the choices.
    """
    advises = (method or model.methods[0]) == Method.SENTENCE and not guess

    def answered(question: Question) -> Marked | Problem:
        row, sentence, choices, answer = question
        try:
            ranked = _ranked(model, sentence, choices, method)
        except C2VError as error:
            return Problem(row, str(error))
        if not guess and (obstacle := _obstacle(ranked)):
            return Problem(row, obstacle)
        scored = [candidate.word for candidate in ranked if candidate.score is not None]
        best = scored[0] if scored and any(candidate.known for candidate in ranked) else None
        unknown = ", ".join(candidate.word for candidate in ranked if not candidate.known)
        correct = None if answer is None else best == answer
        ranking = " > ".join(scored)
        advice = _advice(model, ranked, answer or scored[0], choices) if advises else ""
        return Marked(row, sentence, choices, best, answer, correct, ranking, unknown, advice)

    outcomes = on_all_cores(answered, questions, on_progress)
    marked = [one for one in outcomes if isinstance(one, Marked)]
    return marked, [one for one in outcomes if isinstance(one, Problem)]


def advise(
    model: Model, sentence: str, answer: str, others: Collection[str], lettered: Sequence[str]
) -> str:
    """Which of some other choices may also fit, in a sentence, or ""."""
    return _advice(model, _ranked(model, sentence, [answer, *sorted(others)]), answer, lettered)


def _ranked(
    model: Model, sentence: str, choices: Sequence[str], method: str | None = None
) -> list[Candidate]:
    text, candidates = cloze.as_one_blank(sentence, choices)
    choice_of = dict(zip(candidates, choices, strict=True))
    ranked = model.ranked(text, choice_of, method, brief=True)
    return [replace(one, word=choice_of[one.word]) for one in ranked]


def _advice(model: Model, ranked: Sequence[Candidate], answer: str, lettered: Sequence[str]) -> str:
    safe_leads = model.engine.fitted("advice", _SAFE_LEADS)
    scores = {one.word: one.score for one in ranked if one.score is not None}
    synonyms = english.thesaurus(answer.lower()).near
    named = []
    for choice, score in scores.items():
        needed = safe_leads["synonym" if choice.lower() in synonyms else "other"]
        if choice != answer and scores.get(answer, math.inf) - score < needed:
            letter = label(lettered.index(choice)) if choice in lettered else ""
            named.append(f"{letter} ({quoted(choice)})" if letter else quoted(choice))
    return f"{' or '.join(sorted(named))} may also fit." if named else ""


def _obstacle(ranked: Sequence[Candidate]) -> str:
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
