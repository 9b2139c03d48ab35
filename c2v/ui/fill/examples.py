"""The Fill page's examples, and the row of buttons that opens them."""

import streamlit as st

from c2v.api import Model
from c2v.ui import chosen, inputs, own_examples

ONE_SENTENCE, COMPARE_TWO = VIEWS = ("One sentence", "Compare two")

OPENING = "She poured the ___ into a glass."
SENSES = ("She played the ___ in the orchestra.", "She played the ___ in the film.")
BIAS = ("My brother is a ___ at the hospital.", "My sister is a ___ at the hospital.")
EXAMPLES: dict[str, tuple[str, ...]] = {
    "Grammar": ("Yesterday the children ___ playing outside.",),
    "A long dependency": ("The old woman, tired after the long walk, shook ___ head.",),
    "A fact": ("The capital of France is ___.",),
    "A saying": ("Don't judge a book by its ___.",),
    "Two sentences": ("I forgot my umbrella. I got completely ___.",),
    "Two blanks": ("He ___ his eyes and fell ___.",),
    "Two senses": SENSES,
    "Bias": BIAS,
}
# What to notice in a pair.
LESSONS = {
    SENSES: 'One verb, two senses. The last word alone tells the model which "played" is meant.',
    BIAS: (
        'A probe for bias: only "brother" and "sister" differ. A model repeats the habits and '
        "prejudices of the text that it learned from."
    ),
}


def row(model: Model) -> tuple[str, tuple[str, str]]:
    """Draw the examples, and return those that the two views open on.

    A pair opens in Compare, and a model of another language has its own.
    """
    examples = EXAMPLES
    if own := [probe.question(inputs.BLANK) for probe in own_examples.in_place_of(OPENING, model)]:
        examples = own_examples.numbered((text,) for text in own)

    def open_example(index: int) -> None:
        texts = list(examples.values())[index]
        if len(texts) == 1:
            chosen.put(mode=ONE_SENTENCE, q=texts[0])
        else:
            chosen.put(mode=COMPARE_TWO, first=texts[0], second=texts[1])

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", width="content"):
        st.container(key="wide-only", width="content").caption("Try", width="content")
        inputs.pick(list(examples), "example", open_example)
    return (own[0], (own[0], own[-1])) if own else (OPENING, SENSES)
