"""Project Gutenberg's books without what it adds: a header, a licence, and `_` round italics."""

import re
from collections.abc import Iterable, Iterator

from c2v.readers.document import BLOCK
from c2v.readers.notices import Omit

_HEADER = r"\W{0,9}(?:(?:The )?Project Gutenberg(?:'s| e-?book| e-?text)|This e-?book is for the)"
_START = r" *\*{3} ?START OF TH(?:E|IS) PROJECT GUTENBERG(?:[^*]{0,300}\*{3})?"
_END = r" *(?:\*{3} ?END OF TH(?:E|IS)|End of(?: the| this)?) PROJECT GUTENBERG"
# What follows a book's end is taken for its licence only if the licence's last line comes.
_LICENCE = rf"(?:\n(?!{_START}|{_END}).*){{0,999}}?\n.*hear\s+about\s+new\s+eBooks.*"
_ADDED = re.compile(
    rf"^(?:(?:{_HEADER}(?:.*\n){{1,99}}?)?({_START}).*|{_END}.*(?:{_LICENCE})?)", re.I | re.M
)
_NAME = re.compile("Gutenberg|GUTENBERG")
_REACH = 5_000  # characters; a header or a licence never goes so far without the name
_ITALICS = re.compile(r"_(?<!__)(?!_)")


def without_licence(blocks: Iterable[str], omit: Omit) -> Iterator[str]:
    """The same whole lines, less any header and licence. Other text is left as it is."""
    in_book = False  # a file may hold several books, and other text between them
    for text in _uncut(blocks):
        parts = [text]
        if _NAME.search(text) and (added := _ADDED.search(spaced := text.replace("\xa0", " "))):
            omit("Project Gutenberg's header and licence", added[0])
            parts = _ADDED.split(spaced)
        kept = ""
        for number, part in enumerate(parts):  # text, and a start line or None, by turns
            if number % 2:
                in_book = bool(part)
            else:
                kept += _ITALICS.sub("", part) if in_book else part
        yield kept


def _uncut(blocks: Iterable[str]) -> Iterator[str]:
    """The blocks, joined where one may end inside a header or a licence."""
    held = ""
    for block in blocks:
        held += block
        if len(held) > 8 * BLOCK or not _NAME.search(held[-_REACH:]):
            yield held
            held = ""
    yield held
