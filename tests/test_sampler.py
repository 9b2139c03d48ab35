"""The alias table's moves. tests/test_model.py holds that it reproduces the distribution."""

import numpy as np
import pytest

from c2v.sampler import AliasSampler, column_heights


@pytest.mark.parametrize("alpha", [0, 0.3, 0.75, 1])
def test_reported_moves_rebuild_the_table_and_change_no_draw(alpha):
    counts = np.random.default_rng(0).zipf(1.5, 200)
    moves = []
    watched = AliasSampler(counts, alpha, on_move=lambda *move: moves.append(move))
    heights = column_heights(counts, alpha)
    for giver, taker, moved in moves:
        heights[giver] -= moved
        assert heights[taker] + moved == pytest.approx(1)
        assert watched.alias[taker] == giver
    assert len({taker for _, taker, _ in moves}) == len(moves)
    assert heights == pytest.approx(watched.keep)
    assert (watched.draw(1000) == AliasSampler(counts, alpha).draw(1000)).all()


def test_a_seed_gives_the_draws_that_saved_runs_resume_with():
    assert AliasSampler([0, 5, 1, 40, 9], seed=3).draw(12).tolist() == [
        3,
        3,
        3,
        1,
        3,
        3,
        3,
        4,
        3,
        3,
        1,
        4,
    ]
