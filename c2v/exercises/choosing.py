"""Choosing the best gaps of a text.

One pass tells how clearly each word's sentence points to it. The gaps are then taken one at a
time, each as far from the others as a good one allows. Trying a slot's options is slow, so it is
done only when the slot's turn comes, and the slot then takes its turn again by what they are worth.
"""

import bisect
import functools
import itertools
import math
import statistics
from collections import Counter
from collections.abc import Callable, Collection, Iterator

import numpy as np
from numpy.typing import NDArray

from c2v.exercises import grammar
from c2v.exercises.gapping import LEAST_FIT, Gapper
from c2v.exercises.gaps import Gap, old_blanks
from c2v.exercises.kinds import GRAMMAR, WRONG_OPTIONS, Kind
from c2v.exercises.lexicon import Lexicon
from c2v.progress import OnProgress
from c2v.text import forms
from c2v.text.sentence import Slot

_Tricks = Callable[..., NDArray[np.float64]]

_LEAST_TOKENS = 6  # in a gap's sentence
_GUESSABLE = 0.25  # the share of keys after the first that a trick may find: as many as by chance
# What a slot's merit gains, in nats of its word's fit:
_FOR_RARITY = 1.0  # "harbour" is better worth asking than "get"
_FOR_ROOM = 6.0  # if the nearest gap is a fair share of the text away
_FOR_REPEAT = -2.0  # if the pupil can see the word elsewhere, and for each gap that is like it
_FOR_LUCK = 2.0  # at most, by the seed
_FOR_NEARNESS = 60.0  # of its options to the key, beyond what the level asks,
_HOPED = 0.07  # which is taken to be this until they have been tried


def best_gaps(gapper: Gapper, on_progress: OnProgress | None) -> Iterator[tuple[Slot, Gap]]:
    """All the good gaps, the best first. So one more gap leaves the others as they were."""
    merits = _merits(gapper, on_progress)
    gaps: dict[Slot, Gap] = {}
    waiting: dict[Slot, Gap] = {}  # those that would make the sheet too easy to guess
    gains: dict[Slot, float] = {}  # by the options, once they have been tried
    # A cache of the whole module would keep the lexicon, and so its model, alive.
    tricks = functools.cache(functools.partial(_tricks, gapper.lexicon))
    starts = [0]  # of the gaps so far. A reader needs the first words, too
    words: Counter[str] = Counter()
    kinds: Counter[Kind] = Counter()

    def worth(slot: Slot) -> float:
        """A slot gains by lying far from the gaps so far, and by being unlike them."""
        share = len(gapper.text) / (len(gaps) + 4)
        distance = min([abs(slot.start - start) for start in starts])
        alike = words[slot.word]
        if gapper.kinds[1:]:
            alike += kinds[gapper.asked(slot)[0] if slot in gains else gapper.places[slot][0]]
        merit = merits[slot] + gains.get(slot, 0)
        return merit + _FOR_ROOM * min(1, distance / share) + _FOR_REPEAT * alike

    left = sorted(merits, key=worth)
    while left:
        slot = left.pop()
        if flaws(slot) or any(give_away(slot, one) for one in gaps) or not gapper.is_sound(slot):
            continue
        if gapper.kind == Kind.BANK and not _fit_only_their_own(gapper, [slot, *gaps]):
            continue
        gap = gapper.gap(slot, gaps.values())
        if not (fair := _fair(gapper, gap, gaps.values(), tricks)):
            waiting[slot] = gap
        elif (gain := _gain(gapper, slot, fair)) != gains.get(slot):
            gains[slot] = gain
            bisect.insort(left, slot, key=worth)  # to take its turn again
        elif gain > -math.inf:
            gaps[slot] = fair
            starts.append(slot.start)
            words[slot.word] += 1
            kinds[gapper.asked(slot)[0]] += 1
            yield slot, fair
            freed = [own for own in waiting if _fair(gapper, waiting[own], gaps.values(), tricks)]
            left = sorted(dict.fromkeys(left + freed), key=worth)
    if gapper.kind in GRAMMAR:  # one class has too few others
        yield from waiting.items()


def _gain(gapper: Gapper, slot: Slot, gap: Gap) -> float:
    """What a slot's merit gains or loses by how near its options have come."""
    kind, found = gapper.asked(slot)
    if kind != Kind.VOCABULARY:
        return 0
    words = [choice.lower() for choice in gap.choices]
    nearness = statistics.fmean(one.nearness for one in found if one.word in words)
    spare = nearness - gapper.level.furthest
    return _FOR_NEARNESS * (spare - _HOPED) if spare >= 0 else -math.inf


def give_away(one: Slot, other: Slot) -> bool:
    """Whether two gaps share a sentence, or the sentence of either shows the other's answer."""
    return one.sentence == other.sentence or _shows(one, other) or _shows(other, one)


def _shows(slot: Slot, other: Slot) -> bool:
    """Whether a slot's sentence has another's word. A small word counts only in its phrase."""
    words = [word.lower() for word in (slot.query if slot is other else slot.sentence).words]
    if grammar.class_of(other) == Kind.FORMS:
        return forms.lemma(other.words[-1].lower()) in map(forms.lemma, words)
    phrase = other.sentence.words[max(0, other.first - 1) : other.last + 1]
    return f" {' '.join(phrase).lower()} " in f" {' '.join(words)} "


def flaws(slot: Slot) -> int:
    """One if its own sentence shows its word, and one if that has a blank already."""
    start, end = slot.sentence.span
    has_blank = any(a < end and start < b for a, b in old_blanks(slot.sentence.text))
    return _shows(slot, slot) + has_blank


def _merits(gapper: Gapper, on_progress: OnProgress | None) -> dict[Slot, float]:
    """The slots that could be gaps of the sheet's kind, and how good each would be."""
    slots = [slot for slot in gapper.places if len(slot.sentence.words) >= _LEAST_TOKENS]
    uses = Counter(forms.lemma(slot.word) for slot in gapper.slots)
    merits = {}
    for slot, fit in gapper.fits(slots, on_progress).items():
        if fit >= LEAST_FIT:
            rarity = gapper.lexicon.rarity_of(slot.word or "the")
            is_seen = uses[forms.lemma(slot.word)] > 1 and gapper.places[slot][0] not in GRAMMAR
            merit = fit + _FOR_RARITY * rarity + _FOR_REPEAT * is_seen
            merits[slot] = merit + _FOR_LUCK * gapper.dice(slot, "merit").random()
    return merits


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


def _fair(gapper: Gapper, gap: Gap, taken: Collection[Gap], tricks: _Tricks) -> Gap | None:
    """The gap with the nearest options that let no trick find too many of the sheet's keys."""
    if gap.root or gapper.kind == Kind.BANK:
        return gap
    found = sum(tricks(own.answer, *own.choices) for own in taken if own.choices[1:])
    allowed = 1 + _GUESSABLE * len(taken)
    for options in map(list, itertools.combinations(gap.ruled_out, WRONG_OPTIONS)):
        if max(found + tricks(gap.answer, gap.answer, *options)) <= allowed:
            choices = [one if one == gap.answer else options.pop() for one in gap.choices]
            return gap._replace(choices=choices)
    return None


def _tricks(known: Lexicon, answer: str, *choices: str) -> NDArray[np.float64]:
    """The chance that the longest, the rarest, the shortest or the commonest choice is the key."""
    sizes = np.array([(len(own), known.rarity_of(own.lower())) for own in choices])
    is_picked = np.hstack([sizes == sizes.max(axis=0), sizes == sizes.min(axis=0)])
    return is_picked[choices.index(answer)] / is_picked.sum(axis=0)
