"""The Train page's runs: one of them live, and several compared."""

from collections.abc import Sequence

import streamlit as st

from c2v.api import Model
from c2v.errors import C2VError
from c2v.store import archive, names
from c2v.training import jobs
from c2v.training.runs import ACTIVE, Plan, Run, Status
from c2v.ui import charts, inputs, shell, show
from c2v.ui.memo import Memo

_PROBES = "the United [] of America\nWe must [] the economy.\nI ask the [] to pass this law."
_MAX_PROBES = 8
_UPTURN = 0.02  # nats above the best; less is noise
_live_models: Memo[Model] = Memo(2)  # apart, or each new checkpoint would evict a visitor's model


def runs(found: Sequence[Run]) -> None:
    by_name = {run.name: run for run in found}
    top = st.container(horizontal=True, vertical_alignment="bottom")
    run = by_name[top.selectbox("Run", by_name, key="run", width=260, **inputs.LINKED)]
    state = run.status().state
    with top, show.errors(stop=False):
        _actions(run, state)
    st.fragment(_live, run_every=1.5 if state in ACTIVE else None)(run, state)
    if len(found) > 1:
        _comparison(by_name)


def _actions(run: Run, state: str) -> None:
    if state in ACTIVE:
        st.button("Stop", on_click=run.ask_to_stop, icon=":material/stop:")
        return
    if run.name in names.models() and st.button(
        "Use it", type="primary", icon=":material/edit_note:"
    ):
        probe = st.session_state.get("probes", _PROBES).strip().split("\n")[0]
        shell.go("fill", model=run.name, _carried=probe)
    if state != "finished" and st.button("Resume", icon=":material/play_arrow:"):
        jobs.start(run)
        st.rerun()
    if run.name in names.models():
        download(run.name)
    if st.button("Delete", icon=":material/delete:"):
        _confirm_deletion(run)


def download(name: str) -> None:
    folder = names.models()[name]
    icon = ":material/download:"
    st.download_button("Download", lambda: archive.pack(folder), f"{name}.zip", icon=icon)


@st.dialog("Delete this run?")
def _confirm_deletion(run: Run) -> None:
    st.markdown(f"**{show.plain(run.name)}** and its model will be gone for good.")
    with st.container(horizontal=True), show.errors():
        if st.button("Yes, delete it", type="primary"):
            run.delete()
            st.rerun()
        if st.button("Keep it"):
            st.rerun()


def _live(run: Run, state_when_drawn: str) -> None:
    status = run.status() if run.folder.exists() else None
    if not status or status.state != state_when_drawn:
        st.rerun()  # the buttons and the choice of models are outside this fragment
    with show.errors():
        plan, metrics = run.plan(), run.metrics()
    _progress(run, plan, status)
    left, right = st.columns([3, 2], gap="large")
    with left:
        charts.draw(
            charts.curves({run.name: metrics}, "training_loss", plan.total_tokens), "training"
        )
        figure = charts.curves({run.name: metrics}, "validation_loss", plan.total_tokens)
        figure.add_scatter(
            x=[0, plan.total_tokens],
            y=[plan.frequency_loss] * 2,
            mode="lines+text",
            text=["", "word frequency alone"],
            textposition="bottom left",
            line={"dash": "dot", "color": charts.GREY},
            hoverinfo="skip",
        )
        charts.draw(figure, "validation")
        st.caption(
            "Training loss is against a few noise words. Validation loss is against the whole "
            "vocabulary, in nats a word, on sentences that the model never trains on."
        )
    with right:
        losses = _validation_losses(metrics)
        if losses and losses[-1] > min(losses) + _UPTURN:
            st.warning(
                f"Validation loss has turned upward, from {min(losses):.2f} to {losses[-1]:.2f}: "
                "the model is learning its text by heart. The best checkpoint is the one kept."
            )
        _probes(run)


def _validation_losses(metrics: list[dict[str, float]]) -> list[float]:
    return [point["validation_loss"] for point in metrics if "validation_loss" in point]


def _progress(run: Run, plan: Plan, status: Status) -> None:
    share, speed = min(status.tokens / plan.total_tokens, 1.0), status.tokens_per_second
    facts = [status.state.capitalize(), f"{share:.0%} of {plan.total_tokens:,} tokens"]
    if speed:
        facts.append(f"{speed:,.0f} tokens a second")
    if status.state == "running" and speed:
        left = show.duration(max(plan.total_tokens - status.tokens, 0) / speed)
        facts.append(status.message or f"{left} left")
    if status.state == "queued" and (ahead := jobs.ahead_of(run)):
        facts.append(f"waiting in line behind {', '.join(other.name for other in ahead)}")
    st.progress(share, show.plain(" · ".join(facts)))
    if status.state in ("failed", "interrupted"):
        st.error(show.plain(status.message))


def _probes(run: Run) -> None:
    typed = st.text_area("Your probe sentences, one a line", _PROBES, key="probes", **inputs.KEPT)
    if run.name not in names.models():
        st.caption("Answers appear at the first validation, and change as the model learns.")
        return
    with show.errors(stop=False):
        model = shell.load(run.name, _live_models)
        st.caption(f"The best checkpoint so far, after {model._saved.origin['tokens']:,} tokens:")
        for line in [line for line in typed.split("\n") if line.strip()][:_MAX_PROBES]:
            try:
                answers = [show.plain(" ".join(filling.words)) for filling in model.fill(line, 4)]
                text = " · ".join([f"**{answers[0]}**", *answers[1:]])
            except C2VError as error:
                text = show.plain(str(error))
            st.markdown(f"{show.plain(line[:200])}  \n:material/subdirectory_arrow_right: {text}")


def _comparison(by_name: dict[str, Run]) -> None:
    st.subheader("Compare runs", anchor=False)
    st.caption(
        "Validation loss does not depend on a run's loss or noise settings, so runs on the same "
        "text and vocabulary compare directly. Across texts, compare the gain over word frequency."
    )
    chosen = st.multiselect("Runs", by_name, list(by_name)[:4], max_selections=len(charts.COLOURS))
    metrics, rows = {name: by_name[name].metrics() for name in chosen}, []
    for column, measure in zip(st.columns(2), ("validation_loss", "training_loss"), strict=True):
        with column:
            charts.draw(charts.curves(metrics, measure), f"compared_{measure}")
    for name in chosen:
        with show.errors(stop=False):
            plan, best = by_name[name].plan(), min(_validation_losses(metrics[name]), default=None)
            gain = None if best is None else plan.frequency_loss - best
            rows.append({"run": name, "loss": plan.settings.loss, "validation": best, "gain": gain})
    show.table(rows, validation="%.3f", gain="%.3f")
