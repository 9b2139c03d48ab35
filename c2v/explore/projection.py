"""Flattening vectors into a map, by UMAP or PCA. It needs NumPy alone until UMAP is asked for.

- UMAP gets exact cosine neighbours and a PCA start, which makes 170 epochs enough.
- It sees each distinct row once, since duplicates and zeros can hang it, and one fit at a time,
  since two can abort the process.
- A new point is placed by its own neighbours, so it moves nothing and depends on no other.
"""

import threading
import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from c2v.backend.arrays import top, unit
from c2v.backend.batching import batches
from c2v.errors import MAX_MAP_POINTS, C2VError

Array = NDArray[np.float32]

_MIN_UMAP_POINTS = 6
_EPOCHS = 170
_JUDGED_POINTS = 500
_JUDGED_NEIGHBOURS = 10
_PLACING_NEIGHBOURS = 5
_fitting = threading.Lock()


@dataclass(frozen=True)
class Layout:
    method: str = "umap"
    dimensions: int = 2
    neighbours: int = 15
    min_distance: float = 0.1
    seed: int = 0

    def __post_init__(self) -> None:
        if self.method not in ("umap", "pca") or self.dimensions not in (2, 3):
            raise C2VError('A map needs the method "umap" or "pca", and 2 or 3 dimensions.')
        if not (self.neighbours >= 2 and 0 <= self.min_distance <= 1 and 0 <= self.seed < 2**32):
            raise C2VError(
                "A map needs 2 neighbours or more, min_distance in 0 to 1, a seed from 0."
            )


@dataclass(frozen=True)
class Map:
    points: Array
    method: str  # "pca" if there were too few distinct vectors for UMAP
    vectors: Array  # of length 1

    def place(self, vectors: Array) -> Array:
        """Where new vectors land: among the points of their nearest neighbours."""
        if not len(self.points):
            return np.zeros((len(vectors), self.points.shape[1]), np.float32)
        count = min(_PLACING_NEIGHBOURS, len(self.points))
        rows, cosines = _top(unit(vectors), self.vectors, count)
        # Neighbours that lie far from the nearest are let go, or it would land between clusters.
        apart = np.square(self.points[rows] - self.points[rows[:, :1]]).sum(axis=2)
        weights = np.exp(-4 * apart / (self.points.var(axis=0).sum() + 1e-12)) / (1.001 - cosines)
        weights /= weights.sum(axis=1, keepdims=True)
        return np.asarray(np.einsum("nk,nkd->nd", weights, self.points[rows]), np.float32)

    def kept(self, vectors: Array | None = None) -> float:
        """The share of each point's ten nearest neighbours that are among its ten on the map."""
        rows = self.vectors if vectors is None else unit(vectors)
        count = min(_JUDGED_NEIGHBOURS, len(rows) - 1)
        shares = []
        for index in range(0, len(rows) if count > 0 else 0, 1 + len(rows) // _JUDGED_POINTS):
            far = np.stack(
                [-(rows @ rows[index]), np.square(self.points - self.points[index]).sum(1)]
            )
            far[:, index] = np.inf
            true, drawn = np.argpartition(far, count - 1)[:, :count].tolist()
            shares.append(len(set(true) & set(drawn)) / count)
        return float(np.mean(shares)) if shares else 1.0


def project(
    vectors: Array,
    layout: Layout = Layout(),
    fit: Callable[[Array, Layout], Array] | None = None,
) -> Map:
    """Flatten vectors into a map. The same vectors and layout give the same one.

    `fit` can run `fit_umap` somewhere else.
    """
    vectors = np.asarray(vectors, np.float32)
    if vectors.ndim != 2 or not np.isfinite(vectors).all():
        raise C2VError("A map needs a matrix of finite numbers, with a row for each point.")
    if len(vectors) > MAX_MAP_POINTS:
        raise C2VError(f"A map holds at most {MAX_MAP_POINTS:,} points. Draw a sample of them.")
    rows = unit(vectors)
    keys = [row.tobytes() for row in rows.round(5) + 0.0]  # adding 0 turns -0 into 0
    firsts: dict[bytes, int] = {}
    first_of = [firsts.setdefault(key, index) for index, key in enumerate(keys)]
    distinct, place = np.unique(np.array(first_of, np.int64), return_inverse=True)
    if layout.method == "pca" or len(distinct) < _MIN_UMAP_POINTS:
        return Map(pca(rows[distinct], layout.dimensions)[place], "pca", rows)
    return Map((fit or fit_umap)(rows[distinct], layout)[place], "umap", rows)


def fit_umap(rows: Array, layout: Layout) -> Array:
    """UMAP's points for distinct rows of length 1."""
    count = min(layout.neighbours, len(rows) - 1)
    neighbours, cosines = _top(rows, rows, count, own_first=True)
    # A little noise parts points that PCA puts on one spot, or on one line.
    noise = np.random.default_rng(layout.seed).normal(0, 1e-4, (len(rows), layout.dimensions))
    with _fitting, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of a seed meaning one thread, and of having no index
        from c2v.backend import kernels  # not above, since it loads numba

        umap = kernels.import_with_kernels("umap")
        reducer = umap.UMAP(
            n_neighbors=count,
            n_components=layout.dimensions,
            metric="cosine",
            min_dist=layout.min_distance,
            n_epochs=_EPOCHS,
            init=(pca(rows, layout.dimensions) + noise).astype(np.float32),
            random_state=layout.seed,
            precomputed_knn=(neighbours.astype(np.int32), np.maximum(1 - cosines, 0)),
        )
        return np.asarray(reducer.fit_transform(rows), np.float32)


def warm_up() -> None:
    """Have UMAP compile now, so that no map waits for it."""
    project(np.random.default_rng(0).random((40, 8), np.float32))


def pca(rows: Array, dimensions: int, fitted_on: Array | None = None) -> Array:
    """The rows along the directions in which they, or a sample of them, differ most."""
    from sklearn.decomposition import PCA

    sample = rows if fitted_on is None else fitted_on
    points = np.zeros((len(rows), dimensions), np.float32)
    if len(sample) > 1 and np.ptp(sample, axis=0).any():
        count = min(dimensions, *sample.shape)
        solver = "covariance_eigh" if len(sample) >= sample.shape[1] else "randomized"
        points[:, :count] = (
            PCA(count, svd_solver=solver, random_state=0).fit(sample).transform(rows)
        )
    return points


def _top(
    queries: Array, rows: Array, count: int, own_first: bool = False
) -> tuple[NDArray[np.int64], Array]:
    """Each query's nearest rows and their cosines, nearest first."""
    indices = np.empty((len(queries), count), np.int64)
    values = np.empty((len(queries), count), np.float32)
    for batch in batches(len(queries), len(rows)):
        cosines = queries[batch] @ rows.T
        if own_first:  # even for a row of zeros
            np.fill_diagonal(cosines[:, batch], 2)
        indices[batch], values[batch] = top(cosines, count)
    return indices, values.clip(-1, 1)
