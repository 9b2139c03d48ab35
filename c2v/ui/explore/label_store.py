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
    NAME = "name"  # of the card that holds the sentence, and no label of the sentence itself


class LabelStore:
    """Each label's key is its origin, its word and its marked sentence, with tabs between."""

    def __init__(self) -> None:
        self.is_restored = False
        self.is_unsaved = False  # the browser has refused to keep them
        self._labels: dict[str, str] = {}
        self._unsent: list[Change] = []
        self._saved = 0  # how many changes came before the unsent ones
        self._steps: list[dict[str, str]] = [{}]  # for each run of the page, the labels it replaced

    @property
    def can_undo(self) -> bool:
        return any(self._steps)

    def labels(self, origin: Origin, words: Iterable[str] | None = None) -> dict[str, str]:
        """The label of each marked sentence, of all words or of some."""
        starts = (f"{origin}\t",) if words is None else tuple(f"{origin}\t{w}\t" for w in words)
        pairs = self._labels.items()
        return {key.split("\t", 2)[2]: label for key, label in pairs if key.startswith(starts)}

    def put(self, origin: Origin, labels: Mapping[Use, str]) -> None:
        """Label some uses. An empty label takes one away."""
        self._change(
            [(f"{origin}\t{word_of(use.word)}\t{text_of(use)}", labels[use]) for use in labels]
        )

    def undo(self) -> None:
        """Take back all that the visitor's last action changed."""
        steps = [*filter(None, self._steps)] or [{}]
        step = steps.pop()
        self._steps = [*steps, {}]
        self._unsent += step.items()
        self._apply(list(step.items()))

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
        self._steps = [*filter(None, self._steps), {}]
        data = {
            "changes": self._unsent,
            "count": self._saved + len(self._unsent),
            "restored": self.is_restored,
        }
        components.mount(__file__, "label_store", data, on_message=self._answered)

    def _change(self, changes: list[Change]) -> None:
        for key, _ in changes:
            self._steps[-1].setdefault(key, self._labels.get(key, ""))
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


def word_of(written: str) -> str:
    """The word under which a use's label is kept."""
    return "".join(LATEST.words(written))


def of_visitor() -> LabelStore:
    store: LabelStore = st.session_state.setdefault("_label_store", LabelStore())
    return store
