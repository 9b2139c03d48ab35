"""A sentence's words in another order, and what an engine answers to each order."""

import itertools
import random
from collections.abc import Sequence

import numpy as np

from c2v.backend.arrays import best, unit
from c2v.inference.encoder import Encoder
from c2v.inference.engine import Engine
from c2v.text.sentence import Query

Order = tuple[int, ...]  # for each place of the new sentence, the place that its word came from

_NEAREST_WORDS = 6  # to the blank, among which the most telling swap is sought


def reordered(query: Query, order: Order) -> Query:
    """The query with its words, and its blank, in that order."""
    return Query([query.words[place] for place in order], order.index(query.place))


def swapped(order: Order, first: int, second: int) -> Order:
    """The order with the words at two of its places exchanged."""
    places = list(order)
    places[first] = order[second]
    places[second] = order[first]
    return tuple(places)


def shuffled(order: Order, movable: Sequence[int], rng: random.Random) -> Order:
    """The order with every word at the `movable` places sent to another of them."""
    ring = rng.sample(movable, len(movable))
    places = list(order)
    for place, following in zip(ring, ring[1:] + ring[:1], strict=True):
        places[following] = order[place]
    return tuple(places)


def telling_swap(encoder: Encoder, query: Query, movable: Sequence[int]) -> Order:
    """The swap of two words near the blank that turns the context furthest."""
    as_typed = tuple(range(len(query.words)))
    nearest = sorted(movable, key=lambda place: abs(place - query.place))[:_NEAREST_WORDS]
    orders = [as_typed, *(swapped(as_typed, *pair) for pair in itertools.combinations(nearest, 2))]
    contexts = unit(encoder.contexts([reordered(query, order) for order in orders]))
    return orders[int((contexts @ contexts[0]).argmin())]


def answers(engine: Engine, query: Query, top_k: int) -> dict[int, float]:
    """The best words' probabilities, or their cosines if the engine has none, best first."""
    scores = engine.slot_scores([query])[0]
    engine.mask(scores, query.words)
    shown = np.exp(scores) if engine.calibrated else scores
    return {word: float(shown[word]) for word in best(scores, top_k, engine.vocab.offensive)}
