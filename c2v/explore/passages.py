"""Text to explore: sentences as they were written, and where each word stands in them."""

import hashlib
import os
import sys
from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from c2v.errors import C2VError
from c2v.inference.codec import blocks_of
from c2v.readers.files import Document, documents
from c2v.text import blanks
from c2v.text.tokens import Token, sentence_spans, tokenise

MAX_TOKENS = 3_000_000
_MAX_SENTENCE = 120  # tokens; a longer one is cut into pieces that a hover can show


@dataclass(frozen=True)
class Use:
    """One word in one sentence."""

    before: str
    word: str
    after: str
    source: str = ""

    @property
    def marked(self) -> str:
        """As `embed` takes it: `the river [bank] was muddy`."""
        word = self.word.lower() if self.word == "MASK" else self.word
        return f"{blanks.escape(self.before)}[{word}]{blanks.escape(self.after)}"

    def clipped(self, reach: int) -> tuple[str, str, str]:
        """The word, and at most this many characters before and after it."""
        before = self.before if len(self.before) <= reach else f"…{self.before[-reach:]}"
        return (
            before,
            self.word,
            self.after if len(self.after) <= reach else f"{self.after[:reach]}…",
        )

    @classmethod
    def typed(cls, text: str, source: str = "typed") -> "Use":
        slot = blanks.parse(text).only_slot()
        word = text[slot.start + 1 : slot.end - 1].strip() if slot.words else ""
        return cls(
            blanks.unescape(text[: slot.start]), word, blanks.unescape(text[slot.end :]), source
        )


class Passages:
    """Tokens are numbered through the whole text. `complete` is False if the limit cut it."""

    def __init__(
        self,
        paragraphs: Iterable[tuple[str, str]],
        on_progress: Callable[[int], object] = lambda tokens_read: None,
    ) -> None:
        """From pairs of a source's name and a paragraph."""
        self.sentences: list[str] = []
        self.sources: list[str] = []
        self.words: list[str] = []
        self.complete = True
        self._spans, firsts, digest = array("i"), [0], hashlib.sha256()
        for source, paragraph, tokens in _sentences(paragraphs):
            if len(self.words) >= MAX_TOKENS:
                self.complete = False
                break
            start = tokens[0].start
            self.sentences.append(paragraph[start : tokens[-1].end])
            self.sources.append(source)
            self.words += [sys.intern(token.word) for token in tokens]
            self._spans.extend([place - start for token in tokens for place in token[1:]])
            firsts.append(len(self.words))
            digest.update(f"{source}\0{self.sentences[-1]}\0".encode(errors="replace"))
            if len(firsts) % 2000 == 0:
                on_progress(len(self.words))
        if not self.words:
            raise C2VError("The text has no words. Give a few sentences at least.")
        self.firsts, self.digest = np.array(firsts), digest.hexdigest()

    @classmethod
    def read(cls, path: str | os.PathLike[str], column: str | None = None) -> "Passages":
        """From a file or a folder, of any kind that training reads."""
        return cls(paragraphs_of(documents(Path(path)), column))

    def find(self, word: str) -> NDArray[np.int64]:
        """The numbers of the tokens that are this normalised word."""
        return np.array(
            [index for index, other in enumerate(self.words) if other == word], np.int64
        )

    def sentence_of(self, tokens: NDArray[np.int64]) -> NDArray[np.int64]:
        return np.searchsorted(self.firsts, tokens, side="right") - 1

    def uses(self, tokens: NDArray[np.int64]) -> list[Use]:
        found = []
        for token, index in zip(tokens.tolist(), self.sentence_of(tokens).tolist(), strict=True):
            text, (start, end) = self.sentences[index], self._spans[2 * token : 2 * token + 2]
            found.append(Use(text[:start], text[start:end], text[end:], self.sources[index]))
        return found


def paragraphs_of(texts: Iterable[Document], column: str | None) -> Iterator[tuple[str, str]]:
    for document in texts:
        source = Path(document.name).stem
        for block in blocks_of(document, column):
            yield from ((source, paragraph) for paragraph in block.split("\n"))


def _sentences(paragraphs: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str, list[Token]]]:
    for source, paragraph in paragraphs:
        tokens = tokenise(paragraph)
        for span in sentence_spans([token.word for token in tokens]):
            for first in span[::_MAX_SENTENCE]:
                yield source, paragraph, tokens[first : min(first + _MAX_SENTENCE, span.stop)]
