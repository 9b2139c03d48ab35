"""Starting c2v's own modules as processes, which a Ctrl-C meant for the parent does not reach."""

import os
import subprocess
import sys
from pathlib import Path
from typing import IO

from c2v.store import storage

_READY = b"ready\n"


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
    """The child's first and last words on stdout."""
    os.write(sys.stdout.fileno(), _READY)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())


def is_ready(process: "subprocess.Popen[bytes]") -> bool:
    """Wait for the child's `say_ready`. False if it ended first."""
    assert process.stdout
    with process.stdout:
        return _READY in iter(process.stdout.readline, b"")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
