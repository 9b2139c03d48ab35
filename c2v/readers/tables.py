"""CSV and TSV, read as spreadsheets save them and written so that no cell runs as a formula."""

import csv
import io
import itertools
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from c2v.errors import C2VError, quoted

_DELIMITERS = "\t,;|"
_HEAD_LINES = 50  # the header is among these, perhaps below a title
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")

csv.field_size_limit(2**31 - 1)


class Table(NamedTuple):
    header: list[str]
    rows: Iterator[tuple[int, list[str]]]  # numbered as a spreadsheet shows them; none is empty


class _Guess(NamedTuple):
    """A row that may be the header."""

    rank: tuple[int, ...]
    delimiter: str
    number: int
    cells: list[str]


def key(heading: str) -> str:
    """A heading without its case, spaces and punctuation: `Choice_1` and `choice 1` agree."""
    return re.sub(r"[\W_]+", "", heading.casefold()) or heading.strip()


def read_table(
    name: str, lines: Iterable[str], is_header: Callable[[list[str]], bool] = lambda keys: False
) -> Table:
    """The table under the first row whose keys `is_header` accepts, else the likeliest row."""
    lines = iter(lines)
    head = list(itertools.islice(lines, _HEAD_LINES))
    guesses = [
        guess for delimiter in _DELIMITERS for guess in _guesses(name, head, delimiter, is_header)
    ]
    if not guesses:
        raise C2VError(f"{quoted(name)} has no rows. Choose a file with a table in it.")
    _, delimiter, start, header = max(guesses, key=lambda guess: guess.rank)
    every_row = _rows(name, itertools.chain(head, lines), delimiter)
    return Table([cell.strip() for cell in header], (row for row in every_row if row[0] > start))


def _guesses(
    name: str, head: list[str], delimiter: str, is_header: Callable[[list[str]], bool]
) -> Iterator[_Guess]:
    rows = list(_rows(name, head, delimiter))
    widths = [len(row) for _, row in rows]
    filled = [sum(bool(cell.strip()) for cell in row) for _, row in rows]
    for index, (number, row) in enumerate(rows):
        count = filled[index]
        accepted = is_header([key(cell) for cell in row])
        # A header is as wide as most rows, and has a name in most of its cells.
        fits = widths.count(len(row)) > len(rows) / 2 and count > max(filled) / 2
        fits &= not _spans_columns(row, [below for _, below in rows[index + 1 : index + 3]])
        rank = (accepted and count > 1, accepted, fits and count > 1, fits, -number, count)
        yield _Guess(rank, delimiter, number, row)


def _spans_columns(row: list[str], below: list[list[str]]) -> bool:
    """Whether a row holds merged titles: it has gaps, and under it come names and then numbers."""
    if len(below) < 2 or all(cell.strip() for cell in row[1:]):
        return False
    names, values = below
    return all(cell.strip()[:1].isalpha() for cell in names) and any(map(str.isdigit, values))


def _rows(name: str, lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    number = 0
    try:
        for number, row in enumerate(_cells(lines, delimiter), 1):
            if any(cell.strip() for cell in row) and not (number == 1 and row[0][:4] == "sep="):
                yield number, row
    except csv.Error as error:
        raise C2VError(
            f"{quoted(name)} cannot be read past row {number}. Save it again as CSV."
        ) from error


def _cells(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    """Like csv.reader, but a stray quotation mark stays text, and swallows no later rows."""
    lines = iter(lines)
    pending: deque[str] = deque()
    while first := pending.popleft() if pending else next(lines, ""):
        taken = [first]

        def record(taken: list[str] = taken) -> Iterator[str]:
            yield taken[0]
            while line := pending.popleft() if pending else next(lines, ""):
                taken.append(line)
                yield line

        try:
            cells = next(csv.reader(record(), delimiter=delimiter, strict=True))
            # Two stray marks can pass for a pair. In a TSV, tabs show the rows between them.
            stray = delimiter == "\t" and len(taken) > 1 and any("\t" in cell for cell in cells)
        except csv.Error:
            stray = True
        if stray:
            pending.extendleft(reversed(taken[1:]))
            cells = next(csv.reader([first], delimiter=delimiter, quoting=csv.QUOTE_NONE))
        yield cells


def write_csv(rows: Sequence[Mapping[str, Any]]) -> bytes:
    """With a BOM, so that Excel reads accents rightly."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(map(defuse, rows[0] if rows else []))
    writer.writerows(map(defuse, row.values()) for row in rows)
    return buffer.getvalue().encode("utf-8-sig", "replace")


def defuse(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def as_written(cell: str) -> str:
    """A cell without the apostrophe that `write_csv` puts before a would-be formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
