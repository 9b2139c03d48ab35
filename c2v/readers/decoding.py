"""Bytes to text. chardet names the encoding, and Python decodes it strictly.

Unicode is read as it is. Windows-1252 is read with a notice, since no detector can tell it for
certain from a few bytes of GBK or Shift-JIS. Any other encoding must be named by the user.
"""

import io
import re
from collections.abc import Iterator
from typing import IO

from c2v.errors import C2VError, quoted
from c2v.readers.document import BLOCK
from c2v.readers.notices import notify

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_WESTERN = "cp1252"
# The detector knows of these so that it does not take them for Windows-1252.
OTHER_ENCODINGS = {
    "gb18030": "Chinese (GBK)",
    "big5": "Chinese (Big5)",
    "cp932": "Japanese (Shift-JIS)",
    "euc_jp": "Japanese (EUC)",
    "cp949": "Korean",
    "cp1251": "Cyrillic (Windows)",
    "koi8-r": "Cyrillic (KOI8)",
    "cp1253": "Greek",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
}
_CANDIDATES = ("ascii", *_UNICODE, _WESTERN, *OTHER_ENCODINGS)
_STEP_BYTES = 2**12
_SAMPLE_BYTES = 2**16
_WAY_OUT = "save it as UTF-8, or name its encoding (--encoding, or the Encoding box)"


def decoded(name: str, stream: IO[bytes], encoding: str | None = None) -> Iterator[str]:
    """A seekable stream's text, in pieces. A named encoding applies unless it is in Unicode."""
    chosen = _encoding_of(name, _sample(stream), encoding)
    text = io.TextIOWrapper(stream, chosen)
    try:
        while piece := text.read(BLOCK):
            yield piece
    except UnicodeError as error:
        raise C2VError(
            f"{quoted(name)} holds bytes that are not {chosen}. Please {_WAY_OUT}."
        ) from error


def check_encoding(encoding: str) -> None:
    """Refuse a name that is not a text encoding's."""
    try:
        "a".encode(encoding)
    except (LookupError, ValueError) as error:
        raise C2VError(
            f"There is no encoding called {quoted(encoding)}. "
            "Try gbk, big5, shift-jis, windows-1251 or windows-1252."
        ) from error


def _sample(stream: IO[bytes]) -> bytes:
    """The bytes from where a file first leaves ASCII, which can be megabytes in, or its start."""
    start = step = stream.read(_STEP_BYTES)
    while step and step.isascii():
        step = stream.read(_STEP_BYTES)
    sample = step + stream.read(_SAMPLE_BYTES) if step else start
    stream.seek(0)
    return sample


def _encoding_of(name: str, sample: bytes, named: str | None) -> str:
    if sample.isascii() and b"\0" not in sample:  # nothing to detect, so spare each file the call
        return named or "utf-8"
    import chardet

    found = chardet.detect(
        sample,
        max_bytes=_SAMPLE_BYTES,
        include_encodings=_CANDIDATES,
        no_match_encoding=None,
        compat_names=False,
    )["encoding"]
    if found in _UNICODE:
        return found
    if named:
        return named
    if found == "ascii":
        return "utf-8"
    if found == _WESTERN:
        notify(
            f"{quoted(name)} is not UTF-8, and was read as Windows-1252, as in "
            f"{quoted(_example(sample))}. If that looks wrong, {_WAY_OUT}."
        )
        return found
    if found in OTHER_ENCODINGS:
        raise C2VError(
            f"{quoted(name)} is not UTF-8, and may be {OTHER_ENCODINGS[found]}. Please save it as "
            f"UTF-8, or name its encoding (--encoding {found}, or the Encoding box)."
        )
    raise C2VError(f"{quoted(name)} is a binary file, or in a rare encoding. Please {_WAY_OUT}.")


def _example(sample: bytes) -> str:
    """The first words that depend on the encoding, as Windows-1252 reads them."""
    words = re.search(rb".{0,20}[\x80-\xff].{0,30}", sample)
    return words[0].decode(_WESTERN, "replace") if words else ""
