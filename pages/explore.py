"""Explore: an atlas of the words, the senses of a word, and maps of contexts."""

import streamlit as st

from c2v.ui import background, chosen, inputs, shell, show
from c2v.ui.explore import compare_view, label_store, map_view, sense_view, texts, views
from c2v.ui.explore.atlas import view as atlas_view

VIEWS = ("Atlas", views.AROUND_A_BLANK, "Senses of a word", "Compare")
ATLAS, AROUND, SENSES, COMPARE = VIEWS

shell.begin("Explore", "Contexts and words share one space. Near points are alike in meaning.")
model = shell.model()
background.awaited().clear()

if not chosen.get("view", "") and {"around", "corpus"} & set(st.query_params):
    chosen.put(view=AROUND)  # its earlier links name no view

with st.container(horizontal=True, vertical_alignment="center"):
    view = inputs.tabs("View", VIEWS, "view")
    is_closer = chosen.get("view", "") == views.NEIGHBOURHOOD
    if is_closer:
        st.button("Back to the atlas", on_click=chosen.put, kwargs={"view": None})
    kind = texts.choice() if view != ATLAS else texts.TextChoice.EVERYDAY
    by_baseline = (is_closer or view in (AROUND, SENSES)) and map_view.baseline_switch()
    status = st.container(width=300)

with st.container(), show.errors(stop=False):
    if view == AROUND:
        views.around(model, kind, by_baseline)
    elif view == SENSES:
        sense_view.draw(model, kind, by_baseline)
    elif view == COMPARE:
        compare_view.draw(model, kind)
    elif is_closer:
        views.words(model, by_baseline)
    else:
        atlas_view.draw(model)

label_store.of_visitor().end_step()
with status:
    background.follow()
