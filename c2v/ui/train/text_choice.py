"""The text to train on: choosing it, reading it, and showing what was read."""

from pathlib import Path
from typing import NamedTuple

import streamlit as st

from c2v.checkpoint import Checkpoint
from c2v.errors import MAX_UNPACKED_BYTES, MIN_TRAINING_TOKENS
from c2v.inference.codec import TextCodec
from c2v.readers import notices, samples
from c2v.readers.document import Source
from c2v.settings import Settings
from c2v.training.preparing.corpus import Corpus, prepare
from c2v.ui import inputs, uploads

_SAMPLE = "State of the Union speeches"
_WAYS = ("Sample", "Upload", "Paste")
_LINES_SHOWN = 3
_TOKENS_SHOWN = 18  # of each line
_PASTE_HEIGHT = 130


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
        return uploads.pasted_source(uploads.pasted_text(label, "pasted", _PASTE_HEIGHT))
    st.caption(samples.SPEECHES_CREDIT)
    return [Source(samples.speeches())]


def read(sources: list[Source], settings: Settings, start: Checkpoint | None) -> PreparedText:
    """Tokenise the text, unless this visitor has just done so and the cache still has it whole."""

    def work() -> Corpus:
        old_vocab = start.vocab if start else None
        with st.spinner("Reading the text", show_time=True):
            return prepare(sources, settings, old_vocab, max_bytes=MAX_UNPACKED_BYTES)

    asked = (*sources, settings.max_vocab, settings.min_count, start and start.checksum)
    corpus = uploads.read(asked, work)
    if not corpus.is_intact():
        with notices.collected():  # they have been shown
            corpus = work()
    named = [source if source.content else Source(Path(_SAMPLE)) for source in sources]
    return PreparedText(named, settings, start, corpus)


def summary(corpus: Corpus) -> None:
    """Draw a text's counts, and its first sentences."""
    tokens = "Words and punctuation marks."
    vocabulary = "The different tokens that the model will know."
    coverage = "The share of the text's tokens that are in the vocabulary."
    with st.container(horizontal=True, gap="medium"):
        st.metric("Sentences", f"{corpus.sentences:,}", width="content")
        st.metric("Tokens", f"{corpus.tokens:,}", help=tokens, width="content")
        st.metric("Vocabulary", f"{len(corpus.vocab.ids):,}", help=vocabulary, width="content")
        st.metric("Coverage", f"{corpus.coverage:.1%}", help=coverage, width="content")
    codec = TextCodec(corpus.vocab)
    st.caption("Its first sentences, cut into tokens")
    lines = []
    for line in corpus.first_lines[:_LINES_SHOWN]:
        shown = " · ".join(map(codec.spelt, line[:_TOKENS_SHOWN]))
        lines.append(f"{shown} …" if len(line) > _TOKENS_SHOWN else shown)
    st.text("\n".join(lines))
