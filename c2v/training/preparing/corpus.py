"""Text tokenised once, into word ids on disk that training maps rather than loads.

- Sentences are stored grouped by length. Each group is then a plain matrix: a batch needs no
  padding, and there is no index that grows with the text.
- A prepared corpus is cached by the content of its files, so a second run on them starts at once.
  One that may never be trained on, such as an upload, is kept in memory instead.
- Each run has a copy of its own, and every copy is checked before it is used.
"""

import functools
import hashlib
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from c2v.backend.loader import Groups
from c2v.readers import notices
from c2v.readers.document import Source
from c2v.readers.files import SUFFIXES, files_in
from c2v.settings import Settings
from c2v.store import storage
from c2v.text import tokeniser
from c2v.training.preparing.preparation import read_vocab, write_corpus
from c2v.vocab import Vocab

_CACHED_CORPORA = 8
_VERSION = 6  # raise it when a text comes to be prepared otherwise, to retire the cache
_CHECKSUM = "sha256"  # the file that holds it


class Corpus:
    """A prepared folder: `ids.bin`, `vocab.txt`, `corpus.json`, and their checksum."""

    def __init__(self, folder: Path, fingerprint: str | None = None, load: bool = False) -> None:
        facts = storage.read_json(folder / "corpus.json")
        self.folder = folder
        self.fingerprint = fingerprint  # of its files, if it was just prepared from them
        self.vocab = read_vocab(folder)
        self.sentences: int = facts["sentences"]
        self.tokens: int = facts["tokens"]
        self.excluded: int = facts["excluded"]
        self.coverage: float = facts["coverage"]
        self.held_out_lines: list[list[str]] = facts.get("held_out_lines", [])
        self.checksum = _recorded_checksum(folder)
        self.train: Groups = {}
        self.held_out: Groups = {}
        # Files that are loaded, and not only mapped, outlast their folder.
        read: Any = np.fromfile if load else functools.partial(np.memmap, mode="r")
        self._files = {path.name: read(path, np.uint8) for path in folder.glob("[!.]*")}
        ids = self._files["ids.bin"].view(facts["dtype"])
        start = 0
        for part, length, size in facts["groups"]:
            group = ids[start : start + size].reshape(size // length, length)
            (self.train if part == "train" else self.held_out)[length] = group
            start += size
        self.epoch_tokens = sum(group.size for group in self.train.values())
        self.held_out_tokens = sum(group.size for group in self.held_out.values())

    def copy_to(self, folder: Path) -> None:
        """Copy the files. With links, damage to one run's text would reach every other's."""
        with storage.atomic(folder) as draft:
            draft.mkdir()
            for name, content in self._files.items():
                (draft / name).write_bytes(content)


def prepare(
    sources: Sequence[Source],
    settings: Settings,
    old_vocab: Vocab | None = None,
    *,
    exclude: Path | None = None,
    max_bytes: int | None = None,
    cached: bool = True,
    on_progress: Callable[[int], object] = lambda tokens_read: None,
) -> Corpus:
    """Read the sources, or find them already read. Raises if they cannot be trained on."""

    def write(draft: Path) -> None:
        with notices.recorded(draft):
            write_corpus(draft, sources, settings, old_vocab, exclude, max_bytes, on_progress)
        storage.write(draft / _CHECKSUM, _checksum(draft))

    text = fingerprint(sources, exclude)
    if not cached:
        with storage.temporary() as draft:
            write(draft)
            return Corpus(draft, text, load=True)
    cache = _cache()
    folder = cache / _cache_key(text, settings, old_vocab)
    with storage.naming_full_disk(cache):
        cache.mkdir(parents=True, exist_ok=True)
        lock = FileLock(cache / f".{folder.name[0]}.lock").acquire()
    with lock:
        checksum = _recorded_checksum(folder)
        if checksum and is_intact(folder, checksum):
            notices.repeat(folder)
        else:
            storage.remove(folder)
            with storage.atomic(folder) as draft:
                draft.mkdir()
                write(draft)
        folder.touch()
        storage.trim_cache(cache, _CACHED_CORPORA)
        return Corpus(folder, text)


def fingerprint(sources: Sequence[Source], exclude: Path | None) -> str:
    """A checksum of some files' content, and of how they are to be read."""
    left_out = [Source(exclude, weight=0)] if exclude else []
    facts = []
    for source in [*sources, *left_out]:
        for file in files_in(source):
            kind = [suffix for suffix in file.path.suffixes if suffix.lower() in SUFFIXES]
            facts.append([_sha256(file), kind, source.weight, source.column, source.encoding])
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()


def uncache(folder: Path) -> None:
    """Remove a corpus's text from the cache, with whatever settings it was prepared."""
    checksum, opening = _recorded_checksum(folder), _opening(folder)
    for cached in _cache().glob("[!.]*"):
        is_a_copy = checksum and _recorded_checksum(cached) == checksum
        if is_a_copy or (opening and _opening(cached) == opening):
            storage.remove(cached)


def is_intact(folder: Path, checksum: str | None) -> bool:
    """Whether a corpus has this checksum. Given none, whether its files agree with each other."""
    try:
        return _checksum(folder) == checksum if checksum else _is_consistent(Corpus(folder))
    except (OSError, ValueError, KeyError, TypeError):
        return False


def find(checksum: str, folders: Sequence[Path]) -> Corpus | None:
    """An intact corpus with this checksum, from the cache or from these folders."""
    for folder in [*_cache().glob("[!.]*"), *folders]:
        if _recorded_checksum(folder) == checksum and is_intact(folder, checksum):
            return Corpus(folder)
    return None


def _is_consistent(corpus: Corpus) -> bool:
    """All that can be checked in a corpus of the first release, which has no checksum."""
    groups = [*corpus.train.values(), *corpus.held_out.values()]
    is_whole = sum(group.nbytes for group in groups) == (corpus.folder / "ids.bin").stat().st_size
    return is_whole and max(group.max() for group in groups) < len(corpus.vocab)


def _checksum(folder: Path) -> str:
    paths = sorted(path for path in folder.glob("[!.]*") if path.name != _CHECKSUM)
    listing = "".join(f"{path.name} {_sha256(Source(path))}\n" for path in paths)
    return hashlib.sha256(listing.encode()).hexdigest()


def _recorded_checksum(folder: Path) -> str | None:
    try:
        return (folder / _CHECKSUM).read_text(errors="replace")
    except OSError:
        return None


def _opening(folder: Path) -> list[list[str]] | None:
    try:
        return storage.read_json(folder / "corpus.json")["first_lines"]
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _cache() -> Path:
    return storage.home() / "cache" / "corpora"


def _cache_key(text: str, settings: Settings, old_vocab: Vocab | None) -> str:
    facts: list[Any] = [text, _VERSION, tokeniser.VERSION, settings.max_vocab, settings.min_count]
    facts.append(old_vocab and [old_vocab.tokeniser, old_vocab.format(), old_vocab.spellings])
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:24]


def _sha256(file: Source) -> str:
    with file.open() as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()  # type: ignore[call-overload]
