"""A small file that unpacks to a great deal is read or refused in little memory."""

import io
import subprocess
import sys
import zipfile

import pytest
from readers.making import excel, paragraphs, pdf_of_forms, zipped

from c2v import C2VError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")

READ_UNDER_A_CAP = """
import resource, sys
from pathlib import Path

import chardet, openpyxl, psutil, xlfmt
from c2v import C2VError
from c2v.readers import prose
from c2v.readers.document import Budget, Source

cap = psutil.Process().memory_info().vms + 150 * 2**20
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
try:
    budget = Budget(int(sys.argv[2]) or None)
    print(sum(1 for _ in prose.paragraphs([Source(Path(sys.argv[1]))], budget)), "rows")
except C2VError as error:
    print(error)
"""
UPLOAD = 500 * 2**20


def filled_down():
    """One long text in 7,000 cells, which the workbook holds once."""
    archive = zipfile.ZipFile(io.BytesIO(excel(Sheet=[["text"]])))
    parts = {name: archive.read(name).decode() for name in archive.namelist()}
    space = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    rows = "".join(f'<row><c t="s"><v>{min(n, 1)}</v></c></row>' for n in range(7001))
    strings = f"<si><t>text</t></si><si><t>{'Extraordinarily ' * 2000}</t></si>"
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    listed = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{kind}"/></Types>'
    parts["xl/worksheets/sheet1.xml"] = (
        f"<worksheet {space}><sheetData>{rows}</sheetData></worksheet>"
    )
    parts["xl/sharedStrings.xml"] = f"<sst {space}>{strings}</sst>"
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace("</Types>", listed)
    return zipped(parts)


def stray_cells(sheets, row):
    rows = [["text"], ["Some words."], *[[]] * row, [None] * 16_000 + ["x"]]
    return excel(**{f"Sheet{number}": rows for number in range(sheets)})


@pytest.mark.parametrize(
    ("name", "make", "limit", "outcome"),
    [
        ("a.xlsx", lambda: stray_cells(1, 5000), UPLOAD, "stray cell"),
        ("a.xlsx", lambda: stray_cells(40, 600), 0, "stray cell"),
        ("a.xlsx", filled_down, UPLOAD, "past the limit"),
        ("a.xlsx", filled_down, 0, "7000 rows"),
    ],
)
def test_small_file_takes_little_memory(tmp_path, name, make, limit, outcome):
    (tmp_path / name).write_bytes(make())
    command = [sys.executable, "-c", READ_UNDER_A_CAP, tmp_path / name, str(limit)]
    assert outcome in subprocess.check_output(command, text=True)


@pytest.mark.parametrize(
    ("line", "copies", "depth"), [("word " * 100_000, 60, 2), ("word", 50, 9)], ids=["long", "deep"]
)
def test_small_pdf_that_draws_without_end_is_refused(line, copies, depth):
    with pytest.raises(C2VError, match=r'"a.pdf" is past the limit on time or memory'):
        paragraphs("a.pdf", pdf_of_forms(line, copies, depth))
