"""The prose of a Markdown document, without its code, tags and addresses."""

import re
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from typing import TYPE_CHECKING

from c2v.readers import layout

if TYPE_CHECKING:
    from markdown_it.token import Token

_FRONT_MATTER = re.compile(r"\A---\n[\w-]+:.*?\n(?:---|\.\.\.)\n", re.DOTALL)
_ADDRESS = re.compile(r"\b(?:https?://|www\.)[!-~]*[\w/]")
_TICK_BOX = re.compile(r"\A\[[ xX]\] ")
_MAX_CARRIED = 2**20  # characters


def prose(blocks: Iterable[str]) -> Iterator[str]:
    """Each block's paragraphs, headings and table cells, one on a line."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    references: dict[str, object] = {}
    source = ""
    for number, block in enumerate(blocks):
        if source:
            # The last part may go on in the next block, as a piece of code can, so it waits.
            tokens, source = _without_last_part(parser.parse(source, references), source)
            yield _paragraphs(tokens)
        source += block if number else _FRONT_MATTER.sub("", block)
    yield _paragraphs(parser.parse(source, references))


def _without_last_part(tokens: list["Token"], source: str) -> tuple[list["Token"], str]:
    """The tokens before the last part at the top level, and that part's source."""
    for index, token in reversed(list(enumerate(tokens))):
        if token.level == 0 and token.map:
            last_part = source.split("\n", token.map[0])[-1]
            return (tokens[:index], last_part) if len(last_part) < _MAX_CARRIED else (tokens, "")
    return tokens, ""


def _paragraphs(tokens: list["Token"]) -> str:
    paragraphs = []
    for token in tokens:
        if token.type == "inline":
            text = "".join(map(_words, token.children or []))
            paragraphs.append(_TICK_BOX.sub("", text))
        elif token.type == "html_block":
            paragraphs.append(_WithoutTags.text_of(token.content))
    return layout.unwrapped(_ADDRESS.sub("", "\n\n".join(paragraphs))) + "\n"


def _words(token: "Token") -> str:
    if token.type in ("text", "code_inline"):
        return token.content
    is_break = token.type in ("softbreak", "hardbreak") or token.content.startswith("<br")
    return "\n" if is_break else ""


class _WithoutTags(HTMLParser):
    """Collects the words of some HTML."""

    _CODE = ("script", "style", "pre")
    _BLOCKS = re.compile(r"p|div|li|t[dh]|h\d|br|summary")

    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.in_code = False

    @classmethod
    def text_of(cls, html: str) -> str:
        parser = cls()
        parser.feed(html)
        parser.close()
        return "".join(parser.parts).strip()

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.in_code |= tag in self._CODE
        if self._BLOCKS.fullmatch(tag):
            self.parts.append("\n\n")

    def handle_endtag(self, tag: str) -> None:
        self.in_code &= tag not in self._CODE

    def handle_data(self, data: str) -> None:
        if not self.in_code:
            self.parts.append(data)
