"""Worksheets, as RoBERTa and MiniLM judge them: python -m benchmarks.exercises EVAL_FOLDER"""

import json
import math
import statistics
import sys
from collections.abc import Sequence
from functools import cache, partial
from itertools import product
from pathlib import Path

import numpy as np
from transformers import pipeline

import c2v
from benchmarks.report import figure, finish, median_seconds
from c2v.backend.arrays import Floats, unit
from c2v.evaluation import datasets
from c2v.exercises.kinds import LEVELS, NO_ARTICLE, Kind
from c2v.exercises.quiz import Question
from c2v.results import Item

TEXTS = Path(__file__).with_name("texts")
STEP = 16  # of CLOTH's passages and questions, one in so many is taken
NEAR = 0.45  # the least cosine of a near option to its key
BOUND = ("vocabulary", "grammar", "bank", "mixed")  # a single class of grammar is easier to guess
model = c2v.load()
judge = c2v.load("hf:FacebookAI/roberta-base")
embedder = pipeline("feature-extraction", "sentence-transformers/all-MiniLM-L6-v2")


@cache
def meaning(word: str) -> Floats:
    return unit(np.array(embedder(word), np.float32).mean(axis=1))[0]


def cloth_passages(path: Path) -> list[str]:
    """With the keys in their gaps."""
    passages = []
    for passage in map(json.loads, path.read_text(encoding="utf-8").splitlines()[::STEP]):
        text = passage["article"]
        for options, letter in zip(passage["options"], passage["answers"], strict=True):
            text = text.replace("_", options["ABCD".index(letter)], 1)
        passages.append(" ".join(text.split()))
    return passages


def leads(question: Item | Question) -> list[float]:
    """The key's, over each option. No word has no probability, so there the sentence is scored."""
    trials = ["" if choice == NO_ARTICLE else choice for choice in question.choices]
    if any(len(judge.codec.words(trial)) != 1 for trial in trials):
        scores = {c.word: c.score for c in judge.score(question.sentence, trials)}
    else:
        ranked = judge.score(question.sentence, trials, "probability")
        scores = {c.word: math.log(c.probability or math.ulp(0)) for c in ranked}
    key = scores.pop("" if question.answer == NO_ARTICLE else question.answer or "")
    return [key - score for score in scores.values() if key is not None and score is not None]


def report(name: str, questions: Sequence[Item | Question], bound: bool = True) -> None:
    found = [lead for question in questions for lead in leads(question)]
    print(f"{name}: {len(questions)} questions, median lead {statistics.median(found):.1f} nats")
    figure("  3 nats below", statistics.fmean(x >= 3 for x in found), 0.97 if bound else None)
    tricks(questions, bound)


def tricks(questions: Sequence[Item | Question], bound: bool) -> None:
    counts = model.vocab.word_counts()
    lengths = [{c: len(c) for c in q.choices} for q in questions]
    uses = [{c: counts.get(c.lower(), 0) for c in q.choices} for q in questions]
    picks = {"longest": max, "shortest": min, "commonest": max, "rarest": min}
    for (trick, pick), rows in zip(picks.items(), (lengths, lengths, uses, uses), strict=True):
        tied = [[c for c in row if row[c] == pick(row.values())] for row in rows]
        shares = ((q.answer in own) / len(own) for q, own in zip(questions, tied, strict=True))
        figure(f"  {trick}", statistics.fmean(shares), at_most=0.35 if bound else None)


def nearness(questions: Sequence[Item | Question], least: float | None = None) -> None:
    """How many options are near their key, and what that lets a pupil guess."""
    is_near, is_central, all_near = [], [], []
    for question in questions:
        vectors = np.array(list(map(meaning, question.choices)))
        cosines = vectors @ vectors.T
        key = question.choices.index(question.answer or "")
        own = np.delete(cosines[key], key) >= NEAR
        is_near += list(own)
        is_central.append(cosines.sum(axis=0).argmax() == key)
        all_near += [question] * bool(own.all())
    figure("  near the key", statistics.fmean(is_near), least)
    figure("  the nearest in meaning to the other three", statistics.fmean(is_central))
    if all_near:
        print(f"  Of {len(all_near)} questions with four near words:")
        tricks(all_near, bound=False)


def main(folder: Path) -> None:
    cloth = folder / "cloth/valid.jsonl"
    work = (TEXTS / "work-and-travel.txt").read_text(encoding="utf-8").splitlines()
    report("CLOTH's teachers", datasets.cloth(cloth)[::STEP], bound=False)
    nearness(datasets.cloth(cloth)[::STEP])
    for name, texts in (("CLOTH", cloth_passages(cloth)), ("Work and travel", work)):
        for kind, level in product(Kind, LEVELS):
            if level == "medium" or kind in ("vocabulary", "grammar"):
                sheets = [c2v.exercise(model, text, kind, 8, level=level) for text in texts]
                made = [question for sheet in sheets for question in sheet.questions]
                if kind == Kind.FORMATION:  # it has no options to judge
                    print(f"{name}, {kind}: {len(made)} questions")
                    continue
                made = [question for question in made if question.choices[1:]]
                report(f"{name}, {kind}, {level}", made, bound=kind in BOUND)
                if kind == Kind.VOCABULARY:
                    nearness(made, 0.4 if level == "medium" else None)

    text = " ".join(" ".join(work).split()[:1000])
    for kind in Kind:
        (seconds,) = median_seconds(partial(c2v.exercise, model, text, kind), rounds=3)
        figure(f"Seconds for 10 gaps in 1,000 words, {kind}", seconds, at_most=5)
    finish()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
