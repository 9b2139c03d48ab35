"""How well the sense cards agree with labelled senses: the adjusted Rand index, over words.

The settings were chosen on the first of each two words, in alphabetical order. The others are held
out. Each word's number of senses comes from the data, as on the page.

Usage: python -m benchmarks.senses EVAL_FOLDER [--baseline]
"""

import statistics
import sys
from collections.abc import Mapping
from pathlib import Path

from sklearn.metrics import adjusted_rand_score

import c2v
from benchmarks import report
from c2v import explore
from c2v.evaluation import datasets
from c2v.explore import everyday, points
from c2v.explore.passages import Use
from c2v.explore.points import PointSet

Labelled = list[tuple[Use, str]]


def senseval(folder: Path) -> dict[str, Labelled]:
    """The training uses of each word, with their first senses."""
    by_word: dict[str, Labelled] = {}
    for lemma, (words, slot), senses in datasets.senses(folder / "senseval3" / "EnglishLS.train"):
        use = Use(" ".join(words[:slot]), words[slot], " ".join(words[slot + 1 :]))
        by_word.setdefault(lemma, []).append((use, senses[0]))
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


def main(folder: Path, by_baseline: bool) -> None:
    model = c2v.load().baseline() if by_baseline else c2v.load()
    measure(model, "Senseval-3", senseval(folder), target=None if by_baseline else 0.17)
    measure(model, "everyday", {w: list(uses.items()) for w, uses in everyday.by_word().items()})
    report.finish()


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--baseline" in sys.argv)
