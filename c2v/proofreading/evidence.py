"""The evidence against each word of a sentence: its spelling, its fit, and its look-alikes' leads.

A look-alike's lead is how much better the sentence reads with it than with the word written.
"""

import itertools
import math
from collections.abc import Mapping
from typing import NamedTuple

import regex
import torch
from torch import Tensor

from c2v.inference.codec import TextCodec
from c2v.inference.context2vec import Context2VecEngine
from c2v.inference.engine import Phrase, Scores, Trial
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


def gather(
    engine: Context2VecEngine,
    codec: TextCodec,
    fits: Mapping[Sentence, list[Fit]],
    needed: Mapping[str, float],
) -> list[Evidence]:
    """The evidence against each word. Look-alikes far short of the lead `needed` are left out."""
    alike = look_alikes(engine.vocab)
    by_sentence = {sentence: _judged(sentence) for sentence in fits}
    firsts = [[slot.first for slot in own] for own in by_sentence.values()]
    contexts = engine.encoder.encode([sentence.words for sentence in fits], firsts)
    slots = list(itertools.chain(*by_sentence.values()))
    distinct = list({slot.word for slot in slots})
    slips_of = dict(zip(distinct, alike.of(distinct), strict=True))
    against, trials, tried = [], [], []
    for slot, context in zip(slots, contexts, strict=True):
        words = slot.sentence.words
        before, written, after = words[: slot.first], slot.words, words[slot.last :]
        fit = fits[slot.sentence][slot.first]
        word = Correction(slot.written, slot.start, slot.end, None)
        is_misspelt = alike.is_misspelt(slot.word)
        is_name = fit.word.istitle() and any(map(is_word, before))
        # The model expects punctuation at the end, so a heading would always fit badly.
        misfit = -math.inf if fit.known and (is_name or is_word(words[-1])) else fit.misfit
        against.append(Evidence(word, slot.sentence.starts[0], slot.first, is_misspelt, misfit, {}))
        slips = possible(slips_of[slot.word], before, written, fit.word, is_misspelt)
        if (fit.probability or 0) > _LIKELY and slips.get("") == Slip.EXTRA:
            slips = {other: slip for other, slip in slips.items() if other}
        if not (is_misspelt or (fit.known and after) or "" in slips):
            continue
        if slips := _shortlist(engine, codec, context, written, slips, needed, is_misspelt):
            candidates = [written, *map(codec.words, slips)]
            trials.append(Trial(slot.query.words, [slot.first], candidates))
            tried.append((against[-1], slips))
    all_scores = engine.in_place(trials, REACH)
    for (evidence, slips), trial, scores in zip(tried, trials, all_scores, strict=True):
        leads = _leads(engine, trial, scores, evidence.is_misspelt)
        for other, slip, lead in zip(trial.candidates[1:], slips.values(), leads, strict=True):
            evidence.leads[_in_case_of(evidence.word.word, codec.joined(other))] = (slip, lead)
    return against


def _judged(sentence: Sentence) -> list[Slot]:
    """The words that may be flagged. `BBC`, `iPhone` and `4th` are left out."""
    is_shouted = sentence.written.isupper()
    slots = (slot for slot in sentence.written_words() if _WORD.fullmatch(slot.written))
    return [slot for slot in slots if is_shouted or slot.written[1:] == slot.written[1:].lower()]


def _shortlist(
    engine: Context2VecEngine,
    codec: TextCodec,
    context: Tensor,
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


def _leads(
    engine: Context2VecEngine, trial: Trial, scores: Scores, is_misspelt: bool
) -> list[float]:
    """The lead of each of a trial's candidates over the first, which is the word written."""
    own = scores.own.clone()
    if not all(map(engine.vocab.knows, trial.candidates[0])):
        own[0] = _UNKNOWN
    if not is_misspelt:
        own[1:] *= _OFFER_WEIGHT
    lengths = torch.tensor(list(map(len, trial.candidates)))
    totals = own + _NEIGHBOURS_WEIGHT * scores.neighbours - _TOKEN_COST * lengths
    return (totals[1:] - totals[0]).tolist()


def _in_case_of(written: str, word: str) -> str:
    """A word with the capitals of the one that it replaces."""
    if len(written) > 1 and written.isupper():
        return word.upper()
    return word[:1].upper() + word[1:] if written[0].isupper() else word
