"""Widgets that several pages share."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from c2v.api import Model
from c2v.errors import C2VError
from c2v.store import names
from c2v.ui import shell, show

# For a widget whose value belongs in a link, and for one that only outlasts a change of page.
LINKED: dict[str, Any] = {"bind": "query-params", "persist_state": "session"}
KEPT: dict[str, Any] = {"persist_state": "session"}

BLANK = "___"  # in a proportional font, [] looks like a missing glyph

_PAUSE = "100ms"  # in the typing, after which the text is sent
_AVERAGE = "Average of word vectors (AWE)"
_WINDOWS = {"5 words": 5, "2 words": 2, "Sentence": None}


class Settled(NamedTuple):
    text: str | None  # what was typed, or else the last text that would do, if there was one
    hint: str  # why what was typed will not do, or ""


def view(options: Sequence[str], key: str) -> str:
    """Draw the tabs of a page, and return the chosen one."""
    chosen = st.segmented_control(
        "View",
        options,
        default=options[0],
        required=True,
        key=key,
        label_visibility="collapsed",
        wrap=True,
        **LINKED,
    )
    return chosen or options[0]


def live(label: str, example: str, key: str, **options: Any) -> str:
    """Draw a one-line box whose text reaches the page as it is typed, and stands in the address.

    The box keeps the focus only while it keeps its place: always draw the same elements above it.
    """
    return str(
        st.text_input(label, example, key=key, live=_PAUSE, autocomplete="off", **LINKED | options)
    )


def download(label: str, make: Callable[[], str | bytes], name: str, **options: Any) -> None:
    """Draw a button for a file that is made when it is clicked.

    The click does not run the page anew, which could withdraw the file while it is fetched.
    """
    st.download_button(label, make, name, on_click="ignore", **options)


def enlarged(key: str) -> DeltaGenerator:
    """Return a container whose text box frame.css makes large."""
    return st.container(key=f"sentence-{key}")


def sentence(
    label: str,
    example: str,
    key: str,
    widget: Callable[..., Any] = live,
    **options: Any,
) -> str:
    """Draw a large box that opens on an example, and takes over a sentence from another page."""
    state = st.session_state
    seen = f"_{key}_seen"
    carried = state.get("_carried")
    # Only on arrival, or an interrupted run could write an old text over the typing.
    if carried and state.get("_carrier") != key and carried != state.get(seen):
        state[key] = carried
    state["_carrier"] = key
    with enlarged(key):
        typed = str(widget(label, example, key=key, **LINKED | options))
    if typed != example or carried:
        state["_carried"] = state[seen] = typed.strip().split("\n")[0]
    return typed


def settled(typed: str, key: str, check: Callable[[str], object]) -> Settled:
    """Fall back on the last text that passed `check`, while one that raises C2VError is typed."""
    last = f"_{key}_settled"
    try:
        check(typed)
    except C2VError as error:
        with contextlib.suppress(C2VError, KeyError):
            check(st.session_state[last])  # again, since the model may have changed
            return Settled(st.session_state[last], str(error))
        return Settled(None, str(error))
    st.session_state[last] = typed
    return Settled(typed, "")


def pick(
    label: str,
    options: Sequence[str],
    key: str,
    on_pick: Callable[[int], object],
    labelled: bool = True,
) -> None:
    """Draw a row of choices that act at once, like buttons."""

    @show.errors(stop=False)
    def picked() -> None:
        index = st.session_state[key]
        st.session_state[key] = None
        if index is not None:
            on_pick(index)

    st.pills(
        label,
        range(len(options)),
        format_func=lambda index: show.plain(options[index]),
        key=key,
        on_change=picked,
        wrap=True,
        label_visibility="visible" if labelled else "collapsed",
    )


def examples(options: Sequence[str] | Mapping[str, str], key: str) -> None:
    """Draw examples that a click puts into the widget with this key. A mapping gives them names."""
    texts = list(options.values() if isinstance(options, Mapping) else options)
    write = writer(key)
    pick("Examples", list(options), f"_{key}_example", lambda index: write(texts[index]), False)


def writer(key: str) -> Callable[[str], object]:
    """Return a function for callbacks, which puts a text in the widget with this key."""
    return lambda text: st.session_state.update({key: text})


def rival(model: Model) -> Model | None:
    """Draw a switch that brings in the baseline or another model, and return that if it is on."""
    about = "See the paper's baseline, or another model, answer the same question."
    if not st.toggle("Side by side with a baseline", key="versus", help=about, **LINKED):
        return None
    with st.container(horizontal=True, vertical_alignment="bottom"), show.errors():
        others = [_AVERAGE, *(name for name in names.models() if name != model.name)]
        gone = shell.missing("rival", others)
        other = st.selectbox("With", others, key="rival", width=280, **LINKED)
        if gone and gone != model.name:
            st.warning(shell.gone_note(gone, "The baseline"), icon=":material/link_off:")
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
