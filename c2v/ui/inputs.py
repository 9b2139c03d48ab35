"""Widgets that several pages share."""

import io
from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from c2v.api import Model
from c2v.errors import MAX_UNPACKED_BYTES, MAX_UPLOAD_BYTES, C2VError
from c2v.inference import codec as reader
from c2v.readers.files import SUFFIXES, TABLE_SUFFIXES, Budget, unpack
from c2v.store import names
from c2v.ui import shell, show

# For a widget whose value belongs in a link, and for one that only outlasts a change of page.
LINKED: dict[str, Any] = {"bind": "query-params", "persist_state": "session"}
KEPT: dict[str, Any] = {"persist_state": "session"}

_AVERAGE = "Average of word vectors (AWE)"
_WINDOWS = {"5 words": 5, "2 words": 2, "Sentence": None}


def view(options: Sequence[str], key: str) -> str:
    chosen = st.segmented_control(
        "View",
        options,
        default=options[0],
        required=True,
        key=key,
        label_visibility="collapsed",
        **LINKED,
    )
    return chosen or options[0]


def sentence(label: str, example: str, key: str, widget: Callable[..., Any] = st.text_input) -> str:
    """A box that opens on an example, and takes over a sentence typed on another page."""
    state, seen = st.session_state, f"_{key}_seen"
    if (carried := state.get("_carried")) and carried != state.get(seen):
        state[key] = carried
    typed = str(widget(label, example, key=key, **LINKED))
    if typed != example or carried:
        state["_carried"] = state[seen] = typed.strip().split("\n")[0]
    return typed


def pick(label: str, options: Sequence[str], key: str, on_pick: Callable[[int], object]) -> None:
    """A row of choices that act at once, like buttons."""

    def picked() -> None:
        index, st.session_state[key] = st.session_state[key], None
        if index is not None:
            on_pick(index)

    def name(index: int) -> str:
        return show.plain(options[index])

    st.pills(label, range(len(options)), format_func=name, key=key, on_change=picked, wrap=True)


def examples(options: Sequence[str], key: str) -> None:
    """Examples that a click puts into the widget with this key."""
    pick("Examples", options, f"_{key}_example", lambda index: writer(key)(options[index]))


def writer(key: str) -> Callable[[str], object]:
    """For callbacks: a function that puts a text in the widget with this key."""
    return lambda text: st.session_state.update({key: text})


def rival(model: Model) -> Model | None:
    """One switch that brings in the baseline, or another model."""
    about = "See the paper's baseline, or another model, answer the same question."
    if not st.toggle("Side by side with a baseline", key="versus", help=about, **LINKED):
        return None
    with st.container(horizontal=True, vertical_alignment="bottom"), show.errors():
        others = [_AVERAGE, *(name for name in names.models() if name != model.name)]
        other = st.selectbox("With", others, key="rival", width=280, **LINKED)
        if other != _AVERAGE:
            return shell.load(other)
        window = st.selectbox("Over", _WINDOWS, key="window", width=140, **LINKED)
        weighted = st.toggle("Weight rare words", True, key="weighted", **LINKED)
        return model.baseline(_WINDOWS[window], weighted)


def side_by_side(model: Model, other: Model | None, draw: Callable[[Model, str], object]) -> None:
    """Draw one model's answer, or two in columns. `draw` also gets a key for its widgets."""
    if other is None:
        draw(model, "own")
        return
    for column, one, key in zip(st.columns(2), (model, other), ("own", "other"), strict=True):
        with column, show.errors(stop=False):
            st.markdown(f"**{show.plain(one.name)}**")
            draw(one, key)


def text_files(key: str) -> tuple[list[Any], str | None]:
    """Uploaded files, and if any is a table, the column that holds its text."""
    kinds = [suffix[1:] for suffix in SUFFIXES]
    files = st.file_uploader("Text files, tables or archives", kinds, True, key=key) or []
    if sum(file.size for file in files) > MAX_UPLOAD_BYTES:
        raise C2VError(
            f"The files together are past the limit of {MAX_UPLOAD_BYTES // 2**20} MB. "
            "Upload fewer, or use the command c2v train, which has no limit."
        )
    columns: dict[str, None] = {}
    for file in files:
        for document in unpack(file.name, io.BytesIO(file.getvalue()), Budget(MAX_UNPACKED_BYTES)):
            if document.suffix in TABLE_SUFFIXES:
                columns |= dict.fromkeys(reader.columns(document))
    if not columns:
        return files, None
    usual = (i for i, name in enumerate(columns) if name.lower() in reader.USUAL_COLUMNS)
    return files, st.selectbox("The column that holds the text", columns, next(usual, 0))
