"""Splitting a chunk, which is what stands between two spaces, into tokens.

A token's *spelling* is its text with Unicode, quotes and dashes normalised. Its *word* is that in
lower case, and is what a model learns.
"""

import functools
import re
import unicodedata
from typing import NamedTuple

import regex

SHORT = 64  # characters in a chunk that is worth remembering
CHUNK = re.compile(r"[^\s\u200b]+")

_LETTER = r"[\p{L}\p{M}\p{N}]"
CLITIC = rf"(?:n't|'(?:s|re|ve|ll|d|m))(?!{_LETTER})"
_ANY_TOKEN = rf"""(?i:
      {CLITIC}
    | (?:\p{{L}}\.){{2,12}}(?!{_LETTER})                      # u.s.
    | \d+(?:[.,:]\d+)+                                        # 1,000.5
    | (?:(?!{CLITIC}){_LETTER}(?:(?!{CLITIC})'(?=\p{{L}}))?)+  # word, o'clock
    | \.{{3,}} | -{{2,}} | ''
    | \S
)"""

_NAME = rf"{_LETTER}++(?:[-_+]{_LETTER}++){{0,15}}+"
_DOTTED_NAME = rf"{_NAME}(?:\.{_NAME}){{0,7}}"
_PATH = r"[-a-zA-Z0-9_.~:/?\#@!$&*+,;=%]*[a-zA-Z0-9/]"
# After a dot, one of these means that a space was forgotten, as in "he left.she stayed".
_NOT_AN_ENDING = "(?i:the|and|but|then|so|he|she|it|we|you|they|my|this|that|there|what|when)"
_ENDING = rf"""
    (?!{_NOT_AN_ENDING}(?!{_LETTER}))
    (?: [a-z][a-z0-9]{{1,5}} | [A-Z][A-Z0-9]{{1,3}} | (?<={_LETTER}{{2}}\.)[chR] )
    (?!{_LETTER}|'t)
"""
_ADDRESS = rf"""(?<!{_LETTER})(?:
      (?i:[a-z]{{2,10}}://|www\.){_PATH}                          # https://example.com/a?b=1
    | {_DOTTED_NAME}@{_NAME}\.{_DOTTED_NAME}                      # ann.lee@example.com
    | (?:{_DOTTED_NAME}|(?<![^(*"']))\.{_ENDING}(?:/{_PATH})?     # notes.txt, bbc.co.uk/news, .pdf
    | \p{{L}}++\d++(?:\.\d++)+                                    # v1.2
)"""

_TOKEN = regex.compile(_ANY_TOKEN, regex.VERBOSE)
_ADDRESS_OR_TOKEN = regex.compile(f"{_ADDRESS}|{_ANY_TOKEN}", regex.VERBOSE)
_SIGN_OF_ADDRESS = re.compile(r"\.\w|://")
# Nearly every chunk of English has this form, and is split ten times as fast by it.
_SIMPLE = re.compile(r'(["(]?)([a-zA-Z0-9]+)(?:(-)([a-zA-Z0-9]+))?([.,;:!?)]?)([")]?)')
_CLUSTER = regex.compile(r"\X")
_INVISIBLE = regex.compile(r"[\p{Cf}\p{Cc}\p{Cs}\p{Variation_Selector}]")
_PLAIN = str.maketrans(
    dict.fromkeys("“”„‟«»″", '"')
    | dict.fromkeys("‘’‚‛‹›`´ʼ′", "'")
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("—―", "--")
)
_RUNS = {"..": "...", "--": "—", "''": '"'}  # by their first two characters


class Token(NamedTuple):
    """A normalised word, and where it stands in the text that it came from."""

    word: str
    start: int
    end: int


def is_word(token: str) -> bool:
    """Whether a token is more than punctuation and symbols."""
    return any(map(str.isalnum, token))


def lowered(spelling: str) -> str:
    """The word that a spelling stands for."""
    if spelling.isascii():
        return spelling.lower()
    return unicodedata.normalize("NFC", spelling.lower().replace("i\u0307", "i"))  # Turkish İ


def spellings(chunk: str, addresses: bool) -> list[str]:
    """The spelling of each token. With `addresses`, a web address or a file name is one token."""
    if simple := _SIMPLE.fullmatch(chunk):
        return list(filter(None, simple.groups()))
    return [token.word for part in CHUNK.findall(chunk) for token in _spelt(part, addresses)]


def split(chunk: str, addresses: bool) -> tuple[Token, ...]:
    """The tokens of a chunk, with their places in it."""
    return (_split_and_remember if len(chunk) < SHORT else _split)(chunk, addresses)


def _split(chunk: str, addresses: bool) -> tuple[Token, ...]:
    return tuple(Token(lowered(text), start, end) for text, start, end in _spelt(chunk, addresses))


_split_and_remember = functools.lru_cache(maxsize=2**14)(_split)


def _spelt(chunk: str, addresses: bool) -> list[Token]:
    """The tokens of a chunk, with their capitals still on."""
    if chunk.isascii() and chunk.isprintable():
        return _matches(chunk.replace("`", "'"), addresses)
    # Normalising changes lengths, so note which typed character each new one came from.
    plain = []
    origins = []
    for cluster in _CLUSTER.finditer(chunk):
        plain.append(_normalise(cluster[0]))
        origins += [cluster.span()] * len(plain[-1])
    tokens: list[Token] = []
    for spelling, first, last in _matches("".join(plain), addresses):
        # One character can hold several tokens (½). The first takes the place, so none overlap.
        start = max(origins[first][0], tokens[-1].end if tokens else 0)
        tokens.append(Token(spelling, start, origins[last - 1][1]))
    return tokens


def _matches(plain: str, addresses: bool) -> list[Token]:
    pattern = _ADDRESS_OR_TOKEN if addresses and _SIGN_OF_ADDRESS.search(plain) else _TOKEN
    found = pattern.finditer(plain)
    return [Token(_RUNS.get(match[0][:2], match[0]), *match.span()) for match in found]


@functools.lru_cache(maxsize=2**13)
def _normalise(cluster: str) -> str:
    visible = _INVISIBLE.sub("", cluster.translate(_PLAIN))
    return unicodedata.normalize("NFKC", visible).translate(_PLAIN)
