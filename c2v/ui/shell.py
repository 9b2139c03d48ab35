"""What surrounds every page: the menu, the heading and the choice of model."""

import contextlib
import os
from collections.abc import Sequence
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import streamlit as st
import threadpoolctl

import c2v
from c2v import checkpoint
from c2v.api import HUGGING_FACE, Model
from c2v.errors import quoted
from c2v.store import names, rivals, storage
from c2v.ui import chosen, components, deleting, show
from c2v.ui.memo import Memo

# Each page's file in pages/, with its title and its icon.
_PAGES = {
    "fill": ("Fill", "edit_note"),
    "how": ("How it works", "school"),
    "score": ("Score", "leaderboard"),
    "exercises": ("Exercises", "assignment"),
    "explore": ("Explore", "scatter_plot"),
    "train": ("Train", "model_training"),
    "models": ("Models", "inventory_2"),
}
_FOLDER = storage.APP_FOLDER / "pages"
_LOGO, _ICON, _STYLE = (
    Path(__file__).with_name(name).read_text(encoding="utf-8")
    for name in ("logo.svg", "icon.svg", "frame.css")
)
_models: Memo[Model] = Memo(4)
_in_shell = ContextVar("in_shell", default=False)

# Threads inside one product collapse when a job or another visitor holds a core.
threadpoolctl.threadpool_limits(1)
os.environ["OMP_NUM_THREADS"] = "1"  # for PyTorch, which is loaded later if at all


def page(name: str) -> Any:
    """Return the page with this file's name, for a link to it."""
    title, icon = _PAGES[name]
    first = name == "fill"
    return st.Page(
        _FOLDER / f"{name}.py",
        title=title,
        icon=f":material/{icon}:",
        url_path="home" if first else name,
        default=first,
    )


def run() -> None:
    """Draw the menu, and run the chosen page."""
    # Before the menu, or the browser would fetch the page's Material icon from Google.
    st.set_page_config(page_icon=_ICON, layout="wide")
    # The first page lives at the root. This hidden twin lets /fill find it too.
    twin = st.Page(_FOLDER / "fill.py", title="Fill", url_path="fill", visibility="hidden")
    opened = st.navigation([*map(page, _PAGES), twin], position="top")
    st.set_page_config(f"{opened.title} · c2v")
    st.logo(_LOGO, size="large")
    st.html(f"<style>{_STYLE}</style>")
    components.mount(__file__, "menu", {})
    chosen.begin(opened.url_path)
    entry = _in_shell.set(True)
    try:
        with contextlib.suppress(show.PageEnd), show.errors():
            opened.run()
    finally:
        _in_shell.reset(entry)
    deleting.dialog()
    chosen.end()


def begin(title: str, about: str, *, picker: bool = True) -> None:
    """Draw a page's heading: its title, one line about it, and the choice of model if it uses one.

    This is each page's first call.
    """
    if not _in_shell.get():  # a cold link to a page skips app.py
        run()
        st.stop()
    models = list(names.models())
    gone = chosen.gone(chosen.MODEL, models)
    chosen.link(chosen.MODEL, names.BUNDLED)
    # One container, so that what follows keeps its place, and a box its focus, if a note comes.
    with st.container():
        with st.container(horizontal=True, vertical_alignment="center", key="heading"):
            st.title(title, anchor=False, width="content")
            st.caption(about)
            if picker:
                _picker(models)
        if gone:
            st.warning(gone_note(gone, names.BUNDLED), icon=":material/link_off:")
        show.news()


def _picker(models: Sequence[str]) -> None:
    name, key = chosen.widget(chosen.MODEL, names.BUNDLED, models.__contains__)
    st.selectbox(
        "Model",
        models,
        models.index(name),
        key=key,
        width=190,
        icon=":material/network_intelligence:",
        label_visibility="collapsed",
    )


def gone_note(name: str, stand_in: str) -> str:
    """Say, in Markdown, that a model is not there, and what takes its place."""
    return show.plain(
        f"The model {quoted(name)} has been deleted, or was never on this server. "
        f"{stand_in} takes its place."
    )


def go(name: str, **values: object) -> None:
    """Open the page with this file's name, with these choices."""
    chosen.go(page(name), **values)


def model_name() -> str:
    """Return the name of the chosen model."""
    return chosen.get(chosen.MODEL, "") or names.BUNDLED


def forget(name: str) -> None:
    """Go back to the bundled model, if the chosen one is this one, which has been deleted."""
    if model_name() == name:
        chosen.put(model=None)


def model() -> Model:
    """Return the chosen model. If it cannot be loaded, the page says why and ends."""
    with show.errors():
        return load(model_name())


def load(name: str, memo: Memo[Model] = _models) -> Model:
    """Load a model by name, so that no page takes a path. One saved again is read again."""
    folder = (rivals.added() | names.models()).get(name)
    if folder is None:
        raise c2v.C2VError("That model has been deleted. Choose another.")
    files = [folder / file for file in checkpoint.FILES]
    version = tuple(file.stat().st_mtime_ns for file in files if file.exists())

    def read() -> Model:
        model = c2v.load(name if name in names.models() else f"{HUGGING_FACE}{folder}")
        # So that no answer's time includes what is prepared only once.
        with contextlib.suppress(c2v.C2VError):
            model.fill("red [] wine")
        return model

    return memo.get((folder, version), read)
