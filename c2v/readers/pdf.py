"""The text of a PDF, without its page numbers and running headers."""

import json
import re
import subprocess
from collections.abc import Iterator

from c2v.backend import processes
from c2v.errors import C2VError, quoted
from c2v.readers import layout
from c2v.readers.document import Budget, TooLarge
from c2v.readers.notices import Omit, listed, notify
from c2v.text import hyphens, paragraphs

LOCKED, PAST_LIMIT = 3, 4  # how PDFium's process can end
_BYTES_A_SECOND = 2**20  # its time is charged to the budget too
_PAGE_NUMBER = re.compile(r"(?:page )?[-– ]*\d{1,4}[-– ]*(?: of \d+)?", re.IGNORECASE)
_LINE_END_HYPHEN = "\ufffe"  # PDFium writes this for the hyphen and the line break together
_GIST_CHARACTERS = 20
_EDGE_LINES = 3  # at the top or the foot of a page, which may be running ones
_REACH = 2  # pages on each side that are compared, since left and right pages often differ

Page = list[str]  # its lines


def prose(name: str, content: bytes, budget: Budget, omit: Omit) -> str:
    """A PDF's paragraphs, with a blank line between them."""
    lines = []
    after_short_line = False
    for page in _without_running_lines(name, _pages(name, content, budget), omit):
        full = paragraphs.FULL_LINE * max(map(paragraphs.width, page), default=0)
        for line in page:
            lines += ["", line] if after_short_line and not line[0].islower() else [line]
            after_short_line = paragraphs.width(line) < full
    text = layout.without_note_marks(hyphens.rejoined("\n".join(lines)), omit)
    return "\n\n".join(map(layout.one_line, text.split("\n\n")))


def _pages(name: str, content: bytes, budget: Budget) -> list[Page]:
    module = "c2v.readers.pdfium_process"
    with processes.start(module, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        answer, _ = process.communicate(content)
    if process.returncode == LOCKED:
        raise C2VError(f"{quoted(name)} is locked. Save a copy without a password.")
    if process.returncode == PAST_LIMIT:
        raise TooLarge(
            f"{quoted(name)} is past the limit on time or memory. Save its text instead."
        )
    texts, is_damaged, seconds = json.loads(answer)  # after any other failure, this fails too
    budget.spend(sum(map(len, texts)) + int(seconds * _BYTES_A_SECOND), name)
    blank = [number for number, text in enumerate(texts, 1) if not text.strip()]
    if is_damaged:
        notify(f"{quoted(name)} is damaged, so its text may be wrong or missing. Try a fresh copy.")
    if len(blank) == len(texts):
        raise C2VError(f"{quoted(name)} holds no text. If it is a scan, put it through OCR first.")
    if blank:
        notify(
            f"Text may be missing from these pages of {quoted(name)}, which are blank, pictures "
            f"or damaged: {listed(blank)}. If it is, try a fresh copy, or OCR."
        )
    lines = (text.replace(_LINE_END_HYPHEN, "-\n").splitlines() for text in texts)
    return [[line.strip() for line in page if line.strip()] for page in lines]


def _without_running_lines(name: str, pages: list[Page], omit: Omit) -> Iterator[Page]:
    """Each page without the lines at its edges that a page nearby has there too."""
    left_out: dict[str, str] = {}
    for index, page in enumerate(pages):
        nearby = pages[max(0, index - _REACH) : index] + pages[index + 1 : index + 1 + _REACH]
        head = _running(page, nearby)
        foot = _running(page[len(head) :][::-1], [other[::-1] for other in nearby])
        for line in head + foot:
            if _PAGE_NUMBER.fullmatch(line):
                omit("page numbers", line)
            else:
                left_out[_gist(line)] = line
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
