"""The tokeniser, shared by training and use: text to chunks, chunks to tokens, and to sentences.

- No token spans a space, so a corpus can be tokenised one distinct chunk at a time.
- Tokenised text reads as natural text does: `Mr. Li doesn't.` is `mr . li does n't .`
- Any change to what comes out needs a new version. A checkpoint names the one that it learned
  from, and is read by that one for ever. docs/text.md says how the versions differ.
"""

import functools
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from c2v.text import boundaries, chinese, hyphens, paragraphs, tokens
from c2v.text.sentence import Sentence
from c2v.text.tokens import is_word as is_word

VERSION = 3
_REMEMBERED_CHUNKS = 2**15


class Chunk(NamedTuple):
    """The tokens of what stands between two spaces. Most chunks recur, so each is split once."""

    words: tuple[str, ...]
    starts: tuple[int, ...]  # in the chunk
    ends: tuple[int, ...]
    roles: str  # in finding where sentences end


Placed = tuple[int, Chunk]  # after its start in a text


@dataclass(frozen=True)
class Tokeniser:
    """One version's rules. What is among the `known` words of a model is never cut."""

    version: int = VERSION
    known: Container[str] = ()
    is_cased: bool = False  # whether words keep their capitals

    def __post_init__(self) -> None:
        if self.version not in range(1, VERSION + 1):
            raise ValueError(f"There is no tokeniser of version {self.version!r}.")

    @property
    def cuts_chinese(self) -> bool:
        return self.version >= 2

    def must_cut(self, text: str) -> bool:
        """Whether a text holds Chinese that this version cuts into words."""
        return self.cuts_chinese and chinese.needs_cutting(text)

    def sentences(self, prose: str) -> Iterator[Sentence]:
        """The sentences of plain text, in which brackets are only brackets."""
        readable = hyphens.hidden(prose, self.known)
        start = 0
        for paragraph in paragraphs.split(readable, paragraphs.wrapped_at(prose)):
            yield from in_sentences(prose, self.chunks(paragraph, start), {})
            start += len(paragraph) + 1

    def words(self, text: str, cutting: bool | None = None) -> list[str]:
        return [word for _, chunk in self.chunks(text, 0, cutting) for word in chunk.words]

    def chunks(self, text: str, offset: int = 0, cutting: bool | None = None) -> list[Placed]:
        """The chunks of a text, with `offset` added to their places.

        For a part of a longer text, give `cutting`: what `must_cut` says of the whole.
        """
        cutting = self.must_cut(text) if cutting is None else cutting
        split, remembered = self._split, self._remembered
        return [
            (offset + start, remembered(chunk) if len(chunk) < tokens.SHORT else split(chunk))
            for start, chunk in self._unsplit(text, cutting)
        ]

    def spellings(self, spaced: str) -> list[str]:
        """The tokens, with their capitals, of a text that `spaced` has been through."""
        return tokens.simple_spellings(spaced) or [
            token.word
            for _, chunk in self._unsplit(spaced, cutting=False)
            for token in tokens.spelt(chunk, self._version_for(chunk))
        ]

    def spaced(self, text: str) -> str:
        """The text with a space at each cut in its Chinese, so that spaces bound all its chunks."""
        if not (self.cuts_chinese and chinese.is_in(text)):
            return text
        return "\n".join(
            " ".join(chinese.cut(line)) if chinese.needs_cutting(line) else line
            for line in text.split("\n")
        )

    def _split(self, chunk: str) -> Chunk:
        found = tokens.spelt(chunk, self._version_for(chunk))
        spellings, starts, ends = zip(*found, strict=True) if found else ((), (), ())
        words = spellings if self.is_cased else tuple(map(tokens.lowered, spellings))
        return Chunk(words, starts, ends, boundaries.roles(spellings, self.version))

    @functools.cached_property
    def _remembered(self) -> Callable[[str], Chunk]:
        return functools.lru_cache(_REMEMBERED_CHUNKS)(self._split)

    def _version_for(self, chunk: str) -> int:
        """Version 2 cuts no elision, so it keeps whole a known word such as `d'you`."""
        if ("'" in chunk or "’" in chunk) and self.version >= 3 and self.known:
            words = (tokens.lowered(token.word) for token in tokens.spelt(chunk, 2))
            if any(word.startswith(tokens.ELISIONS) and word in self.known for word in words):
                return 2
        return self.version

    def _unsplit(self, text: str, cutting: bool) -> list[tuple[int, str]]:
        """Each chunk's text, after its start."""
        found = [(match.start(), match[0]) for match in tokens.CHUNKS[self.version].finditer(text)]
        if not cutting:
            return found
        pieces = []
        for start, chunk in found:
            for piece in [chunk] if chunk.lower() in self.known else chinese.cut(chunk, self.known):
                pieces.append((start, piece))
                start += len(piece)
        return pieces


def in_sentences(
    text: str, paragraph: Sequence[Placed], bracketed: Mapping[int, tuple[str, ...]]
) -> Iterator[Sentence]:
    """The sentences that a paragraph's chunks make."""
    words = tuple([word for _, chunk in paragraph for word in chunk.words])
    starts = [offset + start for offset, chunk in paragraph for start in chunk.starts]
    ends = [offset + end for offset, chunk in paragraph for end in chunk.ends]
    roles = "".join([chunk.roles for _, chunk in paragraph])
    for first, last in pairwise([0, *boundaries.ends(roles)]):
        yield Sentence(text, words[first:last], starts[first:last], ends[first:last], bracketed)


# For callers that have no model. With one, use its own: `model.codec.tokeniser`.
LATEST = Tokeniser()
