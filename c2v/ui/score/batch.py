"""The Score page's Batch view: a quiz, answered by the model and marked against its key."""

from collections.abc import Hashable, Sequence
from typing import Any

import streamlit as st

from c2v.api import Model
from c2v.exercises import marking, quiz
from c2v.exercises.answer_keys import KeyKind
from c2v.exercises.marking import Marked
from c2v.exercises.quiz import Problem, Quiz
from c2v.readers.notices import collected
from c2v.readers.tables import write_csv
from c2v.ui import held, inputs, show, uploads
from c2v.ui.memo import Memo
from c2v.ui.score import methods
from c2v.ui.uploads import Upload

_EXAMPLE = Upload("template.csv", write_csv(quiz.TEMPLATE), "template")
_KEY_NAMES = {
    KeyKind.TEXT: "The choice's text",
    KeyKind.LETTER: "Letters: A, B, C",
    KeyKind.NUMBER: "Numbers: 1, 2, 3",
    KeyKind.INDEX: "Numbers: 0, 1, 2",
}
_DETAILS = ("ranking", "unknown", "problem")
_COLUMNS = ("row", "sentence", "best", "answer", "correct", *_DETAILS, "advice")
_SHOWN = ("row", "correct", "advice", "best", "answer", "sentence", *_DETAILS)
_WIDTHS = {"advice": 240}  # in pixels
_VERDICTS = {True: "✓ right", False: "✗ wrong"}
_PROBLEMS_SHOWN = 5
_LONG_QUIZ = 50  # rows, from which there is time to press Stop
_quizzes: Memo[tuple[Quiz, list[str]]] = Memo(8)
_Marks = tuple[list[Marked], list[Problem]]
_marked: Memo[tuple[_Marks, float]] = Memo(4)


def view(model: Model) -> None:
    controls, results = st.columns([1, 2], gap="medium")
    with controls:
        # The box takes any kind of file, so that the page can say why one will not do.
        upload = uploads.one_file("Your quiz: Excel, CSV or TSV", [], "quiz")
        settings = st.container(horizontal=True)
        st.caption(
            "It needs the columns **sentence** and **choices** (or A, B, C and so on), and for the "
            f"accuracy, **answer**. A quiz can have {quiz.MAX_ROWS:,} rows and "
            f"{quiz.MAX_BYTES >> 20} MB."
        )
        st.download_button("Template", _EXAMPLE.content, _EXAMPLE.name, icon=":material/download:")
        method = methods.choose()
        models = inputs.line_up(model)
    with settings:
        is_text = upload and not upload.name.lower().endswith(".xlsx")
        encoding = uploads.encoding_box(f"quiz_{upload.id}") if upload and is_text else None
    with results, show.errors():
        reading: dict[str, Any] = {"encoding": encoding}
        paper = _read(upload or _EXAMPLE, reading)[0]
        if upload:
            with settings:
                _choose_reading(upload, paper, reading)
        paper, notices = _read(upload or _EXAMPLE, reading)
        uploads.show_notices(notices)
        if not upload:
            st.caption("An example: this is the template's result, until you upload a quiz.")
        elif paper.rival_key:
            doubt = show.plain(f"{paper.reading} If so, change the answer key.")
            st.info(doubt, icon=":material/key:")
        else:
            show.hint(paper.reading)

        def draw(one: Model, key: str) -> float | None:
            used = methods.used_by(one, method)
            job = (one.fingerprint, (upload or _EXAMPLE).id, *reading.items(), used)
            place = st.empty()  # which clears the last result while the next is worked out
            outcome = _mark(one, paper, used, job, key)
            if outcome is None:
                return None
            (marked, unmarked), seconds = outcome
            with place.container():
                _draw_marks(marked, sorted(paper.problems + unmarked), key)
            return seconds

        inputs.side_by_side(models, draw)


def _read(upload: Upload, reading: dict[str, Any]) -> tuple[Quiz, list[str]]:
    def load() -> tuple[Quiz, list[str]]:
        with collected() as notices:
            return quiz.load(upload.name, upload.content, **reading), notices

    return _quizzes.get((upload.id, *reading.items()), load)


def _choose_reading(upload: Upload, paper: Quiz, reading: dict[str, Any]) -> None:
    """Draw the boxes for the sheet and the key, and add to `reading` what the visitor changes."""

    def choose(label: str, name: str, options: list[Any], likeliest: Any, **more: Any) -> Quiz:
        key = f"quiz_{name}_{upload.id}_{reading}"  # an earlier box decides what this one offers
        index = options.index(likeliest) if likeliest else None
        chosen = st.selectbox(label, options, index, key=key, **more, **inputs.KEPT)
        if chosen != likeliest:
            reading[name] = chosen
        return _read(upload, reading)[0]

    if len(paper.sheets) > 1:
        paper = choose("Sheet", "sheet", paper.sheets, paper.sheets[0])
    paper = choose("Key column", "key_column", paper.columns, paper.key_column, placeholder="None")
    if paper.key:
        about = "How the key names the right choice. c2v took what fits the most rows."
        choose("Answer key", "kind", [*KeyKind], paper.key, format_func=_KEY_NAMES.get, help=about)


def _mark(
    model: Model, paper: Quiz, method: str, job: Hashable, key: str
) -> tuple[_Marks, float] | None:
    """Mark a quiz, unless the visitor has stopped this very job."""
    stopped = held.get("stopped quizzes", set[Hashable]())
    place = st.empty()
    if job in stopped:
        with place.container():
            st.info("The marking was stopped.", icon=":material/stop_circle:")
            st.button("Start again", key=f"again_{key}", on_click=lambda: stopped.discard(job))
        return None

    def work() -> _Marks:
        if len(paper.questions) >= _LONG_QUIZ:
            place.button("Stop marking", key=f"stop_{key}", on_click=lambda: stopped.add(job))
        return marking.mark(model, paper.questions, method, update)

    with show.progress(f"Marking {len(paper.questions):,} rows") as update:
        outcome = _marked.get(job, lambda: show.timed(work))
    place.empty()
    return outcome


def _draw_marks(marked: Sequence[Marked], problems: Sequence[Problem], key: str) -> None:
    rows = _rows(marked, problems)
    if (accuracy := marking.accuracy(marked)) is not None:
        st.metric(f"Accuracy: {marking.tally(marked)}", f"{accuracy:.1%}")
    if problems:
        lines = [show.plain(f"Row {row}: {why}") for row, why in problems[:_PROBLEMS_SHOWN]]
        heading = f"Rows set apart, and left out of the accuracy: {len(problems):,}"
        st.warning("  \n".join([heading, *lines]))
    if doubtful := sum(bool(row.advice) for row in marked):
        st.info(
            f"In {doubtful:,} of {len(marked):,} questions, another choice may also fit. They are "
            "listed first. The model doubts some sound questions too, so you decide.",
            icon=":material/lightbulb:",
        )
    filled = [name for name in _SHOWN if any(row[name] not in (None, "") for row in rows)]
    doubtful_first = sorted(rows, key=lambda row: not row["advice"])
    shown = (row | {"correct": _VERDICTS.get(row["correct"])} for row in doubtful_first)
    show.table(({name: row[name] for name in filled} for row in shown), _WIDTHS)
    # Under the table, whose own tools cover what stands above it.
    inputs.download(
        "Results", lambda: write_csv(rows), "results.csv", key=key, icon=":material/download:"
    )


def _rows(marked: Sequence[Marked], problems: Sequence[Problem]) -> list[dict[str, Any]]:
    """A row for each of the quiz's, whether or not it was marked."""
    rows = [{name: getattr(one, name, None) for name in _COLUMNS} for one in marked]
    rows += [dict.fromkeys(_COLUMNS) | {"row": row, "problem": why} for row, why in problems]
    return sorted(rows, key=lambda row: row["row"] or 0)
