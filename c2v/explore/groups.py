"""Ways to divide a text into groups, by what is known of it. Years fall into periods."""

import re
from collections.abc import Sequence

from c2v.errors import C2VError, quoted
from c2v.explore.passages import Passages
from c2v.readers.notices import listed, notify
from c2v.readers.prose import About
from c2v.readers.tables import key

MAX_GROUPS = 60
_MAX_PERIODS = 8
_SPANS = (1, 2, 5, 10, 20, 25, 50, 100, 200)  # years in a period
_DATE = re.compile(r"(?:\d\d?[-/. ](?:\d\d?|\w{3,9})[-/. ])?(1\d{3}|20\d\d)(?:[-/.][\d\W TZ]+)?")


class Grouping:
    """The groups that one column makes of a text."""

    def __init__(self, column: str, values: Sequence[str]) -> None:
        self.column = column
        self._group_of = _periods(values) | {value: value for value in values if not _year(value)}
        self.names = list(dict.fromkeys(self._group_of.values()))
        self.is_time = any(map(_year, values))
        self.note = ""

    def of(self, about: About) -> str | None:
        """The group of a use or a sentence. It has none if its cell is empty."""
        return self._group_of.get(about.get(self.column, ""))


def usable(passages: Passages) -> dict[str, Grouping]:
    """The columns that make several groups, and not too many. The file and the folder come last."""
    every = _groupings(passages)
    return {column: one for column, one in every.items() if 1 < len(one.names) <= MAX_GROUPS}


def unusable(passages: Passages) -> dict[str, str]:
    """Why each other column cannot be used. A lone file or folder needs no remark."""
    return {
        column: f"The column {quoted(column)} makes {count:,} groups, not 2 to {MAX_GROUPS}."
        for column, one in _groupings(passages).items()
        if (count := len(one.names)) > MAX_GROUPS
        or (count < 2 and column not in ("file", "folder"))
    }


def _groupings(passages: Passages) -> dict[str, Grouping]:
    values: dict[str, dict[str, None]] = {}
    for about in passages.about:
        for column, value in about.items():
            values.setdefault(column, {})[value] = None
    columns = sorted(values, key=lambda column: column in ("file", "folder"))
    return {column: Grouping(column, list(values[column])) for column in columns}


def named(passages: Passages, by: str) -> Grouping:
    """The grouping by a column, whatever the case of its name."""
    choices = usable(passages)
    for column, grouping in choices.items():
        if key(column) == key(by):
            if grouping.note:
                notify(grouping.note)
            return grouping
    way_out = f"Choose from: {listed(list(choices))}." if choices else "Give several files."
    raise C2VError(
        f"No column {quoted(by)} divides the text into 2 to {MAX_GROUPS} groups. {way_out}"
    )


def _year(value: str) -> int | None:
    match = _DATE.fullmatch(value)
    return int(match[1]) if match else None


def _periods(values: Sequence[str]) -> dict[str, str]:
    """The period of each year or date, the earliest first. A few, or one year's, stay apart."""
    years = {value: year for value in values if (year := _year(value))}
    in_order = sorted(years, key=lambda value: (years[value], value))
    if len(years) <= _MAX_PERIODS or len(set(years.values())) == 1:
        return {value: value for value in in_order}
    first, last = min(years.values()), max(years.values())
    span = next(span for span in _SPANS if last // span - first // span < _MAX_PERIODS)

    def period(year: int) -> str:
        start = year // span * span
        return "–".join(map(str, sorted({max(start, first), min(start + span - 1, last)})))

    return {value: period(years[value]) for value in in_order}
