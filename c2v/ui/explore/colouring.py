"""One way of dividing a map's points into groups, each with a colour and a card."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from c2v.explore.index import Vectors
from c2v.explore.passages import Use
from c2v.ui import charts

NO_GROUP = "no label fits"
_OTHERS = "others"

Namer = Callable[[Sequence[Use], Vectors], list[str]]  # from uses and their evidence


@dataclass(frozen=True)
class Group:
    name: str
    members: Sequence[int]  # the most typical first
    note: str = ""
    colour: str = charts.GREY


@dataclass(frozen=True)
class Colouring:
    """The groups cover every point once."""

    groups: list[Group]
    rename: Callable[[str, str], object] | None = None  # from a group's name, to another
    names_of: Namer | None = None  # the groups of any uses of the word, on the map or not

    @property
    def are_senses(self) -> bool:
        """If they are, their names stand on the map, and their shares on the cards."""
        return self.names_of is not None

    @cached_property
    def group_of(self) -> dict[int, Group]:
        """Each point's group, in the order of the cards."""
        return {index: group for group in self.groups for index in group.members}


def grouped(names: Sequence[str], order: Sequence[int] | None = None) -> list[Group]:
    """Group the points by their names, in the order in which those first come."""
    members: dict[str, list[int]] = {}
    for index in range(len(names)) if order is None else order:
        members.setdefault(names[index], []).append(index)
    return coloured([Group(name, indices) for name, indices in members.items()])


def coloured(groups: Sequence[Group]) -> list[Group]:
    """Give the largest groups a colour each. The rest, and points in no group, are grey."""
    named = [group for group in groups if group.name != NO_GROUP]
    by_size = sorted(range(len(named)), key=lambda place: -len(named[place].members))
    largest = sorted(by_size[: len(charts.COLOURS)])
    result = [
        replace(named[place], colour=colour)
        for place, colour in zip(largest, charts.COLOURS, strict=False)
    ]
    if rest := [index for place in by_size[len(largest) :] for index in named[place].members]:
        result.append(Group(_OTHERS, rest))
    return result + [group for group in groups if group.name == NO_GROUP]
