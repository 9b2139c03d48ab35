"""Text to explore: sentences as they were written, and where each word stands in them."""

import hashlib
import json
import os
import re
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from c2v.backend.batching import batches
from c2v.errors import C2VError
from c2v.explore import thinning
from c2v.progress import OnProgress
from c2v.readers import prose
from c2v.readers.document import Source
from c2v.readers.notices import notify
from c2v.readers.prose import About, Paragraph
from c2v.text import blanks, chinese
from c2v.text.sentence import Query
from c2v.text.tokeniser import LATEST, Tokeniser

THINNED = "The text is too long to read whole, so its largest sources were thinned evenly."
HYPHEN = "-"  # always a token of its own
TYPED = "typed"  # the source of a use that a visitor wrote
_MAX_SENTENCE = 120  # tokens; a longer one is cut into pieces that a hover can show
_SAVED_AS_JSON = ("favoured", "sentences", "sources", "complete", "digest", "lexicon")
_MARKED = re.compile(r"((?:\\.|[^\\\[])*+)\[?([^\]]*)\]?(.*)", re.DOTALL)

AnyPath = str | os.PathLike[str]
Tokens = NDArray[np.int64]  # their numbers in a text, in order


@dataclass(frozen=True)
class Use:
    """One word in one sentence. In a typed sentence, the word may be a blank, which is empty."""

    before: str
    word: str
    after: str
    source: str = ""
    about: About = field(default_factory=dict, repr=False, compare=False)  # its text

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
        paragraphs: Iterable[Paragraph | tuple[str, str]],
        on_progress: OnProgress = lambda share: None,
        *,
        tokeniser: Tokeniser = LATEST,
        favoured: str | None = None,
    ) -> None:
        """From paragraphs, or from pairs of a source's name and a paragraph's text.

        `favoured` names a small source that a sample must not drown in the others.
        """
        self.tokeniser = tokeniser = replace(tokeniser, is_cased=False)  # a search ignores case
        self.favoured = favoured
        self.sentences: list[str] = []
        self.sources: list[str] = []
        self.about: list[About] = []
        self.words: list[str] = []
        self._starts = array("i")  # of each token in its paragraph
        self._ends = array("i")
        firsts = [0]
        kept, self.complete = thinning.within_limit(Paragraph(*one) for one in paragraphs)
        digest = hashlib.sha256(f"{tokeniser.version} {favoured}\0".encode())
        for done, (source, paragraph, about, _) in enumerate(kept):
            for sentence in tokeniser.sentences(paragraph):
                for piece in batches(len(sentence.words), 1, limit=_MAX_SENTENCE):
                    starts, ends = sentence.starts[piece], sentence.ends[piece]
                    self.sentences.append(paragraph[starts[0] : ends[-1]])
                    self.sources.append(source)
                    self.about.append(about)
                    self.words += sentence.words[piece]
                    self._starts.extend(starts)
                    self._ends.extend(ends)
                    firsts.append(len(self.words))
            described = f"{source}\0{paragraph}\0{about}\0{len(self.words)}\0"
            digest.update(described.encode(errors="replace"))
            on_progress(done / len(kept))
        if not self.complete:
            notify(THINNED)
        if not self.words:
            raise C2VError("The text has no words. Give a few sentences at least.")
        self.firsts = np.array(firsts)  # the number of each sentence's first token, then the total
        self.digest = digest.hexdigest()
        self.lexicon = {word: index for index, word in enumerate(dict.fromkeys(self.words))}
        self._entries = np.fromiter(map(self.lexicon.__getitem__, self.words), np.int32)

    @classmethod
    def read(
        cls,
        path: AnyPath | list[AnyPath],
        column: str | None = None,
        *,
        encoding: str | None = None,
        on_progress: OnProgress = lambda share: None,
    ) -> "Passages":
        """From a file or a folder, or a list of them, of any kind that training reads."""
        paths = path if isinstance(path, list | tuple) else [path]
        sources = [Source(Path(one), column=column, encoding=encoding) for one in paths]
        return cls(prose.paragraphs(sources), on_progress)

    def save(self, file: IO[bytes]) -> None:
        """Write the text and its tokens, without `about`. They load faster than they are cut."""
        plain = json.dumps({name: getattr(self, name) for name in _SAVED_AS_JSON}).encode()
        arrays = (self.firsts, self._entries, self._starts, self._ends)
        np.savez(file, np.frombuffer(plain, np.uint8), *arrays)

    @classmethod
    def load(cls, path: Path, tokeniser: Tokeniser) -> "Passages":
        """Read what `save` wrote, of a text that this tokeniser cut."""
        with path.open("rb") as file:
            plain, firsts, entries, starts, ends = np.load(file).values()
        text = cls.__new__(cls)
        vars(text).update(json.loads(plain.tobytes()), tokeniser=tokeniser, firsts=firsts)
        vars(text).update(_entries=entries, _starts=array("i", starts.tobytes()))
        vars(text).update(_ends=array("i", ends.tobytes()))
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
            each = map(Paragraph, self.sources, self.sentences, self.about)
            again = Passages(each, tokeniser=tokeniser, favoured=self.favoured)
            again.complete &= self.complete
            self._cut_again = again
        return again

    def is_cut_by(self, tokeniser: Tokeniser) -> bool:
        """Whether a tokeniser gives these tokens. Its known words hardly matter but in Chinese."""
        same_words = tokeniser.known is self.tokeniser.known or not self._has_chinese
        return tokeniser.version == self.tokeniser.version and same_words

    def find(self, *words: str) -> Tokens:
        """The tokens that are one of these normalised words."""
        return np.flatnonzero(self._among(words)[self._entries])

    def among(self, tokens: Tokens, words: Iterable[str]) -> Tokens:
        """Those of some tokens that are one of these words."""
        return tokens[self._among(words)[self._entries[tokens]]]

    def find_in_a_row(self, row: Sequence[Sequence[str]]) -> Tokens:
        """The runs in a sentence that have one of some words in each place: (runs, places).

        A hyphen that is not asked for counts as a space.
        """
        runs = self.find(*row[0])[:, None]
        for words in row[1:]:
            following = runs[:, -1] + 1
            if HYPHEN not in words:
                following += np.isin(following, self.find(HYPHEN))
            is_inside = self.sentence_of(following) == self.sentence_of(runs[:, 0])
            runs = np.column_stack([runs, following])[is_inside]
            runs = runs[self._among(words)[self._entries[runs[:, -1]]]]
        return runs

    def _among(self, words: Iterable[str]) -> NDArray[np.bool_]:
        wanted = np.zeros(len(self.lexicon), bool)
        wanted[[self.lexicon[word] for word in words if word in self.lexicon]] = True
        return wanted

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

    def spans(self, sentences: NDArray[np.int64]) -> list[tuple[int, int]]:
        """The number of each sentence's first token, and of the one after its last."""
        firsts, lasts = self.firsts[sentences], self.firsts[sentences + 1]
        return list(zip(firsts.tolist(), lasts.tolist(), strict=True))

    def uses(self, runs: Tokens) -> list[Use]:
        """The use of each token, or of each run of tokens."""
        found = []
        for token, last, index in self._placed(runs):
            text = self.sentences[index]
            offset = self._starts[self.firsts[index]]
            start = self._starts[token] - offset
            end = self._ends[last] - offset
            known = self.sources[index], self.about[index]
            found.append(Use(text[:start], text[start:end], text[end:], *known))
        return found

    def queries(self, runs: Tokens) -> list[Query]:
        """The same uses as a model reads them. A phrase is one slot."""
        found = []
        for token, last, index in self._placed(runs):
            before = self.words[self.firsts[index] : token]
            after = self.words[last + 1 : self.firsts[index + 1]]
            found.append(Query([*before, "", *after], len(before)))
        return found

    def _placed(self, runs: Tokens) -> list[list[int]]:
        """The first token, the last token and the sentence of each run, which may be one token."""
        firsts, lasts = (runs, runs) if runs.ndim == 1 else (runs[:, 0], runs[:, -1])
        return np.column_stack([firsts, lasts, self.sentence_of(firsts)]).tolist()


def _evenly_spaced(tokens: Tokens, limit: int) -> Tokens:
    places = np.linspace(0, len(tokens) - 1, min(limit, len(tokens)))
    return tokens[places.round().astype(np.int64)]
