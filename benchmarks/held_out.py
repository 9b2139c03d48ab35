"""Print every sentence that a model is judged on, for `c2v train --exclude`.

Usage: python -m benchmarks.held_out EVAL_FOLDER
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from c2v.evaluation import datasets
from c2v.text import blanks
from c2v.text.english import everyday


def sentences(folder: Path) -> Iterator[str]:
    # Sayings and facts measure recall, so a model may read them.
    for sentence, answers in everyday.blanks(sets=[*everyday.GENERAL, "neighbours"]):
        yield from (sentence.replace("[]", answer) for answer in answers)
    for question in (
        *datasets.completion(folder / "mscc" / "testing_data.csv"),
        *datasets.toeic(folder / "toeic" / "dev.csv"),
        *datasets.cloth(folder / "cloth" / "valid.jsonl"),
    ):
        yield blanks.parse(question.sentence).filled((question.answer or "",))
    for path in sorted(folder.glob("lexsub/*.preprocessed")):
        yield from (" ".join(item.context.words) for item in datasets.substitution(path))
    for name in ("EnglishLS.train", "EnglishLS.test"):
        yield from (" ".join(u.context.words) for u in datasets.senses(folder / "senseval3" / name))


if __name__ == "__main__":
    print(*sentences(Path(sys.argv[1])), sep="\n\n")
