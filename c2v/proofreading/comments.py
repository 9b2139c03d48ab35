"""A text's flags in plain words, and as comments in a Word document."""

from collections.abc import Iterable

from c2v.proofreading import slips
from c2v.readers import word_writing
from c2v.results import Correction


def advice(flag: Correction) -> str:
    if flag.offer is None and flag.kind == slips.MISSING.kind:
        return "It may need a small word before it."
    if flag.offer is None:
        return "Check it. No change is sure enough to offer."
    return f"Write “{flag.offer}”." if flag.offer else "Leave it out."


def word(parts: Iterable[tuple[str, list[Correction]]]) -> bytes:
    """The parts of a text as they were written, with a comment on each of their flags."""
    document = word_writing.new()
    paragraphs = [document.add_paragraph()]

    def write(text: str) -> None:
        first, *others = word_writing.in_xml(text).replace("\r\n", "\n").split("\n")
        paragraphs[-1].add_run(first)
        paragraphs.extend(map(document.add_paragraph, others))

    for text, flags in parts:
        done = 0
        for flag in flags:
            write(text[done : flag.start])
            run = paragraphs[-1].add_run(word_writing.in_xml(text[flag.start : flag.end]))
            comment = f"{flag.kind.capitalize()}. {advice(flag)}"
            document.add_comment(run, word_writing.in_xml(comment), author="c2v")
            done = flag.end
        write(text[done:])
    return word_writing.content(document)
