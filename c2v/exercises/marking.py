"""A model's answers to a quiz, marked against its key, and its doubts about the questions."""

import math
from collections.abc import Collection, Iterator, Sequence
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

# Nats, for a model that has none of its own. A choice may also fit if the key's lead is small, and
# it is a synonym or has a lift, which is how much likelier it is in the gap than in text at large.
_LIMITS = {"lead": 8.0, "lift": 5.0, "tie": 0.5}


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
        row, sentence, choices, answer, also_right = question
        try:
            ranked = _ranked(model, question, method)
        except C2VError as error:
            return Problem(row, str(error))
        if not guess and (obstacle := _obstacle(ranked)):
            return Problem(row, obstacle)
        scored = [candidate.word for candidate in ranked if candidate.score is not None]
        best = scored[0] if scored and any(candidate.known for candidate in ranked) else None
        unknown = ", ".join(candidate.word for candidate in ranked if not candidate.known)
        answer = best if best in also_right else answer
        correct = None if answer is None else best == answer
        ranking = " > ".join(scored)
        advice = _advice(model, question, ranked, choices) if advises else ""
        return Marked(row, sentence, choices, best, answer, correct, ranking, unknown, advice)

    outcomes = on_all_cores(answered, questions, on_progress)
    marked = [one for one in outcomes if isinstance(one, Marked)]
    return marked, [one for one in outcomes if isinstance(one, Problem)]


def advise(
    model: Model, sentence: str, answer: str, others: Collection[str], lettered: Sequence[str]
) -> str:
    """Which of some other choices may also fit, in a sentence, or ""."""
    question = Question(0, sentence, [answer, *sorted(others)], answer)
    return _advice(model, question, _ranked(model, question), lettered)


def _ranked(model: Model, question: Question, method: str | None = None) -> list[Candidate]:
    text, candidates = cloze.as_one_blank(question.sentence, question.choices)
    choice_of = dict(zip(candidates, question.choices, strict=True))
    ranked = model.score(text, choice_of, method, brief=True)
    return [replace(one, word=choice_of[one.word]) for one in ranked]


def _advice(model: Model, asked: Question, ranked: list[Candidate], lettered: Sequence[str]) -> str:
    keys = [asked.answer or ranked[0].word, *asked.also_right]
    key = next((one for one in ranked if one.word in keys), ranked[0])
    others = [one for one in ranked if one.word not in keys]
    named = []
    for choice in _also_fitting(model, asked, key, others):
        letter = label(lettered.index(choice)) if choice in lettered else ""
        named.append(f"{letter} ({quoted(choice)})" if letter else quoted(choice))
    return f"{' or '.join(sorted(named))} may also fit." if named else ""


def _also_fitting(
    model: Model, asked: Question, key: Candidate, others: list[Candidate]
) -> Iterator[str]:
    if key.score is None:
        return
    limits = model.engine.fitted("advice", _LIMITS)
    leads = {other: key.score - other.score for other in others if other.score is not None}
    close = [other for other, lead in leads.items() if lead < limits["lead"]]
    if not close:
        return
    synonyms = english.thesaurus(key.word.lower()).near
    text, candidates = cloze.as_one_blank(asked.sentence, asked.choices)
    (in_gap,) = model.engine.quick.slot_scores([model.codec.query(text)])
    for other in close:
        index = model.vocab.ids.get(candidates[asked.choices.index(other.word)].lower())
        if index is None:  # a phrase or no word has no lift, so it must nearly tie
            suits = other.known and abs(leads[other]) < limits["tie"]
        else:
            suits = in_gap[index] - model.vocab.log_shares[index] > limits["lift"]
        if suits or other.word.lower() in synonyms:
            yield other.word


def _obstacle(ranked: Sequence[Candidate]) -> str:
    """Why the first of these is no judgement of the model's, or ""."""
    first, last = ranked[0], ranked[-1]
    if choice := next((one.word for one in ranked if cloze.ABOUT_OTHERS.fullmatch(one.word)), ""):
        return f"{quoted(choice)} is about the other choices. Give words for the gap in its place."
    if not any(candidate.known for candidate in ranked):
        return "Every choice has a word that the model does not know."
    if last.score is None:
        kind = "a phrase or an empty gap" if last.known else "a word that the model does not know"
        advice = "Only the sentence method scores that, if it is short."
        return f"{quoted(last.word)} is {kind}. {advice}"
    if ranked[1:] and math.isclose(first.score or 0, ranked[1].score or 0, rel_tol=1e-6):
        return f"The model cannot tell {quoted(first.word)} from {quoted(ranked[1].word)}."
    return ""


def accuracy(marked: Sequence[Marked]) -> float | None:
    """The share that is right, of the rows that gave an answer."""
    verdicts = [row.correct for row in marked if row.correct is not None]
    return sum(verdicts) / len(verdicts) if verdicts else None


def tally(marked: Sequence[Marked]) -> str:
    """The accuracy as a count, such as "3 of 4 right"."""
    verdicts = [row.correct for row in marked if row.correct is not None]
    return f"{sum(verdicts):,} of {len(verdicts):,} right"
