"""The prefixes of a batch's sentences, as a tree, so that an LSTM reads no more than it must.

An LSTM's state depends only on the words so far. Sentences that start alike share their first
states, and no state is needed past a sentence's last wanted place.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int64]


class PrefixTree(NamedTuple):
    """Node 0 is the empty prefix. The others follow in order of length."""

    words: Ids  # the last word of each node
    parents: Ids  # the node that is one word shorter
    levels: list[slice]  # the nodes of length 1, 2, and so on
    wanted: Ids  # the node of each wanted place


def prefix_tree(ids: Ids, places: Ids) -> PrefixTree:
    """The tree that reaches these places in `ids.flat`. `ids` is (length, batch)."""
    batch = ids.shape[1]
    is_wanted = np.zeros(ids.shape, bool)
    is_wanted.flat[places] = True
    needed = np.flatnonzero(np.logical_or.accumulate(is_wanted[::-1])[::-1])
    _, firsts, nodes = np.unique(
        _prefix_numbers(ids).flat[needed], return_index=True, return_inverse=True
    )
    ends = needed[firsts]  # for each node, a place at which its prefix ends

    node_before = np.zeros(ids.size + batch, np.int64)  # by place; the first row's is the root
    node_before[needed + batch] = 1 + nodes
    bounds = np.cumsum([1, *np.bincount(ends // batch)]).tolist()
    return PrefixTree(
        words=np.append(ids.flat[0], ids.flat[ends]),  # the root's word is never read
        parents=np.append(0, node_before[ends]),
        levels=list(map(slice, bounds[:-1], bounds[1:])),
        wanted=node_before[places + batch],
    )


def _prefix_numbers(ids: Ids) -> Ids:
    """A number for the prefix that ends at each place: equal for equals, and larger if longer."""
    order = np.lexsort(ids[::-1])  # sorted, sentences that start alike are neighbours
    in_order = ids[:, order]
    is_new = np.ones(ids.shape, bool)
    is_new[:, 1:] = np.logical_or.accumulate(in_order[:, 1:] != in_order[:, :-1])
    numbers = np.empty_like(ids)
    numbers[:, order] = is_new.cumsum().reshape(ids.shape)
    return numbers
