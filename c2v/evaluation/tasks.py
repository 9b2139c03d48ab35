"""The paper's benchmarks, two exams and c2v's own blanks, for any model or baseline.

No item is dropped for an unknown word.
"""

import statistics
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from c2v.api import Model
from c2v.errors import C2VError, quoted
from c2v.evaluation import datasets, everyday, marking, measures
from c2v.inference.engine import Query
from c2v.inference.word_table import unit
from c2v.progress import OnProgress, bar
from c2v.readers.quiz import Question
from c2v.results import Results
from c2v.text import forms

_TUNING_QUESTIONS = 520
_TOEIC_TUNING_QUESTIONS = 1500
_PARTS_OF_SPEECH = {"n": "NOUN", "v": "VERB", "a": "ADJ", "j": "ADJ", "r": "ADV"}
_ITEMS_AT_ONCE = 128


@dataclass(frozen=True)
class Figure:
    task: str
    part: str
    measure: str
    value: float  # out of 100
    items: int
    unknown: int  # items in which the model lacks a word that is to be ranked right, or the target


class Measurement(NamedTuple):
    """A figure before it is given its task."""

    part: str
    measure: str
    share: float  # out of 1
    items: int
    unknown: int


class Task(NamedTuple):
    run: Callable[[Model, Path, str, OnProgress], Iterator[Measurement]]
    test_files: tuple[str, ...]  # the names that its file can have, the preferred one first
    tuning_files: tuple[str, ...]


def evaluate(
    model: Model,
    folder: Path | None = None,
    tasks: Sequence[str] | None = None,
    part: str = "test",
    progress: bool = False,
) -> Results[Figure]:
    """Run the named tasks, or all whose files are somewhere in the folder, and c2v's blanks.

    A task whose files are faulty spoils no other: its error goes into the result's `note`.
    """
    figures: Results[Figure] = Results()
    problems = []
    for task, path in _files(folder, tasks, part).items():
        try:
            with bar(task, "%", progress, total=100) as show:
                found = list(
                    _TASKS[task].run(model, path, part, lambda done: show(int(100 * done)))
                )
        except C2VError as error:
            problems.append(f"{task} was not run: {error}")
            continue
        for own_part, measure, share, items, unknown in found:
            figures.append(Figure(task, own_part, measure, round(100 * share, 2), items, unknown))
    figures.note = " ".join(problems)
    if not figures:
        raise C2VError(figures.note)
    return figures


def _files(folder: Path | None, tasks: Sequence[str] | None, part: str) -> dict[str, Path]:
    """The file that each task starts from. The two sets of blanks come with c2v."""
    own = {task: file for task, file in everyday.FILES.items() if not tasks or task in tasks}
    named = [task for task in tasks or _TASKS if task not in everyday.FILES]
    if not named or (folder is None and not tasks):
        return own
    if folder is None:
        raise C2VError(f"The task {named[0]} needs its files. Name the folder that holds them.")
    if not folder.is_dir():
        raise C2VError(f"There is no folder at {quoted(str(folder), 200)}. Check the path.")
    found = {}
    missing = []
    for task in named:
        names = _TASKS[task].test_files if part == "test" else _TASKS[task].tuning_files
        if path := datasets.find(folder, names):
            found[task] = path
        else:
            missing.append(names[0])
    if missing and (tasks or not found):
        raise C2VError(
            f"{quoted(folder.name)} lacks the benchmarks' files: {', '.join(missing)}. "
            "Name the folder that holds them."
        )
    return found | own


def _everyday(
    model: Model, path: Path, part: str, on_progress: OnProgress
) -> Iterator[Measurement]:
    items = everyday.blanks(part, [path])
    unknown = sum(not any(answer in model for answer in item.answers) for item in items)
    rankings = {"": True, ", plain": False} if model.reranks else {"": False}
    for done, (label, rerank) in enumerate(rankings.items(), 1):

        def best_words(sentence: str, rerank: bool = rerank) -> list[str]:
            try:
                return [f.words[0] for f in model.fill(sentence, everyday.TOP, rerank=rerank)]
            except C2VError:  # a model of another language cannot read it
                return []

        first, among_top = everyday.shares_right(items, best_words)
        yield Measurement(part, f"first answer{label}", first, len(items), unknown)
        yield Measurement(part, f"top five{label}", among_top, len(items), unknown)
        on_progress(done / len(rankings))


def completion_parts(path: Path, part: str) -> dict[str, list[Question]]:
    questions = _some(datasets.completion(path), path)
    if part == "tune":
        return {"tune": questions[:_TUNING_QUESTIONS]}
    return {"test": questions[_TUNING_QUESTIONS:], "all": questions}


def toeic_parts(path: Path, part: str) -> dict[str, list[Question]]:
    questions = datasets.toeic(path)
    halves = questions[:_TOEIC_TUNING_QUESTIONS], questions[_TOEIC_TUNING_QUESTIONS:]
    asked = _some(halves[part == "test"], path)
    single = [q for q in asked if all(len(choice.split()) == 1 for choice in q.choices)]
    return {part: asked, f"{part}, single words": single}


def cloth_parts(path: Path, part: str) -> dict[str, list[Question]]:
    return {"all": _some(datasets.cloth(path), path)}


def _quiz(
    read: Callable[[Path, str], dict[str, list[Question]]],
    model: Model,
    path: Path,
    part: str,
    on_progress: OnProgress,
    other_methods: Sequence[str] = (),
) -> Iterator[Measurement]:
    parts = {name: asked for name, asked in read(path, part).items() if asked}
    questions = max(parts.values(), key=len)  # the largest part holds the others
    for question in questions:
        try:
            model.codec.query(question.sentence)
        except C2VError as error:
            raise C2VError(f"{quoted(path.name)}, item {question.row}: {error}") from error
    methods = list(dict.fromkeys([*other_methods, model.methods[0]]))
    for done, method in enumerate(methods):

        def report(share: float, done: int = done) -> None:
            on_progress((done + share) / len(methods))

        # A question that the model refuses, for knowing too few of its words, counts as wrong.
        marked, _ = marking.mark(model, questions, method, report)
        right = {answered.row for answered in marked if answered.correct}
        for name, asked in parts.items():
            share = sum(question.row in right for question in asked) / len(asked)
            unknown = sum((question.answer or "") not in model for question in asked)
            yield Measurement(name, f"accuracy by {method}", share, len(asked), unknown)
    on_progress(1)


def _substitution(
    model: Model, path: Path, part: str, on_progress: OnProgress
) -> Iterator[Measurement]:
    items = _some(datasets.substitution(path, model.codec.tokeniser), path)
    by_cosine, as_substitutes, unknown = [], [], 0
    for first in range(0, len(items), _ITEMS_AT_ONCE):
        batch = items[first : first + _ITEMS_AT_ONCE]
        slots = [
            Query(model.engine.vocab.encode(item.context.words), item.context.slot)
            for item in batch
        ]
        for item, (ids, slot), context in zip(
            batch, slots, model.engine.contexts(slots), strict=True
        ):
            spellings = {word: _known_forms(model, word, item) for word in item.candidates}
            cosines = model.engine.targets.cosines(context[None])[0].numpy()
            scores = model.engine.substitute_scores(context[None], [ids[slot]])[0].numpy()
            by_cosine.append(measures.gap(ranking(spellings, cosines), item.gold))
            as_substitutes.append(measures.gap(ranking(spellings, scores), item.gold))
            unknown += not all(spellings.get(word) for word in item.gold)
        on_progress(len(by_cosine) / len(items))
    part = "dev" if "_dev" in path.name else part
    yield Measurement(part, "GAP by cosine", statistics.fmean(by_cosine), len(items), unknown)
    yield Measurement(
        part, "GAP as substitutes", statistics.fmean(as_substitutes), len(items), unknown
    )


def inflected(word: str, item: datasets.Substitution) -> frozenset[str]:
    return forms.inflections(word.lower(), _PARTS_OF_SPEECH.get(item.part_of_speech))


def _known_forms(model: Model, word: str, item: datasets.Substitution) -> list[int]:
    return [
        model.engine.vocab.ids[form]
        for form in inflected(word, item)
        if form in model.engine.vocab.ids
    ]


def ranking(spellings: dict[str, list[int]], scores: NDArray[np.float32]) -> list[str]:
    """Each candidate takes the best score of its forms. Those with no known form come last."""
    return sorted(spellings, key=lambda word: -scores[spellings[word]].max(initial=-np.inf))


def _senses(model: Model, path: Path, part: str, on_progress: OnProgress) -> Iterator[Measurement]:
    tokeniser = model.codec.tokeniser
    uses = _some(datasets.senses(path, tokeniser), path)
    training = (
        datasets.senses(datasets.beside(path, "EnglishLS.train"), tokeniser)
        if part == "test"
        else []
    )

    def vectors(some: list[datasets.SenseItem]) -> NDArray[np.float32]:
        slots = [
            Query(model.engine.vocab.encode(use.context.words), use.context.slot) for use in some
        ]
        return unit(model.engine.contexts(slots)).numpy()

    hits = sense_hits(uses, training if part == "test" else None, vectors, on_progress)
    unknown = sum(use.context.words[use.context.slot] not in model for use in uses)
    yield Measurement(part, "accuracy by nearest context", hits / len(uses), len(uses), unknown)


def sense_hits(
    uses: list[datasets.SenseItem],
    training: list[datasets.SenseItem] | None,
    vectors: Callable[[list[datasets.SenseItem]], NDArray[np.float32]],
    on_progress: OnProgress = lambda share: None,
) -> int:
    """Word by word, against the training uses, or without any, by leaving one out."""
    lemmas, hits = list(dict.fromkeys(use.lemma for use in uses)), 0
    for done, lemma in enumerate(lemmas, 1):
        own = [use for use in uses if use.lemma == lemma]
        known = [use for use in training or [] if use.lemma == lemma]
        labelled = None if training is None else vectors(known)
        senses, known_senses = ([use.senses for use in some] for some in (own, known))
        hits += measures.nearest_sense_hits(vectors(own), senses, labelled, known_senses)
        on_progress(done / len(lemmas))
    return hits


def _simlex(model: Model, path: Path, part: str, on_progress: OnProgress) -> Iterator[Measurement]:
    pairs = _some(datasets.similarity(path), path)

    def cosine(*words: str) -> float | None:
        ids = [
            model.engine.vocab.ids.get(" ".join(model.codec.tokeniser.words(word)), 0)
            for word in words
        ]
        one, other = model.engine.targets.units(ids)
        return float(one @ other) if all(ids) else None

    cosines = [cosine(one, other) for one, other, _ in pairs]
    on_progress(1)
    correlation = measures.spearman(cosines, [rating for _, _, rating in pairs])
    yield Measurement("all", "Spearman", correlation, len(pairs), cosines.count(None))


def _some(items: list[datasets.Item], path: Path) -> list[datasets.Item]:
    if not items:
        raise C2VError(f"{quoted(path.name)} holds no items to score. Get a fresh copy.")
    return items


_QUESTIONS = ("testing_data.csv", "Holmes.machine_format.questions.txt")
_COINCO_DEV = "coinco_dev.no_problematic.preprocessed"
_COINCO_TEST = "coinco_test.no_problematic.preprocessed"
_TASKS = {
    "completion": Task(
        partial(_quiz, completion_parts, other_methods=["cosine"]), _QUESTIONS, _QUESTIONS
    ),
    "toeic": Task(partial(_quiz, toeic_parts), ("dev.csv",), ("dev.csv",)),
    "cloth": Task(partial(_quiz, cloth_parts), ("valid.jsonl",), ("valid.jsonl",)),
    "ls07": Task(_substitution, ("lst_test.preprocessed",), ("lst_trial.preprocessed",)),
    "coinco": Task(_substitution, (_COINCO_TEST, _COINCO_DEV), (_COINCO_DEV,)),
    "senses": Task(_senses, ("EnglishLS.test",), ("EnglishLS.train",)),
    "simlex": Task(_simlex, ("SimLex-999.txt",), ("SimLex-999.txt",)),
    **dict.fromkeys(everyday.FILES, Task(_everyday, (), ())),
}
