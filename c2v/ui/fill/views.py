"""The Fill page's two views: one sentence, and two side by side."""

import streamlit as st

from c2v.api import Model
from c2v.errors import quoted
from c2v.text.blanks import Text
from c2v.ui import box, charts, chosen, inputs, ranking, shell, show
from c2v.ui.fill import answers, examples, reading
from c2v.ui.fill.options import Options
from c2v.ui.fill.question import Question, ask

_TIP = (
    f"Type any sentence, with {inputs.BLANKS} for the missing word. "
    "Click a word to move the blank there, or an answer to keep it."
)
_BLANK_TIP = f"Type {inputs.BLANKS} for the missing word."
_PLACEHOLDER = f"Type a sentence, with {inputs.BLANK} for the missing word"
_SHADING = "Shaded words in a sentence led to its answer, and striped ones led away from it."
_DIFFERENCES_SHOWN = 6


def one_sentence(models: dict[str, Model], wanted: Options, example: str) -> None:
    """Draw a box, and the answers to what is typed in it."""
    with st.container(gap="xsmall"):
        box.sentence("Sentence", example, placeholder=_PLACEHOLDER)
        chosen.as_typed(lambda: _answers(models, wanted, chosen.get(chosen.SENTENCE, example)))


def _answers(models: dict[str, Model], wanted: Options, typed: str) -> None:
    with st.container():
        each = ask(models, wanted, chosen.SENTENCE, typed)
        question = each["own"]
        tip = _TIP if len(models) == 1 else f"{_BLANK_TIP} {_SHADING}"
        show.hint(show.steady("hint", question.hint) or tip)

    if len(models) == 1:
        left, right = st.columns([7, 4])
        with right.card("Best answers", caption=answers.caption(question)):
            answers.draw(question, "own")
        with left.card("What the model read"):
            reading.draw(question, "own", large=True)
            with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
                about = show.steady("shading", lambda: reading.caption(question))
                st.caption(show.plain(about))
                how = shell.page("how")
                linked = show.steady("link", lambda: chosen.address_of(how, question.meant))
                st.page_link(how, query_params=linked)
    else:
        places = []
        for column, (key, one) in zip(st.columns(len(each)), each.items(), strict=True):
            with column.card(show.heading(one.model, one.seconds), caption=answers.caption(one)):
                places.append(st.container())
                answers.draw(one, key)
        for place, (key, one) in zip(places, each.items(), strict=True):  # the slower part
            with place:
                reading.draw(one, key)


def compare_two(models: dict[str, Model], wanted: Options, pair: tuple[str, str]) -> None:
    """Draw two boxes, the answers to each, and the words that tell the two apart."""
    lesson = st.container()
    stage = st.container()
    columns = stage.columns(2) if len(models) < 3 else [stage, stage]  # three lists need a row
    questions = []
    for column, key, example in zip(columns, ("first", "second"), pair, strict=True):
        with column.container(border=True, gap="xsmall", height="stretch"):
            typed = box.draw(f"{key.title()} sentence", key, example, large=True)
            with st.container():
                each = ask(models, wanted, key, typed, one_slot=True)
                question = each["own"]
                show.hint(show.steady(key, question.hint) or _BLANK_TIP)
            sentence = st.container()
            _lists(each)
            with sentence:
                reading.draw(question, key)
        questions.append(question)

    first, second = questions
    with lesson:
        about = examples.LESSONS.get((first.typed, second.typed), "Change either sentence.")
        show.hint(f"{about} {_SHADING}")
    if first.asked and second.asked:
        st.subheader("The words that differ most", anchor=False)
        if show.steady("is old", lambda: first.refusal or second.refusal):
            both = f"{quoted(first.asked.typed)} and {quoted(second.asked.typed)}"
            st.info(show.plain(f"The last comparison, of {both}"), icon=":material/history:")
        _differences(first.model, first.asked, second.asked, wanted.unfiltered)


def _lists(each: dict[str, Question]) -> None:
    """Draw a sentence's answers, by each model."""
    grid = st.grid(len(each), min_column_width=240)
    for name, one in each.items():
        with grid.cell():
            if len(each) > 1:
                st.markdown(show.heading(one.model, one.seconds))
            answers.draw(one, one.key if name == "own" else f"{one.key}_{name}")
            st.caption(answers.caption(one))


def _differences(model: Model, first: Text, second: Text, unfiltered: bool) -> None:
    differences = model.compare(
        first.typed, second.typed, _DIFFERENCES_SHOWN, unfiltered=unfiltered
    )
    if not differences:
        st.caption("None: the model reads these two contexts alike.")
        return
    st.caption("Each word's plain probability in one blank, against its probability in the other.")
    sides = {
        "first": [(row.word, row.first, row.second) for row in differences],
        "second": [(row.word, row.second, row.first) for row in reversed(differences)],
    }
    for column, text, (side, words) in zip(
        st.columns(2), (first, second), sides.items(), strict=True
    ):
        rows = [
            ranking.Row(
                model.codec.listed(text, [word])[0],
                here,
                f"{charts.percent(here)} against {charts.percent(there)}",
            )
            for word, here, there in words
            if here > there
        ]
        with column.card(f"Likelier in the {side}"):
            ranking.draw(rows, f"{side}_differences", colour="green", chosen=None)
