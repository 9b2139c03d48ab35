"""The column of a table, or the field of some records, that holds the text."""

import itertools
import re
from collections.abc import Iterator, Sequence

from c2v.errors import C2VError, quoted
from c2v.readers import layout, records, web
from c2v.readers.document import Document, DocumentKind
from c2v.readers.notices import listed, notify
from c2v.readers.records import Record
from c2v.readers.tables import DELIMITERS, key, read_table

TABULAR = (DocumentKind.TABLE, DocumentKind.RECORDS)
_USUAL_NAMES = ("text", "sentence")
_SAMPLE_RECORDS = 500


def names(document: Document) -> list[str]:
    """The columns that hold any words, the likeliest to be the text first."""
    if document.kind not in TABULAR:
        return []
    return _ranked(list(itertools.islice(_records(document, None), _SAMPLE_RECORDS)))


def is_headed(table: str) -> bool:
    """Whether a table's first line has a usual name for the column of text."""
    cells = re.split(f"[{DELIMITERS}]", table.partition("\n")[0])
    return any(key(cell) in _USUAL_NAMES for cell in cells)


def rows(document: Document, column: str | None) -> Iterator[tuple[list[str], dict[str, str]]]:
    """The paragraphs of each cell in the named column, or the likeliest, with its row's others."""
    found = _records(document, column)
    sample = list(itertools.islice(found, _SAMPLE_RECORDS))
    try:
        chosen = _choose(document.name, sample, column)
    except C2VError as error:
        if not document.optional:
            raise
        notify(f"Skipped a sheet. {error}")
        return
    without = 0
    for record in itertools.chain(sample, found):
        without += chosen not in record
        for place, cell in record.get(chosen, {}).items():
            yield web.paragraphs(str(cell), document.omit), records.beside(record, chosen, place)
    if without:
        notify(
            f"Skipped the rows of {quoted(document.name)} with no {quoted(chosen)}: {without:,}."
        )


def _choose(name: str, sample: Sequence[Record], column: str | None) -> str:
    present = list(dict.fromkeys(field for record in sample for field in record))
    if not present:
        raise C2VError(f"{quoted(name)} has a header and no rows. Choose a file with text in it.")
    if column:
        # "text" names "data.text" too, if no field is called just that.
        if exact := [field for field in present if key(field) == key(column)]:
            return exact[0]
        ranked = [field for field in present if _last_key(field) == key(column)]
        if not ranked:
            raise C2VError(
                f"{quoted(name)} has no column {quoted(column)}. "
                f"Choose a column (--column) from: {listed(present)}."
            )
    elif not (ranked := _ranked(sample)):
        raise C2VError(
            f"{quoted(name)} has no words in any column: {listed(present)}. "
            "Choose a file with text in it."
        )
    likeliest, *others = ranked
    advice = f" For another, choose (--column) from: {listed(others)}." if others else ""
    notify(f"Read the column {quoted(likeliest)} of {quoted(name)}.{advice}")
    return likeliest


def _ranked(sample: Sequence[Record]) -> list[str]:
    gaps: dict[str, int] = {}
    for record in sample:
        for field, values in record.items():
            for cell in itertools.islice(values.values(), _SAMPLE_RECORDS):
                if isinstance(cell, str) and any(map(str.isalpha, cell)):
                    gaps[field] = gaps.get(field, 0) + layout.gaps(cell[:1000])

    def likelihood(field: str) -> tuple[bool, bool, int]:
        usual = _last_key(field) in _USUAL_NAMES
        return gaps[field] > 0, usual, -field.count(".") if usual else gaps[field]

    return sorted(gaps, key=likelihood, reverse=True)


def _last_key(field: str) -> str:
    return key(field.rpartition(".")[2])


def _records(document: Document, column: str | None) -> Iterator[Record]:
    return _rows(document, column) if document.kind == DocumentKind.TABLE else records.of(document)


def _rows(document: Document, column: str | None) -> Iterator[Record]:
    """A table's rows. One with too many cells was cut at the text's own commas, and is mended."""
    wanted = {key(column)} if column else set(_USUAL_NAMES)
    table = read_table(document.name, document.lines(), lambda keys: bool(wanted & {*keys}))
    document.omit("the rows above a table's header", table.title)
    # A name that stands twice means its first column.
    places: dict[str, int] = {}
    for place, heading in enumerate(table.header):
        places.setdefault(heading or f"column {place + 1}", place)

    def record(row: list[str]) -> Record:
        return {field: {(): row[place]} for field, place in places.items() if place < len(row)}

    sample = list(itertools.islice(table.rows, _SAMPLE_RECORDS))
    ranked = _ranked([record(row) for _, row in sample])
    named = [field for field in places if column and key(field) in wanted]
    start = places[[*named, *ranked, *places][0]]
    mended = []
    for number, row in itertools.chain(sample, table.rows):
        extra = len(row) - len(table.header)
        if any(cell.strip() for cell in row[len(table.header) :]):
            row[start : start + extra + 1] = [table.delimiter.join(row[start : start + extra + 1])]
            mended.append(number)
        elif _holds_rows(row, table.delimiter):
            notify(
                f"Row {number} of {quoted(document.name)} has a quoted cell that seems to hold "
                "other rows. If it does, take out the stray quotation marks."
            )
        yield record(row)
    if mended and len(table.header) > 1:
        notify(
            f"These rows of {quoted(document.name)} have too many cells, which were read as part "
            f"of the text: {listed(mended, 5)}. If that is wrong, correct their commas or quotes."
        )


def _holds_rows(row: list[str], delimiter: str) -> bool:
    """Whether each line of a row could be a row itself, as where two stray quotes make a pair."""
    lines = delimiter.join(row).split("\n")
    return len(lines) > 1 and {line.count(delimiter) for line in lines} == {max(1, len(row) - 1)}
