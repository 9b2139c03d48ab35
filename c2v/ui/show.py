"""Messages, tables and progress, in which the user's text stays text."""

import contextlib
import logging
import re
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

import streamlit as st

from c2v.api import Model
from c2v.errors import C2VError, quoted
from c2v.ui import held

T = TypeVar("T")
APOLOGY = (
    "Something went wrong in c2v, through no fault of yours. Try again, or reload the page. "
    "The server's log has the details."
)

# Streamlit makes links, emoji and arrows of these even when they are escaped.
_UNESCAPABLE = re.compile(r":\S+:|://|www\.|@|->|<-|--|[<>~]=", re.IGNORECASE)
_PATIENCE_SECONDS = 0.6
_REDRAW_SECONDS = 0.1
_UNKNOWN_WORDS_NAMED = 5
_log = logging.getLogger(__name__)


class PageEnd(BaseException):
    """Ends a page. Unlike `st.stop`, it lets the shell go on to write the address."""


def plain(text: str) -> str:
    """Return Markdown that shows the text as it is."""

    def chunk(match: re.Match[str]) -> str:
        if _UNESCAPABLE.search(match[0]):
            fence = "`" * (1 + max(map(len, re.findall("`+", match[0])), default=0))
            return f"{fence} {match[0]} {fence}"
        return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", match[0])

    return re.sub(r"\S+", chunk, " ".join(text.split()))


@contextlib.contextmanager
def errors(stop: bool = True) -> Iterator[None]:
    """Show any exception as a sentence, and end the page there unless told otherwise.

    It also decorates a callback or a fragment, as `@show.errors(stop=False)`.
    """
    try:
        yield
        return
    except C2VError as error:
        st.warning(plain(str(error)), icon=":material/info:")
    except OSError as error:  # its own text would show a path on the server
        _log.warning("A page could not use a file", exc_info=True)
        message = f"A file could not be used ({error.strerror}). Check the disk, and try again."
        st.warning(plain(message), icon=":material/info:")
    except Exception:
        _log.exception("A page failed")
        st.error(APOLOGY, icon=":material/error:")
    if stop:
        raise PageEnd


def hint(text: str) -> None:
    """Draw a quiet line under a box. An empty one keeps its place, so that nothing below jumps."""
    # A blank on its own is set as code, since in running text [] looks like a missing glyph.
    chunks = (f"`{chunk}`" if chunk in ("[]", "___") else plain(chunk) for chunk in text.split())
    st.caption(" ".join(chunks) or "&nbsp;")


def is_typing() -> bool:
    """Whether the text in a box is unfinished, since more keys may follow at once."""
    return held.get("is_typing", False)


def steady(key: str, make: Callable[[], T]) -> T:
    """Return a remark on a typed text. It changes only when the typing rests, so never flickers."""
    last = held.get(f"steady {key}", list[T]())
    if not (last and is_typing()):
        last[:] = [make()]
    return last[0]


def notes() -> dict[str, Any]:
    """Return what the page is to go on saying until the visitor's next click."""
    return held.get("notes", {})


def later(text: str, is_good: bool = True) -> None:
    """Keep what an action has to say, for the top of the page that is drawn after it."""
    held.put("news", (text, is_good))


@contextlib.contextmanager
def refusals_later() -> Iterator[None]:
    """Like `errors`, for an action that runs before the page is drawn. It decorates one too."""
    with errors(stop=False):
        try:
            yield
        except C2VError as error:
            later(str(error), is_good=False)


def news() -> None:
    """Say what the last action left to say."""
    if new := held.swap("news", None):
        notes()["news"] = new
        st.toast(plain(new[0]))  # the page may be scrolled
    if "news" in notes():
        text, is_good = notes()["news"]
        box, icon = (st.success, "check_circle") if is_good else (st.warning, "info")
        box(plain(text), icon=f":material/{icon}:")


def stop_if_abandoned() -> None:
    """End this run of the page if its visitor has asked for something else, or has left."""
    held.in_widget("_")  # Streamlit looks for such a request whenever the state is read


@contextlib.contextmanager
def progress(label: str) -> Iterator[Callable[[float], None]]:
    """Yield a function that takes the share done, and ends work that nobody waits for.

    The bar appears only if the work is slow.
    """
    place = st.empty()
    due = time.monotonic() + _PATIENCE_SECONDS

    def update(share: float) -> None:
        nonlocal due
        stop_if_abandoned()
        if time.monotonic() > due:
            place.progress(min(share, 1.0), label)
            due = time.monotonic() + _REDRAW_SECONDS

    try:
        yield update
    finally:
        place.empty()


def table(
    rows: Iterable[Mapping[str, Any]], widths: Mapping[str, int] | None = None, /, **formats: str
) -> None:
    """Draw a grid, whose cells are never Markdown. Keywords give columns their number formats."""
    columns = {name: st.column_config.NumberColumn(format=form) for name, form in formats.items()}
    columns |= {name: st.column_config.Column(width=own) for name, own in (widths or {}).items()}
    st.dataframe(list(rows), hide_index=True, column_config=columns, placeholder="–")


def unknown_note(model: Model, words: Iterable[str], consequence: str) -> str:
    """Name the words that the model lacks, with near spellings for the first few. "" for none."""
    unknown = list(dict.fromkeys(word for word in words if word not in model))
    if not unknown:
        return ""
    notes = []
    for word in unknown[:_UNKNOWN_WORDS_NAMED]:
        lacking = (
            part for part in model.codec.tokeniser.words(word) if part not in model.vocab.ids
        )
        near = ", ".join(model.codec.near_spellings(next(lacking, "")))
        notes.append(quoted(word) + (f" (did you mean {near}?)" if near else ""))
    unnamed = len(unknown) - len(notes)
    more = f" and {unnamed:,} more" if unnamed else ""
    return f"The model does not know {', '.join(notes)}{more}. {consequence}"


def unknown_words(model: Model, words: Iterable[str], consequence: str) -> None:
    """Draw the note on unknown words in a box, if there are any."""
    if note := steady(model.name + consequence, lambda: unknown_note(model, words, consequence)):
        st.info(plain(note), icon=":material/spellcheck:")


def heading(model: Model, seconds: float | None = None) -> str:
    """Write a model's name in Markdown, with its size and the time that its answer took."""
    cost = f"{model.size / 1e6:.3g} million weights"
    if seconds is not None:
        cost += f" · {1000 * seconds:,.0f} ms" if seconds < 1 else f" · {seconds:,.1f} s"
    return f"**{plain(model.name)}** :gray[:small[{cost}]]"


def timed(work: Callable[[], T]) -> tuple[T, float]:
    """Return what some work gives, and the seconds that it took."""
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def duration(seconds: float) -> str:
    """Write a time in seconds, minutes or hours, whichever reads best."""
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def drawing(name: str) -> None:
    """Draw one of the SVG files beside this module."""
    st.image(Path(__file__).with_name(f"{name}.svg").read_text(encoding="utf-8"))
