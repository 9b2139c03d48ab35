"""A map as a Plotly figure. It does not depend on the selection, which `map_link` paints on it."""

import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from c2v.explore.passages import TYPED
from c2v.explore.points import Item
from c2v.explore.projection import Array
from c2v.ui import charts
from c2v.ui.explore.colouring import Colouring, Group

HEIGHT = 430
CONFIG = {"displaylogo": False, "showSendToCloud": False, "scrollZoom": True}

_WIDTH = 560  # of the plot in pixels, on a laptop: the server cannot know
_LETTER = 7  # pixels
_LINE = 17
_MAX_LABELS = 150
_LABEL_LETTERS = 24
_HOVER_REACH = 130
_CROWD = 200  # more points than this are drawn smaller
_WEBGL_POINTS = 2_500
_MARGIN = 0.04  # of the points' spread, on each side
_LABEL_ROOM = 0.17  # more, on the right
_FRAME = np.array([_WIDTH, HEIGHT]) / (1 + 2 * _MARGIN + np.array([_LABEL_ROOM, 0]))
_EYE = np.array([1.38, 1.38, 0.72])
_DROPPED = "#E0245E"
_GROUND = "rgba(140, 150, 165, 0.08)"
_CLEAR = "rgba(0, 0, 0, 0)"
_GRID = "#9AA3AE"
_SHAPES = {"square": "your sentence", "circle": "a word that fits", "diamond": "a real context"}
_WORD_STYLE = {"meta": "labels", "textposition": "middle right", "texttemplate": "\u00a0 %{text}"}

Trace = dict[str, Any]


def figure(
    items: Sequence[Item],
    spellings: Mapping[int, str],
    points: Array,
    colouring: Colouring,
    dropped: tuple[Item, Array] | None = None,
) -> dict[str, Any]:
    """The figure as a dictionary. `spellings` has the text of each point that is a word."""
    traces = [_markers(items, spellings, points, group) for group in colouring.groups]
    if colouring.are_senses:
        traces.append(_group_names(points, colouring.groups))
    else:
        traces.append(_text(labels(spellings, points, range(len(items)))) | _WORD_STYLE)
    is_mixed = 0 < len(spellings) < len(items)
    if is_mixed:
        traces += [_key(points, shape) for shape in _SHAPES]
    if dropped:
        item, place = dropped
        size = 6 if _is_solid(points) else 16
        marker = {"symbol": "x", "size": size, "color": _DROPPED}
        hover = {"hovertext": [_hover(item)], "hoverinfo": "text"}
        traces.append(_trace(place, mode="markers", name="dropped in", marker=marker, **hover))
    return {"data": traces, "layout": _layout(points) | {"showlegend": is_mixed}}


def labels(spellings: Mapping[int, str], points: Array, wanted: Sequence[int]) -> Trace:
    """The places and texts of the wanted words: earlier ones first, and none on another."""
    words = [index for index in wanted if index in spellings]
    texts = [spellings[index] for index in words]
    kept = _spaced(texts, points[words], points)
    shown = [charts.text(texts[place], _LABEL_LETTERS) for place in kept]
    return _coordinates(points[words][kept]) | {"text": shown}


def _is_solid(points: Array) -> bool:
    return bool(points.shape[1] == 3)


def _coordinates(points: Array) -> Trace:
    return dict(zip("xyz", points.astype(float).round(4).T.tolist(), strict=False))


def _trace(points: Array, **options: Any) -> Trace:
    return {
        "type": "scatter3d" if _is_solid(points) else "scatter",
        **_coordinates(points),
    } | options


def _markers(
    items: Sequence[Item], spellings: Mapping[int, str], points: Array, group: Group
) -> Trace:
    members = sorted(group.members)
    scale = (0.8 if _is_solid(points) else 1) * (0.75 if len(items) > _CROWD else 1)
    symbols, sizes = zip(
        *(_marker(items[index], bool(spellings)) for index in members), strict=True
    )
    scaled = [round(scale * size, 1) for size in sizes]
    marker = {"color": group.colour, "symbol": symbols, "size": scaled, "opacity": 0.9}
    trace = _trace(
        points[members],
        mode="markers",
        name=charts.text(group.name, 48),
        customdata=members,
        hovertext=[_hover(spellings.get(index, items[index])) for index in members],
        hoverinfo="text",
        marker=marker | {"line": {"width": 0}},
        showlegend=False,  # the cards explain the colours
        meta={"colour": group.colour, "sizes": scaled},  # as they are before any selection
    )
    if len(items) > _WEBGL_POINTS and not _is_solid(points):
        trace["type"] = "scattergl"
    return trace


def _key(points: Array, shape: str) -> Trace:
    """A shape's entry in the legend, which has no point on the map."""
    marker = {"symbol": shape, "color": charts.GREY, "size": 10}
    return _trace(points[:1] * np.nan, mode="markers", name=_SHAPES[shape], marker=marker)


def _marker(item: Item, among_words: bool) -> tuple[str, int]:
    if isinstance(item, str):
        return "circle", 8
    if item.source == TYPED:
        return "square", 17
    return ("diamond", 7) if among_words else ("circle", 10)


def _text(placed: Trace) -> Trace:
    kind = "scatter3d" if "z" in placed else "scatter"
    style = {"textposition": "top center", "hoverinfo": "skip", "showlegend": False}
    return {"type": kind, "mode": "text"} | style | placed


def _group_names(points: Array, groups: Sequence[Group]) -> Trace:
    """The start of each group's name, at its most central point."""
    names = [group.name.split(", ")[0] for group in groups]
    centres = np.array([_centre(points[list(group.members)]) for group in groups])
    kept = _spaced(names, centres, points)
    texts = [f"<b>{charts.text(names[place], _LABEL_LETTERS)}</b>" for place in kept]
    font = {"size": 15} if _is_solid(points) else {"size": 15, "shadow": "auto"}
    return _text(_coordinates(centres[kept]) | {"text": texts, "textfont": font})


def _centre(points: Array) -> Array:
    return np.asarray(points[np.square(points - np.median(points, axis=0)).sum(axis=1).argmin()])


def _hover(item: Item) -> str:
    if isinstance(item, str):
        return charts.text(item)
    # Private-use characters carry the bold through the wrapping and the escaping.
    parts = [p.replace("\ue000", "").replace("\ue001", "") for p in item.clipped(_HOVER_REACH)]
    lines = charts.wrapped("{}\ue000[{}]\ue001{}".format(*parts))
    sentence = lines.replace("\ue000", "<b>").replace("\ue001", "</b>")
    return f"{sentence}<br><i>{charts.text(item.source, 60)}</i>" if item.source else sentence


def _spaced(texts: Sequence[str], places: Array, points: Array) -> list[int]:
    """Which labels to draw, so that none touches an earlier one."""
    pixels = places / np.maximum(np.ptp(points, axis=0), 1e-9)
    if _is_solid(points):  # as the camera first sees the cube
        across = np.cross([0, 0, 1], _EYE)
        up = np.cross(_EYE, across)
        axes = np.stack([across / np.linalg.norm(across), up / np.linalg.norm(up)], axis=1)
        pixels = pixels @ axes * HEIGHT / 2
    else:
        pixels = pixels * _FRAME
    halves = np.array([_pixels(text) / 2 + 3 for text in texts])
    pixels[:, 0] += halves  # a label starts at its point
    kept: list[int] = []
    for place in range(len(texts)):
        apart = np.abs(pixels[kept] - pixels[place])
        touches = (apart[:, 0] < halves[kept] + halves[place]) & (apart[:, 1] < _LINE - 3)
        if not touches.any():
            kept.append(place)
        if len(kept) == _MAX_LABELS:
            break
    return kept


def _pixels(label: str) -> int:
    letters = sum(2 if unicodedata.east_asian_width(letter) == "W" else 1 for letter in label)
    return _LETTER * min(letters, _LABEL_LETTERS)


def _layout(points: Array) -> dict[str, Any]:
    """The axes mean nothing, so they have no numbers. Their ranges are fixed, so nothing jumps."""
    spread = np.maximum(np.ptp(points, axis=0), 1e-3)
    ends = np.stack([points.min(axis=0) - _MARGIN * spread, points.max(axis=0) + _MARGIN * spread])
    ends[1, 0] += _LABEL_ROOM * spread[0]
    ranges = ends.T.tolist()
    layout = {
        "height": HEIGHT,
        "margin": {"l": 0, "r": 0, "t": 0, "b": 0},
        "legend": {"orientation": "h", "y": 1, "yanchor": "bottom", "itemclick": False},
        "hovermode": "closest",
        "hoverlabel": {"align": "left"},
        "modebar": {
            "orientation": "v",
            "color": charts.GREY,
            "bgcolor": _CLEAR,
            "activecolor": charts.COLOURS[0],
        },
        "paper_bgcolor": _GROUND,
        "plot_bgcolor": _CLEAR,
    }
    if not _is_solid(points):
        flat = ({"visible": False, "range": span} for span in ranges)
        return layout | dict(zip(("xaxis", "yaxis"), flat, strict=True)) | {"dragmode": "lasso"}
    bare = {"title": {"text": ""}, "showticklabels": False, "showspikes": False, "nticks": 4}
    faint = {"showbackground": False, "zeroline": False, "gridcolor": _GRID}
    axes = (bare | faint | {"range": span} for span in ranges)
    scene = dict(zip(("xaxis", "yaxis", "zaxis"), axes, strict=True))
    camera = {"eye": dict(zip("xyz", _EYE.tolist(), strict=True))}
    return layout | {"scene": scene | {"aspectmode": "cube", "camera": camera}}
