"""A card for each group on the map. It is the legend, and a click on it selects its points."""

from collections.abc import Callable, Sequence, Set
from typing import Any

from c2v.api import Model
from c2v.explore.cards import distinct_sentences
from c2v.explore.passages import TYPED, Use
from c2v.explore.points import Item
from c2v.ui import charts, components
from c2v.ui.explore.colouring import NO_GROUP, Colouring, Group

MAX_NAME = 60
_REACH = 110  # characters on each side of the word
_WORDS = 10


def draw(
    model: Model,
    items: Sequence[Item],
    colouring: Colouring,
    selected: Set[int],
    on_select: Callable[[Sequence[int]], object],
) -> None:
    """Draw the cards. A second click on one clears the selection."""

    def card(group: Group) -> dict[str, Any]:
        found = [index for index in group.members if not _is_typed(items[index])]
        words = [item for index in found if isinstance(item := items[index], str)]
        examples = [items[index] for index in distinct_sentences(items, found)]
        share = len(group.members) / len(items)
        return {
            "name": group.name,
            "colour": group.colour,
            "share": charts.percent(share) if share < 0.01 else f"{share:.0%}",
            "count": len(group.members) if colouring.are_senses else None,
            "note": group.note or ", ".join(map(model.codec.spelt, words[:_WORDS])),
            "sentences": [use.clipped(_REACH) for use in examples if isinstance(use, Use)],
            "chosen": selected == set(group.members),
            "editable": bool(colouring.rename) and group.name != NO_GROUP,
        }

    # By place and name, so that a click on cards that have just changed takes no other.
    groups = {(place, group.name): group for place, group in enumerate(colouring.groups)}

    def clicked(event: dict[str, Any]) -> None:
        if group := groups.get((event["place"], event["name"])):
            on_select([] if selected == set(group.members) else group.members)

    def renamed(message: dict[str, Any]) -> None:
        group = groups.get((message["place"], message["name"]))
        if group and colouring.rename:
            colouring.rename(group.name, " ".join(message["renamed"].split())[:MAX_NAME])

    data = {"cards": list(map(card, colouring.groups)), "maxName": MAX_NAME}
    components.mount(__file__, "cards", data, clicked, renamed)


def _is_typed(item: Item) -> bool:
    return isinstance(item, Use) and item.source == TYPED
