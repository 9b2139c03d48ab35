"""How it works: the model at work on the visitor's sentence, in four pictures."""

import functools

import streamlit as st

from c2v.ui import inputs, own_examples, shell, show
from c2v.ui.how import learning, noise, order, reading, relatives
from c2v.ui.how.scene import EXAMPLES, Scene

PARTS = {
    "Reading": reading.part,
    "Why order matters": order.part,
    "One step of learning": learning.part,
    "The alias sampler": noise.part,
}
TIP = f"Type any sentence, with {inputs.BLANK} for a blank, or with one word in [brackets]."

shell.begin("How it works", "Four pictures of the model at work on your own sentence.")
model = shell.model()
part = inputs.view(list(PARTS), "part")

examples = EXAMPLES
opening = english = next(iter(EXAMPLES.values()))
if own := own_examples.in_place_of(english, model):
    examples = own_examples.numbered(probe.text for probe in own)
    opening = own[0].text
    own_examples.open_on(opening, "sentence", english)
box, choices = st.columns([3, 2], vertical_alignment="center")
with box:
    typed = inputs.sentence("Sentence", english, "sentence", label_visibility="collapsed")
with choices:
    inputs.examples(examples, "sentence")
check = functools.partial(Scene.of, model)
text, hint = inputs.settled(typed, "sentence", check)
# A sentence from another page may not suit this one, and the example may not suit the model.
text = text or inputs.settled(opening, "opening", check).text
scene = Scene.of(model, text) if text else None
show.hint(hint or (scene and scene.note()) or TIP)

if scene:
    PARTS[part](scene)
relatives.folded()
