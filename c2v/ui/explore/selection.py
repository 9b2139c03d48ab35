"""What a visitor has picked out on the map, by a click, a lasso, a card or a search."""

from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st

from c2v.explore import kwic
from c2v.explore.points import PointSet
from c2v.ui import box, chosen

NEIGHBOURS = 8


@dataclass(frozen=True)
class Selection:
    point_set: PointSet
    picked: list[int]  # on the map or by a card
    search: str
    rows: list[int]  # the picked points, or all, that match the search

    @property
    def focus(self) -> int | None:
        """The point whose neighbours are shown, if just one was picked."""
        return self.picked[0] if len(self.picked) == 1 else None

    @property
    def is_narrowed(self) -> bool:
        return bool(self.picked or self.search)

    def pick(self, rows: Sequence[int]) -> None:
        """Select these points, for as long as the map has the same ones in any layout or space."""
        st.session_state["_selection"] = (self.point_set.items, sorted(set(rows)), self.search)

    def clear(self) -> None:
        self.pick([])
        chosen.put(search=None)


def draw(point_set: PointSet) -> Selection:
    """Draw the search box, and return the selection. A search narrows a region or ends a focus."""
    state = st.session_state
    items, picked, searched = state.get("_selection", (None, [], ""))
    if items is not point_set.items and items != point_set.items:
        picked = []

    placeholder = "Search for whole words"
    search = box.draw("Search", "search", placeholder=placeholder, icon="search", width=230).strip()
    if search != searched and len(picked) == 1:
        picked = []
        del state["_selection"]
    if len(picked) == 1:
        return Selection(point_set, picked, search, picked)
    rows = kwic.matching(point_set.items, picked or range(len(point_set.items)), search)
    return Selection(point_set, picked, search, rows)
