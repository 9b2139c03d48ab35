"""What the server holds for a visitor, such as an upload or a selection. A reload loses it.

What must last is a choice in `chosen`, or lies on one of the browser's `shelves`. Both rest on this
module, which alone uses Streamlit's session.
"""

from typing import Any, TypeVar

import streamlit as st

T = TypeVar("T")


def get(key: str, default: T, of: object = None) -> T:
    """Return what is held for this very object, or else the default. The first default is held."""
    owner, value = st.session_state.setdefault(f"_{key}", (of, default))
    return value if owner is of or owner == of else default


def put(key: str, value: object, of: object = None) -> None:
    """Hold a value. With `of`, it belongs to one object, such as a text or a map."""
    st.session_state[f"_{key}"] = (of, value)


def swap(key: str, value: T) -> T:
    """Hold a value, and return the one before it. The first has itself before it."""
    last = get(key, value)
    put(key, value)
    return last


def in_widget(key: str, default: Any = None) -> Any:
    """Return the value of the Streamlit widget with this key."""
    return st.session_state.get(key, default)
