"""Fill: the words that fit a blank."""

import streamlit as st

from c2v.ui import inputs, shell
from c2v.ui.fill import examples, views

shell.begin(
    "Fill a blank",
    "context2vec reads a sentence from both ends, and finds the word that fits in between.",
)
model = shell.model()
with st.container(horizontal=True, horizontal_alignment="distribute"):
    view = inputs.tabs("View", examples.VIEWS, "mode")
    opening, pair = examples.row(model)

if view == examples.COMPARE_TWO:
    views.compare_two(model, pair)
else:
    views.one_sentence(model, opening)
