"""What the page says about one point, or about a sentence that was dropped in."""

from typing import NamedTuple

import numpy as np
import streamlit as st

from c2v.api import Model
from c2v.errors import C2VError
from c2v.explore import points, search, senses
from c2v.explore.index import Vectors, nearest
from c2v.explore.passages import TYPED, Passages, Use
from c2v.explore.points import Item, PointSet
from c2v.text import blanks
from c2v.ui import inputs, show
from c2v.ui.explore import lines
from c2v.ui.explore.colouring import NO_GROUP, Colouring
from c2v.ui.explore.selection import NEIGHBOURS, Selection

_DROPPED_NEIGHBOURS = 3
_REACH = 400
_IN_SOURCE = ("file", "folder")


class Dropped(NamedTuple):
    use: Use
    vector: Vectors  # its context
    features: Vectors  # one row; among a word's uses, its evidence
    place: Vectors


def neighbours(point_set: PointSet, index: int) -> dict[int, float]:
    """A point's nearest words and nearest contexts, with their cosines.

    Each kind has its own few, since a context is nearer to any other than to a word.
    """
    return _nearest(point_set, point_set.vectors[index], NEIGHBOURS, but=index)


def of_point(model: Model, selection: Selection, index: int, colouring: Colouring) -> None:
    """Draw a point, its group, and its nearest words and contexts."""
    point_set = selection.point_set
    item = point_set.items[index]
    st.markdown(markdown_of(model, item))
    if isinstance(item, Use) and item.source != TYPED:
        sense = f"Sense: {colouring.group_of[index].name}. " if colouring.are_senses else ""
        known = {"source": item.source, **item.about}
        facts = [f"{name}: {text[:80]}" for name, text in known.items() if name not in _IN_SOURCE]
        st.caption(show.plain(sense + " · ".join(facts)))
    _words(model, point_set.vectors[index], but=item)
    _contexts(selection, neighbours(point_set, index), colouring, "neighbours")


def dropped_use(model: Model, typed: str, word: str | None) -> Use:
    """Read a dropped-in sentence. Among the uses of a word, that word needs no brackets."""
    if word and not blanks.has_slot(typed):
        sentence = Passages([(TYPED, typed)], tokeniser=model.codec.tokeniser)
        found, _ = search.find(sentence, word, inflected=True)
        if not len(found):
            raise C2VError(f'Use "{word}" in the sentence, or put {inputs.BLANKS} in its place.')
        return sentence.uses(found[:1])[0]
    return Use.typed(typed)


def of_dropped(model: Model, selection: Selection, dropped: Dropped, colouring: Colouring) -> None:
    """Draw what a dropped-in sentence is nearest to, and among a word's uses, its sense."""
    found = _nearest(selection.point_set, dropped.vector, _DROPPED_NEIGHBOURS)
    st.markdown(f":red[✖] {markdown_of(model, dropped.use)}")
    if colouring.names_of:
        (name,) = colouring.names_of([dropped.use], dropped.features)
        if name == NO_GROUP or max(found.values()) < senses.LEAST_COSINE:
            st.markdown("**No sense fits.** It is unlike the uses of each.")
        else:
            st.markdown(f"Sense: **{show.plain(name)}**, whose uses it is most like as a whole.")
    else:
        _words(model, dropped.vector)
    if selection.focus is None:
        _contexts(selection, found, colouring, "dropped_lines", heading=False)


def _nearest(
    point_set: PointSet, vector: Vectors, count: int, but: int | None = None
) -> dict[int, float]:
    is_word = np.array([isinstance(item, str) for item in point_set.items])
    found: dict[int, float] = {}
    for kind in (is_word, ~is_word):
        rows = np.setdiff1d(np.flatnonzero(kind), [] if but is None else [but]).astype(np.int64)
        places, cosines = nearest(point_set.vectors[rows], vector, count)
        found.update(zip(rows[places].tolist(), cosines, strict=True))
    return found


def markdown_of(model: Model, item: Item) -> str:
    if isinstance(item, str):
        return f"**{show.plain(model.codec.spelt(item))}**"
    before, word, after = item.clipped(_REACH)
    gaps = [" " if side.isspace() else "" for side in (before[-1:], after[:1])]
    bold = f":blue[**{show.plain(word or inputs.BLANK)}**]"
    return f"{show.plain(before)}{gaps[0]}{bold}{gaps[1]}{show.plain(after)}"


def _words(model: Model, vector: Vectors, but: Item | None = None) -> None:
    """List the nearest of all the common words, whether or not they are on the map."""
    found = points.nearest_words(model, vector, NEIGHBOURS + 1)
    near = [pair for pair in found if pair[0] != but][:NEIGHBOURS]
    listed = (f"**{show.plain(model.codec.spelt(word))}** {cosine:.2f}" for word, cosine in near)
    st.caption("Nearest words. Each number is a cosine: 1 is alike, and 0 is unrelated.")
    st.markdown(" · ".join(listed))


def _contexts(
    selection: Selection,
    found: dict[int, float],
    colouring: Colouring,
    key: str,
    heading: bool = True,
) -> None:
    items = selection.point_set.items
    cosines = {row: f"{cosine:.2f}" for row, cosine in found.items() if isinstance(items[row], Use)}
    if not cosines:
        return
    if heading:
        st.caption("Nearest contexts")
    group_of = colouring.group_of
    lines.draw(items, [*cosines], key, group_of, cosines, selection.open, True)
