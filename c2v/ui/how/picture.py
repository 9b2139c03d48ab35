"""Drawing one of the page's pictures, and the few sentences that go with it."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import streamlit as st

from c2v.api import Model
from c2v.text.sentence import Query
from c2v.ui import charts, components

_FOLDER = Path(__file__).with_name("pictures")


def draw(
    name: str, data: Mapping[str, Any], on_click: Callable[[Any], object] | None = None
) -> None:
    """Show the picture of this name. `on_click` gets what its script sends as "clicked"."""
    components.mount(_FOLDER / name, f"_how_{name}_picture", data, on_click)


def ranking(
    model: Model, query: Query, scores: Mapping[int, float], cosines: bool = False
) -> list[Any]:
    """The rows of a slot's ranked list of words, from their probabilities or their cosines."""
    words = model.vocab.words
    following = "".join(query.words[query.place + 1 : query.place + 2])
    return [
        {
            "id": word,
            "word": model.codec.spelt(words[word], following),
            "shown": f"{score:.3f}" if cosines else charts.percent(score),
            "bar": score,
        }
        for word, score in scores.items()
    ]


def formula(latex: list[str], legend: str, source: str) -> None:
    """The mathematics and the source files, folded away."""
    with st.expander("The formula, and where it is in the code", icon=":material/function:"):
        for line in latex:
            st.latex(line)
        st.markdown(legend)
        st.markdown(source)
