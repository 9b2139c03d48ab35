"""Part 2: the sentence in two orders, as context2vec and the average of word vectors see it."""

import random
from typing import Any

import streamlit as st

from c2v.api import Model
from c2v.lessons import order
from c2v.lessons.order import Order
from c2v.text.tokeniser import is_word
from c2v.ui import held
from c2v.ui.how import picture
from c2v.ui.how.scene import Scene

_ANSWERS = 5


def part(scene: Scene) -> None:
    as_typed = tuple(range(len(scene.tokens)))
    movable = [p for p in as_typed if p != scene.query.place and is_word(scene.tokens[p])]
    if len(movable) < 2:
        st.info("Order needs at least two words beside the blank. Type a longer sentence.")
        return
    current = _current(scene, movable)

    def reorder(click: str | list[int]) -> None:
        """Take "shuffle", or the two places to swap."""
        if isinstance(click, str):
            new = order.shuffled(as_typed, movable, random.Random())
        else:
            # A click can come late, from the picture of a longer sentence.
            places = [place for place in as_typed if place in click]
            new = order.swapped(current, *places) if len(places) == 2 else current
        held.put("order", new, of=scene.key())

    # Over the whole sentence. With a window, a word that left it would change the average.
    baseline = scene.model.baseline(window=None)
    data = {
        "first": _tokens(scene, as_typed, current),
        "second": _tokens(scene, current, current),
        "contests": [
            _contest(scene, scene.model, current)
            | {"kind": "own", "name": "context2vec", "about": "Each word's chance"},
            _contest(scene, baseline, current)
            | {"kind": "baseline", "name": "word2vec average", "about": "Nearness, up to 1"},
        ],
    }
    picture.draw("order", data, reorder)
    st.markdown(
        "The older way to describe a context is to average its words' vectors. An average is the "
        "same in any order, so its answers cannot change, to the last digit. context2vec reads the "
        "words in turn, so to it a new order is a new sentence."
    )
    picture.formula(
        [r"c_{\text{average}} = \frac{\sum_{j \ne i} a_j\, v_j}{\sum_{j \ne i} a_j}"],
        "$v_j$ is the vector of word $j$, and $a_j$ a weight that is larger for a rarer word. "
        "Neither depends on where the word stands. The sum runs over the whole sentence: with a "
        "window, a word that moved out of it would change the average. Nearness is the cosine.",
        "The paper calls this baseline AWE. It is in `c2v/inference/baseline.py`.",
    )


def _current(scene: Scene, movable: list[int]) -> Order:
    """The order that the visitor made, or for a new sentence, its most telling swap."""
    made: Order = held.get("order", (), of=scene.key())
    return made or order.telling_swap(scene.model.encoder, scene.query, movable)


def _tokens(scene: Scene, shown: Order, current: Order) -> list[dict[str, Any]]:
    return [
        {"text": scene.tokens[p], "blank": p == scene.query.place, "moved": current[p] != p}
        for p in shown
    ]


def _contest(scene: Scene, model: Model, current: Order) -> dict[str, Any]:
    """A model's answers to both orders. Whether they are the same is found, not assumed."""
    first = order.answers(model.engine, scene.query, _ANSWERS)
    reordered = order.reordered(scene.query, current)
    second = order.answers(model.engine, reordered, _ANSWERS)
    cosines = model is not scene.model
    return {
        "first": picture.ranking(model, scene.query, first, cosines),
        "second": picture.ranking(model, reordered, second, cosines),
        "same": first == second,
    }
