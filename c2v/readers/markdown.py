"""The prose of a Markdown document, without its code, tags and addresses."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from c2v.errors import C2VError, quoted
from c2v.readers import layout, web

if TYPE_CHECKING:
    from markdown_it.token import Token

_SETTING = r"[\w\"'][^:=\n]{0,40}[:=].*\n"
_COMMENT = r"[ \t]*(?:#.*)?\n"
_MORE = r"(?!---)(?:[ \t#\[\]-].*)?\n"  # of a setting's value, or another comment
_FRONT_MATTER = re.compile(  # YAML or TOML
    rf"\A\s*(---|\+\+\+) *\n(?:{_COMMENT})*+(?:{_SETTING}(?:{_MORE})*+)++(?:\1|\.\.\.) *(?:\n|\Z)"
)
_MAX_NESTING = 100  # the parser drops all that follows; each level of a list counts as two
_ADDRESS = re.compile(r"\b(?:https?://|www\.)[!-~]*[\w/]")
_TICK_BOX = re.compile(r"\A\[[ xX]\] ")
_MAX_CARRIED = 2**20  # characters


def prose(name: str, blocks: Iterable[str]) -> Iterator[str]:
    """Each block's paragraphs, headings and table cells, one on a line."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING})
    parser.enable(["table", "strikethrough"])
    references: dict[str, object] = {}
    source = ""
    for number, block in enumerate(blocks):
        if source:
            # The last part may go on in the next block, as a piece of code can, so it waits.
            tokens, source = _without_last_part(parser.parse(source, references), source)
            yield _paragraphs(name, tokens)
        source += block if number else _FRONT_MATTER.sub("", block)
    yield _paragraphs(name, parser.parse(source, references))


def _without_last_part(tokens: list["Token"], source: str) -> tuple[list["Token"], str]:
    """The tokens before the last part at the top level, and that part's source."""
    for index, token in reversed(list(enumerate(tokens))):
        if token.level == 0 and token.map:
            last_part = source.split("\n", token.map[0])[-1]
            return (tokens[:index], last_part) if len(last_part) < _MAX_CARRIED else (tokens, "")
    return tokens, ""


def _paragraphs(name: str, tokens: list["Token"]) -> str:
    paragraphs = []
    for token in tokens:
        if token.level >= _MAX_NESTING - 1:
            raise C2VError(f"{quoted(name)} nests its lists or quotes too deep. Flatten them.")
        if token.type == "inline":
            text = "".join(map(_words, token.children or []))
            paragraphs.append(_TICK_BOX.sub("", text))
        elif token.type == "html_block":
            paragraphs.append(web.prose(token.content))
    return layout.unwrapped(_ADDRESS.sub("", "\n\n".join(paragraphs))) + "\n"


def _words(token: "Token") -> str:
    if token.type in ("text", "code_inline"):
        return token.content
    is_break = token.type in ("softbreak", "hardbreak") or token.content.startswith("<br")
    return "\n" if is_break else ""
