"""From files of text to a corpus folder, in two passes that keep only counts in memory.

The first pass gives words provisional ids and counts them. The second renumbers and groups.
"""

import itertools
import math
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
from more_itertools import constrained_batches
from numpy.typing import NDArray

from c2v.errors import MIN_TRAINING_TOKENS, C2VError, quoted
from c2v.readers import prose
from c2v.readers.document import BLOCK, Budget, Source
from c2v.settings import Settings
from c2v.store import storage
from c2v.text import scripts, spelling
from c2v.text.tokeniser import LATEST, Tokeniser
from c2v.training.preparing.capitals import Capitals
from c2v.training.preparing.held_out import HeldOut
from c2v.training.preparing.lexicon import Lexicon
from c2v.vocab import FIRST_WORD, UNKNOWN, Vocab

MAX_LENGTH = 64  # longer sentences are cut into equal pieces
_FIRST_LINES = 5
_FACTS, _VOCAB, _SPELLING = "corpus.json", "vocab.txt", "spelling.json"
_GOLDEN = (math.sqrt(5) - 1) / 2


def write_corpus(
    folder: Path,
    sources: Sequence[Source],
    settings: Settings,
    old_vocab: Vocab | None,
    exclude: Path | None,
    max_bytes: int | None,
    on_progress: Callable[[int], object],
) -> None:
    """Read the sources into an empty folder. Raises if they cannot be trained on."""
    tokeniser = Tokeniser(old_vocab.tokeniser, old_vocab.ids) if old_vocab else LATEST
    reading = _FirstPass(folder / "blocks", tokeniser, on_progress)
    if exclude:
        reading.exclude(exclude, sources[0].encoding if sources else None)
    reading.read(sources, Budget(max_bytes))
    _write(folder, reading, reading.vocab(settings, old_vocab))


def read_vocab(folder: Path) -> Vocab:
    """The vocabulary of a corpus folder."""
    version = storage.read_json(folder / _FACTS).get("tokeniser", 1)
    spellings = None
    if (folder / _SPELLING).exists():
        spellings = spelling.parse((folder / _SPELLING).read_text(encoding="utf-8"))
    return Vocab.parse((folder / _VOCAB).read_text(encoding="utf-8"), version, spellings)


class _Block(NamedTuple):
    ids: NDArray[np.int32]  # of its sentences, end to end
    lengths: NDArray[np.int64]
    signatures: NDArray[np.int64]
    weight: float


class _FirstPass:
    """The first pass. It spills each block to one file, and keeps only counts in memory."""

    def __init__(
        self, spill: Path, tokeniser: Tokeniser, on_progress: Callable[[int], object]
    ) -> None:
        self.spill = spill
        self.on_progress = on_progress
        self.lexicon = Lexicon(tokeniser)
        self.capitals = Capitals(self.lexicon)
        self.held_out = HeldOut()
        self.words: list[str] = []  # by provisional id, once the text is read
        self.counts = np.zeros(0)  # weighted, by provisional id
        self.weights: list[float] = []  # one for each block
        self.sentences = 0
        self.tokens = 0
        self.excluded = 0
        self.unwanted: set[int] = set()

    def exclude(self, path: Path, encoding: str | None) -> None:
        paragraphs = prose.paragraphs([Source(path, encoding=encoding)])
        for block in _blocks(f"{paragraph.text}\n" for paragraph in paragraphs):
            self.unwanted.update(self.lexicon.signatures(*self.lexicon.sentences(block)).tolist())

    def read(self, sources: Sequence[Source], budget: Budget) -> None:
        with self.spill.open("wb") as file:
            for weight, alike in itertools.groupby(sources, lambda source: source.weight):
                for block in _blocks(self._checked(list(alike), budget)):
                    self._add(file, block, weight)
        self.lexicon.clear()
        self.words = self.lexicon.words()
        if self.tokens < MIN_TRAINING_TOKENS:
            raise C2VError(
                f"The text has {self.tokens:,} tokens, and training needs at least "
                f"{MIN_TRAINING_TOKENS:,}. Add more text: about three pages will do."
            )

    def _checked(self, sources: Sequence[Source], budget: Budget) -> Iterator[str]:
        """The sources' text. A document is refused at its end if its words are not spaced."""
        paragraphs = prose.paragraphs(sources, budget)
        for (_, name), own in itertools.groupby(paragraphs, attrgetter("source", "file")):
            survey = scripts.Survey()
            for block in _blocks(map(attrgetter("text"), own)):
                survey.add(block)
                yield block
            yield "\n"
            _check_spaces(name, survey.unspaced(), self.lexicon.tokeniser)

    def _add(self, file: IO[bytes], block: str, weight: float) -> None:
        ids, lengths = self.lexicon.sentences(block)
        if self.unwanted:
            signatures = self.lexicon.signatures(ids, lengths).tolist()
            keep = np.array([signature not in self.unwanted for signature in signatures], bool)
            self.excluded += len(keep) - int(keep.sum())
            ids = ids[np.repeat(keep, lengths)]
            lengths = lengths[keep]
        if len(self.counts) < len(self.lexicon.ids):
            self.counts = np.pad(self.counts, (0, len(self.lexicon.ids)))
        np.add.at(self.counts, ids, float(weight))
        self.capitals.add(ids, lengths, weight)
        pieces = _cut(lengths)
        piece_signatures = self.lexicon.signatures(ids, pieces)
        self.held_out.add(ids, pieces, piece_signatures)
        for array in (ids, pieces, piece_signatures):
            np.save(file, array)
        self.weights.append(weight)
        self.sentences += len(lengths)
        self.tokens += len(ids)
        self.on_progress(self.tokens)

    def blocks(self) -> Iterator[_Block]:
        with self.spill.open("rb") as file:
            for weight in self.weights:
                yield _Block(np.load(file), np.load(file), np.load(file), weight)

    def vocab(self, settings: Settings, old: Vocab | None) -> Vocab:
        totals: defaultdict[str, float] = defaultdict(float)  # over a word's spellings
        first = UNKNOWN + 1
        for word, count in zip(self.words[first:], self.counts[first:].tolist(), strict=False):
            totals[word] += count
        counts = np.ceil(np.fromiter(totals.values(), float)).astype(np.int64)
        # Twice the room, since a plain word can pass a commoner name.
        floor = max([settings.min_count, *np.sort(counts)[-2 * settings.max_vocab :][:1].tolist()])
        in_reach = {
            word: count
            for word, count in zip(totals, counts.tolist(), strict=True)
            if count >= floor or (old and word in old.ids)
        }
        spellings = self.capitals.spellings(self.words, self.counts, in_reach)
        vocab = Vocab.build(in_reach, settings.max_vocab, settings.min_count, old, spellings)
        if len(vocab.ids.keys() & in_reach) < 2:
            raise C2VError(
                f"Fewer than two words occur {settings.min_count} times or more. "
                "Use a text with spaces between its words, or lower min_count."
            )
        return vocab


def _blocks(texts: Iterable[str]) -> Iterator[str]:
    """Short texts put together, since each block has a fixed cost."""
    return map("".join, constrained_batches(texts, BLOCK, strict=False))


def _check_spaces(name: str, unspaced: str | None, tokeniser: Tokeniser) -> None:
    """Refuse a text in a language without spaces, unless the tokeniser can cut it into words."""
    if unspaced is None or (unspaced == scripts.CHINESE and tokeniser.cuts_chinese):
        return
    way_out = "Put them in with a word segmenter for that language, or leave this file out."
    if unspaced == scripts.CHINESE:
        way_out = "The model that you continue cannot cut Chinese. Add them, or train a new model."
    raise C2VError(
        f"{quoted(name)} is in {unspaced}, and needs spaces between its words, or the "
        f"model would learn whole clauses as words. {way_out}"
    )


def _cut(lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    """The same tokens, with each overlong sentence in pieces of nearly equal length."""
    pieces = -(-lengths // MAX_LENGTH)
    index = np.arange(pieces.sum()) - np.repeat(np.cumsum(pieces) - pieces, pieces)
    return (np.repeat(lengths, pieces) + index) // np.repeat(pieces, pieces)


def _grouped(reading: _FirstPass) -> Iterable[tuple[str, int, NDArray[np.int32]]]:
    """The sentences by part and length: those to validate on, then each block's to train on."""
    limit = reading.held_out.limit()
    if not any((block.signatures > limit).any() for block in reading.blocks()):
        raise C2VError(
            "The text repeats the same words, so once a sentence is held out to test the model, "
            "none is left to train on. Add more text, with different sentences."
        )
    for sentence in reading.held_out.measured():
        yield "held-out", len(sentence), sentence[None]
    seen = 0
    for ids, lengths, signatures, weight in reading.blocks():
        # Multiples of the golden ratio spread evenly over [0, 1), and match no text's rhythm.
        place = np.arange(seen, seen + len(lengths)) * _GOLDEN % 1
        seen += len(lengths)
        copies = np.where(signatures > limit, (weight + place).astype(np.int64), 0)
        starts = np.cumsum(lengths) - lengths
        for length in np.unique(lengths[copies > 0]).tolist():
            chosen = np.repeat(starts, copies * (lengths == length))
            yield "train", length, ids[chosen[:, None] + np.arange(length)]


def _write(folder: Path, reading: _FirstPass, vocab: Vocab) -> None:
    """The second pass: write the ids in groups, and what is known about them."""
    words = reading.words
    dtype = np.dtype("<u2" if len(vocab) <= 2**16 else "<u4")
    final_ids = np.array(vocab.encode(words), dtype)
    parts: dict[tuple[str, int], IO[bytes]] = {}
    groups = []
    held_out_lines = []
    try:
        for part, length, rows in _grouped(reading):
            if (part, length) not in parts:
                parts[part, length] = (folder / f"{part}-{length}").open("w+b")
            parts[part, length].write(final_ids[rows].tobytes())
            if part == "held-out":
                held_out_lines += [[words[index] for index in row] for row in rows]
        with (folder / "ids.bin").open("wb") as out:
            for (part, length), file in sorted(parts.items()):
                groups.append([part, length, file.tell() // dtype.itemsize])
                file.seek(0)
                shutil.copyfileobj(file, out)
    finally:
        for file in parts.values():
            file.close()
            Path(file.name).unlink()
    if all(part != "train" for part, _ in parts):
        raise C2VError("The weights leave no text to train on. Give a source a larger weight.")

    ids, lengths, *_ = next(block for block in reading.blocks() if len(block.ids))
    first_lines = np.split(ids, np.cumsum(lengths[:_FIRST_LINES]))[:-1]
    counts = reading.counts[: len(final_ids)]
    facts = {
        "tokeniser": vocab.tokeniser,
        "sentences": reading.sentences,
        "tokens": reading.tokens,
        "excluded": reading.excluded,
        "coverage": counts[final_ids >= FIRST_WORD].sum() / counts.sum(),
        "first_lines": [[words[index] for index in line] for line in first_lines],
        "held_out_lines": held_out_lines,
        "dtype": dtype.str,
        "groups": groups,
    }
    storage.write(folder / _VOCAB, vocab.format())
    storage.write(folder / _SPELLING, spelling.format(vocab.spellings))
    storage.write_json(folder / _FACTS, facts)
    reading.spill.unlink()
