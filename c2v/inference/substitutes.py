"""Words that could replace one: they must fit its slot, and keep its meaning.

A word and its opposite fit the same contexts, so in English a thesaurus says which words may be
offered. The model chooses the part of speech, weighs the senses, and ranks the words.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from c2v.backend.arrays import Floats, best, softmax, top, unit
from c2v.inference.engine import Engine
from c2v.text import english, forms
from c2v.text.english import Entry
from c2v.text.sentence import Words

_PRIOR = 0.3  # the weight of word frequency,
_LISTED_PRIOR = 0.6  # and among a thesaurus's words, of which the rare ones are stilted
_SENSE_WEIGHT = 0.5  # of how far the slot lifts a sense's words above their frequency, on average
_VOTERS = 200  # the slot's likeliest words: those with only one part of speech vote for it
_LEAST_VOTE = 0.003  # less probability than this says little
POOR_FIT = 0.002  # as a share of the replaced word's probability
# Costs, in cosine to the replaced word.
_UNLISTED_COST = 0.5
_OPPOSITE_COST = 2.0
_SAME_ROOT_COST = 0.3  # "arose" is near "rose" by its letters, whatever the sense
_GREATEST_LAG = 0.6  # behind the best word: further back, a word is of another sense


def looked_up(engine: Engine, fits: Floats, replaced: Words, thesaurus: bool = True) -> Entry:
    """The thesaurus's words that the engine knows, for the word's likeliest reading in the slot."""
    word = " ".join(replaced).lower()
    readings = forms.readings(word) if thesaurus and engine.vocab.is_english else []
    if not readings:
        return Entry({}, {})
    if not engine.calibrated:  # cosines say too little about the slot to choose
        return _known(engine, english.thesaurus(word))
    votes = _votes(engine, fits, {tag for _, _, tag in readings})

    def support(lemmas: Iterable[str], tag: str) -> float:
        rows = engine.vocab.encode(form for one in lemmas for form in forms.inflected(one, tag))
        lifts = [fits[row] - engine.prior[row] for row in rows if fits[row] > -np.inf]
        return float(_SENSE_WEIGHT * np.mean(lifts or [0]) + votes[tag]) / engine.meaning_weight

    entries = {
        reading: _known(engine, english.thesaurus(word, reading, support=support))
        for reading in readings
    }

    def cost(reading: tuple[str, str, str]) -> float:
        """That of its best word. One with no words must win the vote clearly."""
        tag = reading[2]
        by_vote = -support([], tag) / 2 if tag in forms.tags(word) else np.inf
        return min(entries[reading].near.values(), default=by_vote)

    return entries[min(readings, key=cost)]


def _votes(engine: Engine, fits: Floats, tags: set[str]) -> dict[str, float]:
    """How strongly a slot's likeliest words speak for each tag's part of speech."""
    voters, chances = top(softmax(fits[: len(engine.vocab)]), _VOTERS)
    parts = [{tag[:2] for tag in forms.tags(engine.vocab.words[voter])} for voter in voters]
    shares = {tag: chances @ [own == {tag[:2]} for own in parts] for tag in tags}
    return {tag: np.log1p(share / _LEAST_VOTE) for tag, share in shares.items()}


def _known(engine: Engine, entry: Entry) -> Entry:
    ids = engine.vocab.ids
    return Entry(*({word: side[word] for word in side if word in ids} for side in entry))


def scores(
    engine: Engine, fits: Floats, replaced: Words, entry: Entry, longer: Words = ()
) -> Floats:
    """Add meaning to the `fits` of the vocabulary and `longer` words, and discount frequency."""
    nearness = np.zeros_like(fits)
    if encoder := engine.encoder:
        meaning = encoder.meaning(replaced)
        of_longer = unit(encoder.word_vectors(longer)) @ meaning[0]
        nearness = np.concatenate([encoder.targets.cosines(meaning)[0], of_longer])
    costs = np.full_like(fits, _UNLISTED_COST if entry.near else 0)
    listed = [cost + _SAME_ROOT_COST * (replaced[0] in word) for word, cost in entry.near.items()]
    costs[engine.vocab.encode(entry.near)] = listed
    costs[engine.vocab.encode(entry.opposite)] = _OPPOSITE_COST
    prior = _LISTED_PRIOR if entry.near else _PRIOR
    frequency = (prior - 1) * np.pad(engine.prior, (0, len(longer)))
    return fits + frequency + engine.meaning_weight * (nearness - costs)


def offers(
    engine: Engine, by: Floats, replaced: Words, entry: Entry, count: int, without: Sequence[int]
) -> list[str]:
    """The best of the entry's near words, or if it has none, of all other words."""
    barred = set(entry.opposite).union(*(english.in_any_spelling(w.lower()) for w in replaced))
    left_out = {*without, *engine.vocab.punctuation, *engine.vocab.encode(barred)}
    if entry.near:
        near = [word for word in engine.vocab.encode(entry.near) if word not in left_out]
        ranked = [near[index] for index in best(by[near], count)]
        lag = engine.meaning_weight * _GREATEST_LAG
        kept = [engine.vocab.words[word] for word in ranked if by[word] >= by[ranked[0]] - lag]
        return [w for at, w in enumerate(kept) if english.in_any_spelling(w).isdisjoint(kept[:at])]
    words = (engine.vocab.words[word] for word in best(by, count + 2 * len(barred), [*left_out]))
    return [word for word in words if word.lower() not in barred][:count]  # nor "Ran" or "RAN"
