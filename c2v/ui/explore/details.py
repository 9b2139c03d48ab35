"""What the page says about one point, or about a sentence that was dropped in."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from c2v.api import Model
from c2v.errors import C2VError
from c2v.explore import points, senses
from c2v.explore.index import Vectors, nearest
from c2v.explore.passages import TYPED, Use
from c2v.explore.points import Item, PointSet
from c2v.text import blanks
from c2v.ui import inputs, show
from c2v.ui.explore import lines
from c2v.ui.explore.colouring import Colouring
from c2v.ui.explore.selection import NEIGHBOURS, Selection

_DROPPED_NEIGHBOURS = 3
_REACH = 400


def neighbours(point_set: PointSet, index: int) -> dict[int, float]:
    """A point's nearest words and nearest contexts, with their cosines.

    Each kind has its own few, since a context is nearer to any other than to a word.
    """
    return _nearest(point_set, point_set.vectors[index], NEIGHBOURS, but=index)


def of_point(model: Model, selection: Selection, index: int, colouring: Colouring) -> None:
    """Draw a point, its group, and its nearest words and contexts."""
    point_set = selection.point_set
    item = point_set.items[index]
    st.markdown(_markdown(model, item))
    if isinstance(item, Use) and item.source != TYPED:
        sense = f"Sense: {colouring.group_of[index].name}. " if colouring.are_senses else ""
        st.caption(show.plain(f"{sense}Source: {item.source}"))
    found = neighbours(point_set, index)
    _words(model, point_set, point_set.vectors[index], found)
    _contexts(selection, found, colouring, "neighbours")


def dropped_use(model: Model, typed: str, word: str | None) -> Use:
    """Read a dropped-in sentence. Among the uses of a word, that word needs no brackets."""
    if word and not blanks.has_slot(typed):
        forms = points.forms_of(word)
        for token in model.codec.tokeniser.tokenise(typed):
            if token.word in forms:
                typed = (
                    f"{typed[: token.start]}[{typed[token.start : token.end]}]{typed[token.end :]}"
                )
                break
        else:
            spelt = model.codec.spelt(word)
            raise C2VError(f'Use "{spelt}" in the sentence, or put {inputs.BLANKS} in its place.')
    return Use.typed(typed)


def of_dropped(
    model: Model, selection: Selection, use: Use, vector: Vectors, colouring: Colouring
) -> None:
    """Draw the sense of a dropped-in sentence, and what it is nearest to."""
    point_set = selection.point_set
    found = _nearest(point_set, vector, _DROPPED_NEIGHBOURS)
    st.markdown(f":red[✖] {_markdown(model, use)}")
    if labelled := colouring.labelled:
        (sense,) = senses.spread(vector[None], labelled.vectors, labelled.labels)
        _verdict(sense, "labelled use")
        nearest_use = Use.unmarked(labelled.sentences[sense.neighbour])
        lines.draw([nearest_use], [0], "dropped_lines", notes={0: f"{sense.cosine:.2f}"})
        return
    if colouring.are_senses:
        index, cosine = next(iter(found.items()))
        _verdict(senses.Sense(colouring.group_of[index].name, index, cosine), "use")
    else:
        _words(model, point_set, vector, found)
    _contexts(selection, found, colouring, "dropped_lines", heading=False)


def _verdict(sense: senses.Sense, kind: str) -> None:
    if sense.fits:
        st.markdown(f"Sense: **{show.plain(sense.label)}**, from its nearest {kind}.")
    else:
        st.markdown(f"**No sense fits.** Even its nearest {kind} is unlike it.")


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


def _markdown(model: Model, item: Item) -> str:
    if isinstance(item, str):
        return f"**{show.plain(model.codec.spelt(item))}**"
    before, word, after = item.clipped(_REACH)
    gaps = [" " if side.isspace() else "" for side in (before[-1:], after[:1])]
    bold = f":blue[**{show.plain(word or inputs.BLANK)}**]"
    return f"{show.plain(before)}{gaps[0]}{bold}{gaps[1]}{show.plain(after)}"


def _words(model: Model, point_set: PointSet, vector: Vectors, found: dict[int, float]) -> None:
    """List the nearest words: those on the map, or the model's if the map has none."""
    near: Sequence[tuple[str, float]] = [
        (item, cosine)
        for index, cosine in found.items()
        if isinstance(item := point_set.items[index], str)
    ]
    if not point_set.has_words:
        near = points.nearest_words(model, vector, NEIGHBOURS)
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
    lines.draw(items, [*cosines], key, group_of, cosines, lambda row: selection.pick([row]), True)
