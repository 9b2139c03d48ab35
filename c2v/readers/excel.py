"""The sheets of an Excel workbook, as they are shown."""

import csv
import datetime
import io
import re
from collections.abc import Iterator
from typing import IO, Any

import openpyxl
import xlfmt
from openpyxl.utils.datetime import from_excel
from openpyxl.utils.escape import unescape

from c2v.errors import C2VError, quoted
from c2v.readers.document import Budget
from c2v.readers.notices import Omit, listed, notify

_MAX_CELLS = 10_000_000
_EAST_ASIAN_DATES = {*range(27, 32), 36, *range(50, 59)}  # built-in formats that openpyxl lacks
_UNCLEAR_DATE = re.compile(r"^(?!.*mmm.*yyyy)(?=.*m).*y")  # it shows no century, or no month's name
# When it streams a sheet, openpyxl tells of neither of these.
_HIDDEN_ROW = re.compile(rb'<row (?=[^<>]*hidden="[1t])[^<>]*?\br="(\d+)"')
_NO_RESULT = re.compile(
    rb'<c r="(\w+)"(?![^<>]*t="str")[^<>]*><f[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>'
)


def sheets(name: str, stream: IO[bytes], budget: Budget, omit: Omit) -> dict[str, Iterator[str]]:
    """Each visible sheet that has any cells, as CSV, by its title."""
    tables: dict[str, list[tuple[str, ...]]] = {}
    cells = characters = 0
    workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True)
    for sheet in (sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"):
        rows = tables[sheet.title] = []
        width = 1
        for row in _rows(name, sheet, omit):
            rows.append(row)
            width = max(width, len(row))
            characters += sum(map(len, row))
            budget.check_parsed_whole(characters, name)
            if cells + len(rows) * width > _MAX_CELLS:
                raise C2VError(
                    f"{quoted(name)} spans more than {_MAX_CELLS:,} cells. "
                    "Delete any stray cell far from the table, or save it as CSV."
                )
        cells += len(rows) * width
    return {title: _as_csv(rows) for title, rows in tables.items() if any(map(any, rows))}


def _rows(name: str, sheet: Any, omit: Omit) -> Iterator[tuple[str, ...]]:
    """A sheet's rows. Empty and hidden ones have no text, so that the others keep their numbers."""
    xml = sheet._get_source().read()  # noqa: SLF001
    if unsolved := [cell.decode() for cell in _NO_RESULT.findall(xml)]:
        notify(
            f"These formulas of {quoted(name)} were saved without their results, and read as "
            f"empty: {listed(unsolved, 5)}. Open it in a spreadsheet program, and save it again."
        )
    hidden = set(map(int, _HIDDEN_ROW.findall(xml)))
    sheet.reset_dimensions()  # some programs write a wrong size
    for number, row in enumerate(sheet.iter_rows(), 1):
        cells = tuple(_as_shown(cell, omit) for cell in row)
        if number in hidden:
            omit("hidden rows", " ".join(cells))
            cells = ()
        yield cells


def _as_csv(rows: list[tuple[str, ...]]) -> Iterator[str]:
    """A line at a time, since a long cell that is filled down is held only once until then."""
    width = max(map(len, rows))
    for row in rows:
        line = io.StringIO()
        csv.writer(line, csv.unix_dialect).writerow(row + ("",) * (width - len(row)))
        yield line.getvalue()


def _as_shown(cell: Any, omit: Omit) -> str:
    """A cell as Excel shows it, so that 0.5 can be 50%. No number or date loses digits."""
    value = cell.value
    if value is None:
        return ""
    if cell.has_style and cell.font.strike:
        omit("struck-out text", str(value))
        return ""
    if isinstance(value, str):
        return re.sub(r"\r\n?", "\n", unescape(value))  # a return is saved as _x000D_
    if cell.style_array.numFmtId in _EAST_ASIAN_DATES and type(value) in (int, float):
        return f"{from_excel(value, cell.parent.parent.epoch):%Y-%m-%d}"
    if isinstance(value, datetime.date) and _UNCLEAR_DATE.search(cell.number_format.lower()):
        return str(value).removesuffix(" 00:00:00")
    if cell.number_format == "General" and type(value) in (int, float):
        return f"{value:.15g}"
    if isinstance(value, datetime.timedelta):
        value = value / datetime.timedelta(days=1)
    return xlfmt.format_value(value, cell.number_format).strip()
