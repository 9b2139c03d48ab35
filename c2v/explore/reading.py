"""Files as paragraphs to explore, each with its source and what is known of it."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple
from unicodedata import normalize

from c2v.readers import columns
from c2v.readers.document import Document
from c2v.readers.files import documents, files_under
from c2v.readers.prose import blocks_of

MAX_WORDS = 2_500_000
_BYTES_A_WORD = 6  # roughly, in English and in Chinese
_THINNING = 0.9  # what a source keeps of its paragraphs, each time that it must give way
_GOLDEN = (5**0.5 - 1) / 2  # its multiples spread evenly between whole numbers

About = Mapping[str, str]  # such as {"year": "1790", "file": "1790-Washington"}
File = tuple[str, Iterable[Document]]  # a path, and the texts in it


class Paragraph(NamedTuple):
    source: str
    text: str
    about: About = {}  # noqa: RUF012 (it is only read)


def opened(paths: Sequence[Path], encoding: str | None = None) -> Iterator[File]:
    """The files at or under some paths, each named from the folder that holds them all."""
    files = dict.fromkeys(
        os.path.abspath(file) for path in paths for file in files_under(path, encoding)
    )
    top = os.path.commonpath([os.path.dirname(file) for file in files])
    for file in map(Path, files):
        yield file.relative_to(top).as_posix(), documents(file, None, encoding)


def paragraphs_of(files: Iterable[File], column: str | None) -> Iterator[Paragraph]:
    """Each paragraph or row of some files. No two texts get the same source."""
    seen: Counter[str] = Counter()
    for name, texts in files:
        for document in texts:
            path = PurePosixPath(name)
            if document.name != path.name:  # it is one of an archive's files, or a sheet
                path /= document.name.removeprefix(f"{path.name}, ")
            source = str(path.parent / path.stem)
            seen[source] += 1
            source += f" ({seen[source]})" * (seen[source] > 1)
            about = {"file": source, "folder": str(path.parent)}
            if document.kind in columns.TABULAR:
                for text, cells in columns.rows(document, column):
                    yield Paragraph(source, text, about | _known(cells))
            else:
                for block in blocks_of(document):
                    yield from (Paragraph(source, line, about) for line in block.split("\n"))


def within_limit(paragraphs: Iterable[Paragraph]) -> tuple[list[Paragraph], bool]:
    """The paragraphs that fit, and whether that is all. The largest sources are thinned evenly."""
    kept: dict[str, list[tuple[float, int, Paragraph]]] = {}  # each after its lot and its size
    shares: dict[str, float] = {}
    sizes: Counter[str] = Counter()
    total = 0
    for number, paragraph in enumerate(paragraphs):
        lot = number * _GOLDEN % 1
        if paragraph.text and lot < shares.get(paragraph.source, 1):
            size = 1 + len(paragraph.text.encode(errors="replace")) // _BYTES_A_WORD
            kept.setdefault(paragraph.source, []).append((lot, size, paragraph))
            sizes[paragraph.source] += size
            total += size
        while total > MAX_WORDS:
            largest = max(sizes, key=sizes.__getitem__)
            shares[largest] = _THINNING * max(lot for lot, _, _ in kept[largest])
            kept[largest] = [entry for entry in kept[largest] if entry[0] < shares[largest]]
            sizes[largest] = sum(size for _, size, _ in kept[largest])
            total = sizes.total()
    return [paragraph for source in kept.values() for _, _, paragraph in source], not shares


def _known(cells: Mapping[str, Any]) -> dict[str, str]:
    """A row's other cells as text, without the empty ones."""
    texts = {name: " ".join(str(cell).split()) for name, cell in cells.items() if cell is not None}
    return {name: normalize("NFC", text) for name, text in texts.items() if name and text}
