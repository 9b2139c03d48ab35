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
# A zero-width space parts the words of Thai or Khmer, but in an alphabet it only lets a line break.
_IN_ALPHABET = r"[!-\u052f\u1e00-\u1fff’]"
_UNBROKEN = r"[^\s\u200b]+"
CHUNK = re.compile(rf"{_UNBROKEN}(?:(?<={_IN_ALPHABET})\u200b+(?={_IN_ALPHABET}){_UNBROKEN})*")
CHUNKS = {1: re.compile(_UNBROKEN), 2: re.compile(_UNBROKEN), 3: CHUNK}  # by version
ELISIONS = tuple(f"{stem}'" for stem in [*"cdjlmnst", "qu", "jusqu", "lorsqu", "puisqu", "quoiqu"])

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

# French drops a vowel before another, as in l'eau. The one in 'l' is a quoted letter.
_ELISION = rf"""(?i:
    (?:{"|".join(ELISIONS)}) (?: (?=[aeiouyhàâäæéèêëîïôöœùûü]) | (?<!'..)(?!\p{{L}}) )
)"""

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


def simple_spellings(chunk: str) -> list[str]:
    """The spelling of each token, if the chunk is a plain one that every version splits alike."""
    simple = _SIMPLE.fullmatch(chunk)
    return list(filter(None, simple.groups())) if simple else []


def spelt(chunk: str, version: int) -> list[Token]:
    """The tokens of a chunk, with their capitals still on."""
    if chunk.isascii() and chunk.isprintable():
        return _matches(chunk.replace("`", "'"), version)
    # Normalising changes lengths, so note which typed character each new one came from.
    plain = []
    origins = []
    for cluster in _CLUSTER.finditer(chunk):
        plain.append(_normalise(cluster[0]))
        origins += [cluster.span()] * len(plain[-1])
    tokens: list[Token] = []
    for spelling, first, last in _matches("".join(plain), version):
        # One character can hold several tokens (½). The first takes the place, so none overlap.
        start = max(origins[first][0], tokens[-1].end if tokens else 0)
        tokens.append(Token(spelling, start, origins[last - 1][1]))
    return tokens


def _matches(plain: str, version: int) -> list[Token]:
    addresses = version >= 2 and bool(_SIGN_OF_ADDRESS.search(plain))
    found = _pattern(addresses, version >= 3 and "'" in plain).finditer(plain)
    return [Token(_RUNS.get(match[0][:2], match[0]), *match.span()) for match in found]


@functools.cache
def _pattern(addresses: bool, elisions: bool) -> regex.Pattern:
    kinds = [_ADDRESS] * addresses + [_ELISION] * elisions + [_ANY_TOKEN]
    return regex.compile("|".join(kinds), regex.VERBOSE)


@functools.lru_cache(maxsize=2**13)
def _normalise(cluster: str) -> str:
    visible = _INVISIBLE.sub("", cluster.translate(_PLAIN))
    return unicodedata.normalize("NFKC", visible).translate(_PLAIN)
