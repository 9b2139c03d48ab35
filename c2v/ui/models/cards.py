"""A card for each model: what it is in plain words, how good it is, and its buttons."""

import contextlib
import math

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from c2v import catalogue
from c2v.catalogue import Entry, Provenance
from c2v.errors import C2VError
from c2v.store import names
from c2v.training.running.runs import Run
from c2v.ui import hosting, inputs, ranking, shell, show
from c2v.ui.models import changes

_MAX_LOSS = 30  # far worse than a blind guess; an added model may say anything of itself
_SOURCES = {
    Provenance.BUNDLED: "Comes with c2v",
    Provenance.IMPORTED: "Added from a zip file",
    Provenance.TRAINED: "Trained on this server",
}


def heading(entry: Entry) -> DeltaGenerator:
    """Start a model's card, and return it to draw in."""
    label = show.plain(entry.name)
    if entry.problem:
        label += " :red-badge[Broken]"
    elif entry.name == shell.model_name():
        label += " :blue-badge[In use]"
    return st.card(label, caption=f"{_SOURCES[Provenance(entry.source)]} · {entry.megabytes:g} MB")


def description(entry: Entry) -> str:
    """Say what a model knows, and what it learned from."""
    summary = catalogue.summary(entry)
    sentences = [f"It knows {entry.vocab_size:,} words."]
    if tokens := summary["tokens"]:
        text = "" if summary["text"] == "0 files" else f", from {summary['text']}"
        sentences.append(
            f"In training it read {_amount(tokens)} words and punctuation marks{text}."
        )
    return " ".join(sentences)


def _amount(count: int) -> str:
    return f"{count / 1e6:,.3g} million" if 1e6 <= count < 999e6 else f"{count:,}"


def draw(entry: Entry) -> None:
    """Draw the card of a model that was trained or added."""
    with heading(entry):
        if entry.problem:
            st.error(show.plain(entry.problem), icon=":material/error:")
        else:
            st.markdown(show.plain(description(entry)))
            _doubt(entry)
        actions(entry)


def _doubt(entry: Entry) -> None:
    """Chart the model's perplexity, beside that of guessing without any context."""
    loss = entry.origin.get("validation_loss")
    if not (entry.vocab_size and isinstance(loss, float) and 0 <= loss < _MAX_LOSS):
        st.caption("No result was saved with it.")
        return
    choices = {"This model": math.exp(loss)}
    if entry.source == Provenance.TRAINED:
        with contextlib.suppress(C2VError, OSError):  # the Train page reports a damaged run
            plan = Run(names.runs_folder() / entry.name).plan()
            choices["By word frequency"] = math.exp(plan.frequency_loss)
    choices["A blind guess"] = entry.vocab_size
    rows = [ranking.Row(label, count, f"{count:,.0f}") for label, count in choices.items()]
    ranking.draw(rows, f"doubt_{entry.name.encode().hex()}", small=True)
    st.caption(
        "On text held back from its training, it is as unsure of a blank as if it chose among "
        "this many words. Fewer is better."
    )


def actions(entry: Entry) -> None:
    """Draw the buttons that use, download and delete a model."""
    name = entry.name
    with st.container(horizontal=True, gap="xsmall"):
        if not entry.problem:
            if st.button("Use it", f"use_{name}", icon=":material/edit_note:"):
                shell.go("fill", model=name)
            inputs.download(
                "Download",
                lambda: catalogue.pack(names.find(name)[1]),
                f"{name}.zip",
                key=f"download_{name}",
                icon=":material/download:",
            )
        if hosting.read_only():
            return
        if entry.source == Provenance.TRAINED and st.button(
            "Its run", f"run_{name}", icon=":material/model_training:"
        ):
            shell.go("train", show="Runs", run=name)
        if entry.source == Provenance.IMPORTED:
            changes.deletion(name)
