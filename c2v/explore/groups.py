"""Ways to divide a text into groups, by what is known of it. Dates fall into periods."""

import math
import re
from unicodedata import normalize

from c2v.errors import C2VError, quoted
from c2v.explore import dates
from c2v.explore.passages import Passages
from c2v.readers.notices import listed, notify
from c2v.readers.prose import About
from c2v.readers.tables import key

MAX_GROUPS = 60
_MISSING = re.compile(r"(?i:#?n/?a|<na>|null|n\.d\.)|nan|NaN|NaT|[-–—.?]*")
_NUMBER = re.compile(r"(?:^-)?\d+(?:\.\d+)?")


class Grouping:
    """The groups that one column makes of a text. `note` tells of guesses and stray values."""

    def __init__(self, column: str, values: list[str]) -> None:
        self.column = column
        cells = {value: _tidied(value) for value in values if not _MISSING.fullmatch(value)}
        self.names, self._group_of, self.note = dates.by_time(column, cells)
        self.is_time = bool(self.names)
        if not self.is_time:
            alike = {value: cell.casefold().rstrip(".") for value, cell in cells.items()}
            first = {alike[value]: cells[value] for value in reversed(cells)}
            self._group_of = {value: first[alike[value]] for value in cells}
            self.names = sorted(dict.fromkeys(self._group_of.values()), key=_leading_numbers)

    def of(self, about: About) -> str | None:
        """The group of a use or a sentence. It has none if its cell is empty, or says so."""
        return self._group_of.get(about.get(self.column, ""))

    def fault(self) -> str:
        """Why these groups cannot be compared, or nothing if they can."""
        count = len(self.names)
        if count > MAX_GROUPS:
            reason = f"has over {MAX_GROUPS} values, not read as dates: {listed(self.names, 2)}"
        else:
            reason = f"makes only one group, {quoted(self.names[0])}" if count else "is empty"
        return "" if 1 < count <= MAX_GROUPS else f"The column {quoted(self.column)} {reason}."


def sorted_out(passages: Passages) -> tuple[dict[str, Grouping], dict[str, str]]:
    """The columns that can be compared, with the file and the folder last, and the others' faults.

    A lone file or folder needs no remark.
    """
    usable, faults = {}, {}
    for grouping in _groupings(passages):
        if not grouping.fault():
            usable[grouping.column] = grouping
        elif len(grouping.names) > 1 or grouping.column not in ("file", "folder"):
            faults[grouping.column] = grouping.fault()
    return usable, faults


def named(passages: Passages, by: str) -> Grouping:
    """The grouping by a column, whatever the case of its name."""
    every = _groupings(passages)
    found = next((one for one in every if key(one.column) == key(by)), None)
    if not found or found.fault():
        reason = found.fault() if found else f"The text has no column {quoted(by)}."
        choices = listed([one.column for one in every if not one.fault()])
        way_out = f"Choose from: {choices}." if choices else "Give several files, or add a column."
        raise C2VError(f"{reason} {way_out}")
    if found.note:
        notify(found.note)
    return found


def _groupings(passages: Passages) -> list[Grouping]:
    values: dict[str, dict[str, None]] = {}
    for about in passages.about:
        for column, value in about.items():
            values.setdefault(column, {})[value] = None
    columns = sorted(values, key=lambda column: column in ("file", "folder"))
    return [Grouping(column, list(values[column])) for column in columns]


def _tidied(value: str) -> str:
    return re.sub(r"^(-?\d+)\.0+$", r"\1", normalize("NFKC", value))


def _leading_numbers(name: str) -> list[float]:
    return list(map(float, _NUMBER.findall(name))) if _NUMBER.match(name) else [math.inf]
