"""The prose of HTML: a page, a table's cell, or the chapters of an EPUB book."""

import html
import io
import posixpath
import re
import zipfile
from collections.abc import Iterator, Mapping
from urllib.parse import unquote
from xml.etree import ElementTree

from c2v.errors import C2VError, quoted
from c2v.readers import layout
from c2v.readers.decoding import decoded

CONTAINER = "META-INF/container.xml"  # every EPUB has one
_NOT_PROSE = re.compile(
    r"title|script|style|template|noscript|iframe|svg|math|nav|select|button|rt|rp"
    r"|pre code|sup a|a sup"  # one inside the other: a block of code, and a footnote's mark
)
_BLOCKS = re.compile(
    r"p|div|h[1-6r]|li|[uod]l|d[dt]|t[dhr]|table|caption|blockquote|pre|figcaption|summary"
    r"|section|article|aside|header|footer|main|address|center"
)
_TAG = re.compile(r"</[a-z]\w*>|<(?:br|hr|p|li|img|div)(?: ?/?| \w+=[^<>]*)>", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,30};")


def prose(page: str) -> str:
    """The words that a page shows, with a blank line between paragraphs."""
    from lxml import etree

    parser = etree.HTMLParser(target=_Words(), encoding="utf-8", huge_tree=True)
    text = layout.unwrapped(etree.fromstring(page.encode(), parser))
    return "".join(f"{line}\n\n" for line in text.split("\n") if line)


def paragraphs(cell: str) -> list[str]:
    """A cell's text, which may be HTML. A mere `a < b`, `<unk>` or `R&D` stays as it is."""
    if _TAG.search(cell):
        return [*filter(None, prose(cell).split("\n"))]
    return [_ENTITY.sub(lambda entity: html.unescape(entity[0]), cell)]


def book(name: str, archive: zipfile.ZipFile) -> Iterator[str]:
    """Each chapter of an EPUB, in the order of reading."""
    path, *_ = _attributes(archive, CONTAINER, "rootfile", "full-path")
    ids, hrefs = (_attributes(archive, path, "item", key) for key in ("id", "href"))
    files = dict(zip(ids, hrefs, strict=True))
    locked = []
    if (encryption := "META-INF/encryption.xml") in archive.namelist():
        locked = _attributes(archive, encryption, "CipherReference", "URI")
    for chapter in dict.fromkeys(files[i] for i in _attributes(archive, path, "itemref", "idref")):
        file = posixpath.normpath(posixpath.join(posixpath.dirname(path), chapter))
        if file in locked:
            raise C2VError(f"{quoted(name)} is locked by DRM. Use a copy that is not.")
        yield prose("".join(decoded(name, io.BytesIO(archive.read(file)))))


def _attributes(archive: zipfile.ZipFile, file: str, tag: str, attribute: str) -> list[str]:
    """One attribute of each such element in an XML file."""
    elements = ElementTree.fromstring(archive.read(file)).iterfind(f".//{{*}}{tag}")
    return [unquote(element.attrib[attribute]) for element in elements]


class _Words:
    """Collects a page's words as lxml parses it."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.inside = [("", True)]  # each open element, and whether it is prose

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        parent, is_prose = self.inside[-1]
        is_other = _NOT_PROSE.fullmatch(tag) or _NOT_PROSE.fullmatch(f"{parent} {tag}")
        self.inside.append((tag, is_prose and not is_other and "hidden" not in attributes))
        self.parts.append("\n" if tag == "br" else "\n\n" if _BLOCKS.fullmatch(tag) else "")

    def end(self, tag: str) -> None:
        self.inside.pop()
        self.parts.append("\n\n" if _BLOCKS.fullmatch(tag) else "")

    def data(self, text: str) -> None:
        tag, is_prose = self.inside[-1]
        if is_prose:
            self.parts.append(text if tag == "pre" else re.sub(r"\s+", " ", text))

    def close(self) -> str:
        return "".join(self.parts)
