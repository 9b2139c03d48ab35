"""Small files of each format, made in memory, and the paragraphs that the readers find in one."""

import io
import random
import zipfile

from c2v.readers.files import Budget, unpack
from c2v.readers.prose import blocks_of

WORDS = ["café", "naïve", "don’t", "river", "well,", "“bank”", "the", "of", "muddy", "garçon"]
RANDOM = random.Random(0)
LINES = [" ".join(RANDOM.choices(WORDS, k=RANDOM.randint(4, 14))) + " end." for _ in range(300)]
TEXT = "\n".join(LINES) + "\n"


def paragraphs(name, content, column=None, encoding=None, limit=None):
    content = content.encode() if isinstance(content, str) else content
    found = unpack(name, io.BytesIO(content), Budget(limit), encoding)
    text = "\n".join("".join(blocks_of(document, column)) for document in found)
    return [" ".join(line.split()) for line in text.split("\n") if line.strip()]


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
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


def pdf(*pages, password=None):
    """A PDF with these pages, each a list of lines."""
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
        shown = "".join(f"({line}) Tj T* " for line in lines)
        contents.set_data(f"BT /F 9 Tf 12 TL 20 780 Td {shown}ET".encode("cp1252"))
        page.replace_contents(contents.flate_encode())
    if password:
        writer.encrypt(password)
    buffer = io.BytesIO()
    writer.write(buffer)
    return buffer.getvalue()
