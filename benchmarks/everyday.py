"""How many of 100 everyday blanks have a right word in the model's top five.

The blanks are model-labelled, and were frozen before any model was trained. Never tune on them.

Usage: python -m benchmarks.everyday [MODEL]
"""

import sys
from pathlib import Path

import c2v
from benchmarks import report


def blanks_and_answers() -> list[tuple[str, list[str]]]:
    lines = Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines()[1:]
    return [(line.split("\t")[0], line.split("\t")[1].split()) for line in lines]


def hits(model: "c2v.Model", top_k: int) -> int:
    return sum(
        any(filling.words[0] in answers for filling in model.fill(sentence, top_k))
        for sentence, answers in blanks_and_answers()
    )


if __name__ == "__main__":
    chosen = c2v.load(*sys.argv[1:])
    report.figure("a right word first", hits(chosen, 1))
    report.figure("a right word in the top five", hits(chosen, 5), at_least=80)
    report.finish()
