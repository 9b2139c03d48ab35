"""Explore: the senses of a word, and maps of contexts and words."""

import streamlit as st

from c2v.ui import background, inputs, shell, show
from c2v.ui.explore import compare_view, map_view, sense_view, texts, views

AROUND, SENSES, COMPARE, WORDS = VIEWS = ("Around a blank", "Senses of a word", "Compare", "Words")

shell.begin("Explore", "Contexts and words share one space. Near points are alike in meaning.")
model = shell.model()
background.forget()

with st.container(horizontal=True, vertical_alignment="center"):
    view = inputs.tabs("View", VIEWS, "view")
    kind = texts.choice() if view != WORDS else texts.TextChoice.EVERYDAY
    by_baseline = view != COMPARE and map_view.baseline_switch()
    status = st.container(width=300)

with st.container(), show.errors(stop=False):
    if view == AROUND:
        views.around(model, kind, by_baseline)
    elif view == SENSES:
        sense_view.draw(model, kind, by_baseline)
    elif view == COMPARE:
        compare_view.draw(model, kind)
    else:
        views.words(model, by_baseline)

if view in (SENSES, COMPARE):
    sense_view.keep_labels()
with status:
    background.follow()
