"""A document as paragraphs of plain prose, a block at a time, however it is laid out."""

import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path

from c2v.readers import columns, gutenberg, layout, markdown
from c2v.readers.document import BLOCK, Budget, Document, DocumentKind
from c2v.readers.files import documents
from c2v.text import hyphens

_BREAKS = ("\n\n", ".\n", "\n", ". ", "。", " ", "\t")  # the largest first


def blocks(
    path: Path, column: str | None = None, budget: Budget | None = None, encoding: str | None = None
) -> Iterator[str]:
    """Pieces of a file's or folder's text, in which a line break always ends a paragraph."""
    for document in documents(path, budget, encoding):
        yield from blocks_of(document, column)


def blocks_of(document: Document, column: str | None = None) -> Iterator[str]:
    """The same for one document. A table gives the named column, or else the likeliest."""
    if document.kind in columns.TABULAR:
        return _regroup(cell + "\n" for cell, _ in columns.rows(document, column))
    text = gutenberg.without_licence(_regroup(document.pieces))
    if document.kind == DocumentKind.MARKDOWN:
        return markdown.prose(document.name, text)
    return _unwrap(text, document.kind == DocumentKind.WRAPPED)


def _unwrap(text: Iterator[str], surely_wrapped: bool) -> Iterator[str]:
    first = next(text, "")
    wrapped = surely_wrapped or layout.is_hard_wrapped(first)
    mend = layout.unwrapped if wrapped else hyphens.rejoined
    yield from map(mend, itertools.chain([first], text))


def _regroup(pieces: Iterable[str]) -> Iterator[str]:
    """Blocks of about BLOCK characters, cut at the largest break that the text offers."""
    held = ""
    for piece in pieces:
        held += piece
        start = 0
        while len(held) - start > BLOCK:
            cut = _cut(held, start + BLOCK // 2, start + BLOCK)
            yield held[start:cut]
            start = cut
        held = held[start:]
    yield held


def _cut(text: str, earliest: int, latest: int) -> int:
    for gap in _BREAKS:
        if (place := text.rfind(gap, earliest, latest)) >= 0:
            return place + len(gap)
    return latest
