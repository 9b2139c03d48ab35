"""The worksheet on the page: to edit, to try, and to take away."""

import functools
from pathlib import Path
from typing import Any

import streamlit as st

from c2v.api import Model
from c2v.exercises import exports, making
from c2v.exercises.gapping import Gapper
from c2v.exercises.gaps import Gap
from c2v.exercises.kinds import MAX_GAPS, VERSIONS, WRONG_OPTIONS, Kind
from c2v.exercises.sheet import Sheet
from c2v.readers.notices import listed
from c2v.results import Item
from c2v.text.sentence import Slot
from c2v.ui import box, chosen, components, deleting, inputs, show, words
from c2v.ui.exercises.edits import Edits
from c2v.ui.exercises.request import Request
from c2v.ui.memo import Memo

_DOWNLOADS = {"Word": ".docx", "Web page": ".html", "Moodle GIFT": ".gift", "CSV": ".csv"}
_SCROLL_CHARACTERS = 700  # a longer text gets a box that scrolls, so that a question is in view
_gappers: Memo[Gapper] = Memo(16)
_sheets: Memo[Sheet] = Memo(16)
_advice: Memo[str] = Memo(1_000)


def draw(model: Model, request: Request) -> None:
    asked = (request.text, request.kind, request.level, request.seed)
    with st.container(), show.errors(), show.progress("Choosing the gaps") as update:
        gapper = _gappers.get((model.fingerprint, asked), lambda: Gapper(model, *asked))
        edits = Edits(gapper)
        edited = tuple((slot[:2], *choices) for slot, choices in edits.choices.items())
        sheet = _sheets.get(
            (model.fingerprint, request, edited),
            lambda: making.make(gapper, request.gaps, request.words, edits.choices, update),
        )
        lost = f" Edited, but not in this text: {listed(edits.lost)}." if edits.lost else ""
        if sheet.note or lost:
            st.info(show.plain(sheet.note + lost), icon=":material/info:")
    with st.container(horizontal=True):
        title = box.draw("Title", "title", live=False, placeholder="Give it a title")
        version = inputs.tabs("Version", ["One version", *VERSIONS], "version")
    sheet = sheet.titled(title, version if version in VERSIONS else "")
    with st.container(horizontal=True):
        view = inputs.tabs("View", ["Edit", "Try it"], "as")
        st.space("stretch")
        for name, ending in _DOWNLOADS.items():
            write = functools.partial(exports.FORMATS[ending], sheet)
            file = f"worksheet{sheet.version}{ending}" + ".txt" * (ending == ".gift")  # for Moodle
            inputs.download(name, write, file, icon=":material/download:", disabled=not sheet.gaps)
    if view == "Try it":
        st.iframe(exports.html(sheet).decode(), alt="The worksheet, as a pupil gets it")
        return
    slots = {slot[:2]: slot for slot in (*gapper.slots, *gapper.places)}
    _text(gapper, sheet, edits, slots)
    for (number, gap), question in zip(sheet.numbered, sheet.questions, strict=True):
        with st.container(gap="xsmall", key=f"gap-{gap.start}-{gap.end}"):
            _question(model, sheet, number, gap, question, edits, slots[gap[:2]])
    if edits.choices or edits.lost:
        deleting.button("Undo all my edits", "edits", "Your editing of this sheet", edits.clear)


def _text(gapper: Gapper, sheet: Sheet, edits: Edits, slots: dict[tuple[int, int], Slot]) -> None:
    marks = [
        words.Word(gap.start, gap.end, f"{number}\N{NO-BREAK SPACE}{gap.answer}", "answer")
        for number, gap in sheet.numbered
    ]
    in_gaps = {place for gap in sheet.gaps for place in range(gap.start, gap.end)}
    marks += [words.Word(*slot[:2]) for slot in gapper.slots if slot.start not in in_gaps]

    def toggle(word: words.Word) -> None:
        slot = slots[word[:2]]
        if word.kind:
            edits.put(slot, [])
        else:
            for gap in (gap for gap in sheet.gaps if gap.sentence == slot.sentence.span):
                edits.put(slots[gap[:2]], gap.choices)  # or it would make way for the new one
            if in_gaps.isdisjoint(range(*gapper.whole(slot)[:2])):
                slot = gapper.whole(slot)
            edits.put(slot, gapper.gap(slot, sheet.gaps, insist=True).choices)
        chosen.put(gaps=min(len(sheet.gaps) + (-1 if word.kind else 1), MAX_GAPS))

    is_long = len(sheet.text) > _SCROLL_CHARACTERS
    with st.container(border=True, height=240 if is_long else "content"):
        if sheet.bank:
            st.markdown(" · ".join(f"**{show.plain(word)}**" for word in sheet.bank))
        words.draw(sheet.text, sorted(marks), "exercise_words", toggle, size="normal")
    hint = "Click a word to make it a gap, or a gap to take it away."
    if any(gap.choices[1:] for gap in sheet.gaps):
        hint += " Type over an option to change it."
    st.caption(hint)


def _question(
    model: Model, sheet: Sheet, number: int, gap: Gap, item: Item, edits: Edits, slot: Slot
) -> None:
    def swap(message: dict[str, Any]) -> None:
        choices = edits.choices.get(slot, gap.choices)
        old, new = message["old"], message["new"]
        choices = choices if old in choices else [*choices, old]
        edits.put(slot, list(filter(None, (new if own == old else own for own in choices))))

    asked = (model.fingerprint, item.sentence, gap.answer, *gap.choices, *item.choices)
    advice = _advice.get((asked, *gap.ruled_out), lambda: making.advise(model, gap, item))
    if sheet.kind != Kind.BANK or advice:
        st.markdown(f"**{number}.** {show.plain(inputs.BLANK.join(sheet.around(gap)))}")
    if sheet.kind != Kind.BANK and not gap.root:
        data = {
            "number": number,
            "answer": gap.answer,
            "choices": [*gap.choices, "", "", ""][: WRONG_OPTIONS + 1],
            "others": [word for word in (*gap.ruled_out, *gap.doubtful) if word not in gap.choices],
        }
        script = Path(__file__).with_stem("choices")
        components.mount(script, f"choices {gap[:2]}", data, on_message=swap)
    if advice:
        st.warning(show.plain(advice), icon=":material/lightbulb:")
