"""Fill: the words that fit a blank."""

import streamlit as st

from c2v.ui import chosen, inputs, shell
from c2v.ui.fill import examples, options, views

shell.begin(
    "Fill a blank",
    "context2vec reads a sentence from both ends, and finds the word that fits in between.",
)
model = shell.model()
with st.container(horizontal=True, vertical_alignment="center"):
    view = inputs.tabs("View", examples.VIEWS, "mode")
    wanted = options.controls(model)
    models = inputs.line_up(model)
opening, pair = examples.row(model)

if view == examples.COMPARE_TWO:
    chosen.as_typed(lambda: views.compare_two(models, wanted, pair))
else:
    views.one_sentence(models, wanted, opening)
