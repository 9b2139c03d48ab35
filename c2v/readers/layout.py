"""What the formats share: telling prose from other text, and undoing a page's layout."""

import re

import regex

from c2v.readers.notices import Omit, without
from c2v.text import hyphens, paragraphs

_HAN = r"[\u3000-\u303f\u3400-\u9fff\uff00-\uffef]"  # with its punctuation
# Five characters in a row are not one word, so that text was written without spaces.
_UNSPACED_BREAK = re.compile(rf"\n(?:(?<={_HAN}{{5}}\n)(?={_HAN})|(?<={_HAN}\n)(?={_HAN}{{5}}))")
_GAP = re.compile(r"[^\W\d_][.,;:!?]? |[\u3400-\u9fff]")
_RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
RAISED = str.maketrans("0123456789", _RAISED_DIGITS)
_BASE = r"\b(?:[\d.]{1,3}|\p{Cased}|[kcm]m|mc|ft)"  # of a power, as in 10³, x² or km²
_NUMBERS = rf"[{_RAISED_DIGITS}]++(?:[,–-][{_RAISED_DIGITS}]++)*+"
_NOTE_MARK = regex.compile(
    rf"(?=[\[{_RAISED_DIGITS}])(?:"
    rf"(?<![{_RAISED_DIGITS}⁻−-]|[^\S\n]|{_BASE}(?<!\.)){_NUMBERS}"
    rf"|\[{_NUMBERS}\]|(?<=[.,;:!?”]|\d\])\[\d{{1,3}}\]"  # but not a[1]
    r"|\[\^\w+\]:?)"  # Markdown's
)


def gaps(text: str) -> int:
    """About how many words of a text are followed by another. An id or an address has none."""
    return len(_GAP.findall(text.strip()))


def without_surrogates(text: str) -> str:
    """A text that can be saved and shown. JSON can hold half of a character."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def without_note_marks(text: str, omit: Omit) -> str:
    """A text less the numbers that point to its notes. Raised digits must be written as such."""
    return without(_NOTE_MARK, text, "note marks", omit)


def unwrapped(text: str, longest: float | None) -> str:
    """A text that is wrapped at this length, if at all, with each paragraph on one line."""
    whole_words = hyphens.rejoined(text)
    if longest is None:
        return whole_words
    found = paragraphs.split(whole_words, longest)
    return "\n".join(one_line(one) if "\n" in one else one for one in found)


def one_line(paragraph: str) -> str:
    """A paragraph with single spaces, also where its lines met, unless it is in Chinese."""
    if not paragraph.isascii():
        paragraph = _UNSPACED_BREAK.sub("", "\n".join(map(str.strip, paragraph.split("\n"))))
    return " ".join(paragraph.split())


def parts(box: str) -> list[str]:
    """The paragraphs of a cell or a block, in which a line break may only be the box's edge."""
    lines = unwrapped(box, paragraphs.wrapped_at(box)).split("\n") if "\n" in box else [box]
    return [" ".join(line.split()) for line in lines if line.strip()]
