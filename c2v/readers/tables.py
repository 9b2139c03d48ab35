"""CSV and TSV, read as spreadsheets save them and written so that no cell runs as a formula."""

import csv
import io
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from more_itertools import peekable, side_effect

from c2v.errors import C2VError, quoted
from c2v.readers import layout

DELIMITERS = "\t,;|"
_HEAD_LINES = 50  # the header is among these, perhaps below a title
_SENTENCE = re.compile(r"(?: \S+){4}| \w{3,}[.!]$|。|\[\]|___")  # five words, a stop or a blank
# A spreadsheet that expects another separator starts a cell after each of these, quoted or not.
_CELL_START = r"(?<![^;\t\r\n])"
_FORMULA = r"""(?=(?:['"]|[^\S\t\r\n])*+[=+\-@])"""

csv.field_size_limit(2**31 - 1)


class Table(NamedTuple):
    header: list[str]
    rows: Iterator[tuple[int, list[str]]]  # numbered as a spreadsheet shows them; none is empty
    delimiter: str
    title: str  # whatever stands above the header


class _Guess(NamedTuple):
    """A row that may be the header."""

    rank: tuple[int, ...]
    delimiter: str
    number: int
    cells: list[str]
    is_data: bool  # it looks like the row below it


def key(heading: str) -> str:
    """A heading without its case, spaces and punctuation: `Choice_1` and `choice 1` agree."""
    return re.sub(r"[\W_]+", "", heading.casefold()) or heading.strip()


def read_table(
    name: str, lines: Iterable[str], is_header: Callable[[list[str]], bool] = lambda keys: False
) -> Table:
    """The table under the first row whose keys `is_header` accepts, else the likeliest row.

    With no header, the columns are called `column 1`, `column 2` and so on.
    """
    lines = iter(lines)
    head = list(itertools.islice(lines, _HEAD_LINES))
    guesses = [guess for delimiter in DELIMITERS for guess in _guesses(head, delimiter, is_header)]
    if not guesses:
        raise C2VError(f"{quoted(name)} has no rows. Choose a file with a table in it.")
    best = max(guesses, key=lambda guess: guess.rank)
    if best.is_data:  # then so are the rows above it, but for a title or a header
        rows = (guess for guess in guesses if guess.delimiter == best.delimiter)
        best = next((row for row in rows if any(row.cells[1:]) or _width(best.cells) == 1), best)
    _, delimiter, start, header, is_data = best
    if is_data:
        header = [f"column {number + 1}" for number in range(_width(header))]
        start -= 1
    title = " ".join(
        cell for number, row in _rows(head, delimiter) if number < best.number for cell in row
    )
    every_row = _rows(itertools.chain(head, lines), delimiter)
    body = (row for row in every_row if row[0] > start)
    return Table([cell.strip() for cell in header], body, delimiter, title)


def _guesses(
    head: list[str], delimiter: str, is_header: Callable[[list[str]], bool]
) -> Iterator[_Guess]:
    rows = list(_rows(head, delimiter))
    widths = [_width(row) if _width(row) > 1 else len(row) for _, row in rows]
    filled = [sum(bool(cell.strip()) for cell in row) for _, row in rows]
    for index, (number, row) in enumerate(rows):
        count = filled[index]
        accepted = is_header([key(cell) for cell in row])
        # A header is as wide as most rows, and has a name in most of its cells.
        fits = widths.count(widths[index]) > len(rows) / 2 and count > max(filled) / 2
        below = [cells for _, cells in rows[index + 1 : index + 3]]
        fits &= not _spans_columns(row, below)
        rank = (accepted and count > 1, accepted, fits and count > 1, fits, -number, count)
        yield _Guess(rank, delimiter, number, row, not accepted and _is_data(row, below))


def _width(row: list[str]) -> int:
    """A row's cells, if a comma between a word and a space is the text's own."""
    return 1 + sum(one.strip().isdigit() or two[:1] != " " for one, two in itertools.pairwise(row))


def _is_data(row: list[str], below: list[list[str]]) -> bool:
    """Whether a row holds a number or a sentence, and has numbers just where the next row has."""
    has_sentence = any(_SENTENCE.search(cell) for cell in row)
    is_like_next = not below or _numbers(row) == _numbers(below[0])
    return is_like_next and (has_sentence or bool(_numbers(row)))


def _numbers(row: list[str]) -> list[int]:
    """The places of the cells that are numbers, dates or ids."""
    return [n for n, cell in enumerate(row) if re.search(r"\d", cell) and not layout.gaps(cell)]


def _spans_columns(row: list[str], below: list[list[str]]) -> bool:
    """Whether a row holds merged titles: it has gaps, and under it come names and then numbers."""
    if len(below) < 2 or all(cell.strip() for cell in row[1:]):
        return False
    names, values = below
    return all(cell.strip()[:1].isalpha() for cell in names) and any(map(str.isdigit, values))


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    for number, row in enumerate(_cells(lines, delimiter), 1):
        if any(cell.strip() for cell in row) and not (number == 1 and row[0][:4] == "sep="):
            yield number, row


def _cells(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    """Like csv.reader, but a stray quotation mark stays text, and swallows no later rows."""
    ahead = peekable(lines)
    while ahead:
        taken: list[str] = []
        cells = _record(side_effect(taken.append, ahead), delimiter)
        # Two stray marks can pass for a pair. In a TSV, tabs show the rows between them.
        if cells is not None and not (delimiter == "\t" and taken[1:] and "\t" in "".join(cells)):
            yield cells
            continue
        # Only the last line may start a longer record, so none is read more than a few times.
        if taken[1:]:
            ahead.prepend(taken.pop())
        for line in taken:
            yield _record([line], delimiter) or line.rstrip("\r\n").split(delimiter)


def _record(lines: Iterable[str], delimiter: str) -> list[str] | None:
    """The first record of some lines, or None if its quotes do not pair."""
    try:
        return next(csv.reader(lines, delimiter=delimiter, strict=True))
    except csv.Error:
        return None


def write_csv(rows: Sequence[Mapping[str, Any]]) -> bytes:
    """With a BOM, so that Excel reads accents rightly."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(map(defuse, rows[0] if rows else []))
    writer.writerows(map(defuse, row.values()) for row in rows)
    return buffer.getvalue().encode("utf-8-sig", "replace")


def defuse(cell: Any) -> Any:
    return re.sub(_CELL_START + _FORMULA, "'", cell) if isinstance(cell, str) else cell


def as_written(cell: str) -> str:
    """A cell without the apostrophes that `write_csv` puts before a would-be formula."""
    return re.sub(f"{_CELL_START}'{_FORMULA}", "", cell)
