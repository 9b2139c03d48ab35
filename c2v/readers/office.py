"""Word documents and Excel workbooks."""

import csv
import datetime
import io
from collections.abc import Iterator
from typing import IO, Any

from c2v.errors import C2VError, quoted
from c2v.readers.document import Budget, Document, DocumentKind

_MAX_CELLS = 10_000_000
# Deleted and moved text, a pronunciation guide, the second copy of a text box, and what is no text.
_UNREAD = {"del", "moveFrom", "rt", "Fallback", "pPr", "oMath"}
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "tc": "\n"}


def word(stream: IO[bytes]) -> Iterator[str]:
    """A Word document's body and tables, then its notes, then its text boxes."""
    import docx
    from docx.oxml import parse_xml

    document = docx.Document(stream)
    links = document.part.rels.values()
    notes = [link for link in links if link.reltype.endswith(("/footnotes", "/endnotes"))]
    stories = [document.element.body, *(parse_xml(link.target_part.blob) for link in notes)]
    for story in stories:  # which grow, as text boxes are met
        yield "".join(_text(child, stories) for child in story) + "\n"


def _text(element: Any, stories: list[Any]) -> str:
    """An element's text, with tracked changes accepted. A text box joins the `stories` instead."""
    tag = str(element.tag).rpartition("}")[2]
    if tag == "t":
        return element.text or ""
    if tag == "txbxContent":
        stories.append(element)
        return ""
    if tag in _UNREAD:
        return ""
    if tag == "br" and {"page", "column"} & {*element.values()}:
        return " "
    text = "".join(_text(child, stories) for child in element)
    # Where a tracked change has deleted a paragraph's mark, the next paragraph goes on from it.
    if tag == "p" and element.find("{*}pPr/{*}rPr/{*}del") is None:
        return text + "\n"
    return text + _CHARACTERS.get(tag, "")


def sheets(name: str, stream: IO[bytes], budget: Budget) -> list[Document]:
    """Each visible sheet of a workbook that has any cells, as CSV."""
    import openpyxl

    tables: dict[str, list[tuple[str, ...]]] = {}
    cells = characters = 0
    workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True)
    for sheet in (sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"):
        sheet.reset_dimensions()  # some programs write a wrong size
        rows = tables[sheet.title] = []
        width = 1
        for row in sheet.iter_rows():  # empty ones too, so that rows keep their numbers
            rows.append(tuple(map(_as_shown, row)))
            width = max(width, len(row))
            characters += sum(map(len, rows[-1]))
            budget.check_parsed_whole(characters, name)
            if cells + len(rows) * width > _MAX_CELLS:
                raise C2VError(
                    f"{quoted(name)} spans more than {_MAX_CELLS:,} cells. "
                    "Delete any stray cell far from the table, or save it as CSV."
                )
        cells += len(rows) * width
    tables = {title: rows for title, rows in tables.items() if any(map(any, rows))}
    several = len(tables) > 1
    titles = {title: f"{name}, sheet {title}" if several else name for title in tables}
    return [Document(titles[t], DocumentKind.TABLE, _as_csv(tables[t]), several) for t in tables]


def _as_csv(rows: list[tuple[str, ...]]) -> Iterator[str]:
    """A line at a time, since a long cell that is filled down is held only once until then."""
    width = max(map(len, rows))
    for row in rows:
        line = io.StringIO()
        csv.writer(line, csv.unix_dialect).writerow(row + ("",) * (width - len(row)))
        yield line.getvalue()


def _as_shown(cell: Any) -> str:
    """A cell as Excel shows it, so that 0.5 can be 50%. A plain number keeps all its digits."""
    import xlfmt

    value = cell.value
    if isinstance(value, str | None):
        return (value or "").replace("\r\n", "\n").replace("\r", "\n")
    if cell.number_format == "General" and type(value) in (int, float):
        return f"{value:.15g}"
    if isinstance(value, datetime.timedelta):
        value = value / datetime.timedelta(days=1)
    return xlfmt.format_value(value, cell.number_format).strip()
