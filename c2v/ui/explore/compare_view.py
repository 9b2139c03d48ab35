"""Explore's comparison: a word's senses in each period or group, and the words that differ most."""

from collections.abc import Sequence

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
from c2v.ui import background, charts, chosen, inputs, show
from c2v.ui.explore import details, sense_view, texts
from c2v.ui.explore.colouring import Colouring, Group
from c2v.ui.explore.labelling import Labelling
from c2v.ui.explore.map_view import View
from c2v.ui.memo import Memo

EXAMPLES = ("address", "welfare", "energy", "security")
_WORDS_SHOWN = 40
_LINES_SHOWN = 300
_LINES_HEIGHT = 330
_ROW_HEIGHT = 135
_LETTERS_ACROSS = 90
_MOST_COUNTED = 8  # groups whose counts fit under their bars
_CONFIG = {
    "displaylogo": False,
    "displayModeBar": True,
    "modeBarButtons": [["toImage"]],
    "toImageButtonOptions": {"format": "svg", "filename": "senses"},
}
_groupings: Memo[dict[str, Grouping]] = Memo(4)
_changes: Memo[tuple[float | None, float | None]] = Memo(32)
_rankings: Memo[background.Job[Results[WordChange]]] = Memo(8)


def draw(model: Model, kind: texts.TextChoice) -> None:
    """Draw how a typed word's senses differ between the groups of a text."""
    with st.container(gap="xsmall"):
        passages = texts.passages(model, kind)
    if background.awaited():
        st.info("The speeches will be here soon.")
        return
    usable = _groupings.get(passages.digest, lambda: groups.usable(passages))
    if not usable:
        raise C2VError(
            "This text has no groups to compare. Choose the speeches, or bring several files, or "
            f"a table with a column such as year or genre that makes 2 to {groups.MAX_GROUPS}."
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
    chart, side = st.columns([3, 2])
    sentences = side.container(gap="xsmall")
    with chart, show.errors(stop=False):
        view = sense_view.find(model, passages, word, True, comparing.MOST_USES, False)
        assert view  # since the text has been read
        labelling = Labelling(view)
        with buttons:
            labelling.draw_buttons()
        _comparison(view, labelling.by_sense(), usable[by], sentences)
    with side:
        _ranking(model, passages, by)
    texts.credit(kind)


def _comparison(view: View, senses: Colouring, grouping: Grouping, beside: DeltaGenerator) -> None:
    """Draw the figure and the chart, and beside them the sentences of a clicked bar."""
    assert view.senses
    rows, point_set = view.senses.rows, view.point_set
    of_uses = [grouping.of(use.about) for use in point_set.uses]
    members = {sense.name: sense.members for sense in senses.groups}
    shares = comparing.shares(members, of_uses, grouping.names)
    change = _changes.get((point_set.digest, *of_uses), lambda: comparing.change(rows, of_uses))
    st.markdown(f"**{show.plain(point_set.groups[0])}** · {Comparison(shares, *change).verdict()}")
    if not shares:
        return
    figure = _figure(shares, senses.groups)
    clicked = st.plotly_chart(figure, config=_CONFIG, on_select="rerun", selection_mode="points")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            f"{sum(one.count for one in shares):,} of its {point_set.total:,} uses, with 95% "
            "intervals. Click a bar to read its sentences. The camera saves the chart as SVG."
        )
        inputs.download("Numbers (CSV)", lambda: write_csv(shares.to_dicts()), "senses.csv")
    for point in clicked["selection"]["points"][:1]:
        share = shares[point["customdata"][0]]
        found = [row for row in members[share.sense] if of_uses[row] == share.group][:_LINES_SHOWN]
        beside.text(f"{share.sense} · {share.group} · {len(found)} of {share.count} sentences")
        sentences = [
            f"- {details.markdown_of(view.model, use)} :gray[{show.plain(use.source)}]"
            for use in map(point_set.uses.__getitem__, found)
        ]
        beside.container(height=_LINES_HEIGHT, key="sentences").markdown("\n".join(sentences))


def _ranking(model: Model, passages: Passages, by: str) -> None:
    if not inputs.toggle("Which words differ most?", "ranked"):
        return
    ranked = background.result(
        _rankings,
        (model.fingerprint, passages.digest, by),
        "Comparing the commonest words",
        lambda update: comparing.most_changed(model, passages, by, on_progress=update),
    )
    if ranked is None:
        st.caption("It takes up to a minute.")
        return
    top = [one for one in ranked[:_WORDS_SHOWN] if one.p_value <= comparing.SIGNIFICANT]
    names = [f"{one.word} {one.change:.0%}" for one in top]
    inputs.pick(names, "changed", lambda place: chosen.put(word=top[place].word))
    st.caption(
        f"Of {len(ranked)} words with enough uses, {'these' if top else 'none'} stand out. Each "
        "figure is from a sample, so that of its chart is the surer."
    )
    inputs.download("All words (CSV)", lambda: write_csv(ranked.to_dicts()), "words.csv")


def _figure(shares: Sequence[Share], senses: Sequence[Group]) -> go.Figure:
    """A row of bars for each sense."""
    names = [charts.text(sense.name, 60) for sense in senses]
    figure = go.Figure().set_subplots(len(senses), 1, shared_xaxes=True, subplot_titles=names)
    for row, sense in enumerate(senses, 1):
        places = [place for place, one in enumerate(shares) if one.sense == sense.name]
        own = [shares[place] for place in places]
        above, below = zip(
            *((one.high - one.share, one.share - one.low) for one in own), strict=True
        )
        counts = [f"{one.count} of {one.total}" for one in own]
        figure.add_bar(
            y=[one.share for one in own],
            error_y={"array": above, "arrayminus": below, "color": charts.GREY, "thickness": 1.5},
            customdata=[[place] for place in places],
            hovertext=[
                f"{charts.text(one.group)}: {count} ({one.low:.0%} to {one.high:.0%})"
                for one, count in zip(own, counts, strict=True)
            ],
            hoverinfo="text",
            marker_color=sense.colour,
            row=row,
            col=1,
        )
        ticks = [charts.text(one.group, 24) for one in own]
        if len(own) <= _MOST_COUNTED:
            ticks = [charts.text(one.group, _LETTERS_ACROSS // len(own)) for one in own]
            ticks = [f"{count}<br>{tick}" for count, tick in zip(counts, ticks, strict=True)]
            figure.update_xaxes(showticklabels=True, tickangle=0, tickfont_size=11, row=row)
        figure.update_xaxes(tickvals=list(range(len(own))), ticktext=ticks, row=row)
    figure.update_annotations(x=0, xanchor="left", font_size=15)
    figure.update_xaxes(fixedrange=True, matches=None)
    figure.update_yaxes(range=[0, 1.02], tickformat=".0%", dtick=0.5, fixedrange=True)
    margin = {"l": 0, "r": 0, "t": 30, "b": 0}
    height = 100 + _ROW_HEIGHT * len(senses)
    return figure.update_layout(height=height, margin=margin, showlegend=False, hovermode="x")
