"""A document as paragraphs of plain prose, a block at a time, however its lines are laid out."""

import itertools
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from c2v.errors import C2VError, quoted
from c2v.readers.files import TABLE_SUFFIXES, Budget, Document, documents
from c2v.readers.tables import key, read_table

BLOCK = 2**17  # characters
USUAL_COLUMNS = ("text", "sentence")
_MARKDOWN = (
    (re.compile(r"(?ms)^ {0,3}```.*?^ {0,3}```[^\n]*$"), ""),  # code
    (re.compile(r"(?m)^ {0,3}[-=*_|:][-=*_|: ]{2,}$"), ""),  # rules
    (re.compile(r"(?m)^ {0,3}#{1,6} +(.*)"), r"\1\n"),  # headings
    (re.compile(r"(?m)^ *(?:> ?)+"), ""),  # quotations
    (re.compile(r"(?m)^ *[-*+] +"), "\n"),  # bullets
    (re.compile(r"!?\[([^\[\]\n]*)\]\([^()\n]*\)"), r"\1"),  # links
    (re.compile(r"(?<![\w`])(\*{1,3}|_{1,3}|`)(?=\w)([^*_`\n]+)\1(?!\w)"), r"\2"),  # emphasis
)


def blocks(path: Path, column: str | None = None, budget: Budget | None = None) -> Iterator[str]:
    """Pieces of a file's or folder's text, in which a line break always ends a paragraph."""
    for document in documents(path, budget):
        yield from blocks_of(document, column)


def blocks_of(document: Document, column: str | None = None) -> Iterator[str]:
    if document.suffix in TABLE_SUFFIXES:
        cells = (" ".join(cell.split()) + "\n" for cell in _column(document, column))
        yield from _regroup(cells)
        return
    first = document.text.read(BLOCK)
    wrapped = is_hard_wrapped(first)
    for block in _regroup(itertools.chain([first], iter(lambda: document.text.read(BLOCK), ""))):
        for pattern, replacement in _MARKDOWN if document.suffix == ".md" else ():
            block = pattern.sub(replacement, block)
        yield re.sub(r"(?<=\S)[^\S\n]{0,80}\n(?=[^\S\n]*\S)", " ", block) if wrapped else block


def _regroup(pieces: Iterable[str]) -> Iterator[str]:
    """Blocks of about BLOCK characters, cut at the largest break that the text offers."""
    held = ""
    for piece in pieces:
        held += piece
        while len(held) > BLOCK:
            places = (held.rfind(gap, BLOCK // 2, BLOCK) for gap in ("\n\n", "\n", ". ", " ", "\t"))
            cut = next((place + 1 for place in places if place > 0), BLOCK)
            yield held[:cut]
            held = held[cut:]
    yield held


def is_hard_wrapped(sample: str) -> bool:
    """Wrapped prose fills its lines to one width, and its sentences end anywhere in them."""
    lines = [line.rstrip() for line in sample.split("\n")]
    broken = [line for line, after in itertools.pairwise(lines) if line and after]
    if not broken:
        return False
    width = sorted(map(len, broken))[len(broken) * 9 // 10]
    full = sum(0.7 * width <= len(line) and line[-1] not in '.!?"”' for line in broken)
    ends_inside = sum(bool(re.search(r"[.!?]\S? ", line)) for line in broken)
    return width <= 200 and full > len(broken) / 2 and ends_inside > len(broken) / 20


def columns(document: Document) -> list[str]:
    """The names that `column` can take: none for plain text."""
    if document.suffix in (".csv", ".tsv"):
        return [name for name in read_table(document.name, document.text).header if name]
    if document.suffix in TABLE_SUFFIXES:
        return _text_fields(list(itertools.islice(_records(document), 100)))
    return []


def _column(document: Document, column: str | None) -> Iterator[str]:
    wanted = [key(column)] if column else list(USUAL_COLUMNS)
    if document.suffix in (".csv", ".tsv"):
        header, rows = read_table(document.name, document.text, lambda ks: bool({*ks} & {*wanted}))
        index = header.index(_choose(document.name, header, wanted, column))
        if len(header) == 1:  # its commas are the text's own
            return (", ".join(row) for _, row in rows)
        return (row[index] for _, row in rows if index < len(row))
    records = _records(document)
    head = list(itertools.islice(records, 100))
    field = _choose(document.name, _text_fields(head), wanted, column)
    values = (record.get(field) for record in itertools.chain(head, records))
    return (value for value in values if isinstance(value, str))


def _choose(name: str, names: list[str], wanted: list[str], column: str | None) -> str:
    for candidate in names:
        if key(candidate) in wanted:
            return candidate
    problem = f"has no column {quoted(column)}" if column else "needs its text column named"
    listed = ", ".join(quoted(name, 30) for name in names[:20]) or "none holds text"
    raise C2VError(f"{quoted(name)} {problem}. Choose a column (--column) from: {listed}.")


def _text_fields(records: list[dict[str, Any]]) -> list[str]:
    return list({k: 0 for record in records for k, v in record.items() if isinstance(v, str)})


def _records(document: Document) -> Iterator[dict[str, Any]]:
    for number, line in enumerate(document.text, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise C2VError(
                f"Line {number} of {quoted(document.name)} is not a JSON object. "
                'Each line must look like {"text": "A sentence."}.'
            )
        yield record
