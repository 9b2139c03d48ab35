"""The prose of a Word document, as it is shown with its tracked changes accepted."""

import functools
from collections.abc import Iterator
from typing import IO, Any

from c2v.readers import layout
from c2v.readers.notices import Omit

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# Deleted and moved text, the second copy of a text box, and what is no text.
_UNREAD = {"del", "moveFrom", "Fallback", "pPr"}
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "tc": "\n"}
# What is left out with a notice: elements, formats of a run, and parts beside the body.
_ELEMENTS = {"rt": "pronunciation guides", "oMath": "formulas and drawings"}
_FORMATS = {"vanish": "hidden text", "strike": "struck-out text", "dstrike": "struck-out text"}
_PARTS = {
    **dict.fromkeys(("header", "footer"), "headers and footers"),
    **dict.fromkeys(("diagramData", "chart"), "formulas and drawings"),
    "comments": "comments",
}
_LEAST_RISE = 5  # half points; less only aligns a run

Format = dict[str, str]  # such as {"vanish": "1", "vertAlign": "superscript"}


def stories(stream: IO[bytes], omit: Omit) -> Iterator[str]:
    """A document's body and tables, then its notes, then its text boxes."""
    import docx
    from docx.oxml import parse_xml

    document = docx.Document(stream)
    reader = _Reader(document.element.body, document.styles.element, omit)
    for link in document.part.rels.values():
        kind = link.reltype.rpartition("/")[2]
        if kind in ("footnotes", "endnotes"):
            reader.stories.append(parse_xml(link.target_part.blob))
        elif kind in _PARTS and not link.is_external:
            omit(_PARTS[kind], _all_text(parse_xml(link.target_part.blob)))
    for story in reader.stories:  # which grow, as text boxes are met
        yield layout.without_note_marks("".join(map(reader.text, story)), omit) + "\n"


class _Reader:
    def __init__(self, body: Any, styles: Any, omit: Omit) -> None:
        self.stories = [body]
        self.omit = omit
        self._styles = {style.get(f"{_W}styleId"): style for style in styles}
        self._of_style = functools.cache(self._inherited)

    def text(self, element: Any, of_paragraph: Format | None = None) -> str:
        """An element's text. A text box joins the `stories` instead."""
        tag = str(element.tag).rpartition("}")[2]
        if tag == "t":
            return element.text or ""
        if tag == "txbxContent":
            self.stories.append(element)
        if tag in _UNREAD or tag == "txbxContent":
            return ""
        if tag == "br" and {"page", "column"} & {*element.values()}:
            return " "
        if tag == "p":
            of_paragraph = self._of_style(_value(element, f"{_W}pPr/{_W}pStyle"))
        own = self._of_run(element, of_paragraph or {}) if tag == "r" else {}
        kinds = (kind for key, kind in _FORMATS.items() if own.get(key) in ("1", "true", "on"))
        if kind := _ELEMENTS.get(tag) or next(kinds, None):
            self.omit(kind, _all_text(element))
            return ""
        text = "".join(self.text(child, of_paragraph) for child in element)
        if _is_raised(own):
            return text.translate(layout.RAISED)
        # Where a tracked change has deleted a paragraph's mark, the next paragraph goes on from it.
        if tag == "p" and element.find("{*}pPr/{*}rPr/{*}del") is None:
            return text + "\n"
        return text + _CHARACTERS.get(tag, "")

    def _of_run(self, run: Any, of_paragraph: Format) -> Format:
        own = _format(run)
        return of_paragraph | self._of_style(own.get("rStyle")) | own

    def _inherited(self, name: str | None) -> Format:
        style = self._styles.pop(name, None) if name else None  # so that no circle is followed
        if style is None:
            return {}
        return self._of_style(_value(style, f"{_W}basedOn")) | _format(style)


def _format(holder: Any) -> Format:
    """What a run or a style sets itself. A switch with no value is on."""
    settings = holder.iterfind(f"{_W}rPr/*")
    return {one.tag.removeprefix(_W): one.get(f"{_W}val", "1") for one in settings}


def _is_raised(own: Format) -> bool:
    rise = own.get("position", "")
    return own.get("vertAlign") == "superscript" or (rise.isdigit() and int(rise) >= _LEAST_RISE)


def _value(element: Any, path: str) -> str | None:
    found = element.find(path)
    return None if found is None else found.get(f"{_W}val")


def _all_text(element: Any) -> str:
    return "".join(text.text or "" for text in element.iter("{*}t"))
