"""The text to train on: choosing it, and reading it."""

from pathlib import Path
from typing import NamedTuple

import streamlit as st

from c2v.checkpoint import Checkpoint
from c2v.errors import MAX_UNPACKED_BYTES, MIN_TRAINING_TOKENS
from c2v.readers import samples
from c2v.readers.document import Source
from c2v.settings import Settings
from c2v.training.preparing.corpus import Corpus, prepare
from c2v.ui import inputs, uploads

_SAMPLE = "State of the Union speeches"
_WAYS = ("Sample", "Upload", "Paste")


class PreparedText(NamedTuple):
    """A text that has been read for a run with these settings."""

    sources: list[Source]  # as the run records them
    settings: Settings
    start: Checkpoint | None
    corpus: Corpus


def choose() -> list[Source]:
    """Draw the choice of text. It is empty until there is some."""
    way = inputs.tabs("Text", _WAYS, "way", labelled=True)
    if way == "Upload":
        return uploads.sources("training_files")
    if way == "Paste":
        label = f"At least {MIN_TRAINING_TOKENS:,} words: about three pages"
        return uploads.pasted_source(uploads.pasted_text(label, "pasted"))
    st.caption(samples.SPEECHES_CREDIT)
    return [Source(samples.speeches())]


def read(sources: list[Source], settings: Settings, start: Checkpoint | None) -> PreparedText:
    """Tokenise the text, unless that was done lately. Only a run keeps it on the disk."""

    def work() -> Corpus:
        old_vocab = start.vocab if start else None
        with st.spinner("Reading the text", show_time=True):
            return prepare(sources, settings, old_vocab, max_bytes=MAX_UNPACKED_BYTES, cached=False)

    asked = (*sources, settings.max_vocab, settings.min_count, start and start.checksum)
    corpus = uploads.read(asked, work)
    named = [source if source.content else Source(Path(_SAMPLE)) for source in sources]
    return PreparedText(named, settings, start, corpus)
