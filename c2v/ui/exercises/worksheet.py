"""The worksheet on the page: to edit, to try, and to take away."""

import functools

import streamlit as st

from c2v.api import Model
from c2v.errors import C2VError, quoted
from c2v.exercises import exports, making
from c2v.exercises.gapping import Gapper
from c2v.exercises.gaps import Gap
from c2v.exercises.kinds import WRONG_OPTIONS, Kind, label
from c2v.exercises.sheet import Sheet
from c2v.results import Item
from c2v.ui import deleting, held, inputs, show, words
from c2v.ui.exercises.edits import Edits
from c2v.ui.exercises.request import Request
from c2v.ui.memo import Memo

_DOWNLOADS = {"Word": ".docx", "Web page": ".html", "Moodle GIFT": ".gift", "CSV": ".csv"}
_SCROLL_CHARACTERS = 1_800  # a longer text gets a box that scrolls
_made: Memo[tuple[Gapper, Sheet]] = Memo(16)
_advice: Memo[str] = Memo(1_000)


def draw(model: Model, request: Request) -> None:
    def make() -> tuple[Gapper, Sheet]:
        gapper = Gapper(model, request.text, request.kind, request.level, request.seed)
        return gapper, making.make(gapper, request.gaps, request.words, update)

    with st.container(), show.errors(), show.progress("Choosing the gaps") as update:
        gapper, made = _made.get((model.fingerprint, request), make)
        if made.note:
            st.info(show.plain(made.note), icon=":material/info:")
    edits = Edits(made, gapper.slots)
    sheet = edits.sheet
    with st.container(horizontal=True):
        view = inputs.tabs("View", ["Edit", "Try it"], "as")
        st.space("stretch")
        for name, ending in _DOWNLOADS.items():
            write = functools.partial(exports.FORMATS[ending], sheet)
            file = f"worksheet{ending}" + ".txt" * (ending == ".gift")  # as Moodle expects
            inputs.download(name, write, file, icon=":material/download:", disabled=not sheet.gaps)
    if view == "Try it":
        st.iframe(exports.html(sheet).decode(), alt="The worksheet, as a pupil gets it")
        return
    _text(gapper, sheet, edits)
    for number, (gap, question) in enumerate(zip(sheet.gaps, sheet.questions, strict=True), 1):
        with st.container(gap="xsmall", key=f"gap-{gap.start}-{gap.end}"):
            _question(model, sheet, number, gap, question, edits)
    if len(edits):
        deleting.button("Undo all my edits", "edits", "Your editing of this sheet", edits.clear)


def _text(gapper: Gapper, sheet: Sheet, edits: Edits) -> None:
    slots = {slot[:2]: slot for slot in gapper.slots}
    gaps = {gap[:2]: gap for gap in sheet.gaps}
    marks = {span: words.Word(*span) for span in slots}
    for number, (span, gap) in enumerate(gaps.items(), 1):
        marks[span] = words.Word(*span, f"{number}\N{NO-BREAK SPACE}{gap.answer}", "answer")

    def toggle(word: words.Word) -> None:
        if old := gaps.get(word[:2]):
            edits.put(old, keep=False)
        else:
            edits.put(gapper.gap(slots[word[:2]], sheet.gaps, insist=True))

    is_long = len(sheet.text) > _SCROLL_CHARACTERS
    with st.container(border=True, height=400 if is_long else "content"):
        if sheet.bank:
            st.markdown(" · ".join(f"**{show.plain(word)}**" for word in sheet.bank))
        words.draw(sheet.text, sorted(marks.values()), "exercise_words", toggle, size="normal")
    hint = "Click a word to make it a gap, or a gap to take it away."
    if sheet.kind != Kind.BANK:
        hint += " Below, swap an option, remove it, or type your own and press Enter."
    st.caption(hint)


def _question(model: Model, sheet: Sheet, number: int, gap: Gap, item: Item, edits: Edits) -> None:
    asked = (model.fingerprint, item.sentence, gap.answer, *gap.choices, *item.choices)
    advice = _advice.get((asked, *gap.ruled_out), lambda: making.advise(model, gap, item))
    if sheet.kind != Kind.BANK or advice:
        st.markdown(f"**{number}.** {show.plain(inputs.BLANK.join(sheet.around(gap)))}")
    if sheet.kind != Kind.BANK:
        columns = st.columns(WRONG_OPTIONS + 1, gap="xsmall", vertical_alignment="center")
        for place, (column, choice) in enumerate(zip(columns, [*gap.choices, None], strict=False)):
            with column:
                if choice == gap.answer:
                    st.markdown(f":green[:material/check: **{show.plain(choice)}**]")
                else:
                    _option(f"Gap {number}, option {label(place)}", gap, choice, edits)
    if advice:
        st.warning(show.plain(advice), icon=":material/lightbulb:")


def _option(name: str, gap: Gap, choice: str | None, edits: Edits) -> None:
    """Draw a box with one wrong option, or an empty one that adds another."""
    key = f"option {gap[:2]} {gap.choices} {choice}"  # an edit brings new boxes

    @show.refusals_later()
    def change() -> None:
        new = " ".join((held.in_widget(key) or "").split())
        if new != choice and new.lower() in map(str.lower, gap.choices):
            raise C2VError(f"{quoted(new)} is one of this gap's choices already. Give another.")
        edits.swap(gap, choice, new)

    held.into_widget(key, choice)  # with an index instead, the box could not be emptied
    st.selectbox(
        name,
        [word for word in gap.ruled_out if word not in gap.choices or word == choice],
        index=None,
        key=key,
        on_change=change,
        placeholder="Add an option",
        accept_new_options=True,
        filter_mode="prefix",
        label_visibility="collapsed",
    )
