"""The benchmarks' measures, which know nothing of any model."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray


def gap(ranking: Sequence[str], gold: Mapping[str, int]) -> float:
    """Generalised average precision (Kishida, 2005): 1 if the gold words lead, heaviest first."""

    def precision_sum(weights: list[int]) -> float:
        pairs = enumerate(zip(weights, np.cumsum(weights), strict=True), 1)
        return float(sum(so_far / rank for rank, (weight, so_far) in pairs if weight))

    ideal = precision_sum(sorted(gold.values(), reverse=True))
    return precision_sum([gold.get(word, 0) for word in ranking]) / ideal if ideal else 0.0


def nearest_sense_hits(
    vectors: NDArray[np.float32],
    senses: Sequence[Sequence[str]],
    labelled: NDArray[np.float32] | None = None,
    labelled_senses: Sequence[Sequence[str]] = (),
) -> int:
    """How many uses have the first sense of their nearest labelled use among their own.

    The vectors have length 1. Without labelled ones, each use is judged by all the others.
    """
    if labelled is None:
        cosines, labelled_senses = vectors @ vectors.T, senses
        np.fill_diagonal(cosines, -np.inf)
    else:
        cosines = vectors @ labelled.T
    if not np.isfinite(cosines).any():
        return 0
    pairs = zip(cosines.argmax(axis=1), senses, strict=True)
    return sum(labelled_senses[nearest][0] in right for nearest, right in pairs)


def spearman(predicted: Sequence[float | None], ratings: Sequence[float]) -> float:
    """A pair that the model cannot judge still counts, at the median of those that it can."""
    from scipy.stats import spearmanr

    judged = [value for value in predicted if value is not None]
    if len(set(judged)) < 2 or len(set(ratings)) < 2:
        return 0.0
    middle = float(np.median(judged))
    return float(spearmanr([middle if p is None else p for p in predicted], ratings).statistic)
