"""The list of a word's labels, and the buttons that download, load and delete labels."""

import functools
from collections.abc import Sequence

import streamlit as st

from c2v.errors import quoted
from c2v.explore import senses
from c2v.explore.passages import Use
from c2v.ui import held, inputs, show, uploads
from c2v.ui.explore import label_store, lines, map_view
from c2v.ui.explore.label_store import Origin
from c2v.ui.explore.labelling import LOADED, OWN

_LISTED = 50
_PROBLEMS_NAMED = 10


def draw(word: str, forms: Sequence[str]) -> None:
    store = label_store.of_visitor()
    with st.expander("Labels", icon=":material/label:"):
        st.caption(
            "Select a few uses of each sense, and name it. Under “Colour by my labels”, every "
            "other use takes the sense of its nearest labelled one. Your labels and names stay "
            "in this browser, and no other visitor sees them."
        )
        own = store.labels(Origin.OWN, forms)
        if own:
            uses = [Use.unmarked(sentence) for sentence in own]
            lines.draw(
                uses, range(len(own))[-_LISTED:], "labels", notes=dict(enumerate(own.values()))
            )
        if len(own) > _LISTED:
            st.caption(f"The last {_LISTED} of this word's {len(own):,} labels.")
        _buttons(Origin.OWN, OWN, f"of {quoted(word)}", forms)
        with show.errors(stop=False):
            _load()
        _buttons(Origin.LOADED, LOADED, "of all words", None)


def _buttons(origin: Origin, name: str, which: str, words: Sequence[str] | None) -> None:
    store = label_store.of_visitor()
    every = store.labels(origin)
    with st.container(horizontal=True, vertical_alignment="center"):
        if every:
            inputs.download(
                f"Download all {len(every):,} {name.removeprefix('my ')}",
                lambda: senses.write_labels(every),
                "labels.csv",
                icon=":material/download:",
            )
        if every and origin == Origin.LOADED:
            st.button("Make them my own", on_click=store.adopt_loaded)
        if store.labels(origin, words):
            label = show.plain(f"Delete {name} {which}")
            st.button(label, icon=":material/delete:", on_click=store.clear, args=(origin, words))
        if origin == Origin.OWN and store.can_undo:
            st.button("Undo", "undo_below", on_click=store.undo)


def _load() -> None:
    upload = uploads.one_file("Load labels", ["csv", "tsv", "txt", "xlsx"], "labels_file")
    if not upload:
        return
    encoding = uploads.encoding_box("labels_file")
    read = functools.partial(senses.read_labels, upload.name, upload.content, encoding)
    loaded, problems = uploads.read((upload.id, encoding), read)
    if not held.get("labels loaded", False, of=(upload.id, encoding)):
        uses = {Use.unmarked(marked): name for marked, name in loaded.items()}
        label_store.of_visitor().put(Origin.LOADED, uses)
        held.put("labels loaded", True, of=(upload.id, encoding))
        map_view.recolour(LOADED)
        st.rerun()
    st.caption(f"Loaded {len(loaded):,} labels, each for the word in its brackets.")
    if problems:
        more = len(problems) - _PROBLEMS_NAMED
        named = problems[:_PROBLEMS_NAMED] + [f"{more:,} more rows were left out."] * (more > 0)
        st.warning("  \n".join(map(show.plain, named)))
