"""The formats that a library turns into text: Word, Excel, PDF, JSON and subtitles."""

import contextlib
import csv
import datetime
import html
import io
import itertools
import json
import logging
import re
from collections.abc import Iterator
from typing import IO, Any

from c2v.errors import C2VError, quoted
from c2v.readers import layout
from c2v.readers.document import Budget, Document, DocumentKind

# Word keeps a second copy of each text box, and of text that a tracked change has moved.
_NOT_A_COPY = "[not(ancestor::w:txbxContent or ancestor::w:moveFrom)]"
_MAX_CELLS = 10_000_000
_PAGE_NUMBER = re.compile(r"(?:page )?[-– ]*\d{1,4}[-– ]*(?: of \d+)?", re.IGNORECASE)
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_LOOSE_HYPHEN = re.compile(r" [\u2010\xad]$", re.MULTILINE)  # pypdf can set one off by a space
_MAX_FIELDS = 50  # an object with more keys than this is a collection, keyed by ids
_NOT_SPOKEN = re.compile(r"</?[a-zA-Z][^<>]*>|\{\\[^{}]*\}|\[[^\[\]]*\]|[♪♫]")
_SPEAKER_DASH = re.compile(r"^ *[-–] *", re.MULTILINE)

# pypdf logs every flaw that it works round, which Python would otherwise print.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


@contextlib.contextmanager
def _parsing(name: str, program: str) -> Iterator[None]:
    """Turn any failure of a library into a clear error. Damage raises all manner of exceptions."""
    try:
        yield
    except (C2VError, ImportError):
        raise
    except Exception as error:
        raise C2VError(
            f"{quoted(name)} is damaged, or is not {program}. Open it and save it again."
        ) from error


def word(name: str, stream: IO[bytes]) -> Iterator[str]:
    """Each paragraph of a Word document's body, those in tables too."""
    import docx

    with _parsing(name, "a Word document"):
        for paragraph in docx.Document(stream).element.body.xpath(f".//w:p{_NOT_A_COPY}"):
            yield "".join(run.text for run in paragraph.xpath(f".//w:r{_NOT_A_COPY}")) + "\n"


def sheets(name: str, stream: IO[bytes], budget: Budget) -> list[Document]:
    """Each visible sheet of a workbook that has any cells, as CSV."""
    import openpyxl

    with _parsing(name, "an Excel workbook"):
        workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        visible = (sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible")
        tables = {sheet.title: _as_csv(name, sheet, budget) for sheet in visible}
    tables = {title: table for title, table in tables.items() if table}
    several = len(tables) > 1
    return [
        Document(
            f"{name}, sheet {title}" if several else name,
            DocumentKind.TABLE,
            iter([table]),
            several,
        )
        for title, table in tables.items()
    ]


def _as_csv(name: str, sheet: Any, budget: Budget) -> str:
    sheet.reset_dimensions()  # some programs write a wrong size
    rows: list[list[str]] = []
    width = size = 0
    for row in sheet.iter_rows():  # empty ones too, so that rows keep their numbers
        rows.append(list(map(_as_shown, row)))
        width = max(width, len(row))
        size += sum(map(len, rows[-1]))
        budget.check_parsed_whole(size, name)
        if len(rows) * width > _MAX_CELLS:
            raise C2VError(
                f"{quoted(name)} spans more than {_MAX_CELLS:,} cells. "
                "Delete any stray cell far from the table, or save it as CSV."
            )
    table = io.StringIO()
    writer = csv.writer(table, quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerows(row + [""] * (width - len(row)) for row in rows)
    return table.getvalue() if size else ""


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


def pdf(name: str, stream: IO[bytes], budget: Budget) -> Iterator[str]:
    """The lines of a PDF's text without its page numbers, and a blank line between paragraphs."""
    import pypdf

    with _parsing(name, "a PDF"):
        try:
            pages = list(pypdf.PdfReader(stream).pages)
            if budget.limit is not None:
                _charge_pages(name, pages, budget)
            for page in pages:
                yield from _page_lines(page.extract_text())
        except (pypdf.errors.FileNotDecryptedError, pypdf.errors.DependencyError) as error:
            raise C2VError(f"{quoted(name)} is locked. Save a copy without a password.") from error
        except pypdf.errors.LimitReachedError as error:
            raise C2VError(
                f"{quoted(name)} has a page that unpacks past the limit. Save its text instead."
            ) from error


def _charge_pages(name: str, pages: list[Any], budget: Budget) -> None:
    """Unpacking a page is quick and finding its text is slow, so every page is measured first."""
    total = 0
    for page in pages:
        contents = page.get_contents()
        size = 0 if contents is None else len(contents.get_data())
        total += size
        budget.spend(size, name)
        budget.check_parsed_whole(total, name)


def _page_lines(text: str) -> Iterator[str]:
    text = _LOOSE_HYPHEN.sub("-", text.translate(_LIGATURES))
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    for edge in (-1, 0):
        if lines and _PAGE_NUMBER.fullmatch(lines[edge]):
            del lines[edge]
    width = max(map(layout.width, lines), default=0)
    before = None
    for line in lines:
        after_short_line = before is not None and layout.width(before) < layout.FULL_LINE * width
        starts_paragraph = after_short_line and not line[0].islower()
        yield f"\n{line}\n" if starts_paragraph else f"{line}\n"
        before = line


def json_records(name: str, text: str) -> Iterator[str]:
    """Each string in some JSON as a line of its own, such as `{"reviews.text": "Good soup."}`."""
    try:
        strings = [pair for value in _json_values(text) for pair in _strings(value, ())]
    except (ValueError, RecursionError) as error:
        place = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise C2VError(f"{quoted(name)} is not valid JSON{place}. Correct it.") from error
    if not text.strip():
        return
    if not any(layout.gaps(string) for _, string in strings):
        raise C2VError(f"{quoted(name)} has no field with sentences in it. Choose another file.")
    for field, string in strings:
        yield json.dumps({field: string}) + "\n"


def _json_values(text: str) -> Iterator[Any]:
    """The one value of a JSON file, or the many of JSON lines, which are often saved as .json."""
    decoder = json.JSONDecoder(strict=False)
    visible = re.compile(r"\S")
    end = 0
    while start := visible.search(text, end):
        value, end = decoder.raw_decode(text, start.start())
        yield value


def _strings(value: Any, path: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """Each string at any depth, with the keys that lead to it. A key that is an id is left out."""
    if isinstance(value, str):
        yield ".".join(path) or "text", value
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item, path)
    elif isinstance(value, dict):
        for key, item in value.items():
            is_id = key.isdigit() or len(value) > _MAX_FIELDS
            yield from _strings(item, path if is_id else (*path, key))


def subtitles(name: str, text: str) -> Iterator[str]:
    """The dialogue of an SRT file. A sentence that runs on into the next subtitle is joined."""
    import srt

    with _parsing(name, "SRT subtitles"):
        cues = [_spoken(subtitle.content) for subtitle in srt.parse(text)]
    for cue, following in itertools.pairwise([*filter(None, cues), ""]):
        runs_on = following[:1].islower() or cue.endswith(",")
        yield cue + (" " if runs_on else "\n")


def _spoken(cue: str) -> str:
    words = _SPEAKER_DASH.sub("", _NOT_SPOKEN.sub("", cue))
    return " ".join(layout.unwrapped(html.unescape(words)).split())
