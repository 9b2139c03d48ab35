"""Training in a process of its own, which outlives the app that started it.

A job waits for its turn without PyTorch loaded, so a long line costs little memory.
"""

import contextlib
import os
import sys
import threading
import time
from pathlib import Path

from filelock import FileLock, Timeout

from c2v.backend import processes
from c2v.errors import C2VError, quoted
from c2v.store import storage
from c2v.training.runs import ACTIVE, Run, all_runs

_POLL_SECONDS = 0.3


def start(run: Run) -> None:
    """Put a new or stopped run in line. It is queued or running when this returns."""
    if run.is_locked():
        raise C2VError(f"The run {quoted(run.name)} is already training or in line.")
    with (run.folder / "job.log").open("ab") as log:
        job = processes.start("c2v.training.jobs", run.folder, stderr=log)
    threading.Thread(target=job.wait, daemon=True).start()  # or it would linger as a zombie
    if not processes.is_ready(job):
        raise C2VError(
            f"The job for {quoted(run.name)} could not start. Check the free disk space."
        )


def ahead_of(run: Run) -> list[Run]:
    """The runs that will train before this one."""
    mine = run.status().queued_at
    others = ((other, other.status()) for other in all_runs() if other.folder != run.folder)
    return [
        other
        for other, status in others
        if status.state == "running" or (status.state in ACTIVE and status.queued_at < mine)
    ]


def _work(run: Run) -> None:
    with run.claimed():
        run.report(state="queued", message="", queued_at=time.time())
        processes.say_ready()
        while not run.asked_to_stop():
            if ahead_of(run):
                time.sleep(_POLL_SECONDS)
                continue
            with (
                contextlib.suppress(Timeout),
                FileLock(storage.home() / ".job.lock", _POLL_SECONDS),
            ):
                from c2v.training import launch as training

                with contextlib.suppress(C2VError):  # the run's status has the message
                    training.execute(run)
                return
        run.report(state="stopped")


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(5)  # the pages come first
    _work(Run(Path(sys.argv[1])))
