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
from c2v.training.running.runs import ACTIVE, Run, State, all_runs

_POLL_SECONDS = 0.3
_NICENESS = 5  # the pages come first
_UNEXPECTED = (
    "The job failed unexpectedly, and {log} in the run's folder has the details. "
    "Resume to go on from its last saved state."
)


def start(run: Run) -> None:
    """Put a new or stopped run in line. It is queued or running when this returns."""
    if run.is_locked():
        raise C2VError(f"The run {quoted(run.name)} is already training or in line.")
    with (run.folder / "job.log").open("ab") as log:
        job = processes.start("c2v.training.running.jobs", run.folder, stderr=log, lasting=True)
    threading.Thread(target=job.wait, daemon=True).start()  # or it would linger as a zombie
    if not processes.is_ready(job):
        raise C2VError(
            f"The job for {quoted(run.name)} could not start. Check the free disk space, and "
            "job.log in the run's folder."
        )


def ahead_of(run: Run) -> list[Run]:
    """The runs that will train before this one, in their order."""
    mine = run.status().queued_at
    others = [(other, other.status()) for other in all_runs() if other.folder != run.folder]
    others.sort(key=lambda pair: (pair[1].state != State.RUNNING, pair[1].queued_at))
    return [
        other
        for other, status in others
        if status.state == State.RUNNING or (status.state in ACTIVE and status.queued_at < mine)
    ]


def work(run: Run) -> None:
    """Be a run's job: wait for its turn, train it, and record how that ended."""
    with run.claimed():
        run.report(state=State.QUEUED, message="", queued_at=time.time())
        processes.say_ready()
        try:
            _train_in_turn(run)
        except Exception:
            run.log_error("The job failed")
            run.report(state=State.FAILED, message=_UNEXPECTED.format(log=run.error_log.name))


def _train_in_turn(run: Run) -> None:
    turn = FileLock(storage.home() / ".job.lock", timeout=_POLL_SECONDS)
    while not run.asked_to_stop():
        if ahead_of(run):
            time.sleep(_POLL_SECONDS)
            continue
        with contextlib.suppress(Timeout), turn:
            from c2v.training.running import execution

            with contextlib.suppress(C2VError):  # the run's status has the message
                execution.execute(run)  # on the device that its plan names
            return
    run.report(state=State.STOPPED)


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(_NICENESS)
    processes.reuse_memory()
    work(Run(Path(sys.argv[1])))
