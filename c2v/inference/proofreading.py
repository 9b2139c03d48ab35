"""Proofreading: how well each word fits its place, which words to flag, and what to offer.

A word is offered only if the writer could have meant it, being a near spelling or another form of
the word written, and only if the sentence reads clearly better with it. A word that merely fits
badly is flagged without an offer. One slip makes its neighbours fit badly too, so of flags that
stand close together only the strongest is kept.
"""

import dataclasses
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from torch import Tensor

from c2v.backend.batching import batches
from c2v.errors import C2VError
from c2v.inference.codec import TextCodec
from c2v.inference.context2vec import Context2VecEngine
from c2v.inference.encoder import Query
from c2v.inference.engine import Trial
from c2v.inference.look_alikes import LookAlike, look_alikes
from c2v.inference.word_table import best
from c2v.progress import OnProgress
from c2v.results import Fit, Results
from c2v.text import blanks, hyphens
from c2v.text.tokeniser import Token, is_word
from c2v.vocab import FIRST_WORD

# Nats that count against a look-alike: another form of the word, one edit away, and two.
_COSTS = (-1.5, 0.0, 4.5)
_LEAST_SLOT_LEAD = 2.5  # nats; with less, a look-alike is not tried in its sentence
_REACH = 3  # the words on each side whose fit a slip spoils
_NEIGHBOURS_WEIGHT = 0.5  # of their fit, beside the slot's own
_LEAST_KNOWN = 0.5  # the share of a text's words


class Thresholds(NamedTuple):
    """The evidence that a flag needs, in nats. benchmarks/proofreading.py --tune finds them."""

    swap: float = 8.5  # a look-alike's lead over a known word
    spelling: float = -9.5  # a look-alike's log-probability in the place of an unknown word
    odd: float = 5.5  # the misfit of a word that has no better look-alike


THRESHOLDS = Thresholds()


@dataclass(frozen=True)
class Suspicion:
    """What is known against one word."""

    fit: Fit
    sentence: int  # where its sentence starts in the text
    place: int
    rival: str | None  # its best look-alike, written as it would stand there
    lead: float  # the rival's, over the word; for an unknown word, how well the rival fits
    finished: bool = True  # False if its line ends without punctuation, which spoils every fit


@dataclass(frozen=True)
class Flag:
    """A word that looks wrong."""

    fit: Fit
    offer: str | None  # a word that is clearly better
    margin: float  # nats by which the evidence passes its threshold


class Review(NamedTuple):
    fits: Results[Fit]  # of every token, in the text's order
    flags: list[Flag]  # the worst first


class _Sentence(NamedTuple):
    tokens: list[Token]
    words: list[str]
    fits: list[Fit]


def fits(
    engine: Context2VecEngine, codec: TextCodec, text: str, on_progress: OnProgress | None
) -> Results[Fit]:
    """A record for each token of a plain text, in order."""
    sentences = _read(engine, text, _tokenised(codec, text), on_progress)
    return Results(fit for sentence in sentences for fit in sentence.fits)


def review(
    engine: Context2VecEngine, codec: TextCodec, text: str, on_progress: OnProgress | None = None
) -> Review:
    """Every token's fit, and the words that look wrong."""
    all_fits, against = examine(engine, codec, text, on_progress)
    return Review(all_fits, flags(against))


def examine(
    engine: Context2VecEngine, codec: TextCodec, text: str, on_progress: OnProgress | None = None
) -> tuple[Results[Fit], list[Suspicion]]:
    """Every token's fit, and the evidence against each word that may be judged."""
    tokenised = _tokenised(codec, text)
    alike = look_alikes(engine.vocab, (token.word for tokens in tokenised for token in tokens))
    all_fits: Results[Fit] = Results()
    against: list[Suspicion] = []
    for batch in batches(len(tokenised), 1, on_progress, limit=16):
        sentences = _read(engine, text, tokenised[batch], None)
        all_fits.extend(fit for sentence in sentences for fit in sentence.fits)
        against += _weigh(engine, codec, sentences, alike)
    return all_fits, against


def flags(against: Sequence[Suspicion], thresholds: Thresholds = THRESHOLDS) -> list[Flag]:
    """The words that look wrong: first those with an offer, and the strongest case first."""
    cases = [(flag, evidence) for evidence in against if (flag := _judge(evidence, thresholds))]
    cases.sort(key=lambda case: (case[0].offer is None, -case[0].margin))
    kept = []
    spoilt: set[tuple[int, int]] = set()
    for flag, evidence in cases:
        # An unknown word is not explained by a slip beside it.
        if (evidence.sentence, evidence.place) not in spoilt or not flag.fit.known:
            kept.append(flag)
            near = range(evidence.place - _REACH, evidence.place + _REACH + 1)
            spoilt |= {(evidence.sentence, place) for place in near}
    return kept


def can_judge(all_fits: Sequence[Fit]) -> bool:
    """Whether the model knows enough of a text's words for "nothing looks wrong" to mean much."""
    known = [fit.known for fit in all_fits if is_word(fit.word)]
    return sum(known) > _LEAST_KNOWN * len(known)


def expected(
    engine: Context2VecEngine, codec: TextCodec, text: str, fit: Fit, top_k: int
) -> dict[str, float]:
    """The likeliest words in one token's place, with their probabilities."""
    tokens = next(tokens for tokens in codec.sentences(text) if tokens[-1].end >= fit.end)
    place = [token.start for token in tokens].index(fit.start)
    chances = engine.slot_scores([Query([token.word for token in tokens], place)])[0].exp()
    words = [word for word in best(chances, top_k) if word >= FIRST_WORD]
    following = tokens[place + 1].word if place + 1 < len(tokens) else ""
    return {
        codec.spelt(engine.vocab.words[word], following): float(chances[word]) for word in words
    }


def _judge(evidence: Suspicion, thresholds: Thresholds) -> Flag | None:
    fit = evidence.fit
    needed = thresholds.swap if fit.known else thresholds.spelling
    if evidence.rival and evidence.lead >= needed:
        return Flag(fit, evidence.rival, evidence.lead - needed)
    if evidence.finished and fit.misfit is not None and fit.misfit >= thresholds.odd:
        return Flag(fit, None, fit.misfit - thresholds.odd)
    return None


def _tokenised(codec: TextCodec, text: str) -> list[list[Token]]:
    blanks.check_text(text)
    sentences = list(codec.sentences(text))
    if not sentences:
        raise C2VError("The text is empty. Give a sentence or a page to proofread.")
    blanks.check_sentence(max(map(len, sentences)))
    codec.check_words(token.word for tokens in sentences for token in tokens)
    return sentences


def _read(
    engine: Context2VecEngine,
    text: str,
    tokenised: list[list[Token]],
    on_progress: OnProgress | None,
) -> list[_Sentence]:
    """Each sentence with the fit of its tokens, from one pass over it."""
    all_words = [[token.word for token in tokens] for tokens in tokenised]
    slots = list(map(engine.known_places, all_words))
    all_logs = engine.fits(all_words, slots, on_progress=on_progress)
    total = int(engine.vocab.counts.sum())
    sentences = []
    for tokens, words, places, logs in zip(tokenised, all_words, slots, all_logs, strict=True):
        ids = engine.vocab.encode(words)
        found = [
            Fit(hyphens.unbroken(text[start:end]), start, end, False, None, None)
            for _, start, end in tokens
        ]
        for place, log in zip(places, logs.tolist(), strict=True):
            # Against the word's frequency, or every rare word would look like a mistake.
            misfit = math.log(engine.vocab.counts[ids[place]] / total) - log
            found[place] = dataclasses.replace(
                found[place], known=True, probability=math.exp(log), misfit=misfit
            )
        sentences.append(_Sentence(tokens, words, found))
    return sentences


def _weigh(
    engine: Context2VecEngine,
    codec: TextCodec,
    sentences: list[_Sentence],
    alike: Mapping[str, list[LookAlike]],
) -> list[Suspicion]:
    """The evidence against each word of some sentences, but for names, numbers and punctuation."""
    judged = list(map(_judged_places, sentences))
    slots = [(s, place) for s, places in zip(sentences, judged, strict=True) for place in places]
    if not slots:
        return []
    contexts = engine.encoder.encode([sentence.words for sentence in sentences], judged)
    against: list[Suspicion] = []
    trials = {}  # by their index in `against`
    for (sentence, place), context in zip(slots, contexts, strict=True):
        fit = sentence.fits[place]
        spelt = None
        lead = 0.0
        if rivals := alike[sentence.tokens[place].word]:
            written = sentence.words[place]
            rival, lead = _best_rival(engine, context, written, rivals)
            spelt = _in_case_of(fit.word, codec.spelt(rival))
            if fit.known and lead >= _LEAST_SLOT_LEAD:
                trials[len(against)] = Trial(sentence.words, [place], [(written,), (rival,)])
        finished = not is_word(sentence.tokens[-1].word)
        against.append(Suspicion(fit, sentence.tokens[0].start, place, spelt, lead, finished))
    tried = engine.in_place(list(trials.values()), _REACH, own=False)
    for index, scores in zip(trials, tried, strict=True):
        as_written, with_rival = scores.neighbours.tolist()
        lead = against[index].lead + _NEIGHBOURS_WEIGHT * (with_rival - as_written)
        against[index] = dataclasses.replace(against[index], lead=lead)
    return against


def _best_rival(
    engine: Context2VecEngine, context: Tensor, written: str, rivals: list[LookAlike]
) -> tuple[str, float]:
    """The look-alike that suits a slot best, and its lead there."""
    # The softmax's denominator is the same for all, so logits are enough to compare them.
    ids = [*engine.vocab.encode([written]), *(rival.word for rival in rivals)]
    own, *logits = engine.logits(context[None], ids).tolist()
    scores = [logit - _COSTS[rival.edits] for logit, rival in zip(logits, rivals, strict=True)]
    score, rival = max(zip(scores, rivals, strict=True))
    word = engine.vocab.words[rival.word]
    if engine.vocab.knows(written):
        return word, score - own
    log = float(engine.log_probabilities(context[None])[0, rival.word])
    return word, log - _COSTS[rival.edits]


def _judged_places(sentence: _Sentence) -> list[int]:
    """The places of a sentence's words, but for names: those with a capital inside it."""
    fits = sentence.fits
    places = [place for place, token in enumerate(sentence.tokens) if token.word.isalpha()]
    if not "".join(fit.word for fit in fits).isupper():
        places = places[:1] + [place for place in places[1:] if not fits[place].word[0].isupper()]
    # The model expects punctuation at the end, so a heading's last word would always fit badly.
    return [place for place in places if place < len(fits) - 1 or not fits[place].known]


def _in_case_of(written: str, word: str) -> str:
    """A word with the capitals of the one that it replaces."""
    if len(written) > 1 and written.isupper():
        return word.upper()
    return word[0].upper() + word[1:] if written[0].isupper() else word
