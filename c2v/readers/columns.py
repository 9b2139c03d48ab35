"""The column of a table, or the field of some records, that holds the text."""

import itertools
import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from c2v.errors import C2VError, quoted
from c2v.readers import layout
from c2v.readers.document import Document, DocumentKind
from c2v.readers.notices import listed, notify
from c2v.readers.tables import key, read_table

TABULAR = (DocumentKind.TABLE, DocumentKind.RECORDS)
_USUAL_NAMES = ("text", "sentence")
_SAMPLE_RECORDS = 500
_MAX_HEADING_GAPS = 3  # a first row with more words than this is text, not a heading

Record = Mapping[str, Any]


def names(document: Document) -> list[str]:
    """The columns that hold any words, the likeliest to be the text first."""
    if document.kind not in TABULAR:
        return []
    return _ranked(list(itertools.islice(_records(document, None), _SAMPLE_RECORDS)))


def rows(document: Document, column: str | None) -> Iterator[tuple[str, Record]]:
    """Each cell of the named column, or of the likeliest, with the other cells of its row."""
    records = _records(document, column)
    sample = list(itertools.islice(records, _SAMPLE_RECORDS))
    try:
        chosen = _choose(document.name, sample, column)
    except C2VError as error:
        if not document.optional:
            raise
        notify(f"Skipped a sheet. {error}")
        return
    for record in itertools.chain(sample, records):
        if isinstance(cell := record.get(chosen), str):
            yield cell, {name: other for name, other in record.items() if name != chosen}


def _choose(name: str, sample: Sequence[Record], column: str | None) -> str:
    present = list(dict.fromkeys(field for record in sample for field in record if field))
    if not present:
        raise C2VError(f"{quoted(name)} has a header and no rows. Choose a file with text in it.")
    if column:
        # "text" names "data.text" too, if no field is called just that.
        matches = [field for field in present if key(field) == key(column)]
        matches += [field for field in present if _last_key(field) == key(column)]
        if not matches:
            raise C2VError(
                f"{quoted(name)} has no column {quoted(column)}. "
                f"Choose a column (--column) from: {listed(present)}."
            )
        return matches[0]
    ranked = _ranked(sample)
    if not ranked:
        raise C2VError(
            f"{quoted(name)} has no words in any column: {listed(present)}. "
            "Choose a file with text in it."
        )
    likeliest, *others = ranked
    if others and _last_key(likeliest) not in _USUAL_NAMES:
        notify(
            f"Read the column {quoted(likeliest)} of {quoted(name)}. "
            f"For another, choose (--column) from: {listed(others)}."
        )
    return likeliest


def _ranked(sample: Sequence[Record]) -> list[str]:
    gaps: dict[str, int] = {}
    for record in sample:
        for field, cell in record.items():
            if field and isinstance(cell, str) and any(map(str.isalpha, cell)):
                gaps[field] = gaps.get(field, 0) + layout.gaps(cell[:1000])

    def likelihood(field: str) -> tuple[bool, bool, int]:
        usual = _last_key(field) in _USUAL_NAMES
        return gaps[field] > 0, usual, 0 if usual else gaps[field]

    return sorted(gaps, key=likelihood, reverse=True)


def _last_key(field: str) -> str:
    return key(field.rpartition(".")[2])


def _records(document: Document, column: str | None) -> Iterator[Record]:
    return _rows(document, column) if document.kind == DocumentKind.TABLE else _json_lines(document)


def _rows(document: Document, column: str | None) -> Iterator[Record]:
    wanted = {key(column)} if column else set(_USUAL_NAMES)
    header, body = read_table(document.name, document.lines(), lambda keys: bool(wanted & {*keys}))
    if len(header) == 1:  # its commas are the text's own
        (heading,) = header
        if layout.gaps(heading) > _MAX_HEADING_GAPS and key(heading) not in wanted:
            yield {"text": heading}
            heading = "text"
        yield from ({heading: ", ".join(row)} for _, row in body)
        return
    # A name that stands twice means its first column.
    fields = [name if name not in header[:index] else "" for index, name in enumerate(header)]
    for _, row in body:
        yield dict(zip(fields, row, strict=False))


def _json_lines(document: Document) -> Iterator[Record]:
    for number, line in enumerate(document.lines(), 1):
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
