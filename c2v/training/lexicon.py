"""Tokenising at the speed of a dictionary: each distinct chunk of text is split only once."""

from array import array

import numpy as np
from numpy.typing import NDArray

from c2v.text import tokens as text
from c2v.vocab import UNKNOWN

_MAX_DISTINCT_WORDS = 4_000_000  # words first met after that many count as unknown
_MAX_WORD_LENGTH = 100
_MAX_REMEMBERED_CHUNKS = 150_000


class Lexicon(dict[str, bytes]):
    """The provisional ids, packed, of what stands between two spaces. Most chunks recur."""

    BREAK = "\x00\x00"  # stands for a line break; the tokeniser drops control characters

    def __init__(self) -> None:
        self.ids = {text.PARAGRAPH: 0, "<unk>": UNKNOWN}
        self.roles = bytearray("".join(map(text.role, self.ids)).encode())
        self.hashes = array("q", [0] * len(self.ids))  # of each word, and 0 for punctuation

    def __missing__(self, chunk: str) -> bytes:
        if len(self) >= _MAX_REMEMBERED_CHUNKS:
            self.clear()
        words = [text.PARAGRAPH] if chunk == self.BREAK else text.words_of(chunk)
        packed = array("i", map(self._id, words)).tobytes()
        if len(chunk) < text.SHORT:
            self[chunk] = packed
        return packed

    def _id(self, word: str) -> int:
        if word not in self.ids:
            if len(self.ids) >= _MAX_DISTINCT_WORDS or len(word) > _MAX_WORD_LENGTH:
                return UNKNOWN
            self.ids[word] = len(self.ids)
            self.roles += text.role(word).encode()
            self.hashes.append(hash(word) if text.is_word(word) else 0)
        return self.ids[word]

    def sentences(self, block: str) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """A block's ids end to end, and the length of each sentence."""
        chunks = block.replace("\n", f" {self.BREAK} ").split()
        ids = np.frombuffer(b"".join(map(self.__getitem__, chunks)), np.int32)
        roles = np.frombuffer(self.roles, np.uint8)[ids].tobytes().decode()
        words_before = np.concatenate([[0], np.cumsum(ids != 0)])
        lengths = np.diff(words_before[[0, *text.ends_in_roles(roles)]])
        return ids[ids != 0], lengths[lengths > 0]

    def signatures(self, ids: NDArray[np.int32], lengths: NDArray[np.int64]) -> NDArray[np.int64]:
        """A number for each sentence, equal if the words are, whatever the punctuation."""
        sums = np.concatenate([[0], np.frombuffer(self.hashes, np.int64)[ids].cumsum()])
        return np.diff(sums[np.concatenate([[0], lengths.cumsum()])])
