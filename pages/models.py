"""Models: what there is to choose from, and how good each is."""

import streamlit as st

from c2v import catalogue
from c2v.evaluation import card
from c2v.ui import hosting, shell, show
from c2v.ui.models import bert, cards, changes, own_test, results

shell.begin("Models", "What each model on this server knows, and how good it is.", picker=False)
entries = catalogue.entries()
bundled, *others = entries

with cards.heading(bundled):
    with st.container(horizontal=True, vertical_alignment="center"):
        if bundled.problem:
            st.error(show.plain(bundled.problem))
        else:
            about = f"A model of today's English. {cards.description(bundled)}"
            st.markdown(show.plain(about), width="stretch")
        with st.container(width="content"):
            cards.actions(bundled)
    results.draw()

with st.grid(3, min_column_width=320):
    for entry in others:
        cards.draw(entry)
    bert.card()
    if not hosting.read_only():
        changes.addition()

own_test.card()

with st.expander(f"Every result of {bundled.name}, as a table"):
    with st.container(key="scrolling-table"):
        st.markdown(card.results_table())
    st.caption(card.RESULTS_NOTE)
with st.expander(f"The card of {bundled.name}: its text, credits, limits and biases"):
    st.markdown(card.text())
with st.expander("Every model's sizes and settings"):
    show.table(map(catalogue.summary, entries), words="localized", tokens="compact")
    details = {
        entry.name: {"settings": entry.settings, "origin": entry.origin} for entry in entries
    }
    st.json(details, expanded=1)
