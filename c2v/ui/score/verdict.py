"""Ranked words as Candidates and Substitutes show them: the winner in its sentence, then all."""

import math
from collections.abc import Sequence

import streamlit as st

from c2v.api import NO_WORD, Model
from c2v.results import Candidate, Results
from c2v.text import blanks, writing
from c2v.ui import ranking, show, words

_ROWS = 10
_TENTHS = 1000  # of a per cent, in the whole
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
    ranking.draw(list(rows), f"{key}_ranking")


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


def table(ranked: Results[Candidate]) -> None:
    """Draw every number of every word, folded away."""
    rows = ranked.to_dicts()
    for row in rows:
        row["known"] = "yes" if row["known"] else "no"
        row["estimated"] = "yes" if row["estimated"] else "no"
    if not any(candidate.estimated for candidate in ranked):
        rows = [{name: row[name] for name in row if name != "estimated"} for row in rows]
    with st.expander("All the numbers"):
        show.table(rows, score="%.3g", cosine="%.3f", probability="%.3g", rank="localized")
        st.caption(_COLUMNS)
