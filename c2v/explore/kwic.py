"""A concordance: each use on a line, with its word in the centre (key word in context)."""

import functools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from c2v.errors import check_choice
from c2v.explore.cards import SenseCard
from c2v.explore.passages import Use
from c2v.explore.points import Item, PointSet
from c2v.explore.search import ANY, folded, terms
from c2v.results import Results
from c2v.text.tokeniser import LATEST, is_word

_SORTED_CHARACTERS = 40  # on each side; words further off hardly ever decide the order


class Order(StrEnum):
    SENSE = "sense"
    LEFT = "left"
    RIGHT = "right"
    TEXT = "text"


@dataclass(frozen=True)
class Line:
    left: str
    word: str
    right: str
    sense: str
    source: str


def concordance(
    uses: PointSet, cards: Sequence[SenseCard] = (), sort: str = "sense", search: str = ""
) -> Results[Line]:
    """A line for each use whose sentence holds the words of `search`.

    `sort` is by "sense", by the words to the "left" or the "right", or as in the "text".
    """
    check_choice("sort", sort, [*Order])
    sense_of = {index: card.name for card in cards for index in card.members}
    by_sense = dict.fromkeys([*sense_of, *range(len(uses.items))])
    rows = in_order(uses.items, matching(uses.items, by_sense, search), Order(sort))
    return Results(line_of(uses.items[index], sense_of.get(index, "")) for index in rows)


def line_of(item: Item, sense: str) -> Line:
    """A use as a line. A word alone has nothing on either side."""
    if isinstance(item, str):
        return Line("", item, "", sense, "")
    left = " ".join(item.before.split())
    right = " ".join(item.after.split())
    return Line(left, item.word, right, sense, item.source)


def in_order(items: Sequence[Item], by_sense: Iterable[int], order: Order) -> list[int]:
    """Sort the rows that are uses, which come in the order of their senses."""
    uses = {index: use for index in by_sense if isinstance(use := items[index], Use)}
    if order == Order.LEFT:
        return sorted(uses, key=lambda i: _words(uses[i].before[-_SORTED_CHARACTERS:])[::-1])
    if order == Order.RIGHT:
        return sorted(uses, key=lambda i: _words(uses[i].after[:_SORTED_CHARACTERS]))
    return sorted(uses) if order == Order.TEXT else list(uses)


def matching(items: Sequence[Item], rows: Iterable[int], search: str) -> list[int]:
    """The rows that hold the search as whole words, in a row. A `*` stands for any ending."""
    wanted = [re.escape(term).replace(re.escape(ANY), r"\S*") for term in terms(search)]
    if not wanted:
        return list(rows)
    pattern = re.compile(f" {' (?:- )?'.join(wanted)} ")  # a hyphen counts as a space
    return [index for index in rows if pattern.search(_searched(items[index]))]


@functools.lru_cache(maxsize=2**15)
def _searched(item: Item) -> str:
    """Its folded tokens, with a space on both sides of each. It is for matching, never shown."""
    text = item if isinstance(item, str) else item.before + item.word + item.after
    return folded(f" {' '.join(LATEST.words(text))} ")


def _words(text: str) -> list[str]:
    return list(filter(is_word, LATEST.words(text)))
