"""The text to train on: choosing it, reading it, and showing what was read."""

import re
from pathlib import Path
from typing import NamedTuple

import streamlit as st

from c2v.checkpoint import Checkpoint
from c2v.errors import MAX_UNPACKED_BYTES, MIN_TRAINING_TOKENS
from c2v.inference.codec import TextCodec
from c2v.readers import notices, samples
from c2v.settings import Settings
from c2v.store import storage
from c2v.training.preparing.corpus import Corpus, prepare
from c2v.training.preparing.preparation import Source
from c2v.ui import inputs, uploads

_SAMPLE = "State of the Union speeches"
_WAYS = ("Sample", "Upload", "Paste")
_NAME_LENGTH = 50  # characters of up to four bytes, within any file system's 255
_LINES_SHOWN = 3
_TOKENS_SHOWN = 18  # of each line
_PASTE_HEIGHT = 130


class Text(NamedTuple):
    files: list[tuple[str, bytes]]  # with their names; none for the sample
    column: str | None = None
    encoding: str | None = None

    def sources(self) -> list[Source]:
        """The names that a run records."""
        return [Source(Path(name)) for name, _ in self.files or [(_SAMPLE, b"")]]


class PreparedText(NamedTuple):
    """A text that has been read for a run with these settings."""

    text: Text
    settings: Settings
    start: Checkpoint | None
    corpus: Corpus


def choose() -> Text | None:
    """Draw the choice of text. None until there is some."""
    way = inputs.tabs("Text", _WAYS, "way", labelled=True)
    if way == "Upload":
        files, column, encoding = uploads.text_files("training_files")
        named = [(_file_name(file.name), file.content) for file in files]
        return Text(named, column, encoding) if files else None
    if way == "Paste":
        label = f"At least {MIN_TRAINING_TOKENS:,} words: about three pages"
        pasted = uploads.pasted_text(label, "pasted", _PASTE_HEIGHT)
        return Text([("pasted.txt", pasted.encode(errors="replace"))]) if pasted.strip() else None
    st.caption(samples.SPEECHES_CREDIT)
    return Text([])


def _file_name(uploaded: str) -> str:
    """A name that is safe on any disk. It keeps its end, since the suffix picks the reader."""
    safe = re.sub(r"[^\w. -]", "_", uploaded)[-_NAME_LENGTH:]
    return f"_{safe}" if safe.startswith(".") else safe


def read(text: Text, settings: Settings, start: Checkpoint | None) -> PreparedText:
    """Tokenise the text, unless this visitor has just done so and the cache still has it whole."""
    key = (hash(tuple(text.files)), text.column, text.encoding)
    vocabulary = (settings.max_vocab, settings.min_count, start and start.checksum)
    corpus: Corpus | None
    read_for, corpus = st.session_state.get("_corpus", (None, None))
    with uploads.notices():
        if corpus and read_for == (key, vocabulary) and corpus.is_intact():
            notices.repeat(corpus.folder)
        else:
            with st.spinner("Reading the text", show_time=True):
                corpus = _prepare(text, settings, start)
            st.session_state["_corpus"] = ((key, vocabulary), corpus)
    return PreparedText(text, settings, start, corpus)


def _prepare(text: Text, settings: Settings, start: Checkpoint | None) -> Corpus:
    with storage.temporary() as folder:
        paths = []
        for number, (name, content) in enumerate(text.files):
            path = folder / str(number) / name  # two uploads may share a name
            path.parent.mkdir()
            path.write_bytes(content)
            paths.append(path)
        sources = [
            Source(path, column=text.column, encoding=text.encoding)
            for path in paths or [samples.speeches()]
        ]
        old_vocab = start.vocab if start else None
        return prepare(sources, settings, old_vocab, max_bytes=MAX_UNPACKED_BYTES)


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
