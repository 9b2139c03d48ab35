"""How often a quiz's advice doubts a sound question, and how often it finds a second answer.

Usage: python -m benchmarks.advice EVAL_FOLDER [tune]

Choose the advice's rule and its shares in `leads.py` on the part "tune" alone.
"""

import csv
import statistics
import sys
from collections.abc import Iterator
from pathlib import Path

import c2v
from benchmarks.report import figure, finish
from c2v.errors import quoted
from c2v.evaluation import datasets
from c2v.exercises import marking
from c2v.exercises.quiz import Question
from c2v.text import blanks, forms
from c2v.text.english import everyday

TWO_ANSWERS = Path(__file__).with_name("texts") / "two-answers.csv"
PARTS_OF_SPEECH = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}
LEAST_PEOPLE = 3  # of LS07's five annotators

Double = tuple[Question, str]  # a question, and the choice that is right besides its key


def sound(folder: Path, part: str) -> list[Question]:
    questions = datasets.toeic(folder / "toeic/dev.csv")
    return questions[:1500] if part == "tune" else questions[1500:]


def written(part: str) -> Iterator[Double]:
    """Model-written questions with four choices."""
    _, *rows = csv.reader(TWO_ANSWERS.read_text(encoding="utf-8").splitlines())
    for sentence, choices, key, second in rows[:30] if part == "tune" else rows[30:]:
        yield Question(0, sentence, choices.split("; "), key), second


def own_blanks(part: str) -> Iterator[Double]:
    """Each model-labelled blank's first two answers, which are seldom synonyms."""
    for sentence, (key, *others) in everyday.blanks(part):
        for second in others[:1]:
            yield Question(0, sentence, [key, second], key), second


def substituted(folder: Path, part: str) -> Iterator[Double]:
    """LS07's word as the key, and in the same form, the substitute that most people gave."""
    name = "lst_trial" if part == "tune" else "lst_test"
    for item in datasets.substitution(folder / f"lexsub/{name}.preprocessed"):
        words, place = item.context
        key = words[place]
        substitute = max(item.gold, key=item.gold.__getitem__)
        wanted = (item.lemma, PARTS_OF_SPEECH[item.part_of_speech])
        tags = [tag for lemma, kind, tag in forms.readings(key) if (lemma, kind) == wanted]
        spellings = {form for tag in tags for form in forms.inflected(substitute, tag)[:1]}
        # "took" or "taken" for "moved" would be a guess, and after "a" the article would decide.
        is_plain = len(spellings) == 1 and words[place - 1 : place] not in (["a"], ["an"])
        if item.gold[substitute] >= LEAST_PEOPLE and is_plain and key not in spellings:
            before = blanks.escape(" ".join(words[:place]))
            after = blanks.escape(" ".join(words[place + 1 :]))
            (second,) = spellings
            yield Question(0, f"{before} [] {after}", [key, second], key), second


def report(model: c2v.Model, name: str, doubles: Iterator[Double], at_least: float) -> None:
    """A question counts only if the advice names its second answer."""
    found = []
    for question, second in doubles:
        marked, _ = marking.mark(model, [question])
        found += [quoted(second) in row.advice for row in marked]
    figure(f"Found, of {len(found):,} {name} ({sum(found)})", statistics.fmean(found), at_least)


def main(folder: Path, part: str = "test") -> None:
    model = c2v.load()
    marked, _ = marking.mark(model, sound(folder, part))
    doubted = statistics.fmean(bool(row.advice) for row in marked)
    figure(f"Doubted, of {len(marked):,} of TOEIC's questions", doubted, at_most=0.15)
    report(model, "model-written second answers", written(part), 0.5)
    report(model, "second answers of c2v's own blanks", own_blanks(part), 0.4)
    report(model, "substitutes that people gave", substituted(folder, part), 0.5)
    finish()


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
