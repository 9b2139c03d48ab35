"""Cutting Chinese into words, by jieba's dictionary.

jieba can also guess at words that its dictionary lacks, and that is turned off here. A guess
depends on the characters around it, so a blank would change how its neighbours are cut. The
dictionary's best path has no such fault: any stretch of it is also the best path for that stretch.
"""

import re
import unicodedata
from collections.abc import Container

# With the radicals and the compatibility forms, which PDF files put in place of the usual ones.
HAN = "〇\u2f00-\u2fd5\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_KANA = "\u3041-\u30ff"
_PUNCTUATION = "\u3001-\u301f！（），：；？"
_AFTER_WORD = f"[{HAN}{_KANA}{_PUNCTUATION},.!?;:]"
_LONG_WORD = 3  # characters; the mean is under two

_CHARACTER = re.compile(f"[{HAN}]")
_RUN = re.compile(f"[{HAN}]+")
_RUN_OR_OTHER = re.compile(f"([{HAN}]+)|[^{HAN}]+")
_SPACE_AFTER_WORD = re.compile(f"[{HAN}{_KANA}][ \t\u3000\u200b]+(?={_AFTER_WORD})")
_WRITTEN_CLOSE = re.compile(f"[{HAN}{_PUNCTUATION}]")


def is_in(text: str) -> bool:
    """Whether a text holds a Chinese character."""
    return not text.isascii() and bool(_CHARACTER.search(text))


def takes_no_space(character: str) -> bool:
    """Whether this is a Chinese character or punctuation mark."""
    return bool(_WRITTEN_CLOSE.match(character))


def needs_cutting(text: str) -> bool:
    """Whether a text holds Chinese whose words are not already spaced.

    Subtitles and poems have a few spaces too. So a text counts as spaced only if it has a space for
    every few characters, or more spaces than the dictionary would add.
    """
    if not is_in(text):
        return False
    spaces = len(_SPACE_AFTER_WORD.findall(text))
    if not spaces:
        return True
    runs = _RUN.findall(text)
    if sum(map(len, runs)) <= _LONG_WORD * spaces + 1:
        return False
    return spaces <= sum(len(_words(run)) - 1 for run in runs)


def cut(text: str, known: Container[str] = ()) -> list[str]:
    """The text in pieces: each Chinese word, and what stands between. Known words stay whole."""
    pieces = []
    for match in _RUN_OR_OTHER.finditer(text):
        pieces += _words(match[0]) if match[1] and match[0] not in known else [match[0]]
    return pieces


def _words(run: str) -> list[str]:
    if len(run) == 1:
        return [run]
    import rjieba  # its dictionary takes 50 MB, which other languages should not pay for

    usual_forms = unicodedata.normalize("NFKC", run)  # one character for each of the run's
    return [run[start:end] for _, start, end in rjieba.tokenize(usual_forms, hmm=False)]
