"""Where paragraphs end: at each line break, unless the lines were only wrapped to a width."""

import itertools
import math
import re
import unicodedata
from collections.abc import Iterator

from more_itertools import split_when

from c2v.text.english.grammar import ARTICLES, LINKING_WORDS, PREPOSITIONS

FULL_LINE = 0.7  # of the text's width
_MAX_WIDTH = 200
_LONGEST_HEADING = 40
_LONGEST_ITEM = 15  # of a list
_SENTENCE_ENDS = tuple('.!?"”。！？')
_END_INSIDE = re.compile(r"[.!?]\S? |[。！？][^”]")
_LABEL = re.compile(r"(?:[a-z]|[ivx]+)[.)]\s")  # of an item in a list
_NEVER_LAST = {*itertools.chain(*ARTICLES, *PREPOSITIONS, *LINKING_WORDS), "my", "our", "their"}


def width(text: str) -> int:
    """The columns that a text takes: two for a Chinese character, and none for an accent."""
    if text.isascii():
        return len(text)
    spacing = (letter for letter in text if unicodedata.category(letter) not in ("Mn", "Cf"))
    return sum(2 if unicodedata.east_asian_width(letter) in ("W", "F") else 1 for letter in spacing)


def wrapped_at(sample: str) -> float | None:
    """The characters in a full line, if a text is hard-wrapped: its sentences run over lines.

    That is infinite if its lines have no one width, and only their words show which run on.
    """
    lines = [line.strip() for line in unicodedata.normalize("NFC", sample).split("\n")]
    breaks = [(line, after) for line, after in itertools.pairwise(lines) if line and after]
    if not breaks:
        return None
    longest = sorted(len(line) for line, _ in breaks)[len(breaks) * 9 // 10]
    if _is_filled([line for line, _ in breaks], longest):
        return longest
    # A small letter shows nothing in a chat or a list of captions, where any line can have one.
    after_stops = [after[0].islower() for line, after in breaks if line.endswith(_SENTENCE_ENDS)]
    stops = sum(line.endswith(_SENTENCE_ENDS) for line in lines)
    is_punctuated = stops > len(breaks) / 20 or len(breaks) == 1
    case_tells = is_punctuated and sum(after_stops) <= len(after_stops) / 5
    running = sum(itertools.starmap(_runs_on, breaks))
    return math.inf if case_tells and running > len(breaks) / 50 else None


def split(text: str, longest: float | None) -> Iterator[str]:
    """The paragraphs of a text that is wrapped at this length, or that is not wrapped.

    Joined with line breaks, they are the text again. So a blank line is an empty one.
    """
    lines = text.split("\n")
    if longest is None:
        return iter(lines)

    def ends(line: str, after: str) -> bool:
        line, after = line.strip(), after.strip()
        return not (line and after and (len(line) >= FULL_LINE * longest or _runs_on(line, after)))

    return map("\n".join, split_when(lines, ends))


def _is_filled(lines: list[str], longest: int) -> bool:
    """Whether some lines have one width, and sentences end anywhere in them."""
    if longest > _MAX_WIDTH or (len(lines) == 1 and longest <= _LONGEST_HEADING):
        return False
    unended = (line for line in lines if not line.endswith(_SENTENCE_ENDS))
    full = sum(len(line) >= FULL_LINE * longest for line in unended)
    ends_inside = sum(bool(_END_INSIDE.search(line)) for line in lines)
    return full > len(lines) / 2 and ends_inside > len(lines) / 20


def _runs_on(line: str, after: str) -> bool:
    """Whether the words on both sides of a line break show that it is inside a sentence."""
    if line.endswith((*_SENTENCE_ENDS, ":")) or _LABEL.match(after):
        return False
    is_item = line[0].islower() and len(line) <= _LONGEST_ITEM
    if line.split()[-1] in _NEVER_LAST or (after[0].islower() and not is_item):
        return True
    return len(line) > _LONGEST_HEADING and after[0] in "[_"  # a blank has no case to tell by
