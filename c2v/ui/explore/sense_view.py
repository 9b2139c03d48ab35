"""Explore's senses of a word: a card for each, on a map of the word's uses."""

import dataclasses

import streamlit as st

from c2v.api import Model
from c2v.errors import MAX_MAP_POINTS, C2VError
from c2v.explore import cards, points
from c2v.explore.cards import SenseCard
from c2v.explore.clustering import MAX_CLUSTERS
from c2v.explore.points import PointSet
from c2v.ui import background, box, chosen, inputs, show
from c2v.ui.explore import label_store, map_view, texts
from c2v.ui.explore.colouring import Colouring, Group, coloured, grouped
from c2v.ui.explore.labelling import Labelling
from c2v.ui.memo import Memo

EXAMPLES = ("bank", "spring", "charge", "mouse", "plant")
LIMITS = (500, 2_000, 5_000, MAX_MAP_POINTS)
_AUTOMATIC = "automatic"
_TOO_FEW = 8  # uses to tell senses apart by
_point_sets: Memo[PointSet] = Memo(16)
_senses: Memo[tuple[list[SenseCard], PointSet]] = Memo(16)


def draw(model: Model, kind: texts.TextChoice, by_baseline: bool) -> None:
    """Draw the senses of a typed word in a text."""
    typed, inflected, count = _controls()
    with st.container(gap="xsmall"):  # so that notes and progress bars move nothing below
        point_set = _uses(model, kind, typed, inflected)
        if point_set is None:
            return
        word = point_set.groups[0]
        show.unknown_words(
            model, [word], "Its contexts still form a map, since they never read it."
        )
        view = map_view.in_space(point_set, model, by_baseline)
        found, with_features = _induced(view, count)
    view = map_view.View(with_features, view.model, word)
    labelling = Labelling(view, word)

    def group(card: SenseCard) -> Group:
        name = labelling.name_of(card.members)
        return Group(name or card.name, card.members, note=f"Like: {card.name}" if name else "")

    by_sense = coloured([group(card) for card in found])
    colourings = {"sense": Colouring(by_sense, are_senses=True, rename=labelling.rename_sense)}
    colourings |= labelling.colourings()
    colourings["source"] = Colouring(grouped(points.sources(point_set)))
    map_view.draw(
        view,
        colourings,
        note="Uses lie together if the same words could replace them, in sentences on one topic.",
        headline=_headline(model, point_set, len(found), count),
        for_selection=labelling.draw_box,
        more_settings=_limit_choice,
    )
    labelling.draw_files()
    texts.credit(kind)


def keep_labels() -> None:
    """Send the browser any new labels, and say if it will not keep them."""
    store = label_store.of_visitor()
    store.sync()
    if store.is_unsaved:
        st.toast("This browser will not keep your labels. Download them before you leave.")


def _controls() -> tuple[str, bool, int | None]:
    left, right = st.columns(2, vertical_alignment="center")
    with left, st.container(horizontal=True, vertical_alignment="center"):
        word = box.draw("Word", "word", EXAMPLES[0], live=False, width=170)
        inputs.examples(EXAMPLES, "word")
    with right, st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Senses", width="content")
        count = inputs.one_of(
            "Number of senses",
            [_AUTOMATIC, *map(str, range(1, MAX_CLUSTERS + 1))],
            "clusters",
            label_visibility="collapsed",
            width=140,
        )
        about = "Count banks, banked and banking as uses of bank."
        inflected = inputs.toggle("Inflected forms", "forms", True, help=about)
    return word, inflected, None if count == _AUTOMATIC else int(count)


def _uses(model: Model, kind: texts.TextChoice, typed: str, inflected: bool) -> PointSet | None:
    """Return the word's uses, or None if they can only be in a text that is still being read."""
    passages = texts.passages(model, kind)
    word = typed.strip() if typed.strip() in passages.lexicon else points.one_word(model, typed)
    limit = chosen.link("limit", LIMITS[0], LIMITS.__contains__)
    key = (model.fingerprint, passages.digest, word, inflected, limit)
    try:
        with show.progress("Reading its uses") as update:
            return _point_sets.get(
                key,
                lambda: points.uses_of(model, word, passages, limit, update, inflected=inflected),
            )
    except C2VError:
        if not background.awaited():
            raise
        st.info(show.plain(f'No everyday sentence has "{word}". The speeches will be here soon.'))
        return None


def _induced(view: map_view.View, count: int | None) -> tuple[list[SenseCard], PointSet]:
    """Return the senses, and the points with the features that set those apart."""

    def induce() -> tuple[list[SenseCard], PointSet]:
        with show.progress("Finding its senses") as update:
            found, features = cards.induce(view.model, view.point_set, count, update)
        return found, dataclasses.replace(view.point_set, features=features)

    return _senses.get((view.model.fingerprint, view.point_set.digest, count), induce)


def _headline(model: Model, point_set: PointSet, senses: int, asked: int | None) -> str:
    word = f"**{show.plain(model.codec.spelt(point_set.groups[0]))}**"
    shown = len(point_set.items)
    sample = f"{shown:,} of " if shown < point_set.total else ""
    uses = f"{sample}its {point_set.total:,} use{'s' * (point_set.total > 1)}"
    if asked:
        return f"{word}: {uses}, in {senses} group{'s' * (senses > 1)}."
    if shown < _TOO_FEW:
        return f"{word} is too rare here to tell senses apart by {uses}."
    if senses == 1:
        return f"{word} seems to have one sense in {uses} here."
    return f"{word} seems to have {senses} senses in {uses} here."


def _limit_choice() -> None:
    inputs.one_of("Most uses shown", LIMITS, "limit", format_func="{:,}".format)
