"""A worksheet to take away: for a printer, a browser, Moodle, a spreadsheet or a terminal."""

import re
from html import escape
from pathlib import Path

import jinja2
from docx.shared import Cm, Pt, RGBColor

from c2v.exercises.gaps import GappedText
from c2v.exercises.kinds import label
from c2v.readers import word_writing
from c2v.readers.tables import write_csv
from c2v.readers.word_writing import in_xml

_LINE = "_" * 12  # as long for every answer
_COLUMN_WIDTHS = (1, 3.9, 3.9, 3.9, 3.9)  # in cm: a number, and four choices
_GIFT_SPECIAL = re.compile(r"[~=#{}:\\]")


def word(sheet: GappedText) -> bytes:
    """An A4 document, with the key on a page of its own."""
    document = word_writing.new()
    document.styles["Heading 1"].font.color.rgb = RGBColor(0, 0, 0)

    document.add_paragraph(f"Name: {_LINE * 3}    Date: {_LINE}")
    document.add_heading(in_xml(sheet.heading))
    document.add_paragraph().add_run(sheet.instruction).italic = True
    if sheet.bank:
        box = document.add_table(1, 1, "Table Grid").cell(0, 0).paragraphs[0]
        box.add_run(in_xml("   ·   ".join(sheet.bank)))
        box.paragraph_format.space_before = box.paragraph_format.space_after = Pt(6)
        document.add_paragraph()
    for paragraph in filter(str.strip, _gapped(sheet).split("\n")):
        document.add_paragraph(in_xml(paragraph)).paragraph_format.line_spacing = 1.4
    if rows := _options(sheet):
        table = document.add_table(0, 0)
        for width in _COLUMN_WIDTHS:
            table.add_column(Cm(width))
        for row in rows:
            for cell, text in zip(table.add_row().cells, row, strict=False):
                cell.text = in_xml(text)
                layout = cell.paragraphs[0].paragraph_format
                layout.space_before, layout.space_after = Pt(6), 0  # or a blank page can follow
    document.add_heading(f"Key {sheet.version}".strip()).paragraph_format.page_break_before = True
    document.add_paragraph(in_xml("\n".join(_key(sheet))))
    return word_writing.content(document)


def html(sheet: GappedText) -> bytes:
    """One page that marks itself, and asks the network for nothing."""
    source = Path(__file__).with_name("sheet.html").read_text(encoding="utf-8")
    page = jinja2.Template(source, autoescape=True).render(sheet=sheet)
    return page.encode(errors="replace")


def gift(sheet: GappedText) -> bytes:
    """A missing-word question of Moodle's for each gap."""
    blocks = []
    for (number, gap), question in zip(sheet.numbered, sheet.questions, strict=True):
        before, after = map(_in_gift, sheet.around(gap))
        feedback = _in_gift("[html]{}<b>{}</b>{}".format(*map(escape, sheet.feedback(gap))))
        choices = []
        for choice in question.choices:
            mark = "=" if choice == question.answer else "~"
            guard = "[plain]" if choice.startswith(("%", "[")) else ""  # or they mean a setting
            choices.append(f"{mark}{guard}{_in_gift(choice)}#{feedback}")
        before = before or "\N{NO-BREAK SPACE}"  # some parsers want text after [plain]
        after = after or "."  # Moodle draws no blank for braces that end a question
        name = _in_gift(f"{sheet.heading}, gap {number}")
        blocks.append(f"::{name}::[plain]{before}{{{' '.join(choices)}}}{after}\n")
    return "\n".join(blocks).encode(errors="replace")


def csv(sheet: GappedText) -> bytes:
    """A quiz. Its columns have no letters, so that the answer "a" is not read as the first."""
    questions = sheet.questions
    width = max((len(question.choices) for question in questions), default=0)
    rows = []
    for question in questions:
        padded = [*question.choices, *[""] * width][:width]
        choices = {f"choice {number}": choice for number, choice in enumerate(padded, 1)}
        rows.append({"sentence": question.sentence, **choices, "answer": question.answer})
    return write_csv(rows)


def plain(sheet: GappedText) -> str:
    options = "\n".join("   ".join(row) for row in _options(sheet))
    key = "\n".join(["Key", *_key(sheet)])
    top = [sheet.heading, sheet.instruction, ", ".join(sheet.bank)]
    parts = [*top, _gapped(sheet).strip(), options, key]
    return "\n\n".join(filter(None, parts))


FORMATS = {".docx": word, ".html": html, ".gift": gift, ".csv": csv}


def _gapped(sheet: GappedText) -> str:
    first, *rest = sheet.pieces()
    pairs = zip(sheet.numbered, rest, strict=True)
    return first + "".join(f"({n})\N{NO-BREAK SPACE}{_LINE}{after}" for (n, _), after in pairs)


def _options(sheet: GappedText) -> list[list[str]]:
    """For each gap that has choices of its own: its number, and those with their letters."""
    return [
        [f"{number}.", *(f"{label(place)})  {choice}" for place, choice in enumerate(gap.choices))]
        for number, gap in sheet.numbered
        if gap.choices[1:]
    ]


def _key(sheet: GappedText) -> list[str]:
    lines = []
    for number, gap in sheet.numbered:
        letter = f"{label(gap.choices.index(gap.answer))})  " if gap.choices[1:] else ""
        lines.append(f"{number}.  {letter}{gap.answer}")
    return lines


def _in_gift(text: str) -> str:
    return _GIFT_SPECIAL.sub(r"\\\g<0>", text)
