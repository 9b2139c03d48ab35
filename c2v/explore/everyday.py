"""The text that comes with Explore: everyday sentences, each with its sense, and the speeches."""

import contextlib
import functools
import hashlib
import zipfile
from collections.abc import Iterator
from pathlib import Path

from c2v.explore.passages import Passages, Use
from c2v.progress import OnProgress
from c2v.readers import prose, samples
from c2v.readers.document import Source
from c2v.store import storage
from c2v.text.tokeniser import VERSION, Tokeniser

SOURCE = "everyday"
_CACHED_TEXTS = 2
_CACHE_FORMAT = 4  # raise it when `Passages.save`, or the reading of plain text, changes


@functools.cache
def by_word() -> dict[str, dict[Use, str]]:
    """Ambiguous words, each with its uses and their senses. Model-written and model-labelled.

    In the file, a section is a sense's name and its sentences. The first has the word's base form.
    """
    text = Path(__file__).with_name("everyday_senses.txt").read_text(encoding="utf-8")
    words: dict[str, dict[Use, str]] = {}
    for section in text.strip().split("\n\n"):
        sense, *lines = section.splitlines()
        uses = [Use.unmarked(line, SOURCE) for line in lines]
        words.setdefault(uses[0].word.lower(), {}).update(dict.fromkeys(uses, sense))
    return words


@functools.cache
def everyday_senses() -> dict[Use, str]:
    """The sense of every use, whatever its word."""
    return {use: sense for uses in by_word().values() for use, sense in uses.items()}


@functools.cache
def everyday(version: int = VERSION) -> Passages:
    """The everyday sentences, as this version of the tokeniser cuts them."""
    return Passages(_sentences(), tokeniser=Tokeniser(version))


def speeches(
    version: int = VERSION,
    on_progress: OnProgress = lambda share: None,
    with_everyday: bool = False,
) -> Passages:
    """The State of the Union addresses, alone or after the everyday sentences."""
    text = _kept_on_disk(list(_sentences()) if with_everyday else [], version, on_progress)
    about = samples.about_speeches()
    text.about = [about.get(source, {}) for source in text.sources]
    return text


def _kept_on_disk(first: list[tuple[str, str]], version: int, on_progress: OnProgress) -> Passages:
    files = [(file.name, file.stat().st_size) for file in sorted(samples.speeches().iterdir())]
    key = hashlib.sha256(repr((_CACHE_FORMAT, version, first, files)).encode()).hexdigest()
    path = storage.home() / "cache" / "speeches" / f"{key[:24]}.npz"
    with contextlib.suppress(OSError, ValueError, EOFError, zipfile.BadZipFile):
        return Passages.load(path, Tokeniser(version))
    rest = prose.paragraphs([Source(samples.speeches())])
    text = Passages([*first, *rest], on_progress, tokeniser=Tokeniser(version), favoured=SOURCE)
    with contextlib.suppress(OSError):  # a full or read-only disk only makes the next start slower
        with storage.atomic(path) as scratch, scratch.open("wb") as file:
            text.save(file)
        storage.trim_cache(path.parent, _CACHED_TEXTS)
    return text


def _sentences() -> Iterator[tuple[str, str]]:
    return ((SOURCE, use.before + use.word + use.after) for use in everyday_senses())
