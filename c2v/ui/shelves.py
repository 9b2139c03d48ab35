"""What the visitor's browser keeps: a few dicts, which a page changes as it would any other.

At the end of a run the browser is sent the changes. It saves them and answers with all that it
holds, so two tabs never overwrite each other's work. If an answer is lost, the next run asks again.
"""

import uuid
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from c2v.ui import components, held

NAMES = CHOICES, TAB, EDITS, LABELS = ("choices", "tab", "edits", "labels")
Shelf = dict[str, Any]  # among changes, None takes a key away

_REFUSED = "This browser will not keep your work. Download it before you reload or leave."


@dataclass
class _Storage:
    wanted: dict[str, Shelf] = field(default_factory=lambda: defaultdict(dict))
    saved: dict[str, Shelf] = field(default_factory=lambda: defaultdict(dict))
    has_answered: bool = False
    has_refused: bool = False


def get(name: str) -> Shelf:
    """Return a shelf. Its values are replaced, and never changed in place."""
    return held.get("storage", _Storage()).wanted[name]


def sync(on_answer: Callable[[bool], object]) -> None:
    """Draw the script that saves the changes. `on_answer` learns whether it is the first answer."""
    storage = held.get("storage", _Storage())

    def answered(answer: dict[str, Any]) -> None:
        for name in NAMES:
            wanted = storage.wanted[name]
            known = _changed(storage.saved[name], answer["done"].get(name, {}))
            unsaved = _changes(known, wanted)
            storage.saved[name] = answer["held"][name]
            wanted.clear()
            wanted |= _changed(storage.saved[name], unsaved)
        on_answer(not storage.has_answered)
        storage.has_answered = True
        storage.has_refused = answer["refused"]

    changes = {name: _changes(storage.saved[name], storage.wanted[name]) for name in NAMES}
    data = {
        "changes": changes,
        "hasAnswered": storage.has_answered,
        "hasRefused": storage.has_refused,
        "run": uuid.uuid4().hex,
    }
    components.mount(__file__, "shelves", data, answered)
    if storage.has_refused and any(changes.values()):
        st.toast(_REFUSED)


def _changes(old: Shelf, new: Shelf) -> Shelf:
    return {key: new.get(key) for key in old | new if old.get(key) != new.get(key)}


def _changed(shelf: Shelf, changes: Shelf) -> Shelf:
    return {key: value for key, value in (shelf | changes).items() if value is not None}
