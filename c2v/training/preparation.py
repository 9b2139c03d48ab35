"""Text tokenised once, into word ids on disk that training maps rather than loads.

- Sentences are stored grouped by length. Each group is then a plain matrix: a batch needs no
  padding, and there is no index that grows with the text.
- The first pass gives words provisional ids and counts them. The second renumbers and groups.
- A prepared corpus is cached by the content of its files, so a second run on them starts at once.
"""

import hashlib
import json
import math
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from c2v.errors import MIN_TRAINING_TOKENS, C2VError
from c2v.inference.codec import blocks
from c2v.readers.files import SUFFIXES, Budget, files_under
from c2v.settings import Settings
from c2v.store import storage
from c2v.text import tokens as text
from c2v.training.lexicon import Lexicon
from c2v.vocab import FIRST_WORD, UNKNOWN, Vocab

MAX_LENGTH = 64  # longer sentences are cut into equal pieces
HELD_OUT_SHARE, HELD_OUT_TOKENS = 0.05, 6_000  # whichever is less
_CACHED_CORPORA = 8
_GOLDEN = (math.sqrt(5) - 1) / 2

Groups = dict[int, NDArray[Any]]  # a length, and the (sentences, length) matrix of ids


@dataclass(frozen=True)
class Source:
    """A file or folder of text. Each of its sentences enters an epoch `weight` times on average."""

    path: Path
    weight: float = 1.0
    column: str | None = None


class Corpus:
    """A prepared folder: `ids.bin`, `vocab.txt` and `corpus.json`."""

    def __init__(self, folder: Path) -> None:
        facts = storage.read_json(folder / "corpus.json")
        self.folder = folder
        self.vocab = Vocab.parse((folder / "vocab.txt").read_text(encoding="utf-8"))
        self.sentences: int = facts["sentences"]
        self.tokens: int = facts["tokens"]
        self.excluded: int = facts["excluded"]
        self.coverage: float = facts["coverage"]
        self.first_lines: list[list[str]] = facts["first_lines"]
        self.train: Groups = {}
        self.held_out: Groups = {}
        ids, start = np.memmap(folder / "ids.bin", facts["dtype"], mode="r"), 0
        for part, length, size in facts["groups"]:
            group = ids[start : start + size].reshape(-1, length)
            (self.train if part == "train" else self.held_out)[length] = group
            start += size
        self.epoch_tokens = sum(group.size for group in self.train.values())


def prepare(
    sources: Sequence[Source],
    settings: Settings,
    old_vocab: Vocab | None = None,
    *,
    exclude: Path | None = None,
    max_bytes: int | None = None,
    on_progress: Callable[[int], object] = lambda tokens_read: None,
) -> Corpus:
    """Read the sources, or find them already read. Raises if they cannot be trained on."""
    cache = storage.home() / "cache" / "corpora"
    left_out = [Source(exclude, weight=0)] if exclude else []
    folder = cache / _cache_key([*sources, *left_out], settings, old_vocab)
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / f".{folder.name[0]}.lock"):
        if not folder.exists():
            with storage.atomic(folder) as scratch:
                scratch.mkdir()
                reading = _Reading(scratch / "blocks", on_progress)
                if exclude:
                    reading.exclude(exclude)
                reading.read(sources, Budget(max_bytes))
                _write(scratch, reading, reading.vocab(settings, old_vocab))
        folder.touch()
        storage.trim_cache(cache, _CACHED_CORPORA)
        return Corpus(folder)


def _cache_key(sources: Sequence[Source], settings: Settings, old_vocab: Vocab | None) -> str:
    facts: list[Any] = [text.VERSION, settings.max_vocab, settings.min_count]
    facts.append(old_vocab and old_vocab.format())
    for source in sources:
        for path in files_under(source.path):
            with path.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
            kind = [suffix for suffix in path.suffixes if suffix.lower() in SUFFIXES]
            facts.append([digest, kind, source.weight, source.column])
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:24]


class _Reading:
    """The first pass. It spills each block to one file, and keeps only counts in memory."""

    def __init__(self, spill: Path, on_progress: Callable[[int], object]) -> None:
        self.spill, self.on_progress = spill, on_progress
        self.lexicon = Lexicon()
        self.counts = np.zeros(0)  # weighted, by provisional id
        self.weights: list[float] = []  # one for each block
        self.sentences = self.tokens = self.excluded = 0
        self.unwanted: set[int] = set()

    def exclude(self, path: Path) -> None:
        for block in blocks(path):
            self.unwanted.update(self.lexicon.signatures(*self.lexicon.sentences(block)).tolist())

    def read(self, sources: Sequence[Source], budget: Budget) -> None:
        with self.spill.open("wb") as file:
            for source in sources:
                for block in blocks(source.path, source.column, budget):
                    self._add(file, block, source.weight)
        self.lexicon.clear()
        if self.tokens < MIN_TRAINING_TOKENS:
            raise C2VError(
                f"The text has {self.tokens:,} tokens, and training needs at least "
                f"{MIN_TRAINING_TOKENS:,}. Add more text: about three pages will do."
            )

    def _add(self, file: IO[bytes], block: str, weight: float) -> None:
        ids, lengths = self.lexicon.sentences(block)
        if self.unwanted:
            signatures = self.lexicon.signatures(ids, lengths).tolist()
            keep = np.array([signature not in self.unwanted for signature in signatures], bool)
            self.excluded += len(keep) - int(keep.sum())
            ids, lengths = ids[np.repeat(keep, lengths)], lengths[keep]
        if len(self.counts) < len(self.lexicon.ids):
            self.counts = np.pad(self.counts, (0, len(self.lexicon.ids)))
        np.add.at(self.counts, ids, float(weight))
        np.save(file, ids)
        np.save(file, _cut(lengths))
        self.weights.append(weight)
        self.sentences += len(lengths)
        self.tokens += len(ids)
        self.on_progress(self.tokens)

    def blocks(self) -> Iterator[tuple[NDArray[np.int32], NDArray[np.int64], float]]:
        with self.spill.open("rb") as file:
            for weight in self.weights:
                yield np.load(file), np.load(file), weight

    def vocab(self, settings: Settings, old: Vocab | None) -> Vocab:
        counts = np.ceil(self.counts).astype(np.int64)
        counts[: UNKNOWN + 1] = 0
        floor = max(settings.min_count, np.sort(counts)[-settings.max_vocab :][0])
        in_reach = {
            word: int(counts[index])
            for word, index in self.lexicon.ids.items()
            if counts[index] >= floor or (old and word in old.ids)
        }
        vocab = Vocab.build(in_reach, settings.max_vocab, settings.min_count, old)
        if len(vocab.ids) < 2:
            raise C2VError(
                f"Fewer than two words occur {settings.min_count} times or more. "
                "Use a text with spaces between its words, or lower min_count."
            )
        return vocab


def _cut(lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    """The same tokens, with each overlong sentence in pieces of nearly equal length."""
    pieces = -(-lengths // MAX_LENGTH)
    index = np.arange(pieces.sum()) - np.repeat(np.cumsum(pieces) - pieces, pieces)
    return (np.repeat(lengths, pieces) + index) // np.repeat(pieces, pieces)


def _grouped(reading: _Reading) -> Iterable[tuple[str, int, NDArray[np.int32]]]:
    """Each block's sentences by part and length. No seed enters, so all runs hold out the same."""
    share, seen = min(HELD_OUT_SHARE, HELD_OUT_TOKENS / reading.tokens), 0
    for ids, lengths, weight in reading.blocks():
        # Multiples of the golden ratio spread evenly over [0, 1), and match no text's rhythm.
        place = np.arange(seen, seen + len(lengths)) * _GOLDEN % 1
        seen += len(lengths)
        held_out = place < share
        copies = np.where(held_out, 0, (weight + place).astype(np.int64))
        starts = np.cumsum(lengths) - lengths
        for part, repeats in (("train", copies), ("held-out", held_out)):
            for length in np.unique(lengths[repeats > 0]).tolist():
                chosen = np.repeat(starts, repeats * (lengths == length))
                yield part, length, ids[chosen[:, None] + np.arange(length)]


def _write(folder: Path, reading: _Reading, vocab: Vocab) -> None:
    dtype = np.dtype("<u2" if len(vocab) <= 2**16 else "<u4")
    final_ids = np.array(vocab.encode(reading.lexicon.ids), dtype)
    parts: dict[tuple[str, int], IO[bytes]] = {}
    groups = []
    try:
        for part, length, rows in _grouped(reading):
            if (part, length) not in parts:
                parts[part, length] = (folder / f"{part}-{length}").open("w+b")
            parts[part, length].write(final_ids[rows].tobytes())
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

    words = list(reading.lexicon.ids)
    ids, lengths, _ = next(block for block in reading.blocks() if len(block[0]))
    first_lines = np.split(ids, np.cumsum(lengths[:5]))[:-1]
    counts = reading.counts[: len(final_ids)]
    facts = {
        "sentences": reading.sentences,
        "tokens": reading.tokens,
        "excluded": reading.excluded,
        "coverage": counts[final_ids >= FIRST_WORD].sum() / counts.sum(),
        "first_lines": [[words[index] for index in line] for line in first_lines],
        "dtype": dtype.str,
        "groups": groups,
    }
    storage.write(folder / "vocab.txt", vocab.format())
    storage.write_json(folder / "corpus.json", facts)
    reading.spill.unlink()
