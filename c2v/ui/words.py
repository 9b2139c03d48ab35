"""Running text whose words can be clicked and shaded, which no native element offers."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import streamlit as st

_JS, _CSS = (
    Path(__file__).with_suffix(kind).read_text(encoding="utf-8") for kind in (".js", ".css")
)


class Word(NamedTuple):
    start: int
    end: int
    text: str | None = None  # shown in place of what was typed
    kind: str = ""  # answer, unknown or chosen
    hint: str = ""
    shade: float = 0.0  # from 0 to 1


def draw(
    text: str,
    words: Sequence[Word],
    key: str,
    on_click: Callable[[Word], object] | None = None,
    size: str = "large",
) -> None:
    """`words` are in order, and do not overlap."""
    pieces, done = [], 0
    gap = {"kind": "", "hint": "", "shade": 0, "value": None}
    for index, word in enumerate(words):
        shown = text[word.start : word.end] if word.text is None else word.text
        pieces.append(gap | {"text": text[done : word.start]})
        pieces.append(word._asdict() | {"text": shown, "value": index if on_click else None})
        done = word.end
    pieces.append(gap | {"text": text[done:]})

    def clicked() -> None:
        index = st.session_state[key].get("clicked")
        if on_click and index in range(len(words)):
            on_click(words[index])

    component = st.components.v2.component("c2v_words", html="<p></p>", css=_CSS, js=_JS)
    component(key=key, data={"pieces": pieces, "size": size}, on_clicked_change=clicked)
