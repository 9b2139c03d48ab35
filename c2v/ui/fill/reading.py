"""The sentence as the model read it: its answer in the blank, and how much each word mattered."""

import math
from collections.abc import Iterator
from enum import StrEnum
from typing import Any, NamedTuple

from c2v.api import Model
from c2v.results import Influence
from c2v.settings import Method
from c2v.text import blanks
from c2v.text.blanks import Text
from c2v.text.tokeniser import is_word
from c2v.ui import components, inputs, show
from c2v.ui.fill import edits
from c2v.ui.fill.question import Question

MAX_EXPLAINED_TOKENS = 100  # each word left out costs a pass over the sentence
_QUICK_CHARACTERS = 100  # a longer text is shaded only when the typing rests
# The least effect that gets a full bar, and the least that gets a number.
_FULL_NATS = 2.0
_NOTED_NATS = math.log(1.2)
_FULL_COSINE = 0.1
_LARGEST_FACTOR = 100_000  # that is written out
_NOTED_COSINE = 0.01


class PieceKind(StrEnum):
    WORD = "word"
    UNKNOWN = "unknown"
    ANSWER = "answer"
    BLANK = "blank"


class Lane(StrEnum):
    LEFT = "left"
    RIGHT = "right"
    BOTH = "both"
    NEITHER = ""


class Piece(NamedTuple):
    start: int
    end: int
    text: str
    kind: PieceKind
    lane: Lane


_TIPS = {
    PieceKind.WORD: "Make this word the blank",
    PieceKind.UNKNOWN: "The model does not know this word",
    PieceKind.ANSWER: "Keep this answer",
    PieceKind.BLANK: "",
}


def draw(question: Question, key: str, large: bool = False) -> None:
    """Draw the sentence. A click keeps the answer, or makes a word the blank."""
    text = question.shown
    if text is None:
        return
    pieces = list(_pieces(question, text))
    # Without its full stop a text reads as unfinished, which says nothing of the answer.
    effects = {one.start: one.effect for one in _influences(question, text) if is_word(one.word)}
    by_cosine = question.options.by_cosine(question.model)
    full = max([_FULL_COSINE if by_cosine else _FULL_NATS, *map(abs, effects.values())])

    cells: list[dict[str, Any]] = []
    done = 0
    for piece in pieces:
        word = piece.text.strip()
        before, _, after = piece.text.partition(word)  # an answer can bring its own spaces
        effect = effects.get(piece.start, 0)
        cells.append(
            piece._asdict()
            | {
                "before": blanks.unescape(text.typed[done : piece.start]) + before,
                "text": word,
                "after": after,
                "tip": _TIPS[piece.kind],
                "strength": effect / full,
                "note": _note(effect, by_cosine),
            }
        )
        done = piece.end

    def clicked(event: dict[str, Any]) -> None:
        if event["typed"] != question.meant:  # it came late, from the drawing of another text
            return
        for start, end, _, kind, _ in pieces:
            if start == event["start"] and kind == PieceKind.ANSWER:
                question.write(edits.kept(question.model, text, question.words()))
            elif start == event["start"]:
                question.write(edits.blanked(question.model, text, question.words(), start, end))

    data = {
        "cells": cells,
        "typed": text.typed,
        "tail": blanks.unescape(text.typed[done:]),
        "large": large,
        "clickable": text.typed == question.meant,
        "isGuess": question.is_doubtful() or question.place != 0,
    }
    components.mount(__file__, f"{key}_sentence", data, clicked)


def caption(question: Question) -> str:
    """Say what the shading means, or why there is none."""
    if question.shown and question.shown.typed != question.meant:
        return "This is the last text that could be read, and not the one in the box."
    if question.shown is None or not question.words():
        return "Once there is an answer, this shows which words led to it."
    if not _is_explained(question.model, question.shown):
        return (
            "To see which words led to the answer, use one blank with no hint, in a sentence of "
            f"up to {MAX_EXPLAINED_TOKENS} tokens."
        )
    if question.options.by_cosine(question.model):
        return (
            "Each word was left out in turn. A coloured one brings the context nearer to "
            "the answer, by the cosine shown. A striped one takes it further away."
        )
    return (
        "Each word was left out in turn. A coloured one raises the answer: ×3 makes it three times "
        "as likely. A striped one lowers it: ÷2 halves its chance."
    )


def _pieces(question: Question, text: Text) -> Iterator[Piece]:
    """Yield the text's tokens in order, with the best answer in place of each blank."""
    model = question.model
    best = question.words()
    insertions = model.codec.insertions(text, best) if best else []
    answers = {slot.start: edit for slot, edit in zip(text.blanks(), insertions, strict=False)}
    empty = {slot.start for slot in text.slots if not slot.words}
    slots = model.with_neighbours(text, text.blanks() if answers else [])
    for sentence in text.sentences:
        filled = [slot.start for slot in slots if sentence.starts[0] in slot.sentence.starts]
        for _, start, end in sentence.tokens:
            if start in answers:
                yield Piece(*answers[start], PieceKind.ANSWER, Lane.NEITHER)
            elif start in empty:
                yield Piece(start, end, inputs.BLANK, PieceKind.BLANK, Lane.NEITHER)
            else:
                kind = PieceKind.WORD if text.shown(start, end) in model else PieceKind.UNKNOWN
                lane = _lane(start, filled) if model.has_lstms else Lane.NEITHER
                # An answer can take in a letter before it, as when "wo___" becomes "will not".
                own = min([end, *(answers[blank].start for blank in filled if blank > start)])
                yield Piece(start, own, text.shown(start, own), kind, lane)


def _lane(start: int, blank_starts: list[int]) -> Lane:
    """Return which LSTM reads the word at this offset on its way to a blank."""
    if not blank_starts:
        return Lane.NEITHER
    if start < blank_starts[0]:
        return Lane.LEFT
    return Lane.RIGHT if start > blank_starts[-1] else Lane.BOTH


def _is_explained(model: Model, text: Text) -> bool:
    slot, *others = text.slots
    is_short = len(slot.sentence.words) <= MAX_EXPLAINED_TOKENS
    return is_short and not others and not model.codec.hinted(slot)


def _influences(question: Question, text: Text) -> list[Influence]:
    best = question.words()
    is_quick = question.model.has_lstms and len(text.typed) <= _QUICK_CHARACTERS
    if not best or not _is_explained(question.model, text) or (show.is_typing() and not is_quick):
        return []
    method = Method.COSINE if question.options.by_cosine(question.model) else Method.PROBABILITY
    return question.model.explain(text.typed, best[0], method)


def _note(effect: float, by_cosine: bool) -> str:
    """Write an effect as a change in cosine, or as the factor by which the probability changes."""
    if abs(effect) < (_NOTED_COSINE if by_cosine else _NOTED_NATS):
        return ""
    if by_cosine:
        return f"{effect:+.2f}"
    sign = "×" if effect > 0 else "÷"
    if abs(effect) > math.log(_LARGEST_FACTOR):
        return f"{sign}{_LARGEST_FACTOR:,}+"
    factor = float(f"{math.exp(abs(effect)):.2g}")
    return f"{sign}{factor:,.10g}"
