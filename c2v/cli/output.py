"""What a command answers with: a JSON value, and the same as text."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from c2v.results import Results, shown
from c2v.text import paragraphs

ENCODING_HELP = "the encoding of the files, such as gbk or shift-jis, in place of a guess"


class Output(NamedTuple):
    value: Any
    text: str
    problems: Sequence[str] = ()  # with lines of input: the other lines are still answered
    notes: Sequence[str] = ()  # worth knowing, but no failure

    @classmethod
    def of(cls, results: Results[Any]) -> "Output":
        rows = results.to_dicts()
        return cls(rows, table(rows), notes=[results.note] if results.note else [])


def tell(messages: Iterable[str]) -> None:
    """Print on stderr, so that stdout holds only the answer."""
    for message in messages:
        print(f"c2v: {message}", file=sys.stderr)


def table(rows: Sequence[Mapping[str, Any]]) -> str:
    """Rows under a header, in columns that line up in a terminal."""
    header = list(rows[0]) if rows else []
    lines = [header, *([shown(value) for value in row.values()] for row in rows)]
    widths = [max(map(paragraphs.width, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(_padded, line, widths)).rstrip() for line in lines)


def _padded(cell: str, width: int) -> str:
    return cell + " " * (width - paragraphs.width(cell))
