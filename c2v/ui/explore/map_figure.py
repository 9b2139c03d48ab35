"""A scene's points as a Plotly figure."""

from collections import Counter
from collections.abc import Sequence, Set
from typing import Any

import numpy as np
import plotly.graph_objects as go

from c2v.explore.points import Item, text_of
from c2v.explore.projection import Array
from c2v.ui import charts

HEIGHT = 480
_WIDTH = 620  # of the plot in pixels, on a laptop: the server cannot know
_LETTER, _LINE = 7, 17  # pixels
_MAX_LABELS = 80
_WEBGL_POINTS = 2_500


def figure(
    items: Sequence[Item],
    points: Array,
    groups: Sequence[str],
    bright: Set[int],
    dropped: tuple[Item, Array] | None = None,
) -> go.Figure:
    """Coloured by group. If any points are `bright`, the rest are grey."""
    solid = points.shape[1] == 3
    kind = go.Scatter3d if solid else go.Scattergl if len(items) > _WEBGL_POINTS else go.Scatter
    scale = (0.5 if solid else 1) * (1 if len(items) < 400 else 0.6)
    colour_of = _colours(groups)
    names = [group if group in colour_of else "others" for group in groups]
    result = go.Figure()

    def add(trace: Any, places: Array, **options: Any) -> None:
        result.add_trace(trace(**dict(zip("xyz", places.T.tolist(), strict=False)), **options))

    dull = [index for index in range(len(items)) if bright and index not in bright]
    members: dict[str, list[int]] = {name: [] for name in [*colour_of, "others"]}
    for index in sorted(bright) or range(len(items)):
        members[names[index]].append(index)
    for name, chosen in [(None, dull), *members.items()]:
        if not chosen:
            continue
        symbols, sizes = zip(*(_marker(items[index]) for index in chosen), strict=True)
        add(
            kind,
            points[chosen],
            mode="markers",
            name=charts.text(name or "", 48),
            showlegend=name is not None,
            customdata=chosen,
            hovertext=[_hover(items[index]) for index in chosen],
            hoverinfo="text",
            marker={
                "color": colour_of.get(name or "", charts.GREY),
                "opacity": 0.25 if name is None else 0.9,
                "symbol": symbols,
                "size": [scale * size for size in sizes],
                "line_width": 0,
            },
        )
    overlay = go.Scatter3d if solid else go.Scatter
    if named := _spaced_labels(items, points, bright):
        labels = [charts.text(text_of(items[index]), 20) for index in named]
        place = {"textposition": "top center", "hoverinfo": "skip", "showlegend": False}
        add(overlay, points[named], mode="text", text=labels, **place)
    if dropped:
        marker = {"symbol": "x", "size": 6 if solid else 16, "color": "#E0245E"}
        hover = {"hovertext": [_hover(dropped[0])], "hoverinfo": "text"}
        add(overlay, dropped[1], mode="markers", name="dropped in", marker=marker, **hover)

    hidden = {"visible": False}
    bare = {"title": "", "showticklabels": False, "showspikes": False}
    return result.update_layout(
        height=HEIGHT,
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
        xaxis=hidden,
        yaxis=hidden,
        scene={"xaxis": bare, "yaxis": bare, "zaxis": bare},
        dragmode="orbit" if solid else "pan",
        showlegend=True,
        legend={"orientation": "h", "y": 1, "yanchor": "bottom", "itemsizing": "constant"},
        hoverlabel_align="left",
        modebar_orientation="v",
    )


def _colours(groups: Sequence[str]) -> dict[str, str]:
    """The largest groups have a colour each, given out in the order that they first appear."""
    largest = {group for group, _ in Counter(groups).most_common(len(charts.COLOURS))}
    in_order = [group for group in dict.fromkeys(groups) if group in largest]
    if all(group[:1].isdigit() for group in in_order):
        in_order.sort()
    return dict(zip(in_order, charts.COLOURS, strict=False))


def _marker(item: Item) -> tuple[str, int]:
    if isinstance(item, str):
        return "circle", 7
    return ("square", 17) if item.source == "typed" else ("diamond", 10)


def _hover(item: Item) -> str:
    if isinstance(item, str):
        return charts.text(item)
    # Private-use characters carry the bold through the wrapping and the escaping.
    parts = [part.replace("\ue000", "").replace("\ue001", "") for part in item.clipped(130)]
    lines = charts.wrapped("{}\ue000[{}]\ue001{}".format(*parts))
    return lines.replace("\ue000", "<b>").replace("\ue001", "</b>")


def _spaced_labels(items: Sequence[Item], points: Array, bright: Set[int]) -> list[int]:
    """The words to name: earlier ones first, and none whose label would touch another."""
    if not len(points):
        return []
    spread = np.maximum(np.ptp(points[:, :2], axis=0), 1e-9)
    pixels = points[:, :2] / spread * [_WIDTH, HEIGHT - 90]
    named: list[int] = []
    halves = np.array([_LETTER * min(len(text_of(item)), 20) / 2 + 3 for item in items])
    for index in sorted(bright) or range(len(items)):
        if isinstance(items[index], str) and len(named) < _MAX_LABELS:
            apart = np.abs(pixels[named] - pixels[index])
            if not ((apart[:, 0] < halves[named] + halves[index]) & (apart[:, 1] < _LINE)).any():
                named.append(index)
    return named
