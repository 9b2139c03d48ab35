"""Models: what there is to choose from, how good it is, and how it works."""

import streamlit as st

from c2v import catalogue
from c2v.evaluation import card
from c2v.store import archive, names, storage
from c2v.ui import shell, show, watching

shell.begin("Models", "Every model on this server, and how the bundled one measures up.", wide=True)
entries = {entry.name: entry for entry in catalogue.entries()}
show.table(map(catalogue.summary, entries.values()), words="localized", tokens="compact")

entry = entries.get(st.session_state.get("model", ""), entries[names.BUNDLED])
with st.expander(f"Settings and text of {show.plain(entry.name)}, the chosen model"):
    if entry.problem:
        st.warning(show.plain(entry.problem))
    st.json({"settings": entry.settings, "origin": entry.origin}, expanded=2)
with st.container(horizontal=True):
    watching.download(entry.name)
    if not shell.read_only():
        with st.popover("Add a model", icon=":material/upload:"), show.errors(stop=False):
            upload = st.file_uploader("A zip file, as Download gives it", "zip")
            name = st.text_input("Name", upload.name.rpartition(".")[0] if upload else "")
            if st.button("Add", disabled=not upload) and upload:
                archive.install(name.strip(), upload.getvalue())
                shell.go("models", model=name.strip())
        if entry.source == "imported":
            with st.popover("Delete", icon=":material/delete:"):
                if st.button("Yes, delete it for good", type="primary"):
                    storage.remove(names.imports_folder() / entry.name)
                    st.rerun()

st.header("How good is the bundled model?", anchor=False)
with st.container(key="results"):
    st.html("<style>.st-key-results table { display: block; overflow-x: auto; }</style>")
    st.markdown(card.results_table())
st.caption(card.RESULTS_NOTE)
with st.expander("The model card: its text, credits, limits and biases"):
    st.markdown(card.text())

st.header("How it works", anchor=False)
left, right = st.columns(2, gap="large")
with left:
    st.markdown("**CBOW** averages the words, so their order is lost.")
    show.drawing("cbow")
with right:
    st.markdown("**context2vec** reads from each end, so order counts.")
    show.drawing("context2vec")
st.markdown(
    "Both learn by pulling a context towards the word that really filled it, and away from random "
    "words. A **language model** has another job: it sees only the words so far, and gives the "
    "next one's probability, so it can write text. These two see both sides, and what they make is "
    "a vector that can be compared with words and with other contexts."
)
