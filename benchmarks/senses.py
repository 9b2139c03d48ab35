"""How well the sense cards agree with labelled senses: the adjusted Rand index, over words.

The settings were chosen on the first of each two words, in alphabetical order. The others are held
out. Each word's number of senses comes from the data, as on the page.

Steadiness is the same index between the senses that two halves of the speeches give.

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
from c2v.explore import clustering, everyday, points
from c2v.explore.cards import Senses
from c2v.explore.passages import Use
from c2v.explore.points import PointSet

Labelled = list[tuple[Use, str]]
# Common in the speeches, and not among those on which the settings were chosen.
STEADY = "act aid case court duty force form issue line measure office present service trade union"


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


def steadiness(model: c2v.Model) -> None:
    """Find senses in every other sentence, and again in the rest. Both then sort the first half."""
    sentences = [("speeches", sentence) for sentence in everyday.speeches().sentences]
    halves = [explore.Passages(sentences[start::2]) for start in (0, 1)]
    scores, as_many = [], []
    for word in STEADY.split():
        uses = [explore.uses_of(model, word, half, 1_000, inflected=True) for half in halves]
        one, other = (Senses(model, some, None) for some in uses)
        senses = [other.rows[card.members] for card in other.cards]
        judged = clustering.nearest(other.read(uses[0].uses), senses)
        scores.append(adjusted_rand_score([one.sense_of[use] for use in uses[0].uses], judged))
        as_many.append(len(one.cards) == len(other.cards))
    report.figure("two halves: adjusted Rand index", statistics.fmean(scores))
    report.figure("two halves: share of words with as many senses", statistics.fmean(as_many))


def main(folder: Path, by_baseline: bool) -> None:
    model = c2v.load().baseline() if by_baseline else c2v.load()
    measure(model, "Senseval-3", senseval(folder), target=None if by_baseline else 0.20)
    measure(model, "everyday", {w: list(uses.items()) for w, uses in everyday.by_word().items()})
    steadiness(model)
    report.finish()


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--baseline" in sys.argv)
