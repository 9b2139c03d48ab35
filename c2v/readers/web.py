"""The prose that a browser shows of some HTML: a page, a chapter, or a table's cell."""

import html
import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder

from c2v.readers import layout
from c2v.readers.notices import Omit

_TAG = re.compile(r"</[a-z]\w*>|<(?:br|hr|p|li|img|div)(?: ?/?| \w+=[^<>]*)>", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,30};")
_CDATA = re.compile(r"<!\[CDATA\[((?:(?!<!\[CDATA).)*?)\]\]>", re.DOTALL)  # XHTML shows it
_EDGE = "\0"  # of a block. No parsed page holds one
_NEVER_SHOWN = "none"


class _Tree(TreeBuilder):
    """lxml's own tree would drop what lies very deep, as tags that are never closed do."""

    def start(self, tag: Any, attributes: Any) -> Element:
        return super().start(tag, dict(attributes))


def prose(page: str, omit: Omit, sheet: str = "") -> str:
    """The words that a page shows, with a blank line between paragraphs."""
    import cssselect2
    from lxml import etree

    tree = _Tree()
    tree.start("html", {})  # one root, even if more follows the page's end
    parser = etree.HTMLParser(target=tree, encoding="utf-8", huge_tree=True)
    page = _CDATA.sub(lambda data: html.escape(data[1], quote=False), page)
    root = etree.fromstring(f"<html>{page}".encode(), parser)
    sheet += "".join(own.text or "" for own in root.iter("style") if own.get("media") != "print")
    text = "".join(_shown(cssselect2.ElementWrapper.from_html_root(root), sheet, omit))
    blocks = (layout.without_note_marks(block.strip(), omit) for block in text.split(_EDGE))
    return "".join(f"{part}\n\n" for block in blocks for part in layout.parts(block))


def paragraphs(cell: str, omit: Omit) -> list[str]:
    """A cell's text, which may be HTML. A mere `a < b`, `<unk>` or `R&D` stays as it is."""
    if _TAG.search(cell):
        return [*filter(None, prose(cell, omit).split("\n"))]
    return layout.parts(_ENTITY.sub(lambda entity: html.unescape(entity[0]), cell))


def _shown(root: Any, sheet: str, omit: Omit) -> Iterator[str]:
    """The pieces of a tree's text, in order."""
    from c2v.readers import styles

    # Text, and elements with their parents' styles. The next stands last.
    waiting: list[Any] = [(root, {})]
    while waiting:
        item = waiting.pop()
        if isinstance(item, str):
            yield item
            continue
        element, outer = item
        node = element.etree_element
        inherited = {key: outer[key] for key in ("white-space", "vertical-align") if key in outer}
        style = inherited | styles.of(element, sheet)
        waiting.append(_spaced(node.tail, outer))
        if kind := _left_out(node.tag, style):
            if kind != _NEVER_SHOWN:
                omit(kind, " ".join(node.itertext()))
            continue
        edge = _edge(node.tag, style, outer)
        children = [(child, style) for child in element.iter_children()]
        yield edge + "\n" * (node.tag == "br") + _spaced(node.text, style)
        waiting += [edge, *reversed(children)]


def _left_out(tag: str, style: dict[str, str]) -> str:
    """Why an element is no prose, or ""."""
    is_hidden = style.get("display") == "none" or style.get("visibility") in ("hidden", "collapse")
    if is_hidden and tag not in ("html", "body"):  # those are hidden only until a script has run
        return style.get("--left-out", "hidden text")
    if any("line-through" in value for value in style.values()):
        return "struck-out text"
    return style.get("--left-out", "")


def _edge(tag: str, style: dict[str, str], outer: dict[str, str]) -> str:
    """What stands on both sides of an element. Inline code keeps backticks, as Markdown has."""
    if tag == "code":
        return "`"
    is_inline = style.get("display", "inline").startswith("inline")
    is_initial = tag == "span" and "float" in style  # a large first letter
    if not is_inline and not is_initial:
        return _EDGE
    # A block that is set in a line still has its own words, as has each item of a row.
    return " " if tag in ("li", "div", "p") or outer.get("display") in ("flex", "grid") else ""


def _spaced(text: str | None, style: dict[str, str]) -> str:
    """A run of text as a style shows it."""
    text = text or ""
    if style.get("vertical-align") == "super":
        text = text.translate(layout.RAISED)
    if style.get("white-space", "").startswith("pre"):
        return text
    return " " * text[:1].isspace() + layout.one_line(text) + " " * text[-1:].isspace()
