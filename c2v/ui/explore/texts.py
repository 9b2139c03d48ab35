"""The choice of text to explore. While the speeches are read, the everyday sentences stand in."""

from enum import StrEnum

import streamlit as st

from c2v.api import Model
from c2v.errors import C2VError
from c2v.explore import everyday, points, search
from c2v.explore.index import Index
from c2v.explore.passages import Passages
from c2v.readers import prose, samples
from c2v.ui import background, inputs, show, uploads
from c2v.ui.background import Jobs
from c2v.ui.memo import Memo

_EVERYDAY_CREDIT = "The everyday sentences are model-written and model-labelled."
_speeches: Jobs[Passages] = Jobs(3)
_speech_indexes: Jobs[Index] = Jobs(2)
_SPEECH_CONTEXTS = 50_000  # so that a first visit does not wait long
_LONG_LIST = 500  # characters
_fillers: Memo[dict[str, int]] = Memo(64)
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
    text = _own_text(model) if kind == TextChoice.OWN else _built_in(model, kind)
    if warning := points.language_warning(model, text):
        st.warning(warning, icon=":material/translate:")
    return text


def fillers(text: Passages, phrase: str) -> None:
    """List what fills a phrase's blank or ends its stem, wherever the text has the very phrase."""
    counts = _fillers.get((text.digest, phrase), lambda: search.fillers(text, phrase))
    if counts:
        listed = " · ".join(f"{show.plain(word)}\u00a0{count:,}" for word, count in counts.items())
        with st.container(height=90 if len(listed) > _LONG_LIST else "content", border=False):
            total = sum(counts.values())
            st.markdown(f"**{show.plain(phrase)}** · {total:,} in the whole text: {listed}")


def _built_in(model: Model, kind: TextChoice) -> Passages:
    version = model.codec.tokeniser.version
    if kind == TextChoice.EVERYDAY:
        return everyday.everyday(version)
    read = _speeches.result(
        (kind, version),
        "Reading the speeches. These are the everyday sentences.",
        lambda update: everyday.speeches(version, update, with_everyday=kind == TextChoice.BOTH),
    )
    return read or everyday.everyday(version)


def index(model: Model, kind: TextChoice) -> Index:
    """Return the contexts of the text."""
    text = passages(model, kind)
    if kind in (TextChoice.BOTH, TextChoice.SPEECHES) and not background.awaited():
        built = _speech_indexes.result(
            (model.fingerprint, text.digest),
            "Indexing the speeches. These are the everyday sentences.",
            lambda update: Index.build(model, text, update, limit=_SPEECH_CONTEXTS),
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
        sources = uploads.sources("explored_files")
    if not sources:
        with right:
            sources = uploads.pasted_source(uploads.pasted_text("Or paste text", "explored", 3))
    if not sources:
        raise C2VError("Upload or paste a text to explore.")

    def read() -> Passages:
        with show.progress("Reading the text") as update:
            paragraphs = prose.paragraphs(sources, uploads.budget())
            return Passages(paragraphs, update, tokeniser=model.codec.tokeniser)

    return uploads.read((model.fingerprint, *sources), read)
