"""Proofreading: how well each word fits its place, which words to flag, and what to offer.

A word is flagged if a look-alike explains the sentence better, once the cost of the slip is paid.
The look-alike is offered only if it is clearly the best explanation. One slip makes its neighbours
fit badly too, so of flags that stand close together only the strongest is kept.
"""

import functools
import itertools
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from more_itertools import map_reduce

from c2v.backend.arrays import best
from c2v.backend.batching import batches, on_all_cores
from c2v.errors import MAX_PROOFREAD_CHARACTERS, C2VError
from c2v.inference.codec import TextCodec
from c2v.inference.context2vec import Context2VecEngine
from c2v.progress import OnProgress
from c2v.proofreading.evidence import REACH, Evidence, Read, gather
from c2v.proofreading.look_alikes import Standing
from c2v.results import Correction, Fit, Results
from c2v.text import hyphens
from c2v.text.sentence import Query, Sentence
from c2v.text.tokeniser import is_word
from c2v.vocab import FIRST_WORD, UNKNOWN

_LEAST_KNOWN = 0.5  # the share of a text's words
_SENTENCES = 16  # that are read together
_LETTER_COST = 2.8  # nats that each letter costs a word that the model has never met

# In nats, for a model that has none of its own.
_THRESHOLDS: Mapping[str, float] = {
    # The lead that an offer needs, by the standing of the word written.
    Standing.COMMON: 4.0,
    Standing.SEEN: 2.0,
    Standing.RARE: -10.0,
    Standing.BUILT: -15.5,
    Standing.UNKNOWN: -18.0,
    "clear": 1.0,  # and its lead over any other explanation
}
# A word is flagged without an offer if a look-alike falls short by no more than this,
_DOUBT = {Standing.COMMON: 4, Standing.SEEN: 3, Standing.UNKNOWN: 7}
_ODD_MISFIT = 8.0  # or if it fits as badly as this
_ODD, _MISUSED, _MISSPELT = range(3)  # the ranks of cases


class Review(NamedTuple):
    fits: Results[Fit]  # of every token, in the text's order
    flags: list[Correction]  # in the same order


class _Case(NamedTuple):
    """A word that looks wrong."""

    rank: int
    margin: float  # by which its best look-alike's lead is more than an offer needs, or its misfit
    evidence: Evidence


def fits(
    engine: Context2VecEngine, codec: TextCodec, text: str, on_progress: OnProgress | None
) -> Results[Fit]:
    """A record for each token of a plain text, in order."""
    read = functools.partial(_read, engine)
    by_batch = on_all_cores(read, _batches(codec, text), on_progress)
    return Results(itertools.chain(*map(_fits, by_batch)))


def review(
    engine: Context2VecEngine, codec: TextCodec, text: str, on_progress: OnProgress | None = None
) -> Review:
    """Every token's fit, and the words that look wrong."""
    all_fits, against = examine(engine, codec, text, on_progress)
    return Review(all_fits, flags(against, thresholds_of(engine)))


def examine(
    engine: Context2VecEngine, codec: TextCodec, text: str, on_progress: OnProgress | None = None
) -> tuple[Results[Fit], list[Evidence]]:
    """Every token's fit, and the evidence against each word that may be wrong."""

    def examined(sentences: list[Sentence]) -> tuple[list[Fit], list[Evidence]]:
        read = _read(engine.quick, sentences)
        return _fits(read), gather(engine.quick, codec, read)

    found = on_all_cores(examined, _batches(codec, text), on_progress)
    all_fits, against = zip(*found, strict=True)
    return Results(itertools.chain(*all_fits)), list(itertools.chain(*against))


def thresholds_of(engine: Context2VecEngine) -> dict[str, float]:
    return engine.fitted("proofread", _THRESHOLDS)


def flags(against: Sequence[Evidence], thresholds: Mapping[str, float]) -> list[Correction]:
    """The words that look wrong, in the text's order."""
    cases = [case for evidence in against if (case := _case(evidence, thresholds))]
    in_sentence = map_reduce(cases, lambda case: case.evidence.slot.sentence)
    found = []
    for case in cases:
        slot = case.evidence.slot
        others = in_sentence[slot.sentence]
        near = [one for one in others if 0 < abs(one.evidence.slot.first - slot.first) <= REACH]
        if case.rank == _MISSPELT:  # which no slip beside it explains
            found.append(_flag(case, [], thresholds["clear"]))
        elif all((one.rank, one.margin) < (case.rank, case.margin) for one in near):
            found.append(_flag(case, near, thresholds["clear"]))
    return found


def can_judge(all_fits: Sequence[Fit]) -> bool:
    """Whether the model knows enough of a text's words for "nothing looks wrong" to mean much."""
    known = [fit.known for fit in all_fits if is_word(fit.word)]
    return sum(known) > _LEAST_KNOWN * len(known)


def expected(
    engine: Context2VecEngine, codec: TextCodec, text: str, fit: Fit, top_k: int
) -> dict[str, float]:
    """The likeliest words in one token's place, with their probabilities."""
    sentence = next(one for one in codec.tokeniser.sentences(text) if one.ends[-1] >= fit.end)
    place = sentence.starts.index(fit.start)
    chances = np.exp(engine.slot_scores([Query(sentence.words, place)])[0])
    words = [word for word in best(chances, top_k, engine.vocab.offensive) if word >= FIRST_WORD]
    following = "".join(sentence.words[place + 1 : place + 2])
    return {
        codec.spelt(engine.vocab.words[word], following): float(chances[word]) for word in words
    }


def _case(evidence: Evidence, thresholds: Mapping[str, float]) -> _Case | None:
    standing = evidence.standing
    # A short run of letters is a likelier word than a long one, as "mcg" is.
    needed = max(thresholds[standing], -_LETTER_COST * len(evidence.slot.word))
    margin = max((offer.lead for offer in evidence.offers), default=-math.inf) - needed
    if margin >= -_DOUBT.get(standing, 0):
        return _Case(_MISUSED if standing == Standing.COMMON else _MISSPELT, margin, evidence)
    return _Case(_ODD, evidence.misfit, evidence) if evidence.misfit >= _ODD_MISFIT else None


def _flag(case: _Case, near: list[_Case], clear: float) -> Correction:
    """It has an offer only if that clearly beats the other look-alikes, and the neighbours'."""
    slot = case.evidence.slot
    if case.rank == _ODD:
        return Correction(slot.written, slot.start, slot.end, None, "unexpected word")
    first, *rivals = sorted(case.evidence.offers, reverse=True)
    # To leave out either of two like words comes to the same.
    rivals += [offer for one in near for offer in one.evidence.offers if offer.text or first.text]
    is_clear = all(first.lead - rival.lead >= clear for rival in rivals)
    offer = first.text if case.margin >= 0 and is_clear and first.is_safe else None
    return Correction(slot.written, slot.start, slot.end, offer, first.kind)


def _batches(codec: TextCodec, text: str) -> list[list[Sentence]]:
    sentences = codec.sentences(text, MAX_PROOFREAD_CHARACTERS)
    if not sentences:
        raise C2VError("The text is empty. Give a sentence or a page to proofread.")
    return [sentences[batch] for batch in batches(len(sentences), 1, limit=_SENTENCES)]


def _read(engine: Context2VecEngine, sentences: list[Sentence]) -> dict[Sentence, Read]:
    vocab = engine.vocab
    all_words = [sentence.words for sentence in sentences]
    contexts = engine.encoder.encode(all_words, [range(len(words)) for words in all_words])
    ids = vocab.encode(itertools.chain(*all_words))
    logs = engine.fits_in(contexts, ids) * np.not_equal(ids, UNKNOWN)
    # Against the word's frequency, or every rare word would look like a mistake.
    misfits = vocab.log_shares[ids] - logs
    read = {}
    first = 0
    for sentence in sentences:
        found = []
        for row, (_, start, end) in enumerate(sentence.tokens, first):
            known = ids[row] != UNKNOWN
            figures = (math.exp(logs[row]), float(misfits[row])) if known else (None, None)
            written = hyphens.unbroken(sentence.text[start:end])
            found.append(Fit(written, start, end, known, *figures))
        rows = slice(first, first + len(found))
        read[sentence] = Read(found, logs[rows], contexts[rows])
        first = rows.stop
    return read


def _fits(read: Mapping[Sentence, Read]) -> list[Fit]:
    return [fit for one in read.values() for fit in one.fits]
