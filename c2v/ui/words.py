"""Running text whose words can be clicked and shaded, which no native element offers."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from c2v.ui import components


class Word(NamedTuple):
    start: int
    end: int
    text: str | None = None  # shown in place of what was typed
    kind: str = ""  # answer or chosen
    hint: str = ""
    shade: float = 0.0  # from 0 to 1


def draw(
    text: str,
    words: Sequence[Word],
    key: str,
    on_click: Callable[[Word], object] | None = None,
    size: str = "large",
) -> None:
    """Draw a text with some of its words marked. They are in order, and do not overlap."""
    pieces = []
    done = 0
    gap = {"kind": "", "hint": "", "shade": 0, "value": None}
    for index, word in enumerate(words):
        shown = text[word.start : word.end] if word.text is None else word.text
        pieces.append(gap | {"text": text[done : word.start]})
        pieces.append(word._asdict() | {"text": shown, "value": index if on_click else None})
        done = word.end
    pieces.append(gap | {"text": text[done:]})

    def clicked(index: int) -> None:
        if on_click and index in range(len(words)):
            on_click(words[index])

    components.mount(__file__, key, {"pieces": pieces, "size": size}, clicked)
