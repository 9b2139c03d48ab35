"""A word's senses: found by clustering its contexts, or spread from a few labelled ones."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from c2v.api import Model
from c2v.errors import MAX_UPLOAD_BYTES, C2VError, quoted
from c2v.explore.index import Vectors, units
from c2v.explore.passages import Use
from c2v.inference.word_table import best
from c2v.readers.files import read_text
from c2v.readers.tables import as_written, key, read_table, write_csv
from c2v.text import forms
from c2v.text.tokens import is_word

MAX_CLUSTERS = 8  # as many as colour-blind readers can tell apart
_TRIED = range(2, 6)
_SAMPLE = 500


class Sense(NamedTuple):
    label: str
    neighbour: int  # which labelled context it came from
    cosine: float


def cluster(vectors: Vectors, count: int | None = None) -> NDArray[np.int64]:
    """A cluster for each row, by k-means, the largest first. Silhouettes choose a missing count."""
    from sklearn.cluster import KMeans
    from sklearn.metrics import silhouette_score

    distinct = len(np.unique(vectors.round(5), axis=0))
    counts = [min(count, distinct)] if count else [k for k in _TRIED if 2 * k <= distinct]
    if max(counts, default=0) < 2:
        return np.zeros(len(vectors), np.int64)
    # All these contexts share the word. What is left without their mean tells its senses apart.
    rows = units(units(vectors) - units(vectors).mean(axis=0))
    sample = np.random.default_rng(0).permutation(len(rows))[:_SAMPLE]

    def silhouette(labels: NDArray[np.int64]) -> float:
        usable = 1 < len(set(labels[sample])) < len(sample)
        return float(silhouette_score(rows[sample], labels[sample])) if usable else -1.0

    tries = (KMeans(k, n_init=5, random_state=0).fit_predict(rows) for k in counts)
    labels = max(tries, key=silhouette)
    by_size = np.argsort(-np.bincount(labels), kind="stable")
    return np.asarray(np.argsort(by_size)[labels], np.int64)


def cluster_names(
    model: Model, word: str, uses: Sequence[Use], clusters: NDArray[np.int64], count: int = 3
) -> list[list[str]]:
    """For each cluster, the substitutes that are likely in it and not in the others."""
    replaced, barred = model._vocab.encode([word]), forms.family(word)
    shares = []
    for index in range(int(clusters.max(initial=-1)) + 1):
        members = np.flatnonzero(clusters == index)
        marked = [uses[member].marked for member in members[:: 1 + len(members) // 60]]
        scores = model._substitute_scores(torch.from_numpy(model.embed(marked)), replaced)
        scores[:, model._vocab.encode(barred)] = -torch.inf
        sharpness = 20 if model._is_baseline else 1  # its scores are cosines, not logarithms
        shares.append((sharpness * scores).softmax(dim=1).mean(dim=0))
    found = []
    for share in shares:
        apart = share * (share / torch.stack(shares).sum(dim=0).clamp(min=1e-12)) ** 2
        words = (model._vocab.words[index] for index in best(apart.log(), 30))
        found.append([candidate for candidate in words if is_word(candidate)][:count])
    return found


def spread(vectors: Vectors, labelled: Vectors, labels: Sequence[str]) -> list[Sense]:
    """As in the paper, each context takes the label of its nearest labelled one."""
    if not len(labels):
        raise C2VError("No use has a label yet. Label at least one.")
    cosines = units(vectors) @ units(labelled).T
    return [Sense(labels[row.argmax()], int(row.argmax()), float(row.max())) for row in cosines]


def write_labels(labels: Mapping[str, str]) -> bytes:
    return write_csv([{"sentence": marked, "label": label} for marked, label in labels.items()])


def read_labels(name: str, content: bytes) -> tuple[dict[str, str], list[str]]:
    """A label for each marked sentence, and what was wrong with the rows that were passed over."""
    lines = re.findall(r"[^\n]*\n|[^\n]+", read_text(name, content, MAX_UPLOAD_BYTES))
    header, rows = read_table(name, lines, lambda keys: "sentence" in keys)
    keys = list(map(key, header))
    if not {"sentence", "label"} <= set(keys):
        raise C2VError(f"{quoted(name)} needs the columns sentence and label, as a download has.")
    labels, problems = {}, []
    for number, row in rows:
        cells = dict(zip(keys, (as_written(cell).strip() for cell in row), strict=False))
        try:
            use = Use.typed(cells.get("sentence", ""))
            if not (use.word and cells.get("label")):
                raise C2VError(
                    'It needs a word in brackets, as in "the river [bank]", and a label.'
                )
            labels[use.marked] = cells["label"]
        except C2VError as error:
            problems.append(f"Row {number}: {error}")
    return labels, problems
