"""The models on this machine: describing them, packing one, and adding one."""

import functools
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from c2v import checkpoint
from c2v.errors import C2VError
from c2v.store import archive, names, storage

_MAX_COUNT = 2**53  # a table holds no larger whole number exactly


class Provenance(StrEnum):
    BUNDLED = "bundled"
    IMPORTED = "imported"
    TRAINED = "trained"


@dataclass(frozen=True)
class Entry:
    name: str
    source: str  # a Provenance
    megabytes: float
    vocab_size: int | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    origin: dict[str, Any] = field(default_factory=dict)
    problem: str | None = None


def entries() -> list[Entry]:
    return [_entry(name, folder) for name, folder in names.models().items()]


def _entry(name: str, folder: Path) -> Entry:
    source = _provenance(name, folder).value
    files = [folder / file for file in checkpoint.FILES]
    megabytes = round(sum(file.stat().st_size for file in files if file.exists()) / 1e6, 1)
    try:
        config = checkpoint.read_config(folder)
    except C2VError as error:
        return Entry(name, source, megabytes, problem=str(error))
    facts = config["vocab_size"], config["settings"], config["origin"]
    return Entry(name, source, megabytes, *facts, problem(folder))


def problem(folder: Path) -> str | None:
    """What is wrong with the model in a folder, if anything. It is read whole once per change."""
    paths = (folder / name for name in checkpoint.FILES)
    stats = [path.stat() for path in paths if path.exists()]
    return _problem(folder, tuple((s.st_size, s.st_mtime_ns, s.st_ctime_ns) for s in stats))


@functools.lru_cache(maxsize=256)
def _problem(folder: Path, version: object) -> str | None:
    try:
        vocab = checkpoint.load(folder, storage.read).vocab
        if (folder / checkpoint.BASELINE).exists():
            checkpoint.load_baseline(folder, vocab, storage.read)
    except C2VError as error:
        return str(error)
    return None


def _provenance(name: str, folder: Path) -> Provenance:
    if name == names.BUNDLED:
        return Provenance.BUNDLED
    return Provenance.IMPORTED if folder.parent == names.imports_folder() else Provenance.TRAINED


def summary(entry: Entry) -> dict[str, Any]:
    """One row of a table of models. An imported model may say anything of its origin."""
    settings = entry.settings
    text = entry.origin.get("text")
    lineage = [entry.origin]  # this run, then the one that it continues, and so on
    while isinstance(before := lineage[-1].get("before"), dict):
        lineage.append(before)
    counts = [n for n in (run.get("tokens") for run in lineage) if isinstance(n, int)]
    starts = [run.get("continues") or run.get("warm_start") for run in lineage]
    files = (
        [str(f.get("file")) for f in text if isinstance(f, dict)] if isinstance(text, list) else []
    )
    return {
        "name": entry.name,
        "source": "cannot be opened" if entry.problem else entry.source,
        "MB": entry.megabytes,
        "words": entry.vocab_size,
        "widths": "/".join(
            str(settings.get(f"{k}_size", "?")) for k in ("embed", "hidden", "target")
        ),
        "loss": settings.get("loss"),
        "tokens": sum(counts) if counts and 0 <= sum(counts) < _MAX_COUNT else None,
        "text": files[0] if len(files) == 1 else f"{len(files)} files",
        "started from": ", from ".join(str(start) for start in starts if start) or "nothing",
    }


def pack(folder: Path) -> bytes:
    """The model's files as a zip."""
    paths = (folder / name for name in checkpoint.FILES)
    return archive.zipped({path.name: storage.read(path) for path in paths if path.exists()})


def install(name: str, content: bytes) -> None:
    """Add the model in an archive under a new name. It is loaded whole before a byte is written."""
    names.check_new(name)
    files = archive.unzipped(content, checkpoint.FILES)

    def read(path: Path) -> bytes:
        if path.name not in files:
            raise FileNotFoundError
        return files[path.name]

    vocab = checkpoint.load(Path(name), read).vocab
    if checkpoint.BASELINE in files:
        checkpoint.load_baseline(Path(name), vocab, read)
    with names.new_folder(names.imports_folder(), name) as folder:
        for file, data in files.items():
            storage.write(folder / file, data)
