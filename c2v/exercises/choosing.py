"""Choosing the best gaps of a text.

One pass tells how clearly each word's sentence points to it. The gaps are then taken one at a
time, each as far from the others as a good one allows. A slot is passed over if it would give
another gap away, or if too few options are clearly wrong in it.
"""

import itertools
import math
from collections import Counter
from collections.abc import Collection, Iterable

import numpy as np
from numpy.typing import NDArray

from c2v.exercises import grammar
from c2v.exercises.gapping import Gapper
from c2v.exercises.gaps import Gap
from c2v.exercises.kinds import WRONG_OPTIONS, Kind
from c2v.progress import OnProgress, part
from c2v.text import forms
from c2v.text.sentence import Slot

_LEAST_FIT = math.log(0.02)  # of a key in its slot
_LEAST_TOKENS = 6  # in a gap's sentence
_GUESSABLE = 0.25  # the share of keys after the first that a trick may find: as many as by chance
# What a slot's merit gains, in nats of its word's fit:
_FOR_RARITY = 1.0  # "harbour" is better worth asking than "get"
_FOR_ROOM = 6.0  # if the nearest gap is a fair share of the text away
_FOR_REPEAT = -2.0  # if the pupil can see the word elsewhere, and for each gap that is like it
_FOR_LUCK = 2.0  # at most, by the seed


def best_gaps(gapper: Gapper, count: int, on_progress: OnProgress | None) -> list[Gap]:
    merits = _merits(gapper, part(on_progress, 0, 0.5))
    gaps: dict[Slot, Gap] = {}
    waiting: dict[Slot, Gap] = {}  # those that would make the sheet too easy to guess
    left = _by_worth(gapper, merits, merits, gaps, count)
    while left and len(gaps) < count:
        part(on_progress, 0.5, 1)(len(gaps) / count)
        slot = left.pop()
        if any(give_away(slot, other) for other in gaps):
            continue
        gap = gapper.gap(slot, gaps.values())
        if not _is_sound(gapper, slot, gap, gaps):
            continue
        if fair := _fair(gapper, gap, gaps.values()):
            gaps[slot] = fair
            freed = [own for own in waiting if _fair(gapper, waiting[own], gaps.values())]
            left = _by_worth(gapper, dict.fromkeys(left + freed), merits, gaps, count)
        else:
            waiting[slot] = gap
    for slot, gap in waiting.items():  # one class of grammar has too few others
        is_wanted = gapper.kind == grammar.class_of(slot) and len(gaps) < count
        if is_wanted and not any(give_away(slot, other) for other in gaps):
            gaps[slot] = gap
    if gapper.kind == Kind.BANK:
        answers = [gap.answer for gap in gaps.values()]
        return sorted(gap._replace(ruled_out=answers) for gap in gaps.values())
    return sorted(gaps.values())


def give_away(one: Slot, other: Slot) -> bool:
    """Whether two gaps share a sentence, or the sentence of either shows the other's answer."""
    return one.sentence == other.sentence or _shows(one, other) or _shows(other, one)


def _shows(slot: Slot, other: Slot) -> bool:
    """Whether a slot's sentence has another's word. A small word counts only in its phrase."""
    words = [word.lower() for word in slot.sentence.words]
    if grammar.class_of(other) == Kind.FORMS:
        return other.word in words or forms.lemma(other.word) in map(forms.lemma, words)
    phrase = other.sentence.words[max(0, other.first - 1) : other.last + 1]
    return f" {' '.join(phrase).lower()} " in f" {' '.join(words)} "


def _merits(gapper: Gapper, on_progress: OnProgress) -> dict[Slot, float]:
    """The slots that could be gaps of the sheet's kind, and how good each would be."""
    known = gapper.lexicon
    slots = [slot for slot in gapper.slots if len(slot.sentence.words) >= _LEAST_TOKENS]
    if gapper.kind.is_grammar:
        slots = grammar.worth_asking(known, slots, gapper.kind)
    else:
        slots = [p for p in slots if p.word in known.vocab.ids and known.is_content(p.written)]
    uses = Counter(forms.lemma(slot.word) for slot in gapper.slots)
    merits = {}
    for slot, fit in gapper.fits(slots, on_progress).items():
        if fit >= _LEAST_FIT:
            merit = fit + _FOR_RARITY * known.rarity_of(slot.word or "the")
            merit += _FOR_REPEAT * (uses[forms.lemma(slot.word)] > 1 and not gapper.kind.is_grammar)
            merits[slot] = merit + _FOR_LUCK * gapper.dice(slot, "merit").random()
    return merits


def _by_worth(
    gapper: Gapper,
    slots: Iterable[Slot],
    merits: dict[Slot, float],
    taken: Collection[Slot],
    count: int,
) -> list[Slot]:
    """The best last. A slot gains by lying far from the gaps so far, and by being unlike them."""
    share = len(gapper.text) / count
    starts = [0, *(other.start for other in taken)]  # a reader needs the first words, too
    words = [other.word for other in taken]
    classes = [grammar.class_of(other) for other in taken if gapper.kind == Kind.GRAMMAR]

    def worth(slot: Slot) -> float:
        distance = min([abs(slot.start - start) for start in starts])
        alike = words.count(slot.word) + classes.count(grammar.class_of(slot))
        return merits[slot] + _FOR_ROOM * min(1, distance / share) + _FOR_REPEAT * alike

    return sorted(slots, key=worth)


def _is_sound(gapper: Gapper, slot: Slot, gap: Gap, taken: Iterable[Slot]) -> bool:
    """Whether a gap has all its options, and a likely word in its usual form, unlike "at last"."""
    if gapper.kind != Kind.BANK and len(gap.choices) <= WRONG_OPTIONS:
        return False
    (scores,) = gapper.engine.slot_scores([slot.query])
    key = gapper.engine.vocab.ids.get(slot.word)
    if key and scores[key] < _LEAST_FIT:  # a rough fit leaves out the rare rivals
        return False
    if gapper.kind == Kind.BANK:
        return _fit_only_their_own(gapper, [slot, *taken])
    is_usual = gapper.lexicon.of_same_form(slot.word, scores)[gapper.lexicon.row(slot.word)]
    return bool(is_usual.all())


def _fit_only_their_own(gapper: Gapper, slots: list[Slot]) -> bool:
    keys = gapper.engine.vocab.encode(own.word for own in slots)
    scores = gapper.engine.slot_scores([own.query for own in slots])[:, keys]  # (gaps, keys)
    # A rare word is unlikely anywhere, so it must also lose when its rarity is forgiven.
    for table in (scores, scores + gapper.lexicon.rarity[keys]):
        leads = table.diagonal()[:, None] - table
        np.fill_diagonal(leads, math.inf)
        if leads.min() < gapper.level.in_slot:
            return False
    return True


def _fair(gapper: Gapper, gap: Gap, taken: Collection[Gap]) -> Gap | None:
    """The gap with the nearest options that let no trick find too many of the sheet's keys."""
    found = sum(_tricks(gapper, own) for own in taken)
    allowed = 1 + _GUESSABLE * len(taken)
    for options in map(list, itertools.combinations(gap.ruled_out, len(gap.choices) - 1)):
        new = gap._replace(choices=[c if c == gap.answer else options.pop() for c in gap.choices])
        if not new.choices[1:] or max(found + _tricks(gapper, new)) <= allowed:
            return new
    return None


def _tricks(gapper: Gapper, gap: Gap) -> NDArray[np.float64]:
    """The chance that the longest, the rarest, the shortest or the commonest choice is the key."""
    sizes = np.array([(len(own), gapper.lexicon.rarity_of(own.lower())) for own in gap.choices])
    is_picked = np.hstack([sizes == sizes.max(axis=0), sizes == sizes.min(axis=0)])
    return is_picked[gap.choices.index(gap.answer)] / is_picked.sum(axis=0)
