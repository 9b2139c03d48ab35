"""What the teacher asks for: a text, a kind of exercise, and its settings."""

from typing import NamedTuple

import streamlit as st

from c2v.api import Model
from c2v.exercises.kinds import GRAMMAR, LEVELS, MAX_GAPS, Kind
from c2v.readers.choices import split_candidates
from c2v.ui import box, chosen, deleting, held, inputs, own_examples, shelves, show, uploads

EXAMPLE = (
    "Last spring, Marta decided to leave her car at home and cycle to work. On the first morning "
    "it was raining so heavily that she almost changed her mind. She took a deep breath and set "
    "off along the river. The journey lasted about half an hour. By Friday she had forgotten all "
    "about the rain.\n\nShe saves money, and falls asleep more easily. Now she is thinking of "
    "selling the car. Several of her colleagues have followed her example, although some are "
    "still afraid of the traffic. Together they went to the town hall to ask for safer roads. If "
    "the council agrees, a new cycle path will be built during the summer."
)
_KINDS = {
    "Vocabulary": Kind.VOCABULARY,
    "Grammar": Kind.GRAMMAR,
    "Word bank": Kind.BANK,
    "Word formation": Kind.FORMATION,
    "Mixed": Kind.MIXED,
}
_GRAMMAR = {"A mix": Kind.GRAMMAR} | {kind.heading: kind for kind in GRAMMAR}
_FILES = "exercise_files"


class Request(NamedTuple):
    text: str
    kind: Kind
    level: str
    seed: int
    gaps: int | None
    words: tuple[str, ...]


def draw(model: Model) -> Request:
    typed_in, question = st.container(), st.container()
    with st.expander("Upload a document", icon=":material/upload:"), show.errors(stop=False):
        document = uploads.document_text(_FILES)
        with question:
            _take(document)
    with typed_in:
        example = own_examples.prose(EXAMPLE, model)
        text = box.draw("Your text", "passage", example, live=False, rows=8, labelled=True)

    kind = _KINDS[inputs.tabs("Kind", _KINDS, "kind", labelled=True)]
    words = []
    with st.container():  # which keeps the rest in its place
        if kind == Kind.GRAMMAR:
            kind = _GRAMMAR[inputs.one_of("Practise", _GRAMMAR, "grammar")]
        else:
            label = "Your own words to gap, if you have some"
            hint = "journey, fall asleep, colleague"
            listed = box.draw(label, "own_words", live=False, labelled=True, placeholder=hint)
            words = split_candidates(listed)
    gaps = inputs.number("Gaps", (0, MAX_GAPS), 6, "gaps", st.number_input, disabled=bool(words))
    levels = [level.capitalize() for level in LEVELS]
    level = inputs.tabs("How near the wrong answers come", levels, "level", True, default=1)
    seed = chosen.link("sheet", 0)
    with st.container(horizontal=True):
        other = {"sheet": seed + 1}
        st.button("Other gaps", icon=":material/casino:", on_click=chosen.put, kwargs=other)
        if text != example or shelves.get(shelves.EDITS):
            deleting.button("Clear", "worksheet", "Your text, settings and edits", _clear)
    return Request(text, kind, level.lower(), seed, None if words else gaps, tuple(words))


def _take(document: str) -> None:
    """Put a new document's text in the box, where the teacher can shorten it. Typing is safe."""
    if not document:
        held.put("is_taken", False)
    if not document or held.get("is_taken", False, of=document):
        return

    def replace() -> None:
        chosen.put(passage=document)
        held.put("document", document)
        held.put("is_taken", True, of=document)

    if chosen.get("passage", "").strip() in ("", document, held.get("document", "")):
        replace()
    else:
        st.warning("The box above holds a text of your own. Should the file take its place?")
        with st.container(horizontal=True):
            st.button("Replace my text", on_click=replace)
            st.button("Keep my text", on_click=uploads.forget, args=[_FILES])


def _clear() -> None:
    chosen.put(**dict.fromkeys(chosen.WORKSHEET))
    shelves.get(shelves.EDITS).clear()
    uploads.forget(_FILES)
