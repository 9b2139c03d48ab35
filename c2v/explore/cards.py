"""A word's senses as cards: each with a name, a share and its most typical sentences."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from c2v.api import Model
from c2v.errors import C2VError
from c2v.explore import clustering, evidence, naming, points
from c2v.explore.clustering import Clusters
from c2v.explore.index import Vectors
from c2v.explore.passages import Use
from c2v.explore.points import PointSet, Reading
from c2v.progress import OnProgress
from c2v.results import Results

EXAMPLES = 3
_NAME_WORDS = 3
_NEAR_WORDS = 5
_EASY_LENGTHS = (25, 100)  # characters; another sentence must be more typical to be an example


@dataclass(frozen=True)
class SenseCard:
    name: str  # words that could replace it, as in "shore, side, edge"
    share: float  # of the uses
    examples: list[Use]  # the most typical
    members: list[int] = field(repr=False)  # its rows among the uses, the most typical first
    near: str = ""  # words that stand near its uses, as in "river, muddy"


class Senses:
    """The senses among a word's uses. They come from its basis, whatever the limit."""

    def __init__(
        self, model: Model, uses: PointSet, count: int | None, on_progress: OnProgress | None = None
    ) -> None:
        if uses.has_words or len(set(uses.groups)) != 1:
            raise C2VError("Senses are found among the uses of one word. Get them from uses_of.")
        self.model = model
        basis = uses.basis or uses
        reading = basis.readings.get(model.fingerprint)
        self._found = evidence.gather(model, uses.groups[0], basis.uses, on_progress, reading)
        clusters = clustering.cluster(self._found.rows, count)
        self.sense_of = dict(zip(basis.uses, clusters.tolist(), strict=True))
        self._senses = [self._found.rows[clusters == one] for one in range(clusters.max() + 1)]
        self.means = np.stack([sense.mean(axis=0) for sense in self._senses])
        typical = self._members(basis.uses, self._found.rows)

        row_of = {use: row for row, use in enumerate(basis.uses)}
        if all(use in row_of for use in uses.uses):
            self.rows = self._found.rows[[row_of[use] for use in uses.uses]]  # each use's evidence
        else:
            self.rows = self.read(uses.uses, reading=uses.readings.get(model.fingerprint))
        members = self._members(uses.uses, self.rows)

        self.cards: Results[SenseCard] = Results()
        nearby = naming.neighbours(model, self._found, clusters, _NEAR_WORDS)
        for number, words in enumerate(
            naming.substitutes(model, self._found, clusters, _NAME_WORDS)
        ):
            name = ", ".join(map(model.codec.spelt, words)) or f"sense {number + 1}"
            share = len(members[number]) / len(uses.items)
            examples = [basis.uses[row] for row in distinct_sentences(basis.uses, typical[number])]
            near = ", ".join(map(model.codec.spelt, nearby[number]))
            self.cards.append(SenseCard(name, share, examples, members[number], near))

    def read(
        self,
        uses: Sequence[Use],
        on_progress: OnProgress | None = None,
        reading: Reading | None = None,
    ) -> Vectors:
        """The evidence of any uses of the word."""
        return evidence.gather(self.model, "", uses, on_progress, reading, like=self._found).rows

    def numbers(self, uses: Sequence[Use], rows: Vectors) -> Clusters:
        """The card of each use, given its evidence. A new use joins the nearest."""
        pairs = zip(uses, clustering.nearest(rows, self._senses).tolist(), strict=True)
        return np.array([self.sense_of.get(use, nearest) for use, nearest in pairs])

    def blurred(self, rows: Vectors) -> Vectors:
        """Evidence as it was clustered, which is the steadier to compare."""
        return clustering.blurred(rows, self._found.rows)

    def _members(self, uses: list[Use], rows: Vectors) -> list[list[int]]:
        """The rows of each sense, the most typical first."""
        numbers = self.numbers(uses, rows)
        lengths = np.array([len(use.before) + len(use.after) + 1 for use in uses])
        ease = np.minimum(lengths / _EASY_LENGTHS[0], _EASY_LENGTHS[1] / lengths).clip(max=1)
        typicality = (rows * self.means[numbers]).sum(axis=1) * ease**0.5
        order = np.argsort(-typicality.round(4), kind="stable")
        return [order[numbers[order] == number].tolist() for number in range(len(self.means))]


def sense_cards(
    model: Model, uses: PointSet, count: int | None = None, *, on_progress: OnProgress | None = None
) -> Results[SenseCard]:
    """The senses among the result of `uses_of`, the commonest first.

    Without a `count`, the data decide how many there are.
    """
    return Senses(model, uses, count, on_progress).cards


def distinct_sentences(items: Sequence[points.Item], members: Sequence[int]) -> list[int]:
    """The first few members that are uses, each from a sentence of its own."""
    first_with: dict[str, int] = {}
    for index in members:
        if isinstance(use := items[index], Use) and len(first_with) < EXAMPLES:
            first_with.setdefault(use.before + use.word + use.after, index)
    return list(first_with.values())


def cluster_names(
    model: Model, word: str, uses: Sequence[Use], clusters: Clusters, count: int = 3
) -> list[list[str]]:
    """For each cluster, the substitutes that fit its uses and not the others'."""
    if not len(uses):
        return []
    found = evidence.gather(model, word.strip().lower(), uses)
    return naming.substitutes(model, found, np.asarray(clusters, np.int64), count)
