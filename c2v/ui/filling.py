"""The Fill page's answers: in the user's sentence, as bars, explained, and compared."""

from collections.abc import Callable, Mapping

import streamlit as st

from c2v.api import Model
from c2v.results import Filling
from c2v.text import blanks
from c2v.text.blanks import Text
from c2v.ui import charts, inputs, show, words
from c2v.ui.words import Word

Rewrite = Callable[[str], object]  # puts a new text in the box
_EXPLAINED_TOKENS = 100  # each word left out costs a pass over the sentence


def sentence(model: Model, text: Text, answer: tuple[str, ...], key: str, rewrite: Rewrite) -> None:
    """The text with the answer in its blanks. A click keeps an answer, or blanks a word."""
    answers = {(s.start, s.end): word for s, word in zip(text.blanks(), answer, strict=False)}
    pieces = []
    for _, start, end in (token for tokens in text.sentences for token in tokens):
        typed = text.shown(start, end)
        if (start, end) in answers:
            pieces.append(Word(start, end, answers[start, end], "answer", "Keep this word"))
        elif typed in model or not typed:
            pieces.append(Word(start, end, typed, hint="Make this word the blank"))
        else:
            pieces.append(Word(start, end, typed, "unknown", "The model does not know this word"))

    def clicked(word: Word) -> None:
        kept = {span: blanks.escape(new) for span, new in answers.items()}
        span = (word.start, word.end)
        rewrite(_replaced(text.typed, {span: kept[span]} if span in kept else kept | {span: "[]"}))

    with st.container(border=True):
        words.draw(text.typed, pieces, f"{key}_sentence", clicked)
    unknown = (piece.text or "" for piece in pieces if piece.kind == "unknown")
    if key == "own":
        show.unknown_words(model, unknown, "It reads such a word as a gap.")


def _replaced(typed: str, changes: Mapping[tuple[int, int], str]) -> str:
    for (start, end), new in sorted(changes.items(), reverse=True):
        typed = typed[:start] + new + typed[end:]
    return typed


def ranking(text: Text, fillings: list[Filling], method: str, key: str, rewrite: Rewrite) -> None:
    labels = [" · ".join(filling.words) for filling in fillings]
    spans = [(slot.start, slot.end) for slot in text.blanks()]

    def keep(index: int) -> None:
        kept = map(blanks.escape, fillings[index].words)
        rewrite(_replaced(text.typed, dict(zip(spans, kept, strict=True))))

    def bar_clicked() -> None:
        for point in st.session_state[f"{key}_bars"].selection.points[:1]:
            keep(point["point_index"])

    by_cosine = method == "cosine"
    values = [filling.score if by_cosine else filling.probability or 0 for filling in fillings]
    several = "share among the sentences found" if len(spans) > 1 else "probability"
    axis = "cosine to the context" if by_cosine else several
    figure = charts.bars(labels, {"": values}, axis, shares=not by_cosine)
    charts.draw(figure, f"{key}_bars", on_select=bar_clicked, selection_mode="points")
    inputs.pick("Keep an answer", labels, f"_{key}_keep", keep)


def explanation(model: Model, text: Text, word: str, method: str) -> None:
    st.subheader("What the model read", anchor=False)
    if len(text.slots) > 1 or len(text.sentences[text.slots[0].sentence]) > _EXPLAINED_TOKENS:
        st.caption(f"This needs one blank, in a sentence of up to {_EXPLAINED_TOKENS} tokens.")
        return
    influences = model.explain(text.typed, word, method)
    if not influences:
        st.caption("The blank stands alone, so there was nothing to read.")
        return
    measure = "cosine" if method == "cosine" else "log-probability"
    st.caption(
        show.plain(
            f'Each word was left out in turn. The longer its bar, the more "{word}" needs it.'
        )
    )
    strongest = sorted(influences, key=lambda influence: -abs(influence.effect))[:15]
    shown = [influence for influence in influences if influence in strongest]
    effects = {"": [influence.effect for influence in shown]}
    figure = charts.bars([i.word for i in shown], effects, f"fall in {measure} without the word")
    charts.draw(figure.update_traces(marker_color=charts.COLOURS[1]), "influences")


def comparison(model: Model) -> None:
    boxes = {"first": "The man worked as a [].", "second": "The woman worked as a []."}
    texts = []
    for column, (key, example) in zip(st.columns(2), boxes.items(), strict=True):
        with column, show.errors():
            texts.append(
                st.text_input(f"{key.title()} sentence", example, key=key, **inputs.LINKED)
            )
            text = blanks.parse(texts[-1])
            text.only_slot()
            fillings = model.fill(text.typed, 6)
            rewrite = inputs.writer(key)
            sentence(model, text, fillings[0].words, key, rewrite)
            shares = {"": [filling.probability or 0 for filling in fillings]}
            figure = charts.bars([f.words[0] for f in fillings], shares, "probability", shares=True)
            charts.draw(
                figure.update_traces(marker_color=charts.COLOURS[len(texts) - 1]), f"{key}_top"
            )

    st.subheader("The words that differ most", anchor=False)
    if not (differences := model.compare(texts[0], texts[1], top_k=6)):
        st.caption("None: the model reads these two contexts alike.")
        return
    st.caption(
        "Words that are likely in one blank and not in the other. The model learned them from old "
        "novels and Wikipedia, or from whatever text it was given, with that text's prejudices."
    )
    series = {
        f"1: {texts[0]}": [difference.first for difference in differences],
        f"2: {texts[1]}": [difference.second for difference in differences],
    }
    labels = [difference.word for difference in differences]
    charts.draw(charts.bars(labels, series, "probability", shares=True), "differences")
