"""Wrong options for a content word: words of nearly its meaning, which its neighbours refuse.

In "he ___ on paying", "demanded" is as good as "insisted" until the reader comes to "on".
A word's misfit is the strongest objection of a neighbour, less its lift: how much likelier it is in
the slot than in text at large. The key's lead would not do, since "deep" leads "slow" by far
before "breath", and both fit.
"""

from typing import NamedTuple

import numpy as np
from more_itertools import unique_everseen
from numpy.typing import NDArray

from c2v.backend.arrays import Floats, best
from c2v.exercises import lexicon
from c2v.exercises.kinds import Level
from c2v.inference.engine import Engine, Trial
from c2v.text import english
from c2v.text.english.grammar import PREPOSITIONS
from c2v.text.sentence import Query, Slot
from c2v.text.tokens import is_word
from c2v.vocab import SPECIAL_TOKENS, UNKNOWN

_REACH = 6  # the neighbours on each side that can object to a word
_FOR_DISTANCE = -0.3  # nats for each word between a gap and the one that decides it
_TRIED = {np.inf: 5, 2.0: 12, -4.0: 4}  # under each lift, so many of the nearest are read in place
# What a word's nearness gains, beside its cosine to the key:
_FOR_LISTED = 0.1  # if the thesaurus has it
_FOR_CONFUSED = 0.25  # if learners mix the two up
_FOR_LIFT = 0.015  # for each nat under 0: "prize" is near "cup", but not a cup of tea


class Option(NamedTuple):
    word: str
    margin: float  # by which it is more wrong than the level asks. Below 0, it may fit
    nearness: float = 0.0  # of its meaning to the key's


def near_words(engine: Engine, slot: Slot, scores: Floats, level: Level) -> list[Option]:
    """Words that a learner knows, in the key's form, the nearest first."""
    known = lexicon.of(engine)
    words, blank = query = slot.query
    key = slot.word if engine.vocab.knows(slot.word) else engine.vocab.rare_rhymes(slot.word, 1)[0]
    lifts = (scores - engine.vocab.log_shares)[known.ids]
    nearness = known.vectors @ known.vectors_of([key])[0] + _FOR_LIFT * lifts.clip(max=0)
    nearness += _FOR_LISTED * known.row(*english.thesaurus(key).near)
    form, has_form = known.form_in(slot.word, scores)
    is_confused = known.row(*english.confusables(key, form))
    nearness += _FOR_CONFUSED * is_confused
    is_possible = is_confused | (has_form & (known.rarity[known.ids] <= np.log(level.words)))
    is_possible &= ~known.row(*english.in_any_spelling(key), *map(str.lower, words))
    is_possible &= nearness < level.nearest
    if blank and (article := words[blank - 1].lower()) in ("a", "an"):
        is_possible &= known.articles == article
    tried = set()
    for most, count in _TRIED.items():
        tried.update(best(np.where(is_possible & (lifts < most), nearness, -np.inf), count))
    rows = sorted(tried, key=lambda row: -nearness[row])
    rows = list(unique_everseen(rows, lambda row: min(english.in_any_spelling(known.words[row]))))
    pool = [known.words[row] for row in rows]
    margins = misfits(engine, query, key, pool, lifts[rows]) - level.misfit
    return list(map(Option, pool, margins.tolist(), nearness[rows].tolist()))


def misfits(
    engine: Engine, query: Query, key: str, options: list[str], lifts: NDArray[np.float64]
) -> NDArray[np.float64]:
    """How surely each option is wrong, in nats."""
    _, against = _objections(engine, query, key, options)
    return against.max(axis=1, initial=0) - lifts


def objector(engine: Engine, slot: Slot, wrong: list[str]) -> tuple[int, int] | None:
    """The span of the neighbour that objects most to some words, or to any but the slot's own."""
    if len(slot.words) > 1:
        return None
    places, against = _objections(engine, slot.query, slot.word, wrong or [SPECIAL_TOKENS[UNKNOWN]])
    if not places:
        return None
    after = "".join(slot.sentence.words[slot.last : slot.last + 1])
    distances = np.array(places) - slot.first
    is_pattern = (distances == 1) & any(after in group for group in PREPOSITIONS)  # counts twice
    weights = against.mean(axis=0) * (1 + is_pattern) + _FOR_DISTANCE * abs(distances)
    place = places[weights.argmax()]
    place -= not slot.words and place > slot.first  # a blank for no word has moved the rest on
    return next((w[:2] for w in slot.sentence.written_words() if w.first <= place < w.last), None)


def _objections(
    engine: Engine, query: Query, key: str, options: list[str]
) -> tuple[list[int], Floats]:
    """The neighbours' places, and the nats that each loses by each option: (options, places)."""
    words, blank = query
    near = [p for p in engine.known_places(words) if abs(p - blank) <= _REACH and is_word(words[p])]
    sentences = [[*words[:blank], *one.split(), *words[blank + 1 :]] for one in (key, *options)]
    places = [[p if p < blank else p + len(own) - len(words) for p in near] for own in sentences]
    fits = np.array(engine.fits(sentences, places, rough=True))
    return near, fits[0] - fits[1:]


def leads(engine: Engine, query: Query, key: str, options: list[str]) -> tuple[Floats, Floats]:
    """By how many nats a key leads each option: in the slot, and in the sentence."""
    phrases = [tuple(phrase.split()) for phrase in (key, *options)]
    trial = Trial(query.words, [query.place], phrases)
    ((own, neighbours),) = engine.in_place([trial], engine.reach, rough=True)
    whole = own + neighbours
    return own[0] - own[1:], whole[0] - whole[1:]
