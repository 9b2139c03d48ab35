"""What surrounds every page: the menu, the heading and the choice of model."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import streamlit as st
import torch

import c2v
from c2v import checkpoint
from c2v.api import Model
from c2v.errors import quoted
from c2v.store import names, storage
from c2v.ui import show
from c2v.ui.memo import Memo

# Each page's file in pages/, with its title and its icon.
_PAGES = {
    "fill": ("Fill", "edit_note"),
    "how": ("How it works", "school"),
    "score": ("Score", "leaderboard"),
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


def read_only() -> bool:
    """Whether this server forbids training, deleting and adding models."""
    return os.getenv("C2V_READ_ONLY", "").strip().lower() not in ("", "0", "false", "no", "off")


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
    torch.set_num_threads(1)  # more collapse when a job or another visitor holds a core
    # Before the menu, or the browser would fetch the page's Material icon from Google.
    st.set_page_config(page_icon=_ICON, layout="wide")
    st.session_state["_in_shell"] = True
    # The first page lives at the root. This hidden twin lets /fill find it too.
    twin = st.Page(_FOLDER / "fill.py", title="Fill", url_path="fill", visibility="hidden")
    chosen = st.navigation([*map(page, _PAGES), twin], position="top")
    st.set_page_config(f"{chosen.title} · c2v")
    st.logo(_LOGO, size="large")
    st.html(f"<style>{_STYLE}</style>")
    with show.errors():
        chosen.run()


def begin(title: str, about: str, *, picker: bool = True) -> None:
    """Draw a page's heading: its title, one line about it, and the choice of model if it uses one.

    This is each page's first call.
    """
    if "_in_shell" not in st.session_state:  # a cold link to a page skips app.py
        run()
        st.stop()
    st.session_state.update(st.session_state.pop("_next_values", {}))
    models = list(names.models())
    gone = missing("model", models)
    if gone:
        st.session_state["model"] = names.BUNDLED
    elif "model" not in st.session_state and "model" in st.query_params:
        st.session_state["model"] = st.query_params["model"]  # for a page without the picker
    # One container, so that what follows keeps its place, and a box its focus, if a note comes.
    with st.container():
        with st.container(horizontal=True, vertical_alignment="center", key="heading"):
            st.title(title, anchor=False, width="content")
            st.caption(about)
            if picker:
                _picker(models)
        if gone:
            st.warning(gone_note(gone, names.BUNDLED), icon=":material/link_off:")


def _picker(models: Sequence[str]) -> None:
    st.selectbox(
        "Model",
        models,
        key="model",
        width=190,
        icon=":material/network_intelligence:",
        label_visibility="collapsed",
        bind="query-params",
        persist_state="session",
    )


def missing(key: str, options: Sequence[str]) -> str | None:
    """Return what a link or an earlier click chose for a widget, if that is no longer an option.

    Call it before the widget is drawn, which falls back on its first option in silence.
    """
    asked = st.session_state.get(key) or st.query_params.get(key)
    return asked if asked and asked not in options else None


def gone_note(name: str, stand_in: str) -> str:
    """Say, in Markdown, that a model is not there, and what takes its place."""
    return show.plain(
        f"The model {quoted(name)} has been deleted, or was never on this server. "
        f"{stand_in} takes its place."
    )


def go(name: str, **values: str) -> None:
    """Open a page with these widgets set. One that is already drawn cannot be set directly."""
    st.session_state["_next_values"] = values | {"_carrier": ""}
    # A change of page empties the address, and a reload would then lose the model.
    chosen = values.get("model") or model_name()
    st.switch_page(page(name), query_params={} if chosen == names.BUNDLED else {"model": chosen})


def model_name() -> str:
    """Return the name of the chosen model."""
    return st.session_state.get("model") or names.BUNDLED


def model() -> Model:
    """Return the chosen model. If it cannot be loaded, the page says why and ends."""
    with show.errors():
        return load(model_name())


def load(name: str, memo: Memo[Model] = _models) -> Model:
    """Load a model by name, so that no page takes a path. One saved again is read again."""
    folder = names.models().get(name)
    if folder is None:
        raise c2v.C2VError("That model has been deleted. Choose another.")
    files = [folder / file for file in checkpoint.FILES]
    version = tuple(file.stat().st_mtime_ns for file in files if file.exists())
    return memo.get((folder, version), lambda: c2v.load(name))
