"""Messages, tables and progress, in which the user's text stays text."""

import contextlib
import re
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import streamlit as st

from c2v.api import Model
from c2v.errors import C2VError
from c2v.text import forms
from c2v.text.tokens import words_of

# Streamlit makes links, emoji and arrows of these even when they are escaped.
_UNESCAPABLE = re.compile(r":\S+:|://|www\.|@|->|<-|--|[<>~]=", re.IGNORECASE)
_PATIENCE_SECONDS = 0.4


def plain(text: str) -> str:
    """Markdown that shows the text as it is."""

    def chunk(match: re.Match[str]) -> str:
        if _UNESCAPABLE.search(match[0]):
            fence = "`" * (1 + max(map(len, re.findall("`+", match[0])), default=0))
            return f"{fence} {match[0]} {fence}"
        return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", match[0])

    return re.sub(r"\S+", chunk, " ".join(text.split()))


@contextlib.contextmanager
def errors(stop: bool = True) -> Iterator[None]:
    """Show a fault that the user can put right, and end the page there unless told otherwise."""
    try:
        yield
        return
    except C2VError as error:
        message = str(error)
    except OSError as error:  # its own text would show a path on the server
        message = f"A file could not be used ({error.strerror}). Check the disk, and try again."
    st.warning(plain(message), icon=":material/info:")
    if stop:
        st.stop()


@contextlib.contextmanager
def progress(label: str) -> Iterator[Callable[[float], None]]:
    """Yield a function that takes the share done. The bar appears only if the work is slow."""
    place, due = st.empty(), time.monotonic() + _PATIENCE_SECONDS

    def update(share: float) -> None:
        nonlocal due
        if time.monotonic() > due:
            place.progress(min(share, 1.0), label)
            due = time.monotonic() + 0.1

    try:
        yield update
    finally:
        place.empty()


def table(rows: Iterable[Mapping[str, Any]], **formats: str) -> None:
    """A data grid, whose cells are never Markdown. Keywords give columns their number formats."""
    columns = {name: st.column_config.NumberColumn(format=form) for name, form in formats.items()}
    st.dataframe(list(rows), hide_index=True, column_config=columns, placeholder="–")


def unknown_words(model: Model, words: Iterable[str], consequence: str) -> None:
    """Name the words that the model lacks, with near spellings for the first few."""
    unknown = list(dict.fromkeys(word for word in words if word not in model))
    notes = []
    for word in unknown[:5]:
        lacking = next((part for part in words_of(word) if part not in model._vocab.ids), "")
        near = forms.near_spellings(lacking, model._vocab.ids)
        notes.append(f'"{word[:60]}"' + (f" (did you mean {', '.join(near)}?)" if near else ""))
    if unknown:
        more = f" and {len(unknown) - 5:,} more" if len(unknown) > 5 else ""
        text = f"The model does not know {', '.join(notes)}{more}. {consequence}"
        st.info(plain(text), icon=":material/spellcheck:")


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def drawing(name: str) -> None:
    st.image(Path(__file__).with_name(f"{name}.svg").read_text(encoding="utf-8"))
