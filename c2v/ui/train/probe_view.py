"""A run's probes: their answers at any checkpoint, and the true words' ranks over time."""

import contextlib
from collections.abc import Sequence

import streamlit as st

from c2v.api import Model
from c2v.errors import C2VError
from c2v.store import names
from c2v.training.running.runs import Run
from c2v.training.showing import probes, timeline, verdict
from c2v.training.showing.probes import Probe
from c2v.training.showing.timeline import Answer, Moment
from c2v.ui import box, chosen, held, inputs, shell, show
from c2v.ui.memo import Memo
from c2v.ui.train import curves
from c2v.ui.train.actions import Shown

_CONTEXT_CHARACTERS = 60  # shown on each side of the blank
_LATEST = -1  # the end of the slider, which stays there as a run goes on
_live_models: Memo[Model] = Memo(2)  # apart, or each new checkpoint would evict a visitor's model


def rank_chart(run: Run, total_tokens: int) -> None:
    moments = timeline.of(run)
    lines: dict[str, dict[int, float]] = {}
    for name, probe in _named(probes.of(run)).items():
        answers = {moment.tokens: moment.answers.get(probe.text) for moment in moments}
        line = {tokens: float(a.rank) for tokens, a in answers.items() if a and a.rank}
        if line:
            lines[name] = line
    if lines:
        curves.ranks(lines, total_tokens, "ranks")


def answers(shown: Shown, under_way: bool) -> None:
    """Draw the probes with their answers at the checkpoint that the visitor chooses."""
    run = shown.run
    with st.container():
        moment = _chosen_moment(shown, under_way)
    with st.container(gap="xsmall", key="probes"):
        for probe in probes.of(run):
            recorded = moment.answers.get(probe.text) if moment else None
            guesses = reply(probe, recorded) if recorded else _kept_reply(run, probe)
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.markdown(f"{sentence(probe)}  \n{guesses}", width="stretch")
                if probe.added:
                    key = f"remove-{shown.key}-{probe.text}"
                    st.button("Remove", key, type="tertiary", on_click=_remove, args=[shown, probe])
    _adding(shown)


def table(run: Run) -> None:
    """Draw the whole timeline, folded: a row for each checkpoint, and a column for each probe."""
    moments = timeline.of(run)
    if not moments:
        return
    icon = ":material/table:"
    fold = st.expander("Every checkpoint's answers", icon=icon, key="timeline", on_change="rerun")
    if not fold.open:
        return
    named = _named(probes.of(run))
    rows = [
        {"tokens read": moment.tokens}
        | {name: _cell(moment.answers.get(probe.text)) for name, probe in named.items()}
        for moment in moments
    ]
    with fold:
        st.caption("Under each true word: its place among the guesses, then the best three.")
        show.table(rows, **{"tokens read": "%,d"})


def _named(all_probes: Sequence[Probe]) -> dict[str, Probe]:
    """The probes by their true words, numbered where two would share a name."""
    named: dict[str, Probe] = {}
    for number, probe in enumerate(all_probes, start=1):
        name = probe.true_word or f"probe {number}"
        named[f"{name} ({number})" if name in named else name] = probe
    return named


def _chosen_moment(shown: Shown, under_way: bool) -> Moment | None:
    """Draw a slider over the checkpoints. It opens on the latest, or at the end on the kept one."""
    moments = {moment.tokens: moment for moment in timeline.of(shown.run)}
    if len(moments) < 2:
        st.caption(
            "It is tested on these sentences, which it never trains on, with the bold word hidden."
        )
        return next(iter(moments.values()), None)
    *earlier, last = moments
    curve = shown.run.curve()
    kept = verdict.kept_tokens(shown.run, curve) if curve and not under_way else None

    def label(tokens: int) -> str:
        if tokens == _LATEST:
            return "the latest" if under_way else label(last)
        when = f"{tokens:,} tokens" if tokens else "the start"
        return f"{when}, the kept model" if tokens == kept else when

    chosen = st.select_slider(
        "Its guesses for the bold word, in sentences that it never trains on. Drag to look back.",
        [*earlier, _LATEST],
        value=kept if kept in earlier else _LATEST,
        format_func=label,
        key=f"moment-{shown.key}-{under_way}",
    )
    return moments.get(chosen, moments[last])


def sentence(probe: Probe) -> str:
    """A probe in Markdown, with its true word marked."""
    before = _shortened(probe.before[::-1])[::-1]
    after = _shortened(probe.after)
    word = show.plain(probe.true_word or inputs.BLANK)
    return "".join(
        [
            show.plain(before),
            " " * before[-1:].isspace(),
            f":blue-background[**{word}**]",
            " " * after[:1].isspace(),
            show.plain(after),
        ]
    )


def _shortened(text: str) -> str:
    """The start of a text, cut between words if it has spaces."""
    if len(text) <= _CONTEXT_CHARACTERS:
        return text
    start = text[:_CONTEXT_CHARACTERS]
    return f"{start.rpartition(' ')[0] or start}…"


def reply(probe: Probe, answer: Answer, note: str = "") -> str:
    """An answer in Markdown: the best words, and where the true word stands."""
    words = [
        f":{'green' if place == answer.rank else 'gray'}-badge[{show.plain(word)}]"
        for place, word in enumerate(answer.best, start=1)
    ]
    if answer.rank == 1:
        standing = "right first time"
    elif answer.rank:
        standing = f"the true word is guess no. {answer.rank:,}"
    else:
        standing = "it does not know the true word" if probe.true_word else ""
    remark = ", ".join(filter(None, [standing, note]))
    aside = f" &nbsp; :gray[:small[{remark}]]" if remark else ""
    return f":material/subdirectory_arrow_right: {' '.join(words)}{aside}"


def _kept_reply(run: Run, probe: Probe) -> str:
    """For a probe that the chosen checkpoint was never asked."""
    if run.name in names.models():
        with contextlib.suppress(C2VError):  # it is being replaced, or is named as damaged above
            answer = timeline.answer(probe, shell.load(run.name, _live_models))
            return reply(probe, answer, "from the kept model")
    return ":gray[:small[No answer yet.]]"


def _cell(answer: Answer | None) -> list[str]:
    if answer is None:
        return []
    return [f"no. {answer.rank:,}:", *answer.best] if answer.rank else answer.best


def _adding(shown: Shown) -> None:
    """Draw the box for a new probe. A sentence that will not do stays in it, above the reason."""
    key = f"probe-{shown.stamp}"
    typed = box.draw(
        "Add a sentence of your own, with the true word in brackets",
        key,
        live=False,
        linked=False,
        labelled=True,
        placeholder="We must [defend] our freedom.",
    )
    if not typed.strip():
        return
    # A try checks the run's whole text, so a refused one is not made again at each live redraw.
    attempt = (key, typed, probes.of(shown.run))
    reason = held.get("refusal", "", of=attempt)
    if not reason:
        try:
            probes.add(shown.checked(), typed)
        except C2VError as error:
            reason = str(error)
            held.put("refusal", reason, of=attempt)
        else:
            chosen.put(**{key: None})
            st.rerun()
    st.warning(show.plain(reason), icon=":material/info:")


@show.errors(stop=False)
def _remove(shown: Shown, probe: Probe) -> None:
    with contextlib.suppress(C2VError):  # the run is gone, and the page is about to say so
        probes.remove(shown.checked(), probe)
