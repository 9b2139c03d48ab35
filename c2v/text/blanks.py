"""Typed text with slots in it: `[]` is a blank, and `[bank]` is a slot whose word is known."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import regex

from c2v.errors import MAX_BLANKS, MAX_CHARACTERS, MAX_SENTENCE_TOKENS, C2VError, quoted
from c2v.text import chinese, hyphens, markup
from c2v.text.markup import Mark, MarkKind
from c2v.text.markup import escape as escape
from c2v.text.markup import unescape as unescape
from c2v.text.tokeniser import LATEST, Token, Tokeniser, capitalised

EXAMPLE = '"the river [] was muddy"'
_MAX_BLANKS_IN_TEXT = 8 * MAX_BLANKS
_PART_OF_WORD = regex.compile(rf"(?!n['’]t)(?![{chinese.HAN}])[\p{{L}}\p{{M}}]")
_SHOWN_AROUND = 12  # characters on each side of a misplaced blank, in a message


class Slot(NamedTuple):
    sentence: int  # which of the text's sentences it is in
    place: int  # its index among that sentence's tokens
    start: int
    end: int  # a worksheet's blank spans its number and its hint too
    words: tuple[str, ...]  # empty for a blank


class Edit(NamedTuple):
    """Plain text that takes the place of a span of the typed text."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Text:
    """In `sentences`, each slot is one token whose word is the empty string."""

    typed: str
    sentences: list[list[Token]]
    slots: list[Slot]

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

    def read(self, sentence: int, open_slots: list[Slot]) -> tuple[list[str], list[int]]:
        """A sentence's words, with "" in the open slots, and the places of those."""
        known = {s.place: s.words for s in self.slots if s.sentence == sentence}
        known |= {slot.place: ("",) for slot in open_slots if slot.sentence == sentence}
        tokens = enumerate(self.sentences[sentence])
        words = [word for place, token in tokens for word in known.get(place, [token.word])]
        return words, [place for place, word in enumerate(words) if not word]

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


def check_text(typed: object) -> None:
    if not isinstance(typed, str):
        raise C2VError(f"The text is of type {type(typed).__name__}. Give a string.")
    if len(typed) > MAX_CHARACTERS:
        raise C2VError(
            f"The text has {len(typed):,} characters. The limits are {MAX_SENTENCE_TOKENS:,} "
            f"tokens in a sentence and {MAX_CHARACTERS:,} characters in all. Use a shorter one."
        )


def check_sentence(tokens: int) -> None:
    if tokens > MAX_SENTENCE_TOKENS:
        raise C2VError(
            f"A sentence has {tokens:,} tokens, and the limit is {MAX_SENTENCE_TOKENS:,}. "
            "Shorten it, or split it with full stops."
        )


def parse(typed: str, need_slot: bool = True, tokeniser: Tokeniser = LATEST) -> Text:
    """The sentences and the slots of a typed text."""
    check_text(typed)
    scanned = list(_scan(typed, tokeniser))
    if not scanned:
        raise C2VError(f"The text is empty. Type a sentence with a blank, as in {EXAMPLE}.")
    sentences: list[list[Token]] = []
    slots: list[Slot] = []
    spellings = [capitalised(token.word, typed, token.start) for token, _ in scanned]
    for span in tokeniser.sentence_spans(spellings):
        part = scanned[span.start : span.stop]
        found = [
            Slot(len(sentences), place, token.start, token.end, words)
            for place, (token, words) in enumerate(part)
            if not token.word
        ]
        check_sentence(sum(len(words) or 1 for _, words in part))
        if len(found) > MAX_BLANKS or len(slots) + len(found) > _MAX_BLANKS_IN_TEXT:
            raise C2VError(
                f"There are too many blanks. The limit is {MAX_BLANKS} in a sentence, and "
                f"{_MAX_BLANKS_IN_TEXT} in a text. Write words in some of them."
            )
        sentences.append([token for token, _ in part])
        slots += found
    if need_slot and not slots:
        raise C2VError(
            f"{quoted(typed)} has no blank. Put [] where the word goes, as in {EXAMPLE}."
        )
    return Text(typed, sentences, slots)


def _scan(typed: str, tokeniser: Tokeniser) -> Iterator[tuple[Token, tuple[str, ...]]]:
    """Each token, and the words inside it if it is a slot."""
    marks = markup.bare_marks(typed)
    # A model of version 1 keeps the vector that it has always given for a text with one slot.
    if tokeniser.version == 1 and sum(mark.kind in markup.SLOTS for mark in marks) == 1:
        text = typed
    else:
        marks = markup.marks(typed)
        text = hyphens.hidden(typed, tokeniser.known)
        for mark in marks:
            _check_whole_word(typed, mark)
    cutting = tokeniser.must_cut(text)

    def tokens(start: int, end: int) -> list[Token]:
        return tokeniser.tokenise(text[start:end], start, cutting)

    done = 0
    open_brackets = 0  # escaped ones, whose partners need no escape
    for kind, start, end in marks:
        yield from ((token, ()) for token in tokens(done, start))
        done = end
        last = typed[end - 1]
        if kind == MarkKind.KNOWN:
            inside = tokeniser.tokenise(text[start + 1 : end - 1].strip("_"), cutting=cutting)
            yield Token("", start, end), tuple(token.word for token in inside)
        elif kind in markup.SLOTS:
            yield Token("", start, end), ()
        elif kind == MarkKind.ESCAPED or (kind == MarkKind.STRAY and last == "]" and open_brackets):
            open_brackets = max(0, open_brackets + (last == "[") - (last == "]"))
            yield Token(tokeniser.words(last)[0], start, end), ()
        elif kind == MarkKind.STRAY:
            raise C2VError(
                f"{quoted(typed)} has an unmatched {last} bracket. Write a blank as [], as in "
                f"{EXAMPLE}, and a plain bracket as \\{last}."
            )
    yield from ((token, ()) for token in tokens(done, len(text)))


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
