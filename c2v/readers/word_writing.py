"""What the Word documents that c2v writes have in common."""

import io
import re

import docx
from docx.document import Document
from docx.shared import Cm, Pt

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def new() -> Document:
    """An empty A4 document."""
    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    page = document.sections[0]
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(2.2)
    document.styles["Normal"].font.name = "Calibri"
    document.styles["Normal"].font.size = Pt(12)
    return document


def in_xml(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)


def content(document: Document) -> bytes:
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()
