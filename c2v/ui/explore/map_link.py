"""The map on the page: Streamlit's own chart, and a script that links it to the selection.

Streamlit's selections take either clicks or a lasso, lag one tap behind on a touch screen, and work
only in 2-D. And any change to a figure redraws it, which loses the zoom. So the chart gets a figure
that no selection changes, and the script takes the clicks and paints the selection on it.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import plotly.graph_objects as go
import streamlit as st

from c2v.ui import components
from c2v.ui.explore import map_figure

# Named in full, or Streamlit would take the lasso away from a chart that it does not listen to.
_FLAT_TOOLS = ["lasso2d", "pan2d", "zoomIn2d", "zoomOut2d", "resetScale2d", "toImage"]
_SOLID_TOOLS = ["tableRotation", "pan3d", "zoom3d", "resetCameraLastSave3d", "toImage"]


class Highlight(NamedTuple):
    bright: Sequence[int]  # the other points are grey, unless there is none of these
    focus: int | None  # one point that is drawn large
    labels: map_figure.Trace  # of the words


def draw(
    figure: go.Figure, highlight: Highlight, on_select: Callable[[Sequence[int]], object]
) -> None:
    """Draw a figure whose `layout.meta` names its `points`. A zoom lasts as long as those do."""
    points = figure.layout.meta["points"]
    total = sum(len(trace.customdata or ()) for trace in figure.data)

    def clicked(event: dict[str, Any]) -> None:
        if event["points"] == points:
            on_select([index for index in event["rows"] if index in range(total)])

    tools = _SOLID_TOOLS if figure.data[0].type == "scatter3d" else _FLAT_TOOLS
    config = map_figure.CONFIG | {"displayModeBar": True, "modeBarButtons": [tools]}
    about = "A map of the points, which the cards and the concordance also list."
    with st.container(key="map", gap=None):
        st.plotly_chart(figure, config=config, alt=about)
        components.mount(__file__, "map_link", {"points": points} | highlight._asdict(), clicked)
