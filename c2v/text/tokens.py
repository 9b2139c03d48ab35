"""The tokeniser and the sentence splitter, shared by training and use.

- No token spans a space, so a corpus can be tokenised one distinct chunk at a time.
- Sentence ends are found in the tokens, never from capitals or spacing. So `Mr. Li doesn't.` and
  `mr . li does n't .` read the same.
- Any change to what comes out needs a new VERSION: checkpoints name the one they learned from.
"""

import functools
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import regex

VERSION = 1
SHORT = 64  # characters in a chunk that is worth remembering

_LETTER = r"[\p{L}\p{M}\p{N}]"
_CLITIC = rf"(?:n't|'(?:s|re|ve|ll|d|m))(?!{_LETTER})"
_TOKEN = regex.compile(
    rf"""
      {_CLITIC}
    | (?:\p{{L}}\.){{2,12}}(?!{_LETTER})                        # u.s.
    | \d+(?:[.,:]\d+)+                                          # 1,000.5
    | (?:(?!{_CLITIC}){_LETTER}(?:(?!{_CLITIC})'(?=\p{{L}}))?)+  # word, o'clock
    | \.{{3,}} | -{{2,}} | ''
    | \S
    """,
    regex.VERBOSE | regex.IGNORECASE,
)
# Nearly every chunk of English has this form, and is split ten times as fast by it.
_SIMPLE = re.compile(r'(["(]?)([a-z0-9]+)(?:(-)([a-z0-9]+))?([.,;:!?)]?)([")]?)')
_CHUNK = re.compile(r"[^\s\u200b]+")
_CLUSTER = regex.compile(r"\X")
_INVISIBLE = regex.compile(r"[\p{Cf}\p{Cc}\p{Cs}\p{Variation_Selector}]")
_PLAIN = str.maketrans(
    dict.fromkeys("“”„‟«»″", '"')
    | dict.fromkeys("‘’‚‛‹›`´ʼ′", "'")
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("—―", "--")
)


class Token(NamedTuple):
    """A normalised word, and where it stands in the text that it came from."""

    word: str
    start: int
    end: int


def _normalise(text: str) -> str:
    visible = _INVISIBLE.sub("", text.translate(_PLAIN))
    return unicodedata.normalize("NFKC", visible).translate(_PLAIN)


def _spelling(match: str) -> str:
    if match.isalnum() and match.isascii():
        return match.lower()
    if match.startswith(("...", "--", "''")):
        return {".": "...", "-": "—", "'": '"'}[match[0]]
    return unicodedata.normalize("NFC", match.lower().replace("i\u0307", "i"))  # Turkish İ


def _split_chunk(chunk: str) -> tuple[Token, ...]:
    if chunk.isascii() and chunk.isprintable():
        found = _TOKEN.finditer(chunk.replace("`", "'"))
        return tuple(Token(_spelling(m[0]), m.start(), m.end()) for m in found)
    # Normalising changes lengths, so note which typed character each new one came from.
    plain, origins = [], []
    for cluster in _CLUSTER.finditer(chunk):
        plain.append(_normalise(cluster[0]))
        origins += [cluster.span()] * len(plain[-1])
    tokens: list[Token] = []
    for match in _TOKEN.finditer("".join(plain)):
        start, end = origins[match.start()][0], origins[match.end() - 1][1]
        # One character can hold several tokens (½). The first takes the place, so none overlap.
        tokens.append(Token(_spelling(match[0]), max(start, tokens[-1].end if tokens else 0), end))
    return tuple(tokens)


_split_short = functools.lru_cache(maxsize=2**14)(_split_chunk)


def tokenise(text: str, offset: int = 0) -> list[Token]:
    """The tokens of a text, with `offset` added to their places."""
    return [
        Token(word, offset + chunk.start() + start, offset + chunk.start() + end)
        for chunk in _CHUNK.finditer(text)
        for word, start, end in (_split_short if len(chunk[0]) < SHORT else _split_chunk)(chunk[0])
    ]


def words_of(text: str) -> list[str]:
    if text.isascii() and (simple := _SIMPLE.fullmatch(text.lower())):
        return list(filter(None, simple.groups()))
    return [token.word for token in tokenise(text)]


def is_word(token: str) -> bool:
    """False for punctuation and symbols."""
    return any(character.isalnum() for character in token)


# Each token plays a role, written as one character, and a pattern over the roles finds the ends.
PARAGRAPH = "\n"
_ABBREVIATIONS = "mr mrs ms messrs mme dr prof rev hon st mt jr sr gen col capt lt sgt gov sen vs"
_ROLES = (
    dict.fromkeys(_ABBREVIATIONS.split() + list("bcdefghjklmnopqrstuvwxyz"), "a")
    | dict.fromkeys(".。।۔።", ".")
    | dict.fromkeys("!?؟", "!")
    | dict.fromkeys(")]'", ")")
    | dict.fromkeys(",;:", ",")
    | {'"': '"', PARAGRAPH: PARAGRAPH}
)
_QUOTATION = re.compile(r'"([^"\n]*)"')
_END = re.compile(
    r"""
      (?<![a.!])\.[.!]*\)*(?![.!),])   # a full stop, but not the one in "Dr."
    | (?<![.!])![.!]*(?![.!),])        # ? or !, but not in '"Why?" he asked'
    | !\)+(?=\()                       # unless another quotation opens
    | \n
    """,
    re.VERBOSE,
)


def role(word: str) -> str:
    return _ROLES.get(word, "w")


def ends_in_roles(roles: str) -> list[int]:
    """The index just past each sentence, given the role of every token."""
    ends = [match.end() for match in _END.finditer(_QUOTATION.sub(r"(\1)", roles))]
    return ends if not roles or ends[-1:] == [len(roles)] else [*ends, len(roles)]


def sentence_spans(words: Sequence[str]) -> list[range]:
    """The indices of the tokens in each sentence of a paragraph."""
    ends = ends_in_roles("".join(map(role, words)))
    return [range(start, end) for start, end in zip([0, *ends], ends, strict=False)]
