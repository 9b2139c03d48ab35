"""Wrong options for a content word: words that one side of the gap invites, and the other refuses.

They have the key's form, and about its frequency and its length, so only meaning can decide.
"""

import numpy as np

from c2v.backend.arrays import Floats, best
from c2v.exercises import lexicon
from c2v.exercises.kinds import Level
from c2v.inference.engine import Engine, Trial
from c2v.text import english
from c2v.text.english.grammar import indefinite_article
from c2v.text.sentence import Query, Slot

_TRIED = 14  # words that are read in the whole sentence
_RARITY_RANGE = 0.8  # in the log of a word's rank: about half as common, or twice
_CAP = 4.0  # less an option's rarity, so that it must be less likely here than in text at large
# What a word's pull gains, in nats:
_FOR_COSINE = 20.0
_FOR_LETTER = -0.4  # each that it has more than the key, or fewer
_UNREAD = ["", ""]  # blanks, for the side that is left out


def wrong_words(engine: Engine, slot: Slot, level: Level, barred: set[str]) -> dict[str, float]:
    """The words that are wrong in a slot, with the key's leads, the most tempting first."""
    known = lexicon.of(engine)
    words, blank = slot.query
    key = slot.word if engine.vocab.knows(slot.word) else engine.vocab.rare_rhymes(slot.word, 1)[0]
    from_left = Query([*words[: blank + 1], *_UNREAD], blank)
    from_right = Query([*_UNREAD, *words[blank:]], len(_UNREAD))
    scores, left, right = engine.slot_scores([slot.query, from_left, from_right])
    if key in engine.vocab.ids:
        of_key = scores[engine.vocab.ids[key]]
    else:  # BERT reads it in several pieces
        of_key = engine.in_place([Trial(words, [blank], [(key,)])], reach=0)[0].own

    cosines = known.vectors @ known.vectors_of([key])[0]
    rarer = known.rarity[known.ids] - known.rarity_of(key)
    longer = known.lengths - len(slot.word)
    # "deep" leads "slow" by far before "breath", and both fit. So a key's score is capped.
    lead = np.minimum(of_key, _CAP - known.rarity[known.ids]) - scores[known.ids]
    is_possible = (
        known.of_same_form(slot.word, scores)
        & (lead >= level.in_slot)
        & (cosines < level.cosine)
        & (abs(rarer) < _RARITY_RANGE)
    )
    pull = np.maximum(left, right)[known.ids] + _FOR_COSINE * cosines + _FOR_LETTER * abs(longer)

    barred = barred | english.in_any_spelling(slot.word) | english.thesaurus(slot.word).near.keys()
    in_order = best(np.where(is_possible, pull, -np.inf), _TRIED + len(barred))
    pool = [known.words[index] for index in in_order if known.words[index] not in barred]
    if blank and (article := words[blank - 1].lower()) in ("a", "an"):
        pool = [word for word in pool if indefinite_article(word) == article]
    return ruled_out(engine, slot.query, key, pool[:_TRIED], level)


def ruled_out(
    engine: Engine, query: Query, key: str, options: list[str], level: Level
) -> dict[str, float]:
    """The options that a key leads by enough, with its lead in the sentence. "" is no word."""
    measured = zip(options, *leads(engine, query, key, options), strict=True)
    return {
        option: float(in_sentence)
        for option, in_slot, in_sentence in measured
        if in_sentence >= level.in_sentence
        and (in_slot >= level.in_slot or not (key and option))  # no word has no slot
    }


def leads(engine: Engine, query: Query, key: str, options: list[str]) -> tuple[Floats, Floats]:
    """By how many nats a key leads each option: in the slot, and in the sentence."""
    phrases = [(word,) if word else () for word in (key, *options)]
    trial = Trial(query.words, [query.place], phrases)
    ((own, neighbours),) = engine.in_place([trial], engine.reach, rough=True)
    whole = own + neighbours
    return own[0] - own[1:], whole[0] - whole[1:]
