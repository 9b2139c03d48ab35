"""The buttons that act on a run. Each acts on the run that it was drawn for, or on none.

A name is not enough to tell: another tab can delete a run, and start a new one under its name.
"""

import contextlib
import dataclasses
from collections.abc import Sequence
from typing import Any, NamedTuple

import streamlit as st

from c2v import catalogue
from c2v.errors import C2VError, quoted
from c2v.store import names
from c2v.training.running import jobs
from c2v.training.running.runs import ACTIVE, Run, State
from c2v.training.showing import probes, timeline
from c2v.ui import deleting, inputs, shell, show
from c2v.ui.memo import Memo

_resumed: Memo[None] = Memo(64)


class Shown(NamedTuple):
    """A run as a visitor saw it."""

    run: Run
    stamp: int | None

    @classmethod
    def of(cls, run: Run) -> "Shown":
        return cls(run, run.stamp())

    @property
    def key(self) -> str:
        """For the widgets that belong to this run alone."""
        return f"{self.run.name}-{self.stamp}"

    def checked(self) -> Run:
        """The run, if it is still the one that was shown."""
        if self.stamp is None or self.run.stamp() != self.stamp:
            raise C2VError(
                f"The run {quoted(self.run.name)} was deleted or replaced elsewhere, so nothing "
                "was done."
            )
        return self.run


def buttons(shown: Shown, state: State) -> None:
    run = shown.run

    def button(label: str, icon: str, **options: Any) -> bool:
        return st.button(label, f"{label}-{shown.key}", icon=f":material/{icon}:", **options)

    if state in ACTIVE:
        stop_button([shown])
        return
    has_model = run.name in names.models()
    damaged = bool(catalogue.problem(run.model)) if has_model or state == State.FINISHED else False
    if has_model and not damaged and button("Use it", "edit_note", type="primary"):
        with show.errors(stop=False):
            shell.go("fill", model=run.name, mode=None, q=_best_question(run))
    if state != State.FINISHED or damaged:
        label = "Resume on the CPU" if _lacks_its_device(run) else "Resume"
        button(label, "play_arrow", on_click=_resume, args=[shown, run.status().queued_at])
    if has_model and not damaged:
        inputs.download(
            "Download",
            lambda: catalogue.pack(shown.checked().model),
            f"{run.name}.zip",
            key=f"Download-{shown.key}",
            icon=":material/download:",
        )
    what = f"The run {quoted(run.name)}, its text and its model"
    deleting.button("Delete", shown.key, what, lambda: _delete(shown))


def stop_button(runs: Sequence[Shown]) -> None:
    """Draw the button that stops some runs, which are in the order of their turns."""
    key = "-".join(["Stop", *(shown.key for shown in runs)])
    st.button("Stop", key, icon=":material/stop:", on_click=_stop, args=[runs])


@show.refusals_later()
def _stop(runs: Sequence[Shown]) -> None:
    for shown in reversed(runs):  # or one that waits would start as the one before it stops
        shown.checked().ask_to_stop()


@show.refusals_later()
def _resume(shown: Shown, last_queued_at: float) -> None:
    def resume() -> None:
        run = shown.checked()
        if _lacks_its_device(run):
            run.write_plan(dataclasses.replace(run.plan(), device="cpu"))
        jobs.start(run)

    _resumed.get((shown.key, last_queued_at), resume)  # once for both halves of a double click


def _lacks_its_device(run: Run) -> bool:
    from c2v.backend import devices  # not above, since it loads PyTorch

    with contextlib.suppress(C2VError):  # a damaged plan is named below the buttons
        return run.plan().device not in ("auto", *devices.available())
    return False


def _delete(shown: Shown) -> None:
    shown.checked().delete()
    shell.forget(shown.run.name)


def _best_question(run: Run) -> str | None:
    """The one of the run's own sentences that its model answers best."""
    own = [probe for probe in probes.of(run) if not probe.added]
    model = shell.load(run.name)
    best = min(own, key=lambda probe: timeline.answer(probe, model).rank or 0, default=None)
    return best.question(inputs.BLANK) if best else None
