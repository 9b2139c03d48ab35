"""Adding a model from a zip file, and deleting one."""

import itertools
import unicodedata
from pathlib import Path

import regex
import streamlit as st

from c2v import catalogue
from c2v.errors import C2VError, quoted
from c2v.store import names, storage
from c2v.ui import box, deleting, shell, show, uploads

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
            placeholder = suggested or "The file's own"
            typed = box.draw(
                "Name", "new_name", linked=False, labelled=True, placeholder=placeholder
            )
            clicked = st.button("Add", type="primary", disabled=not upload)
        if clicked and upload:
            name = typed.strip() or suggested
            with st.spinner("Checking the model"):
                catalogue.install(name, upload.content)
            uploads.forget("model_zip")
            show.later(f"Added {quoted(name)}. The other pages now use it.")
            shell.go("models", model=name, new_name=None)


def deletion(name: str) -> None:
    """Draw the button that deletes an added model, and no later one that takes its name."""
    folder = names.imports_folder() / name
    stamp = _stamp(folder)

    def delete() -> None:
        if _stamp(folder) != stamp:
            raise C2VError(
                f"The model {quoted(name)} was deleted or replaced elsewhere, so nothing was done."
            )
        storage.remove(folder)
        shell.forget(name)
        show.later(f"Deleted {quoted(name)}.")

    deleting.button("Delete", f"{name}_{stamp}", f"The model {quoted(name)}", delete)


def _stamp(folder: Path) -> int | None:
    return folder.stat().st_mtime_ns if folder.exists() else None
