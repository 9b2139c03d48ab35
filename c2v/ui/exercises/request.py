"""What the teacher asks for: a text, a kind of exercise, and its settings."""

from typing import NamedTuple

import streamlit as st

from c2v.api import Model
from c2v.exercises.kinds import LEVELS, MAX_GAPS, Kind
from c2v.readers.choices import split_candidates
from c2v.ui import box, chosen, inputs, own_examples, show, uploads

EXAMPLE = (
    "Last spring, Marta decided to leave her car at home and cycle to work. On the first morning "
    "it was raining so heavily that she almost changed her mind. She took a deep breath and set "
    "off along the river. The journey lasted about half an hour. By Friday she had forgotten all "
    "about the rain.\n\nShe saves money, and falls asleep more easily. Now she is thinking of "
    "selling the car. Several of her colleagues have followed her example, although some are "
    "still afraid of the traffic. Together they went to the town hall to ask for safer roads. If "
    "the council agrees, a new cycle path will be built during the summer."
)
_KINDS = {"Vocabulary": Kind.VOCABULARY, "Grammar": Kind.GRAMMAR, "Word bank": Kind.BANK}
_GRAMMAR = {"A mix": Kind.GRAMMAR} | {
    kind.heading: kind for kind in Kind if kind.is_grammar and kind != Kind.GRAMMAR
}
_UPLOADED = "_exercise_uploaded"


class Request(NamedTuple):
    text: str
    kind: Kind
    level: str
    seed: int
    gaps: int | None
    words: tuple[str, ...]


def draw(model: Model) -> Request:
    typed_in = st.container()
    with st.expander("Upload a document", icon=":material/upload:"), show.errors(stop=False):
        _take(uploads.document_text("exercise_files"))
    with typed_in:
        example = own_examples.prose(EXAMPLE, model)
        label = "Your text (press Ctrl+Enter, or click outside the box)"
        text = box.draw(label, "passage", example, live=False, rows=8, labelled=True)

    kind = _KINDS[inputs.tabs("Kind", _KINDS, "kind", labelled=True)]
    words = []
    with st.container():  # which keeps the rest in its place
        if kind.is_grammar:
            kind = _GRAMMAR[inputs.one_of("Practise", _GRAMMAR, "grammar")]
        else:
            label = "Your own words to gap, if you have some"
            hint = "journey, fall asleep, colleague"
            listed = box.draw(label, "own_words", live=False, labelled=True, placeholder=hint)
            words = split_candidates(listed)
    gaps = inputs.number("Gaps", (1, MAX_GAPS), 6, "gaps", st.number_input, disabled=bool(words))
    levels = [level.capitalize() for level in LEVELS]
    level = inputs.tabs("How near the wrong answers come", levels, "level", True, default=1)
    seed = chosen.link("sheet", 0)
    st.button("Other gaps", icon=":material/casino:", on_click=lambda: chosen.put(sheet=seed + 1))
    return Request(text, kind, level.lower(), seed, None if words else gaps, tuple(words))


def _take(document: str) -> None:
    """Put a new document's text in the box, where the teacher can shorten it."""
    if document and document != st.session_state.get(_UPLOADED):
        chosen.put(passage=document)
    st.session_state[_UPLOADED] = document
