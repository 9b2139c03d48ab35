"""Names for scratch files, which say whose they are, so that a killed process's can be removed."""

import contextlib
import os
import platform
import re
import time
import uuid
import zlib
from collections.abc import Iterator
from pathlib import Path

import psutil

_MACHINE = f"{zlib.crc32(platform.node().encode()):08x}"  # several may share one folder
_NAME = re.compile(r"\.c2v-(?P<machine>[0-9a-f]{8})-(?P<process>\d{1,10})-[0-9a-f]{8}\.tmp")
_ABANDONED_SECONDS = 24 * 3600  # for a file whose process cannot be looked up from here


def path_in(folder: Path) -> Path:
    """A hidden path that nothing else uses."""
    return folder / f".c2v-{_MACHINE}-{os.getpid()}-{uuid.uuid4().hex[:8]}.tmp"


def abandoned_in(folder: Path) -> Iterator[Path]:
    """The scratch files and folders whose process has ended."""
    for path in folder.glob(".c2v-*.tmp"):
        name = _NAME.fullmatch(path.name)
        with contextlib.suppress(FileNotFoundError):  # its process has just finished with it
            if name and _has_ended(name["machine"], int(name["process"]), path.stat().st_mtime):
                yield path


def _has_ended(machine: str, process_id: int, last_write: float) -> bool:
    if machine != _MACHINE:
        return time.time() - last_write > _ABANDONED_SECONDS
    try:
        return psutil.Process(process_id).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
    except psutil.AccessDenied:
        return False
