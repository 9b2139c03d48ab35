"""Following runs from the page: redrawing as they move, and saying how far each has come."""

from collections.abc import Callable, Sequence

import streamlit as st

from c2v.errors import quoted
from c2v.training.running import jobs
from c2v.training.running.runs import ACTIVE, Run, State, Status, all_runs
from c2v.ui import chosen, show

_LIVE_SECONDS = 1.5
_IDLE_SECONDS = 5.0  # a run may be started or deleted elsewhere

States = dict[str, State]


def states() -> States:
    """Each run's state by its name, the newest first."""
    return {run.name: run.status().state for run in all_runs()}


def follow(drawn_for: States, draw: Callable[[], object]) -> None:
    """Call `draw` now, and again and again while any run is under way.

    The whole page is drawn again once the runs' states are not those that it was drawn for.
    """

    @show.errors(stop=False)
    def check() -> None:
        if states() != drawn_for:
            st.rerun()

    @show.errors(stop=False)
    def redraw() -> None:
        check()
        draw()

    under_way = any(state in ACTIVE for state in drawn_for.values())
    st.fragment(redraw, run_every=_LIVE_SECONDS if under_way else None)()
    if not under_way:
        st.fragment(check, run_every=_IDLE_SECONDS)()


def choice(label: str, options: Sequence[str], key: str) -> str | None:
    """Draw a choice that the page never makes itself, since the newest can be another person's."""
    name, widget = chosen.widget(key, None, options.__contains__)
    if options:
        st.selectbox(
            label,
            options,
            None if name is None else options.index(name),
            key=widget,
            placeholder="Choose one",
            label_visibility="collapsed",
            width=220,
        )
    return name


def progress(run: Run, status: Status, label: str = "") -> None:
    """Draw a run's progress bar, with what it is doing or waiting for."""
    total = run.plan().total_tokens
    share = min(status.tokens / total, 1.0)
    facts = [label, status.state.capitalize(), f"{share:.0%} of {total:,} tokens"]
    if status.tokens_per_second and status.state != State.QUEUED:
        where = f" on {status.device}" if status.device else ""
        facts.append(f"{status.tokens_per_second:,.0f} a second{where}")
    if status.state == State.RUNNING:
        facts.append(_work_left(run, status))
    if status.state == State.STOPPED and status.baseline is not None:
        facts.append("resume to train its baseline")
    if status.state in ACTIVE and run.asked_to_stop():
        facts.append("stopping")
    st.progress(share, show.plain(" · ".join(filter(None, facts))))
    if status.state in (State.FAILED, State.INTERRUPTED):
        st.error(show.plain(status.message))


def waiting_note(run: Run) -> str:
    """What a queued run waits for."""
    ahead = jobs.ahead_of(run)
    if not ahead:
        return "Starting. The first point of the curve comes in a few seconds."
    notes = []
    for other in ahead:
        status = other.status()
        left = _work_left(other, status) if status.state == State.RUNNING else "also waiting"
        notes.append(f"{quoted(other.name)} ({left})")
    return f"One run trains at a time. This one is waiting for {', then '.join(notes)}."


def _work_left(run: Run, status: Status) -> str:
    if status.baseline is not None:
        return f"training its baseline, {status.baseline:.0%} done"
    if not status.tokens_per_second:
        return "getting ready"
    tokens_left = max(run.plan().total_tokens - status.tokens, 0)
    return f"{show.duration(tokens_left / status.tokens_per_second)} left"
