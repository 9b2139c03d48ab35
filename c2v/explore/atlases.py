"""A model's atlas: a UMAP map of its commonest words, on which a blank lights those that fit it.

An atlas's file is named for the vectors that it shows. It holds no words, since the cache outlasts
a private model. The bundled model's comes with it.
"""

import contextlib
import functools
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from more_itertools import unique_everseen

from c2v.api import Model
from c2v.backend.arrays import Floats, best, unit
from c2v.checkpoint import checksum_of
from c2v.explore import projection
from c2v.explore.projection import Layout
from c2v.progress import OnProgress
from c2v.results import Results
from c2v.store import records, storage
from c2v.text import english, forms
from c2v.text.sentence import Query
from c2v.vocab import SPECIAL_TOKENS, UNKNOWN

WORDS = 12_000
_LAYOUT = Layout(neighbours=8, min_distance=0.2, seed=1)
_REGIONS_PER_ROOT = 0.7  # of the number of words, so 12,000 make 77
_COMMONNESS = 0.07  # in choosing a name: the cosine that it is worth to be e times as common
_CELLS = 240  # along each side of the grid for contours
_BLUR = (2.4, 1.6)  # cells down and across, since the map is drawn wider than it is tall
_HEIGHTS = (0.25, 2.5, 3.8, 5.5)  # how many times as crowded as that grid is on average
_CACHED = 12
_LEAST_LIT = 0.0005  # probability
_MOST_STEPS = 16  # of a replay. The last takes in the rest of the sentence


@dataclass(frozen=True)
class Region:
    name: str
    x: float
    y: float
    members: list[int]  # rows of the atlas


@dataclass(frozen=True)
class Atlas:
    words: list[str]  # the commonest first
    points: Floats  # (words, 2), from 0 to 1
    regions: Results[Region]  # the largest first

    @functools.cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}


class Step(NamedTuple):
    read: str  # the part of the sentence that the model has seen
    lit: dict[str, float]  # the likely words' probabilities, best first


def atlas(
    model: Model,
    on_progress: OnProgress = lambda share: None,
    fit: Callable[[Floats, Layout], Floats] | None = None,
) -> Atlas:
    """The model's atlas. It is made once, and kept in the cache. `fit` is as for `project`."""
    if found := stored(model):
        return found
    ids = _ids(model)
    on_progress(0.1)
    flat = projection.project(model.encoder.targets.units(ids), _LAYOUT, fit)
    on_progress(0.8)
    points = projection.pca(flat.points, 2)  # turns it so that it is widest from side to side
    points = (points - points.min(axis=0)) / np.ptp(points, axis=0).clip(min=1e-9)
    points = points.astype(float).round(4)
    content = {"points": points.tolist(), "regions": _regions(model, ids, points)}
    path = cached_file(model)
    with contextlib.suppress(OSError):  # a full or read-only disk only makes the next start slower
        storage.write(path, json.dumps(content, separators=(",", ":")))
        storage.trim_cache(path.parent, _CACHED)
    return _named(model, content)


def stored(model: Model) -> Atlas | None:
    """The atlas, if it came with the model or has been made before."""
    cached = cached_file(model)
    for path in (model.checkpoint.folder / cached.name, cached):
        with contextlib.suppress(OSError, *records.FAULTS):
            return _named(model, storage.read_json(path))
    return None


def cached_file(model: Model) -> Path:
    ids = _ids(model)
    words = " ".join(model.vocab.words[index] for index in ids)
    checksum = checksum_of({"targets": model.encoder.targets.table.rows[ids]}, words)
    return storage.home() / "cache" / "atlases" / f"atlas-{checksum[:16]}.json"


def replay(model: Model, text: str) -> list[Step]:
    """What fits a blank as its sentence is uncovered, a word at a time from the blank outwards.

    A covered word is read as unknown. Left out, it would tell the model that the sentence ends.
    """
    words, blank = model.codec.query(text)
    words = [*words[:blank], "___", *words[blank + 1 :]]
    nearest = sorted(range(len(words)), key=lambda place: abs(place - blank))
    counts = [*range(2, min(len(words), _MOST_STEPS + 1)), len(words)]
    spans = [range(min(nearest[:count]), max(nearest[:count]) + 1) for count in counts]
    cover = SPECIAL_TOKENS[UNKNOWN]
    queries = [
        Query([word if place in span else cover for place, word in enumerate(words)], blank)
        for span in spans
    ]
    barred = model.vocab.offensive + model.vocab.punctuation
    steps = []
    for span, shares in zip(spans, np.exp(model.engine.slot_scores(queries)), strict=True):
        likely = best(shares, int((shares >= _LEAST_LIT).sum()), barred)
        lit = {model.vocab.words[index]: round(float(shares[index]), 5) for index in likely}
        seen = model.codec.joined(words[span.start : span.stop])
        steps.append(Step("… " * (span.start > 0) + seen + " …" * (span.stop < len(words)), lit))
    return steps


def contours(points: Floats) -> list[list[list[list[float]]]]:
    """The coast of the land that points make, and then its hills. Each is a list of rings."""
    from contourpy import contour_generator
    from scipy.ndimage import gaussian_filter

    edges = np.linspace(-0.1, 1.1, _CELLS + 1)
    counts = np.histogram2d(points[:, 1], points[:, 0], [edges, edges])[0]
    heights = gaussian_filter(counts, _BLUR) / counts.mean()
    middles = (edges[1:] + edges[:-1]) / 2
    lines = contour_generator(middles, middles, heights).multi_lines(_HEIGHTS)
    return [[np.asarray(ring).round(4).tolist() for ring in rings] for rings in lines]


def _ids(model: Model) -> list[int]:
    """The commonest words, without punctuation, slurs, or the names that only one novel has."""
    vocab = model.vocab
    barred = {*vocab.punctuation, *vocab.offensive}
    ids = [index for index in vocab.commonest.tolist() if index not in barred]
    if vocab.is_english and len(ids) > WORDS:
        ids = [index for index in ids if vocab.words[index] in english.words()]
    return ids[:WORDS]


def _regions(model: Model, ids: list[int], points: Floats) -> list[list[int]]:
    """The rows of each cluster on the map. Its commonest and most typical lemmas come first."""
    from sklearn.cluster import KMeans

    count = round(_REGIONS_PER_ROOT * len(np.unique(points, axis=0)) ** 0.5)
    clusters = KMeans(count, random_state=0).fit_predict(points)
    vectors = model.encoder.targets.units(ids)
    commonness = _COMMONNESS * model.vocab.log_shares[ids]
    regions = []
    for cluster in np.unique(clusters):
        rows = np.flatnonzero(clusters == cluster)
        cosines = vectors[rows] @ unit(vectors[rows].mean(axis=0))
        ranked = rows[np.argsort(-cosines - commonness[rows])].tolist()
        firsts = unique_everseen(ranked, lambda row: forms.lemma(model.vocab.words[ids[row]]))
        regions.append(list(unique_everseen([*firsts, *ranked])))
    return sorted(regions, key=len, reverse=True)


def _named(model: Model, content: dict[str, Any]) -> Atlas:
    words = [model.vocab.words[index] for index in _ids(model)]
    points = np.array(content["points"], np.float32)
    regions: Results[Region] = Results()
    for rows in content["regions"]:
        name = ", ".join(words[row] for row in rows[:2])
        x, y = points[rows].mean(axis=0).tolist()
        regions.append(Region(name, x, y, rows))
    return Atlas(words, points, regions)
