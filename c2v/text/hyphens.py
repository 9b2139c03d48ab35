"""Words that a typesetter broke at the end of a line, as in `impor-` and then `tant`.

The hyphen is the typesetter's, and goes with the line break, unless the word has one of its own
(`well-known`). The text around it tells which, with a model's vocabulary or a word list.
"""

import re
from collections.abc import Container

from c2v.text import english

SOFT_HYPHEN = "\u00ad"  # invisible, so the tokeniser passes over it
_LINE_BREAK = r"[^\S\n]{0,80}\n[^\S\n]{0,80}"
_BREAK = re.compile(rf"[-‐\u00ad](?<=[^\W\d_].){_LINE_BREAK}(?=(?P<tail>[^\W\d_]{{1,40}}))")
_PLAIN_BREAK = re.compile(r"-[^\S\n]{0,80}\n")  # found ten times as fast
_HEAD = re.compile(r"[^\W\d_]+$")
_LONGEST_HEAD = 40
_REACH = 20_000  # characters on each side that are searched for the same word
_ENGLISH_SHARE = 0.7  # of a text's words, in the list, for it to count as English
_USUALLY_HYPHENATED = frozenset(
    {"well", "self", "half", "non"}
    | {"twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"}
)


def rejoined(text: str) -> str:
    """The text with each broken word whole again."""
    return _mended(text, None, "")


def hidden(text: str, known: Container[str] | None) -> str:
    """The text with its breaks made invisible to the tokeniser. No character changes its place."""
    return _mended(text, known, SOFT_HYPHEN)


def unbroken(token: str) -> str:
    """One token as it was typed, without a line break that falls inside it."""
    return _BREAK.sub("", token)


def _mended(text: str, known: Container[str] | None, filler: str) -> str:
    """The text with a filler over each line break in a word, and its hyphen if the typesetter's."""
    if not (_PLAIN_BREAK.search(text) or "‐" in text or SOFT_HYPHEN in text):
        return text
    lowered = text.lower()
    words = _word_list_for(lowered) if known is None else known

    def mend(match: re.Match[str]) -> str:
        start, end = match.span()
        before = _HEAD.search(text[max(0, start - _LONGEST_HEAD) : start])
        head = before[0] if before else ""
        nearby = lowered[max(0, start - _REACH) : end + _REACH]
        is_own = text[start] != SOFT_HYPHEN and _is_compound(head, match["tail"], nearby, words)
        return text[start] * is_own + filler * (end - start - is_own)

    return _BREAK.sub(mend, text)


def _word_list_for(lowered: str) -> Container[str]:
    """The English words, if a text is English. In French, they would make `de-main` a compound."""
    sample = re.findall(r"[^\W\d_]+", lowered[:_REACH])
    words = english.words()
    return words if sum(word in words for word in sample) > _ENGLISH_SHARE * len(sample) else ()


def _is_compound(head: str, tail: str, nearby: str, known: Container[str]) -> bool:
    """Whether a word has a hyphen of its own between these two parts."""
    if tail[0].isupper() and not head.isupper():  # Anglo-Saxon
        return True
    head = head.lower()
    tail = tail.lower()
    if head + tail in known:
        return False
    both_are_words = head in known and tail in known
    likely = both_are_words or head in _USUALLY_HYPHENATED or f"{head}-{tail}" in nearby
    return likely and head + tail not in nearby
