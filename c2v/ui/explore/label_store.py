"""A visitor's labels. The browser keeps them, so they outlast a reload and reach no one else.

The page sends the browser each change. The browser saves it and answers with all that it holds, so
two tabs never overwrite each other's work.
"""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import Any

import streamlit as st

from c2v.explore.passages import Use
from c2v.explore.points import text_of
from c2v.text.tokeniser import LATEST
from c2v.ui import components

Change = tuple[str, str]  # a key, and its new label, which is empty if it has gone


class Origin(StrEnum):
    OWN = "own"
    LOADED = "loaded"


class LabelStore:
    """Each label's key is its origin, its word and its marked sentence, with tabs between."""

    def __init__(self) -> None:
        self.is_restored = False
        self.is_unsaved = False  # the browser has refused to keep them
        self._labels: dict[str, str] = {}
        self._unsent: list[Change] = []
        self._saved = 0  # how many changes came before the unsent ones

    def labels(self, origin: Origin, words: Iterable[str] | None = None) -> dict[str, str]:
        """The label of each marked sentence, of all words or of some."""
        starts = (f"{origin}\t",) if words is None else tuple(f"{origin}\t{w}\t" for w in words)
        pairs = self._labels.items()
        return {key.split("\t", 2)[2]: label for key, label in pairs if key.startswith(starts)}

    def put(self, origin: Origin, labels: Mapping[Use, str]) -> None:
        """Label some uses. An empty label takes one away."""
        changes = [
            (f"{origin}\t{''.join(LATEST.words(use.word))}\t{text_of(use)}", label)
            for use, label in labels.items()
        ]
        self._change(changes)

    def clear(self, origin: Origin, words: Iterable[str] | None = None) -> None:
        """Take away the labels of all words, or of some."""
        gone = self.labels(origin, words)
        keys = (key for key in self._labels if key.startswith(f"{origin}\t"))
        self._change([(key, "") for key in keys if key.split("\t", 2)[2] in gone])

    def adopt_loaded(self) -> None:
        """Make the loaded labels the visitor's own, but for sentences that have an own label."""
        keys = [key for key in self._labels if key.startswith(f"{Origin.LOADED}\t")]
        own = {Origin.OWN + key.removeprefix(Origin.LOADED): self._labels[key] for key in keys}
        self._change([(key, label) for key, label in own.items() if key not in self._labels])
        self.clear(Origin.LOADED)

    def sync(self) -> None:
        """Draw the script that talks to the browser's storage."""
        data = {
            "changes": self._unsent,
            "count": self._saved + len(self._unsent),
            "restored": self.is_restored,
        }
        components.mount(__file__, "label_store", data, on_message=self._answered)

    def _change(self, changes: list[Change]) -> None:
        self._unsent += changes
        self._apply(changes)

    def _apply(self, changes: list[Change]) -> None:
        merged = self._labels | dict(changes)
        self._labels = {key: label for key, label in merged.items() if label}

    def _answered(self, answer: dict[str, Any]) -> None:
        self.is_restored = True
        self.is_unsaved = answer["refused"]
        if answer["count"] < self._saved:  # a late answer to an older question
            return
        if not self.is_unsaved:
            self._unsent = self._unsent[answer["count"] - self._saved :]
            self._saved = answer["count"]
        self._labels = {
            key: label
            for key, label in answer["labels"].items()
            if key.count("\t") == 2 and isinstance(label, str)
        }
        self._apply(self._unsent)


def of_visitor() -> LabelStore:
    store: LabelStore = st.session_state.setdefault("_label_store", LabelStore())
    return store
