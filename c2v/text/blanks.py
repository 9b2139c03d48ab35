"""Typed text with slots in it: `[]` is a blank, and `[bank]` is a slot whose word is known."""

import bisect
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import regex
from more_itertools import map_reduce

from c2v.errors import MAX_BLANKS, MAX_CHARACTERS, MAX_SENTENCE_TOKENS, C2VError, quoted
from c2v.text import boundaries, chinese, hyphens, markup, paragraphs
from c2v.text.markup import Mark, MarkKind
from c2v.text.markup import escape as escape
from c2v.text.markup import unescape as unescape
from c2v.text.sentence import Sentence, Slot
from c2v.text.tokeniser import LATEST, Chunk, Placed, Tokeniser, in_sentences
from c2v.text.tokens import lowered

EXAMPLE = '"the river [] was muddy"'
_MAX_BLANKS_IN_TEXT = 8 * MAX_BLANKS
_PART_OF_WORD = regex.compile(rf"(?!n['’]t)(?![{chinese.HAN}])[\p{{L}}\p{{M}}]")
_SHOWN_AROUND = 12  # characters on each side of a misplaced blank, in a message
_SHOWN_BEFORE = 50  # the limit on a text


class Edit(NamedTuple):
    """Plain text that takes the place of a span of the typed text."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Text:
    typed: str
    sentences: list[Sentence] = field(compare=False)
    slots: list[Slot] = field(compare=False)

    def blanks(self) -> list[Slot]:
        """The slots to fill: the blanks, or if there are none, the known words."""
        return [slot for slot in self.slots if not slot.words] or self.slots

    def only_slot(self) -> Slot:
        """The one slot. A text with more is refused."""
        if len(self.slots) > 1:
            raise C2VError(
                f"{quoted(self.typed)} has {len(self.slots)} slots, and this takes exactly one, "
                f"as in {EXAMPLE}."
            )
        return self.slots[0]

    def shown(self, start: int, end: int) -> str:
        """A token as the user typed it, without a known slot's brackets or an escape."""
        typed = hyphens.unbroken(self.typed[start:end])
        return typed[1:-1] if typed[:1] + typed[-1:] == "[]" else unescape(typed)

    def pieces(self, slots: list[Slot]) -> list[str]:
        """The typed text before, between and after some slots."""
        starts = [0, *(slot.end for slot in slots)]
        ends = [*(slot.start for slot in slots), len(self.typed)]
        return [self.typed[start:end] for start, end in zip(starts, ends, strict=True)]

    def filled(self, words: Sequence[str]) -> str:
        """The plain text with exactly these words in its blanks."""
        pairs = zip(self.blanks(), words, strict=True)
        return self.edited([Edit(slot.start, slot.end, word) for slot, word in pairs])

    def edited(self, edits: Sequence[Edit]) -> str:
        """The plain text after an edit for each blank. Other slots lose their brackets."""
        blanks = set(self.blanks())
        others = (slot for slot in self.slots if slot not in blanks)
        unbracketed = [Edit(s.start, s.end, self.shown(s.start, s.end)) for s in others]
        pieces = []
        done = 0
        for start, end, text in sorted([*edits, *unbracketed]):
            pieces += [unescape(self.typed[done:start]), text]
            done = end
        return "".join(pieces) + unescape(self.typed[done:])


def has_slot(typed: str) -> bool:
    """Whether a text holds a blank of any kind, or a word in brackets."""
    return any(mark.kind in markup.SLOTS for mark in markup.marks(typed))


def check_text(typed: object, limit: int = MAX_CHARACTERS) -> None:
    if not isinstance(typed, str):
        raise C2VError(f"The text is of type {type(typed).__name__}. Give a string.")
    if len(typed) > limit:
        raise C2VError(
            f"The text is past the limit of {limit:,} characters, which it reaches at "
            f"{quoted(typed[limit - _SHOWN_BEFORE :])}. Use a part of it."
        )


def check_length(sentence: Sentence) -> None:
    words, _ = sentence.read([slot for slot in sentence.typed_slots() if not slot.words])
    if len(words) > MAX_SENTENCE_TOKENS:
        raise C2VError(
            f"The sentence {quoted(sentence.written)} has {len(words):,} tokens, and the limit is "
            f"{MAX_SENTENCE_TOKENS:,}. Shorten it, or split it with full stops."
        )


def parse(
    typed: str, need_slot: bool = True, tokeniser: Tokeniser = LATEST, one_paragraph: bool = False
) -> Text:
    """The sentences and the slots of a typed text."""
    check_text(typed)
    marks = markup.matches(markup.BARE, typed)
    # A model of version 1 keeps the reading that it has always given a text with one slot.
    if tokeniser.version == 1 and sum(mark.kind in markup.SLOTS for mark in marks) == 1:
        readable, one_paragraph = typed, True
    else:
        marks = markup.marks(typed)
        readable = hyphens.hidden(typed, tokeniser.known)
        for mark in marks:
            _check_whole_word(typed, mark)
    chunks, bracketed = _scan(readable, marks, tokeniser)
    parts = [] if one_paragraph else paragraphs.split(readable, paragraphs.wrapped_at(typed))
    ends = list(itertools.accumulate(len(part) + 1 for part in parts))
    by_paragraph = map_reduce(chunks, lambda placed: bisect.bisect(ends, placed[0])).values()
    sentences = [one for own in by_paragraph for one in in_sentences(typed, own, bracketed)]
    text = Text(typed, sentences, [slot for one in sentences for slot in one.typed_slots()])
    _check(text, need_slot)
    return text


def _check(text: Text, need_slot: bool) -> None:
    if not text.sentences:
        raise C2VError(f"The text is empty. Type a sentence with a blank, as in {EXAMPLE}.")
    for sentence in text.sentences:
        if sentence.words.count("") > MAX_BLANKS or len(text.slots) > _MAX_BLANKS_IN_TEXT:
            raise C2VError(
                f"There are too many blanks. The limit is {MAX_BLANKS} in a sentence, and "
                f"{_MAX_BLANKS_IN_TEXT} in a text. Write words in some of them."
            )
        check_length(sentence)
    if need_slot and not text.slots:
        raise C2VError(
            f"{quoted(text.typed)} has no blank. Put [] where the word goes, as in {EXAMPLE}."
        )


def _scan(
    text: str, marks: list[Mark], tokeniser: Tokeniser
) -> tuple[list[Placed], dict[int, tuple[str, ...]]]:
    """The chunks, of which a slot is one, and the words inside the slot at each start."""
    cutting = tokeniser.must_cut(text)
    chunks = []
    bracketed = {}
    done = 0
    open_brackets = 0  # escaped ones, whose partners need no escape
    for kind, start, end in marks:
        chunks += tokeniser.chunks(text[done:start], done, cutting)
        done = end
        last = text[end - 1]
        if kind in markup.SLOTS:
            inside = text[start + 1 : end - 1].strip("_") if kind == MarkKind.KNOWN else ""
            bracketed[start] = tuple(map(lowered, tokeniser.words(inside, cutting)))
            chunks.append((start, _one_token("", end - start, tokeniser)))
        elif kind == MarkKind.ESCAPED or (kind == MarkKind.STRAY and last == "]" and open_brackets):
            open_brackets = max(0, open_brackets + (last == "[") - (last == "]"))
            chunks.append((start, _one_token(tokeniser.words(last)[0], end - start, tokeniser)))
        elif kind == MarkKind.STRAY:
            raise C2VError(
                f"{quoted(text)} has an unmatched {last} bracket. Write a blank as [], as in "
                f"{EXAMPLE}, and a plain bracket as \\{last}."
            )
    return chunks + tokeniser.chunks(text[done:], done, cutting), bracketed


def _one_token(word: str, length: int, tokeniser: Tokeniser) -> Chunk:
    return Chunk((word,), (0,), (length,), boundaries.roles([word], tokeniser.version))


def _check_whole_word(typed: str, mark: Mark) -> None:
    """Refuse `walk___` and `[]ing`. But `does[]` is what is left of "doesn't", and may stand."""
    kind, start, end = mark
    letter_before = kind == MarkKind.LINE and start > 0 and _PART_OF_WORD.match(typed, start - 1)
    letter_after = kind in (MarkKind.LINE, MarkKind.BRACKETS) and _PART_OF_WORD.match(typed, end)
    if letter_before or letter_after:
        around = typed[max(0, start - _SHOWN_AROUND) : end + _SHOWN_AROUND]
        raise C2VError(
            f"The blank in {quoted(around)} is part of a word, and only whole words are filled. "
            f"Blank the whole word, with a space on each side, as in {EXAMPLE}."
        )
