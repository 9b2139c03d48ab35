"""Plotly figures of bars, and the colours that all figures use."""

import html
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go
import streamlit as st

# After Okabe and Ito's palette for colour-blind readers. Each shows on white and on near-black.
COLOURS = ("#2A84C2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#B8AD1E", "#8C6BB1")
GREY = "#8C8C8C"


def text(typed: str, width: int = 200) -> str:
    """Shorten and escape a text, since Plotly reads HTML in labels and hovers."""
    line = " ".join(typed.split())
    return html.escape(line if len(line) <= width else f"{line[: width - 1]}…", quote=False)


def wrapped(typed: str) -> str:
    """Escape a text, and break it into lines for a hover."""
    lines = textwrap.wrap(" ".join(typed.split()), 60, break_on_hyphens=False)
    return "<br>".join(map(text, lines))


def percent(probability: float) -> str:
    """Write a probability as a percentage that never reads as zero."""
    return f"{probability:.1%}" if probability >= 0.001 else "<0.1%"


def draw(figure: go.Figure, key: str, **options: Any) -> None:
    """Draw a figure, without Plotly's toolbar."""
    st.plotly_chart(figure, key=key, config={"displayModeBar": False}, **options)


def bars(
    labels: Sequence[str], series: Mapping[str, Sequence[float]], axis: str, shares: bool = False
) -> go.Figure:
    """Horizontal bars, the first on top. With `shares`, the values are probabilities."""
    figure = go.Figure()
    for (name, values), colour in zip(series.items(), COLOURS, strict=False):
        notes = [text(percent(value)) if shares else f"{value:.2f}" for value in values]
        figure.add_bar(
            x=list(values),
            y=list(range(len(labels))),  # places, not names, so that equal names keep their bars
            name=text(name, 45),
            text=notes,
            textposition="outside",
            cliponaxis=False,
            orientation="h",
            marker_color=colour,
            hoverinfo="none",
        )
    every = [0.0, *(value for values in series.values() for value in values)]
    margin = 0.22 * (max(every) - min(every)) or 1  # room for the notes
    reach = [min(every) - margin * (min(every) < 0), max(every) + margin]
    ticks = {"tickvals": list(range(len(labels))), "ticktext": [text(name, 32) for name in labels]}
    return figure.update_layout(
        height=50 + len(labels) * (12 + 15 * len(series)) + 40 * (len(series) > 1),
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
        xaxis={"title": axis, "showticklabels": False, "range": reach, "fixedrange": True},
        yaxis={"autorange": "reversed", "fixedrange": True, "tickfont_size": 14, **ticks},
        legend={"orientation": "h", "y": 1, "yanchor": "bottom"},
        showlegend=len(series) > 1,
    )
