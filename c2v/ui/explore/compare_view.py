"""Explore's comparison: a word's senses in each period or group, and the words that differ most."""

import re
from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from c2v.api import Model
from c2v.errors import C2VError
from c2v.explore import comparing, groups
from c2v.explore.comparing import Comparison, Share, WordChange
from c2v.explore.groups import Grouping
from c2v.explore.passages import Passages
from c2v.readers.tables import write_csv
from c2v.results import Results
from c2v.ui import background, charts, chosen, components, held, inputs, show
from c2v.ui.explore import details, sense_view, texts
from c2v.ui.explore.colouring import Colouring, Group
from c2v.ui.explore.labelling import Labelling
from c2v.ui.explore.map_view import View
from c2v.ui.memo import Memo

EXAMPLES = ("address", "welfare", "energy", "security")
_WORDS_SHOWN = 40
_LINES_SHOWN = 300
_LINES_HEIGHT = 330
_ROW_HEIGHT = 175
_SHORT_NAME = 10  # letters of a group's name that fit under every row, and not only the last
_MOST_COUNTED = 12  # groups whose counts fit under their bars
_groupings: Memo[tuple[dict[str, Grouping], dict[str, str]]] = Memo(4)
_comparisons: Memo[Comparison] = Memo(32)
_rankings: background.Jobs[Results[WordChange]] = background.Jobs(8)


def draw(model: Model, kind: texts.TextChoice) -> None:
    """Draw how a typed word's senses differ between the groups of a text."""
    with st.container(gap="xsmall"):
        passages = texts.passages(model, kind)
    if background.awaited():
        st.info("The speeches will be here soon.")
        return
    usable, unusable = _groupings.get(passages.digest, lambda: groups.sorted_out(passages))
    reasons = " ".join(unusable.values())
    if not usable:
        raise C2VError(
            f"This text has no groups to compare. {reasons} Choose the speeches, or bring several "
            "files, or a table with a column such as year or genre."
        )
    left, right = st.columns(2, vertical_alignment="center")
    with left:
        word = sense_view.word_box(EXAMPLES)
    buttons = right.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    with buttons:
        by = inputs.one_of(
            "Group by",
            usable,
            "by",
            format_func="By {}".format,
            label_visibility="collapsed",
            width=170,
        )
    if usable[by].note:
        st.info(show.plain(usable[by].note))
    chart, side = st.columns([3, 2])
    beside = side.container(key="beside_shares")
    sentences = beside.empty()
    with chart, show.errors(stop=False):
        view = sense_view.find(model, passages, word, True, comparing.MOST_USES, False)
        assert view  # since the text has been read
        labelling = Labelling(view)
        with buttons:
            labelling.draw_buttons()
        _comparison(view, labelling.by_sense(), usable, by, sentences)
    with beside:
        _ranking(model, passages, by)
    if reasons:
        st.caption(show.plain(reasons))
    texts.credit(kind)


def _comparison(
    view: View, senses: Colouring, usable: dict[str, Grouping], by: str, beside: DeltaGenerator
) -> None:
    """Draw the figure and the chart, and beside them the sentences of a clicked bar."""
    assert view.senses
    rows, uses, word = view.senses.rows, view.point_set.uses, view.point_set.groups[0]
    members = {sense.name: sense.members for sense in senses.groups}
    key = (view.point_set.digest, usable[by], repr(members))
    found = _comparisons.get(key, lambda: comparing.between(uses, rows, members, usable[by]))
    shares = found.shares
    st.markdown(f"**{show.plain(word)}** · {found.verdict()}")
    if not (counted := sum(one.count for one in shares)):
        return
    opened = next((one for one in shares if one == held.get("opened", None)), None)
    if opened:  # before the chart's script, which scrolls to them
        with beside.container(key="opened", gap="xsmall"):
            _sentences(view, senses, opened, usable, by)
    figure = _figure(shares, senses.groups, opened)
    title = f'Senses of "{word}" by {by}'
    basis = f"{counted:,} of its {view.point_set.total:,} uses, with 95% intervals over texts."

    def clicked(place: int) -> None:
        held.put("opened", shares[place] if shares[place].count else None)

    with st.container(key="shares"):
        charts.draw(figure, "shares_chart")
        st.caption(f"{basis} Click a bar to read its sentences.")
        with st.container(horizontal=True):
            st.button("Chart (SVG)", key="save_shares")
            inputs.download("Numbers (CSV)", lambda: write_csv(shares.to_dicts()), "senses.csv")
        paper = _for_paper(figure, title, found.verdict(), basis).to_json()
        name = "-".join(re.findall(r"\w+", title))[:60]
        data = {"paper": paper, "name": name, "opened": repr(opened)}
        components.mount(__file__, "bars", data, clicked)


def _sentences(
    view: View, senses: Colouring, bar: Share, usable: dict[str, Grouping], by: str
) -> None:
    members = next(sense.members for sense in senses.groups if sense.name == bar.sense)
    dates = [column for column, grouping in usable.items() if grouping.is_time]
    uses = [view.point_set.uses[row] for row in members]
    lines = []
    for use in [use for use in uses if usable[by].of(use.about) == bar.group][:_LINES_SHOWN]:
        facts = " · ".join(filter(None, [*map(use.about.get, dates), use.source]))
        lines.append(f"- {details.markdown_of(view.model, use)} :gray[{show.plain(facts)}]")
    st.text(f"{bar.sense} · {bar.group} · {len(lines)} of {bar.count} sentences")
    st.container(height=_LINES_HEIGHT, key="sentences").markdown("\n".join(lines))


def _ranking(model: Model, passages: Passages, by: str) -> None:
    if not inputs.toggle("Which words differ most?", "ranked"):
        return
    ranked = _rankings.result(
        (model.fingerprint, passages.digest, by),
        "Comparing the commonest words",
        lambda update: comparing.most_changed(model, passages, by, on_progress=update),
    )
    if ranked is None:
        st.caption("It takes up to a minute.")
        return
    passed = [one for one in ranked if one.stands_out]
    top = (passed or ranked)[:_WORDS_SHOWN]
    test = f"{len(passed) or 'none'} stand out from chance, at a false discovery rate of 5%"
    if not any(one.p_value for one in ranked):
        test = "none is in enough texts, so there is no test"
    st.caption(f"Of {len(ranked)} words with enough uses, {test}. Each figure is from a sample.")
    names = [f"{one.word} {one.change:.0%}" for one in top]
    inputs.pick(names, "changed", lambda place: chosen.put(word=top[place].word))
    inputs.download("All words (CSV)", lambda: write_csv(ranked.to_dicts()), "words.csv")


def _figure(shares: Sequence[Share], senses: Sequence[Group], opened: Share | None) -> go.Figure:
    """A row of bars for each sense. If one bar is opened, the others fade."""
    names = [charts.text(sense.name, 60) for sense in senses]
    figure = go.Figure().set_subplots(len(senses), 1, subplot_titles=names)
    are_short = all(len(one.group) <= _SHORT_NAME for one in shares)
    for row, sense in enumerate(senses, 1):
        own = [one for one in shares if one.sense == sense.name]
        heights, lows, highs = np.array([(one.share, one.low, one.high) for one in own], float).T
        whiskers = {"array": list(highs - heights), "arrayminus": list(heights - lows)}
        figure.add_bar(
            y=[one.share or 0 for one in own],
            error_y=whiskers | {"color": charts.GREY, "thickness": 1.5},
            text=["" if one.total else "no uses" for one in own],
            hovertext=list(map(_hover, own)),
            marker_color=sense.colour,
            marker_opacity=[1 if opened in (None, one) else 0.35 for one in own],
            row=row,
            col=1,
        )
        ticks = [
            charts.text(one.group, 40) if are_short or row == len(senses) else "" for one in own
        ]
        if len(own) <= _MOST_COUNTED:
            ticks = [
                f"{one.count} of {one.total}<br>{tick}"
                for one, tick in zip(own, ticks, strict=True)
            ]
        figure.update_xaxes(tickvals=list(range(len(own))), ticktext=ticks, row=row)
    figure.update_traces(hoverinfo="text", textposition="outside", textangle=-90)
    figure.update_annotations(x=0, xanchor="left", font_size=15)
    figure.update_xaxes(range=[-0.5, len(own) - 0.5], fixedrange=True, tickfont_size=11)
    figure.update_xaxes(autotickangles=[0, -90], ticklabeloverflow="allow")
    figure.update_yaxes(range=[0, 1.02], tickformat=".0%", dtick=0.5, fixedrange=True)
    figure.update_layout(showlegend=False, hovermode="x", dragmode=False)
    margin = {"l": 0, "r": 0, "t": 30, "b": 0}
    return figure.update_layout(height=70 + _ROW_HEIGHT * len(senses), margin=margin)


def _hover(bar: Share) -> str:
    interval = f" ({bar.low:.0%} to {bar.high:.0%})" if bar.total else ""
    return f"{charts.text(bar.group)}: {bar.count} of {bar.total}{interval}"


def _for_paper(figure: go.Figure, title: str, *notes: str) -> go.Figure:
    """A copy in black on white, under a title and some lines that let it stand alone."""
    lines = [f"<b>{charts.text(title, 70)}</b>", *map(charts.text, notes)]
    paper = go.Figure(figure).update_traces(marker_opacity=1)
    return paper.update_layout(
        template="simple_white",
        font_family="Arial, Helvetica, sans-serif",
        title={"text": "<br>".join(lines), "font_size": 14, "x": 0.02, "y": 1, "pad_t": 25},
        margin={"l": 55, "r": 25, "t": 110, "b": 25},
        width=860,
        height=figure.layout.height + 105,
    )
