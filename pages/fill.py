"""Fill: the words that fit a blank."""

import streamlit as st

from c2v.api import Model
from c2v.text import blanks
from c2v.text.tokens import is_word
from c2v.ui import filling, inputs, shell, show

EXAMPLES = (
    "She poured the [] into a glass.",
    "The [] was muddy after the rain.",
    "He [] the door and went [].",
    "Paris is the [] of France.",
)

shell.begin(
    "Fill a blank",
    "context2vec reads a sentence from both ends up to a blank, and finds the words that fit. "
    r"Type one with \[\] for the missing word, and press Enter.",
)
model = shell.model()
if inputs.view(["One sentence", "Compare two"], "mode") == "Compare two":
    filling.comparison(model)
    st.stop()

typed = inputs.sentence("Sentence", EXAMPLES[0], "q")
rewrite = inputs.writer("q")
inputs.examples(EXAMPLES[1:], "q")
answers, controls = st.container(), st.container()

with controls:
    left, right = st.columns(2, gap="large")
    telling = left.slider(
        "From common to telling words",
        0.0,
        1.0,
        step=0.05,
        key="telling",
        disabled=st.session_state.get("method") == "cosine",
        help="At 0 you get the likeliest words. At 1, those that this context raises most.",
        **inputs.LINKED,
    )
    top_k = right.slider("Answers", 1, 30, 8, key="top", **inputs.LINKED)
    about = (
        "The paper ranks words by their cosine to the context, which ignores how common they are."
    )
    method = left.radio(
        "Rank by",
        ["probability", "cosine"],
        horizontal=True,
        key="method",
        help=about,
        **inputs.LINKED,
    )
    rival = inputs.rival(model)

with answers, show.errors():
    text = blanks.parse(typed, need_slot=False)
    if not text.slots:
        filling.sentence(model, text, (), "own", rewrite)
        hint = (
            f"This has no blank. Click a word, or type [] where one goes, as in {blanks.EXAMPLE}."
        )
        st.info(show.plain(hint), icon=":material/touch_app:")
        st.stop()
    best: dict[str, str] = {}

    def answer(one: Model, key: str) -> None:
        fillings = one.fill(typed, top_k, method, prior=1 - telling)
        best[key] = fillings[0].words[-1]
        filling.sentence(one, text, fillings[0].words, key, rewrite)
        filling.ranking(text, fillings, method if method in one.methods else "cosine", key, rewrite)

    inputs.side_by_side(model, rival, answer)
    st.caption("Click any word of the sentence to make it the blank. Click an answer to keep it.")
    if not is_word(best["own"]) and not typed[text.slots[-1].end :].strip():
        st.info("The model expects a sentence to end in punctuation. Add a full stop to get words.")

filling.explanation(model, text, best["own"], method)
