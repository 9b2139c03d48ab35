"""Whether Compare finds a difference where there is none, and how often its intervals are right.

The speeches are dealt into groups at random, so any finding is false. For the intervals, a few
speeches are drawn, and the truth is a sense's share in all of them.

Usage: python -m benchmarks.comparing
"""

import time

import numpy as np

import c2v
from benchmarks import report
from c2v import explore
from c2v.backend.arrays import Ids
from c2v.explore import comparing, everyday
from c2v.explore.cards import Senses

WORDS = "tax address energy welfare security court duty land peace trade union force school oil"
DEALS = 100  # of each word
DRAWS = 200  # of each sense
RANKINGS = 20

rng = np.random.default_rng(1)


def false_findings(rows: np.ndarray, texts: Ids, odds: list[float]) -> list[bool]:
    """Whether each random deal of the texts, into groups with these odds, has p <= 0.05."""
    deals = rng.choice(len(odds), (DEALS, texts.max() + 1), p=odds).astype(str)
    p_values = [comparing.change(rows, deal[texts].tolist(), texts)[1] for deal in deals]
    return [p_value <= comparing.SIGNIFICANT for p_value in p_values if p_value]


def covered(has_sense: np.ndarray, texts: Ids, count: int) -> list[bool]:
    """Whether the interval from each draw of so many texts holds the share in all of them."""
    found = []
    for drawn in rng.integers(texts.max() + 1, size=(DRAWS, count)):
        own = [has_sense[texts == text] for text in drawn]
        numbers = np.arange(count).repeat(list(map(len, own)))
        _, low, high = comparing.share(np.concatenate(own), numbers)
        found.append(low <= has_sense.mean() <= high)
    return found


def main() -> None:
    model = c2v.load()
    speeches = everyday.speeches()
    evidence, senses = [], []
    for word in WORDS.split():
        uses = explore.uses_of(model, word, speeches, 1_000, inflected=True)
        found = Senses(model, uses, None)
        texts = comparing.texts_of(uses.uses)
        evidence.append((found.rows, texts))
        common = [card for card in found.cards if 0.02 < card.share < 0.98]
        senses += [(np.isin(np.arange(len(texts)), card.members), texts) for card in common]

    for odds in ([0.5, 0.5], [0.9, 0.1], [0.2] * 5):
        false = [one for rows, texts in evidence for one in false_findings(rows, texts, odds)]
        report.figure(f"Random deals {odds} with p <= 0.05, %", 100 * np.mean(false), at_most=7)
    for count in (1, 3, 10, 30, 100):
        right = [covered(has_sense, texts, count) for has_sense, texts in senses]
        report.figure(f"Intervals from {count} texts that hold, %", 100 * np.mean(right), 93)
    address = explore.compare(model, "address", speeches, "year")
    report.figure("p of address by year", address.p_value or 1, at_most=0.01)

    start = time.perf_counter()
    ranked = explore.most_changed(model, speeches, "year")
    report.figure("Ranking 500 words, s", time.perf_counter() - start)
    report.figure("Words that stand out by year", sum(one.stands_out for one in ranked), 100)
    misled = []
    for _ in range(RANKINGS):
        coins = {name: {"coin": str(rng.integers(2))} for name in sorted(set(speeches.sources))}
        speeches.about = [coins[source] for source in speeches.sources]
        misled.append(any(one.stands_out for one in explore.most_changed(model, speeches, "coin")))
    report.figure(
        f"Of {RANKINGS} random deals, those where a word stands out", sum(misled), None, 3
    )
    report.finish()


if __name__ == "__main__":
    main()
