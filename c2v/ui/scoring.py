"""The Score page's four views."""

import dataclasses

import streamlit as st

from c2v.api import Model
from c2v.evaluation import marking as quiz
from c2v.inference import proofreading
from c2v.readers.tables import write_csv
from c2v.results import Candidate, Fit, Results
from c2v.text import blanks, forms
from c2v.ui import charts, inputs, show, words
from c2v.ui.memo import Memo

_METHODS = {
    "sentence": "How well every word of the sentence fits with the candidate in place.",
    "probability": "The candidate's chance among all the words that the model knows.",
    "cosine": "How near the candidate's vector lies to the context's, as in the paper.",
}
_BARS = 20
_MISFIT = (0.5, 5.0)  # nats at which the shading starts, and at which it is full
_PAGE = (
    "Last summer we travelled to the coast by train. The whether was warm, and the children played "
    "on the beach all day. In the evening we ate fish at a small restaurant near the harbour. "
    "My brother said that it was the best meal he had ever eating, and we all agreed with him."
)
_ranked: Memo[Results[Candidate]] = Memo(16)
_fits: Memo[Results[Fit]] = Memo(8)
_marked: Memo[tuple[list[quiz.Marked], list[quiz.Problem]]] = Memo(4)


def candidates(model: Model) -> None:
    typed = inputs.sentence("Sentence with one blank", "She poured the [] into a glass.", "text")
    listed = st.text_area(
        "Candidates, separated by commas, semicolons or lines",
        "wine, orange juice, sand, chair, quickly",
        key="candidates",
        height=68,
        **inputs.KEPT,
    )
    method = st.radio("Score by", _METHODS, horizontal=True, key="by", **inputs.LINKED)
    st.caption(_METHODS[method])
    rival, choices = inputs.rival(model), quiz.split_candidates(listed)
    if not choices:
        st.info("Type some candidates, as in: wine, orange juice, sand.")
        return

    def draw(one: Model, key: str) -> None:
        used = method if method in one.methods else "cosine"
        with show.progress("Scoring") as update:
            ranked = _ranked.get(
                (one._fingerprint, typed, listed, used),
                lambda: one.score(typed, choices, used, on_progress=update),
            )
        _ranking(ranked, used, key)
        show.unknown_words(one, (c.word for c in ranked if not c.known), "It cannot score these.")
        if any(c.known and c.score is None for c in ranked):
            st.info("Only the sentence method scores a phrase, of up to 50 tokens.")

    with show.errors():
        inputs.side_by_side(model, rival, draw)


def _ranking(ranked: Results[Candidate], method: str, key: str) -> None:
    scored = [candidate for candidate in ranked if candidate.score is not None][:_BARS]
    values = [candidate.score or 0.0 for candidate in scored]
    axis = {"sentence": "nats ahead of the last shown", "substitute": "lead over the last shown"}
    if method in axis:  # these scores have no natural zero
        values = [value - values[-1] for value in values]
    if scored:
        st.markdown(f"Best: **{show.plain(scored[0].word)}**")
        labels, shares = [candidate.word for candidate in scored], method == "probability"
        charts.draw(charts.bars(labels, {"": values}, axis.get(method, method), shares), key)
    rows = [row | {"known": "yes" if row["known"] else "no"} for row in ranked.to_dicts()]
    show.table(rows, score="%.3g", cosine="%.3f", probability="%.3g", rank="localized")


def substitutes(model: Model) -> None:
    examples = ("He is a [bright] student.", "The [bright] sun hurt my eyes.", "She [runs] a shop.")
    label = "Sentence, with the word to replace in brackets"
    typed = st.text_input(label, examples[0], key="replace", **inputs.LINKED)
    inputs.examples(examples, "replace")
    st.caption("A good substitute fits the context, and lies near the word that it replaces.")

    def draw(one: Model, key: str) -> None:
        _ranking(one.substitutes(typed), "substitute", key)

    rival = inputs.rival(model)
    with show.errors():
        inputs.side_by_side(model, rival, draw)
        replaced = blanks.parse(typed).only_slot().words
    show.unknown_words(model, replaced, "So these fit the context, but may not keep the meaning.")


def proofread(model: Model) -> None:
    text = st.text_area("Text", _PAGE, key="prose", height=150, **inputs.KEPT)
    st.caption(
        "The stronger a word's shading, the worse it fits. Click one to see what would fit better."
    )
    with show.errors(), show.progress("Reading") as update:
        fits = _fits.get(
            (model._fingerprint, text), lambda: model.proofread(text, on_progress=update)
        )
    worst = max(fits, key=lambda fit: -99 if fit.misfit is None else fit.misfit)
    for_text, start = st.session_state.get("_proofread", (None, None))
    chosen = next((fit for fit in fits if (for_text, fit.start) == (text, start)), worst)

    def word(fit: Fit) -> words.Word:
        kind = ("chosen " if fit is chosen else "") + ("" if fit.known else "unknown")
        shade = ((fit.misfit or 0) - _MISFIT[0]) / (_MISFIT[1] - _MISFIT[0])
        hint = charts.percent(fit.probability or 0) + " likely" if fit.known else "Unknown word"
        return words.Word(fit.start, fit.end, None, kind, hint, min(max(shade, 0), 1))

    def choose(clicked: words.Word) -> None:
        st.session_state["_proofread"] = (text, clicked.start)

    with st.container(border=True, height=320 if len(text) > 900 else "content"):
        words.draw(text, list(map(word, fits)), "prose_words", choose, size="normal")
    with show.errors():
        sentence = proofreading.with_slot(text, chosen.start, chosen.end)
        fillings = model.fill(sentence, 6)
    spellings = forms.near_spellings(chosen.word.lower(), model._vocab.ids, count=10)
    likeliest = next(iter(model.score(sentence, spellings, "probability")), None)
    if likeliest and (likeliest.probability or 0) > 100 * (chosen.probability or 0):
        st.markdown(f"Did you mean **{show.plain(likeliest.word)}**?")
    st.markdown(f"In place of **{show.plain(chosen.word)}**, the model expects:")
    shares = {"": [filling.probability or 0 for filling in fillings]}
    charts.draw(charts.bars([f.words[0] for f in fillings], shares, "probability", True), "better")
    if not all(fit.known for fit in fits):
        st.caption("The model does not know the underlined words. They may be misspelt, or rare.")


def batch(model: Model) -> None:
    st.caption(
        "Upload a table with the columns **sentence** and **choices** (or a, b, c and so on). "
        "Add an **answer** column to get the accuracy."
    )
    template = write_csv(quiz.TEMPLATE)
    upload = st.file_uploader("CSV or TSV", ["csv", "tsv", "txt"])
    st.download_button("Template", template, "template.csv", icon=":material/download:")
    method = st.radio("Score by", _METHODS, horizontal=True, key="by", **inputs.LINKED)
    rival = inputs.rival(model)
    with show.errors():
        name, content = (upload.name, upload.getvalue()) if upload else ("template.csv", template)
        questions, unread = quiz.read(name, content)
    if not upload:
        st.caption("Until you upload one, this is the template's result.")

    def draw(one: Model, key: str) -> None:
        used = method if method in one.methods else "cosine"
        with show.progress(f"Scoring {len(questions):,} rows") as update:
            marked, unscored = _marked.get(
                (one._fingerprint, upload and upload.file_id, used),
                lambda: quiz.mark(one, questions, used, update),
            )
        if (accuracy := quiz.accuracy(marked)) is not None:
            answered = sum(row.answer is not None for row in marked)
            st.metric(f"Accuracy on the {answered:,} rows with an answer", f"{accuracy:.1%}")
        if problems := sorted(unread + unscored):
            lines = [show.plain(f"Row {row}: {message}") for row, message in problems[:10]]
            st.warning("  \n".join([f"Rows not scored: {len(problems):,}", *lines]))
        rows = [row | {"problem": None} for row in Results(marked).to_dicts()]
        empty = dict.fromkeys(field.name for field in dataclasses.fields(quiz.Marked))
        rows += [empty | {"row": row, "problem": message} for row, message in problems]
        rows.sort(key=lambda row: row["row"] or 0)
        show.table(rows)
        st.download_button(
            "Results", write_csv(rows), "results.csv", key=key, icon=":material/download:"
        )

    inputs.side_by_side(model, rival, draw)
