"""PDFium in a process of its own: a PDF comes in on stdin, and its pages' text goes out as JSON.

PDFium is not thread-safe, a crash in it would end the server, and a small file can keep it busy
for ever. So the process ends itself past a limit on its time or its memory.
"""

import json
import os
import re
import sys
import threading
import time
import zlib

import psutil
import pypdfium2 as pdfium

from c2v.readers.layout import RAISED
from c2v.readers.pdf import LOCKED, PAST_LIMIT

_SECONDS = 20  # of the CPU, and half as many again for each megabyte
_BYTES = 2**29  # besides two copies of the file
_PIECE = 2**14
_PACKED_STREAM = re.compile(rb"(?<!end)stream\r?\n(?=x[\x01^\x9c\xda]|[Hh][\x89\xde])")
# PDFium may take a raised number for a line of its own.
_NUMBER = re.compile(
    r"(?<=[^\s\d])(?:\r\n)?(?P<digits>\d{1,3})(?!\d)(?P<gap>\r\n)?(?=\s*(?P<next>\S|$))"
)
_RISE = (0.2, 0.7)  # of a raised number, in heights of the character before it


def _watch(size: int) -> None:
    seconds = _SECONDS * (1 + size / 2**21)
    process = psutil.Process()
    while time.process_time() < seconds and process.memory_info().rss < _BYTES + 2 * size:
        time.sleep(0.02)
    os._exit(PAST_LIMIT)


def _text(document: pdfium.PdfDocument, index: int) -> str:
    """A page's text, with its raised digits written as such. A damaged page has none."""
    try:
        page = document[index]
        characters = page.get_textpage()
    except pdfium.PdfiumError:
        return ""
    text = characters.get_text_range(errors="replace")
    if len(text) == characters.count_chars():  # so each is at its own index
        text = _NUMBER.sub(lambda number: _as_printed(number, characters), text)
    page.close()
    return text


def _as_printed(number: re.Match[str], characters: pdfium.PdfTextPage) -> str:
    left, bottom, _, top = characters.get_charbox(number.start() - 1, loose=True)
    own_left, own_bottom, _, _ = characters.get_charbox(number.start("digits"), loose=True)
    least, most = (share * (top - bottom) for share in _RISE)
    if own_left < left + 1 or not least < own_bottom - bottom < most:
        return number[0]
    gap = number["gap"] or ""
    line_goes_on = number["next"] and characters.get_charbox(number.start("next"))[3] > bottom
    if line_goes_on:
        gap = gap and " " * number["next"].isalnum()
    return number["digits"].translate(RAISED) + gap


def _fails_a_checksum(content: bytes) -> bool:
    """PDFium reads as much of a damaged stream as it can, and says nothing."""
    for stream in _PACKED_STREAM.finditer(content):
        unpacker = zlib.decompressobj()
        try:
            for start in range(stream.end(), len(content), _PIECE):  # a picture can be very large
                unpacker.decompress(content[start : start + _PIECE])
                if unpacker.eof:
                    break
        except zlib.error:
            return True
    return False


def _main() -> None:
    content = sys.stdin.buffer.read()
    threading.Thread(target=_watch, args=[len(content)], daemon=True).start()
    try:
        document = pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        sys.exit(LOCKED if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD else 1)
    pages = [_text(document, index) for index in range(len(document))]
    is_mended = not pdfium.raw.FPDF_DocumentHasValidCrossReferenceTable(document)
    is_encrypted = pdfium.raw.FPDF_GetSecurityHandlerRevision(document) >= 0
    is_damaged = is_mended or (not is_encrypted and _fails_a_checksum(content))
    json.dump([pages, is_damaged, time.process_time()], sys.stdout)


if __name__ == "__main__":
    _main()
