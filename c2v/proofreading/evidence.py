"""The evidence against each word of a sentence: its standing, its fit, and its look-alikes' leads.

A look-alike's lead is how much better the sentence reads with it than with the word written, less
the cost of the slip.
"""

import heapq
import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import regex

from c2v.backend.arrays import Floats
from c2v.inference.codec import TextCodec
from c2v.inference.context2vec import Context2VecEngine
from c2v.inference.engine import Trial
from c2v.proofreading import slips
from c2v.proofreading.look_alikes import LookAlikes, Standing, look_alikes
from c2v.proofreading.slips import Slip
from c2v.results import Fit
from c2v.text.english import grammar
from c2v.text.sentence import Sentence, Slot
from c2v.text.tokens import is_word

REACH = 2  # the words on each side whose fit a slip spoils
_SIGN = regex.compile(r"[\p{N}\p{S}@#_/\\]")  # of a quantity, a formula, a handle or code
_TRIED = 5  # look-alikes of one word that are read in the sentence
_LIKELY = math.log(0.02)  # a common word that is this probable is no slip,
_TELLING = -7.0  # nor one with less misfit than this
_MISSED = math.log(0.8)  # a small word that is this probable between two others may be missing
_NEIGHBOURS_WEIGHT = 0.3
_OFFER_WEIGHT = 2.0  # to replace a common word, an offer must read well, and not only better
_NEARLY_AS_LIKELY = 2.0  # nats of cost


class Offer(NamedTuple):
    lead: float
    text: str  # as it would stand there
    kind: str
    is_safe: bool  # whether it surely leaves any negation as it was


class Evidence(NamedTuple):
    """What is known against one word."""

    slot: Slot
    standing: Standing
    misfit: float
    as_written: float  # how well the sentence reads there
    offers: list[Offer]


class Read(NamedTuple):
    """What one pass over a sentence gives for each of its tokens."""

    fits: list[Fit]
    logs: Floats  # of the fits' probabilities, and 0 for an unknown word
    contexts: Floats


def gather(
    engine: Context2VecEngine, codec: TextCodec, read: Mapping[Sentence, Read]
) -> list[Evidence]:
    """The evidence against each word that may be wrong."""
    alike = look_alikes(engine.vocab)
    slots = (slot for sentence in read for slot in sentence.written_words())
    against = [one for slot in slots if (one := _suspect(alike, slot, read[slot.sentence]))]
    if not against:
        return []
    contexts = np.array([read[slot.sentence].contexts[slot.first] for slot, *_ in against])
    gaps = [slot.sentence.slot(slot.first, slot.first).query for slot, *_ in against]
    rows = zip(against, engine.log_probabilities(contexts), engine.slot_scores(gaps), strict=True)
    trials, all_slips = [], []
    for evidence, in_slot, in_gap in rows:
        tried = _shortlist(codec, evidence, _possible(alike, evidence, in_gap), in_slot)
        all_slips.append(tried)
        words, place = evidence.slot.query
        trials.append(Trial(words, [place], list(map(codec.words, tried))))
    outcomes = zip(against, all_slips, engine.in_place(trials, REACH), strict=True)
    for evidence, tried, scores in outcomes:
        totals = scores.own + _NEIGHBOURS_WEIGHT * scores.neighbours
        for (other, slip), total in zip(tried.items(), totals.tolist(), strict=True):
            text = _in_case_of(evidence.slot.written, codec.joined(codec.words(other)))
            is_safe = _keeps_negation(alike, evidence, other, slip)
            evidence.offers.append(Offer(_lead(evidence, total, slip), text, slip.kind, is_safe))
    return against


def _suspect(alike: LookAlikes, slot: Slot, read: Read) -> Evidence | None:
    """The start of a case against a word, unless it is to be left alone."""
    standing = alike.standing(slot.word)
    own = read.logs[slot.first : slot.last].sum()
    misfit = max(fit.misfit or 0 for fit in read.fits[slot.first : slot.last])
    beside = [*read.fits[: slot.first][-1:], *read.fits[slot.last :][:1]]
    unread = [fit.word for fit in beside if not fit.known]
    if standing == Standing.COMMON and not (own < _LIKELY and misfit > _TELLING and not unread):
        return None
    if not _is_prose(slot, alike.alphabet, standing):
        return None
    is_in_term = any(word.istitle() or word in alike.rare for word in unread)  # as in "mea culpa"
    if standing in (Standing.BUILT, Standing.UNKNOWN) and (is_in_term or _has_capital(slot)):
        standing = Standing.RARE
    # The model expects punctuation at the end, so a heading would always fit badly.
    if _is_name(slot) or is_word(slot.sentence.words[-1]):
        misfit = -math.inf
    neighbours = read.logs[max(0, slot.first - REACH) : slot.last + REACH].sum() - own
    return Evidence(slot, standing, misfit, float(own + _NEIGHBOURS_WEIGHT * neighbours), [])


def _is_prose(slot: Slot, alphabet: set[str], standing: Standing) -> bool:
    """`µg`, `x`, `BBC`, `iPhone`, `@ann` and what follows a number are not."""
    rest = slot.written[1:]
    if rest != rest.lower() and not slot.sentence.written.isupper():
        return False
    if len(slot.word.strip("'")) == 1 and slot.word not in ("a", "i"):
        return False
    # Nor can the model choose between "a" and "an" before "$80".
    end = slot.end + (2 if standing == Standing.COMMON else 1)
    has_sign = _SIGN.search(slot.sentence.text, max(0, slot.start - 2), end)
    return alphabet.issuperset(slot.word) and not has_sign


def _has_capital(slot: Slot) -> bool:
    return slot.written[0].isupper() and not slot.sentence.written.isupper()


def _is_name(slot: Slot) -> bool:
    return _has_capital(slot) and any(map(is_word, slot.sentence.words[: slot.first]))


def _possible(alike: LookAlikes, evidence: Evidence, in_gap: Floats) -> dict[str, Slip]:
    """The look-alikes that could stand in a word's place. "a student" is one of "student"."""
    slot, standing, *_ = evidence
    found = dict(alike.of(slot.word))
    before = slot.sentence.words[: slot.first]
    is_doubled = before[-len(slot.words) :] == slot.words and slot.word not in grammar.REPEATABLE
    if is_doubled and (slot.word == "i" or not _is_name(slot)):
        return found | {"": slips.DOUBLED}
    if _is_name(slot):  # only a misspelt month, day or the like is mended
        names = [other for other in found if other.capitalize() in alike.listed]
        return {name: found[name] for name in names if standing != Standing.COMMON}
    if slot.written[0].isupper():
        found.pop("", None)
    elif standing == Standing.COMMON and alike.vocab.is_english:
        for small in filter(alike.vocab.knows, grammar.SMALL_WORDS):
            if in_gap[alike.vocab.ids[small]] > _MISSED:
                found[f"{small} {slot.word}"] = slips.MISSING
    return found


def _shortlist(
    codec: TextCodec, evidence: Evidence, possible: dict[str, Slip], in_slot: Floats
) -> dict[str, Slip]:
    """The look-alikes that would lead most, if all that their slot cannot judge read perfectly."""
    vocab = codec.vocab
    at_best = {
        other: _lead(evidence, in_slot[vocab.ids[other]] if vocab.knows(other) else 0, slip)
        for other, slip in possible.items()
        if all(map(vocab.knows, codec.words(other)))
    }
    least = 0 if evidence.standing == Standing.COMMON else -math.inf
    best = heapq.nlargest(_TRIED, at_best, key=at_best.__getitem__)
    return {other: possible[other] for other in best if at_best[other] > least}


def _lead(evidence: Evidence, total: float, slip: Slip) -> float:
    weight = _OFFER_WEIGHT if evidence.standing == Standing.COMMON else 1
    return weight * total - evidence.as_written - slip.cost


def _keeps_negation(alike: LookAlikes, evidence: Evidence, offer: str, slip: Slip) -> bool:
    """Whether it surely neither adds one nor drops one. "wasn" may be meant as "wasn't"."""
    word = evidence.slot.word
    meant = [word]
    if evidence.standing != Standing.COMMON:
        readings = alike.of(word).items()
        meant = [other for other, own in readings if own.cost < slip.cost + _NEARLY_AS_LIKELY]
    is_negation = {grammar.is_negation(one) for one in (offer, *meant)}
    by_prefix = grammar.is_negated(word, offer) or grammar.is_negated(offer, word)
    return len(is_negation) == 1 and not by_prefix


def _in_case_of(written: str, word: str) -> str:
    """A word with the capitals of the one that it replaces."""
    if len(written) > 1 and written.isupper():
        return word.upper()
    return word[:1].upper() + word[1:] if written[0].isupper() else word
