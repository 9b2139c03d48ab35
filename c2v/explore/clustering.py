"""Clusters of vectors by average linkage, whose number comes from the data.

One use says little about its sense, so each row is first blurred into the mean of its neighbours.
Clusters then join while they are near, and each row goes to the nearest that is left. So a
rare sense can stand beside a common one, and a word can have just one.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from c2v.backend.arrays import unit
from c2v.errors import C2VError
from c2v.explore.index import Vectors

MAX_CLUSTERS = 8  # as many as colour-blind readers can tell apart
SAMPLE = 1_000  # rows from which the clusters are found
SAME_SENSE = 0.185  # the mean cosine distance up to which two clusters join

_ROWS_A_NEIGHBOUR = 11
_LEAST_NEIGHBOURS = 6
_SIZE_WEIGHT = 0.04  # of the log of a cluster's size, against half a squared distance
_LEAST_SHARE = 0.01  # of the rows, for a cluster that was not asked for
_SAME_ROW = 0.9999  # a cosine
_TINY = 1e-5

Clusters = NDArray[np.int64]  # each row's cluster, numbered from 0


def cluster(vectors: Vectors, count: int | None = None) -> Clusters:
    """A cluster for each row, the largest first. Without a `count`, the data decide how many."""
    from scipy.cluster import hierarchy

    if count is not None and count < 0:
        raise C2VError(f"count is {count!r}. Give a whole number above 0, or None.")
    if len(vectors) < 2:
        return np.zeros(len(vectors), np.int64)
    sample = sample_of(len(vectors))
    rows = unit(vectors)
    blur = blurred(rows[sample], rows[sample])
    distances = (1 - blur @ blur.T).round(5)  # so that equal rows never part
    tree = hierarchy.linkage(distances[np.triu_indices(len(sample), 1)].clip(min=0), "average")
    apart = 1 + int((tree[:, 2] > SAME_SENSE).sum())
    # A few rows make a tight cluster by chance, so two need eight rows, and more need ten each.
    room = 1 if len(sample) < 8 else max(2, len(sample) // 10)
    most = count or min(apart, room, MAX_CLUSTERS)
    found = hierarchy.fcluster(tree, most, "maxclust") - 1
    least = 1 if count else _LEAST_SHARE * len(sample)
    large = np.flatnonzero(np.bincount(found) >= least)
    every = nearest(rows, [rows[sample[found == one]] for one in large])
    if len(set(every)) < len(set(found)) and count:  # a small cluster has lost all its rows
        every[sample] = found
    by_size = np.argsort(-np.bincount(every), kind="stable")
    return np.asarray(np.argsort(by_size)[every], np.int64)


def blurred(rows: Vectors, among: Vectors) -> Vectors:
    """Each row as the mean of its neighbours' neighbours among some rows, at length 1."""
    return unit(_neighbours(rows, among) @ (_neighbours(among, among) @ among))


def nearest(rows: Vectors, groups: Sequence[Vectors]) -> Clusters:
    """For each row, the group whose mean is nearest. In doubt, the larger group wins."""
    means = np.stack([group.mean(axis=0) for group in groups])
    favour = _SIZE_WEIGHT * np.log([len(group) for group in groups])
    return np.asarray((rows @ means.T - np.square(means).sum(axis=1) / 2 + favour).argmax(axis=1))


def centred(rows: Vectors, among: Vectors) -> Vectors:
    """The rows without the mean of some rows, at length 1. What is left tells senses apart."""
    return unit((rows - among.mean(axis=0)).round(6))


def sample_of(total: int) -> NDArray[np.int64]:
    """Evenly spaced rows, few enough to compare each with every other."""
    return np.linspace(0, total - 1, min(total, SAMPLE)).round().astype(np.int64)


def _neighbours(rows: Vectors, among: Vectors) -> Vectors:
    """Weights that sum to 1, and fall to 0 at a row's last neighbour. None is its own."""
    cosines = centred(rows, among) @ centred(among, among).T
    own = np.flatnonzero(cosines.max(axis=1) > _SAME_ROW)
    cosines[own, cosines[own].argmax(axis=1)] = -2
    count = min(len(among) // _ROWS_A_NEIGHBOUR + _LEAST_NEIGHBOURS, len(among) // 2 + 1)
    last = np.partition(cosines, -count, axis=1)[:, -count, None]
    weights = (cosines - last + _TINY).clip(min=0)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))
