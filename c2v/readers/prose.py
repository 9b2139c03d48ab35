"""The one way from files to their prose, which every page and command takes."""

import itertools
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from c2v.readers import columns, gutenberg, layout, markdown
from c2v.readers.document import BLOCK, Budget, Document, DocumentKind, Source
from c2v.readers.files import documents, files_in
from c2v.readers.notices import Omissions
from c2v.text import paragraphs as wrapping

_BREAKS = ("\n\n", ".\n", "\n", ". ", "。", " ", "\t")  # the largest first
_PARAGRAPH = re.compile(r".+\n*|\n+")

About = Mapping[str, str]  # such as {"year": "1790", "file": "1790-Washington"}


class Paragraph(NamedTuple):
    source: str  # a name for its document, which no other has
    text: str  # one line, and the line breaks that follow it
    about: About = {}  # noqa: RUF012 (it is only read)
    file: str = ""  # as a message names it


def paragraphs(sources: Sequence[Source], budget: Budget | None = None) -> Iterator[Paragraph]:
    """The prose of some sources, as it is read. Together they may unpack to the budget."""
    budget = budget or Budget()
    omissions = Omissions()
    seen: Counter[str] = Counter()
    for file_path, file in _named(sources):
        for document in documents(file, budget, omissions):
            path = file_path
            if document.name != path.name:  # it is one of an archive's files, or a sheet
                path /= document.name.removeprefix(f"{path.name}, ")
            name = str(path.parent / path.stem)
            seen[name] += 1
            name += f" ({seen[name]})" * (seen[name] > 1)
            about = {"file": name, "folder": str(path.parent)}
            if document.kind in columns.TABULAR:
                end = "\n" if file.is_list else "\n\n"  # so that rows never pass for wrapped lines
                for cell, others in columns.rows(document, file.column):
                    row = about | others  # one object, by which Compare knows one text
                    yield from (Paragraph(name, part + end, row, document.name) for part in cell)
                continue
            for block in _blocks(document, file.is_list):
                for line in _PARAGRAPH.findall(block):
                    yield Paragraph(name, line, about, document.name)


def text(sources: Sequence[Source], budget: Budget | None = None, limit: int | None = None) -> str:
    """The same as one text. The reading stops a little past a limit on its characters."""
    texts: dict[str, list[str]] = {}  # of each document
    length = 0
    for source, line, _, _ in paragraphs(sources, budget):
        texts.setdefault(source, []).append(line)
        if limit and line.strip() and length + len(line.rstrip()) > limit:
            break
        length += len(line)
    return "\n\n".join("".join(lines).rstrip("\n") for lines in texts.values())


def _named(sources: Sequence[Source]) -> Iterator[tuple[PurePosixPath, Source]]:
    """Each file once, after its path from the folder that holds them all."""
    files = [file for source in sources for file in files_in(source)]
    paths = {(Path(os.path.abspath(file.path)), file.content): file for file in files}
    top = os.path.commonprefix([path.parent.parts for path, _ in paths])  # noqa: RUF071
    for (path, _), file in paths.items():
        yield PurePosixPath(*path.parts[len(top) :]), file


def _blocks(document: Document, is_list: bool) -> Iterator[str]:
    """Pieces of a document's prose, in which a line break always ends a paragraph."""
    blocks = gutenberg.without_licence(_regroup(document.pieces), document.omit)
    if document.kind == DocumentKind.MARKDOWN:
        return markdown.prose(document, blocks, is_list)
    if is_list:
        return blocks
    first = next(blocks, "")
    longest = wrapping.wrapped_at(first)
    return (layout.unwrapped(block, longest) for block in itertools.chain([first], blocks))


def _regroup(pieces: Iterable[str]) -> Iterator[str]:
    """Blocks of about BLOCK characters, cut at the largest break that the text offers."""
    held = ""
    for piece in pieces:
        held += piece
        start = 0
        while len(held) - start > BLOCK:
            cut = break_before(held, start, BLOCK)
            yield held[start:cut]
            start = cut
        held = held[start:]
    yield held


def break_before(text: str, start: int, length: int) -> int:
    """Where to end a part of at most this length: at the largest break in its second half."""
    for gap in _BREAKS:
        if (place := text.rfind(gap, start + length // 2, start + length)) >= 0:
            return place + len(gap)
    return start + length
