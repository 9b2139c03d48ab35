"""The two LSTMs reading towards a blank, one word at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from c2v.backend.arrays import Floats, best
from c2v.inference.context2vec import Context2VecEngine
from c2v.text.sentence import Query


class Step(NamedTuple):
    """What the model makes of the words that it has read so far."""

    left: int  # words read from the sentence's start
    right: int  # and from its end
    context: Floats  # (size,)
    answers: dict[int, float]  # the likeliest words' probabilities, best first


def steps(engine: Context2VecEngine, query: Query, top_k: int) -> list[Step]:
    """Every step from no word read to all of them. The two sides take turns."""
    sentence, place = query
    found = []
    for left, right in _turns(place, len(sentence) - 1 - place):
        # Neither side looks ahead, so stopping early is the same as reading a shorter sentence.
        so_far = [*sentence[:left], sentence[place], *sentence[len(sentence) - right :]]
        context = engine.encoder.contexts([Query(so_far, left)])
        logs = engine.log_probabilities(context)[0]
        top = best(logs, top_k, engine.vocab.offensive)
        answers = {word: float(np.exp(logs[word])) for word in top}
        found.append(Step(left, right, context[0], answers))
    return found


def states(engine: Context2VecEngine, query: Query) -> tuple[Floats, Floats]:
    """Each LSTM's state after 0, 1, 2... of its words: (words + 1, hidden), left and right."""
    left, right = engine.encoder.states([query.words], [range(len(query.words))])
    return left[: query.place + 1], right[query.place :][::-1]


def _turns(before: int, after: int) -> Iterator[tuple[int, int]]:
    """How many words each side has read, until both stand at the blank."""
    left = right = 0
    yield left, right
    while left < before or right < after:
        if left < before and (left <= right or right == after):
            left += 1
        else:
            right += 1
        yield left, right
