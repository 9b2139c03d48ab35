"""Proofreading: how well each word fits its place, which words to flag, and what to offer.

A word list says whether a word is spelt right. The model chooses among a word's look-alikes, and
one is offered only if the sentence reads clearly better with it. A misspelt word, or one that fits
very badly, is flagged even without an offer. One slip makes its neighbours fit badly too, so of
flags that stand close together only the strongest is kept.
"""

import dataclasses
import functools
import itertools
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from c2v.backend.arrays import best
from c2v.backend.batching import batches, on_all_cores
from c2v.errors import C2VError
from c2v.inference.codec import TextCodec
from c2v.inference.context2vec import Context2VecEngine
from c2v.progress import OnProgress
from c2v.proofreading.evidence import REACH, Evidence, Read, gather
from c2v.proofreading.look_alikes import Slip
from c2v.results import Correction, Fit, Results
from c2v.text import hyphens
from c2v.text.sentence import Query, Sentence
from c2v.text.tokeniser import is_word
from c2v.vocab import FIRST_WORD, UNKNOWN

_LEAST_KNOWN = 0.5  # the share of a text's words
_SENTENCES = 16  # that are read together

# In nats, for a model that has none of its own.
_THRESHOLDS: Mapping[str, float] = {
    # The lead over the word written that each kind of look-alike needs.
    Slip.APOSTROPHE: 0.5,
    Slip.LETTER: 7.0,
    Slip.LETTERS: 14.0,
    Slip.SOUND: 9.0,
    Slip.FORM: 5.0,
    Slip.TENSE: 5.0,
    Slip.VERB: 6.0,
    Slip.RIVAL: 11.0,
    Slip.GOVERNED: 1.0,
    Slip.EXTRA: 13.0,
    Slip.DOUBLED: 0.0,
    Slip.DOUBTFUL: 7.0,
    "misspelt": -7.0,  # added to those for a misspelt word,
    "capital": -3.0,  # or this, for one with a capital, which may be a name
    "odd": 7.0,  # the misfit of a word that has no better look-alike
}


class Review(NamedTuple):
    fits: Results[Fit]  # of every token, in the text's order
    flags: list[Correction]  # the worst first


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
    """Every token's fit, and the evidence against each word that may be judged."""
    engine = engine.quick
    slips_of: dict[str, dict[str, Slip]] = {}

    def examined(sentences: list[Sentence]) -> tuple[list[Fit], list[Evidence]]:
        read = _read(engine, sentences)
        return _fits(read), gather(engine, codec, read, thresholds_of(engine), slips_of)

    found = on_all_cores(examined, _batches(codec, text), on_progress)
    all_fits, against = zip(*found, strict=True)
    return Results(itertools.chain(*all_fits)), list(itertools.chain(*against))


def thresholds_of(engine: Context2VecEngine) -> dict[str, float]:
    return engine.fitted("proofreading", _THRESHOLDS)


def flags(against: Sequence[Evidence], thresholds: Mapping[str, float]) -> list[Correction]:
    """The words that look wrong: first those with an offer, and the strongest case first."""
    cases = [(*_judge(evidence, thresholds), evidence) for evidence in against]
    cases.sort(key=lambda case: (case[1] is None, -case[0]))
    kept = []
    spoilt: set[tuple[int, int]] = set()
    for margin, offer, (word, sentence, place, is_misspelt, _, _) in cases:
        # A misspelling is not explained by a slip beside it.
        if margin >= 0 and (is_misspelt or (sentence, place) not in spoilt):
            kept.append(dataclasses.replace(word, offer=offer))
            spoilt |= {(sentence, near) for near in range(place - REACH, place + REACH + 1)}
    return kept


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


def _judge(evidence: Evidence, thresholds: Mapping[str, float]) -> tuple[float, str | None]:
    """The nats by which the evidence passes its threshold, and any offer."""
    has_capital = evidence.word.word[0].isupper()
    allowance = thresholds["capital" if has_capital else "misspelt"] if evidence.is_misspelt else 0
    leads = evidence.leads.items()
    margins = [(lead - thresholds[slip] - allowance, offer) for offer, (slip, lead) in leads]
    margin, offer = max(margins, default=(-math.inf, ""))
    if margin >= 0:
        return margin, None if evidence.leads[offer][0] == Slip.DOUBTFUL else offer
    if evidence.misfit is None:
        return 0 if evidence.is_misspelt and not has_capital else -math.inf, None
    return evidence.misfit - thresholds["odd"], None


def _batches(codec: TextCodec, text: str) -> list[list[Sentence]]:
    sentences = codec.sentences(text)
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
    misfits = np.log(vocab.counts[ids].clip(min=1) / vocab.counts.sum()) - logs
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
