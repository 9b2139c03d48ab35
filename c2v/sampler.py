"""Walker's alias method: draws from a fixed distribution in constant time.

Cut the distribution into n columns of equal height. Each holds at most two outcomes: its own, up to
`keep`, and above that its `alias`. A draw picks a column, then a height.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from c2v.errors import C2VError


class AliasSampler:
    """Draws index i in proportion to counts[i] ^ alpha. A count of 0 is never drawn."""

    def __init__(self, counts: ArrayLike, alpha: float = 0.75, seed: int = 0) -> None:
        counts = np.asarray(counts, dtype=np.float64)
        if counts.ndim != 1 or not np.isfinite(counts).all() or (counts < 0).any():
            raise C2VError("Counts must be a list of finite numbers, none below 0.")
        if not counts.any():
            raise C2VError("There is nothing to draw. Give at least one count above 0.")
        # In logarithms, so that neither huge nor tiny counts overflow.
        logs = alpha * np.log(counts[counts > 0])
        weights = np.zeros_like(counts)
        weights[counts > 0] = np.exp(logs - logs.max())
        self.keep, self.alias = _build(weights * (len(weights) / weights.sum()))
        self._rng = np.random.default_rng(seed)

    def draw(
        self, shape: int | tuple[int, ...], rng: np.random.Generator | None = None
    ) -> NDArray[np.int64]:
        """An array of draws, from the sampler's own seeded stream unless given another."""
        rng = rng or self._rng
        column = rng.integers(len(self.keep), size=shape)
        return np.where(rng.random(shape) < self.keep[column], column, self.alias[column])


def _build(heights: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """Level columns of mean height 1, by topping up each short one from a tall one."""
    keep = heights.tolist()
    alias = [int(heights.argmax())] * len(keep)
    short, tall = np.flatnonzero(heights < 1).tolist(), np.flatnonzero(heights >= 1).tolist()
    while short and tall:
        taker, giver = short.pop(), tall[-1]
        alias[taker] = giver
        keep[giver] -= 1 - keep[taker]
        if keep[giver] < 1:
            short.append(tall.pop())
    # Columns left over are full but for rounding, and their alias is the likeliest outcome.
    return np.minimum(keep, 1.0), np.array(alias, dtype=np.int64)
