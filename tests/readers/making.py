"""Small files of each format, made in memory, and the paragraphs that the readers find in one."""

import io
import random
import zipfile
from pathlib import Path

from c2v.readers import files, prose
from c2v.readers.document import Budget, Source

WORDS = ["café", "naïve", "don’t", "river", "well,", "“bank”", "the", "of", "muddy", "garçon"]
RANDOM = random.Random(0)
LINES = [" ".join(RANDOM.choices(WORDS, k=RANDOM.randint(4, 14))) + " end." for _ in range(300)]
TEXT = "\n".join(LINES) + "\n"


def upload(name, content, **options):
    content = content.encode() if isinstance(content, str) else content
    return Source(Path(name), content=content, **options)


def paragraphs(name, content, column=None, encoding=None, limit=None):
    text = prose.text([upload(name, content, column=column, encoding=encoding)], Budget(limit))
    return [" ".join(line.split()) for line in text.split("\n") if line.strip()]


def read_text(name, content, encoding=None):
    return files.read_text(upload(name, content, encoding=encoding))


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def word(*lines, edit=lambda document: None):
    import docx

    document = docx.Document()
    for line in lines:
        document.add_paragraph(line)
    edit(document)
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def excel(**sheets):
    """A workbook with these sheets, each a list of rows. A pair is a value and its format."""
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for number, row in enumerate(rows, 1):
            for column, cell in enumerate(row, 1):
                value, form = cell if isinstance(cell, tuple) else (cell, "General")
                if value is not None:
                    sheet.cell(number, column, value).number_format = form
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def epub(*chapters, more=None):
    """A book of these chapters' HTML. Their files' names sort the other way."""
    numbers = range(len(chapters), 0, -1)
    items = "".join(f'<item id="c{n}" href="text/part%20{n}.xhtml"/>' for n in sorted(numbers))
    spine = "".join(f'<itemref idref="c{n}"/>' for n in numbers)
    package = f"<manifest>{items}</manifest><spine>{spine}</spine>"
    head = '<?xml version="1.0" encoding="utf-8"?><html><head><title/></head><body>'
    members = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="book/all.opf"/></container>',
        "book/all.opf": f'<package xmlns="http://www.idpf.org/2007/opf">{package}</package>',
    }
    for number, chapter in zip(numbers, chapters, strict=True):
        members[f"book/text/part {number}.xhtml"] = f"{head}{chapter}</body></html>"
    return zipped(members | (more or {}))


def pdf(*pages, edit=lambda writer: None):
    """A PDF with these pages, each a list of lines, or the bytes that draw it."""
    from pypdf import PdfWriter
    from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

    def dictionary(**items):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in items.items()})

    names = {"Subtype": "/Type1", "BaseFont": "/Helvetica", "Encoding": "/WinAnsiEncoding"}
    font = dictionary(**{key: NameObject(name) for key, name in names.items()})
    writer = PdfWriter()
    for lines in pages:
        page = writer.add_blank_page(600, 800)
        page[NameObject("/Resources")] = dictionary(Font=dictionary(F=font))
        contents = DecodedStreamObject()
        contents.set_data(lines if isinstance(lines, bytes) else drawing(lines))
        page.replace_contents(contents.flate_encode())
    edit(writer)
    buffer = io.BytesIO()
    writer.write(buffer)
    return buffer.getvalue()


def drawing(lines):
    shown = "".join(f"({line}) Tj T* " for line in lines)
    return f"BT /F 9 Tf 12 TL 20 780 Td {shown}ET".encode("cp1252")


def pdf_of_forms(line, copies, depth):
    """A page that draws a form so many times, as each form draws the next. The last has a line."""
    from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

    def edit(writer):
        resources = writer.pages[0]["/Resources"]
        for level in reversed(range(depth)):
            form = DecodedStreamObject()
            form.set_data(b"/X Do " * copies if level else drawing([line]))
            form = form.flate_encode()
            own = DictionaryObject({NameObject("/Font"): resources["/Font"]})
            form.update(
                {NameObject("/Subtype"): NameObject("/Form"), NameObject("/Resources"): own}
            )
            named = DictionaryObject({NameObject("/X"): writer._add_object(form)})
            resources[NameObject("/XObject")] = named
            resources = own

    return pdf(b"/X Do " * copies, edit=edit)


def with_xml(*paragraphs_xml):
    """A Word document of paragraphs that hold this XML."""
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsdecls

    others = 'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'

    def edit(document):
        for inside in paragraphs_xml:
            document.element.body.append(parse_xml(f"<w:p {nsdecls('w')} {others}>{inside}</w:p>"))

    return word(edit=edit)


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'
