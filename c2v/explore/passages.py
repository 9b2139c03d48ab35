"""Text to explore: sentences as they were written, and where each word stands in them."""

import hashlib
import json
import os
import re
import sys
from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from c2v.errors import C2VError
from c2v.readers.files import Document, documents
from c2v.readers.prose import blocks_of
from c2v.text import blanks, chinese
from c2v.text.tokeniser import LATEST, Token, Tokeniser

MAX_TOKENS = 3_000_000
TYPED = "typed"  # the source of a use that a visitor wrote
_MAX_SENTENCE = 120  # tokens; a longer one is cut into pieces that a hover can show
_SENTENCES_A_REPORT = 2_000
_SAVED_AS_JSON = ("favoured", "sentences", "sources", "complete", "digest", "lexicon")
_MARKED = re.compile(r"((?:\\.|[^\\\[])*+)\[?([^\]]*)\]?(.*)", re.DOTALL)

Tokens = NDArray[np.int64]  # their numbers in a text, in order


@dataclass(frozen=True)
class Use:
    """One word in one sentence. In a typed sentence, the word may be a blank, which is empty."""

    before: str
    word: str
    after: str
    source: str = ""

    @property
    def marked(self) -> str:
        """The sentence as `embed` takes it: `the river [bank] was muddy`."""
        word = self.word.lower() if self.word == "MASK" else self.word
        return f"{blanks.escape(self.before)}[{word}]{blanks.escape(self.after)}"

    def clipped(self, reach: int) -> tuple[str, str, str]:
        """The word, and at most this many characters before and after it."""
        before = self.before if len(self.before) <= reach else f"…{self.before[-reach:]}"
        after = self.after if len(self.after) <= reach else f"{self.after[:reach]}…"
        return before, self.word, after

    @classmethod
    def unmarked(cls, marked: str, source: str = "") -> "Use":
        """The use whose `marked` sentence this is."""
        match = _MARKED.fullmatch(marked)
        assert match  # each of its parts may be empty
        before, word, after = match.groups()
        return cls(blanks.unescape(before), word, blanks.unescape(after), source)

    @classmethod
    def typed(cls, text: str, source: str = TYPED) -> "Use":
        """The use that a text's one slot stands for."""
        slot = blanks.parse(text).only_slot()
        word = text[slot.start + 1 : slot.end - 1].strip() if slot.words else ""
        before = blanks.unescape(text[: slot.start])
        after = blanks.unescape(text[slot.end :])
        return cls(before, word, after, source)


class Passages:
    """Tokens are numbered through the whole text. `complete` is False if the limit cut it."""

    _cut_again: "Passages | None" = None

    def __init__(
        self,
        paragraphs: Iterable[tuple[str, str]],
        on_progress: Callable[[int], object] = lambda tokens_read: None,
        *,
        tokeniser: Tokeniser = LATEST,
        favoured: str | None = None,
    ) -> None:
        """From pairs of a source's name and a paragraph.

        `favoured` names a small source that a sample must not drown in the others.
        """
        self.tokeniser = tokeniser
        self.favoured = favoured
        self.sentences: list[str] = []
        self.sources: list[str] = []
        self.words: list[str] = []
        self.complete = True
        self._spans = array("i")  # each token's start and end in its sentence
        firsts = [0]
        digest = hashlib.sha256(f"{tokeniser.version} {favoured}\0".encode())
        for source, paragraph, tokens in _sentences(paragraphs, tokeniser):
            if len(self.words) >= MAX_TOKENS:
                self.complete = False
                break
            start = tokens[0].start
            self.sentences.append(paragraph[start : tokens[-1].end])
            self.sources.append(source)
            self.words += [sys.intern(token.word) for token in tokens]
            self._spans.extend([place - start for token in tokens for place in token[1:]])
            firsts.append(len(self.words))
            described = f"{source}\0{self.sentences[-1]}\0{len(tokens)}\0"
            digest.update(described.encode(errors="replace"))
            if len(firsts) % _SENTENCES_A_REPORT == 0:
                on_progress(len(self.words))
        if not self.words:
            raise C2VError("The text has no words. Give a few sentences at least.")
        self.firsts = np.array(firsts)  # the number of each sentence's first token, then the total
        self.digest = digest.hexdigest()
        self.lexicon = {word: index for index, word in enumerate(dict.fromkeys(self.words))}
        self._entries = np.fromiter(map(self.lexicon.__getitem__, self.words), np.int32)

    @classmethod
    def read(
        cls, path: str | os.PathLike[str], column: str | None = None, *, encoding: str | None = None
    ) -> "Passages":
        """From a file or a folder, of any kind that training reads."""
        return cls(paragraphs_of(documents(Path(path), None, encoding), column))

    def save(self, file: IO[bytes]) -> None:
        """Write the text with its tokens, which `load` reads far faster than they are cut."""
        plain = json.dumps({name: getattr(self, name) for name in _SAVED_AS_JSON}).encode()
        arrays = (np.frombuffer(plain, np.uint8), self.firsts, self._entries, self._spans)
        np.savez(file, *arrays)

    @classmethod
    def load(cls, path: Path, tokeniser: Tokeniser) -> "Passages":
        """Read what `save` wrote, of a text that this tokeniser cut."""
        with path.open("rb") as file:
            plain, firsts, entries, spans = np.load(file).values()
        text = cls.__new__(cls)
        vars(text).update(json.loads(plain.tobytes()), tokeniser=tokeniser, firsts=firsts)
        vars(text).update(_entries=entries, _spans=array("i", spans.tobytes()))
        text.words = np.array(list(text.lexicon), object)[entries].tolist()
        return text

    @cached_property
    def _has_chinese(self) -> bool:
        return chinese.is_in("".join(self.lexicon))

    @cached_property
    def _is_favoured(self) -> NDArray[np.bool_]:
        return np.array([source == self.favoured for source in self.sources])

    def cut_by(self, tokeniser: Tokeniser) -> "Passages":
        """The same text in the tokens that a model learned from."""
        if self.is_cut_by(tokeniser):
            return self
        again = self._cut_again
        if not (again and again.is_cut_by(tokeniser)):
            sentences = zip(self.sources, self.sentences, strict=True)
            again = Passages(sentences, tokeniser=tokeniser, favoured=self.favoured)
            again.complete &= self.complete
            self._cut_again = again
        return again

    def is_cut_by(self, tokeniser: Tokeniser) -> bool:
        """Whether a tokeniser gives these tokens. Only in Chinese do its known words matter."""
        same_words = tokeniser.known is self.tokeniser.known or not self._has_chinese
        return tokeniser.version == self.tokeniser.version and same_words

    def find(self, *words: str) -> Tokens:
        """The tokens that are one of these normalised words."""
        wanted = np.zeros(len(self.lexicon), bool)
        wanted[[self.lexicon[word] for word in words if word in self.lexicon]] = True
        return np.flatnonzero(wanted[self._entries])

    def sample(self, tokens: Tokens, limit: int, by_sentence: bool = False) -> Tokens:
        """At most `limit` of the tokens, evenly spaced. The favoured source has up to half."""
        is_favoured = self._is_favoured[self.sentence_of(tokens)]
        favoured = tokens[is_favoured]
        others = tokens[~is_favoured]
        thin = self._whole_sentences if by_sentence else _evenly_spaced
        favoured = thin(favoured, max(limit // 2, limit - len(others)))
        return np.sort(np.concatenate([favoured, thin(others, limit - len(favoured))]))

    def _whole_sentences(self, tokens: Tokens, limit: int) -> Tokens:
        total = max(len(tokens), limit, 1)
        return tokens[self.sentence_of(tokens) * limit % total < limit][:limit]

    def sentence_of(self, tokens: Tokens) -> NDArray[np.int64]:
        return np.searchsorted(self.firsts, tokens, side="right") - 1

    def uses(self, tokens: Tokens) -> list[Use]:
        found = []
        for token, index in zip(tokens.tolist(), self.sentence_of(tokens).tolist(), strict=True):
            text = self.sentences[index]
            start, end = self._spans[2 * token : 2 * token + 2]
            found.append(Use(text[:start], text[start:end], text[end:], self.sources[index]))
        return found


def paragraphs_of(texts: Iterable[Document], column: str | None) -> Iterator[tuple[str, str]]:
    """Each paragraph of some documents, after the name of its source."""
    for document in texts:
        source = Path(document.name).stem
        for block in blocks_of(document, column):
            yield from ((source, paragraph) for paragraph in block.split("\n"))


def _sentences(
    paragraphs: Iterable[tuple[str, str]], tokeniser: Tokeniser
) -> Iterator[tuple[str, str, list[Token]]]:
    for source, paragraph in paragraphs:
        for tokens in tokeniser.sentences(paragraph):
            for first in range(0, len(tokens), _MAX_SENTENCE):
                yield source, paragraph, tokens[first : first + _MAX_SENTENCE]


def _evenly_spaced(tokens: Tokens, limit: int) -> Tokens:
    places = np.linspace(0, len(tokens) - 1, min(limit, len(tokens)))
    return tokens[places.round().astype(np.int64)]
