"""Plotly figures of bars and curves, and the colours that all figures use."""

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
    """Plotly reads HTML in labels and hovers."""
    line = " ".join(typed.split())
    return html.escape(line if len(line) <= width else f"{line[: width - 1]}…", quote=False)


def wrapped(typed: str) -> str:
    return "<br>".join(map(text, textwrap.wrap(" ".join(typed.split()), 60)))


def percent(probability: float) -> str:
    return f"{probability:.1%}" if probability >= 0.001 else "<0.1%"


def draw(figure: go.Figure, key: str, **options: Any) -> None:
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


def curves(
    runs: Mapping[str, Sequence[Mapping[str, float]]], measure: str, total: int | None = None
) -> go.Figure:
    """One measure against the tokens read, a line for each run."""
    figure = go.Figure()
    for index, (name, metrics) in enumerate(runs.items()):
        points = [point for point in metrics if measure in point]
        figure.add_scatter(
            x=[point["tokens"] for point in points],
            y=[point[measure] for point in points],
            name=text(name),
            mode="lines+markers",
            marker_size=6 if len(points) < 45 else 1,
            line_color=COLOURS[index % len(COLOURS)],
        )
    return figure.update_layout(
        height=250,
        margin={"l": 0, "r": 0, "t": 10, "b": 0},
        xaxis={"title": "tokens read", "range": [0, 1.02 * total] if total else None},
        yaxis_title=measure.replace("_", " "),
        showlegend=len(runs) > 1,
        legend={"orientation": "h", "y": 1, "yanchor": "bottom"},
    )
