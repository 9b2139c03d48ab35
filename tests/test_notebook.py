"""The notebook runs from its first cell to its last, with documented names alone."""

import re

import nbclient
import nbformat
from toys import ROOT

NOTEBOOK = ROOT / "notebooks/tour.ipynb"


def test_notebook_runs_and_adapting_gains_on_its_field(tmp_path):
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    firsts = 'on_the_field.query(\'part == "all" and measure == "first answer"\').value'
    check = f"bundled, _, adapted = {firsts}\nassert adapted > bundled"
    notebook.cells.append(nbformat.v4.new_code_cell(check))
    nbclient.execute(notebook, cwd=tmp_path)


def test_notebook_uses_only_documented_names():
    cells = nbformat.read(NOTEBOOK, as_version=4).cells
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    docs = "".join(
        (ROOT / "docs" / name).read_text("utf-8") for name in ("library.md", "explore.md")
    )
    used = re.findall(r"\b(?:c2v|explore|model|one|uses?|card|flat|filling)\.(\w+)", code)
    assert used and [name for name in used if not re.search(rf"[`.]{name}\b", docs)] == []
    assert re.findall(r"from (c2v\S*) import (.*)", code) == [("c2v", "explore")]
