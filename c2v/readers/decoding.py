"""Bytes to text. chardet names the encoding, and Python decodes it strictly."""

import io
from collections.abc import Iterator
from typing import IO

from c2v.errors import C2VError, quoted
from c2v.readers.document import BLOCK
from c2v.readers.notices import notify

_EXAMINED_BYTES = 2**20
_WAY_OUT = "save it as UTF-8, or name its encoding (--encoding, or the Encoding box)"


def decoded(name: str, stream: IO[bytes], encoding: str | None = None) -> Iterator[str]:
    """A seekable stream's text, in pieces, without byte order marks."""
    chosen = encoding or _detected(name, stream)
    try:
        text = io.TextIOWrapper(stream, chosen)
    except (LookupError, ValueError) as error:
        raise C2VError(
            f"There is no encoding called {quoted(chosen)}. Try gbk, big5 or windows-1252."
        ) from error
    try:
        while piece := text.read(BLOCK):
            yield piece.replace("\ufeff", "")
    except UnicodeError as error:
        raise C2VError(
            f"{quoted(name)} holds bytes that are not {chosen}. Please {_WAY_OUT}."
        ) from error


def _detected(name: str, stream: IO[bytes]) -> str:
    import chardet

    start = stream.read(_EXAMINED_BYTES)
    stream.seek(0)
    era = chardet.EncodingEra.MODERN_WEB  # with the old Mac and DOS ones, it errs on short files
    found = chardet.detect(start, encoding_era=era, max_bytes=_EXAMINED_BYTES)["encoding"]
    if found is None:
        raise C2VError(f"{quoted(name)} is a binary file. If it should be text, {_WAY_OUT}.")
    if found != "ascii" and not found.lower().startswith("utf"):
        words = (word for word in start.decode(found, "replace").split() if not word.isascii())
        example = quoted(next(words, ""))
        notify(
            f"{quoted(name)} was read as {found}, as in {example}. If that is wrong, {_WAY_OUT}."
        )
    return "utf-8" if found == "ascii" else found  # it may leave ASCII further on
