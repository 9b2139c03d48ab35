"""An alias table for a few words: how training's sampler builds it, and what it then draws."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from c2v.sampler import AliasSampler, column_heights

TALLIES_AT = (1, 2, 3, 5, 10, 20, 50, 100, 300, 1_000, 3_000, 10_000, 100_000)  # draws
_DARTS_KEPT = 300


class Move(NamedTuple):
    """A piece cut from the top of a tall column, to fill a short one."""

    giver: int
    taker: int
    height: float


class Dart(NamedTuple):
    """A draw: the point that it hit, and the outcome that lies there."""

    column: int
    height: float
    outcome: int


class Table(NamedTuple):
    heights: list[float]  # before the first move; each, over their number, is a probability
    moves: list[Move]
    darts: list[Dart]  # the first few draws
    tallies: dict[int, list[int]]  # after so many draws, how often each outcome has come


def table(counts: Sequence[int], alpha: float) -> Table:
    """Build the table for these counts, and draw from it."""
    moves: list[Move] = []
    sampler = AliasSampler(counts, alpha, on_move=lambda *move: moves.append(Move(*move)))
    columns, heights = sampler.throw(TALLIES_AT[-1])
    outcomes = sampler.look_up(columns, heights)
    first = (values[:_DARTS_KEPT].tolist() for values in (columns, heights, outcomes))
    tallies = {
        draws: np.bincount(outcomes[:draws], minlength=len(counts)).tolist() for draws in TALLIES_AT
    }
    return Table(column_heights(counts, alpha).tolist(), moves, list(map(Dart, *first)), tallies)
