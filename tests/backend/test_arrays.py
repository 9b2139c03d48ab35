import numpy as np

from c2v.backend.arrays import best, top


def test_best_keeps_equals_in_order_and_leaves_out_what_is_not_finite():
    scores = np.array([1, np.nan, 3, -np.inf, 3, 2, 3], np.float32)
    assert best(scores, 2) == [2, 4]
    assert best(scores, 99, without=[4]) == [2, 6, 5, 0]
    assert best(scores[:0], 3) == [] and scores[4] == 3


def test_top_takes_each_row_apart_and_no_more_than_it_has():
    places, values = top(np.array([[1, 3, 2], [6, 5, 4]], np.float32), 5)
    assert places.tolist() == [[1, 2, 0], [0, 1, 2]] and values.tolist() == [[3, 2, 1], [6, 5, 4]]
