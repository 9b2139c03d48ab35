"""A description of every model, read without loading any weights."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from c2v import checkpoint
from c2v.errors import C2VError
from c2v.store import names


@dataclass(frozen=True)
class Entry:
    name: str
    source: str  # bundled, imported or trained
    megabytes: float
    vocab_size: int | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    origin: dict[str, Any] = field(default_factory=dict)
    problem: str | None = None


def entries() -> list[Entry]:
    return [_entry(name, folder) for name, folder in names.models().items()]


def _entry(name: str, folder: Path) -> Entry:
    imported = folder.parent == names.imports_folder()
    source = "bundled" if name == names.BUNDLED else "imported" if imported else "trained"
    files = [folder / file for file in checkpoint.FILES]
    megabytes = round(sum(file.stat().st_size for file in files if file.exists()) / 1e6, 1)
    try:
        config = checkpoint.read_config(folder)
    except C2VError as error:
        return Entry(name, source, megabytes, problem=str(error))
    return Entry(
        name, source, megabytes, config["vocab_size"], config["settings"], config["origin"]
    )


def summary(entry: Entry) -> dict[str, Any]:
    """One row of a table of models. An imported model may say anything of its origin."""
    origin, settings = entry.origin, entry.settings
    text, lineage = origin.get("text"), [origin]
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
        "tokens": sum(counts) if counts and 0 <= sum(counts) < 2**53 else None,
        "text": files[0] if len(files) == 1 else f"{len(files)} files",
        "started from": ", from ".join(str(start) for start in starts if start) or "nothing",
    }
