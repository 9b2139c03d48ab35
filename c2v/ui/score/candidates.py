"""The Score page's Candidates view: the visitor's own words for a blank, ranked."""

import math
import sys

import streamlit as st

from c2v.api import NO_WORD, Model
from c2v.inference.candidates import MAX_PHRASE_TOKENS
from c2v.readers.choices import in_gap, split_candidates
from c2v.results import Candidate, Results
from c2v.settings import Method
from c2v.ui import box, chosen, inputs, own_examples, show
from c2v.ui.memo import Memo
from c2v.ui.score import methods, verdict

# A sentence, and its candidates.
EXAMPLES = {
    "Meaning": ("The hungry baby cried for ___.", "milk, food, money, advice, homework"),
    "Grammar": ("He has ___ a letter to his mother.", "write, wrote, written, writing"),
    "Preposition": ("It all depends ___ the weather.", "of, on, in, from, at"),
    "Sound-alikes": ("The children lost ___ way.", "there, their, they're"),
}
_TIP = f"Type {inputs.BLANKS} for the blank. A candidate is a word, a phrase, or {NO_WORD}."
_BY_ENDING = "It judges such a word by rare ones that end in the same way."
_ranked: Memo[tuple[Results[Candidate], float]] = Memo(16)


def view(model: Model) -> None:
    question, answer = st.columns([2, 3], gap="large")
    with question:
        typed, choices = _question(model)
        with st.expander("Other ways to score"):
            method = methods.choose()
        models = inputs.line_up(model)
    if typed is None:
        return
    with answer, show.errors():
        if choices:
            inputs.side_by_side(models, lambda one, key: _answer(one, typed, choices, method, key))
        else:
            st.info("Type some candidates, as in: milk, orange juice, sand.")


def _question(model: Model) -> tuple[str | None, list[str]]:
    """Draw the boxes, and return the last sentence that had one slot, and the candidates."""
    examples = _examples(model)
    pairs = list(examples.values())

    def take_example(index: int) -> None:
        sentence, listed = pairs[index]
        chosen.put(q=sentence, candidates=listed, long_list="")

    def check(typed: str) -> None:
        model.codec.parse_known(typed).only_slot()

    sentence, listed = pairs[0]
    typed = box.sentence("Sentence with one blank", sentence, labelled=True)
    listed = box.draw("Candidates, separated by commas", "candidates", listed, labelled=True)
    settled = inputs.settled(typed, chosen.SENTENCE, check)
    show.hint(settled.note() or _TIP)
    inputs.pick(list(examples), "candidates_example", take_example)
    # A box of its own, since one line cannot hold a pasted column, nor an address thousands.
    with st.expander("A long list"):
        label = "More candidates, one on each line"
        long_list = box.draw(label, "long_list", live=False, rows=5, labelled=True)
    return settled.text, list(dict.fromkeys(split_candidates(f"{listed}\n{long_list}")))


def _examples(model: Model) -> dict[str, tuple[str, str]]:
    """Return the examples. A model of another language has its own."""
    own = own_examples.in_place_of(EXAMPLES["Meaning"][0], model)
    if not own:
        return EXAMPLES
    words = ", ".join(probe.true_word for probe in own)
    return own_examples.numbered((probe.question(inputs.BLANK), words) for probe in own)


def _answer(model: Model, typed: str, choices: list[str], asked: str, key: str) -> float:
    method = methods.used_by(model, asked)
    with show.progress("Scoring") as update:
        ranked, seconds = _ranked.get(
            (model.fingerprint, typed, tuple(choices), method),
            lambda: show.timed(lambda: model.score(typed, choices, method, on_progress=update)),
        )
    scored = [candidate for candidate in ranked if candidate.score is not None]
    scores = [candidate.score or 0.0 for candidate in scored]
    labels = [f"{c.word} (estimated)" if c.estimated else c.word for c in scored]
    rivals = [word or NO_WORD for word in in_gap([candidate.word for candidate in ranked])[:2]]
    if scored:
        verdict.winner(model, typed, rivals[0], key, as_typed=True)
    if scored and method == Method.COSINE:
        verdict.scores(labels, scores, key)
        st.caption("How near each lies to the context, up to 1. Cosines are not shares.")
    elif scored:
        if method == Method.PROBABILITY:
            scores = [math.log(max(score, sys.float_info.min)) for score in scores]
        verdict.shares(labels, scores, key)
        st.caption("If one of these must fill the blank, this is each one's share of the chance.")
    reasons = st.container()  # the slowest part, so it is filled last
    if ranked.note:
        st.info(show.plain(ranked.note), icon=":material/info:")
    consequence = _BY_ENDING if method == Method.SENTENCE else "It cannot score these this way."
    show.unknown_words(model, (c.word for c in ranked if not c.known), consequence)
    if any(candidate.known and candidate.score is None for candidate in ranked):
        st.info(f"Only the sentence method scores no word, or 2 to {MAX_PHRASE_TOKENS} together.")
    context = filter(None, model.codec.parse(typed).only_slot().query.words)
    show.unknown_words(model, context, "So it has less of the sentence to go by.")
    verdict.table(ranked, key)
    if len(scored) > 1 and scored[0].known and scored[1].known:
        with reasons:
            verdict.deciding_words(model, typed, rivals, method, key)
    return seconds
