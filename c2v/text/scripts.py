"""Scripts that are written without spaces, in which a model would take clauses for words."""

import unicodedata
from collections import Counter
from typing import NamedTuple

import regex

from c2v.text import tokens

CHINESE = "Chinese"
_SAMPLE_STEP = 61  # a script that is missing from such a sample is too rare to matter
_LEAST_SHARE = 0.2  # of a text's characters; less is a quotation


class _Script(NamedTuple):
    letter: regex.Pattern
    longest_word: int  # few words have more characters


_UNSPACED = {
    "Japanese": _Script(regex.compile(r"[\p{Hiragana}\p{Katakana}]"), 6),
    "Thai": _Script(regex.compile(r"\p{Thai}"), 9),
    "Lao": _Script(regex.compile(r"\p{Lao}"), 9),
    "Khmer": _Script(regex.compile(r"\p{Khmer}"), 10),
    "Burmese": _Script(regex.compile(r"\p{Myanmar}"), 12),
    "Tibetan": _Script(regex.compile(r"\p{Tibetan}"), 12),
    CHINESE: _Script(regex.compile(r"\p{Han}"), 4),
}


class Survey:
    """Counts the letters of those scripts in a text, which it is given a block at a time."""

    def __init__(self) -> None:
        self._characters = 0
        self._letters: Counter[str] = Counter()
        self._run_together: Counter[str] = Counter()  # letters in chunks too long to be words

    def add(self, block: str) -> None:
        self._characters += len(block)
        sample = "" if block.isascii() else "".join(set(block[::_SAMPLE_STEP]))
        for name, (letter, longest_word) in _UNSPACED.items():
            if letter.search(sample):
                long_chunks = [c for c in tokens.CHUNK.findall(block) if len(c) > longest_word]
                self._letters[name] += len(letter.findall(block))
                self._run_together[name] += len(letter.findall("".join(long_chunks)))

    def unspaced(self) -> str | None:
        """The language that much of the text is in, if its words are not spaced."""
        for name in _UNSPACED:
            letters = self._letters[name]
            if letters > _LEAST_SHARE * self._characters and self._run_together[name] > letters / 2:
                return name
        return None


def script_of(word: str) -> str:
    """The script of a word's first letter, as Unicode's names have it: LATIN, CYRILLIC, CJK."""
    first_letter = next(filter(str.isalpha, word), " ")
    return unicodedata.name(first_letter, "UNNAMED").split()[0]
