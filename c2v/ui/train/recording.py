"""A real run, recorded by benchmarks/recording.py, and drawn by the parts that draw a live one."""

import itertools
from collections.abc import Iterator
from pathlib import Path

import streamlit as st

from c2v.training.running.runs import Run
from c2v.training.showing import probes, timeline
from c2v.ui import chosen, inputs, show
from c2v.ui.train import curves, probe_view

RUN = Run(Path(__file__).with_name("recorded"))
_FRAME_SECONDS = 0.8


def draw(plays_at_once: bool) -> None:
    with st.container(border=True, gap="xsmall", key="recording"):
        with st.container(horizontal=True, vertical_alignment="center"):
            about = "A **recording** of a real run, `tiny` on the State of the Union speeches."
            st.markdown(f"{about} Its loss falls, and its guesses improve.", help=curves.HELD_OUT)
            playing = inputs.toggle("Replay", "replay", plays_at_once)
        moments = timeline.of(RUN)
        to_come = iter(moments) if playing else itertools.repeat(moments[-1])
        st.fragment(_frame, run_every=_FRAME_SECONDS if playing else None)(to_come, moments[0])


@show.errors(stop=False)
def _frame(to_come: Iterator[timeline.Moment], first: timeline.Moment) -> None:
    moment = next(to_come, None)
    if moment is None:
        chosen.put(replay=False)
        st.rerun()
    left, right = st.columns([2, 5], gap="medium")
    with left:
        curve = RUN.curve()
        so_far = {tokens: loss for tokens, loss in curve.items() if tokens <= moment.tokens}
        levels = {"guessing by word frequency": RUN.plan().frequency_loss}
        curves.losses("Held-out loss", {"held-out": so_far}, max(curve), "recorded", levels, 240)
    right.caption(f"After {moment.tokens:,} tokens: its guesses for the bold word, which is hidden")
    grid = right.grid(2, min_column_width=300, gap="xsmall")
    for probe in probes.of(RUN):
        note = f"was no. {first.answers[probe.text].rank}" if so_far == curve else ""
        guesses = probe_view.reply(probe, moment.answers[probe.text], note)
        grid.markdown(f"{probe_view.sentence(probe)}  \n{guesses}")
