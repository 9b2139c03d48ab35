"""Widgets that several pages share. A choice is kept in `chosen`, and so in the address."""

import contextlib
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import streamlit as st

from c2v.api import Model
from c2v.errors import C2VError, quoted
from c2v.store import names, rivals
from c2v.ui import chosen, held, shell, show

T = TypeVar("T")
Number = TypeVar("Number", int, float)

# For a widget that outlasts a change of page, but has no place in a link.
KEPT: dict[str, Any] = {"persist_state": "session"}

BLANK = "___"  # in a proportional font, [] looks like a missing glyph
BLANKS = f"[] or {BLANK}"

_NO_OTHER = "(no third model)"
_WINDOWS = {"5 words": 5, "2 words": 2, "Sentence": None}


class Settled(NamedTuple):
    text: str | None  # what was typed, or else the last text that would do, if there was one
    hint: str  # why what was typed will not do, or ""

    def note(self) -> str:
        """Return the hint, and name the other text that the page answers meanwhile."""
        other = f" What you see is for {quoted(self.text)}" if self.hint and self.text else ""
        return show.steady("settled", lambda: self.hint + other)


def toggle(label: str, key: str, default: bool = False, **more: Any) -> bool:
    value, widget = chosen.widget(key, default)
    return st.toggle(label, value, widget, **more)


def one_of(
    label: str, options: Collection[T], key: str, draw: Any = st.selectbox, **more: Any
) -> T:
    """Draw a select box, or `st.radio`. The first option is the default."""
    listed = list(options)
    value, widget = chosen.widget(key, listed[0], listed.__contains__)
    return draw(label, listed, listed.index(value), key=widget, **more)


def tabs(
    label: str, options: Collection[str], key: str, labelled: bool = False, default: int = 0
) -> str:
    """Draw options side by side. `default` is the place of one."""
    listed = list(options)
    value, widget = chosen.widget(key, listed[default], listed.__contains__)
    st.segmented_control(
        label,
        listed,
        default=value,
        required=True,
        key=widget,
        label_visibility="visible" if labelled else "collapsed",
        wrap=True,
    )
    return value


def number(
    label: str,
    limits: tuple[Number, Number],
    default: Number,
    key: str,
    draw: Any = st.slider,
    **more: Any,
) -> Number:
    """Draw a slider, or `st.number_input`."""
    low, high = limits
    value, widget = chosen.widget(key, default, lambda value: low <= value <= high)
    return draw(label, low, high, value, key=widget, **more)


def download(label: str, make: Callable[[], str | bytes], name: str, **options: Any) -> None:
    """Draw a button for a file that is made when it is clicked.

    The click does not run the page anew, which could withdraw the file while it is fetched.
    """
    st.download_button(label, make, name, on_click="ignore", **options)


def settled(typed: str, key: str, check: Callable[[str], object]) -> Settled:
    """Fall back on the last text that passed `check`, while one that raises C2VError is typed."""
    last = f"settled {key}"
    try:
        check(typed)
    except C2VError as error:
        if (earlier := held.get(last, None)) is not None:
            with contextlib.suppress(C2VError):
                check(earlier)  # again, since the model may have changed
                return Settled(earlier, str(error))
        return Settled(None, str(error))
    held.put(last, typed)
    return Settled(typed, "")


def pick(options: Sequence[str], key: str, on_pick: Callable[[int], None]) -> None:
    """Draw a row of small buttons.

    `st.pills` would stay chosen until the answer came, and act again at each pause in the typing.
    """
    picked = show.errors(stop=False)(on_pick)
    with st.container(key=f"picks-{key}", horizontal=True, gap="xxsmall", width="content"):
        for index, option in enumerate(options):
            st.button(show.plain(option), f"{key}-{index}", on_click=picked, args=(index,))


def examples(options: Sequence[str] | Mapping[str, str], key: str) -> None:
    """Draw examples that a click puts into the box with this key. A mapping gives them names."""
    texts = list(options.values() if isinstance(options, Mapping) else options)

    def take(index: int) -> None:
        chosen.put(**{key: texts[index]})

    pick(list(options), f"{key}_example", take)


def unfiltered() -> bool:
    """Draw the switch that lets slurs and obscenities into a list of answers."""
    return toggle("Unfiltered", "unfiltered", help="Offer slurs and obscenities too.")


def line_up(model: Model) -> dict[str, Model]:
    """Draw the switch that brings in other models. Return all that answer, by a key."""
    about = (
        "The word2vec average answers too, which the paper calls AWE. So does BERT, once it is "
        "added on Models, or another model."
    )
    if not toggle("Side by side", "versus", help=about):
        return {"own": model}
    with st.container(horizontal=True, vertical_alignment="bottom"), show.errors():
        window = one_of("The average is over", _WINDOWS, "window", width=140)
        weighted = toggle("Weight rare words", "weighted", True)
        models = {"average": model.baseline(_WINDOWS[window], weighted), "own": model}
        others = [*rivals.added(), _NO_OTHER, *(n for n in names.models() if n != model.name)]
        gone = chosen.gone("rival", others)
        other = one_of("With", others, "rival", width=200)
        if gone and gone != model.name:
            st.warning(shell.gone_note(gone, "The word2vec average"), icon=":material/link_off:")
        if other != _NO_OTHER:
            with st.spinner("Opening the model"):
                models["other"] = shell.load(other)
        elif not rivals.added():
            st.page_link(shell.page("models"), label="Add BERT")
        return models


def side_by_side(models: dict[str, Model], draw: Callable[[Model, str], float | None]) -> None:
    """Draw one model's answer, or several in columns.

    `draw` also gets a key for its widgets, and returns the seconds that the answer took.
    """
    if len(models) == 1:
        draw(models["own"], "own")
        return
    grid = st.grid(len(models), min_column_width=195)
    for key, one in models.items():
        with grid.cell(), show.errors(stop=False):
            heading = st.empty()
            heading.markdown(show.heading(one))
            heading.markdown(show.heading(one, draw(one, key)))
