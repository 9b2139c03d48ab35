"""Finding the marks in typed text: blanks as worksheets have them, known words, and citations."""

import re
from enum import StrEnum, auto
from typing import NamedTuple

from c2v.text import chinese, hints


class MarkKind(StrEnum):
    BRACKETS = auto()  # a blank such as [] or [MASK], with any hint that it has
    LINE = auto()  # a blank such as ____ or ......, with any number and hint that it has
    KNOWN = auto()  # [bank]
    ASIDE = auto()  # a citation, say: it stays as typed, and the model does not read it
    ESCAPED = auto()  # \[
    STRAY = auto()  # a bracket without its partner


class Mark(NamedTuple):
    kind: MarkKind
    start: int
    end: int


SLOTS = (MarkKind.BRACKETS, MarkKind.LINE, MarkKind.KNOWN)

_EMPTY_WIDE_BRACKET = r"【(?=\s*+】)|［(?=\s*+］)"
_ESCAPABLE = rf"(?:[\[\]\\_<＿()（）]|{_EMPTY_WIDE_BRACKET})"
_NUMBER_IN_BRACKETS = r"(?:[(（] ?\d{1,2} ?[)）]|[①-⑳])"
_NUMBER = rf"(?:\d{{1,3}}|\[\d{{1,3}}\]|{_NUMBER_IN_BRACKETS})"
_HINT_WORDS = r"(?:not )?[^\W\d_]{1,30}(?:[ '’-][^\W\d_]{1,30})?"
_HINT_LIST = rf" ?{_HINT_WORDS}(?: ?[/,，、] ?{_HINT_WORDS}){{0,5}} ?"
_HINT = rf" {{0,3}}[(（]{_HINT_LIST}[)）]"

_LINES = [
    rf"(?:_{{2,}}+|＿++) ?{_NUMBER} ?[_＿]++",  # ___1___
    r"[_＿]{1,2}(?: [_＿]{1,2}(?![_＿])){2,}",  # _ _ _
    r"(?:___|_{0,2}＿)[_＿]*+",
    r"【\s*+】|［\s*+］",
]
# These also occur in plain text, so they are blanks only in a text that has no other.
_DOUBTFUL_LINES = [
    r"(?<![.…])(?=[.…]{4}|…[.…]{2}|……)[.…]++",
    r"\.(?: \.){4,}",
    r"(?<![a-zA-Z0-9_])(?:[(（]\s*+[)）]|(?:__|_\d{1,2}_)(?![a-zA-Z0-9_]))",
]
_CITATION = re.compile(
    r"\[ ?(?:(?:[Nn]ote |pp?\. ?)?\d+(?: ?[-–,;] ?\d+)*|citation needed|sic|\.\.\.|…) ?\]"
)
_HINT_AT_END = re.compile(rf" {{0,3}}[(（\[]{_HINT_LIST}[)）\]]$")
_NEEDS_ESCAPE = re.compile(
    rf"[\[\]\\＿]|_(?= ?{_NUMBER}? ?_)|<(?=(?i:mask)>)|{_EMPTY_WIDE_BRACKET}"
)
_REST_OF_LINE = re.compile(r"[^\S\n]*(?:\n|\Z)")
_LONGEST_ELLIPSIS = 5  # dots, where they trail from a word


def _syntax(line: str, hint: str = _HINT) -> re.Pattern[str]:
    """A pattern with a group for each kind of mark."""
    return re.compile(
        rf"(?P<escaped>\\{_ESCAPABLE})"
        rf"|(?P<line>{line})"
        rf"|(?P<brackets>(?:\[[\s_＿]*+\]|\[MASK\]|<(?i:mask)>)(?:{hint})?)"
        r"|(?P<known>\[[^\[\]]*\])"
        r"|(?P<stray>[\[\]])"
    )


def _labelled(lines: list[str]) -> str:
    """A pattern for any of these lines, with a number on either side of it, and a hint."""
    before = rf"{_NUMBER_IN_BRACKETS} ?|(?<!\S)\d{{1,2}}\.?(?=[_＿])"
    after = rf" ?{_NUMBER_IN_BRACKETS}|(?<=[_＿])\d{{1,2}}(?![a-zA-Z0-9])"
    hint = rf"{_HINT}| ?(?!\[MASK\]|{_CITATION.pattern})\[{_HINT_LIST}\]"
    return f"(?:{before})?(?:{'|'.join(lines)})(?:{after})?(?:{hint})?"


BARE = _syntax("_{3,}", hint="")  # numbers, hints, dots and citations mean nothing special here
_SURE = _syntax(_labelled(_LINES))
_DOUBTFUL = _syntax(_labelled(_LINES + _DOUBTFUL_LINES))


def marks(typed: str) -> list[Mark]:
    """The marks of a text, in order."""
    found = matches(_SURE, typed)
    if not _has_slot_besides_citations(typed, found):
        found = matches(_DOUBTFUL, typed)
        found = [_before_full_stop(typed, m) for m in found if not _is_ellipsis(typed, m)]
    if _has_slot_besides_citations(typed, found):
        found = [m._replace(kind=MarkKind.ASIDE) if _is_citation(typed, m) else m for m in found]
    return found


def matches(syntax: re.Pattern[str], typed: str) -> list[Mark]:
    """The marks that a pattern finds. A blank ends before any brackets that are no hint."""
    found = []
    for match in syntax.finditer(typed):
        start, end = match.span()
        bracketed = hint(typed, start, end)
        if bracketed and not hints.is_hint(bracketed.strip()[1:-1].strip(), typed[:start]):
            end -= len(bracketed)
        found.append(Mark(MarkKind(str(match.lastgroup)), start, end))
    return found


def hint(typed: str, start: int, end: int) -> str:
    """The hint that ends a blank's span, with its brackets and the space before them, or ""."""
    return found[0] if (found := _HINT_AT_END.search(typed, start + 1, end)) else ""


def escape(plain: str) -> str:
    """The same text, typed so that it adds no slot to a text that has one."""
    return _NEEDS_ESCAPE.sub(r"\\\g<0>", plain)


def unescape(typed: str) -> str:
    return re.sub(rf"\\({_ESCAPABLE})", r"\1", typed) if "\\" in typed else typed


def _is_citation(typed: str, mark: Mark) -> bool:
    return bool(_CITATION.fullmatch(typed, mark.start, mark.end))


def _has_slot_besides_citations(typed: str, found: list[Mark]) -> bool:
    return any(mark.kind in SLOTS and not _is_citation(typed, mark) for mark in found)


def _is_ellipsis(typed: str, mark: Mark) -> bool:
    """Whether these dots are `wait....`, or the six that Chinese writes as `……`."""
    dots = typed[mark.start : mark.end]
    before = typed[mark.start - 1 : mark.start]
    if dots == "……":
        return chinese.is_in(typed)
    return not dots.strip(".") and len(dots) <= _LONGEST_ELLIPSIS and before.isalnum()


def _before_full_stop(typed: str, mark: Mark) -> Mark:
    """A dotted blank that ends a line leaves its last dot to end the sentence."""
    if typed[mark.end - 1] == "." and _REST_OF_LINE.match(typed, mark.end):
        return mark._replace(end=mark.end - 1)
    return mark
