"""How well the sense cards agree with labelled senses: the adjusted Rand index, over words.

The settings were chosen on the first of each two words, in alphabetical order. The others are held
out. Each word's number of senses comes from the data, as on the page.

Steadiness is the same index between the senses that two halves of the speeches give.

Usage: python -m benchmarks.senses EVAL_FOLDER [--baseline]
"""

import random
import statistics
import sys
from collections.abc import Mapping
from pathlib import Path

from sklearn.metrics import adjusted_rand_score

import c2v
from benchmarks import report
from c2v import explore
from c2v.evaluation import datasets
from c2v.explore import clustering, everyday, points, senses
from c2v.explore.cards import Senses
from c2v.explore.passages import Use
from c2v.explore.points import PointSet

Labelled = list[tuple[Use, str]]
# Common in the speeches, and not among those on which the settings were chosen.
STEADY = "act aid case court duty force form issue line measure office present service trade union"


def senseval(folder: Path) -> dict[str, Labelled]:
    """The training uses of each word, with their first senses."""
    by_word: dict[str, Labelled] = {}
    for lemma, (words, slot), given in datasets.senses(folder / "senseval3" / "EnglishLS.train"):
        use = Use(" ".join(words[:slot]), words[slot], " ".join(words[slot + 1 :]))
        by_word.setdefault(lemma, []).append((use, given[0]))
    return by_word


def agreement(model: c2v.Model, word: str, labelled: Labelled) -> tuple[float, int]:
    """The adjusted Rand index of one word's cards, and how many there are."""
    uses = [use for use, _ in labelled]
    vectors, features = points.embedded(model, uses, among_words=False)
    point_set = PointSet([*uses], vectors, features, [word] * len(uses), len(uses))
    cards = explore.sense_cards(model, point_set)
    found = {row: number for number, card in enumerate(cards) for row in card.members}
    given = [sense for _, sense in labelled]
    return adjusted_rand_score(given, [found[row] for row in range(len(uses))]), len(cards)


def measure(
    model: c2v.Model, name: str, by_word: Mapping[str, Labelled], target: float | None = None
) -> None:
    words = sorted(by_word)
    for part, chosen, at_least in (("tuning", words[::2], None), ("held-out", words[1::2], target)):
        results = [agreement(model, word.split(".")[0], by_word[word]) for word in chosen]
        scores, counts = zip(*results, strict=True)
        label = f"{name}, {len(chosen)} {part} words"
        report.figure(f"{label}: adjusted Rand index", statistics.fmean(scores), at_least=at_least)
        report.figure(f"{label}: cards a word", statistics.fmean(counts))


def steadiness(model: c2v.Model) -> None:
    """Find senses in every other sentence, and again in the rest. Both then sort the first half."""
    sentences = [("speeches", sentence) for sentence in everyday.speeches().sentences]
    halves = [explore.Passages(sentences[start::2]) for start in (0, 1)]
    scores, as_many = [], []
    for word in STEADY.split():
        uses = [explore.uses_of(model, word, half, 1_000, inflected=True) for half in halves]
        one, other = (Senses(model, some, None) for some in uses)
        cards = [other.rows[card.members] for card in other.cards]
        judged = clustering.nearest(other.read(uses[0].uses), cards)
        scores.append(adjusted_rand_score([one.sense_of[use] for use in uses[0].uses], judged))
        as_many.append(len(one.cards) == len(other.cards))
    report.figure("two halves: adjusted Rand index", statistics.fmean(scores))
    report.figure("two halves: share of words with as many senses", statistics.fmean(as_many))


def labelling(model: c2v.Model) -> None:
    """Label three everyday uses of each sense, ten times at random, and judge the other uses."""
    rng = random.Random(0)
    right: dict[str, list[bool]] = {"nearest label": [], "within cards": []}
    for word, given in sorted(everyday.by_word().items())[1::2]:
        uses = explore.uses_of(model, word, everyday.everyday(), inflected=True)
        found = Senses(model, uses, None)
        of_each = [[use for use in given if given[use] == one] for one in sorted({*given.values()})]
        for _ in range(10):
            labels = {use: given[use] for some in of_each for use in rng.sample(some, 3)}
            for complete, results in zip((True, False), right.values(), strict=True):
                taken = senses.spread_in_cards(found, uses.uses, found.rows, labels, complete)
                label_of = dict(zip(uses.uses, taken, strict=True))
                results += [label_of[use] == given[use] for use in given if use not in labels]
    for rule, results in right.items():
        report.figure(f"three labels a sense, held-out words, {rule}", statistics.fmean(results))


def main(folder: Path, by_baseline: bool) -> None:
    model = c2v.load().baseline() if by_baseline else c2v.load()
    measure(model, "Senseval-3", senseval(folder), target=None if by_baseline else 0.20)
    measure(model, "everyday", {w: list(uses.items()) for w, uses in everyday.by_word().items()})
    steadiness(model)
    labelling(model)
    report.finish()


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--baseline" in sys.argv)
