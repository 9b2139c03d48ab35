"""Adding a model from a zip file, and deleting one."""

import itertools
import unicodedata

import regex
import streamlit as st

from c2v import catalogue
from c2v.errors import quoted
from c2v.store import names, storage
from c2v.ui import inputs, shell, show, uploads

_STEM_LETTERS = 45  # leaves room in a name for a number, in any script


def free_name(file_name: str) -> str:
    """Return a name that a model can take, as near to its file's as may be."""
    stem = unicodedata.normalize("NFC", file_name).rpartition(".")[0]
    stem = regex.sub(r"\s*\(\d+\)$", "", stem)  # a browser's mark on a second download
    words = regex.findall(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*", stem[:_STEM_LETTERS])
    stem = "-".join(words) or "model"
    choices = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return next(name for name in choices if not names.is_taken(name))


def addition() -> None:
    """Draw the card that adds a model."""
    with (
        st.card("Add a model", caption="From a zip file, as Download gives it"),
        show.errors(stop=False),
    ):
        upload = uploads.one_file("Zip file", ["zip"], "model_zip")
        suggested = free_name(upload.name) if upload else ""
        with st.container(horizontal=True, vertical_alignment="bottom"):
            typed = st.text_input(
                "Name", key="new_name", placeholder=suggested or "The file's own", **inputs.KEPT
            )
            clicked = st.button("Add", type="primary", disabled=not upload)
        if clicked and upload:
            name = typed.strip() or suggested
            with st.spinner("Checking the model"):
                catalogue.install(name, upload.content)
            uploads.forget("model_zip")
            news = f"Added {quoted(name)}. The other pages now use it."
            shell.go("models", model=name, new_name="", _news=news)


def deletion(name: str) -> None:
    """Draw the button that deletes an added model, once that is confirmed."""
    with st.popover("Delete", icon=":material/delete:"), show.errors(stop=False):
        if st.button("Yes, delete it for good", f"delete_{name}", type="primary"):
            storage.remove(names.imports_folder() / name)
            chosen = shell.model_name()
            model = names.BUNDLED if chosen == name else chosen
            shell.go("models", model=model, _news=f"Deleted {quoted(name)}.")


def news() -> None:
    """Say what was just added or deleted."""
    with st.container():
        if text := st.session_state.pop("_news", ""):
            st.success(show.plain(text), icon=":material/check_circle:")
            st.toast(show.plain(text), icon=":material/check_circle:")  # the page may be scrolled
