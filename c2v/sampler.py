"""Walker's alias method: draws from a fixed distribution in constant time.

Cut the distribution into n columns of equal height. Each holds at most two outcomes: its own, up to
`keep`, and above that its `alias`. A draw picks a column, then a height.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from c2v.errors import C2VError

Shape = int | tuple[int, ...]
OnMove = Callable[[int, int, float], object]  # takes the giver, the taker and the height moved


class AliasSampler:
    """Draws index i in proportion to counts[i] ^ alpha. A count of 0 is never drawn."""

    def __init__(
        self,
        counts: ArrayLike,
        alpha: float = 0.75,
        seed: int = 0,
        *,
        on_move: OnMove | None = None,
    ) -> None:
        """`on_move` is told of each move that builds the table, in order."""
        self.keep, self.alias = _level(column_heights(counts, alpha), on_move)
        self._rng = np.random.default_rng(seed)

    def draw(self, shape: Shape, rng: np.random.Generator | None = None) -> NDArray[np.int64]:
        """An array of draws, from the sampler's own seeded stream unless given another."""
        return self.look_up(*self.throw(shape, rng))

    def throw(
        self, shape: Shape, rng: np.random.Generator | None = None
    ) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """Random points on the table: a column and a height for each."""
        rng = rng or self._rng
        return rng.integers(len(self.keep), size=shape), rng.random(shape)

    def look_up(
        self, columns: NDArray[np.int64], heights: NDArray[np.float64]
    ) -> NDArray[np.int64]:
        """The outcome that lies at each point of the table."""
        return np.where(heights < self.keep[columns], columns, self.alias[columns])


def column_heights(counts: ArrayLike, alpha: float) -> NDArray[np.float64]:
    """The columns before they are levelled: counts ^ alpha, scaled to a mean of 1."""
    counts = np.asarray(counts, dtype=np.float64)
    if counts.ndim != 1 or not np.isfinite(counts).all() or (counts < 0).any():
        raise C2VError("Counts must be a list of finite numbers, none below 0.")
    if not counts.any():
        raise C2VError("There is nothing to draw. Give at least one count above 0.")
    # In logarithms, so that neither huge nor tiny counts overflow.
    logs = alpha * np.log(counts[counts > 0])
    weights = np.zeros_like(counts)
    weights[counts > 0] = np.exp(logs - logs.max())
    return weights * (len(weights) / weights.sum())


def _level(
    heights: NDArray[np.float64], on_move: OnMove | None
) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """Level columns of mean height 1, by topping up each short one from a tall one."""
    keep = heights.tolist()
    alias = [int(heights.argmax())] * len(keep)
    short = np.flatnonzero(heights < 1).tolist()
    tall = np.flatnonzero(heights >= 1).tolist()
    while short and tall:
        taker = short.pop()
        giver = tall[-1]
        moved = 1.0 - keep[taker]
        alias[taker] = giver
        keep[giver] -= moved
        if keep[giver] < 1.0:
            short.append(tall.pop())
        if on_move:
            on_move(giver, taker, moved)
    # Columns left over are full but for rounding, and their alias is the likeliest outcome.
    return np.minimum(keep, 1.0), np.array(alias, dtype=np.int64)
