"""Project Gutenberg's books without what it adds: a header, a licence, and `_` round italics."""

import re
from collections.abc import Iterable, Iterator
from enum import StrEnum, auto


class _Part(StrEnum):
    BOOK = auto()
    LICENCE = auto()
    OTHER = auto()  # a file may hold several books, and other text between them


# Each line that starts a part, in a group of that part's name.
_MARK = re.compile(
    r"^ *(?:(?P<book>\*{3} ?START OF TH(?:E|IS) PROJECT GUTENBERG(?:[^*]{0,300}\*{3})?)"
    r"|(?P<licence>(?:\*{3} ?END OF TH(?:E|IS)|End of(?: the| this)?) PROJECT GUTENBERG)"
    r"|(?P<other>.{0,80}hear about new eBooks)).*",
    re.IGNORECASE | re.MULTILINE,
)
_HEADER = re.compile(r"^\W{0,9}(?:The )?Project Gutenberg(?:'s| e-?book| e-?text)", re.I | re.M)
_MAX_HEADER = 20_000  # characters
_ITALICS = re.compile(r"_(?<!__)(?!_)")


def without_licence(blocks: Iterable[str]) -> Iterator[str]:
    """The same blocks of whole lines, less any header and licence. Other text is left as it is."""
    part = _Part.OTHER
    waiting = ""  # what may be a header, if a book starts in the next block
    for number, block in enumerate(blocks):
        text = waiting + block
        waiting = ""
        if part != _Part.LICENCE and "GUTENBERG" not in text and "Gutenberg" not in text:
            yield _kept(text, part)
            continue
        text = text.replace("\xa0", " ")  # as in a book that was copied from a web page
        kept = ""
        done = 0
        for mark in _MARK.finditer(text):
            following = _Part(str(mark.lastgroup))
            if following == _Part.OTHER and part != _Part.LICENCE:
                continue
            before = text[done : mark.start()]
            if part == _Part.OTHER and following == _Part.BOOK:
                before = _without_header(before, opens_file=number == done == 0)
            kept += _kept(before, part)
            part = following
            done = mark.end()
        header = _HEADER.search(text, max(done, len(text) - _MAX_HEADER))
        end = header.start() if header and part == _Part.OTHER else len(text)
        kept += _kept(text[done:end], part)
        waiting = text[end:]
        if kept:
            yield kept
    if waiting:
        yield waiting


def _without_header(text: str, opens_file: bool) -> str:
    """What stands before a book, and is not its header."""
    if header := _HEADER.search(text, max(0, len(text) - _MAX_HEADER)):
        return text[: header.start()]
    return "" if opens_file and len(text) < _MAX_HEADER else text


def _kept(text: str, part: _Part) -> str:
    if part == _Part.LICENCE:
        return ""
    return _ITALICS.sub("", text) if part == _Part.BOOK else text
