"""A teacher's text, and the places in it where a gap could go."""

from collections.abc import Iterator
from typing import NamedTuple

from more_itertools import split_when

from c2v.api import Model
from c2v.errors import C2VError
from c2v.inference.encoder import Query
from c2v.text import chinese
from c2v.text.tokens import Token, is_word


class Place(NamedTuple):
    """A word as it is written, such as "don't", or the empty space in front of one."""

    start: int
    end: int
    written: str
    sentence: tuple[int, int]  # its span in the text
    words: tuple[str, ...]  # the sentence's tokens, as the model reads them
    first: int  # the word's own are words[first:last]
    last: int

    @property
    def key(self) -> str:
        return "".join(self.words[self.first : self.last]).lower()

    @property
    def query(self) -> Query:
        """The sentence, with a blank in this place."""
        return Query([*self.words[: self.first], "", *self.words[self.last :]], self.first)

    def in_front(self) -> "Place":
        """Where an article could stand before this word."""
        return self._replace(end=self.start, written="", last=self.first)


def places(model: Model, text: str) -> list[Place]:
    """Every word of a plain text, in order."""
    sentences = model.codec.checked_sentences(text)
    found = [place for tokens in sentences for place in _in_sentence(text, tokens)]
    if not found:
        raise C2VError("The text has no words. Give a few paragraphs to make gaps in.")
    return found


def _in_sentence(text: str, tokens: list[Token]) -> Iterator[Place]:
    words = tuple(token.word for token in tokens)
    span = (tokens[0].start, tokens[-1].end)
    for group in split_when(range(len(tokens)), lambda a, b: _apart(tokens[a], tokens[b])):
        first, last = group[0], group[-1] + 1
        start, end = tokens[first].start, tokens[last - 1].end
        if is_word(text[start:end]):
            yield Place(start, end, text[start:end], span, words, first, last)


def _apart(one: Token, other: Token) -> bool:
    """Whether two tokens are of different words. Those of "don't" and "well-known" are not."""
    can_join = all(is_word(token.word) or token.word == "-" for token in (one, other))
    return one.end < other.start or not can_join or chinese.is_in(one.word + other.word)
