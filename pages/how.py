"""How it works: the model at work on the visitor's sentence, in four pictures."""

import functools

import streamlit as st

from c2v.ui import box, chosen, inputs, own_examples, shell, show
from c2v.ui.how import learning, noise, order, reading, relatives
from c2v.ui.how.scene import EXAMPLES, Scene

PARTS = {
    "Reading": reading.part,
    "Why order matters": order.part,
    "One step of learning": learning.part,
    "The alias sampler": noise.part,
}
TIP = f"Type any sentence, with {inputs.BLANKS} for a blank, or with one word in [brackets]."

shell.begin("How it works", "Four pictures of the model at work on your own sentence.")
model = shell.model()
part = inputs.tabs("View", PARTS, "part")

examples = EXAMPLES
if own := own_examples.in_place_of(next(iter(EXAMPLES.values())), model):
    examples = own_examples.numbered(probe.text for probe in own)
opening = next(iter(examples.values()))
left, right = st.columns([3, 2], vertical_alignment="center")
with left:
    typed = box.sentence("Sentence", opening)
with right:
    inputs.examples(examples, chosen.SENTENCE)
check = functools.partial(Scene.of, model)
settled = inputs.settled(typed, chosen.SENTENCE, check)
if settled.text is None:  # a sentence from another page may not suit this one
    settled = settled._replace(text=inputs.settled(opening, "opening", check).text)
scene = Scene.of(model, settled.text) if settled.text else None
show.hint(settled.note() or (scene and scene.note()) or TIP)

if scene:
    PARTS[part](scene)
relatives.folded()
