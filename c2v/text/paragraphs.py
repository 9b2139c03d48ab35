"""Where paragraphs end: at each line break, unless the lines were only wrapped to a width."""

import itertools
import re
import unicodedata
from collections.abc import Iterator

from more_itertools import split_when

from c2v.text.english.grammar import ARTICLES, LINKING_WORDS, PREPOSITIONS

FULL_LINE = 0.7  # of the text's width
_MAX_WIDTH = 200
_LONGEST_HEADING = 40
_SENTENCE_ENDS = tuple('.!?"”。！？')
_END_INSIDE = re.compile(r"[.!?]\S? |[。！？][^”]")
_NEVER_LAST = {*itertools.chain(*ARTICLES, *PREPOSITIONS, *LINKING_WORDS), "my", "our", "their"}


def width(text: str) -> int:
    """The columns that a text takes: two for a Chinese character, and none for an accent."""
    if text.isascii():
        return len(text)
    spacing = (letter for letter in text if unicodedata.category(letter) not in ("Mn", "Cf"))
    return sum(2 if unicodedata.east_asian_width(letter) in ("W", "F") else 1 for letter in spacing)


def wrapped_at(sample: str) -> int | None:
    """The characters in a full line, if a text is hard-wrapped: its sentences run over lines."""
    lines = [line.rstrip() for line in unicodedata.normalize("NFC", sample).split("\n")]
    breaks = [(line, after) for line, after in itertools.pairwise(lines) if line and after]
    if not breaks:
        return None
    longest = sorted(len(line) for line, _ in breaks)[len(breaks) * 9 // 10]
    unended = [(line, after) for line, after in breaks if not line.endswith(_SENTENCE_ENDS)]

    # Either the lines are filled to one width, and sentences end anywhere in them,
    full = sum(len(line) >= FULL_LINE * longest for line, _ in unended)
    ends_inside = sum(bool(_END_INSIDE.search(line)) for line, _ in breaks)
    may_be_heading = len(breaks) == 1 and longest <= _LONGEST_HEADING
    is_filled = full > len(breaks) / 2 and ends_inside > len(breaks) / 20 and not may_be_heading

    # or each paragraph is about one sentence, whose words run on from line to line.
    running = sum(_runs_on(line, after.lstrip()) for line, after in unended)
    last_lines = (line for line, after in itertools.pairwise([*lines, ""]) if not after)
    stops = sum(line.endswith(_SENTENCE_ENDS) for line in last_lines)
    is_running = running > len(breaks) / 2 and (stops > len(breaks) / 20 or len(breaks) == 1)

    return longest if longest <= _MAX_WIDTH and (is_filled or is_running) else None


def split(text: str, longest: int | None) -> Iterator[str]:
    """The paragraphs of a text that is wrapped at this length, or that is not wrapped.

    Joined with line breaks, they are the text again. So a blank line is an empty one.
    """
    lines = text.split("\n")
    if longest is None:
        return iter(lines)

    def ends(line: str, after: str) -> bool:
        line, after = line.rstrip(), after.strip()
        return not (line and after and (len(line) >= FULL_LINE * longest or _runs_on(line, after)))

    return map("\n".join, split_when(lines, ends))


def _runs_on(line: str, after: str) -> bool:
    """Whether the words on both sides of a line break show that it is inside a sentence."""
    if after[0].islower() or line.split()[-1] in _NEVER_LAST:
        return True
    return len(line) > _LONGEST_HEADING and after[0] in "[_"  # a blank has no case to tell by
