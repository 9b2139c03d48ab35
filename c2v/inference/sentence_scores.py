"""The sentence score of candidates: every known slot's log-probability, summed, with one in place.

- A phrase's own tokens count as one slot, by their mean, so that length costs nothing.
- Words further than `_REACH` from the slot hardly feel it, and are scored once for all candidates.
- Each scored slot costs a product with the whole target table. So of a long list, only the best
  by the slot's own score are read in the sentence, and the others' scores are estimated.
"""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from c2v.inference.context2vec import Context2VecEngine
from c2v.inference.engine import known_places
from c2v.inference.reading import Reading
from c2v.progress import OnProgress
from c2v.vocab import FIRST_WORD, UNKNOWN

Phrase = tuple[int, ...]

_REACH = 30
_MAX_SLOTS = 2_500  # scored in one request: under two seconds for the bundled model
_SLOTS_AT_ONCE = 512


class SentenceScores(NamedTuple):
    read: dict[Phrase, float]
    estimated: dict[Phrase, float]  # all lower than any that was read


def score(
    engine: Context2VecEngine,
    reading: Reading,
    slot_logs: Tensor,
    phrases: Sequence[Phrase],
    on_progress: OnProgress | None = None,
) -> SentenceScores:
    """The scores of distinct phrases of known words. `slot_logs` has each word's in the slot."""
    if not phrases:
        return SentenceScores({}, {})
    logs = slot_logs.tolist()
    # One slot cannot judge a phrase, so its likeliest word stands for it.
    slot_scores = {phrase: max(logs[word] for word in phrase) for phrase in phrases}
    in_order = sorted(phrases, key=slot_scores.__getitem__, reverse=True)
    near = min(len(reading.before), _REACH) + min(len(reading.after), _REACH)
    costs = itertools.accumulate(near + len(phrase) for phrase in in_order)
    count = sum(cost <= _MAX_SLOTS for cost in costs)

    far = _far_score(engine, reading)
    read: dict[Phrase, float] = {}
    for length, group in itertools.groupby(sorted(in_order[:count], key=len), key=len):
        while batch := list(itertools.islice(group, 1 + _SLOTS_AT_ONCE // (near + length))):
            read.update(
                zip(batch, (far + _near_scores(engine, reading, batch)).tolist(), strict=True)
            )
            if on_progress:
                on_progress(len(read) / count)
    # The others are taken to suit the rest of the sentence no better than the worst that was read.
    rest = min(total - slot_scores[phrase] for phrase, total in read.items())
    return SentenceScores(read, {phrase: rest + slot_scores[phrase] for phrase in in_order[count:]})


def _near_scores(engine: Context2VecEngine, reading: Reading, phrases: list[Phrase]) -> Tensor:
    """For phrases of one length, the score of their own tokens and of the words within reach."""
    before = reading.before[-_REACH:]
    after = reading.after[:_REACH]
    words = torch.tensor([[*before, *phrase, *after] for phrase in phrases])
    length = len(phrases[0])
    contexts = reading.contexts_with(phrases, range(-len(before), length + len(after)))
    fits = engine.word_fits(contexts.flatten(0, 1), words.flatten()).view(words.shape)
    weights = (words[0] >= FIRST_WORD).double()
    weights[len(before) : len(before) + length] = 1 / length
    return fits.double() @ weights


def _far_score(engine: Context2VecEngine, reading: Reading) -> float:
    sentence = [*reading.before, UNKNOWN, *reading.after]
    slot = len(reading.before)
    far = [place for place in known_places(sentence) if abs(place - slot) > _REACH]
    return float(engine.fits([sentence], [far])[0].sum()) if far else 0.0
