"""The choice of score that the Score page's views share."""

import streamlit as st

from c2v.api import Model
from c2v.settings import Method
from c2v.ui import inputs

ABOUT = {
    Method.SENTENCE.value: "How well every word of the sentence fits with the candidate in place.",
    Method.PROBABILITY.value: "The candidate's chance among all the words that the model knows.",
    Method.COSINE.value: "How near the candidate's vector lies to the context's, as in the paper.",
}


def choose() -> str:
    """Draw the choice of method with a line about it, and return the chosen one."""
    method = inputs.one_of("Score by", ABOUT, "by", st.radio, horizontal=True)
    st.caption(ABOUT[method])
    return method


def used_by(model: Model, method: str) -> str:
    """Return the method that a model will use for the chosen one, and say so if it differs."""
    used = model.nearest_method(method)
    if used != method:
        st.caption(f"This model has no {method} score, so it scores by {used}.")
    return used
