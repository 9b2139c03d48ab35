"""Lists of choices as people type them: `go; went`, `go，went`, or `a) go b) went`."""

import re
import unicodedata
from collections.abc import Sequence

_NO_WORD = re.compile(
    r"(?i)[-–—/\\Ø∅×]+|不填|\(none\)|\(?(no|zero)\s+(article|word|preposition|comma|punctuation)\)?"
)
_COMMA = r"[，、]|,(?!(?<=\d,)\d{3}\b)"  # but not inside a number such as 1,000
# A cell is split at the first of these that it holds, so "Yes, please; No, thanks" is two choices.
_SEPARATORS = (r"[\n;；]", r"\|", _COMMA, r"(?<!\d)/|/(?!\d)")
_LABEL = r"[(（]?([A-Ja-jＡ-Ｊ]|\d{1,2})(?:[)）．、]|[.:](?!\d|\w\.))\s*"
_LEADING_LABEL = re.compile(rf"{_LABEL}(?=\S)")
_LABEL_IN_LIST = re.compile(rf"(?<![^\s;,|；，]){_LABEL}")


def split_candidates(typed: str) -> list[str]:
    """Split a typed list at every comma, semicolon and line break."""
    return _split(typed, rf"[\n\r;；]|{_COMMA}")


def split_cell(cell: str) -> list[str]:
    """The choices that one cell of a quiz lists, without their labels."""
    labels: list[re.Match[str]] = []
    for label in _LABEL_IN_LIST.finditer(cell):
        if _place(label[1]) == len(labels):
            labels.append(label)
    if len(labels) > 1 and labels[0].start() == 0:
        ends = [label.start() for label in labels[1:]] + [len(cell)]
        parts = (cell[label.end() : end] for label, end in zip(labels, ends, strict=True))
        return [part.strip().rstrip(";,|；，/").strip() or part.strip() for part in parts]
    splits = (_split(cell, separator) for separator in _SEPARATORS)
    return next((parts for parts in splits if len(parts) > 1), split_candidates(cell))


def without_labels(choices: Sequence[str]) -> list[str]:
    """`go`, `went` for `A. go`, `B. went`. They are labels only if all run in order."""
    bare = []
    for place, choice in enumerate(choices):
        label = _LEADING_LABEL.match(choice)
        if choice and not (label and _place(label[1]) == place):
            return list(choices)
        bare.append(choice[label.end() :] if label else "")
    return bare


def in_gap(choices: Sequence[str]) -> list[str]:
    """The text that each choice puts in a gap: "" for `Ø` or `-`. Among marks, `-` is a dash."""
    others = "".join(choice for choice in choices if not _NO_WORD.fullmatch(choice))
    dashes = ("-", "–", "—") if others and not any(map(str.isalnum, others)) else ()
    return ["" if _NO_WORD.fullmatch(one) and one not in dashes else one for one in choices]


def _place(label: str) -> int:
    label = unicodedata.normalize("NFKC", label).lower()
    return int(label) - 1 if label.isdigit() else ord(label) - ord("a")


def _split(text: str, separator: str) -> list[str]:
    return [part.strip() for part in re.split(separator, text) if part.strip()]
