"""Tokens that remember how they were typed, for a model that has a tokeniser of its own.

Engines take lists of words, and put candidates into them. Such a token is still a plain string
there, so the typed text can be written out again around whatever has been put in.
"""

import dataclasses
from itertools import pairwise

from c2v.text import writing
from c2v.text.blanks import Text
from c2v.text.sentence import Words
from c2v.text.tokens import is_word


class Typed(str):
    written: str
    before: str  # the white space on each side of it
    after: str
    text: Words  # every token of its text
    sentence: slice  # the place of its sentence among those


def remembered(text: Text) -> Text:
    """The same text, with `Typed` tokens."""
    tokens: list[Typed] = []
    sentences = []
    done = 0
    for sentence in text.sentences:
        own = slice(len(tokens), len(tokens) + len(sentence.words))
        bracketed = dict(sentence.bracketed)
        for word, start, end in sentence.tokens:
            token = Typed(word or " ".join(bracketed[start]))
            gap = text.typed[done:start]  # which may hold a hint or a citation
            token.written = text.shown(max(done, start), end)
            token.before = token.after = gap[len(gap.rstrip()) :]
            token.text, token.sentence = tokens, own
            tokens.append(token)
            done = end
            if not word and len(bracketed[start]) == 1:
                bracketed[start] = (token,)
        words = (word and token for word, token in zip(sentence.words, tokens[own], strict=True))
        sentences.append(dataclasses.replace(sentence, words=tuple(words), bracketed=bracketed))
    for token, following in pairwise(tokens):
        token.after = following.before
    return Text(text.typed, sentences, [slot for one in sentences for slot in one.typed_slots()])


def around(words: Words, reach: int) -> tuple[Words, Words]:
    """The tokens that were typed before some sentences, and after them: at most `reach` of each."""
    own = [word for word in words if isinstance(word, Typed)]
    if not own:
        return (), ()
    text = own[0].text
    return text[: own[0].sentence.start][-reach:], text[own[-1].sentence.stop :][:reach]


def written(words: Words) -> list[str]:
    """Each word as it was typed, after its white space. A blank is its white space alone."""
    pieces = writing.spaced(words, {})
    if Typed not in map(type, words):
        return pieces
    for place, (before, word) in enumerate(pairwise(["", *words])):
        usual = pieces[place].lstrip()
        space = _typed_space(before, word) if place else ""
        if space is None:
            space = pieces[place].removesuffix(usual)
        pieces[place] = space + (word.written if word and isinstance(word, Typed) else usual)
    return pieces


def _typed_space(before: str, word: str) -> str | None:
    """What was typed between two tokens. None if the usual spacing is better."""
    are_words = is_word(before) and is_word(word)
    if isinstance(before, Typed) and isinstance(word, Typed):  # a word may be left out between
        return word.before if writing.touches(before, word) else word.before or before.after
    if isinstance(before, Typed) and not (are_words or writing.touches("", word)):
        return before.after
    if isinstance(word, Typed) and not (are_words or writing.touches(before, "")):
        return word.before
    return None
