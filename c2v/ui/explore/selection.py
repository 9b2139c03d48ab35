"""What a visitor has picked out on a map. One rule holds for all of it.

A loop or a card selects, and a search narrows that. A click on a point or a line only opens it, and
a dropped-in sentence only adds its verdict. A new question starts afresh.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from c2v.explore import kwic
from c2v.explore.points import PointSet
from c2v.ui import box, chosen, held

NEIGHBOURS = 8


@dataclass(frozen=True)
class Selection:
    point_set: PointSet
    picked: list[int]  # on the map or by a card
    search: str
    rows: list[int]  # the picked points, or all, that match the search
    focus: int | None  # the point that is open

    @property
    def is_narrowed(self) -> bool:
        return bool(self.picked or self.search)

    @property
    def marked(self) -> list[int]:
        """The selected points, or without any, the open one."""
        return self.rows if self.is_narrowed else [] if self.focus is None else [self.focus]

    def pick(self, rows: Sequence[int], focus: int | None = None) -> None:
        """Select these points, for as long as the map has the same ones in any layout or space."""
        held.put("selection", (sorted(set(rows)), focus), of=self.point_set.items)

    def open(self, row: int | None) -> None:
        self.pick(self.picked, row)

    def on_map(self, rows: Sequence[int]) -> None:
        """Take a click, which has one point or none, or a loop."""
        if len(rows) == 1:
            self.open(rows[0])
        else:
            self.pick(rows)

    def clear(self) -> None:
        self.pick([])
        chosen.put(search=None)


def draw(point_set: PointSet) -> Selection:
    """Draw the search box, and return the selection."""
    picked, focus = held.get("selection", (list[int](), None), of=point_set.items)
    question = set(point_set.groups)
    if held.swap("question", question) != question:
        chosen.put(search=None, dropped=None)

    placeholder = "Search for whole words"
    search = box.draw("Search", "search", placeholder=placeholder, icon="search", width=230).strip()
    rows = kwic.matching(point_set.items, picked or range(len(point_set.items)), search)
    return Selection(point_set, picked, search, rows, focus)
