"""A source, the documents that it becomes once it is opened, and the limit on their size."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum, auto
from pathlib import Path
from typing import IO

from c2v.errors import C2VError, quoted
from c2v.readers.notices import Omit

BLOCK = 2**17  # the characters of a large text that are handled at once
# A format that is parsed whole takes many times its size in memory.
MAX_PARSED_BYTES = 100 * 2**20


@dataclass(frozen=True)
class Source:
    """A file or a folder, and how to read it."""

    path: Path  # of an upload or a pipe, only its name
    weight: float = 1.0  # how often, on average, an epoch of training reads each sentence
    column: str | None = None  # that holds a table's text; None for the likeliest
    encoding: str | None = None
    content: bytes | None = field(default=None, repr=False)  # if it is not on the disk
    is_list: bool = False  # each line is a text of its own, so none is joined to the next

    def open(self) -> IO[bytes]:
        return self.path.open("rb") if self.content is None else io.BytesIO(self.content)


class DocumentKind(StrEnum):
    """How a document's text is laid out."""

    PLAIN = auto()
    MARKDOWN = auto()
    TABLE = auto()  # CSV or TSV
    RECORDS = auto()  # a JSON object on each line


@dataclass(frozen=True)
class Document:
    """One text, which can be read once."""

    name: str
    kind: DocumentKind
    pieces: Iterator[str]  # of any length; line endings arrive as "\n"
    omit: Omit  # is told of any text that is left out
    optional: bool = False  # one sheet of several, which need not hold what is wanted

    def lines(self) -> Iterator[str]:
        """The text's lines, each with its line break."""
        unfinished: list[str] = []
        for piece in self.pieces:
            for line in io.StringIO(piece, newline="\n"):
                unfinished.append(line)
                if line.endswith("\n"):
                    yield "".join(unfinished)
                    unfinished = []
        if unfinished:
            yield "".join(unfinished)


class TooLarge(C2VError):
    """A file is past a budget."""


@dataclass
class Budget:
    """How many bytes may be unpacked. One serves all the files of an upload."""

    limit: int | None = None
    advice: str = "Use a part of it, or the command c2v train, which has no limit."
    spent: int = 0

    def spend(self, size: int, name: str) -> None:
        self.spent += size
        if self.limit is not None and self.spent > self.limit:
            raise self._refusal(name, self.limit)

    def check_parsed_whole(self, size: int, name: str) -> None:
        """Refuse a document that is too large to be parsed in one piece."""
        if self.limit is not None and size > (limit := min(self.limit, MAX_PARSED_BYTES)):
            raise self._refusal(name, limit)

    def _refusal(self, name: str, limit: int) -> TooLarge:
        size = f"{limit / 2**20:,.0f} MB"
        return TooLarge(f"{quoted(name)} unpacks past the limit of {size}. {self.advice}")
