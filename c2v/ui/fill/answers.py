"""The ranked list of answers, in which a click keeps one."""

import streamlit as st

from c2v.errors import quoted
from c2v.ui import charts, ranking, show
from c2v.ui.fill.question import Question


def caption(question: Question) -> str:
    """Say, in Markdown, which ranking the list shows, or why it is not to be trusted."""
    return show.steady(f"{question.key} {question.model.name}", lambda: _caption(question))


def _caption(question: Question) -> str:
    if question.asked is None:
        return "There are none yet. The line under the box says why."
    if question.refusal:
        return show.plain(f"The last answer, for {quoted(question.asked.typed)}")
    if question.is_doubtful():
        return "**No word stands out.** These are only guesses."
    several = len(question.asked.blanks()) > 1 and not question.options.by_cosine(question.model)
    shares = " Shares are among the sentences found." if several else ""
    if any(map(question.model.codec.hinted, question.asked.slots)):
        return "Among the forms that the hint allows."
    return show.plain(question.options.ranking(question.model) + shares)


def draw(question: Question, key: str) -> None:
    """Draw the list. It takes no clicks while that would write over something newly typed."""
    if not (question.asked and question.fillings):
        return
    by_cosine = question.options.by_cosine(question.model)
    rows = []
    for filling in question.fillings:
        label = " · ".join(question.model.codec.listed(question.asked, filling.words))
        value = filling.score if by_cosine else filling.probability or 0
        rows.append(
            ranking.Row(label, value, f"{value:.2f}" if by_cosine else charts.percent(value))
        )

    def keep(index: int) -> None:
        question.write(question.kept(index))

    if question.refusal:
        ranking.draw(rows, f"{key}_answers", colour="gray", chosen=None, full=1)
    else:
        ranking.draw(rows, f"{key}_answers", keep, chosen=question.place, full=1)
    if question.fillings.note:
        st.caption(show.plain(question.fillings.note))
