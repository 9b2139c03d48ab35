"""What a visitor has chosen, in one place, and the address that shows it.

- Every choice is kept here by its key, spelt as in an address. Widgets and boxes only show it.
- The address holds the model, the sentence, and the other choices on the screen that are not
  their defaults. It is read when a visitor arrives by a link, by a reload or by Back.
- The browser writes the address in place. Streamlit's own `bind` would add entries to the history,
  and empty the one that it leaves.
- An address goes into histories and logs, so a visitor's own work is stored by the browser instead.
  Each tab has its own copy, and a new tab opens on what was written last.
- chosen.js also carries what is typed in the boxes. It outlasts a change of page, and repeats each
  message until it has been heard.
"""

import contextlib
import json
import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar
from urllib.parse import parse_qsl

import streamlit as st

from c2v.ui import components, held, shelves, show

T = TypeVar("T")
Allows = Callable[[Any], bool]

MODEL = "model"
SENTENCE = "q"
WORKSHEET = ("passage", "kind", "grammar", "own_words", "gaps", "level", "sheet", "title")
# These live in the browser's storage, as does any long text. All others live in the address.
STORED = (*WORKSHEET, "prose", "long_list", "explored", "pasted", "test_pasted")
MAX_LINKED_CHARACTERS = 300
_MAX_STORED_CHARACTERS = 1_000_000  # a browser gives a site about five million
_SENTENCE_NAMES = {"how": "sentence", "score": "text"}  # in the addresses of those pages


class _Widget(NamedTuple):
    key: str
    value: Any  # that it is known to hold


@dataclass
class _Visit:
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    page: str | None = None
    values: dict[str, str] = field(default_factory=dict)
    defaults: dict[str, str] = field(default_factory=dict)
    widgets: dict[str, _Widget] = field(default_factory=dict)
    drawing: set[str] = field(default_factory=set)  # the linked keys of this run of the page
    drawn: set[str] = field(default_factory=set)  # and of the last whole one
    unnamed: set[str] = field(default_factory=set)  # by the address that the visitor just came to
    is_running: bool = False  # the whole page, and not only a fragment
    heard: int = 0  # the browser's last message
    sent: int = 0  # addresses


def get(key: str, default: T, allows: Allows = lambda value: True) -> T:
    """Return a choice, or the default if there is none that is allowed. A link can say anything."""
    value: Any = _visit().values.get(key)
    if value is not None and not isinstance(default, str | None):
        try:
            kind: Any = type(default)
            value = kind(json.loads(value))
        except (ValueError, TypeError, OverflowError, RecursionError):
            return default
    return value if value is not None and allows(value) else default


def put(**values: object) -> None:
    """Choose for the visitor. None goes back to the default."""
    components.deliver()  # what was typed before a click comes before it
    for key, value in values.items():
        _keep(_visit(), key, value)


def link(key: str, default: T, allows: Allows = lambda value: True) -> T:
    """Return a choice, and put it in the address for as long as the page calls this."""
    visit = _visit()
    if key in visit.unnamed:
        _keep(visit, key, None)
    visit.drawing.add(key)
    if key != SENTENCE and default is not None:  # the sentence's differs from page to page
        visit.defaults[key] = _spelt(default)
    return get(key, default, allows)


def widget(key: str, default: T, allows: Allows = lambda value: True) -> tuple[T, str]:
    """Link a choice, and return it with the key for its Streamlit widget.

    A choice that the widget did not make gets a new widget, or a late message would undo it.
    """
    value = link(key, default, allows)
    visit = _visit()
    known = visit.widgets.setdefault(key, _Widget(key, value))
    if known.value != value:
        known = visit.widgets[key] = _Widget(f"{key}-{uuid.uuid4().hex}", value)
    return value, known.key


def gone(key: str, options: Sequence[str]) -> str | None:
    """Drop a choice that is no longer an option. Return its name, until the visitor next clicks."""
    if name := link(key, None, lambda name: name not in options):
        put(**{key: None})
        show.notes()[key] = name
    return show.notes().get(key)


def begin(page: str) -> None:
    """Begin a run of the page at this path: take in what the visitor has done."""
    visit = _visit()
    if page != visit.page:
        _enter(visit, page)
        if st.query_params:  # the menu gives none, and so keeps every choice
            _arrive(visit, st.query_params.to_dict())
    components.deliver()
    if not held.swap("was_told", False):
        show.notes().clear()
    for key, known in list(visit.widgets.items()):
        value = held.in_widget(known.key, known.value)
        if value != known.value:
            visit.widgets[key] = known._replace(value=value)
            _keep(visit, key, value)
    visit.drawing = set()
    visit.is_running = True
    _send(visit, "visit", "page")


def end() -> None:
    """End a run: the choices that it drew are those for the address."""
    visit = _visit()
    visit.drawn = visit.drawing
    visit.unnamed = set()
    visit.is_running = False
    _send(visit, "visit_end", "end")
    shelves.sync(_restore)


@st.fragment
def as_typed(draw: Callable[[], object]) -> None:
    """Draw all that depends on a page's live boxes. A key redraws that alone."""
    visit = _visit()
    components.deliver()
    if not (visit.is_running or show.is_typing()):
        st.rerun()
    with contextlib.suppress(show.PageEnd), show.errors():
        draw()
    _send(visit, "visit_typing", "fragment")


def go(page: Any, **values: object) -> None:
    """Open a `st.Page` with these choices."""
    visit = _visit()
    here = _address(visit)
    put(**values)
    if page.url_path == visit.page:
        st.rerun()
    _enter(visit, page.url_path)
    # Streamlit gives these to the page that it leaves, so any others would spoil Back.
    st.switch_page(page, query_params=here)


def address_of(page: Any, sentence: str) -> dict[str, str]:
    """Return the parameters of a link that opens a `st.Page` on a sentence, if it is short."""
    model = {MODEL: name} if (name := _address(_visit()).get(MODEL)) else {}
    if _is_stored(SENTENCE, sentence):
        return model
    return model | {_name(SENTENCE, page.url_path): sentence}


def for_box(key: str) -> dict[str, Any]:
    """Return what a box's script needs in order to speak through chosen.js."""
    visit = _visit()
    name = _name(key, visit.page) if key in visit.drawing and key not in STORED else None
    return {"key": key, "name": name, "isStored": key in STORED, "heard": visit.heard}


def _visit() -> _Visit:
    return held.get("visit", _Visit())


def _keep(visit: _Visit, key: str, value: object) -> None:
    visit.unnamed.discard(key)
    stored = (shelves.get(shelves.TAB), shelves.get(shelves.CHOICES))
    for place in (visit.values, *stored):
        place.pop(key, None)
    if value is not None:
        visit.values[key] = text = _spelt(value)
        if _is_stored(key, text) and len(text) <= _MAX_STORED_CHARACTERS:
            for shelf in stored:
                shelf[key] = text


def _is_stored(key: str, text: str) -> bool:
    return key in STORED or len(text) > MAX_LINKED_CHARACTERS


def _restore(is_first: bool) -> None:
    """Take in the browser's stored choices. A link's, and what was typed meanwhile, come first."""
    held.put("was_told", True)
    if is_first:
        tab = shelves.get(shelves.TAB)
        tab |= tab or shelves.get(shelves.CHOICES)
        _visit().values = tab | _visit().values


def _spelt(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _name(key: str, page: str | None) -> str:
    return _SENTENCE_NAMES.get(page or "", key) if key == SENTENCE else key


def _enter(visit: _Visit, page: str) -> None:
    visit.page = page
    visit.drawn = set()
    visit.unnamed = set()


def _arrive(visit: _Visit, address: Mapping[str, str]) -> None:
    """Take an address's choices. Any other that the page then draws goes back to its default."""
    sentence_name = _name(SENTENCE, visit.page)
    named = {SENTENCE if name == sentence_name else name: text for name, text in address.items()}
    visit.unnamed = _linked(visit).keys() - named.keys()
    visit.values |= named
    # For this tab alone, so that a link never overwrites the visitor's own work.
    shelves.get(shelves.TAB).update(pair for pair in named.items() if _is_stored(*pair))
    visit.drawn = set(named)


def _hear(message: dict[str, Any]) -> None:
    visit = _visit()
    if message["id"] <= visit.heard:
        return
    visit.heard = message["id"]
    held.put("was_told", True)
    held.put("is_typing", message.get("isTyping", False))
    text = message["text"].encode(errors="replace").decode()
    if message["key"]:
        _keep(visit, message["key"], text)
    else:
        _arrive(visit, dict(parse_qsl(text, keep_blank_values=True)))


def _linked(visit: _Visit) -> dict[str, str]:
    return {key: text for key, text in visit.values.items() if not _is_stored(key, text)}


def _address(visit: _Visit) -> dict[str, str]:
    keys = {MODEL, SENTENCE, *visit.drawn} - visit.unnamed
    return {
        _name(key, visit.page): text
        for key, text in _linked(visit).items()
        if key in keys and text != visit.defaults.get(key)
    }


def _send(visit: _Visit, key: str, line: str) -> None:
    visit.sent += 1
    data = {
        "address": _address(visit),
        "longest": MAX_LINKED_CHARACTERS,
        "visit": visit.id,
        "sent": visit.sent,
        "heard": visit.heard,
        "line": line,
    }
    components.mount(__file__, key, data, on_message=_hear)
