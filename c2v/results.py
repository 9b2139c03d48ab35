"""What a model answers with: lists of plain records, which a notebook shows as tables."""

import dataclasses
import html
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    import pandas

Row = TypeVar("Row")
_ROWS_SHOWN = 100


@dataclass(frozen=True)
class Filling:
    words: tuple[str, ...]  # one for each blank
    sentence: str
    probability: float | None  # for several blanks, its share among the fillings that were kept
    score: float  # by the chosen method


@dataclass(frozen=True)
class Candidate:
    word: str  # as typed
    known: bool
    score: float | None  # by the chosen method
    cosine: float | None
    probability: float | None
    rank: int | None  # among all words: by cosine if that is the method, else by probability
    estimated: bool = False  # in a long list: its score is from the slot alone, not the sentence


@dataclass(frozen=True)
class Neighbour:
    word: str
    cosine: float


@dataclass(frozen=True)
class Influence:
    word: str  # as typed
    start: int
    end: int
    effect: float  # how far the answer's score falls when this word is left out


@dataclass(frozen=True)
class Difference:
    word: str
    first: float  # its probability in the first sentence
    second: float


@dataclass(frozen=True)
class Fit:
    word: str  # as typed
    start: int
    end: int
    known: bool
    probability: float | None
    misfit: float | None  # in nats: how much less likely the word is here than in text at large


@dataclass(frozen=True)
class Correction:
    word: str  # as typed
    start: int
    end: int
    offer: str | None  # "" if the word should go, and None if nothing is clearly better
    kind: str  # in plain words, such as "spelling" or "missing word"


@dataclass(frozen=True)
class Item:
    """A question of a worksheet."""

    sentence: str  # with its gap as []
    choices: list[str]
    answer: str
    start: int  # of the gap, in the text
    end: int


@dataclass(frozen=True)
class Losses:
    tokens: int  # read so far
    training_loss: float | None
    validation_loss: float | None


class Results(list[Row]):
    """A list of records."""

    note = ""  # what a reader should know about how they were made

    def to_dicts(self) -> list[dict[str, Any]]:
        return [dataclasses.asdict(row) for row in self]  # type: ignore[call-overload]

    def to_pandas(self) -> "pandas.DataFrame":
        import pandas

        return pandas.DataFrame(self.to_dicts())

    def _repr_html_(self) -> str:
        rows = Results(self[:_ROWS_SHOWN]).to_dicts()
        head = "".join(f"<th>{name}</th>" for name in (rows[0] if rows else []))
        cells = ([html.escape(shown(value)) for value in row.values()] for row in rows)
        body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in cells)
        more = f"<p>The first {len(rows)} of {len(self):,}.</p>" if len(self) > len(rows) else ""
        more += f"<p>{html.escape(self.note)}</p>" if self.note else ""
        # The classes keep a notebook from reading "$5 or $6" as mathematics.
        return f'<table class="tex2jax_ignore mathjax_ignore"><tr>{head}</tr>{body}</table>{more}'


def shown(value: object) -> str:
    """A value as a table's cell shows it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    if isinstance(value, tuple):
        return " ".join(value)
    return "-" if value is None else " ".join(str(value).split())
