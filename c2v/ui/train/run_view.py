"""The Runs view: one run as it learns, and several compared."""

import math
from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from c2v import catalogue
from c2v.errors import quoted
from c2v.settings import Keep
from c2v.store import names
from c2v.training.running.runs import ACTIVE, Run, State
from c2v.training.showing import verdict
from c2v.ui import charts, chosen, show
from c2v.ui.train import actions, curves, probe_view, watching
from c2v.ui.train.actions import Shown

_COMPARED_AT_FIRST = 4


def draw(toolbar: DeltaGenerator) -> None:
    states = watching.states()
    with toolbar:
        name = watching.choice("Run", list(states), "run")
        shown = Shown.of(_run(name)) if name else None
        if shown:
            actions.buttons(shown, states[shown.run.name])
    with st.container():
        if gone := chosen.gone("run", list(states)):
            st.info(show.plain(f"The run {quoted(gone)} has been deleted."))
        if not states:
            st.info("There are no runs yet. Start one under New run.")
        elif not (shown or gone):
            st.info("Choose a run above, to watch it or to use its model.")

    def live() -> None:
        with st.container(), show.errors(stop=False):
            if shown:
                _one_run(shown)
        if len(states) > 1:
            _comparison(list(states))

    watching.follow(states, live)


def _run(name: str) -> Run:
    return Run(names.runs_folder() / name)


def _one_run(shown: Shown) -> None:
    run = shown.run
    status = run.status()
    notes = st.container()  # so that the charts keep their places when a note comes or goes
    with notes:
        watching.progress(run, status)
        _notes(run, status.state)
    _learning(shown, under_way=status.state in ACTIVE)
    for note in run.notes():  # last, since reading is what finds damage
        notes.warning(show.plain(note), icon=":material/broken_image:")


def _learning(shown: Shown, under_way: bool) -> None:
    run = shown.run
    if not run.metrics():
        probe_view.answers(shown, under_way)
        return
    left, right = st.columns([11, 9], gap="large")
    with left:
        _charts(run)
    with right:
        probe_view.answers(shown, under_way)
    probe_view.table(run)


def _notes(run: Run, state: State) -> None:
    """Draw what a run waits for, or how it did."""
    if state == State.QUEUED or (state == State.RUNNING and not run.metrics()):
        st.info(show.plain(watching.waiting_note(run)), icon=":material/hourglass_top:")
    if state == State.FINISHED and (result := verdict.of(run)):
        box = st.success if result.is_good else st.warning
        box(show.plain(result.text))
    saved_a_model = state == State.FINISHED or run.name in names.models()
    if state not in ACTIVE and saved_a_model and (problem := catalogue.problem(run.model)):
        st.warning(show.plain(problem), icon=":material/broken_image:")


def _charts(run: Run) -> None:
    plan = run.plan()
    held_out = run.curve()
    grid = st.grid(2, min_column_width=260)
    with grid.cell():
        levels = {"guessing by word frequency": plan.frequency_loss}
        if held_out.get(0, math.inf) < plan.frequency_loss:  # far above, it would flatten the curve
            levels = {"the model that it continues": held_out[0]}
        curves.losses(
            "Held-out loss", {"held-out": held_out}, plan.total_tokens, "validation", levels
        )
    with grid.cell():
        training = {"training": run.curve("training_loss")}
        curves.losses("Training loss", training, plan.total_tokens, "training")
    caption = f"{curves.HELD_OUT} **Training loss** is against only a few noise words."
    if 0 in held_out:
        caption += (
            f" The first point is {show.plain(plan.origin['continues'])}, which it continues."
        )
    if verdict.has_turned_upward(held_out):
        caption += (
            " :orange[The held-out loss has turned upward: the model is learning its text by "
            "heart.]"
        )
        caption += " The lowest point is the one kept." * (plan.settings.keep == Keep.BEST)
    st.caption(caption)
    probe_view.rank_chart(run, plan.total_tokens)


def _comparison(run_names: Sequence[str]) -> None:
    st.subheader("Compare runs", anchor=False)
    st.caption(
        "Held-out loss does not depend on a run's loss or noise settings, so runs on the same text "
        "and vocabulary compare directly. Across texts, compare the last column: the probability "
        "that a run gives the true word, as a multiple of what guessing by word frequency gives."
    )
    newest = run_names[:_COMPARED_AT_FIRST]
    asked: list[str]
    asked, widget = chosen.widget("compared", [])
    compared = st.multiselect(
        "Runs",
        run_names,
        [name for name in run_names if name in asked][: len(charts.COLOURS)],
        placeholder=f"The newest {len(newest)}",
        max_selections=len(charts.COLOURS),
        key=widget,
        on_change=st.rerun,  # the whole page and not its live part alone, for the address
    )
    runs = []
    rows = []
    with st.container():
        for run in map(_run, compared or newest):
            with show.errors(stop=False):
                rows.append(_row(run))
                runs.append(run)
    if not runs:
        return
    total = max(run.plan().total_tokens for run in runs)
    left, right = st.columns(2)
    with left:
        held_out = {run.name: run.curve() for run in runs}
        curves.losses("Held-out loss", held_out, total, "compared_validation_loss", height=260)
    with right:
        training = {run.name: run.curve("training_loss") for run in runs}
        curves.losses("Training loss", training, total, "compared_training_loss", height=260)
    show.table(rows, **{"held-out loss": "%.3f"})


def _row(run: Run) -> dict[str, object]:
    result = verdict.of(run)
    return {
        "run": run.name,
        "state": run.status().state.value,
        "loss": run.plan().settings.loss,
        "held-out loss": result.loss if result else None,
        "against word frequency": verdict.factor(result.gain) if result else None,
    }
