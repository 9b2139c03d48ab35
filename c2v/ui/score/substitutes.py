"""The Score page's Substitutes view: words that could stand for the one in brackets."""

import re

import streamlit as st

from c2v.api import Model
from c2v.errors import C2VError
from c2v.settings import Method
from c2v.ui import box, inputs, own_examples, show
from c2v.ui.score import verdict

EXAMPLES = {
    "bright": "He is a [bright] student.",
    "hard": "That is a [hard] question to answer.",
    "begins": "The film [begins] at noon.",
    "runs": "He [runs] a small company.",
}
HINT = 'Put one word in brackets, the one to replace, as in "a [bright] child".'
_TIP = "A good substitute fits the sentence, and keeps the meaning of the word in brackets."
_ALONE = "The model's own ranking, as in the paper. It cannot tell a word from its opposite."
_BRACKETED = re.compile(r"[\[［【].*?\w.*?[\]］】]")


def view(model: Model) -> None:
    examples = EXAMPLES
    if own := own_examples.in_place_of(EXAMPLES["bright"], model):
        examples = own_examples.numbered(probe.text for probe in own)
    question, answer = st.columns([2, 3], gap="large")
    with question:
        label = "Sentence, with the word to replace in brackets"
        typed = box.draw(label, "replace", next(iter(examples.values())), large=True, labelled=True)
        settled = inputs.settled(typed, "replace", lambda text: _replaced(model, text))
        show.hint(settled.note() or _TIP)
        inputs.examples(examples, "replace")
        with st.container(horizontal=True, gap="medium"):
            plain = model.vocab.is_english and inputs.toggle(
                "Without the thesaurus", "alone", help=_ALONE
            )
            unfiltered = inputs.unfiltered()
    with answer:
        shown = st.container()
        models = inputs.line_up(model)
    if (text := settled.text) is None:
        return
    with shown, show.errors():
        inputs.side_by_side(models, lambda one, key: _answer(one, text, not plain, unfiltered, key))


def _replaced(model: Model, typed: str) -> tuple[str, ...]:
    """The words in a text's one pair of brackets. Any other text gets this view's own hint."""
    slots = model.codec.parse(typed, need_slot=False).slots if _BRACKETED.search(typed) else []
    if len(slots) != 1 or not slots[0].words:
        raise C2VError(HINT)
    model.codec.parse_known(typed)
    return slots[0].words


def _answer(model: Model, typed: str, thesaurus: bool, unfiltered: bool, key: str) -> float:
    ranked, seconds = show.timed(
        lambda: model.substitutes(typed, thesaurus=thesaurus, unfiltered=unfiltered)
    )
    if not ranked:
        st.info("This model knows no other word that could stand there.")
        return seconds
    parsed = model.codec.parse(typed)
    labels = [model.codec.listed(parsed, [candidate.word])[0] for candidate in ranked]
    scores = [candidate.score or 0.0 for candidate in ranked]
    verdict.winner(model, typed, ranked[0].word, key)
    if Method.PROBABILITY in model.methods:
        verdict.shares(labels, scores, key)
        st.caption("Each word's share among these, by its fit and its meaning together.")
    else:
        verdict.scores(labels, scores, key)
        st.caption("Nearness to the context, plus nearness to the word in brackets.")
    if ranked.note:
        st.info(show.plain(ranked.note), icon=":material/spellcheck:")
    if thesaurus and (opposites := model.opposites(typed, unfiltered=unfiltered)):
        st.subheader("Opposites", anchor=False)
        st.markdown(show.plain(", ".join(model.codec.spelt(other.word) for other in opposites)))
    verdict.table(ranked, key)
    return seconds
