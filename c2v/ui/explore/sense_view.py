"""Explore's senses of a word: a card for each, on a map of the word's uses."""

import dataclasses
import functools

import streamlit as st

from c2v.api import Model
from c2v.errors import MAX_MAP_POINTS, C2VError
from c2v.explore import clustering, points, projection, search
from c2v.explore.cards import Senses
from c2v.explore.passages import Passages
from c2v.explore.points import PointSet
from c2v.readers import notices
from c2v.ui import background, box, chosen, held, inputs, show
from c2v.ui.explore import label_files, map_view, texts
from c2v.ui.explore.colouring import Colouring, grouped
from c2v.ui.explore.concordance import Found
from c2v.ui.explore.labelling import Labelling
from c2v.ui.memo import Memo

EXAMPLES = ("bank", "spring", "charge", "mouse", "plant")
LIMITS = (500, 2_000, 5_000, MAX_MAP_POINTS)
_TOO_FEW = 8  # uses to tell senses apart by
_MAP_FEATURES = 24
_point_sets: Memo[PointSet] = Memo(16)
_views: Memo[map_view.View] = Memo(8)
_found: Memo[Found] = Memo(4)


def draw(model: Model, kind: texts.TextChoice, by_baseline: bool) -> None:
    """Draw the senses of a typed word in a text."""
    left, right = st.columns(2, vertical_alignment="center")
    with left:
        typed = word_box(EXAMPLES)
    buttons = right.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    with buttons:
        about = "Count banks, banked and banking as uses of bank."
        inflected = inputs.toggle("Inflected forms", "forms", True, help=about)
    limit = chosen.link("limit", LIMITS[0], LIMITS.__contains__)
    with st.container(gap="xsmall"):  # so that notes and progress bars move nothing below
        passages = texts.passages(model, kind)
        view = find(model, passages, typed, inflected, limit, by_baseline)
    if view is None:
        return
    labelling = Labelling(view)
    with buttons:
        labelling.draw_buttons()
    colourings = labelling.colourings()
    colourings["source"] = Colouring(grouped(points.sources(view.point_set)))
    map_view.draw(
        view,
        colourings,
        note="Uses lie together if the same words could replace them, in sentences on one topic.",
        headline=_headline(view, len(colourings["sense"].groups)),
        for_selection=labelling.draw_box,
        more_settings=_limit_choice,
        in_text=functools.partial(_in_text, view, passages, inflected),
    )
    label_files.draw(typed, labelling.words)
    texts.credit(kind)


def word_box(examples: tuple[str, ...]) -> str:
    """Draw the box for the word. The next word gets as many senses as its own uses suggest."""
    with st.container(horizontal=True, vertical_alignment="center"):
        typed = box.draw("Word", "word", examples[0], live=False, width=170).strip()
        inputs.examples(examples, "word")
    if held.swap("sensed", typed) != typed:
        chosen.put(clusters=None)
    return typed


def find(
    model: Model, passages: Passages, word: str, inflected: bool, limit: int, by_baseline: bool
) -> map_view.View | None:
    """Return a word's uses with their senses, or None if the text is still being read."""
    key = (model.fingerprint, passages.digest, word, inflected, limit)
    try:
        with show.progress("Reading its uses") as update, notices.collected():
            point_set = _point_sets.get(
                key,
                lambda: points.uses_of(model, word, passages, limit, update, inflected=inflected),
            )
    except C2VError:
        if not background.awaited():
            raise
        st.info(show.plain(f'No everyday sentence has "{word}". The speeches will be here soon.'))
        return None
    texts.fillers(passages, word)
    written = model.codec.words(point_set.uses[0].word)
    show.unknown_words(model, written, "Its contexts still form a map, since they never read it.")
    count = chosen.link("clusters", 0, lambda count: 0 <= count <= clustering.MAX_CLUSTERS)

    def induce() -> map_view.View:
        view = map_view.in_space(point_set, model, by_baseline)
        with show.progress("Finding its senses") as update:
            senses = Senses(view.model, view.point_set, count, update)
        apart = clustering.centred(senses.rows, senses.rows)
        features = projection.pca(apart, _MAP_FEATURES, apart[clustering.sample_of(len(apart))])
        return map_view.View(
            dataclasses.replace(view.point_set, features=features), view.model, senses
        )

    return _views.get((*key, by_baseline, count), induce)


def _in_text(view: map_view.View, passages: Passages, inflected: bool, sought: str) -> Found:
    """Read every use whose sentence holds a search, if the map has only a sample of the uses."""

    def read() -> Found:
        assert view.senses and view.word
        text = passages.cut_by(view.model.codec.tokeniser)
        uses = search.uses_near(text, view.word, inflected, sought)
        with show.progress("Reading the uses that match") as update:
            return (uses, view.senses.read(uses, update)) if uses else None

    is_sample = len(view.point_set.items) < view.point_set.total
    return _found.get((view.point_set.digest, passages.digest, sought), read) if is_sample else None


def _headline(view: map_view.View, senses: int) -> str:
    point_set = view.point_set
    word = f"**{show.plain(view.model.codec.spelt(point_set.groups[0]))}**"
    shown = len(point_set.items)
    sample = f"{shown:,} of " if shown < point_set.total else ""
    uses = f"{sample}its {point_set.total:,} use{'s' * (point_set.total > 1)}"
    if chosen.get("clusters", 0):
        return f"{word}: {uses}, in {senses} group{'s' * (senses > 1)}."
    if shown < _TOO_FEW:
        return f"{word} is too rare here to tell senses apart by {uses}."
    if senses == 1:
        return f"{word} seems to have one sense in {uses} here."
    return f"{word} seems to have {senses} senses in {uses} here."


def _limit_choice() -> None:
    inputs.one_of("Most uses shown", LIMITS, "limit", format_func="{:,}".format)
