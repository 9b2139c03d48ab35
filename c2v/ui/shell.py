"""What surrounds every page: the navigation, and the choice of model."""

import os
from typing import Any

import streamlit as st
import torch

import c2v
from c2v import checkpoint
from c2v.api import Model
from c2v.store import names, storage
from c2v.ui import show
from c2v.ui.memo import Memo

_PAGES = {
    "fill": "edit_note",
    "score": "leaderboard",
    "explore": "scatter_plot",
    "train": "model_training",
    "models": "inventory_2",
}
# Drawn here, since a browser would fetch a Material icon for its tab from Google.
_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">'
    '<path d="M6 2H3v12h3M10 2h3v12h-3" fill="none" stroke="#2A84C2" stroke-width="2"/></svg>'
)
_FOLDER = storage.APP_FOLDER / "pages"
_models: Memo[Model] = Memo(4)


def read_only() -> bool:
    return os.getenv("C2V_READ_ONLY", "").strip().lower() not in ("", "0", "false", "no", "off")


def _page(name: str) -> Any:
    first, icon = name == "fill", f":material/{_PAGES[name]}:"
    path = "home" if first else name
    return st.Page(
        _FOLDER / f"{name}.py", title=name.title(), icon=icon, url_path=path, default=first
    )


def run() -> None:
    torch.set_num_threads(1)  # more collapse when a job or another visitor holds a core
    st.set_page_config("c2v", _ICON)
    st.session_state["_in_shell"] = True
    # The first page lives at the root. This hidden twin lets /fill find it too.
    twin = st.Page(_FOLDER / "fill.py", title="Fill", url_path="fill", visibility="hidden")
    st.navigation([*map(_page, _PAGES), twin], position="top").run()


def begin(title: str, about: str, wide: bool = False) -> None:
    """Each page's first call."""
    if "_in_shell" not in st.session_state:  # a cold link to a page skips app.py
        run()
        st.stop()
    st.set_page_config(layout="wide" if wide else "centered")
    st.session_state.update(st.session_state.pop("_next_values", {}))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(title, anchor=False)
        st.selectbox(
            "Model",
            names.models(),
            key="model",
            width=200,
            bind="query-params",
            persist_state="session",
        )
    st.caption(about)


def go(page: str, **values: str) -> None:
    """Open a page with these widgets set. One that is already drawn cannot be set directly."""
    st.session_state["_next_values"] = values
    st.switch_page(_page(page))


def model() -> Model:
    """The chosen model. If it cannot be loaded, the page says why and ends."""
    with show.errors():
        return load(st.session_state.get("model") or names.BUNDLED)


def load(name: str, memo: Memo[Model] = _models) -> Model:
    """By name alone, so that no page takes a path. A model that was saved again is read again."""
    folder = names.models().get(name)
    if folder is None:
        raise c2v.C2VError("That model has been deleted. Choose another.")
    files = [folder / file for file in checkpoint.FILES]
    version = tuple(file.stat().st_mtime_ns for file in files if file.exists())
    return memo.get((folder, version), lambda: c2v.load(name))
