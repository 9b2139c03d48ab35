"""How often Proofread's offers help learners, and how seldom it makes one in sound text.

- learners: JFLEG's sentences. An offer helps if it brings the words nearer to any of the four
  corrections, by the number of words that must be added, dropped or changed.
- corrected: those corrections, in which every offer counts as a false alarm.
- technical: paragraphs of textbooks, help pages and health pages, counted in the same way.

Each has a half to tune on and a half to report. With --fit, the thresholds are chosen on the first
halves and printed, for `fitted.proofread` in the model's config.json.

Usage: python -m benchmarks.proofreading JFLEG_FOLDER TECHNICAL_FILE... [--model MODEL] [--fit]
"""

import argparse
import bisect
import itertools
import json
import lzma
import math
import random
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

import c2v
from benchmarks import report
from c2v import proofreading
from c2v.proofreading.evidence import Evidence
from c2v.results import Correction

TUNING_SENTENCES = 377
TECHNICAL_WORDS = 15_000  # from each file, for each half
LEAST_HELPFUL = 0.935  # the share of offers, in tuning: a little room above the target
# The helpful offers that are undone by a false alarm. Even sound text keeps some true errors.
FOR_CORRECTED = 15  # one in 1,000 corrected words
FOR_TECHNICAL = 30  # one in 1,000 technical words
# Not "seen": most such words that sound text has are true errors, such as "dont".
FITTED = ("common", "rare", "built", "unknown", "clear")
_WORD = re.compile(r"\w+(?:'\w+)*")
_SPACE_OF_TOKENISER = re.compile(r" (?=[.,;:!?)%]|n't|'(?:s|re|ve|ll|d|m)\b)|(?<=[($]) ")


class Texts(NamedTuple):
    """Lists of paragraphs."""

    learners: list[str]
    corrections: list[tuple[str, ...]]  # of each learner's sentence
    technical: list[str]

    def joined(self) -> list[str]:
        parts = self.learners, itertools.chain(*self.corrections), self.technical
        return ["\n\n".join(part) for part in parts]


class Outcome(NamedTuple):
    offers: int
    helpful: int
    edits: int  # of words, to the nearest corrections
    in_corrected: float  # offers in 1,000 words
    in_technical: float


def texts(jfleg: Path, technical: Sequence[Path], tuning: bool) -> Texts:
    def sentences(ending: str) -> list[str]:
        lines = (jfleg / f"dev.{ending}").read_text(encoding="utf-8").splitlines()
        half = lines[:TUNING_SENTENCES] if tuning else lines[TUNING_SENTENCES:]
        return [_SPACE_OF_TOKENISER.sub("", line.strip()) for line in half]

    corrections = zip(*(sentences(f"ref{number}") for number in range(4)), strict=True)
    drawn = [paragraph for file in technical for paragraph in paragraphs(file, tuning)]
    return Texts(sentences("src"), [*corrections], drawn)


def paragraphs(file: Path, tuning: bool) -> list[str]:
    """Some lines at random, from one half of a compressed text."""
    lines = lzma.decompress(file.read_bytes()).decode().splitlines()
    half = lines[: len(lines) // 2] if tuning else lines[len(lines) // 2 :]
    random.Random(0).shuffle(half)
    totals = list(itertools.accumulate(len(words(line)) for line in half))
    return half[: bisect.bisect(totals, TECHNICAL_WORDS)]


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def distances(sentence: str, corrections: Sequence[str]) -> list[int]:
    return [Levenshtein.distance(words(sentence), words(other)) for other in corrections]


def helps(given: Texts, flag: Correction) -> bool:
    """Whether an offer in the learners' text brings its sentence nearer to any correction."""
    starts = list(itertools.accumulate((len(line) + 2 for line in given.learners), initial=0))
    row = bisect.bisect(starts, flag.start) - 1
    sentence = given.learners[row]
    start, end = flag.start - starts[row], flag.end - starts[row]
    mended = f"{sentence[:start]}{flag.offer}{sentence[end:]}"
    before, after = (distances(one, given.corrections[row]) for one in (sentence, mended))
    return any(new < old for old, new in zip(before, after, strict=True))


def outcome(given: Texts, all_flags: Sequence[Sequence[Correction]]) -> Outcome:
    """`all_flags` are those of each of the joined texts."""
    offers, *false = ([flag for flag in flags if flag.offer is not None] for flags in all_flags)
    pairs = zip(given.learners, given.corrections, strict=True)
    edits = sum(min(distances(*pair)) for pair in pairs)
    sound = zip(false, given.joined()[1:], strict=True)
    rates = [1000 * len(flags) / len(words(text)) for flags, text in sound]
    return Outcome(len(offers), sum(helps(given, flag) for flag in offers), edits, *rates)


def examined(model: c2v.Model, given: Texts) -> list[list[Evidence]]:
    return [proofreading.examine(model.network, model.codec, text)[1] for text in given.joined()]


def merit(found: Outcome) -> float:
    """The helpful offers, less what false alarms undo, so long as enough of the offers help."""
    if found.helpful < LEAST_HELPFUL * found.offers:
        return -math.inf
    return found.helpful - FOR_CORRECTED * found.in_corrected - FOR_TECHNICAL * found.in_technical


def fit(model: c2v.Model, given: Texts) -> dict[str, float]:
    """The best thresholds in steps of half a nat, each sought in turn until none moves."""
    evidence = examined(model, given)

    def merit_of(thresholds: dict[str, float]) -> float:
        return merit(outcome(given, [proofreading.flags(one, thresholds) for one in evidence]))

    best = proofreading.thresholds_of(model.network)
    while True:
        start = best
        for name in FITTED:
            steps = (0, -0.5, 0.5, -1, 1, -2, 2)
            best = max((best | {name: best[name] + step} for step in steps), key=merit_of)
        if best == start:
            return {str(name): value for name, value in best.items()}


def show(model: c2v.Model, given: Texts) -> None:
    all_flags = [model.corrections(text) for text in given.joined()]
    found = outcome(given, all_flags)
    print(f"Learners: {found.helpful} of {found.offers} offers help; {found.edits} edits are due")
    report.figure("Offers that help", found.helpful / found.offers, at_least=0.9)
    report.figure("The same, over the edits due", found.helpful / found.edits, at_least=0.3)
    report.figure("Offers in 1,000 corrected words", found.in_corrected, at_most=1.5)
    report.figure("Offers in 1,000 technical words", found.in_technical, at_most=1)
    for name, flags, text in zip(Texts._fields, all_flags, given.joined(), strict=True):
        bare = sum(flag.offer is None for flag in flags)
        report.figure(f"Flags with no offer in 1,000 words, {name}", 1000 * bare / len(words(text)))
    # No program can tell whether one of these changes a unit, a name or a negation: read them.
    offers = (f"{one.word} > {one.offer}" for one in all_flags[-1] if one.offer is not None)
    print("The offers in technical text:", *offers, sep="\n  ")
    report.finish()


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("jfleg", type=Path)
    parser.add_argument("technical", type=Path, nargs="+")
    parser.add_argument("--model")
    parser.add_argument("--fit", action="store_true")
    options = parser.parse_args()
    asked = c2v.load(options.model), texts(options.jfleg, options.technical, tuning=options.fit)
    if options.fit:
        print(json.dumps(fit(*asked)))
    else:
        show(*asked)
