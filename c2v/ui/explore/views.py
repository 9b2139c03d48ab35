"""Two of Explore's views: what lies around a blank, and around a word."""

from collections.abc import Callable, Iterable

import streamlit as st

from c2v.api import Model
from c2v.errors import C2VError, quoted
from c2v.explore import points
from c2v.explore.points import PointSet
from c2v.readers.choices import split_candidates
from c2v.ui import box, charts, chosen, inputs, own_examples, show
from c2v.ui.explore import map_view, texts
from c2v.ui.explore.colouring import Colouring, grouped
from c2v.ui.memo import Memo

AROUND_A_BLANK = "Around a blank"
NEIGHBOURHOOD = "Words"  # the view that the atlas leads to, which has no tab
AROUND = """We sat on the ___ of the river.
She went to the ___ for a loan.
They built a ___ across the river."""
WORDS = "bank, river, money"
_MAX_QUERIES = len(charts.COLOURS)
_NEAR = 60  # contexts of each sentence: enough for clusters to form
_FAULTS_NAMED = 5
_point_sets: Memo[PointSet] = Memo(24)


def around(model: Model, kind: texts.TextChoice, by_baseline: bool) -> None:
    """Draw typed sentences among their nearest words and their nearest real contexts."""
    example = AROUND
    if own := own_examples.in_place_of(AROUND, model):
        example = "\n".join(probe.question(inputs.BLANK) for probe in own)
    opening = chosen.link(chosen.SENTENCE, "") or example
    left, right = st.columns(2)
    with left:
        typed = box.draw(
            "Sentences with one blank, one a line", "around", opening, live=False, rows=3
        )

    def check(line: str) -> None:
        model.codec.parse_known(line).only_slot()

    with right:
        show.hint(
            f"One sentence a line, with {inputs.BLANKS} for its blank. Press Ctrl and Enter to "
            "draw the words that could fill each blank, and the places in the text most like it."
        )
        lines = _usable((line.strip() for line in typed.split("\n")), check)
    with st.container(gap="xsmall"):
        index = texts.index(model, kind)
        for line in lines:
            if any(map(str.isalnum, line)):
                texts.fillers(index.passages, line)
    key = (model.fingerprint, index.passages.digest, *lines)
    point_set = _point_sets.get(key, lambda: points.around(model, lines, index, contexts=_NEAR))
    colourings = {
        "sentence": Colouring(grouped(point_set.groups)),
        "source": Colouring(grouped(points.sources(point_set))),
    }
    note = (
        f"The words are the nearest of the {points.COMMON_WORDS:,} commonest, and each context is "
        "drawn among the words that fit it best."
    )
    if index.sampled:
        note += f" An even sample of {len(index.tokens):,} of the text's contexts was searched."
    headline = "Each sentence, with its nearest words and its nearest real contexts."
    map_view.draw(map_view.in_space(point_set, model, by_baseline), colourings, headline, note)
    texts.credit(kind)


def words(model: Model, by_baseline: bool) -> None:
    """Draw typed words among their nearest words."""
    own = own_examples.in_place_of(AROUND, model)
    example = ", ".join(probe.true_word for probe in own) or WORDS
    left, right = st.columns(2)
    with left:
        typed = box.draw("Words, separated by commas", "words", example, live=False, labelled=True)
    with right:
        count = inputs.number("Neighbours of each", (5, 300), 30, "count")
    with st.container():
        asked = _usable(split_candidates(typed), model.codec.word)
    key = (model.fingerprint, count, *asked)
    point_set = _point_sets.get(key, lambda: points.neighbourhood(model, asked, count))
    colourings = {"word": Colouring(grouped(point_set.groups))}
    headline = "Each word, with the words that fit the same contexts."
    map_view.draw(map_view.in_space(point_set, model, by_baseline), colourings, headline)


def _usable(typed: Iterable[str], check: Callable[[str], object]) -> list[str]:
    """Return the queries that pass a check, and name the others. If none does, raise why."""
    queries: list[str] = []
    faults = {}
    for query in dict.fromkeys(filter(None, typed)):
        if len(queries) == _MAX_QUERIES:
            st.info(f"The map shows the first {_MAX_QUERIES}, one in each colour.")
            break
        try:
            check(query)
            queries.append(query)
        except C2VError as error:
            named = quoted(query)
            faults[query] = str(error) if named in str(error) else f"{named}: {error}"
        show.stop_if_abandoned()
    notes = list(faults.values())[:_FAULTS_NAMED]
    if len(faults) > len(notes):
        notes.append(f"{len(faults) - len(notes):,} more were left out.")
    if notes and not queries:
        raise C2VError(" ".join(notes))
    if notes:
        st.info(show.plain(f"{' '.join(notes)} The map shows the rest."))
    return queries
