"""The tokeniser, shared by training and use: text to chunks, chunks to tokens, and to sentences.

- No token spans a space, so a corpus can be tokenised one distinct chunk at a time.
- Tokenised text reads as natural text does: `Mr. Li doesn't.` is `mr . li does n't .`
- Any change to what comes out needs a new version. A checkpoint names the one that it learned
  from, and is read by that one for ever. docs/text.md says how the versions differ.
"""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

from c2v.text import chinese, sentences, tokens
from c2v.text.tokens import Token as Token
from c2v.text.tokens import is_word as is_word

VERSION = 3


@dataclass(frozen=True)
class Tokeniser:
    """One version's rules. What is among the `known` words of a model is never cut."""

    version: int = VERSION
    known: Container[str] = ()

    def __post_init__(self) -> None:
        if self.version not in range(1, VERSION + 1):
            raise ValueError(f"There is no tokeniser of version {self.version!r}.")

    @property
    def cuts_chinese(self) -> bool:
        return self.version >= 2

    def must_cut(self, text: str) -> bool:
        """Whether a text holds Chinese that this version cuts into words."""
        return self.cuts_chinese and chinese.needs_cutting(text)

    def tokenise(self, text: str, offset: int = 0, cutting: bool | None = None) -> list[Token]:
        """The tokens of a text, with `offset` added to their places.

        For a part of a longer text, give `cutting`: what `must_cut` says of the whole.
        """
        cutting = self.must_cut(text) if cutting is None else cutting
        return [
            Token(word, offset + place + start, offset + place + end)
            for place, chunk in self._chunks(text, cutting)
            for word, start, end in self._split(chunk)
        ]

    def words(self, text: str) -> list[str]:
        chunks = self._chunks(text, self.must_cut(text))
        return [token.word for _, chunk in chunks for token in self._split(chunk)]

    def spellings(self, spaced: str) -> list[str]:
        """The tokens, with their capitals, of a text that `spaced` has been through."""
        return tokens.simple_spellings(spaced) or [
            token.word
            for _, chunk in self._chunks(spaced, cutting=False)
            for token in tokens.spelt(chunk, self._version_for(chunk))
        ]

    def sentences(self, paragraph: str, offset: int = 0) -> list[list[Token]]:
        """The tokens of each sentence of a paragraph."""
        found = self.tokenise(paragraph, offset)
        spellings = [capitalised(word, paragraph, start - offset) for word, start, _ in found]
        return [found[span.start : span.stop] for span in self.sentence_spans(spellings)]

    def sentence_spans(self, words: Sequence[str]) -> list[range]:
        """The indices of the tokens in each sentence. Capitals, if the words have them, help."""
        ends = sentences.ends(sentences.roles(words, self.version))
        return [range(start, end) for start, end in zip([0, *ends], ends, strict=False)]

    def spaced(self, text: str) -> str:
        """The text with a space at each cut in its Chinese, so that spaces bound all its chunks."""
        if not (self.cuts_chinese and chinese.is_in(text)):
            return text
        return "\n".join(
            " ".join(chinese.cut(line)) if chinese.needs_cutting(line) else line
            for line in text.split("\n")
        )

    def _split(self, chunk: str) -> tuple[Token, ...]:
        return tokens.split(chunk, self._version_for(chunk))

    def _version_for(self, chunk: str) -> int:
        """Version 2 cuts no elision, so it keeps whole a known word such as `d'you`."""
        if self.version >= 3 and self.known and ("'" in chunk or "’" in chunk):
            words = (token.word for token in tokens.split(chunk, 2))
            if any(word.startswith(tokens.ELISIONS) and word in self.known for word in words):
                return 2
        return self.version

    def _chunks(self, text: str, cutting: bool) -> Iterator[tuple[int, str]]:
        """Each chunk, after its place in the text."""
        for match in tokens.CHUNKS[self.version].finditer(text):
            chunk = match[0]
            place = match.start()
            uncut = not cutting or chunk.lower() in self.known
            for piece in [chunk] if uncut else chinese.cut(chunk, self.known):
                yield place, piece
                place += len(piece)


def capitalised(word: str, text: str, start: int) -> str:
    """A token's word, with a capital if it has one where it starts in the text."""
    return word.capitalize() if text[start : start + 1].isupper() else word


# For callers that have no model. With one, use its own: `model.codec.tokeniser`.
LATEST = Tokeniser()
