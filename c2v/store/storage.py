"""Where users' files live, and how they are written: whole or not at all."""

import contextlib
import json
import os
import shutil
import time
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import platformdirs

_ABANDONED_SECONDS = 24 * 3600
_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel holds app.py, pages/ and checkpoints/ inside the package; a checkout holds them beside it.
APP_FOLDER = _PACKAGE if (_PACKAGE / "app.py").exists() else _PACKAGE.parent


def home() -> Path:
    chosen = os.environ.get("C2V_HOME")
    return Path(chosen).expanduser().absolute() if chosen else platformdirs.user_data_path("c2v")


@contextlib.contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path, for a file or a folder, that becomes `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.tmp")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        remove(scratch)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def write(path: Path, content: bytes | str) -> None:
    with atomic(path) as scratch, scratch.open("wb") as file:
        file.write(content.encode() if isinstance(content, str) else content)
        file.flush()
        os.fsync(file.fileno())


def write_json(path: Path, value: Any) -> None:
    write(path, json.dumps(value, indent=2) + "\n")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def trim_cache(folder: Path, keep: int) -> None:
    """Delete all but the entries that were touched last, and what killed writers left behind."""
    with contextlib.suppress(FileNotFoundError):  # another process is trimming too
        for path in folder.glob(".*.tmp"):
            if time.time() - path.stat().st_mtime > _ABANDONED_SECONDS:
                remove(path)
        entries = [path for path in folder.iterdir() if not path.name.startswith(".")]
        for path in sorted(entries, key=lambda path: path.stat().st_mtime)[:-keep]:
            remove(path)
