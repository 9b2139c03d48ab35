"""Ranked words as Candidates and Substitutes show them: the winner in its sentence, then all."""

import math
from collections.abc import Sequence

import streamlit as st

from c2v.api import NO_WORD, Model
from c2v.errors import quoted
from c2v.inference.engine import Trial
from c2v.results import Candidate, Results
from c2v.settings import Method
from c2v.text import blanks, writing
from c2v.text.tokens import is_word
from c2v.ui import ranking, show, words

_ROWS = 10
_TENTHS = 1000  # of a per cent, in the whole
_LEFT_OUT = 20  # the words nearest the blank. Each costs two passes over the sentence
_SLOTS_FOR_A_TOKEN = 25  # so context2vec shades up to 100 tokens, and the slower BERT 12
_EXACT_TOKENS = 10  # a longer sentence is judged roughly, in under half the time
_LEAST_LEAD = 0.01  # that gets a full shade
_SHADING = (
    "Each word near the blank was left out in turn. The stronger its colour, the more it does "
    "to put {} ahead of {}."
)
_COLUMNS = (
    "**score** orders the list. **cosine** is how near the word's vector lies to the context's, "
    "up to 1. **probability** is its chance among all the words that the model knows, and "
    "**rank** its place among them, where 1 is the best."
)


def winner(model: Model, typed: str, word: str, key: str, as_typed: bool = False) -> None:
    """Draw the text with this word in its one slot."""
    spellings = None if as_typed else model.vocab.spellings
    written = "∅" if word == NO_WORD else word
    (edit,) = writing.insertions(model.codec.parse(typed), [written], spellings)
    before = blanks.unescape(typed[: edit.start])
    text = before + edit.text + blanks.unescape(typed[edit.end :])
    start = len(before) + len(edit.text) - len(edit.text.lstrip())
    end = len(before) + len(edit.text.rstrip())
    words.draw(text, [words.Word(start, end, kind="answer")], f"{key}_winner")


def shares(labels: Sequence[str], log_weights: Sequence[float], key: str) -> None:
    """Draw each label's share of the weight, best first. The shares that are shown add up."""
    weights = [math.exp(log - max(log_weights)) for log in log_weights]
    if len(labels) > _ROWS:
        labels = [*labels[: _ROWS - 1], f"({len(labels) - _ROWS + 1:,} others)"]
        weights = [*weights[: _ROWS - 1], sum(weights[_ROWS - 1 :])]
    rows = map(ranking.Row, labels, weights, percentages(weights))
    ranking.draw(list(rows), f"{key}_ranking", full=sum(weights))


def scores(labels: Sequence[str], values: Sequence[float], key: str) -> None:
    """Draw scores that are no probabilities, such as cosines, as they are."""
    pairs = zip(labels[:_ROWS], values, strict=False)
    rows = [ranking.Row(label, value, f"{value:.3f}") for label, value in pairs]
    ranking.draw(rows, f"{key}_ranking")


def percentages(weights: Sequence[float]) -> list[str]:
    """Each weight's share to a tenth of a per cent, rounded so that they make exactly 100."""
    exact = [_TENTHS * weight / sum(weights) for weight in weights]
    tenths = list(map(math.floor, exact))
    most_lost = sorted(range(len(exact)), key=lambda index: tenths[index] - exact[index])
    for index in most_lost[: _TENTHS - sum(tenths)]:
        tenths[index] += 1
    return [f"{count / 10:.1f}%" if count else "<0.1%" for count in tenths]


def deciding_words(model: Model, typed: str, rivals: list[str], method: str, key: str) -> None:
    """Shade each word of the text by how much of its lead the first of two rivals owes to it."""

    def shade() -> tuple[str, list[str], list[words.Word]]:
        return typed, rivals, _shades(model, typed, rivals, method)

    text, pair, marks = show.steady(f"deciding {key}", shade)  # too slow for every key
    if marks:
        st.subheader("Which words decided", anchor=False)
        words.draw(text, marks, f"{key}_deciding")
        st.caption(show.plain(_SHADING.format(*map(quoted, pair))))


def _shades(model: Model, typed: str, rivals: list[str], method: str) -> list[words.Word]:
    text = model.codec.parse(typed)
    (slot,) = model.with_neighbours(text, [text.only_slot()])
    read, blank = slot.query
    if len(read) * _SLOTS_FOR_A_TOKEN > model.engine.max_slots:
        return []
    places = [place for place, word in enumerate(read) if is_word(word)]
    places = sorted(places, key=lambda place: abs(place - blank))[:_LEFT_OUT]
    phrases = [() if rival == NO_WORD else model.codec.words(rival) for rival in rivals]
    trials = [Trial([*read[:p], *read[p + 1 :]], [blank - (p < blank)], phrases) for p in places]
    lead, *without = _leads(model, [Trial(read, [blank], phrases), *trials], method)
    losses = [max(lead - rest, 0) for rest in without]
    full = max(lead, _LEAST_LEAD, *losses)

    marks = [words.Word(slot.start, slot.end, " / ".join(rivals), "chosen")]
    for place, loss in zip(places, losses, strict=True):
        _, start, end = slot.sentence.tokens[place]
        marks.append(words.Word(start, end, shade=loss / full))
    return sorted(marks)


def _leads(model: Model, trials: list[Trial], method: str) -> list[float]:
    """Return by how much each trial's first candidate beats its second."""
    engine = model.engine_for(method)
    reach = engine.reach if method == Method.SENTENCE else 0
    rough = len(trials[0].words) > _EXACT_TOKENS
    found = engine.in_place(
        trials, reach, rough=rough, on_progress=lambda _: show.stop_if_abandoned()
    )
    totals = (fits.own + fits.neighbours for fits in found)
    return [float(first - second) for first, second in totals]


def table(ranked: Results[Candidate], key: str) -> None:
    """Draw every number of every word, in a fold that costs nothing until it is opened."""
    fold = st.expander("All the numbers", key=f"{key}_numbers", on_change="rerun")
    if not fold.open:
        return
    rows = ranked.to_dicts()
    for row in rows:
        row["known"] = "yes" if row["known"] else "no"
        row["estimated"] = "yes" if row["estimated"] else "no"
    if not any(candidate.estimated for candidate in ranked):
        rows = [{name: row[name] for name in row if name != "estimated"} for row in rows]
    with fold:
        show.table(rows, score="%.3g", cosine="%.3f", probability="%.3g", rank="localized")
        st.caption(_COLUMNS)
