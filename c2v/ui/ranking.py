"""A ranked list of words with a bar for each, whose rows can be clicked."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from c2v.ui import components


class Row(NamedTuple):
    label: str
    value: float  # gives the bar its length
    note: str  # the value as it is written, such as "41%"


def draw(
    rows: Sequence[Row],
    key: str,
    on_click: Callable[[int], object] | None = None,
    colour: str = "blue",
    chosen: int | None = 0,
    *,
    full: float | None = None,
    small: bool = False,
) -> None:
    """Draw the rows, with the `chosen` one marked. `colour` names one of the theme's colours.

    `full` is the value of a full bar, by default the largest. `small` is for a compact chart.
    """
    labels = [row.label for row in rows]
    longest = full or max((row.value for row in rows), default=0)

    def clicked(label: str) -> None:
        # By its label, so that a click on a list that has just changed never takes another word.
        if on_click and label in labels:
            on_click(labels.index(label))

    bars = [
        row._asdict() | {"length": max(row.value, 0) / longest if longest > 0 else 0}
        for row in rows
    ]
    data = {
        "rows": bars,
        "colour": colour,
        "chosen": chosen,
        "clickable": bool(on_click),
        "small": small,
    }
    components.mount(__file__, key, data, clicked)
