"""The paper's benchmarks, two exams and c2v's own blanks, for any model or baseline.

No item is dropped for an unknown word.
"""

import os
import random
import re
import statistics
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from c2v.api import Model, load
from c2v.backend.arrays import Floats, unit
from c2v.backend.batching import batches
from c2v.errors import C2VError, quoted
from c2v.evaluation import datasets, measures, own_text
from c2v.exercises import marking
from c2v.exercises.quiz import Question
from c2v.explore import comparing, evidence, points
from c2v.explore.passages import AnyPath, Use
from c2v.inference import substitutes
from c2v.progress import OnProgress, bar
from c2v.progress import part as part_of
from c2v.readers.document import Source
from c2v.readers.files import SUFFIXES
from c2v.results import Results
from c2v.text import english, forms
from c2v.text.english import Entry, everyday

OWN_TASKS = (*everyday.SETS, "unrelated")
_TUNING_QUESTIONS = 520
_TOEIC_TUNING_QUESTIONS = 1500
_PARTS_OF_SPEECH = {"n": "NOUN", "v": "VERB", "a": "ADJ", "j": "ADJ", "r": "ADV"}
_BASELINE_WINDOW = 5  # which did best on the tuning parts


@dataclass(frozen=True)
class Figure:
    task: str
    part: str
    measure: str
    value: float  # out of 100
    items: int
    unknown: int  # items in which the model lacks a word that is to be ranked right, or the target
    floor: float  # what is scored without reading the sentence
    baseline: float  # what the average of word vectors scores


class Measurement(NamedTuple):
    """A figure before it is given its task."""

    part: str
    measure: str
    share: float  # out of 1
    items: int
    unknown: int
    floor: float


class Task(NamedTuple):
    run: Callable[[Model, Path, str, OnProgress], Iterator[Measurement]]
    test_files: tuple[str, ...]  # the names that its file can have, the preferred one first
    tuning_files: tuple[str, ...]


def evaluate(
    model: Model,
    folder: AnyPath | None = None,
    tasks: str | Sequence[str] | None = None,
    part: str = "test",
    progress: bool | None = None,
    *,
    text: AnyPath | Sequence[AnyPath] | None = None,
    column: str | None = None,
    encoding: str | None = None,
) -> Results[Figure]:
    """Run the named tasks, or all whose files are somewhere in the folder, and c2v's blanks.

    Given a `text`, or its files, it hides words of that instead.
    Beside each figure stand its floor and the baseline's: the model's own, or else the bundled one.
    A task whose files are faulty spoils no other: its error goes into the result's `note`.
    """
    names = [tasks] if isinstance(tasks, str) else tasks
    if part not in ("test", "tune") or not set(names or ()) <= _TASKS.keys():
        raise C2VError(f"The parts are test and tune, and the tasks are {', '.join(_TASKS)}.")
    if text is not None:
        if folder or tasks:
            raise C2VError("There is both a text and a benchmark. Evaluate on one at a time.")
        test = own_text.test(own_text.sentences(_sources(text, column, encoding)), [model])
        figures = Results(
            _figures("text", partial(_own_text, test), model, baseline_of(model), progress)
        )
        figures.note = test.note
        return figures
    figures, problems = Results(), []
    files = _files(None if folder is None else Path(folder).expanduser(), names, part)
    baseline = baseline_of(model)
    for task, path in files.items():
        run = partial(_benchmark, task, path, part)
        try:
            figures += _figures(task, run, model, baseline, progress)
        except C2VError as error:
            problems.append(f"{task} was not run: {error}")
    figures.note = " ".join(problems)
    if not figures:
        raise C2VError(figures.note)
    return figures


def baseline_of(model: Model) -> Model:
    """A model's own baseline, or else the bundled one."""
    return (model if model.has_baseline else load()).baseline(_BASELINE_WINDOW)


def _benchmark(
    task: str, path: Path, part: str, model: Model, on_progress: OnProgress
) -> Iterator[Measurement]:
    return _TASKS[task].run(model, path, part, on_progress)


def _figures(
    task: str,
    run: Callable[[Model, OnProgress], Iterator[Measurement]],
    model: Model,
    baseline: Model,
    progress: bool | None,
) -> Iterator[Figure]:
    with bar(task, "%", progress, total=100) as show:
        found = list(run(model, lambda done: show(int(90 * done))))
        theirs = run(baseline, lambda done: show(90 + int(10 * done)))
        baselines = {_quantity(one): _out_of_100(one.share) for one in theirs}
    for one in found:
        facts = (one.part, one.measure, _out_of_100(one.share), one.items, one.unknown)
        yield Figure(task, *facts, _out_of_100(one.floor), baselines[_quantity(one)])


def _sources(
    text: AnyPath | Sequence[AnyPath], column: str | None, encoding: str | None
) -> list[Source]:
    endings = (*SUFFIXES, "/")  # of a path, even one that is mistyped
    if isinstance(text, str) and not (os.path.exists(text) or text.lower().endswith(endings)):
        return [Source(Path("text.txt"), encoding="utf-8", content=text.encode(errors="replace"))]
    paths = [text] if isinstance(text, str | os.PathLike) else text
    return [Source(Path(path), column=column, encoding=encoding) for path in paths]


def _quantity(measurement: Measurement) -> tuple[str, str]:
    """What is measured, whatever the method."""
    return measurement.part, re.sub(", plain| by .*", "", measurement.measure)


def _out_of_100(share: float) -> float:
    return round(100 * share, 2)


def _files(folder: Path | None, tasks: Sequence[str] | None, part: str) -> dict[str, Path]:
    """The file that each task starts from. The sets of blanks come with c2v."""
    own = {task: everyday.FOLDER for task in OWN_TASKS if not tasks or task in tasks}
    named = [task for task in tasks or _TASKS if task not in OWN_TASKS]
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


def _own_blanks(
    task: str, model: Model, path: Path, part: str, on_progress: OnProgress
) -> Iterator[Measurement]:
    if task == "unrelated":
        return _blanks(model, everyday.after_unrelated(everyday.blanks(part)), part, on_progress)
    return _blanks(model, everyday.blanks(part, [task]), part, on_progress)


def _own_text(test: own_text.Test, model: Model, on_progress: OnProgress) -> Iterator[Measurement]:
    for done, (part, items) in enumerate(test.parts.items()):
        report = part_of(on_progress, done / len(test.parts), (done + 1) / len(test.parts))
        yield from _blanks(model, items, part, report)
        unknown = everyday.unknown(items, model.__contains__)
        yield Measurement(part, "unknown words", unknown / len(items), len(items), unknown, 0)


def _blanks(
    model: Model, items: list[everyday.Blank], part: str, on_progress: OnProgress
) -> Iterator[Measurement]:
    facts = len(items), everyday.unknown(items, model.__contains__)
    floors = everyday.floors(items)
    rankings = {"": True, ", plain": False} if model.reranks else {"": False}
    for done, (label, rerank) in enumerate(rankings.items()):
        report = part_of(on_progress, done / len(rankings), (done + 1) / len(rankings))
        answers = everyday.answers(items, partial(model.best_words, rerank=rerank), report)
        first, among_top = everyday.shares_right(items, answers.__getitem__)
        yield Measurement(part, f"first answer{label}", first, *facts, floors[0])
        yield Measurement(part, f"top five{label}", among_top, *facts, floors[1])


def completion_parts(path: Path, part: str) -> dict[str, list[Question]]:
    questions = _some(datasets.completion(path), path)
    if part == "tune":
        return {"tune": questions[:_TUNING_QUESTIONS]}
    return {"test": questions[_TUNING_QUESTIONS:], "all": questions}


def toeic_parts(path: Path, part: str) -> dict[str, list[Question]]:
    questions = datasets.toeic(path)
    halves = questions[:_TOEIC_TUNING_QUESTIONS], questions[_TOEIC_TUNING_QUESTIONS:]
    asked = _some(halves[part == "test"], path)
    single: list[Question] = []
    phrases: list[Question] = []
    for question in asked:
        is_single = all(len(choice.split()) == 1 for choice in question.choices)
        (single if is_single else phrases).append(question)
    return {part: asked, f"{part}, single words": single, f"{part}, phrases": phrases}


def cloth_parts(path: Path, part: str) -> dict[str, list[Question]]:
    return {"all": _some(datasets.cloth(path), path)}


def _quiz(
    read: Callable[[Path, str], dict[str, list[Question]]],
    model: Model,
    path: Path,
    part: str,
    on_progress: OnProgress,
    other_methods: Sequence[str] = (),
    alone: bool = False,
) -> Iterator[Measurement]:
    parts = {name: asked for name, asked in read(path, part).items() if asked}
    questions = max(parts.values(), key=len)  # the largest part holds the others
    for index, question in enumerate(questions):
        try:
            own = model.codec.parse(question.sentence).only_slot().sentence.written
        except C2VError as error:
            raise C2VError(f"{quoted(path.name)}, item {question.row}: {error}") from error
        if alone:  # as the paper reads it
            questions[index] = question._replace(sentence=own)
    methods = list(dict.fromkeys([*other_methods, model.methods[0]]))
    methods = [method for method in methods if method in model.methods]
    for done, method in enumerate(methods):
        report = part_of(on_progress, done / len(methods), (done + 1) / len(methods))
        # A question that the model refuses, for knowing too few of its words, counts as wrong.
        marked, _ = marking.mark(model, questions, method, report, guess=True)
        right = {answered.row for answered in marked if answered.correct}
        for name, asked in parts.items():
            share = sum(question.row in right for question in asked) / len(asked)
            unknown = sum((question.answer or "") not in model for question in asked)
            chance = statistics.fmean(1 / len(question.choices) for question in asked)
            yield Measurement(name, f"accuracy by {method}", share, len(asked), unknown, chance)
    on_progress(1)


def _substitution(
    model: Model, path: Path, part: str, on_progress: OnProgress
) -> Iterator[Measurement]:
    items = _some(datasets.substitution(path, model.codec.tokeniser), path)
    method = model.nearest_method("cosine")
    judge = model.engine_for(method)
    shuffler = random.Random(0)
    from_context, as_substitutes, by_chance, unknown = [], [], [], 0
    firsts = []
    for batch in batches(len(items), len(model.vocab), on_progress):
        queries = [item.context for item in items[batch]]
        slot_scores = model.engine.slot_scores(queries)
        judged = slot_scores if judge is model.engine else judge.slot_scores(queries)
        for item, scores, own in zip(items[batch], slot_scores, judged, strict=True):
            spellings = {word: _known_forms(model, word, item) for word in item.candidates}
            replaced = [item.context.words[item.context.place]]
            firsts.append(_first_substitutes(model, item, scores))
            scores = substitutes.scores(model.engine, scores, replaced, Entry({}, {}))
            from_context.append(measures.gap(ranking(spellings, own), item.gold))
            as_substitutes.append(measures.gap(ranking(spellings, scores), item.gold))
            shuffled = shuffler.sample(item.candidates, len(item.candidates))
            by_chance.append(measures.gap(shuffled, item.gold))
            unknown += not all(spellings.get(word) for word in item.gold)
    part = "dev" if "_dev" in path.name else part
    facts = len(items), unknown, statistics.fmean(by_chance)
    yield Measurement(part, f"GAP by {method}", statistics.fmean(from_context), *facts)
    yield Measurement(part, "GAP as substitutes", statistics.fmean(as_substitutes), *facts)
    guided, alone, unread = map(statistics.fmean, zip(*firsts, strict=True))
    yield Measurement(part, "first substitute", guided, len(items), unknown, unread)
    yield Measurement(part, "first substitute, no thesaurus", alone, len(items), unknown, unread)


def _first_substitutes(model: Model, item: datasets.Substitution, fits: Floats) -> list[bool]:
    """Whether people gave the first: with the thesaurus, without it, and without the sentence."""
    engine = model.engine
    replaced = [item.context.words[item.context.place]]
    given = {model.vocab.words[i] for word in item.gold for i in _known_forms(model, word, item)}
    listed = substitutes.looked_up(engine, fits, replaced)
    unread = english.thesaurus(replaced[0].lower())
    verdicts = []
    for entry, by in ((listed, fits), (Entry({}, {}), fits), (unread, engine.prior)):
        scores = substitutes.scores(engine, by, replaced, entry)
        engine.mask(scores, item.context.words)
        first = substitutes.offers(engine, scores, replaced, entry, count=1, without=())
        verdicts.append(not given.isdisjoint(first))
    return verdicts


def _known_forms(model: Model, word: str, item: datasets.Substitution) -> list[int]:
    inflected = forms.inflections(word.lower(), _PARTS_OF_SPEECH.get(item.part_of_speech))
    return [model.vocab.ids[form] for form in inflected if form in model.vocab.ids]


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
        return unit(model.encoder.contexts([use.context for use in some]))

    # Word by word, against the training uses, or without any, by leaving one out.
    lemmas = list(dict.fromkeys(use.lemma for use in uses))
    hits = by_commonest = 0
    for done, lemma in enumerate(lemmas, 1):
        own = [use for use in uses if use.lemma == lemma]
        known = [use for use in training if use.lemma == lemma]
        labelled = vectors(known) if part == "test" else None
        senses, known_senses = ([use.senses for use in some] for some in (own, known))
        hits += measures.nearest_sense_hits(vectors(own), senses, labelled, known_senses)
        commonest = statistics.mode(labels[0] for labels in known_senses or senses)
        by_commonest += sum(commonest in labels for labels in senses)
        on_progress(done / len(lemmas))
    unknown = sum(use.context.words[use.context.place] not in model for use in uses)
    facts = len(uses), unknown, by_commonest / len(uses)
    yield Measurement(part, "accuracy by nearest context", hits / len(uses), *facts)


def _simlex(model: Model, path: Path, part: str, on_progress: OnProgress) -> Iterator[Measurement]:
    pairs = _some(datasets.similarity(path), path)

    def cosine(*typed: str) -> float | None:
        words = [" ".join(model.codec.words(word)) for word in typed]
        one, other = unit(model.encoder.word_vectors(words))
        return float(one @ other) if all(map(model.vocab.knows, words)) else None

    cosines = [cosine(one, other) for one, other, _ in pairs]
    on_progress(1)
    correlation = measures.spearman(cosines, [rating for _, _, rating in pairs])
    yield Measurement("all", "Spearman", correlation, len(pairs), cosines.count(None), 0)


def _dwug(model: Model, path: Path, part: str, on_progress: OnProgress) -> Iterator[Measurement]:
    judged = dict(_some(datasets.table(path, word=str, change=float), path))
    every = datasets.table(datasets.beside(path, "uses.csv"), word=str, period=str, sentence=str)
    figures = []
    for done, name in enumerate(judged, 1):
        own = _some([row for row in every if row[0] == name], path)
        uses = [Use.unmarked(sentence) for _, _, sentence in own]
        if model.has_baseline:
            rows = evidence.gather(model, name.split("_")[0], uses).rows
        else:  # BERT has no tables of topics
            rows = unit(points.read(model, uses).contexts)
        periods = [period for _, period, _ in own]
        figures.append(comparing.change(rows, periods, np.arange(len(own)))[0])
        on_progress(done / len(judged))
    correlation = measures.spearman(figures, list(judged.values()))
    unknown = sum(name.split("_")[0] not in model for name in judged)
    yield Measurement("all", "Spearman", correlation, len(judged), unknown, 0)


def _some(items: list[datasets.Item], path: Path) -> list[datasets.Item]:
    if not items:
        raise C2VError(f"{quoted(path.name)} holds no items to score. Get a fresh copy.")
    return items


_completion = partial(_quiz, completion_parts, other_methods=["cosine"], alone=True)
_QUESTIONS = ("testing_data.csv", "Holmes.machine_format.questions.txt")
_COINCO_DEV = "coinco_dev.no_problematic.preprocessed"
_COINCO_TEST = "coinco_test.no_problematic.preprocessed"
_TASKS = {
    "completion": Task(_completion, _QUESTIONS, _QUESTIONS),
    "toeic": Task(partial(_quiz, toeic_parts), ("dev.csv",), ("dev.csv",)),
    "cloth": Task(partial(_quiz, cloth_parts), ("valid.jsonl",), ("valid.jsonl",)),
    "ls07": Task(_substitution, ("lst_test.preprocessed",), ("lst_trial.preprocessed",)),
    "coinco": Task(_substitution, (_COINCO_TEST, _COINCO_DEV), (_COINCO_DEV,)),
    "senses": Task(_senses, ("EnglishLS.test",), ("EnglishLS.train",)),
    "simlex": Task(_simlex, ("SimLex-999.txt",), ("SimLex-999.txt",)),
    "dwug": Task(_dwug, ("change.csv",), ("change.csv",)),
    **{task: Task(partial(_own_blanks, task), (), ()) for task in OWN_TASKS},
}
