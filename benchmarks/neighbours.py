"""What the neighbouring sentences add in real text: CLOTH's gaps, which teachers chose.

Usage: python -m benchmarks.neighbours EVAL_FOLDER [MODEL]
"""

import sys
from pathlib import Path

import c2v
from benchmarks import report
from c2v.evaluation import datasets
from c2v.exercises import marking
from c2v.text.english import everyday

STEP = 2  # one question in so many is taken


def main(folder: Path, model: c2v.Model) -> None:
    for name, whole in (("In its own sentence", False), ("In its passage", True)):
        questions = datasets.cloth(folder / "cloth/valid.jsonl", whole)[::STEP]
        keys = ((question.sentence, (question.answer or "").lower()) for question in questions)
        blanks = [everyday.Blank(text, [key]) for text, key in keys if key.isalpha()]
        first, among_top = everyday.shares_right(blanks, model.best_words)
        report.figure(f"{name}, first answer, of {len(blanks):,}", 100 * first)
        report.figure(f"{name}, top five", 100 * among_top)
        marked, _ = marking.mark(model, questions, guess=True)
        right = sum(bool(one.correct) for one in marked) / len(questions)
        report.figure(f"{name}, best of four choices, of {len(questions):,}", 100 * right)


if __name__ == "__main__":
    main(Path(sys.argv[1]), c2v.load(*sys.argv[2:]))
