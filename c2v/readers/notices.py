"""What a reader tells the user without stopping, such as which files it skipped.

A notice is a logged warning, which Python prints on stderr. A page collects them to show instead.
"""

import contextlib
import logging
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from c2v.errors import quoted

_RECORD = "notices.txt"
_log = logging.getLogger("c2v.readers")
_collected: ContextVar[list[str] | None] = ContextVar("notices", default=None)

Omit = Callable[[str, str], None]  # takes the kind of some text that is left out, and the text


class Omissions:
    """Tells of text that is no prose, once for each kind, however many files are read."""

    def __init__(self) -> None:
        self._told: set[str] = set()

    def note(self, name: str, kind: str, text: str) -> None:
        if text.strip() and kind not in self._told:
            self._told.add(kind)
            notify(f"Left out {kind}, such as {quoted(text)} in {quoted(name)}.")


def without(pattern: Any, text: str, kind: str, omit: Omit) -> str:
    """The text less what a pattern matches, which is told of as this kind."""
    if match := pattern.search(text):
        omit(kind, match[0])
    return pattern.sub("", text) if match else text


def notify(message: str) -> None:
    notices = _collected.get()
    if notices is None:
        _log.warning(message)
    elif message not in notices:
        notices.append(message)


@contextlib.contextmanager
def collected() -> Iterator[list[str]]:
    """Yield a list that gets this thread's notices, in place of the log."""
    notices: list[str] = []
    before = _collected.set(notices)
    try:
        yield notices
    finally:
        _collected.reset(before)


@contextlib.contextmanager
def recorded(folder: Path) -> Iterator[None]:
    """Give the notices as usual, and keep them in the folder that caches what was read."""
    notices: list[str] = []
    try:
        with collected() as notices:
            yield
    finally:
        for notice in notices:
            notify(notice)
    if notices:
        (folder / _RECORD).write_text("\n".join(notices), encoding="utf-8", errors="replace")


def repeat(folder: Path) -> None:
    """Give again the notices that were recorded in a folder."""
    with contextlib.suppress(FileNotFoundError):
        for notice in (folder / _RECORD).read_text(encoding="utf-8").splitlines():
            notify(notice)


def listed(names: Sequence[str | int], most: int = 20) -> str:
    """Names in quotes, or numbers, cut short if there are many."""
    shown = ", ".join(quoted(n, 100) if isinstance(n, str) else str(n) for n in names[:most])
    more = len(names) - most
    return f"{shown} and {more:,} more" if more > 0 else shown
