"""Long work that the page does not wait for. It shows what it can, and redraws when that ends."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import CancelledError, Future, wait
from typing import Any, Generic, TypeVar

import streamlit as st

from c2v.progress import OnProgress
from c2v.ui import held
from c2v.ui.memo import Memo

T = TypeVar("T")
_TICK_SECONDS = 0.5


class Job(Generic[T]):
    """Work that all visitors share, and that goes on whatever they click."""

    def __init__(self, label: str, work: Callable[[OnProgress], T], turn: threading.Lock) -> None:
        self.label = label
        self.share = 0.0
        self.outcome: Future[T] = Future()
        self.cancelled = threading.Event()  # once it is set, the work ends at its next report
        self._work = work
        self._turn = turn

    def start(self) -> None:
        """Begin the work, unless it has begun, or another job has the turn."""
        if self._turn.acquire(blocking=False):
            threading.Thread(target=self._run, daemon=True).start()

    def _run(self) -> None:
        try:
            if not self.outcome.done():
                self.outcome.set_result(self._work(self._report))
        except Exception as error:
            self.outcome.set_exception(error)
        finally:
            self._turn.release()

    def _report(self, share: float) -> None:
        if self.cancelled.is_set():
            raise CancelledError
        self.share = share


class Jobs(Generic[T]):
    """Jobs of one kind. They take turns, and one that nobody waits for any more never begins."""

    def __init__(self, size: int) -> None:
        self._jobs: Memo[Job[T]] = Memo(size)
        self._turn = threading.Lock()

    def result(
        self, key: Hashable, label: str, work: Callable[[OnProgress], T], patience: float = 0
    ) -> T | None:
        """Return what the work made, or None if it is still to come. `follow` then starts it.

        With `patience`, new work starts at once, and is given so many seconds.
        """

        def begin() -> Job[T]:
            job = Job(label, work, self._turn)
            if patience:
                job.start()
                wait([job.outcome], patience)
            return job

        job = self._jobs.get(key, begin)
        if not job.outcome.done():
            awaited().append(job)
            return None
        if job.outcome.exception():
            self._jobs.forget(key)  # so that the next visit tries again
        return job.outcome.result()


def awaited() -> list[Job[Any]]:
    """Return the jobs that this run of the page has had to do without."""
    return held.get("awaited", [])


def follow() -> None:
    """End a run: start what it lacked, and show the progress. Any sooner would slow the run."""
    if awaited():
        watch(*awaited())


@st.fragment(run_every=_TICK_SECONDS)
def watch(*jobs: Job[Any]) -> None:
    """Start each job in its turn, and show the first one's progress. Redraw all when one ends."""
    for job in jobs:
        if job.outcome.done():
            st.rerun()
        job.start()
    st.progress(jobs[0].share, jobs[0].label)
