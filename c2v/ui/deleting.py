"""Deleting for good. The question names its object, and one answer deletes that object alone."""

import uuid
from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from c2v.ui import held, show


class _Question(NamedTuple):
    what: str
    delete: Callable[[], object]
    page: str | None
    id: str


def button(label: str, key: str, what: str, delete: Callable[[], object]) -> None:
    """Draw a button that asks whether to delete `what`. The key must be that object's own."""

    def ask() -> None:
        held.put("deleting", _Question(what, delete, st.context.url, uuid.uuid4().hex))

    st.button(label, f"delete_{key}", icon=":material/delete:", on_click=ask)


def dialog() -> None:
    """Draw the open question, if there is one. Leaving its page withdraws it."""
    question: _Question | None = held.get("deleting", None)
    if question and question.page == st.context.url:
        st.dialog("Delete for good?", on_dismiss=_withdraw)(_confirm)(question)
    else:
        _withdraw()


@show.errors(stop=False)
def _confirm(question: _Question) -> None:
    st.markdown(show.plain(f"{question.what} will be gone for good."))
    with st.container(horizontal=True):
        confirmed = st.button("Yes, delete it", f"confirm_{question.id}", icon=":material/delete:")
        kept = st.button("Keep it")
    if not (confirmed or kept):
        return
    is_open = held.swap("deleting", None) is question  # not for a double click's second
    if confirmed and is_open:
        with show.refusals_later():
            question.delete()
    st.rerun()


def _withdraw() -> None:
    held.put("deleting", None)
