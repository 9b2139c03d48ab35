"""Reading a blank's sentence together with the sentences around it.

context2vec learns from one sentence at a time, and takes a full stop for the end of all that
matters. So the sentences become one *run*, with a semicolon in place of each stop between them.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby

from c2v.text.sentence import Places, Sentence, Slot, Words
from c2v.text.tokens import Token, is_word

JOINT_MARK = ";"
STOPS = (".", "?", "!", "。")
_SENTENCES = 2  # the most that are read on each side,
_TOKENS = 50  # and the most tokens in those


class Joint(str):
    """The semicolon after a sentence of a run. It remembers the stop that it stands for."""

    stop = "."


def in_runs(slots: Sequence[Slot], sentences: Sequence[Sentence], as_typed: bool) -> list[Slot]:
    """The same slots, each in the run of its sentence. `as_typed` keeps the stops."""
    moved = []
    for own, its_slots in groupby(slots, lambda slot: slot.sentence):
        run, shift = _run(own, sentences, as_typed)
        for slot in its_slots:
            moved.append(
                slot._replace(sentence=run, first=slot.first + shift, last=slot.last + shift)
            )
    return moved


def _run(own: Sentence, sentences: Sequence[Sentence], as_typed: bool) -> tuple[Sentence, int]:
    """A sentence with its neighbours, and the number of tokens that come before it there."""
    place = sentences.index(own)
    before = _near(own, sentences[:place][::-1])[::-1]
    run = [*before, own, *_near(own, sentences[place + 1 :])]
    if len(run) == 1:
        return own, 0
    parts = [one.tokens if as_typed or one is run[-1] else _with_joint(one) for one in run]
    words, starts, ends = zip(*(token for part in parts for token in part), strict=True)
    bracketed = {start: inside for one in run for start, inside in one.bracketed.items()}
    return Sentence(own.text, words, starts, ends, bracketed), sum(map(len, parts[: len(before)]))


def _near(own: Sentence, outwards: Sequence[Sentence]) -> list[Sentence]:
    """The first few of some sentences, up to another line that is a title or has a blank."""
    near: list[Sentence] = []
    for other in outwards[:_SENTENCES]:
        _, start, end, _ = sorted([*own.span, *other.span])
        is_apart = "\n" in own.text[start:end] and ("" in other.words or is_word(other.words[-1]))
        is_too_much = sum(len(one.words) for one in [*near, other]) > _TOKENS
        if is_apart or is_too_much or not any(map(str.isalpha, other.words)):
            break
        near.append(other)
    return near


def _with_joint(sentence: Sentence) -> list[Token]:
    *tokens, last = sentence.tokens
    joint = Joint(JOINT_MARK)
    if last.word in STOPS:
        joint.stop = last.word
        return [*tokens, Token(joint, last.start, last.end)]
    return [*tokens, last, Token(joint, last.end, last.end)]


def is_run(words: Words) -> bool:
    return Joint in map(type, words)


def apart(words: Words, places: Places) -> Iterator[tuple[Words, Places]]:
    """Some places of a run, in the same order, but each in its own sentence alone."""
    joints = [place for place, word in enumerate(words) if isinstance(word, Joint)]
    with_stops = [word.stop if isinstance(word, Joint) else word for word in words]
    bounds = [0, *(joint + 1 for joint in joints), len(words)]
    for index, own in groupby(places, lambda place: bisect_left(joints, place)):
        start, end = bounds[index : index + 2]
        yield with_stops[start:end], [place - start for place in own]
