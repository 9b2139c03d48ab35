"""Long work that the page does not wait for. It shows what it can, and redraws when that ends."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import CancelledError, Future
from typing import Any, Generic, TypeVar

import streamlit as st

from c2v.progress import OnProgress
from c2v.ui.memo import Memo

T = TypeVar("T")
_TICK_SECONDS = 0.5


class Job(Generic[T]):
    """Work that all visitors share, and that goes on whatever they click."""

    def __init__(self, label: str, work: Callable[[OnProgress], T]) -> None:
        self.label = label
        self.share = 0.0
        self.outcome: Future[T] = Future()
        self.cancelled = threading.Event()  # once it is set, the work ends at its next report
        self._work = work
        self._started = threading.Lock()

    def start(self) -> None:
        """Begin the work, unless it has begun."""
        if self._started.acquire(blocking=False):
            threading.Thread(target=self.run, daemon=True).start()

    def run(self) -> None:
        """Do the work in this thread."""
        try:
            self.outcome.set_result(self._work(self._report))
        except Exception as error:
            self.outcome.set_exception(error)

    def _report(self, share: float) -> None:
        if self.cancelled.is_set():
            raise CancelledError
        self.share = share


def result(
    jobs: Memo[Job[T]], key: Hashable, label: str, work: Callable[[OnProgress], T]
) -> T | None:
    """Return what the work made, or None if it is still to come. `follow` then starts it."""
    job = jobs.get(key, lambda: Job(label, work))
    if not job.outcome.done():
        st.session_state["_awaited"] = job
        return None
    if job.outcome.exception():
        jobs.forget(key)  # so that the next visit tries again
    return job.outcome.result()


def awaited() -> bool:
    """Whether this run of the page has had to do without something."""
    return "_awaited" in st.session_state


def forget() -> None:
    """Begin a run of the page."""
    st.session_state.pop("_awaited", None)


def follow() -> None:
    """End a run: start what it lacked, and show the progress. Any sooner would slow the run."""
    if awaited():
        job = st.session_state["_awaited"]
        job.start()
        redraw_after(job.outcome, lambda: st.progress(job.share, job.label))


@st.fragment(run_every=_TICK_SECONDS)
def redraw_after(work: Future[Any], meanwhile: Callable[[], object]) -> None:
    """Draw something until some work is done, and then the whole page again."""
    if work.done():
        st.rerun()
    meanwhile()
