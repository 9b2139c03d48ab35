"""A word's senses as cards: each with a name, a share and its most typical sentences."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import torch

from c2v.api import Model
from c2v.errors import C2VError
from c2v.explore import clustering, evidence, points, projection
from c2v.explore.clustering import Clusters
from c2v.explore.evidence import SenseEvidence
from c2v.explore.index import Vectors
from c2v.explore.passages import Use
from c2v.explore.points import PointSet
from c2v.inference.word_table import best
from c2v.progress import OnProgress
from c2v.results import Results
from c2v.text import forms

EXAMPLES = 3
_NAME_WORDS = 3
_NAME_CANDIDATES = 60
_EASY_LENGTH = 100  # characters; a longer sentence must be more typical to be an example
_MAP_FEATURES = 24


@dataclass(frozen=True)
class SenseCard:
    name: str  # its best substitutes, as in "shore, side, edge"
    share: float  # of the uses
    examples: list[Use]  # the most typical
    members: list[int] = field(repr=False)  # its rows among the uses, the most typical first


class Induced(NamedTuple):
    cards: Results[SenseCard]
    features: Vectors  # for a map on which the senses lie apart


def sense_cards(
    model: Model, uses: PointSet, count: int | None = None, *, on_progress: OnProgress | None = None
) -> Results[SenseCard]:
    """The senses among the result of `uses_of`, the commonest first.

    Without a `count`, the data decide how many there are.
    """
    return induce(model, uses, count, on_progress).cards


def induce(
    model: Model, uses: PointSet, count: int | None, on_progress: OnProgress | None = None
) -> Induced:
    """Cluster a word's uses, and describe each cluster."""
    items = [item for item in uses.items if isinstance(item, Use)]
    if uses.has_words or len(set(uses.groups)) != 1:
        raise C2VError("Senses are found among the uses of one word. Get them from uses_of.")
    word = points.one_word(model, uses.groups[0])
    contexts = uses.contexts.get(model.fingerprint)
    found = evidence.gather(model, word, items, on_progress, contexts)
    clusters = clustering.cluster(found.rows, count)
    lengths = np.array([len(use.before) + len(use.after) for use in items])
    ease = (_EASY_LENGTH / lengths.clip(min=_EASY_LENGTH)) ** 0.5
    order = np.argsort(-clustering.typicality(found.rows, clusters) * ease, kind="stable")
    cards: Results[SenseCard] = Results()
    for number, words in enumerate(_names(model, found, clusters, _NAME_WORDS)):
        members = order[clusters[order] == number].tolist()
        name = ", ".join(map(model.codec.spelt, words)) or f"sense {number + 1}"
        examples = [items[index] for index in distinct_sentences(items, members)]
        cards.append(SenseCard(name, len(members) / len(items), examples, members))
    apart = clustering.centred(found.rows)
    sample = apart[clustering.sample_of(len(apart))]
    return Induced(cards, projection.pca(apart, _MAP_FEATURES, fitted_on=sample))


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
    return _names(model, found, np.asarray(clusters), count)


def _names(model: Model, found: SenseEvidence, clusters: Clusters, count: int) -> list[list[str]]:
    words = model.vocab.words
    fits = torch.zeros(int(clusters.max()) + 1, len(words))
    for number, fit in enumerate(fits):
        members = torch.from_numpy(clusters == number)
        # Square roots favour a word that fits all the uses fairly over one that fits a few well.
        roots = found.shares[members].sqrt() / members.sum()
        fit.index_add_(0, found.substitutes[members].flatten(), roots.flatten())
    apartness = fits / fits.max(dim=0).values.clamp(min=1e-12) * fits / fits.sum(dim=0)
    names = []
    taken: set[str] = set()
    for scores in (fits * apartness).log().nan_to_num(-torch.inf, neginf=-torch.inf):
        by_lemma: dict[str, str] = {}
        for index in best(scores, max(_NAME_CANDIDATES, 2 * count), model.vocab.offensive):
            lemma = forms.lemma(words[index])
            if lemma not in taken and len(by_lemma) < count:
                by_lemma.setdefault(lemma, words[index])
        taken |= set(list(by_lemma)[:1])  # so that no two names start alike
        names.append(list(by_lemma.values()))
    return names
