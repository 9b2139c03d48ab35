"""A sentence, which knows its tokens and where they stand, and a slot in one.

The tokeniser makes every sentence, whether it was typed with blanks or read from a document.
"""

import functools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from more_itertools import split_when

from c2v.text import chinese, hyphens
from c2v.text.tokens import ELISIONS, Token, is_word

Words = Sequence[str]  # a sentence's tokens, with "" for an open blank
Places = Sequence[int]  # indices among those

_LONGEST_CODE = 200  # characters
_CODE = re.compile(rf"(?<![\w`])`(?!\s)[^`\n]{{1,{_LONGEST_CODE}}}`(?![\w`])")


class Query(NamedTuple):
    """A slot as an engine takes it. A word that stands in its place is not read."""

    words: Words
    place: int


@dataclass(frozen=True, eq=False)
class Sentence:
    text: str  # the whole text that it is a part of
    words: tuple[str, ...]  # its tokens. A typed slot is one token, the empty string
    starts: Sequence[int]  # of each token in the text
    ends: Sequence[int]
    bracketed: Mapping[int, tuple[str, ...]] = field(repr=False)  # a typed slot's words, by start

    @property
    def span(self) -> tuple[int, int]:
        return self.starts[0], self.ends[-1]

    @property
    def written(self) -> str:
        return self.text[slice(*self.span)]

    @functools.cached_property
    def tokens(self) -> list[Token]:
        return list(map(Token, self.words, self.starts, self.ends))

    def slot(self, first: int, last: int) -> "Slot":
        """The slot of some tokens. With none, it is the space in front of one."""
        start = self.starts[first]
        end = self.ends[last - 1] if last > first else start
        return Slot(start, end, self._words_between(first, last), self, first, last)

    def typed_slots(self) -> list["Slot"]:
        """The blanks, and the words in brackets."""
        return [self.slot(place, place + 1) for place, word in enumerate(self.words) if not word]

    def written_words(self) -> list["Slot"]:
        """The words as a reader counts them: "don't" and "well-known" are one, and `code` none."""
        start, end = self.span
        found = _CODE.finditer(self.text, max(0, start - _LONGEST_CODE), end + _LONGEST_CODE)
        in_code = {offset for code in found for offset in range(*code.span())}
        groups = split_when(range(len(self.words)), lambda _, place: not self._continues(place))
        slots = (self.slot(group[0], group[-1] + 1) for group in groups)
        return [slot for slot in slots if is_word(slot.written) and slot.start not in in_code]

    def read(self, blanks: Sequence["Slot"]) -> tuple[list[str], list[int]]:
        """What a model reads, with "" for each of these slots, and the places of those."""
        words: list[str] = []
        places = []
        done = 0
        for slot in blanks:
            words += self._words_between(done, slot.first)
            places.append(len(words))
            words.append("")
            done = slot.last
        return [*words, *self._words_between(done, len(self.words))], places

    def _words_between(self, first: int, last: int) -> tuple[str, ...]:
        """Some tokens, with the words in a typed slot's brackets in its place."""
        if not self.bracketed:
            return self.words[first:last]
        own = zip(self.words[first:last], self.starts[first:last], strict=True)
        return tuple(
            one for word, start in own for one in ([word] if word else self.bracketed[start])
        )

    def _continues(self, place: int) -> bool:
        """Whether a token is of the same written word as the one before it."""
        before, word = self.words[place - 1 : place + 1]
        if self.ends[place - 1] < self.starts[place] or chinese.is_in(before + word):
            return False
        if word == "-":
            return is_word(before) and place + 1 < len(self.words) and self._continues(place + 1)
        if before == "-":
            is_inside = place > 1 and self.ends[place - 2] == self.starts[place - 1]
            return is_inside and is_word(word) and is_word(self.words[place - 2])
        return is_word(before) and is_word(word) and before.lower() not in ELISIONS


class Slot(NamedTuple):
    """A word's place in a sentence, whose context is wanted."""

    start: int
    end: int  # a worksheet's blank spans its number and its hint too
    words: tuple[str, ...]  # the tokens that stand in it: none for a blank
    sentence: Sentence
    first: int  # its place among the sentence's tokens
    last: int

    @property
    def word(self) -> str:
        """What stands in it, as one word in lower case."""
        return "".join(self.words).lower()

    @property
    def written(self) -> str:
        """The same as the text has it, but whole if a line's end has broken it."""
        own = slice(self.first, self.last)
        spans = zip(self.sentence.starts[own], self.sentence.ends[own], strict=True)
        return "".join(hyphens.unbroken(self.sentence.text[start:end]) for start, end in spans)

    @property
    def query(self) -> Query:
        """Its sentence as it stands, with a blank here."""
        words, (place,) = self.sentence.read([self])
        return Query(words, place)
