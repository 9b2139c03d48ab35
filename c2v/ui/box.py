"""A box for text, in which a redraw never overwrites the typing, as it can in Streamlit's own.

The text is a choice in `chosen`. The browser shows the page's text only once the page has heard all
that was typed, so a late answer to an earlier text changes nothing.
"""

from typing import Literal

from c2v.ui import chosen, components


def draw(
    label: str,
    key: str,
    example: str = "",
    *,
    live: bool = True,
    linked: bool = True,
    rows: int = 1,
    large: bool = False,
    labelled: bool = False,
    placeholder: str = "",
    icon: str = "",
    width: int | Literal["stretch"] = "stretch",
) -> str:
    """Draw a box that opens on an example, and return its text.

    A `live` one sends each key, and any other its text on Enter, or when it is left. One that is
    stored also does so when the typing rests. A box keeps the focus only while it keeps its place:
    always draw the same elements above it.
    """
    text = chosen.link(key, example) if linked else chosen.get(key, example)
    data = {
        "text": text,
        "isExample": text == example,
        "label": label,
        "live": live,
        "rows": rows,
        "large": large,
        "labelled": labelled,
        "placeholder": placeholder,
        "icon": icon,
    }
    components.mount(__file__, f"{key}_box", data | chosen.for_box(key), width=width)
    return text


def sentence(label: str, example: str, labelled: bool = False, placeholder: str = "") -> str:
    """Draw the box for the visitor's sentence, which is the same on every page."""
    return draw(
        label, chosen.SENTENCE, example, large=True, labelled=labelled, placeholder=placeholder
    )


def typed(key: str, example: str) -> str:
    """For callbacks: return a box's text, with all that was typed up to the click."""
    components.deliver()
    return chosen.get(key, example)
