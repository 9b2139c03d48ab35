"""The choice of text to explore. While the speeches are read, the everyday sentences stand in."""

import io
from enum import StrEnum

import streamlit as st

from c2v.api import Model
from c2v.errors import MAX_UNPACKED_BYTES, C2VError
from c2v.explore import everyday
from c2v.explore.index import Index
from c2v.explore.passages import MAX_TOKENS, Passages, paragraphs_of
from c2v.readers import samples
from c2v.readers.files import Budget, unpack
from c2v.ui import background, inputs, show, uploads
from c2v.ui.background import Job
from c2v.ui.memo import Memo

_EVERYDAY_CREDIT = "The everyday sentences are model-written and model-labelled."
_speeches: Memo[Job[Passages]] = Memo(3)
_speech_indexes: Memo[Job[Index]] = Memo(2)
_own: Memo[Passages] = Memo(3)
_indexes: Memo[Index] = Memo(3)


class TextChoice(StrEnum):
    BOTH = "Speeches and everyday"
    EVERYDAY = "Everyday sentences"
    SPEECHES = "Speeches"
    OWN = "Your own"


def choice() -> TextChoice:
    """Draw the box that chooses the text."""
    kind = inputs.one_of(
        "Text",
        [kind.value for kind in TextChoice],
        "corpus",
        width=240,
        icon=":material/menu_book:",
        label_visibility="collapsed",
    )
    return TextChoice(kind)


def credit(kind: TextChoice) -> None:
    """Say where a built-in text comes from."""
    credits = {TextChoice.EVERYDAY: _EVERYDAY_CREDIT, TextChoice.SPEECHES: samples.SPEECHES_CREDIT}
    if kind != TextChoice.OWN:
        st.caption(credits.get(kind) or " ".join(credits.values()))


def passages(model: Model, kind: TextChoice) -> Passages:
    """Return the text in the model's tokens. For the visitor's own, draw the boxes that take it."""
    if kind == TextChoice.OWN:
        return _own_text(model)
    if "the" not in model:
        st.info(f"This text is English, which the model did not learn. Choose “{TextChoice.OWN}”.")
    version = model.codec.tokeniser.version
    if kind == TextChoice.EVERYDAY:
        return everyday.everyday(version)
    read = background.result(
        _speeches,
        (kind, version),
        "Reading the speeches. These are the everyday sentences.",
        lambda update: everyday.speeches(version, update, with_everyday=kind == TextChoice.BOTH),
    )
    return read or everyday.everyday(version)


def index(model: Model, kind: TextChoice) -> Index:
    """Return the contexts of the text."""
    text = passages(model, kind)
    if kind in (TextChoice.BOTH, TextChoice.SPEECHES) and not background.awaited():
        built = background.result(
            _speech_indexes,
            (model.fingerprint, text.digest),
            "Indexing the speeches. These are the everyday sentences.",
            lambda update: Index.build(model, text, update),
        )
        if built:
            return built
    small = everyday.everyday(text.tokeniser.version) if background.awaited() else text
    with show.progress("Indexing the text") as update:
        key = (model.fingerprint, small.digest)
        return _indexes.get(key, lambda: Index.build(model, small, update))


def _own_text(model: Model) -> Passages:
    left, right = st.columns(2)
    with left:
        files, column, encoding = uploads.text_files("explored_files")
    with right:
        pasted = uploads.pasted_text("Or paste text", "explored", height=68)
    contents = [(file.name, file.content) for file in files]
    if pasted.strip():
        contents.append(("pasted.txt", pasted.encode(errors="replace")))
    if not contents:
        raise C2VError("Upload or paste a text to explore.")
    tokeniser = model.codec.tokeniser

    def read() -> Passages:
        budget = Budget(MAX_UNPACKED_BYTES)
        documents = (
            document
            for name, content in contents
            for document in unpack(name, io.BytesIO(content), budget, encoding)
        )
        with show.progress("Reading the text") as update:
            paragraphs = paragraphs_of(documents, column)
            return Passages(paragraphs, lambda done: update(done / MAX_TOKENS), tokeniser=tokeniser)

    key = (tuple(file.id for file in files), column, encoding, pasted, model.fingerprint)
    text = _own.get(key, read)
    if not text.complete:
        st.caption(f"Only the first {MAX_TOKENS:,} tokens were read.")
    return text
