"""What all views of Explore share: the map, the cards beside it, and the concordance below."""

import dataclasses
import hashlib
from collections.abc import Callable, Mapping
from typing import NamedTuple

import plotly.graph_objects as go
import streamlit as st

from c2v.api import Model
from c2v.errors import C2VError
from c2v.explore import points
from c2v.explore.cards import Senses
from c2v.explore.points import PointSet
from c2v.explore.projection import Map
from c2v.ui import box, chosen, held, inputs, show
from c2v.ui.explore import (
    cards,
    concordance,
    details,
    exports,
    layouts,
    map_figure,
    map_link,
    selection,
)
from c2v.ui.explore.colouring import Colouring
from c2v.ui.explore.details import Dropped
from c2v.ui.explore.selection import Selection
from c2v.ui.memo import Memo

_WORDS_LISTED = 200
_SIDE_HEIGHT = map_figure.HEIGHT - 36  # under its headline
_redrawn: Memo[PointSet] = Memo(8)
_kept: Memo[float] = Memo(64)
_figures: Memo[go.Figure] = Memo(16)


class View(NamedTuple):
    point_set: PointSet
    model: Model  # in whose space the point set's vectors lie
    senses: Senses | None = None  # if the points are the uses of one word

    @property
    def word(self) -> str | None:
        return self.point_set.groups[0] if self.senses else None


def baseline_switch() -> bool:
    about = "Draw the same points by the average of their word vectors: the paper's baseline, AWE."
    return inputs.toggle("word2vec average", "awe", help=about)


def in_space(point_set: PointSet, model: Model, by_baseline: bool) -> View:
    """Return the point set as it is, or the same points as the baseline sees them."""
    if not by_baseline:
        return View(point_set, model)
    baseline = model.baseline()
    key = (point_set.digest, baseline.fingerprint)
    return View(_redrawn.get(key, lambda: points.redrawn(point_set, baseline)), baseline)


def recolour(name: str) -> None:
    """For callbacks: colour the map this way from now on, with nothing selected."""
    chosen.put(colour=name, search=None)
    held.put("selection", None)


def draw(
    view: View,
    colourings: Mapping[str, Colouring],
    headline: str,
    note: str = "",
    for_selection: Callable[[list[int]], object] = lambda rows: None,
    more_settings: Callable[[], object] = lambda: None,
    in_text: Callable[[str], concordance.Found] = lambda search: None,
) -> None:
    """Draw the map and all that is linked to it. `headline` stands above the first colouring."""
    point_set = view.point_set
    map_column, side_column = st.columns(2)
    with st.container(horizontal=True, vertical_alignment="center"):
        selected = selection.draw(point_set)
        by = _colour_box(colourings)
        typed = _drop_box(view)
        with st.popover("Map", icon=":material/tune:"):
            layout = layouts.settings()
            more_settings()
        export_menu = st.popover("Export")
    colouring = colourings[by]
    flat, remark = layouts.flatten(point_set, layout)
    spellings = {
        index: view.model.codec.spelt(item)
        for index, item in enumerate(point_set.items)
        if isinstance(item, str)
    }
    dropped, hint = _dropped(view, flat, typed)
    focus = selected.focus
    shown = list(selected.rows)
    if focus is not None:
        shown = [focus, *(shown if selected.is_narrowed else details.neighbours(point_set, focus))]
    is_marked = selected.is_narrowed or focus is not None

    figure = _figure(point_set, spellings, flat, colouring, dropped)
    with map_column:
        labels = map_figure.labels(spellings, flat.points, shown)
        bright = (shown or [-1]) if is_marked else []  # -1 greys every point
        map_link.draw(figure, map_link.Highlight(bright, focus, labels), selected.on_map)
    with side_column, st.container(gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            if is_marked:
                _selected(selected, for_selection)
            else:
                st.markdown(headline if by == next(iter(colourings)) else f"Coloured by {by}.")
        with st.container(height=_SIDE_HEIGHT, border=False, gap="xsmall", key="side"):
            with st.container(gap="xsmall"):
                if dropped:
                    details.of_dropped(view.model, selected, dropped, colouring)
            if focus is None:
                _overview(view, selected, colouring, spellings)
            else:
                details.of_point(view.model, selected, focus, colouring)
    with export_menu:
        exports.draw(point_set, spellings, flat, colourings, figure, set(selected.marked))

    key = (point_set.digest, flat.method, layout)
    kept = _kept.get(key, lambda: flat.kept(point_set.vectors))
    with st.container(gap="xsmall"):
        if hint:
            show.hint(hint)
        st.caption(f"{_guide(point_set, flat, kept)} {note}")
        if remark:
            st.warning(show.plain(remark))
    if len(spellings) < len(point_set.items):
        concordance.draw(selected, colouring, in_text)


def _overview(
    view: View, selected: Selection, colouring: Colouring, spellings: Mapping[int, str]
) -> None:
    """Draw the cards, under the selected words if there are any."""
    words = [spellings[index] for index in selected.rows if index in spellings]
    with st.container(gap="xsmall"):
        if words and selected.is_narrowed:
            st.text(", ".join(words[:_WORDS_LISTED]) + " …" * (len(words) > _WORDS_LISTED))
    cards.draw(view.model, view.point_set.items, colouring, set(selected.picked), selected.pick)


def _colour_box(colourings: Mapping[str, Colouring]) -> str:
    if len(colourings) == 1:
        return next(iter(colourings))
    return inputs.one_of(
        "Colour by",
        colourings,
        "colour",
        format_func="Colour by {}".format,
        label_visibility="collapsed",
        width=220,
    )


def _drop_box(view: View) -> str:
    wanted = f"“{view.model.codec.spelt(view.word)}”" if view.word else inputs.BLANKS
    label = "Drop in a sentence"
    placeholder = f"{label} with {wanted}"
    return box.draw(label, "dropped", placeholder=placeholder, icon="add_location", width=340)


def _dropped(view: View, flat: Map, typed: str) -> tuple[Dropped | None, str]:
    """Return the sentence that was dropped in, or else why it will not do."""
    if not typed.strip():
        return None, ""
    point_set = view.point_set
    try:
        use = details.dropped_use(view.model, typed, view.word)
        vectors, features = points.embedded(view.model, [use], point_set.has_words)
    except C2VError as error:
        return None, str(error)
    if view.senses:
        features = view.senses.read([use])
        flat = dataclasses.replace(flat, vectors=view.senses.rows)
    return Dropped(use, vectors[0], features, flat.place(features)), ""


def _figure(
    point_set: PointSet,
    spellings: Mapping[int, str],
    flat: Map,
    colouring: Colouring,
    dropped: Dropped | None,
) -> go.Figure:
    name = hashlib.sha256(point_set.digest.encode() + flat.points.tobytes()).hexdigest()[:16]
    marker = (dropped.use, dropped.place) if dropped else None

    def build() -> go.Figure:
        figure = map_figure.figure(point_set.items, spellings, flat.points, colouring, marker)
        return go.Figure(figure).update_layout(meta={"points": name})

    groups = tuple((group.name, group.colour, tuple(group.members)) for group in colouring.groups)
    return _figures.get((name, groups, colouring.are_senses, dropped and dropped.use), build)


def _selected(selected: Selection, for_selection: Callable[[list[int]], object]) -> None:
    """Draw the size of the selection, and what can be done with it."""
    rows = selected.rows if selected.focus is None else [selected.focus]
    total = len(selected.point_set.items)
    counted = f"**{len(rows):,} of {total:,}** selected"
    st.markdown(counted if selected.focus is None else "**One point**", width="stretch")
    if rows:
        for_selection(rows)
    if selected.is_narrowed and selected.focus is not None:
        st.button("Back", help="To the selection", on_click=selected.open, args=[None])
    else:
        st.button("Clear", on_click=selected.clear, key="clear_selection")


def _guide(point_set: PointSet, flat: Map, kept: float) -> str:
    """Say how to read and use the map."""
    drag = "drag to turn the map" if flat.points.shape[1] == 3 else "drag a loop around several"
    return (
        f"Click a point, or {drag}. Ctrl and the wheel zoom. {flat.method.upper()} of "
        f"{len(point_set.items):,} points. Distances are rough: the map keeps {kept:.0%} of each "
        "point's ten nearest neighbours, and the lists come from the full space."
    )
