"""Dates as people write them, and the periods that they fall into. dateutil parses them."""

import contextlib
import re
from datetime import datetime

import numpy as np
from dateutil.parser import parse, parserinfo

from c2v.errors import quoted
from c2v.readers.notices import listed
from c2v.readers.tables import key

_MAX_PERIODS = 12
_LENGTHS = {"D": (1, 2, 5), "M": (1, 3), "Y": (1, 2, 5, 10, 20, 50, 100, 200, 500)}  # of a period
_FORMATS = {"D": "%d %b %Y", "M": "%b %Y", "Y": "%Y"}
_ORIGIN = datetime(4000, 1, 1)  # periods count from it, and it fills in what a date lacks

# dateutil makes a date of almost any number, so these say what is worth giving it.
_MONTH = "|".join(name.lower() for names in parserinfo.MONTHS for name in names)
_YEARLESS = re.compile(rf"(\d\d?[a-z]*\W+)?({_MONTH})\.?|({_MONTH})\.? \d\d?[a-z]*")  # 5th march
_TIME = re.compile(r"[t\s]\d\d?:\d\d.*?(?= \d{4}$|$)")  # and its zone: the writer's day counts
_YEAR = r"(?:0[1-9]|1\d|20)\d\d"  # so 0001 and 9999, which stand for no date, are none
_HAS_YEAR = re.compile(rf"(.{{0,30}}[\s/.,-])?{_YEAR}([\s/.-].{{0,12}})?|(19|20)\d{{6}}|\d{{3}}")
_SHORT_YEAR = re.compile(rf"(\d\d?\W+\d\d?\W+|(?!.*\d{{4}}).*(?:{_MONTH}).*\b)(\d\d)")  # 3/5/19
_EITHER_ORDER = re.compile(r"\b(\d\d?)(\W)\s?(\d\d?)\W+(\d{4})$")  # 3/5/2019


def by_time(column: str, cells: dict[str, str]) -> tuple[list[str], dict[str, str], str]:
    """The periods, each value's period, and a note. They are empty unless most cells are dates."""
    texts = {v: _TIME.sub("", re.sub("[年月日]", " ", c.lower())).strip() for v, c in cells.items()}
    distinct = set(texts.values())
    full, note = _with_years(column, distinct)
    # A number above 12 is a day, and whoever writes 5.3.2019 mostly means March.
    either = list(filter(None, map(_EITHER_ORDER.search, full.values())))
    votes = sum((int(match[1]) > 12) - (int(match[3]) > 12) for match in either)
    day_first = votes > 0 if votes else any(match[2] == "." for match in either)
    dates = _parsed(full, day_first)
    if not dates or len(dates) < 2 / 3 * len(distinct):
        return [], {}, ""
    parts = min(len(re.findall(r"\d\d?(?:\d\d)?|[a-z]{3,}", full[text])) for text in dates)
    units = "DMY"[-parts:]  # none finer than the vaguest date
    names, period_of = _periods(dates, units)
    if either and not votes and _periods(_parsed(full, not day_first), units)[1] != period_of:
        note += (
            f"Day and month cannot be told apart in {quoted(column)}, so they were read with the "
            f"{'day' if day_first else 'month'} first. If that is wrong, write them as 2019-03-25. "
        )
    if strays := [value for value, text in texts.items() if text not in dates]:
        note += f"Left out what is not a date in {quoted(column)}: {listed(strays, 5)}."
    return names, {v: period_of[text] for v, text in texts.items() if text in dates}, note.strip()


def _with_years(column: str, texts: set[str]) -> tuple[dict[str, str], str]:
    """The texts that may be dates, each with a year in full, and a note if that is a guess."""
    # A few names, such as May and April, must not make months of a column of people.
    if len(yearless := list(filter(_YEARLESS.fullmatch, texts))) > 0.8 * len(texts):
        return {text: f"{text} {_ORIGIN.year}" for text in yearless}, ""
    full = {text: text for text in texts if _HAS_YEAR.fullmatch(text)}
    if "year" not in key(column) and any(text.isdecimal() and int(text) < 1100 for text in full):
        return {}, ""  # codes, as in 1001, 1002 and so on
    if not (short := {m[0]: (m[1], int(m[2])) for m in map(_SHORT_YEAR.fullmatch, texts) if m}):
        return full, ""
    # Years of two digits are put as near to each other as they can be, and none in the future.
    years = {year for _, year in short.values()}
    last = min(sorted(years), key=lambda end: max((end - year) % 100 for year in years))
    last += (datetime.now().year - last) // 100 * 100
    full |= {text: f"{start}{last - (last - year) % 100}" for text, (start, year) in short.items()}
    return full, f"Two-digit years in {quoted(column)} were read as {last} or earlier. "


def _parsed(full: dict[str, str], day_first: bool) -> dict[str, datetime]:
    dates = {}
    for text, written in full.items():
        with contextlib.suppress(ValueError, OverflowError):
            iso = _EITHER_ORDER.sub(r"\4-\3-\1" if day_first else r"\4-\1-\3", written)
            dates[text] = parse(iso, default=_ORIGIN, ignoretz=True)
    return dates


def _periods(dates: dict[str, datetime], units: str) -> tuple[list[str], dict[str, str]]:
    """The shortest periods that fit on a chart, with the empty ones, and each date's period."""
    days = np.array(list(dates.values()), "datetime64[D]")
    for unit, length in ((one, length) for one in units for length in _LENGTHS[one]):
        origin = np.array(_ORIGIN, f"datetime64[{unit}]")
        times = (days.astype(origin.dtype) - origin).astype(int)
        first, last = times.min(), times.max()
        # Years that come at a fixed step, as a census does, have no empty ones between them.
        step = max(1, np.gcd.reduce(times - first)) if units == "Y" and length == 1 else 1
        numbers = range(first // length, last // length + 1, step)
        if len(numbers) <= _MAX_PERIODS:
            break
    names = {}
    for number in numbers:
        ends = np.clip([number * length, (number + 1) * length - 1], first, last) + origin
        start, end = (f"{day:{_FORMATS[unit]}}" for day in ends.tolist())
        name = end if start == end else f"{start.removesuffix(end[-5:])}–{end}"
        names[number] = name.replace(f" {_ORIGIN.year}", "")
    period_of = {text: names[time // length] for text, time in zip(dates, times, strict=True)}
    return list(names.values()), period_of
