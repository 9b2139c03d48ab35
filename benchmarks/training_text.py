"""Write the bundled model's training text: the corpus and c2v's own, partly in runs of sentences.

`c2v train` reads a sentence at a time. So a run is written as one sentence, joined as a blank's
neighbours are when it is filled. Some runs cross from one line of a file to the next, which is
often about something else, so the model also learns when to ignore a neighbour.

Usage: python -m benchmarks.training_text CORPUS_FOLDER HELD_OUT_FILE NEW_FOLDER SEED
"""

import lzma
import random
import sys
import tomllib
from collections.abc import Container, Iterable, Iterator
from pathlib import Path

from c2v.text.neighbours import JOINT_MARK, STOPS
from c2v.text.tokeniser import LATEST
from c2v.training.preparing import held_out
from c2v.training.preparing.lexicon import signature

OWN = Path(__file__).parents[1] / "corpus"
# The sources that are most like what people type. The others are copied as they are.
IN_RUNS = (
    *("chat", "dialogue", "everyday", "fiction-20c", "model-written", "model-written-work"),
    *("onestop-news", "questions", "simplewiki", "tatoeba", "tatoeba-more", "travel"),
)
WITHIN_LINE = 0.6  # the chance that a sentence is joined to the one before it
ACROSS_LINES = 0.15
LONGEST_RUN = 44  # tokens
OWN_COPIES = 4  # each in another order, and so in other runs


def own_sentences() -> list[str]:
    texts = (path.read_text(encoding="utf-8") for path in sorted(OWN.glob("*.txt")))
    return [line for text in texts for line in text.splitlines()]


def own_tables() -> list[str]:
    """Each frame of each table, with each of its rows."""
    lines: list[str] = []
    for path in sorted(OWN.glob("*.toml")):
        for table in tomllib.loads(path.read_text(encoding="utf-8"))["table"]:
            for row in table["rows"]:
                filled = (frame.format(*row.split("|")) for frame in table["frames"])
                lines += (line[0].upper() + line[1:] for line in filled)
    return lines


def in_runs(
    lines: Iterable[str], within_line: float, unwanted: Container[int], rng: random.Random
) -> Iterator[str]:
    """A line for each run. A sentence that training must leave out stays alone, to be found."""
    run, tokens = "", 0
    for line in lines:
        for place, sentence in enumerate(LATEST.sentences(line)):
            mark = signature(sentence.words)
            size = (
                LONGEST_RUN if mark in unwanted or mark <= held_out.LIMIT else len(sentence.words)
            )
            is_chosen = rng.random() < (within_line if place else ACROSS_LINES)
            if is_chosen and run.endswith(STOPS) and tokens + size <= LONGEST_RUN:
                run = f"{run.rstrip(''.join(STOPS))}{JOINT_MARK} {_uncapitalised(sentence.written)}"
                tokens += size
            else:
                yield f"{run}\n\n"
                run, tokens = sentence.written, size
    yield run


def _uncapitalised(sentence: str) -> str:
    """A capital inside a sentence would teach the model that the word is a name."""
    return sentence[0].lower() + sentence[1:]


def write_own(folder: Path, unwanted: Container[int], seed: int) -> None:
    rng = random.Random(seed)
    for name, lines in (("own-sentences", own_sentences()), ("own-tables", own_tables())):
        lines = list(dict.fromkeys(lines))
        copies = [line for _ in range(OWN_COPIES) for line in rng.sample(lines, len(lines))]
        with (folder / f"{name}.txt").open("w", encoding="utf-8") as out:
            out.writelines(in_runs(copies, 1, unwanted, rng))


def main(corpus: Path, excluded: Path, folder: Path, seed: int) -> None:
    rng = random.Random(seed)
    lines = excluded.read_text(encoding="utf-8").splitlines()
    unwanted = {signature(one.words) for line in lines for one in LATEST.sentences(line)}
    folder.mkdir()
    for path in sorted(corpus.glob("*.txt.xz")):
        with lzma.open(path, "rt", encoding="utf-8") as text:
            is_joined = path.name.removesuffix(".txt.xz") in IN_RUNS
            with (folder / path.stem).open("w", encoding="utf-8") as out:
                out.writelines(in_runs(text, WITHIN_LINE, unwanted, rng) if is_joined else text)
    write_own(folder, unwanted, seed)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), Path(sys.argv[3]), int(sys.argv[4]))
