"""Filling several blanks of one sentence together, by a search over whole sentences.

1. A beam fills the blanks in turn, reading those still open as unknown words, or as masks. Beside
   another blank that misleads it, so then it also runs from the right, and with those left out.
2. Every filling found is scored as a whole sentence.
3. Each blank of the best ones is tried again, with the others now in view, and scored in turn.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from c2v.backend.arrays import Floats, best, log_softmax
from c2v.inference.engine import VIEW, Engine, Phrase, Trial
from c2v.inference.reranking import Reranker
from c2v.progress import OnProgress, part
from c2v.text.sentence import Places, Query, Words

BEAM = 16
_RETRIED = 4  # fillings whose blanks are tried again, and new words for each blank

Partial = dict[int, str]  # the word at each blank's place, for those filled so far


@dataclass(frozen=True)
class Scorer:
    """How to tell good words and good sentences."""

    engine: Engine
    prior: float = 1.0  # the weight of word frequency
    reranker: Reranker | None = None
    barred: Sequence[int] = ()  # words that are never an answer

    def words(self, queries: Sequence[Query]) -> Floats:
        """A score for every word in each slot: (queries, words)."""
        scores = self.engine.slot_scores(queries)
        if self.prior != 1 and self.engine.prior.any():
            scores = log_softmax(scores + (self.prior - 1) * self.engine.prior)
        for row, query in zip(scores, queries, strict=True):
            self.engine.mask(row, query.words)
            if self.reranker:
                self.reranker.lower_repeats(row, query)
        scores[:, list(self.barred)] = -np.inf
        return scores

    def sentences(self, trial: Trial, on_progress: OnProgress | None = None) -> Floats:
        """A score for each way of filling one sentence's blanks."""
        engine = self.engine
        (fits,) = engine.in_place([trial], engine.rough_reach, rough=True, on_progress=on_progress)
        if not engine.calibrated:
            return np.divide(fits.own, len(trial.blanks), dtype=np.float32)
        ids = np.array(list(map(engine.vocab.encode, trial.candidates)))
        totals = fits.own + fits.neighbours
        totals += (self.prior - 1) * engine.prior[ids].sum(axis=1)
        if self.reranker:
            totals += self.reranker.together(trial, self.prior)
        return totals


def fillings(
    scorer: Scorer, words: Words, blanks: Places, count: int, on_progress: OnProgress
) -> dict[Phrase, float]:
    """At least `count` fillings if the vocabulary has them, each with its score."""
    search = _Search(scorer, words, blanks)
    found = search.beam(blanks, max(BEAM, count), leave_out=False)
    if any(after - before == 1 for before, after in itertools.pairwise(blanks)):
        for order, leave_out in ((blanks, True), (blanks[::-1], False), (blanks[::-1], True)):
            on_progress(0.1)
            found += search.beam(order, BEAM, leave_out)
    search.score(found, part(on_progress, 0.2, 0.7))
    if len(blanks) > 1:
        search.score(search.retried(), part(on_progress, 0.7, 1))
    return search.scores


class _Search:
    def __init__(self, scorer: Scorer, words: Words, blanks: Places) -> None:
        self.scorer = scorer
        self.words = words
        self.blanks = blanks
        self.answers = scorer.engine.vocab.words
        self.scores: dict[Phrase, float] = {}

    def query(self, partial: Partial, blank: int, leave_out: bool = False) -> Query:
        """One blank's slot, with the words that the others have so far."""
        places = range(max(0, blank - VIEW), min(len(self.words), blank + VIEW + 1))
        left_out = set(self.blanks) - {blank, *partial} if leave_out else set()
        kept = [place for place in places if place not in left_out]
        words = [partial.get(place, self.words[place]) for place in kept]
        words[kept.index(blank)] = ""
        return Query(words, kept.index(blank))

    def beam(self, order: Places, width: int, leave_out: bool) -> list[Phrase]:
        partials: list[Partial] = [{}]
        totals = np.zeros(1, np.float32)
        for blank in order:
            queries = [self.query(partial, blank, leave_out) for partial in partials[:BEAM]]
            scores = totals[:BEAM, None] + self.scorer.words(queries)  # (partials, words)
            top = best(scores.ravel(), width)
            pairs = (divmod(index, scores.shape[1]) for index in top)
            partials = [partials[row] | {blank: self.answers[word]} for row, word in pairs]
            totals = scores.ravel()[top]
        return [tuple(partial[blank] for blank in self.blanks) for partial in partials]

    def retried(self) -> list[Phrase]:
        leaders = sorted(self.scores, key=self.scores.__getitem__, reverse=True)[:_RETRIED]
        partials = [dict(zip(self.blanks, words, strict=True)) for words in leaders]
        found = []
        for index, blank in enumerate(self.blanks):
            scores = self.scorer.words([self.query(partial, blank) for partial in partials])
            for words, row in zip(leaders, scores, strict=True):
                for new in best(row, _RETRIED):
                    found.append((*words[:index], self.answers[new], *words[index + 1 :]))
        return found

    def score(self, found: list[Phrase], on_progress: OnProgress) -> None:
        """Add the scores of the fillings that have none yet."""
        if new := [words for words in dict.fromkeys(found) if words not in self.scores]:
            totals = self.scorer.sentences(Trial(self.words, self.blanks, new), on_progress)
            self.scores.update(zip(new, totals.tolist(), strict=True))
