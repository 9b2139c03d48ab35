"""Telling prose from other text, and undoing lines that were wrapped to a page's width."""

import itertools
import re
import unicodedata

from c2v.text import hyphens

FULL_LINE = 0.7  # of the text's width
_MAX_WIDTH = 200
_HAN = r"[\u3000-\u303f\u3400-\u9fff\uff00-\uffef]"  # with its punctuation
_SENTENCE_ENDS = '.!?"”。！？'
_END_INSIDE = re.compile(r"[.!?]\S? |[。！？][^”]")
# These two start with the line break itself, which a search finds many times faster than a class.
_LINE_BREAK = re.compile(r"\n(?<=[^\n]\n)(?=[^\n])")
# Five characters in a row are not one word, so that text was written without spaces.
_UNSPACED_BREAK = re.compile(rf"\n(?:(?<={_HAN}{{5}}\n)(?={_HAN})|(?<={_HAN}\n)(?={_HAN}{{5}}))")
_GAP = re.compile(r"[^\W\d_][.,;:!?]? |[\u3400-\u9fff]")


def gaps(text: str) -> int:
    """About how many words of a text are followed by another. An id or an address has none."""
    return len(_GAP.findall(text.strip()))


def without_surrogates(text: str) -> str:
    """A text that can be saved and shown. PDF and JSON can hold half of a character."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def width(text: str) -> int:
    """The columns that a text takes: two for a Chinese character, and none for an accent."""
    spacing = (letter for letter in text if unicodedata.category(letter) not in ("Mn", "Cf"))
    return sum(2 if unicodedata.east_asian_width(letter) in ("W", "F") else 1 for letter in spacing)


def is_hard_wrapped(sample: str) -> bool:
    """Whether lines are filled to one width, and sentences end anywhere in them."""
    lines = [line.rstrip() for line in unicodedata.normalize("NFC", sample).split("\n")]
    broken = [line for line, after in itertools.pairwise(lines) if line and after]
    if not broken:
        return False
    longest = sorted(map(len, broken))[len(broken) * 9 // 10]
    full = sum(
        FULL_LINE * longest <= len(line) and line[-1] not in _SENTENCE_ENDS for line in broken
    )
    ends_inside = sum(bool(_END_INSIDE.search(line)) for line in broken)
    return longest <= _MAX_WIDTH and full > len(broken) / 2 and ends_inside > len(broken) / 20


def unwrapped(text: str) -> str:
    """Wrapped text with each paragraph on one line."""
    lines = "\n".join(line.strip() for line in hyphens.rejoined(text).split("\n"))
    return _LINE_BREAK.sub(" ", _UNSPACED_BREAK.sub("", lines))
