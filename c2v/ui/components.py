"""c2v's own small components. Each is a module with a .js file of its name, and most a .css.

A script defines `mounted`, which components.js calls with each new data. It has two ways to speak.
A click is the trigger "clicked", which Streamlit drops if another action follows at once. What must
not be lost is a message, by `say`: it stays in the state "messages", which comes with every action.
"""

import functools
import itertools
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal

import streamlit as st

from c2v.ui import held, show

OnMessage = Callable[[dict[str, Any]], object]
_stamps = itertools.count(int(time.time() * 1e6))  # so that they also rise through a restart


def mount(
    module_file: str | Path,
    key: str,
    data: Mapping[str, Any],
    on_click: Callable[[Any], object] | None = None,
    on_message: OnMessage | None = None,
    width: int | Literal["stretch"] = "stretch",
) -> None:
    """Draw a module's component. The files `shared.js` and `shared.css` beside it come first."""
    path = Path(module_file)
    if on_message:
        _receivers()[key] = on_message

    @show.errors(stop=False)
    def clicked() -> None:
        value = (held.in_widget(key) or {}).get("clicked")  # the component may have gone
        if on_click and value is not None:
            on_click(value)

    stamp = held.get(f"stamp {key}", 0, of=data) or next(_stamps)
    held.put(f"stamp {key}", stamp, of=data)
    component = st.components.v2.component(
        f"c2v_{path.parent.name}_{path.stem}",
        css=_source(path.with_suffix(".css")),
        js=_source(path.with_suffix(".js")),
    )
    component(  # In a dict Streamlit would look for data frames, and import pandas to do so.
        key=key,
        data=[data, stamp],
        width=width,
        on_clicked_change=clicked,
        on_messages_change=lambda: None,
    )


def deliver() -> None:
    """Give each new message to the component that was last drawn."""
    for key, on_message in list(_receivers().items()):
        messages = held.in_widget(key, {}).get("messages") or ()
        delivered: set[float] = held.get(f"delivered {key}", set())
        for message in messages:
            if message["id"] not in delivered:
                with show.errors(stop=False):
                    on_message(message)
                delivered.add(message["id"])
        delivered &= {message["id"] for message in messages}


def _receivers() -> dict[str, OnMessage]:
    return held.get("receivers", {})


@functools.cache
def _source(path: Path) -> str | None:
    ending = Path(__file__).with_suffix(path.suffix)
    files = (file for file in (path.with_stem("shared"), path, ending) if file.exists())
    return "\n".join(file.read_text(encoding="utf-8") for file in files) or None
