"""The text of a PDF, without its page numbers and running headers."""

import contextlib
import itertools
import logging.handlers
import re
import sys
import threading
from collections.abc import Iterable, Iterator
from typing import IO, Any

from more_itertools import sliding_window

from c2v.errors import C2VError, quoted
from c2v.readers import layout
from c2v.readers.document import MAX_PARSED_BYTES, Budget, TooLarge
from c2v.readers.notices import listed, notify

_PAGE_NUMBER = re.compile(r"(?:page )?[-– ]*\d{1,4}[-– ]*(?: of \d+)?", re.IGNORECASE)
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_LOOSE_HYPHEN = re.compile(r" [\u2010\xad]$", re.MULTILINE)  # pypdf can set one off by a space
_SPACE_WIDTH = 200  # in thousandths of an em; by its own guess, pypdf runs TeX's words together
_GIST_CHARACTERS = 20
_EDGE_LINES = 3  # at the top or the foot of a page, which may be running ones
_REACH = 2  # pages on each side that are compared, since left and right pages often differ

Page = list[str]  # its lines

# pypdf logs every flaw that it works round, which Python would otherwise print.
_log = logging.getLogger("pypdf")
_log.addHandler(logging.NullHandler())


def lines(name: str, stream: IO[bytes], budget: Budget) -> Iterator[str]:
    """The lines of a PDF's text, with a blank line between paragraphs."""
    for page in _without_running_lines(name, _pages(name, stream, budget)):
        width = max(map(layout.width, page), default=0)
        for before, line in itertools.pairwise(["", *page]):
            after_short_line = before and layout.width(before) < layout.FULL_LINE * width
            starts_paragraph = after_short_line and not line[0].islower()
            yield f"\n{line}\n" if starts_paragraph else f"{line}\n"


def _pages(name: str, stream: IO[bytes], budget: Budget) -> Iterator[Page]:
    import pypdf

    try:
        reader = pypdf.PdfReader(stream)
        pages = list(reader.pages)
    except pypdf.errors.FileNotDecryptedError as error:
        raise C2VError(f"{quoted(name)} is locked. Save a copy without a password.") from error
    tree: Any = reader.root_object["/Pages"]
    if "/Count" in tree and (lost := tree["/Count"] - len(pages)) > 0:
        notify(f"{quoted(name)} is damaged, and lacks {lost:,} of its pages. Try a fresh copy.")
    flawed: set[int] = set()
    # Unpacking a page is quick and finding its text is slow, so every page is measured first.
    sizes: dict[int, int] = {}
    total = 0
    for number, page in enumerate(pages, 1):
        with _noting_flaws(number, flawed):
            size = sizes[id(page)] = _drawn_size(page, page.get_contents(), sizes)
            total += size
            budget.spend(size, name)
            budget.check_parsed_whole(total, name)
            if size > MAX_PARSED_BYTES:
                raise TooLarge(f"{quoted(name)} has a page past the limit. Save its text instead.")
    for number, page in enumerate(pages, 1):
        text = ""
        with _noting_flaws(number, flawed):
            if id(page) in sizes:  # else it could not be measured, and might be of any size
                text = layout.without_surrogates(page.extract_text(space_width=_SPACE_WIDTH))
        if not text.strip():
            flawed.add(number)
        text = _LOOSE_HYPHEN.sub("-", text.translate(_LIGATURES))
        yield [line.strip() for line in text.splitlines() if line.strip()]
    if flawed:
        notify(
            f"Text may be missing from these pages of {quoted(name)}, which are blank, pictures "
            f"or damaged: {listed(sorted(flawed))}. If it is, try a fresh copy, or OCR."
        )


def _drawn_size(holder: Any, contents: Any, sizes: dict[int, int]) -> int:
    """The bytes of a page or a form. A form counts each time that it is drawn."""
    from pypdf.generic import ContentStream, StreamObject

    size = 0 if contents is None else len(contents.get_data())
    resources = holder.get_inherited("/Resources") or {}
    objects = resources["/XObject"].get_object() if "/XObject" in resources else {}
    sound = {key: objects[key] for key in objects if isinstance(objects[key], StreamObject)}
    forms = {key: one for key, one in sound.items() if one.get("/Subtype") != "/Image"}
    if forms and 0 < size <= MAX_PARSED_BYTES:
        for operands, operator in ContentStream(contents, None).operations:
            if operator == b"Do" and operands and (form := forms.get(operands[0])):
                if id(form) not in sizes:
                    sizes[id(form)] = MAX_PARSED_BYTES  # a form that draws itself has no end
                    sizes[id(form)] = _drawn_size(form, form, sizes)
                size += sizes[id(form)]
    return size


@contextlib.contextmanager
def _noting_flaws(number: int, flawed: set[int]) -> Iterator[None]:
    """Add a page's number if pypdf fails on it, or logs more than a wish for fontTools."""
    logged = logging.handlers.BufferingHandler(sys.maxsize)
    logged.addFilter(lambda record: record.thread == threading.get_ident() and not logged.buffer)
    logged.addFilter(lambda record: "fontTools" not in record.getMessage())
    _log.addHandler(logged)
    try:
        yield
    except TooLarge:
        raise
    except Exception:
        flawed.add(number)
    finally:
        _log.removeHandler(logged)
    if logged.buffer:
        flawed.add(number)


def _without_running_lines(name: str, pages: Iterable[Page]) -> Iterator[Page]:
    """Each page without the lines at its edges that a page nearby has there too."""
    margin: list[Page] = [[]] * _REACH
    left_out: dict[str, str] = {}
    for window in sliding_window(itertools.chain(margin, pages, margin), 2 * _REACH + 1):
        nearby = list(window)
        page = nearby.pop(_REACH)
        head = _running(page, nearby)
        foot = _running(page[len(head) :][::-1], [other[::-1] for other in nearby])
        left_out |= {_gist(line): line for line in head + foot if layout.gaps(line)}
        yield page[len(head) : len(page) - len(foot)]
    if left_out:
        notify(
            f"Left out of {quoted(name)}, as running headers: {listed([*left_out.values()], 3)}."
        )


def _running(page: Page, nearby: list[Page]) -> list[str]:
    """The first lines of a page, for as long as they are its number or a running header."""
    gists = list(map(_gist, page))
    for place, line in enumerate(page[:_EDGE_LINES]):
        recurs = any(_gist(other[place]) == gists[place] for other in nearby if other[place:])
        is_body = gists.count(gists[place]) > 1 or (line[0].islower() and layout.gaps(line))
        if not _PAGE_NUMBER.fullmatch(line) and (is_body or not recurs):
            return page[:place]
    return page[:_EDGE_LINES]


def _gist(line: str) -> str:
    """What stays the same from page to page: a header's first words, or all of a sentence."""
    return line if line.endswith(".") else re.sub(r"[\d\s]", "", line)[:_GIST_CHARACTERS]
