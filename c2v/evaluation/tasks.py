"""The paper's benchmarks, for any model or baseline. No item is dropped for an unknown word."""

import statistics
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from c2v.api import Model
from c2v.errors import C2VError, quoted
from c2v.evaluation import datasets, measures
from c2v.evaluation import marking as quiz
from c2v.inference.context2vec import OnProgress
from c2v.inference.word_table import unit
from c2v.progress import bar
from c2v.results import Results
from c2v.text import forms
from c2v.text.tokens import words_of

TUNING_QUESTIONS = 520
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


Rows = Iterator[tuple[str, str, float, int, int]]  # a figure but for its task, out of 1
Task = Callable[[Model, Path, str, OnProgress], Rows]


def evaluate(
    model: Model,
    folder: Path,
    tasks: Sequence[str] | None = None,
    part: str = "test",
    progress: bool = False,
) -> Results[Figure]:
    """Run the named tasks, or all whose files are somewhere in the folder."""
    if not folder.is_dir():
        raise C2VError(f"There is no folder at {quoted(str(folder), 200)}. Check the path.")
    wanted = {t: _TASKS[t][1] if part == "test" else _TASKS[t][2] for t in tasks or _TASKS}
    found = {task: datasets.find(folder, names) for task, names in wanted.items()}
    missing = [wanted[task][0] for task, path in found.items() if not path]
    if missing and (tasks or len(missing) == len(found)):
        raise C2VError(
            f"{quoted(folder.name)} lacks the benchmarks' files: {', '.join(missing)}. "
            "Name the folder that holds them."
        )
    figures: Results[Figure] = Results()
    for task, path in found.items():
        if path:
            with bar(task, "%", progress, total=100) as show:
                rows = _TASKS[task][0](model, path, part, lambda share: show(int(100 * share)))
                figures += [
                    Figure(task, *row[:2], round(100 * row[2], 2), *row[3:]) for row in rows
                ]
    return figures


def _completion(model: Model, path: Path, part: str, on_progress: OnProgress) -> Rows:
    questions = _some(datasets.completion(path), path)[
        : TUNING_QUESTIONS if part == "tune" else None
    ]
    firsts = {"tune": 0} if part == "tune" else {"test": TUNING_QUESTIONS, "all": 0}
    for method in reversed(dict.fromkeys([model.methods[0], "cosine"])):
        marked, problems = quiz.mark(model, questions, method, on_progress)
        if problems:
            raise C2VError(f"{quoted(path.name)}, item {problems[0].row}: {problems[0].message}")
        for name, first in firsts.items():
            if rows := marked[first:]:
                unknown = sum((row.answer or "") not in model for row in rows)
                yield name, f"accuracy by {method}", quiz.accuracy(rows) or 0, len(rows), unknown


def _substitution(model: Model, path: Path, part: str, on_progress: OnProgress) -> Rows:
    items = _some(datasets.substitution(path), path)
    by_cosine, as_substitutes, unknown = [], [], 0
    for first in range(0, len(items), _ITEMS_AT_ONCE):
        batch = items[first : first + _ITEMS_AT_ONCE]
        slots = [(model._vocab.encode(item.context.words), item.context.slot) for item in batch]
        for item, (ids, slot), context in zip(batch, slots, model._contexts(slots), strict=True):
            spellings = {word: _known_forms(model, word, item) for word in item.candidates}
            cosines = model._scorer.space.cosines(context[None])[0].numpy()
            scores = model._substitute_scores(context[None], [ids[slot]])[0].numpy()
            by_cosine.append(measures.gap(ranking(spellings, cosines), item.gold))
            as_substitutes.append(measures.gap(ranking(spellings, scores), item.gold))
            unknown += not all(spellings.get(word) for word in item.gold)
        on_progress(len(by_cosine) / len(items))
    part = "dev" if "_dev" in path.name else part
    yield part, "GAP by cosine", statistics.fmean(by_cosine), len(items), unknown
    yield part, "GAP as substitutes", statistics.fmean(as_substitutes), len(items), unknown


def inflected(word: str, item: datasets.Substitution) -> frozenset[str]:
    return forms.inflections(word.lower(), _PARTS_OF_SPEECH.get(item.part_of_speech))


def _known_forms(model: Model, word: str, item: datasets.Substitution) -> list[int]:
    return [model._vocab.ids[form] for form in inflected(word, item) if form in model._vocab.ids]


def ranking(spellings: dict[str, list[int]], scores: NDArray[np.float32]) -> list[str]:
    """Each candidate takes the best score of its forms. Those with no known form come last."""
    return sorted(spellings, key=lambda word: -scores[spellings[word]].max(initial=-np.inf))


def _senses(model: Model, path: Path, part: str, on_progress: OnProgress) -> Rows:
    uses = _some(datasets.senses(path), path)
    training = datasets.senses(datasets.beside(path, "EnglishLS.train")) if part == "test" else []

    def vectors(some: list[datasets.Use]) -> NDArray[np.float32]:
        slots = [(model._vocab.encode(use.context.words), use.context.slot) for use in some]
        return unit(model._contexts(slots)).numpy()

    hits = sense_hits(uses, training if part == "test" else None, vectors, on_progress)
    unknown = sum(use.context.words[use.context.slot] not in model for use in uses)
    yield part, "accuracy by nearest context", hits / len(uses), len(uses), unknown


def sense_hits(
    uses: list[datasets.Use],
    training: list[datasets.Use] | None,
    vectors: Callable[[list[datasets.Use]], NDArray[np.float32]],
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


def _simlex(model: Model, path: Path, part: str, on_progress: OnProgress) -> Rows:
    pairs = _some(datasets.similarity(path), path)

    def cosine(*words: str) -> float | None:
        ids = [model._vocab.ids.get(" ".join(words_of(word)), 0) for word in words]
        one, other = model._scorer.space.units(ids)
        return float(one @ other) if all(ids) else None

    cosines = [cosine(one, other) for one, other, _ in pairs]
    on_progress(1)
    correlation = measures.spearman(cosines, [rating for _, _, rating in pairs])
    yield "all", "Spearman", correlation, len(pairs), cosines.count(None)


def _some(items: list[datasets.Item], path: Path) -> list[datasets.Item]:
    if not items:
        raise C2VError(f"{quoted(path.name)} holds no items to score. Get a fresh copy.")
    return items


_QUESTIONS = ("testing_data.csv", "Holmes.machine_format.questions.txt")
_COINCO = ("coinco_dev.no_problematic.preprocessed",)
# A task's function, and the names that its file can have for the test part and the tuning part.
_TASKS: dict[str, tuple[Task, tuple[str, ...], tuple[str, ...]]] = {
    "completion": (_completion, _QUESTIONS, _QUESTIONS),
    "ls07": (_substitution, ("lst_test.preprocessed",), ("lst_trial.preprocessed",)),
    "coinco": (_substitution, _COINCO, _COINCO),
    "senses": (_senses, ("EnglishLS.test",), ("EnglishLS.train",)),
    "simlex": (_simlex, ("SimLex-999.txt",), ("SimLex-999.txt",)),
}
