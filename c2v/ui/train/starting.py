"""What the forms that start runs share: the device, the expected time, and starting only once."""

import time
import uuid
from collections.abc import Callable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from c2v.backend import devices
from c2v.settings import Settings
from c2v.training.preparing.corpus import Corpus
from c2v.training.running import estimate, memory
from c2v.ui import held, inputs, shell, show
from c2v.ui.memo import Memo

LIVE_VALIDATIONS = 12  # enough for a curve, and for the probes' answers to change
_ESTIMATE_LIFE_SECONDS = 300  # one that was taken at a busy moment does not stay
_estimates: Memo[float] = Memo(32)
_started: Memo[dict[str, str]] = Memo(256)


def device() -> str:
    """Say where a run will train, and draw a choice if there is one."""
    found = devices.available()
    if len(found) == 1:
        st.caption(f"Trains on {devices.describe(found[0])}: PyTorch finds no GPU that it can use.")
        return found[0]
    return st.selectbox(
        "Train on", found, format_func=devices.describe, key="device", **inputs.KEPT
    )


def expected_time(
    place: DeltaGenerator, corpus: Corpus, settings: Settings, device: str, runs: int = 1
) -> None:
    """Fill a place with the expected time, or a refusal. It takes seconds, so call it last."""
    with place, show.errors(stop=False):
        if device != "cpu":
            memory.check(corpus.vocab, settings, device)
            st.markdown("The GPU was not timed. The run shows its time left once it starts.")
            return
        st.markdown("Timing a few steps on this machine…")
        key = (corpus.checksum, settings, time.time() // _ESTIMATE_LIFE_SECONDS)
        seconds = _estimates.get(
            key, lambda: estimate.expected_seconds(corpus, settings, LIVE_VALIDATIONS)
        )
        st.markdown(f"Expected time: **{show.duration(runs * seconds)}**")


def ticket() -> str:
    """The part of a start button's key that makes it good for one start."""
    return held.get("ticket", uuid.uuid4().hex)


def drop_ticket() -> None:
    """Give the start buttons new keys, so that a click on an old one goes unheeded."""
    held.put("ticket", uuid.uuid4().hex)


def start_once(start: Callable[[], dict[str, str]]) -> None:
    """Call `start`, and open the view whose choices it returns.

    The second click of a double click runs the form again, perhaps while `start` is at work, or
    after the view has changed. It holds the same ticket, so it gets the first click's result.
    """
    with st.spinner("Starting"):
        values = _started.get(ticket(), start)
    held.put("used ticket", ticket())
    shell.go("train", **values)


def renew_ticket() -> None:
    """Replace a used ticket, and draw the page again. Call it when no start button was clicked."""
    if held.get("used ticket", "") == ticket():
        drop_ticket()
        st.rerun()
