"""The concordance under the map. It follows the selection and the search."""

import dataclasses
import math
from collections.abc import Callable, Sequence

import streamlit as st

from c2v.explore import kwic
from c2v.explore.index import Vectors
from c2v.explore.kwic import Order
from c2v.explore.passages import Use
from c2v.explore.points import Item, text_of
from c2v.readers.tables import write_csv
from c2v.ui import chosen, inputs
from c2v.ui.explore import lines
from c2v.ui.explore.colouring import Colouring, Group
from c2v.ui.explore.selection import Selection

_LINES_A_PAGE = 25
_ORDERS = {
    "By sense": Order.SENSE,
    "By left word": Order.LEFT,
    "By right word": Order.RIGHT,
    "As in the text": Order.TEXT,
}

Found = tuple[list[Use], Vectors] | None  # what a search finds in the whole text, and its evidence


def draw(selection: Selection, colouring: Colouring, in_text: Callable[[str], Found]) -> None:
    """Draw the selected uses, a page at a time. A click drops in one that the map lacks."""
    on_map = selection.point_set.items
    with st.container():  # so that a progress bar moves nothing below
        items, group_of = _listed(selection, colouring, in_text)

    def clicked(row: int) -> None:
        if items[row] in on_map:
            selection.open(on_map.index(items[row]))
        else:
            chosen.put(dropped=text_of(items[row]))

    with st.container(horizontal=True, vertical_alignment="center"):
        heading = st.container(width="stretch")
        name = inputs.tabs("Sort", _ORDERS, "sort")
        rows = kwic.in_order(items, group_of, _ORDERS[name])

        def table() -> bytes:
            found = (kwic.line_of(items[index], group_of[index].name) for index in rows)
            return write_csv([dataclasses.asdict(line) for line in found])

        inputs.download(
            "Download lines",
            table,
            "concordance.csv",
            icon=":material/download:",
            disabled=not rows,
        )
    where = "" if items is on_map else " in the whole text"
    heading.markdown(f"**Concordance** · {len(rows):,} line{'s' * (len(rows) != 1)}{where}")
    table_place = st.container()
    page = 1
    if len(rows) > _LINES_A_PAGE:  # its key sends other lines back to their first page
        page = st.pagination(math.ceil(len(rows) / _LINES_A_PAGE), key=f"page_{hash(tuple(rows))}")
    with table_place:
        visible = rows[(page - 1) * _LINES_A_PAGE : page * _LINES_A_PAGE]
        lines.draw(items, visible, "lines", group_of, on_click=clicked)


def _listed(
    selection: Selection, colouring: Colouring, in_text: Callable[[str], Found]
) -> tuple[Sequence[Item], dict[int, Group]]:
    """Some items, and the groups of those to list. A search goes past the map, but not a loop."""
    picked = set(selection.picked)
    cards = {one.name: one for one in colouring.groups if not picked or picked == set(one.members)}
    if selection.search and cards and (found := in_text(selection.search)):
        uses, rows = found
        names = colouring.names_of(uses, rows) if colouring.names_of else [u.source for u in uses]
        if not picked:  # a group may have no use on the map
            cards |= {name: Group(name, []) for name in names if name not in cards}
        listed = {row: cards[one] for one in cards for row, name in enumerate(names) if name == one}
        if listed:
            return uses, listed
    wanted = set(selection.rows)
    listed = {row: group for row, group in colouring.group_of.items() if row in wanted}
    return selection.point_set.items, listed
