"""Clusters of vectors, whose number comes from the data.

Average linkage makes more clusters than are likely. Each row then moves to its nearest cluster,
which empties the tiny ones. Last, two clusters merge while their rows are nearly as like each other
as like their own. So a rare sense can stand beside a common one, and a word can have just one.
"""

import math

import numpy as np
from numpy.typing import NDArray

from c2v.errors import C2VError
from c2v.explore.index import Vectors
from c2v.explore.projection import units

MAX_CLUSTERS = 8  # as many as colour-blind readers can tell apart

_FIRST_CLUSTERS = 7
_LEAST_ROWS = 3
_LEAST_SHARE = 0.015
_ROUNDS = 2
_SAME_SENSE = 0.82  # the cosine between two clusters, as a share of that within them
_SAMPLE = 600  # rows that are clustered; the others join the nearest cluster
_TINY = 1e-6

Clusters = NDArray[np.int64]  # each row's cluster, numbered from 0


def cluster(vectors: Vectors, count: int | None = None) -> Clusters:
    """A cluster for each row, the largest first. Without a `count`, the data decide how many."""
    if count is not None and count < 0:
        raise C2VError(f"count is {count!r}. Give a whole number above 0, or None.")
    if len(vectors) < 2 or count == 1:
        return np.zeros(len(vectors), np.int64)
    rows = units(vectors)
    sample = sample_of(len(rows))
    clusters = _clustered(rows[sample], count)
    members = _members(clusters)
    means = (members / members.sum(axis=0)).T.astype(np.float32) @ rows[sample]
    every = (rows @ means.T - np.square(means).sum(axis=1) / 2).argmax(axis=1)  # the nearest mean
    every[sample] = clusters
    by_size = np.argsort(-np.bincount(every), kind="stable")
    return np.asarray(np.argsort(by_size)[every], np.int64)


def centred(rows: Vectors) -> Vectors:
    """The rows without their mean, at length 1. What is left tells a word's senses apart."""
    return units((rows - rows.mean(axis=0)).round(6))


def sample_of(total: int) -> NDArray[np.int64]:
    """Evenly spaced rows, few enough to compare each with every other."""
    return np.linspace(0, total - 1, min(total, _SAMPLE)).round().astype(np.int64)


def typicality(rows: Vectors, clusters: Clusters) -> Vectors:
    """Each row's cosine to the centre of its own cluster."""
    compared = centred(rows) if clusters.any() else rows
    centres = units(_members(clusters).T.astype(np.float32) @ compared)
    return np.asarray((compared * centres[clusters]).sum(axis=1))


def _clustered(rows: Vectors, count: int | None) -> Clusters:
    from scipy.cluster import hierarchy

    apart = centred(rows)
    cosines = (apart @ apart.T).astype(np.float64)
    distances = (1 - cosines).round(5).clip(min=0)  # rounded, so that equal rows never part
    tree = hierarchy.linkage(distances[np.triu_indices(len(rows), 1)], "average")

    def cut(clusters: int) -> Clusters:
        return _renumbered(hierarchy.fcluster(tree, max(clusters, 1), "maxclust"))

    # A few rows make a tight cluster by chance, so n rows start with √(n ÷ 2) clusters at most.
    at_first = min(_FIRST_CLUSTERS, math.isqrt(len(rows) // 2))
    clusters = cut(max(at_first, count or 0))
    for _ in range(_ROUNDS):
        clusters = _reassigned(cosines, clusters)
    if count and clusters.max() + 1 < count:
        return cut(count)
    whole = (rows @ rows.T).astype(np.float64)
    np.fill_diagonal(whole, 0)
    return _settled(whole, _merged(whole, clusters, count))


def _reassigned(cosines: NDArray[np.float64], clusters: Clusters) -> Clusters:
    """Move each row to the nearest cluster that is large enough. It has no pull on itself."""
    members = _members(clusters)
    members = members[:, members.sum(axis=0) >= max(_LEAST_ROWS, _LEAST_SHARE * len(clusters))]
    if not members.size:
        return np.zeros_like(clusters)
    pulls = cosines @ members  # (rows, clusters)
    lengths = np.sqrt((pulls * members).sum(axis=0).clip(min=_TINY))
    return _renumbered(((pulls - members) / lengths).argmax(axis=1))


def _merged(cosines: NDArray[np.float64], clusters: Clusters, count: int | None) -> Clusters:
    """Merge the most alike two clusters, until `count` are left or none are alike."""
    while clusters.max() + 1 > (count or 1):
        means = _mean_cosines(cosines, clusters)
        within = np.sqrt(means.diagonal().clip(min=_TINY))
        relative = means / np.outer(within, within)
        np.fill_diagonal(relative, -np.inf)
        if not count and relative.max() < _SAME_SENSE:
            break
        one, other = np.unravel_index(relative.argmax(), relative.shape)
        clusters = _renumbered(np.where(clusters == one, other, clusters))
    return clusters


def _settled(cosines: NDArray[np.float64], clusters: Clusters) -> Clusters:
    """Move each row to the nearest mean of other rows, which takes strays out of a rare sense."""
    for _ in range(_ROUNDS):
        members = _members(clusters)
        others = (members.sum(axis=0) - members).clip(min=1)  # (rows, clusters)
        within = _mean_cosines(cosines, clusters).diagonal()
        moved = (cosines @ members / others - within / 2).argmax(axis=1)
        if np.bincount(moved, minlength=len(within)).min() < _LEAST_ROWS:
            break
        clusters = moved
    return clusters


def _mean_cosines(cosines: NDArray[np.float64], clusters: Clusters) -> NDArray[np.float64]:
    """Between the rows of each two clusters. A row's cosine to itself must be given as 0."""
    members = _members(clusters)
    sizes = members.sum(axis=0)
    pairs = np.outer(sizes, sizes) - np.diag(sizes)
    return np.asarray(members.T @ cosines @ members / pairs.clip(min=1))


def _members(clusters: Clusters) -> NDArray[np.float64]:
    """1 where a row is in a cluster: (rows, clusters)."""
    return np.eye(clusters.max() + 1)[clusters]


def _renumbered(clusters: NDArray[np.integer]) -> Clusters:
    return np.unique(clusters, return_inverse=True)[1].astype(np.int64)
