"""The concordance under the map. It follows the selection and the search."""

import dataclasses
import math

import streamlit as st

from c2v.explore import kwic
from c2v.explore.kwic import Order
from c2v.readers.tables import write_csv
from c2v.ui import inputs
from c2v.ui.explore import lines
from c2v.ui.explore.colouring import Colouring
from c2v.ui.explore.selection import Selection

_LINES_A_PAGE = 25
_ORDERS = {
    "By sense": Order.SENSE,
    "By left word": Order.LEFT,
    "By right word": Order.RIGHT,
    "As in the text": Order.TEXT,
}


def draw(selection: Selection, colouring: Colouring) -> None:
    """Draw the selected points that are uses, a page at a time."""
    items = selection.point_set.items
    group_of = colouring.group_of
    wanted = set(selection.rows)
    with st.container(horizontal=True, vertical_alignment="center"):
        heading = st.container(width="stretch")
        name = inputs.tabs("Sort", _ORDERS, "sort")
        by_sense = (index for index in group_of if index in wanted)
        rows = kwic.in_order(items, by_sense, _ORDERS[name])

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
    heading.markdown(f"**Concordance** · {len(rows):,} line{'s' * (len(rows) != 1)}")
    table_place = st.container()
    page = 1
    if len(rows) > _LINES_A_PAGE:  # its key sends other lines back to their first page
        page = st.pagination(math.ceil(len(rows) / _LINES_A_PAGE), key=f"page_{hash(tuple(rows))}")
    with table_place:
        visible = rows[(page - 1) * _LINES_A_PAGE : page * _LINES_A_PAGE]
        lines.draw(items, visible, "lines", group_of, on_click=selection.open)
