"""The Experiments view: one click starts a pair of runs that differ in one thing."""

import functools
from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from c2v.errors import quoted
from c2v.settings import PRESETS
from c2v.training.running import jobs
from c2v.training.running.runs import ACTIVE, State
from c2v.training.showing import experiments
from c2v.training.showing.experiments import EXPERIMENTS, Experiment, Outcome, Pair
from c2v.ui import chosen, shell, show
from c2v.ui.memo import Memo
from c2v.ui.train import actions, curves, starting, text_choice, watching
from c2v.ui.train.actions import Shown
from c2v.ui.train.text_choice import PreparedText

_PRESET = "tiny"
_outcomes: Memo[Outcome] = Memo(32)


def draw(toolbar: DeltaGenerator) -> None:
    states = watching.states()
    pairs = {pair.name: pair for pair in experiments.all_pairs()}
    with toolbar:
        name = watching.choice("Experiment", list(pairs), "experiment")
        runs = pairs[name].runs.values() if name else []
        if active := [Shown.of(run) for run in runs if states.get(run.name) in ACTIVE]:
            actions.stop_button(active)
    if gone := chosen.gone("experiment", list(pairs)):
        toolbar.info(show.plain(f"The runs of the experiment {quoted(gone)} have been deleted."))
    left, right = st.columns([11, 9], gap="large")
    with left:
        watching.follow(states, lambda: _result(pairs[name]) if name else _introduction())
    with right, show.errors():
        under_way = [
            pair.experiment
            for pair in pairs.values()
            if any(states.get(run.name) in ACTIVE for run in pair.runs.values())
        ]
        _form(under_way)


def _introduction() -> None:
    st.subheader("Change one thing, and see what it does", anchor=False)
    st.markdown(
        f"Each experiment trains two `{_PRESET}` models on the same text, with the same words, "
        "seed and length. Only one setting differs. Their curves appear here, with the winner."
    )
    st.markdown(curves.HELD_OUT)


def _form(under_way: Sequence[Experiment]) -> None:
    """Draw the choice of text, and a button for each experiment."""
    with st.container():
        text = text_choice.choose()
    with st.container():
        reading = text_choice.read(text, PRESETS[_PRESET], None) if text else None
    clicked = None
    for kind, experiment in EXPERIMENTS.items():
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            with st.container(gap=None):
                st.markdown(f"**{experiment.title}**")
                st.caption(experiment.question)
            disabled = reading is None or experiment in under_way
            key = f"{kind}-{starting.ticket()}"
            if st.button("Run", key, icon=":material/play_arrow:", disabled=disabled):
                clicked = kind
    if not clicked:
        starting.renew_ticket()
    device = starting.device()
    if reading is None:
        return
    expected_time = st.empty()
    if clicked:
        starting.start_once(functools.partial(_start, clicked, reading, device))
    starting.expected_time(expected_time, reading.corpus, reading.settings, device, runs=2)


def _start(kind: str, reading: PreparedText, device: str) -> dict[str, str]:
    pair = experiments.create(
        kind,
        reading.sources,
        reading.corpus,
        reading.settings,
        min_validations=starting.LIVE_VALIDATIONS,
        device=device,
    )
    for run in pair.runs.values():
        jobs.start(run)
    return {"show": "Experiments", "experiment": pair.name}


def _result(pair: Pair) -> None:
    """Draw a pair's progress, its curves, and at the end its outcome."""
    st.subheader(pair.experiment.title, anchor=False)
    statuses = {label: run.status() for label, run in pair.runs.items()}
    states = [status.state for status in statuses.values()]
    lines = {label: run.curve() for label, run in pair.runs.items()}
    first = next(iter(pair.runs.values()))
    with st.container(), show.errors(stop=False):
        if states == [State.FINISHED] * 2:
            key = tuple(Shown.of(run).key for run in pair.runs.values())
            outcome = _outcomes.get(key, lambda: experiments.outcome(pair))
            (st.success if outcome.winner else st.info)(show.plain(outcome.text))
            scores = " and ".join(
                f"**{loss:.3f}** with {side}" for side, loss in outcome.losses.items()
            )
            st.markdown(f"The held-out loss, at each run's best: {scores}.")
        else:
            for label, run in pair.runs.items():
                watching.progress(run, statuses[label], label)
        if len(states) < 2:
            st.warning("One of the two runs has been deleted. Run the experiment again.")
        elif states[0] == State.QUEUED:
            st.info(show.plain(watching.waiting_note(first)), icon=":material/hourglass_top:")
        elif any(state not in (*ACTIVE, State.FINISHED) for state in states):
            st.info("Both runs must finish for a fair comparison. Resume them under Runs.")
    with st.container():
        if any(lines.values()):
            plan = first.plan()
            levels = {"word frequency": plan.frequency_loss}
            curves.losses("Held-out loss", lines, plan.total_tokens, "pair", levels, height=270)
            st.caption(
                f"{curves.HELD_OUT} It is measured over the whole vocabulary, so it means the same "
                "for both runs, which their training losses do not. Another seed can move it a "
                "little."
            )
    with st.container(horizontal=True):
        for run in pair.runs.values():
            label = f"Open {show.plain(run.name)}"
            if st.button(label, type="tertiary", icon=":material/arrow_forward:"):
                shell.go("train", show="Runs", run=run.name)
