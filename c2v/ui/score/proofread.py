"""The Score page's Proofread view: a marked text, and a card for each word that looks wrong."""

from collections.abc import Callable, Iterator
from typing import Any

import streamlit as st

from c2v import proofreading
from c2v.api import Model
from c2v.errors import MAX_PROOFREAD_CHARACTERS, C2VError
from c2v.proofreading import Review, comments
from c2v.readers.prose import break_before
from c2v.results import Correction, Fit
from c2v.ui import box, charts, chosen, held, inputs, own_examples, ranking, show, uploads, words
from c2v.ui.memo import Memo

EXAMPLE = (
    "Last summer we travelled to the coast by train. The whether was warm, and the children played "
    "on the beach all day. In the evening we ate fish at a small resturant near the harbour. "
    "My brother said that it was the best meal he had ever eating, and we all agreed with him."
)
_PART_CHARACTERS = 6_000  # that are read and shown at once
_SCROLL_CHARACTERS = 1_500  # a longer text and its cards get boxes that scroll
_SCROLL_HEIGHT = 560
_OPENING = 30  # characters by which a typed text is known
_QUOTED = 4  # words on each side of a flag
_EXPECTED = 5
_SHADES = {True: 0.8, False: 0.35}  # by whether a word is offered
_reviews: Memo[Review] = Memo(8)


def view(model: Model) -> None:
    example = own_examples.prose(EXAMPLE, model)
    page, margin = st.columns([3, 2], gap="large")
    tools = page.container(horizontal=True, vertical_alignment="bottom")
    marked = page.container()
    with page.expander("Proofread a document", icon=":material/upload:"):
        document = None
        with show.errors(stop=False):
            document = uploads.document_text("proofread_files", limit=None)
    if document is None:
        marked.info("The document could not be read. Remove it to proofread a text that you type.")
        return
    whole = document or chosen.link("prose", example)
    if not document and (held.get("is_editing", False) or not whole.strip()):
        with marked:
            _editor(example)
        return
    dismissed = held.get("dismissed", set[str]())
    with tools:
        start, end = _tools(model, whole, bool(document), dismissed)
    text = whole[start:end]
    with marked, show.errors(), show.progress("Reading") as update:
        fits, all_flags = _reviews.get(
            (model.fingerprint, text),
            lambda: proofreading.review(model.network, model.codec, text, update),
        )
    if not proofreading.can_judge(fits):
        marked.warning(
            "The model knows too few of these words to judge them. Check the text's language, "
            "or choose a model that was trained on it."
        )
        return

    def accept(flag: Correction) -> None:
        before = whole[: start + flag.start]
        mended = before + flag.offer if flag.offer else before.rstrip(" ")
        chosen.put(prose=mended + whole[start + flag.end :])

    flags = [flag for flag in all_flags if _identity(text, flag) not in dismissed]
    at = held.get("clicked word", None, of=text)
    clicked = next((fit for fit in fits if fit.start == at), None)
    height: Any = _SCROLL_HEIGHT if len(text) > _SCROLL_CHARACTERS else "content"
    with marked.container(border=True, height=height):
        _marked_text(text, fits, flags, clicked)
    marked.caption("Click any word to see what the model expects there.")
    with margin:
        _summary(flags, "this part" if text != whole else "this text")
        if hidden := {_identity(text, flag) for flag in all_flags} & dismissed:
            label = f"Bring back {len(all_flags) - len(flags):,} dismissed"
            st.button(label, on_click=dismissed.difference_update, args=(hidden,))
    with margin.container(border=False, height=height, key=f"cards_{at}"):  # anew, at its top
        of_clicked = st.container()
        for flag in flags:
            is_clicked = clicked and flag.start <= clicked.start < flag.end
            with (of_clicked if is_clicked else st).container(border=True, gap="xsmall"):
                _card(text, flag, None if document else accept, dismissed)
        if clicked:
            with of_clicked.container(border=True):
                _expected(model, text, clicked)


def parts(text: str) -> list[tuple[int, int]]:
    """The spans in which a long text is read, cut between paragraphs or sentences."""
    spans = []
    start = 0
    length = len(text.rstrip())
    while length - start > _PART_CHARACTERS:
        end = break_before(text, start, _PART_CHARACTERS)
        spans.append((start, end))
        start = end
    return [*spans, (start, len(text))]


def checked(model: Model, text: str, dismissed: set[str]) -> Iterator[tuple[str, list[Correction]]]:
    """Each part of a text, with the flags that are left. One that cannot be read says why."""
    for start, end in parts(text):
        part = text[start:end]
        try:
            flags = list(model.corrections(part))
        except C2VError as error:
            flags = [Correction(part, 0, len(part), None, f"not checked ({error})")]
        yield part, [flag for flag in flags if _identity(part, flag) not in dismissed]


def _editor(example: str) -> None:
    held.put("is_editing", True)
    box.draw("Your text", "prose", example, live=False, rows=12, placeholder="Type or paste a text")
    st.button("Check it", type="primary", on_click=held.put, args=("is_editing", False))


def _tools(model: Model, whole: str, is_document: bool, dismissed: set[str]) -> tuple[int, int]:
    """Draw the row of buttons, and return the span of the part that is to be shown."""
    if not is_document:
        label = "Edit, or paste your own"
        st.button(label, icon=":material/edit:", on_click=held.put, args=("is_editing", True))
    opening = hash(whole if is_document else whole[:_OPENING])
    if held.swap("opening", opening) != opening:
        chosen.put(prose_part=None)
    spans = parts(whole)
    number = 1
    if len(spans) > 1:
        label = f"Part, of {len(spans):,}"
        number = inputs.number(label, (1, len(spans)), 1, "prose_part", st.number_input, width=150)
    start, end = spans[number - 1]
    is_too_long = len(whole) > MAX_PROOFREAD_CHARACTERS
    saved = whole[start:end] if is_too_long else whole
    inputs.download(
        "This part with comments" if is_too_long else "Word file with comments",
        lambda: comments.word(checked(model, saved, dismissed)),
        "proofread.docx",
        icon=":material/download:",
    )
    return start, end


def _identity(text: str, flag: Correction) -> str:
    """What a dismissed flag is known by, however the rest of the text changes."""
    return f"{flag.word} in {_quoted(text, flag, 1)}"


def _quoted(text: str, flag: Correction, count: int) -> str:
    """A flagged word, with some words on each side."""
    before = text[: flag.start].split()[-count:]
    from_word = text[flag.start :].split()[: count + 1]
    return " ".join(before + from_word)


def _marked_text(text: str, fits: list[Fit], flags: list[Correction], clicked: Fit | None) -> None:
    def choose(word: words.Word) -> None:
        held.put("clicked word", word.start, of=text)

    flag_at = {at: flag for flag in flags for at in range(flag.start, flag.end)}
    marks = []
    for fit in fits:
        mark = words.Word(fit.start, fit.end, kind="chosen" if fit is clicked else "")
        if flag := flag_at.get(fit.start):
            mark = mark._replace(hint=flag.kind.capitalize(), shade=_SHADES[flag.offer is not None])
        marks.append(mark)
    words.draw(text, marks, "prose_words", choose, size="normal")


def _summary(flags: list[Correction], what: str) -> None:
    if flags:
        count = "1 word looks" if len(flags) == 1 else f"{len(flags):,} words look"
        st.subheader(f"{count} wrong", anchor=False)
    else:
        st.success(f"Nothing in {what} looks wrong.", icon=":material/check_circle:")
        st.caption("The model misses many errors, above all in grammar, so read it once more.")


def _card(
    text: str, flag: Correction, accept: Callable[[Correction], None] | None, dismissed: set[str]
) -> None:
    key = f"{hash(text)}_{flag.start}"  # so that a late click never falls on another word
    kind = f":orange-badge[{flag.kind.capitalize()}]"
    st.markdown(f"{kind} **{show.plain(flag.word)}**: {show.plain(comments.advice(flag))}")
    if len(text) > _SCROLL_CHARACTERS:  # the word may be out of sight
        st.caption(f"… {show.plain(_quoted(text, flag, _QUOTED))} …")
    with st.container(horizontal=True):
        if accept and flag.offer is not None:
            st.button("Change it", f"change_{key}", on_click=accept, args=(flag,), type="primary")
        identity = _identity(text, flag)
        st.button("Dismiss", f"dismiss_{key}", on_click=dismissed.add, args=(identity,))


def _expected(model: Model, text: str, fit: Fit) -> None:
    own = f"{charts.percent(fit.probability or 0)} likely" if fit.known else "unknown to the model"
    st.markdown(f"**{show.plain(fit.word)}** is {own}. The words around it suggest:")
    expected = proofreading.expected(model.network, model.codec, text, fit, _EXPECTED)
    rows = [ranking.Row(word, chance, charts.percent(chance)) for word, chance in expected.items()]
    ranking.draw(rows, "expected", chosen=None, small=True)
