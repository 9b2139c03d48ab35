"""Typed text with slots in it: `[]` is a blank, and `[bank]` is a slot whose word is known."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from c2v.errors import MAX_BLANKS, MAX_CHARACTERS, MAX_SENTENCE_TOKENS, C2VError, quoted
from c2v.text.tokens import Token, sentence_spans, tokenise, words_of

EXAMPLE = '"the river [] was muddy"'
_MAX_BLANKS_IN_TEXT = 8 * MAX_BLANKS
_MARKUP = re.compile(r"\\[\[\]\\_<]|\[[^\[\]]*\]|_{3,}|<(?i:mask)>|[\[\]]")


class Slot(NamedTuple):
    sentence: int  # which of the text's sentences it is in
    place: int  # its index among that sentence's tokens
    start: int
    end: int
    words: tuple[str, ...]  # empty for a blank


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
        typed = self.typed[start:end]
        return typed[1:-1] if typed[:1] + typed[-1:] == "[]" else unescape(typed)

    def pieces(self, slots: list[Slot]) -> list[str]:
        """The typed text before, between and after some slots."""
        starts, ends = [0, *(slot.end for slot in slots)], [*(slot.start for slot in slots), None]
        return [self.typed[start:end] for start, end in zip(starts, ends, strict=True)]

    def filled(self, words: tuple[str, ...]) -> str:
        """The text as it would be typed with these words in its blanks."""
        blanks = self.blanks()
        shown = {slot: self.shown(slot.start, slot.end) for slot in self.slots}
        shown |= dict(zip(blanks, words, strict=True))
        parts = zip(self.pieces(self.slots), [*shown.values(), ""], strict=True)
        return "".join(unescape(piece) + word for piece, word in parts)


def escape(plain: str) -> str:
    """The same text, typed so that nothing in it reads as a slot."""
    return re.sub(r"([\[\]\\]|_(?=__)|<(?=(?i:mask)>))", r"\\\1", plain)


def unescape(typed: str) -> str:
    return re.sub(r"\\([\[\]\\_<])", r"\1", typed)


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


def parse(typed: str, need_slot: bool = True) -> Text:
    check_text(typed)
    scanned = list(_scan(typed))
    if not scanned:
        raise C2VError(f"The text is empty. Type a sentence with a blank, as in {EXAMPLE}.")
    sentences: list[list[Token]] = []
    slots: list[Slot] = []
    for span in sentence_spans([token.word for token, _ in scanned]):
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


def _scan(typed: str) -> Iterator[tuple[Token, tuple[str, ...]]]:
    """Each token, and the words inside it if it is a slot."""
    done = plain_brackets = 0
    for match in _MARKUP.finditer(typed):
        yield from ((token, ()) for token in tokenise(typed[done : match.start()], done))
        markup, done = match[0], match.end()
        if markup[0] == "\\" or (markup == "]" and plain_brackets):
            plain_brackets = max(0, plain_brackets + {"[": 1, "]": -1}.get(markup[-1], 0))
            yield Token(markup[-1], *match.span()), ()
        elif len(markup) == 1:
            raise C2VError(
                f"{quoted(typed)} has an unmatched {markup} bracket. Write a blank as [], as in "
                f"{EXAMPLE}, and a plain bracket as \\{markup}."
            )
        else:
            inside = markup[1:-1] if markup[0] == "[" and markup != "[MASK]" else ""
            yield Token("", *match.span()), tuple(words_of(inside.strip("_")))
    yield from ((token, ()) for token in tokenise(typed[done:], done))
