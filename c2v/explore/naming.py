"""Words that tell a sense from the others: those that could replace it, and those near its uses."""

import numpy as np

from c2v.api import Model
from c2v.backend.arrays import Floats, best
from c2v.explore.clustering import Clusters
from c2v.explore.evidence import SenseEvidence
from c2v.text import english, forms
from c2v.text.tokeniser import is_word
from c2v.vocab import FIRST_WORD

_CANDIDATES = 60
_THESAURUS_WEIGHT = 3  # of a substitute that the thesaurus lists, where any other has 1


def substitutes(
    model: Model, found: SenseEvidence, clusters: Clusters, count: int
) -> list[list[str]]:
    """For each cluster, the best substitutes that are its own."""
    fits = np.zeros((clusters.max() + 1, len(model.vocab)), np.float32)
    # Square roots favour a word that fits all the uses fairly over one that fits a few well.
    np.add.at(fits, (clusters[:, None], found.substitutes), np.sqrt(found.shares))
    if model.vocab.is_english:
        entries = (english.thesaurus(model.vocab.words[form]) for form in found.own)
        listed = {word for entry in entries for word in entry.near}
        fits[:, model.vocab.encode(listed)] *= _THESAURUS_WEIGHT
    return _telling(model, fits, clusters, count)


def neighbours(
    model: Model, found: SenseEvidence, clusters: Clusters, count: int
) -> list[list[str]]:
    """For each cluster, the words that stand near its uses and not near the others'."""
    fits = np.zeros((clusters.max() + 1, len(model.vocab)), np.float32)
    uses, ids = found.bags.coords
    np.add.at(fits, (clusters[uses], ids), found.bags.data)
    fits[:, model.vocab.encode(model.vocab.function_words)] = 0
    return _telling(model, fits, clusters, count)


def _telling(model: Model, fits: Floats, clusters: Clusters, count: int) -> list[list[str]]:
    """The words that fit each cluster well, and the others less, from sums: (clusters, words)."""
    words = model.vocab.words
    fits = fits / np.bincount(clusters)[:, None].clip(min=1)
    fits[:, :FIRST_WORD] = 0
    apartness = fits / fits.max(axis=0).clip(min=1e-12) * fits / fits.sum(axis=0).clip(min=1e-12)
    names = []
    taken: set[str] = set()
    for scores in np.where(fits > 0, fits * apartness, -np.inf):
        by_lemma: dict[str, str] = {}
        for index in best(scores, max(_CANDIDATES, 2 * count), model.vocab.offensive):
            lemma = forms.lemma(words[index])
            if lemma not in taken and len(by_lemma) < count and is_word(lemma):
                by_lemma.setdefault(lemma, words[index])
        taken |= set(list(by_lemma)[:1])  # so that no two names start alike
        names.append(list(by_lemma.values()))
    return names
