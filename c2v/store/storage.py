"""Where users' files live, and how they are written: whole or not at all."""

import contextlib
import errno
import json
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import platformdirs

from c2v.errors import C2VError, quoted
from c2v.store import scratch

T = TypeVar("T")

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel holds app.py, pages/ and checkpoints/ inside the package; a checkout holds them beside it.
APP_FOLDER = _PACKAGE if (_PACKAGE / "app.py").exists() else _PACKAGE.parent

_RENAME_PATIENCE = 10.0  # seconds; a page or a virus scanner holds a file for far less
_READ_PATIENCE = 0.5
_RETRY_SECONDS = 0.01


class DiskFull(C2VError, OSError):
    """A write found no room."""


def home() -> Path:
    chosen = os.environ.get("C2V_HOME")
    return Path(chosen).expanduser().absolute() if chosen else platformdirs.user_data_path("c2v")


@contextlib.contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path, for a file or a folder, that becomes `path` if the block succeeds."""
    with naming_full_disk(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
        sweep(path.parent)
        draft = scratch.path_in(path.parent)
        try:
            yield draft
            rename(draft, path)
        finally:
            remove(draft)


@contextlib.contextmanager
def temporary() -> Iterator[Path]:
    """Yield a private folder for the block. If the process is killed, the next call removes it."""
    parent = Path(tempfile.gettempdir())
    sweep(parent)
    folder = scratch.path_in(parent)
    with naming_full_disk(parent):
        folder.mkdir(mode=0o700)
        try:
            yield folder
        finally:
            remove(folder)


def sweep(folder: Path) -> None:
    """Remove the scratch files that killed processes left in a folder."""
    for path in scratch.abandoned_in(folder):
        with contextlib.suppress(OSError):  # another user's
            remove(path)


@contextlib.contextmanager
def naming_full_disk(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if isinstance(error, DiskFull) or not is_full_disk(error):
            raise
        raise DiskFull(
            f"The disk is full, so nothing more can be written in {folder}. "
            "Free some space, and try again."
        ) from error


def is_full_disk(error: BaseException) -> bool:
    if not isinstance(error, OSError):
        return False
    cut_short = error.errno is None and str(error).endswith(" written")  # as NumPy reports it
    no_room = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    return isinstance(error, DiskFull) or cut_short or no_room


def rename(old: Path, new: Path) -> None:
    """Move a file or a folder in one step, over any file that is there."""
    _when_free(lambda: os.replace(old, new), _RENAME_PATIENCE)


def _when_free(action: Callable[[], T], patience: float) -> T:
    """Retry for some seconds: Windows cannot replace an open file, nor open one being replaced."""
    deadline = time.monotonic() + patience
    while time.monotonic() < deadline:
        with contextlib.suppress(PermissionError):
            return action()
        time.sleep(_RETRY_SECONDS)
    return action()


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def check_new(path: Path) -> None:
    """Refuse a path of the user's choosing, if writing there would replace something."""
    if path.exists():
        raise C2VError(f"{quoted(str(path), 200)} exists already. Choose another name.")


def write(path: Path, content: bytes | str) -> None:
    with atomic(path) as draft, draft.open("wb") as file:
        file.write(content.encode() if isinstance(content, str) else content)
        file.flush()
        os.fsync(file.fileno())


def write_json(path: Path, value: Any) -> None:
    write(path, json.dumps(value, indent=2) + "\n")


def read(path: Path) -> bytes:
    """The content of a file that another process may be replacing."""
    return _when_free(path.read_bytes, _READ_PATIENCE)


def read_json(path: Path) -> Any:
    return json.loads(read(path))


def trim_cache(folder: Path, keep: int) -> None:
    """Delete all but the entries that were touched last, and what killed writers left behind."""
    sweep(folder)
    with contextlib.suppress(FileNotFoundError):  # another process is trimming too
        entries = [path for path in folder.iterdir() if not path.name.startswith(".")]
        for path in sorted(entries, key=lambda path: path.stat().st_mtime)[:-keep]:
            remove(path)
