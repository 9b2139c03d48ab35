"""UMAP in a process of its own, so that its minute of compiling never holds up a page."""

import contextlib
import logging
import os
import pickle
import subprocess
import sys
import threading

from c2v.backend import processes
from c2v.errors import C2VError
from c2v.explore import projection
from c2v.explore.projection import Array, Layout

_PATIENCE_SECONDS = 600
_STANDARD_ERROR = 2  # the descriptor, since `sys.stderr` need not be a file
_log = logging.getLogger(__name__)


class UmapProcess:
    """Fits maps in a process that starts on first use, and again if it dies.

    It ends when its parent does, and writes its tracebacks to the parent's standard error.
    """

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._turn = threading.Lock()
        self.is_warm = False  # it has compiled, so that a small map is worth waiting for

    def fit(self, rows: Array, layout: Layout) -> Array:
        with self._turn:
            if self._process is None or self._process.poll() is not None:
                self._process = processes.start(
                    "c2v.explore.umap_process", stdin=subprocess.PIPE, stderr=_STANDARD_ERROR
                )
            process = self._process
            assert process.stdin and process.stdout
            watchdog = threading.Timer(_PATIENCE_SECONDS, process.kill)
            watchdog.daemon = True
            watchdog.start()
            try:
                pickle.dump((rows, layout), process.stdin)
                process.stdin.flush()
                points: Array = pickle.load(process.stdout)
            except (EOFError, OSError, pickle.PickleError) as error:
                self.is_warm = False
                process.kill()
                _log.error("UMAP's process ended with status %s", process.wait())
                raise C2VError("UMAP could not draw these points. Try another seed.") from error
            finally:
                watchdog.cancel()
            self.is_warm = True
            return points


def _serve() -> None:
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # so that a stray print spoils no answer
    with contextlib.suppress(EOFError, BrokenPipeError):  # the parent has gone
        while True:
            pickle.dump(projection.fit_umap(*pickle.load(sys.stdin.buffer)), answers)
            answers.flush()


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(3)
    _serve()
