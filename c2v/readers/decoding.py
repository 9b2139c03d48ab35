"""Bytes to text. chardet names the encoding, and Python decodes it strictly."""

import io
import re
from collections.abc import Iterator
from typing import IO

from c2v.errors import C2VError, quoted
from c2v.readers.document import BLOCK
from c2v.readers.notices import notify

_EXAMINED_BYTES = 2**20
_SHOWN = 40  # characters before a bad byte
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
            f"{quoted(name)} holds bytes that are not {chosen}{_where(error)}. Please {_WAY_OUT}."
        ) from error


def _where(error: UnicodeError) -> str:
    if not isinstance(error, UnicodeDecodeError):
        return ""
    before = error.object[: error.start].decode(error.encoding, "ignore")[-_SHOWN:]
    return f", such as 0x{error.object[error.start]:02X} after {quoted(before)}"


def _detected(name: str, stream: IO[bytes]) -> str:
    import chardet

    start = stream.read(_EXAMINED_BYTES)
    stream.seek(0)
    # With the old Mac and DOS encodings too, it errs on short files. It obeys a page's charset.
    era = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO
    guess = chardet.detect(start, encoding_era=era, max_bytes=_EXAMINED_BYTES, prefer_superset=True)
    found = guess["encoding"]
    if found is None:
        raise C2VError(f"{quoted(name)} is a binary file. If it should be text, {_WAY_OUT}.")
    if found.lower().startswith("utf"):
        return found
    text = start.decode(found, "replace")
    if text.isascii():
        return "utf-8"  # it may leave ASCII further on
    example = next(word[0] for word in re.finditer(r"[^ \t\r\n<>]+", text) if not word[0].isascii())
    notify(
        f"{quoted(name)} was read as {found}, as in {quoted(example)}. "
        f"If that is wrong, {_WAY_OUT}."
    )
    return found
