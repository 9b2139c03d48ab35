"""What the tests of the pages share: using a page in a browser, or running its script alone."""

import itertools
import json
import re

from streamlit.testing.v1 import AppTest

from benchmarks.driver import ROOT
from c2v.ui import show

BAD_TEXTS = ["", "no blank", "a [ b", "[]", "qq [] zz", "[] " * 9, "a " * 1001 + "[]", "[a] [b]"]
_MESSAGES = itertools.count(1)


def button(page, name):
    named = page.get_by_role("button", name=re.compile(rf"(^|\s){name}$"))
    return named.and_(page.locator(":not([kind=header])"))  # Streamlit has a Stop of its own


def unfold(page, name):
    """Open an expander. While it grows, a button in it can slide from under a click."""
    title = page.locator("summary").get_by_text(name, exact=True)
    title.click()
    fold = title.evaluate_handle("title => title.closest('details')")
    is_open = "fold => fold.open && !fold.style.height && !fold.getAnimations().length"
    page.wait_for_function(is_open, arg=fold)


def download(page, name):
    with page.expect_download() as event:
        button(page, re.escape(name)).click()
    return event.value.path().read_bytes()


def upload(page, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("input[type=file]").first.set_input_files(file)


def visit(page, state=(), **choices):
    """Follow a link with these choices. `state` sets the widgets that have no place in a link."""
    app = AppTest.from_file(ROOT / "app.py", default_timeout=120)
    if page != "fill":
        app.run().switch_page(f"pages/{page}.py")
    for key, value in dict(state).items():
        app.session_state[key] = value
    app.query_params = {key: spelt(value) for key, value in choices.items()}
    app.run()
    assert not app.exception and show.APOLOGY not in [error.value for error in app.error]
    return app


def choose(app, is_typing=False, **choices):
    """Tell the page what the browser would, were these typed, and run it."""
    told = [
        {"id": next(_MESSAGES), "key": key, "text": spelt(value), "isTyping": is_typing}
        for key, value in choices.items()
    ]
    app.session_state["visit"] = {"messages": told}
    return app.run()


def spelt(value):
    return value if isinstance(value, str) else json.dumps(value)


def text_in(app, key):
    return drawn(app, f"{key}_box")["text"]


def address(app):
    return drawn(app, "visit_end")["address"]


def label_store(app):
    """The labels of a visitor who is on Explore."""
    return app.session_state["_labels"][1]


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def messages(app):
    return " ".join(note.value.replace("\\", "") for note in [*app.warning, *app.info])


def captions(app):
    texts = [caption.value for caption in app.caption] + [card.caption_text for card in app.card]
    return " ".join(texts).replace("\\", "")


def drawn(app, key):
    """The data that a page gave to one of c2v's own components, or None if it is not there."""
    found = (part.proto for part in app.get("bidi_component") if part.proto.id.endswith(f"-{key}"))
    return next((json.loads(proto.json)[0] for proto in found), None)
