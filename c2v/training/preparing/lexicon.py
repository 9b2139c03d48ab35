"""Tokenising at the speed of a dictionary: each distinct chunk of text is split only once.

Ids here are provisional, and each stands for one spelling: `The` and `the` have two.
"""

import hashlib
import itertools
from array import array
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from c2v.text import boundaries, tokens
from c2v.text.sentence import Words
from c2v.text.tokeniser import LATEST, Tokeniser
from c2v.vocab import SPECIAL_TOKENS, UNKNOWN

_PARAGRAPH = 0  # the id of a line break
_LINE_BREAK = "\x00\x00"  # its chunk; the tokeniser drops control characters
_MAX_SPELLINGS = 4_000_000  # those first met after that many count as unknown
_MAX_WORD_LENGTH = 100
_MAX_REMEMBERED_CHUNKS = 150_000


class Lexicon(dict[str, bytes]):
    """The provisional ids, packed, of what stands between two spaces. Most chunks recur."""

    def __init__(self, tokeniser: Tokeniser = LATEST) -> None:
        self.tokeniser = tokeniser
        # Looking up a new spelling gives it the next id, with no call into Python.
        self.ids = defaultdict(
            itertools.count(UNKNOWN + 1).__next__,
            {boundaries.PARAGRAPH: _PARAGRAPH, SPECIAL_TOKENS[UNKNOWN]: UNKNOWN},
        )
        self._full = False
        self._roles = bytearray()
        self._capitals = bytearray()
        self._hashes = array("q")  # of each word, and 0 for punctuation

    def __missing__(self, chunk: str) -> bytes:
        if chunk == _LINE_BREAK:
            spellings = [boundaries.PARAGRAPH]
        else:
            spellings = self.tokeniser.spellings(chunk)
        is_short = len(chunk) < tokens.SHORT
        id_of = self.ids.__getitem__ if is_short and not self._full else self._id_within_limits
        packed = array("i", map(id_of, spellings)).tobytes()
        if is_short:
            self[chunk] = packed
        return packed

    def sentences(self, block: str) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """A block's ids end to end, and the length of each sentence."""
        if len(self) >= _MAX_REMEMBERED_CHUNKS:
            self.clear()
        self._full = len(self.ids) >= _MAX_SPELLINGS
        chunks = self.tokeniser.spaced(block).replace("\n", f" {_LINE_BREAK} ").split()
        ids = np.frombuffer(b"".join(map(self.__getitem__, chunks)), np.int32)

        new = self._spellings_from(len(self._roles))
        self._roles += boundaries.roles(new, self.tokeniser.version).encode()
        self._capitals += bytes([spelling[0].isupper() and spelling != "I" for spelling in new])

        ends = boundaries.ends(self.roles(ids).tobytes().decode())
        is_token = ids != _PARAGRAPH
        tokens_before = np.concatenate([[0], np.cumsum(is_token)])
        lengths = np.diff(tokens_before[[0, *ends]])
        return ids[is_token], lengths[lengths > 0]

    def words(self) -> list[str]:
        """The word of each id."""
        return list(map(tokens.lowered, self.ids))

    def roles(self, ids: NDArray[np.int32]) -> NDArray[np.uint8]:
        """The code of each id's role in a sentence."""
        return np.frombuffer(self._roles, np.uint8).take(ids)

    def has_capital(self, ids: NDArray[np.int32]) -> NDArray[np.bool_]:
        """Whether each id starts with a capital. `I` has one anywhere, so it does not count."""
        return np.frombuffer(self._capitals, np.bool_).take(ids)

    def signatures(self, ids: NDArray[np.int32], lengths: NDArray[np.int64]) -> NDArray[np.int64]:
        """A number for each sentence, equal if the words are, whatever their order.

        It must never change: it decides which sentences every model so far has been kept from.
        """
        new = map(tokens.lowered, self._spellings_from(len(self._hashes)))
        self._hashes.extend([word_hash(word) if tokens.is_word(word) else 0 for word in new])
        sums = np.concatenate([[0], np.frombuffer(self._hashes, np.int64)[ids].cumsum()])
        return np.diff(sums[np.concatenate([[0], lengths.cumsum()])])

    def _id_within_limits(self, spelling: str) -> int:
        if self._full or len(spelling) > _MAX_WORD_LENGTH:
            return self.ids.get(spelling, UNKNOWN)
        return self.ids[spelling]

    def _spellings_from(self, first_id: int) -> list[str]:
        return list(itertools.islice(reversed(self.ids), len(self.ids) - first_id))[::-1]


def signature(words: Words) -> int:
    """What `Lexicon.signatures` gives for one sentence."""
    total = sum(word_hash(word) for word in words if tokens.is_word(word))
    return (total + 2**63) % 2**64 - 2**63


def word_hash(word: str) -> int:
    """Python's own hash differs from one process to the next."""
    digest = hashlib.blake2b(word.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, "little", signed=True)
