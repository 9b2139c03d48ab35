"""The style of each element of a page, from a browser's defaults, its sheets and its own."""

import contextlib
import functools
from pathlib import Path
from typing import Any

import cssselect2
import tinycss2

Style = dict[str, str]

_BROWSER = Path(__file__).with_name("browser.css").read_text(encoding="utf-8")
_PROPERTIES = {
    *("display", "float", "visibility", "white-space", "vertical-align"),
    *("text-decoration", "text-decoration-line", "--left-out"),
}


def of(element: cssselect2.ElementWrapper, sheet: str) -> Style:
    """Those of its properties that bear on its words. None is inherited."""
    style: Style = {}
    for matcher in map(_matcher, filter(None, (_BROWSER, sheet))):
        for _, _, pseudo_element, declared in matcher.match(element):  # the strongest last
            if pseudo_element is None:
                style |= declared
    own = element.etree_element.get("style")
    return style | _declared(own) if own else style


@functools.lru_cache(maxsize=4)
def _matcher(sheet: str) -> cssselect2.Matcher:
    matcher = cssselect2.Matcher()
    for rule in tinycss2.parse_stylesheet(sheet):
        if rule.type == "qualified-rule" and (declared := _declared(rule.content)):
            with contextlib.suppress(cssselect2.SelectorError):  # a browser passes over it too
                for selector in cssselect2.compile_selector_list(rule.prelude):
                    matcher.add_selector(selector, declared)
    return matcher


def _declared(block: Any) -> Style:
    return {
        one.lower_name: tinycss2.serialize(one.value).strip().lower()
        for one in tinycss2.parse_blocks_contents(block)
        if one.type == "declaration" and one.lower_name in _PROPERTIES
    }
