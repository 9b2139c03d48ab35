"""Contexts as a concordance: the word in a centre column, which is never cut off."""

from collections.abc import Callable, Mapping, Sequence

from c2v.explore.passages import Use
from c2v.explore.points import Item
from c2v.ui import components, inputs
from c2v.ui.explore.colouring import Group

_REACH = 300  # characters on each side: more than any screen shows


def draw(
    items: Sequence[Item],
    rows: Sequence[int],
    key: str,
    group_of: Mapping[int, Group] | None = None,
    notes: Mapping[int, str] | None = None,
    on_click: Callable[[int], object] | None = None,
    brief: bool = False,
) -> None:
    """Draw those rows that are uses. `brief` lines leave out the group's name and the source."""
    lines = []
    for index in rows:
        if isinstance(use := items[index], Use):
            left, word, right = use.clipped(_REACH)
            group = group_of[index] if group_of else None
            line = {"index": index, "left": left, "word": word or inputs.BLANK, "right": right}
            line["colour"] = group.colour if group else "transparent"
            line["group"] = group.name if group else ""
            line["note"] = notes[index] if notes else use.source
            lines.append(line)

    def clicked(index: int) -> None:
        if on_click and index in rows:
            on_click(index)

    data = {"lines": lines, "brief": brief or not group_of, "clickable": bool(on_click)}
    components.mount(__file__, key, data, clicked)
