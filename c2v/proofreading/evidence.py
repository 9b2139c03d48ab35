"""The evidence against each word of a sentence: its spelling, its fit, and its look-alikes' leads.

A look-alike's lead is how much better the sentence reads with it than with the word written.
"""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import regex

from c2v.backend.arrays import Floats
from c2v.inference.codec import TextCodec
from c2v.inference.context2vec import Context2VecEngine
from c2v.inference.engine import Phrase, Trial
from c2v.proofreading.look_alikes import Slip, look_alikes, possible
from c2v.results import Correction, Fit
from c2v.text.sentence import Sentence, Slot
from c2v.text.tokens import is_word

REACH = 2  # the words on each side whose fit a slip spoils
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}'’‐‑-]*")
_TRIED = 3  # look-alikes of one token that are read in the sentence
_SLACK = 4.5  # nats that the neighbours can be hoped to add to a lead in the slot
_LIKELY = 0.05  # a word that is this probable is not one too many
_UNKNOWN = -12.0  # stands for the log-probability of a word that the model does not know
_TOKEN_COST = 3.0  # nats, since the tokens of "it's" help to predict each other
_NEIGHBOURS_WEIGHT = 0.5
_OFFER_WEIGHT = 1.5  # to replace a real word, an offer must be likely, and not only likelier


class Evidence(NamedTuple):
    """What is known against one word."""

    word: Correction  # with no offer yet
    sentence: int  # where its sentence starts in the text
    place: int
    is_misspelt: bool
    misfit: float | None  # None for an unknown word
    leads: dict[str, tuple[Slip, float]]  # of look-alikes, written as they would stand there


class Read(NamedTuple):
    """What one pass over a sentence gives for each of its tokens."""

    fits: list[Fit]
    logs: Floats  # of the fits' probabilities, and 0 for an unknown word
    contexts: Floats


def gather(
    engine: Context2VecEngine,
    codec: TextCodec,
    read: Mapping[Sentence, Read],
    needed: Mapping[str, float],
    slips_of: dict[str, dict[str, Slip]],
) -> list[Evidence]:
    """The evidence against each word. Look-alikes far short of the lead `needed` are left out.

    `slips_of` keeps the look-alikes of a text's words from one call to the next.
    """
    alike = look_alikes(engine.vocab)
    slots = [slot for sentence in read for slot in _judged(sentence)]
    new = [word for word in {slot.word for slot in slots} if word not in slips_of]
    slips_of.update(zip(new, alike.of(new), strict=True))
    against, trials, tried = [], [], []
    for slot in slots:
        words = slot.sentence.words
        before, written, after = words[: slot.first], slot.words, words[slot.last :]
        fits, logs, contexts = read[slot.sentence]
        fit = fits[slot.first]
        word = Correction(slot.written, slot.start, slot.end, None)
        is_misspelt = alike.is_misspelt(slot.word)
        is_name = fit.word.istitle() and any(map(is_word, before))
        # The model expects punctuation at the end, so a heading would always fit badly.
        misfit = -math.inf if fit.known and (is_name or is_word(words[-1])) else fit.misfit
        against.append(Evidence(word, slot.sentence.starts[0], slot.first, is_misspelt, misfit, {}))
        slips = possible(slips_of[slot.word], before, written, fit.word, is_misspelt)
        if (fit.probability or 0) > _LIKELY and slips.get("") == Slip.EXTRA:
            slips = {other: slip for other, slip in slips.items() if other}
        if not (slips and (is_misspelt or (fit.known and after) or "" in slips)):
            continue
        as_written = _total_as_written(engine, slot, logs)
        if not is_misspelt:
            slips = _within_reach(codec, slips, as_written, needed)
        context = contexts[slot.first]
        if slips := _shortlist(engine, codec, context, written, slips, needed, is_misspelt):
            trials.append(Trial(slot.query.words, [slot.first], list(map(codec.words, slips))))
            tried.append((against[-1], slips, as_written))
    all_scores = engine.in_place(trials, REACH)
    for (evidence, slips, as_written), trial, scores in zip(tried, trials, all_scores, strict=True):
        own = scores.own if evidence.is_misspelt else _OFFER_WEIGHT * scores.own
        lengths = np.array(list(map(len, trial.candidates)))
        leads = (_total(own, scores.neighbours, lengths) - as_written).tolist()
        for other, slip, lead in zip(trial.candidates, slips.values(), leads, strict=True):
            evidence.leads[_in_case_of(evidence.word.word, codec.joined(other))] = (slip, lead)
    return against


def _judged(sentence: Sentence) -> list[Slot]:
    """The words that may be flagged. `BBC`, `iPhone` and `4th` are left out."""
    is_shouted = sentence.written.isupper()
    slots = (slot for slot in sentence.written_words() if _WORD.fullmatch(slot.written))
    return [slot for slot in slots if is_shouted or slot.written[1:] == slot.written[1:].lower()]


def _within_reach(
    codec: TextCodec, slips: dict[str, Slip], as_written: float, needed: Mapping[str, float]
) -> dict[str, Slip]:
    """The look-alikes that would have the lead `needed` if all their words fitted perfectly."""
    at_best = {other: _total(0, 0, len(codec.words(other))) - as_written for other in slips}
    return {other: slip for other, slip in slips.items() if at_best[other] >= needed[slip]}


def _shortlist(
    engine: Context2VecEngine,
    codec: TextCodec,
    context: Floats,
    written: Phrase,
    slips: dict[str, Slip],
    needed: Mapping[str, float],
    is_misspelt: bool,
) -> dict[str, Slip]:
    """The look-alikes that are worth reading in the sentence. A slot judges only single tokens."""
    vocab = engine.vocab
    singles = list(filter(vocab.knows, slips))
    # The softmax's denominator is the same for all, so logits are enough to compare them.
    own, *logits = engine.logits(context[None], vocab.encode([written[0], *singles])).tolist()
    margins = {w: logit - own - needed[slips[w]] for w, logit in zip(singles, logits, strict=True)}
    hopeful = [w for w in singles if margins[w] > -_SLACK or is_misspelt or len(written) > 1]
    hopeful.sort(key=margins.__getitem__, reverse=True)
    phrases = [w for w in slips if w not in margins and all(map(vocab.knows, codec.words(w)))]
    return {other: slips[other] for other in hopeful[:_TRIED] + phrases}


def _total(own: Any, neighbours: Any, length: Any) -> Any:
    """How well a sentence reads with some tokens in a slot. It takes numbers, or arrays."""
    return own + _NEIGHBOURS_WEIGHT * neighbours - _TOKEN_COST * length


def _total_as_written(engine: Context2VecEngine, slot: Slot, logs: Floats) -> float:
    own = logs[slot.first : slot.last].sum()
    neighbours = logs[max(0, slot.first - REACH) : slot.last + REACH].sum() - own
    is_known = all(map(engine.vocab.knows, slot.words))
    return float(_total(own if is_known else _UNKNOWN, neighbours, len(slot.words)))


def _in_case_of(written: str, word: str) -> str:
    """A word with the capitals of the one that it replaces."""
    if len(written) > 1 and written.isupper():
        return word.upper()
    return word[:1].upper() + word[1:] if written[0].isupper() else word
