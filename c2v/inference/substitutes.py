"""Words that could replace one: they must fit its slot, and keep its meaning.

A word and its opposite fit the same contexts, so the model alone cannot tell them apart. In
English, a thesaurus says which words may be offered, and the model chooses among those.
"""

from collections.abc import Sequence

import numpy as np

from c2v.backend.arrays import Floats, best, unit
from c2v.inference.engine import Engine
from c2v.text import english, forms
from c2v.text.english import Entry
from c2v.text.sentence import Words
from c2v.text.tokeniser import is_word

_PRIOR = 0.3  # the weight of word frequency
# Costs, in cosine to the replaced word. The first was chosen on LS07's trial part.
_SENSE_COST = 0.125  # times the log of the sense's number
_UNLISTED_COST = 0.5
_OPPOSITE_COST = 2.0
_GREATEST_LAG = 0.6  # behind the best word: further back, a word is of another sense
_SPARE = 50  # words that are looked at in case punctuation is among the best


def looked_up(engine: Engine, replaced: Words, thesaurus: bool = True) -> Entry:
    """The thesaurus's words that the engine can answer with. Other languages have none."""
    vocab = engine.vocab
    wanted = thesaurus and vocab.is_english
    entry = english.thesaurus(" ".join(replaced).lower()) if wanted else ({}, {})
    return Entry(*({w: n for w, n in side.items() if w in vocab.ids} for side in entry))


def scores(
    engine: Engine, fits: Floats, replaced: Words, entry: Entry, longer: Words = ()
) -> Floats:
    """A slot's `fits`, with less credit for frequency and more for keeping the replaced meaning.

    They are of the vocabulary, and then of the `longer` words.
    """
    nearness = np.zeros_like(fits)
    if encoder := engine.encoder:
        meaning = encoder.meaning(replaced)
        of_longer = unit(encoder.word_vectors(longer)) @ meaning[0]
        nearness = np.concatenate([encoder.targets.cosines(meaning)[0], of_longer])
    costs = np.full_like(fits, _UNLISTED_COST if entry.near else 0)
    costs[engine.vocab.encode(entry.opposite)] = _OPPOSITE_COST
    senses = np.log(list(entry.near.values()))
    costs[engine.vocab.encode(entry.near)] = _SENSE_COST * senses
    frequency = (_PRIOR - 1) * np.pad(engine.prior, (0, len(longer)))
    return fits + frequency + engine.meaning_weight * (nearness - costs)


def offers(
    engine: Engine, by: Floats, replaced: Words, entry: Entry, count: int, without: Sequence[int]
) -> list[str]:
    """The best of the entry's near words, or if it has none, of all other words."""
    if entry.near:
        near = [word for word in engine.vocab.encode(entry.near) if word not in without]
        top = [near[index] for index in best(by[near], count)]
        lag = engine.meaning_weight * _GREATEST_LAG
        return [engine.vocab.words[word] for word in top if by[word] >= by[top[0]] - lag]
    barred = set(entry.opposite).union(*map(forms.family, replaced))
    words = (engine.vocab.words[word] for word in best(by, count + len(barred) + _SPARE, without))
    return [word for word in words if is_word(word) and word.lower() not in barred][:count]
