"""The Score page's Proofread view: a text with the words that look wrong, and better ones."""

from collections.abc import Callable

import streamlit as st

from c2v import proofreading
from c2v.api import Model
from c2v.errors import MAX_CHARACTERS
from c2v.proofreading import Review
from c2v.readers.prose import break_before
from c2v.results import Correction, Fit
from c2v.ui import box, charts, chosen, inputs, own_examples, ranking, show, uploads, words
from c2v.ui.memo import Memo

EXAMPLE = (
    "Last summer we travelled to the coast by train. The whether was warm, and the children played "
    "on the beach all day. In the evening we ate fish at a small resturant near the harbour. "
    "My brother said that it was the best meal he had ever eating, and we all agreed with him."
)
_PART_CHARACTERS = 6_000  # read at once, which takes a few seconds
_SCROLL_CHARACTERS = 900  # a longer text gets a box that scrolls
_EXCERPT_CHARACTERS = 45  # on each side of a word
_FLAGS_LISTED = 12
_EXPECTED = 5
_SHADES = {True: 0.9, False: 0.45}  # by whether a word is offered
_CHOSEN = "_proofread"
_OPENED = "_proofread_opened"
_reviews: Memo[Review] = Memo(8)


def view(model: Model) -> None:
    example = own_examples.prose(EXAMPLE, model)
    page, margin = st.columns([3, 2], gap="large")
    with page:
        typed_in = st.container()
        marked = st.container()
        upload = st.container()
    with upload, st.expander("Proofread a document", icon=":material/upload:"):
        document = None
        with show.errors(stop=False):
            document = uploads.document_text("proofread_files")
    with typed_in:
        label = "Text (press Ctrl+Enter, or click outside the box, to check it)"
        typed = box.draw(
            label, "prose", example, live=False, rows=5, labelled=True, disabled=bool(document)
        )
        if document is None:
            st.info("The document could not be read. Remove it to proofread the text in the box.")
            return
        if document:
            st.caption("Your document is shown below. Remove it to use this box again.")
        if len(document) > MAX_CHARACTERS:
            st.info(f"Only the document's first {MAX_CHARACTERS:,} characters are read.")
        whole = document[:MAX_CHARACTERS] or typed
        _open_new_text_at_its_start(document or typed[:_EXCERPT_CHARACTERS])
        start, end = _choose_part(whole)
    text = whole[start:end]

    with marked, show.errors(), show.progress("Reading") as update:
        review = _reviews.get(
            (model.fingerprint, text),
            lambda: proofreading.review(model.network, model.codec, text, update),
        )
    if not proofreading.can_judge(review.fits):
        marked.warning(
            "The model knows too few of these words to judge them. Check the text's language, "
            "or choose a model that was trained on it."
        )
        return

    def choose(at: int) -> None:
        st.session_state[_CHOSEN] = (hash(text), at)

    def accept(flag: Correction) -> None:
        span = (start + flag.start, start + flag.end)
        chosen.put(prose=mended(box.typed("prose", example), whole, span, flag.offer or ""))

    word = _word_shown(text, review)
    with marked:
        _marked_text(text, review, word, choose)
    with margin:
        _summary(review, "this part" if text != whole else "this text", choose)
        if word:
            flag = _flag_on(word, review)
            with st.container(border=True):
                if len(text) > _SCROLL_CHARACTERS:  # the word may be out of sight
                    _excerpt(text, word)
                _finding(word, flag, None if document else accept)
                _expected(model, text, word)


def mended(typed: str, checked: str, span: tuple[int, int], offer: str) -> str:
    """Write an offer over a word of the checked text, in what the visitor has typed since.

    If the typing has changed the text on both sides of the word, or the word, nothing is written.
    """
    start, end = span
    if f"{typed} ".startswith(f"{checked} "[: end + 1]):
        shift = 0
    elif f" {typed}".endswith(f" {checked}"[start:]):
        shift = len(typed) - len(checked)
    else:
        return typed
    before = typed[: start + shift]
    return (before + offer if offer else before.rstrip(" ")) + typed[end + shift :]


def parts(text: str) -> list[tuple[int, int]]:
    """The spans in which a long text is read, cut between paragraphs or sentences."""
    spans = []
    start = 0
    while len(text) - start > _PART_CHARACTERS:
        end = break_before(text, start, _PART_CHARACTERS)
        spans.append((start, end))
        start = end
    return [*spans, (start, len(text))]


def _open_new_text_at_its_start(text: str) -> None:
    if st.session_state.get(_OPENED, hash(text)) != hash(text):
        chosen.put(prose_part=None)
    st.session_state[_OPENED] = hash(text)


def _choose_part(text: str) -> tuple[int, int]:
    spans = parts(text.rstrip())
    if len(spans) == 1:
        return 0, len(text)
    label = f"The text is long, so it is read in {len(spans):,} parts. Part"
    return spans[inputs.number(label, (1, len(spans)), 1, "prose_part", st.number_input) - 1]


def _word_shown(text: str, review: Review) -> Fit | None:
    """The word that was clicked in this text, or else the worst."""
    for_text, start = st.session_state.get(_CHOSEN, (None, None))
    if for_text != hash(text):
        start = review.flags[0].start if review.flags else None
    return next((fit for fit in review.fits if fit.start == start), None)


def _flag_on(fit: Fit, review: Review) -> Correction | None:
    return next((flag for flag in review.flags if flag.start <= fit.start < flag.end), None)


def _marked_text(
    text: str, review: Review, shown: Fit | None, choose: Callable[[int], object]
) -> None:
    shades = {
        at: _SHADES[flag.offer is not None]
        for flag in review.flags
        for at in range(flag.start, flag.end)
    }
    marks = [
        words.Word(
            fit.start,
            fit.end,
            kind=("chosen " if fit is shown else "") + ("" if fit.known else "unknown"),
            hint=f"{charts.percent(fit.probability or 0)} likely" if fit.known else "Unknown word",
            shade=shades.get(fit.start, 0.0),
        )
        for fit in review.fits
    ]
    with st.container(border=True, height=300 if len(text) > _SCROLL_CHARACTERS else "content"):
        words.draw(text, marks, "prose_words", lambda word: choose(word.start), size="normal")
    legend = "Click any word to see what the model expects there."
    if not all(fit.known for fit in review.fits):
        legend += " A wavy line marks one that it does not know."
    st.caption(legend)


def _summary(review: Review, what: str, choose: Callable[[int], None]) -> None:
    flags = review.flags
    if not flags:
        st.success(f"Nothing in {what} looks wrong.", icon=":material/check_circle:")
        st.caption("The model misses some errors, above all in grammar, so read it once more.")
        return
    count = "1 word looks" if len(flags) == 1 else f"{len(flags):,} words look"
    st.subheader(f"{count} wrong", anchor=False)
    listed = flags[:_FLAGS_LISTED]
    st.caption("The worst first" if listed == flags else f"The worst {len(listed)}")
    names = [flag.word for flag in listed]
    inputs.pick(names, "proofread_flag", lambda index: choose(listed[index].start))


def _excerpt(text: str, fit: Fit) -> None:
    before = show.plain(text[max(0, fit.start - _EXCERPT_CHARACTERS) : fit.start])
    after = show.plain(text[fit.end : fit.end + _EXCERPT_CHARACTERS])
    st.caption(f"…{before} **{show.plain(fit.word)}** {after}…")


def _finding(
    fit: Fit, flag: Correction | None, accept: Callable[[Correction], None] | None
) -> None:
    word = show.plain((flag or fit).word)
    if flag and flag.offer is not None:
        with st.container(horizontal=True, vertical_alignment="center"):
            advice = f"did you mean **{show.plain(flag.offer)}**" if flag.offer else "leave it out"
            st.markdown(f"**{word}**: {advice}?")
            if accept:
                key = f"change_{flag.word}_{flag.offer}"
                st.button("Change it", key, on_click=accept, args=(flag,), type="primary")
    elif flag:
        fault = "fits badly here" if fit.known else "may be misspelt"
        st.markdown(f"**{word}** {fault}, but no word like it is clearly better.")
    elif fit.known:
        st.markdown(f"**{word}** does not look wrong.")
    else:
        st.markdown(f"The model does not know **{word}**.")


def _expected(model: Model, text: str, fit: Fit) -> None:
    expected = proofreading.expected(model.network, model.codec, text, fit, _EXPECTED)
    st.caption("From the words around it alone, the model expects:")
    rows = [ranking.Row(word, chance, charts.percent(chance)) for word, chance in expected.items()]
    ranking.draw(rows, "expected", chosen=None)
