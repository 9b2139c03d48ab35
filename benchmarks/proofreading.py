"""How many planted errors Proofread finds, and how many false alarms it raises on clean text.

Each kind of text has a part to tune on and a part to report. Those in texts/ are model-written,
with each error marked as {right>wrong}.

- learners: errors of ten kinds that learners make. Its false alarms are counted in other
  paragraphs, of today's e-mail, chat, news and the like.
- everyday: typos and confusions. Odd lines are for tuning, and even lines are reported.
- speeches: State of the Union addresses of the 1880s (tuning) and the 1890s (reported), with one
  error planted at random in each sentence. The bundled model was trained on those since 1900.

The last two are also read without their errors, for the false alarms.

Usage: python -m benchmarks.proofreading [MODEL]
"""

import itertools
import random
import re
import string
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import c2v
from benchmarks import report
from c2v import proofreading
from c2v.proofreading.evidence import Evidence
from c2v.readers import samples
from c2v.text import forms

Thresholds = Mapping[str, float]

TEXTS = Path(__file__).with_name("texts")
SPEECH_SENTENCES = 160
SENTENCE_CHARACTERS = range(60, 200)
# In tuning, a false alarm in a clean sentence undoes this many errors found.
FALSE_ALARM_COST = 2


class Case(NamedTuple):
    before: str
    right: str
    wrong: str
    after: str


class Examined(NamedTuple):
    cases: list[Case]
    starts: list[int]  # of the errors, in the text that holds them
    planted: list[Evidence]
    clean: list[Evidence]
    clean_words: int


class Outcome(NamedTuple):
    found: int
    mended: int  # found, with the right word offered
    misled: int  # found, with another word offered
    false_alarms: int
    false_offers: int  # those of them that came with an offer


def lines(name: str) -> list[str]:
    return (TEXTS / f"{name}.txt").read_text(encoding="utf-8").splitlines()


def marked(name: str) -> list[Case]:
    return [Case(*re.split("[{>}]", line)) for line in lines(name)]


def speeches(model: "c2v.Model", tuning: bool) -> list[Case]:
    rng = random.Random(0)
    files = sorted(samples.speeches().glob("188*" if tuning else "189*"))
    text = " ".join(" ".join(file.read_text(encoding="utf-8") for file in files).split())
    sentences = [s for s in re.split(r"(?<=[a-z]{3}\.) ", text) if len(s) in SENTENCE_CHARACTERS]
    rng.shuffle(sentences)
    ordinary = re.findall(r"(?<= )[a-z]{3,}(?= )", text)
    spoilers: list[Callable[[str], Sequence[str]]] = [
        lambda word: [typo for typo in typos(word) if typo not in model.vocab.ids],
        lambda word: [typo for typo in typos(word) if typo in in_speeches],
        lambda word: sorted((forms.family(word) & in_speeches) - {word}),
        lambda word: [other for other in rng.sample(ordinary, 5) if other != word],
    ]
    in_speeches = set(ordinary)
    cases: list[Case] = []
    for sentence in sentences:
        spoil = spoilers[len(cases) % len(spoilers)]
        words = list(re.finditer(r"(?<= )[a-z]{3,}(?= )", sentence))
        for word in rng.sample(words, len(words)):
            if wrong := spoil(word[0]):
                before = sentence[: word.start()]
                cases.append(Case(before, word[0], rng.choice(wrong), sentence[word.end() :]))
                break
        if len(cases) == SPEECH_SENTENCES:
            break
    return cases


def typos(word: str) -> list[str]:
    """The word with one letter dropped, doubled, changed, or swapped with the next."""
    found = set()
    for index, letter in enumerate(word):
        head = word[:index]
        tail = word[index + 1 :]
        found |= {head + tail, head + 2 * letter + tail, head + tail[:1] + letter + tail[1:]}
        found |= {head + other + tail for other in string.ascii_lowercase}
    return sorted(found - {word})


def examine(model: "c2v.Model", cases: list[Case], paragraphs: Sequence[str] = ()) -> Examined:
    planted = [f"{case.before}{case.wrong}{case.after}\n\n" for case in cases]
    clean = "\n\n".join(paragraphs or (case.before + case.right + case.after for case in cases))
    line_starts = itertools.accumulate(map(len, planted), initial=0)
    starts = [start + len(case.before) for start, case in zip(line_starts, cases, strict=False)]
    _, against_planted = proofreading.examine(model.network, model.codec, "".join(planted))
    _, against_clean = proofreading.examine(model.network, model.codec, clean)
    return Examined(cases, starts, against_planted, against_clean, len(clean.split()))


def outcome(examined: Examined, thresholds: Thresholds) -> Outcome:
    flagged = {flag.start: flag for flag in proofreading.flags(examined.planted, thresholds)}
    pairs = zip(examined.starts, examined.cases, strict=True)
    offers = [(flagged[start].offer, case.right) for start, case in pairs if start in flagged]
    mended = sum(offer == right for offer, right in offers)
    offered = sum(offer is not None for offer, _ in offers)
    alarms = proofreading.flags(examined.clean, thresholds)
    false_offers = sum(flag.offer is not None for flag in alarms)
    return Outcome(len(offers), mended, offered - mended, len(alarms), false_offers)


def merit(parts: Sequence[Examined], thresholds: Thresholds) -> int:
    """Errors found, and again if mended, less the wrong offers and the false alarms."""
    results = [outcome(part, thresholds) for part in parts]
    gains = sum(result.found + result.mended - result.misled for result in results)
    alarms = sum(result.false_alarms + result.false_offers for result in results)
    return gains - FALSE_ALARM_COST * alarms


def examined_parts(model: "c2v.Model", tuning: bool) -> dict[str, Examined]:
    part = "tune" if tuning else "test"
    return {
        "learners": examine(model, marked(f"learners-{part}"), lines(f"clean-{part}")),
        "everyday": examine(model, marked("everyday")[0 if tuning else 1 :: 2]),
        "speeches": examine(model, speeches(model, tuning)),
    }


def fit(model: "c2v.Model") -> dict[str, float]:
    """The best thresholds in steps of half a nat, each sought in turn until none moves."""
    parts = list(examined_parts(model, tuning=True).values())
    steps = [half / 2 for half in range(-30, 41)]
    best = proofreading.thresholds_of(model.network)
    while True:
        start = best
        for name in start:
            tried = [best, *(best | {name: step} for step in steps)]
            best = max(tried, key=lambda thresholds: merit(parts, thresholds))
        if best == start:
            return best


def show(name: str, examined: Examined, thresholds: Thresholds) -> None:
    result = outcome(examined, thresholds)
    report.figure(f"{name}: errors planted", len(examined.cases))
    report.figure(f"{name}: found", result.found)
    report.figure(f"{name}: found, with the right word offered", result.mended)
    report.figure(f"{name}: found, with another word offered", result.misled)
    report.figure(f"{name}: words of clean text", examined.clean_words)
    report.figure(f"{name}: false alarms", result.false_alarms)
    report.figure(f"{name}: false alarms with a word offered", result.false_offers)


def main(model: "c2v.Model") -> None:
    for name, examined in examined_parts(model, tuning=False).items():
        show(name, examined, proofreading.thresholds_of(model.network))


if __name__ == "__main__":
    main(c2v.load(*sys.argv[1:]))
