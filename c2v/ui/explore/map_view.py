"""The map that all three views of Explore share, with its search, its selection and its exports."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import plotly.graph_objects as go
import streamlit as st

from c2v.api import Model
from c2v.explore import export
from c2v.explore import points as scenes
from c2v.explore.index import nearest
from c2v.explore.passages import Use
from c2v.explore.points import Item, Scene, text_of
from c2v.explore.projection import Array, Map
from c2v.readers.tables import write_csv
from c2v.store import archive
from c2v.ui import inputs, show
from c2v.ui.explore import layouts, map_figure
from c2v.ui.memo import Memo

_NEIGHBOURS = 8
_redrawn: Memo[Scene] = Memo(8)
_kept: Memo[float] = Memo(64)


class View(NamedTuple):
    scene: Scene
    model: Model  # in whose space the scene's vectors lie


def recolour(colouring: str) -> None:
    """Draw the page again with this colouring, and with no point greyed."""
    st.session_state["_colour_next"] = colouring
    st.session_state.pop("_selection", None)
    st.rerun()


def in_space(scene: Scene, model: Model) -> View:
    """The scene as it is, or if the switch is on, the same points as the baseline sees them."""
    if not st.session_state.get("awe"):
        return View(scene, model)
    baseline = model.baseline()
    key = (scene.digest, baseline._fingerprint)
    return View(_redrawn.get(key, lambda: scenes.redrawn(scene, baseline)), baseline)


def draw(
    view: View,
    colourings: Mapping[str, Sequence[str]],
    note: str = "",
    describe: Callable[[Item], object] = lambda item: None,
    for_selection: Callable[[list[int]], object] = lambda selected: None,
) -> None:
    scene, state = view.scene, st.session_state
    tools = st.container(horizontal=True, vertical_alignment="center")
    left, right = st.columns([2, 1], gap="medium")
    with tools:
        colour_key = f"colour_{next(iter(colourings))}"
        if (wish := state.pop("_colour_next", None)) in colourings:
            state[colour_key] = wish
        hidden: dict[str, Any] = {"label_visibility": "collapsed", "width": 180}
        by = st.selectbox(
            "Colour by", colourings, format_func="Colour by {}".format, key=colour_key, **hidden
        )
        query = st.text_input("Search", placeholder="Search", icon=":material/search:", **hidden)
        # Streamlit's charts take either clicks or a lasso, never both at once.
        tool = st.segmented_control(
            "Tool", ["Click", "Lasso"], default="Click", required=True, label_visibility="collapsed"
        )
        with st.popover("Map settings"):
            layout = layouts.settings(roomy=scene.has_words)
        exports = st.popover("Export")
        about = "Draw the same points by the average of their word vectors, the paper's baseline."
        st.toggle("AWE baseline", key="awe", help=about, **inputs.LINKED)

    with left:
        picture = st.container()
        flat = layouts.flatten(scene, layout)
        share = _kept.get((scene.digest, flat.method, layout), lambda: flat.kept(scene.vectors))
        st.caption(
            f"{flat.method.upper()} of {len(scene.items):,} points. The map keeps {share:.0%} of "
            f"each point's ten nearest neighbours; the lists come from the full space. {note}"
        )
    with right:
        dropped = _dropped(view, flat, describe)
        identity = hash(tuple(scene.items))  # a selection outlasts a new layout, not new points
        for_points, selected = state.get("_selection", (None, []))
        selected = selected if for_points == identity else []
        wanted = query.strip().casefold()
        found = [i for i, item in enumerate(scene.items) if wanted and wanted in _searched(item)]
        if wanted and not selected:
            st.markdown(f"**Matches: {len(found):,}**")
        if selected or found:
            for_selection(selected or found)
        elif not dropped:
            _guide(scene, layout.dimensions)
        bright = _details(view, selected or found, colourings[by], describe)
        if selected:
            st.button("Clear the selection", on_click=lambda: state.pop("_selection", None))

    def select() -> None:
        marks = (point.get("customdata") for point in state["map"].selection.points)
        if chosen := sorted({mark for mark in marks if mark in range(len(scene.items))}):
            state["_selection"] = (identity, chosen)  # kept here, since a new figure loses it

    figure = map_figure.figure(scene.items, flat.points, colourings[by], set(bright), dropped)
    if tool == "Lasso" and layout.dimensions == 2:
        figure.update_layout(dragmode="lasso")
    with picture, st.container(border=True):
        st.plotly_chart(figure, key="map", on_select=select, config={"displaylogo": False})
    with exports:
        _exports(scene, flat, colourings, figure)


def _searched(item: Item) -> str:
    return (item if isinstance(item, str) else item.before + item.word + item.after).casefold()


def _dropped(
    view: View, flat: Map, describe: Callable[[Item], object]
) -> tuple[Item, Array] | None:
    example = "He rowed to the [bank]."
    typed = st.text_input("Drop in a sentence with one slot", placeholder=example, key="dropped")
    if not typed.strip():
        return None
    with show.errors(stop=False):
        item = Use.typed(typed)
        vectors, features = scenes.embedded(view.model, [item], view.scene.has_words)
        describe(item)
        found = zip(*nearest(view.scene.vectors, vectors[0], _NEIGHBOURS // 2), strict=True)
        _neighbour_list(view.scene, list(found))
        return item, flat.place(features)
    return None


def _details(
    view: View, selected: list[int], groups: Sequence[str], describe: Callable[[Item], object]
) -> list[int]:
    """Show one point's neighbours, or a table of several. Returns the points to keep bright."""
    scene = view.scene
    if len(selected) == 1:
        item, neighbours = scene.items[selected[0]], scene.neighbours(selected[0], _NEIGHBOURS)
        st.markdown(f"**{show.plain(text_of(item))}**")
        describe(item)
        _neighbour_list(scene, neighbours)
        return [*selected, *(index for index, _ in neighbours)]
    if selected:
        show.table({"point": text_of(scene.items[i]), "group": groups[i]} for i in selected)
    return selected


def _neighbour_list(scene: Scene, neighbours: list[tuple[int, float]]) -> None:
    st.caption("Its nearest points, by cosine")
    st.text("\n".join(f"{cosine:.2f}  {_brief(scene.items[i])}" for i, cosine in neighbours))


def _brief(item: Item) -> str:
    return item if isinstance(item, str) else " ".join("{}[{}]{}".format(*item.clipped(60)).split())


def _guide(scene: Scene, dimensions: int) -> None:
    kinds = {"●": "a word"} if scene.has_words else {}
    if any(isinstance(item, Use) for item in scene.items):
        kinds |= {"◆": "a context from the text"} | ({"■": "your sentence"} if kinds else {})
    st.caption("  \n".join(f"{symbol} {meaning}" for symbol, meaning in kinds.items()))
    if dimensions == 2:
        st.caption("Click a point for its neighbours, or lasso a region for a table.")
    else:
        st.caption("Drag to turn the map. To pick points, search for them or switch to 2-D.")


def _exports(
    scene: Scene, flat: Map, colourings: Mapping[str, Sequence[str]], figure: go.Figure
) -> None:
    def rows() -> list[dict[str, Any]]:
        return [
            {"point": text_of(item), "kind": "word" if isinstance(item, str) else "context"}
            | {f"by {name}": groups[index] for name, groups in colourings.items()}
            | dict(zip("xyz", flat.points[index].tolist(), strict=False))
            for index, item in enumerate(scene.items)
        ]

    def page() -> str:
        return str(go.Figure(figure).update_layout(template="plotly_white", height=None).to_html())

    def projector() -> bytes:
        return archive.zipped(export.projector_files(scene.vectors, rows()))

    st.download_button("Points (CSV)", lambda: write_csv(rows()), "map.csv")
    st.download_button("Figure (stand-alone HTML)", page, "map.html")
    st.download_button("Vectors for the Embedding Projector (TSV)", projector, "projector.zip")
