"""The prose of a Markdown document: that of the page which it stands for, less its addresses."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from c2v.errors import C2VError, quoted
from c2v.readers import web
from c2v.readers.document import Document
from c2v.readers.notices import without

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_SETTING = r"[\w\"'][^:=\n]{0,40}[:=].*\n"
_COMMENT = r"[ \t]*(?:#.*)?\n"
_MORE = r"(?!---)(?:[ \t#\[\]-].*)?\n"  # of a setting's value, or another comment
_FRONT_MATTER = re.compile(  # YAML or TOML
    rf"\A\s*(---|\+\+\+) *\n(?:{_COMMENT})*+(?:{_SETTING}(?:{_MORE})*+)++(?:\1|\.\.\.) *(?:\n|\Z)"
)
_MAX_NESTING = 100  # the parser drops all that follows; each level of a list counts as two
_ADDRESS = re.compile(r"\b(?:https?://|www\.)[!-~]*[\w/]")
_TICK_BOX = re.compile(r"^\[[ xX]\] ", re.MULTILINE)
_STYLING = re.compile(r"</?(?:span|font|s|strike|del|sup|br|ruby|r[tp]|code)\b", re.IGNORECASE)
_MAX_CARRIED = 2**20  # characters


def prose(document: Document, blocks: Iterable[str], keep_lines: bool = False) -> Iterator[str]:
    """Each block's paragraphs, headings and table cells, one on a line."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING, "breaks": keep_lines})
    parser.enable(["table", "strikethrough"])
    parser.add_render_rule("html_inline", _inline_tag)
    references: dict[str, object] = {}
    source = ""
    for number, block in enumerate(blocks):
        if source:
            # The last part may go on in the next block, as a piece of code can, so it waits.
            tokens, source = _without_last_part(parser.parse(source, references), source)
            yield _paragraphs(document, parser, tokens)
        source += block if number else without(_FRONT_MATTER, block, "front matter", document.omit)
    yield _paragraphs(document, parser, parser.parse(source, references))


def _without_last_part(tokens: list["Token"], source: str) -> tuple[list["Token"], str]:
    """The tokens before the last part at the top level, and that part's source."""
    for index, token in reversed(list(enumerate(tokens))):
        if token.level == 0 and token.map:
            last_part = source.split("\n", token.map[0])[-1]
            return (tokens[:index], last_part) if len(last_part) < _MAX_CARRIED else (tokens, "")
    return tokens, ""


def _paragraphs(document: Document, parser: "MarkdownIt", tokens: list["Token"]) -> str:
    if any(token.level >= _MAX_NESTING - 1 for token in tokens):
        raise C2VError(f"{quoted(document.name)} nests its lists or quotes too deep. Flatten them.")
    text = web.prose(parser.renderer.render(tokens, parser.options, {}), document.omit)
    return without(_ADDRESS, _TICK_BOX.sub("", text), "web addresses", document.omit)


def _inline_tag(renderer: object, tokens: list["Token"], index: int, *_: object) -> str:
    """A tag that styles words. Another is only spoken of, and `<title>` would hide all after it."""
    return tokens[index].content if _STYLING.match(tokens[index].content) else ""
