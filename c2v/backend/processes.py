"""Starting c2v's own modules as processes, which a Ctrl-C meant for the parent does not reach."""

import ctypes
import os
import platform
import subprocess
import sys
from pathlib import Path
from typing import IO

from c2v.store import storage

_READY = b"ready\n"
_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4  # glibc's names for two settings of its allocator
_KEPT_BYTES = 2**28


def start(
    module: str, *arguments: object, stderr: int | IO[bytes], stdin: int = subprocess.DEVNULL
) -> "subprocess.Popen[bytes]":
    # A checkout that was never installed must still find itself.
    search = [str(Path(__file__).resolve().parents[2]), *filter(None, [os.getenv("PYTHONPATH")])]
    settings = {"PYTHONPATH": os.pathsep.join(search), "C2V_HOME": str(storage.home())}
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *map(str, arguments)],
        stdin=stdin,
        stdout=subprocess.PIPE,
        stderr=stderr,
        env=os.environ | settings | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def say_ready() -> None:
    """Tell the parent that this process has started. Later output goes to stderr."""
    os.write(sys.stdout.fileno(), _READY)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())


def is_ready(process: "subprocess.Popen[bytes]") -> bool:
    """Wait for the child's `say_ready`. False if it ended first."""
    assert process.stdout
    with process.stdout:
        return _READY in iter(process.stdout.readline, b"")


def reuse_memory() -> None:
    """Have glibc keep freed memory, since faulting each step's buffers in again costs about 10%.

    This cannot be undone, so only a process that c2v owns may call it, and never the library.
    """
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_MAX, 0)
        mallopt(_M_TRIM_THRESHOLD, _KEPT_BYTES)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
