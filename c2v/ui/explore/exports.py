"""A map as files: its points, its figure, and its vectors."""

from collections.abc import Mapping, Set
from typing import Any

import plotly.graph_objects as go

from c2v.explore import export
from c2v.explore.points import PointSet, sources, text_of
from c2v.explore.projection import Map
from c2v.readers.tables import write_csv
from c2v.store import archive
from c2v.ui import inputs
from c2v.ui.explore import map_figure
from c2v.ui.explore.colouring import Colouring

_DULL = "rgba(140, 140, 140, 0.25)"


def draw(
    point_set: PointSet,
    spellings: Mapping[int, str],
    flat: Map,
    colourings: Mapping[str, Colouring],
    figure: go.Figure,
    selected: Set[int],
) -> None:
    """Draw the download buttons. Each file is made only when it is asked for."""

    def rows() -> list[dict[str, Any]]:
        found = []
        for index, (item, source) in enumerate(
            zip(point_set.items, sources(point_set), strict=True)
        ):
            row = {"point": spellings.get(index) or text_of(item)}
            row["kind"] = "word" if index in spellings else "context"
            row |= {f"by {name}": one.group_of[index].name for name, one in colourings.items()}
            row["by source"] = source  # in full, though only the largest sources have a colour
            row["selected"] = "yes" if index in selected else "no"
            found.append(row | dict(zip("xyz", flat.points[index].tolist(), strict=False)))
        return found

    def projector() -> bytes:
        return archive.zipped(export.projector_files(point_set.vectors, rows()))

    inputs.download("Points (CSV)", lambda: write_csv(rows()), "map.csv")
    inputs.download("Figure (stand-alone HTML)", lambda: page(figure, selected), "map.html")
    inputs.download("Vectors for the Embedding Projector (TSV)", projector, "projector.zip")


def page(figure: go.Figure, selected: Set[int]) -> str:
    """The figure as a web page that needs no network, and sends nothing to one."""
    alone = go.Figure(figure).update_layout(template="plotly_white", height=None, showlegend=True)
    alone.update_traces(showlegend=True, selector={"mode": "markers"})  # it has no cards
    alone.update_legends(itemclick="toggle", itemsizing="constant")
    for trace in alone.select_traces(lambda trace: selected and trace.customdata):
        colour = trace.marker.color
        trace.marker.color = [colour if row in selected else _DULL for row in trace.customdata]
    if alone.layout.dragmode:
        alone.update_layout(dragmode="pan")
    return str(alone.to_html(config=dict(map_figure.CONFIG)))  # a copy, since Plotly writes to it
