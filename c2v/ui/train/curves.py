"""Line charts that grow while a run trains.

They are ECharts, since a keyed one stays in place when its data changes. Streamlit builds a Plotly
chart anew each time, which blinks.
"""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from c2v.ui import charts

Lines = Mapping[str, Mapping[int, float]]  # by name, each a value by the tokens read

HELD_OUT = (
    "**Held-out loss** is how surprised the model is by the true words of sentences that it never "
    "trains on. Lower is better."
)
_MOST_MARKED_POINTS = 45
_HEADING_HEIGHT = 50  # of the title and the legend


def losses(
    title: str,
    lines: Lines,
    total_tokens: int,
    key: str,
    levels: Mapping[str, float] | None = None,
    height: int = 190,
) -> None:
    """Draw losses against the tokens read, with a dashed line across for each of `levels`."""
    series = _series(lines)
    for name, level in (levels or {}).items():
        series.append(
            {
                "type": "line",
                "data": [[0, level], [total_tokens, level]],
                "symbol": "none",
                "color": charts.GREY,
                "itemStyle": {"opacity": 0},  # so that the legend shows only the dashes
                "lineStyle": {"type": "dashed", "width": 1.5},
                "name": name,
            }
        )
    legend = list(lines) if len(lines) > 1 else []
    y_axis = {"type": "value", "scale": True, "splitNumber": 3}
    _draw(title, series, [*legend, *(levels or {})], y_axis, "%.2f", total_tokens, key, height)


def ranks(lines: Lines, total_tokens: int, key: str) -> None:
    """Draw the true words' ranks, with the first guess at the top."""
    worst = max(rank for line in lines.values() for rank in line.values())
    y_axis = {
        "type": "log",
        "inverse": True,
        "min": 1,
        "max": 10 ** math.ceil(math.log10(worst + 1)),
    }
    title = "The true word's place among the guesses"
    _draw(title, _series(lines), list(lines), y_axis, "%,d", total_tokens, key, height=190)


def _series(lines: Lines) -> list[dict[str, Any]]:
    return [
        {
            "type": "line",
            "name": name,
            "data": [list(point) for point in line.items()],
            "color": colour,
            "symbol": "circle",
            "symbolSize": 6,
            "showSymbol": len(line) <= _MOST_MARKED_POINTS,
        }
        for (name, line), colour in zip(lines.items(), itertools.cycle(charts.COLOURS))
    ]


def _draw(
    title: str,
    series: Sequence[dict[str, Any]],
    legend: Sequence[str],
    y_axis: Mapping[str, Any],
    number_format: str,
    total_tokens: int,
    key: str,
    height: int,
) -> None:
    tokens = [point[0] for line in series for point in line["data"]]
    x_axis = {
        "type": "value",
        "name": "tokens read",
        "nameLocation": "middle",
        "nameGap": 22,
        "min": 0,
        "max": max([total_tokens, *tokens]),  # the last batch may run a little over
        "splitNumber": 3,
        "splitLine": {"show": False},
        "axisLine": {"onZero": False},
        "axisLabel": {"formatter": "compact", "hideOverlap": True},
    }
    option = {
        "animation": False,
        "title": {"text": title, "left": 0, "top": 0, "padding": 0, "textStyle": {"fontSize": 14}},
        "legend": {"data": list(legend), "type": "scroll", "left": 0, "top": 20, "itemWidth": 20},
        "grid": {"left": 4, "right": 6, "top": _HEADING_HEIGHT, "bottom": 0},
        "tooltip": {"trigger": "axis", "valueFormatter": number_format, "confine": True},
        "xAxis": x_axis,
        "yAxis": y_axis,
        "series": list(series),
    }
    alt = f"{title}, by the tokens read"
    st.echarts_chart(option, height=height, key=key, renderer="svg", alt=alt)
