"""Starting c2v's own modules as processes, and what a process asks of the system."""

import contextlib
import ctypes
import os
import platform
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from c2v.store import storage

_READY = b"ready\n"
_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4  # glibc's names for two settings of its allocator
_KEPT_BYTES = 2**28


def start(
    module: str,
    *arguments: object,
    stderr: int | IO[bytes],
    stdin: int = subprocess.DEVNULL,
    lasting: bool = False,
) -> "subprocess.Popen[bytes]":
    """A Ctrl-C for the parent does not reach it. A `lasting` one outlives the parent's console."""
    # Closing a console on Windows kills all that share it, so a lasting process gets a hidden one.
    # With DETACHED_PROCESS instead, a virtual environment's Python would open a window.
    flags = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
    if lasting:
        flags |= getattr(subprocess, "CREATE_NO_WINDOW", 0)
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
        creationflags=flags,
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


@contextlib.contextmanager
def interruption() -> Iterator[threading.Event]:
    """Turn Ctrl-C and a polite kill into an event, so that work can stop between two steps."""
    event = threading.Event()
    in_main = threading.current_thread() is threading.main_thread()
    signals = (signal.SIGINT, signal.SIGTERM) if in_main else ()
    before = {number: signal.signal(number, lambda *_: event.set()) for number in signals}
    try:
        yield event
    finally:
        for number, handler in before.items():
            signal.signal(number, handler or signal.SIG_DFL)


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
