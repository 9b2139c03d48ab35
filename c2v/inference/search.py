"""Filling several blanks of one sentence together, by a search over whole sentences.

1. A beam fills the blanks in turn, reading those still open as unknown words. Beside another blank
   that misleads it, so then it also runs from the right, and with the open blanks left out.
2. Every filling found is scored as a whole sentence.
3. Each blank of the best ones is tried again, with the others now in view, and scored in turn.
"""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Sequence

import torch
from torch import Tensor

from c2v.inference.context2vec import Context2VecEngine
from c2v.inference.engine import Engine, Ids, Query, known_places
from c2v.inference.reranking import Reranker
from c2v.inference.word_table import best, unit
from c2v.progress import OnProgress
from c2v.vocab import UNKNOWN

BEAM = 16
VIEW = 30  # words further than this from a blank are not read for it
_RETRIED = 4  # fillings whose blanks are tried again, and new words for each blank
_REACH = 12  # a word further than this from every blank hardly feels them, and is not scored
_FREQUENCY_BONUS = 0.25  # chosen by recovering pairs of words in the everyday blanks' tuning part
_FILLINGS_AT_ONCE = 32

Words = tuple[int, ...]  # one for each blank
Partial = dict[int, int]  # the word at each blank's place, for those filled so far


class Judge(ABC):
    """How a search tells good words and good sentences."""

    @abstractmethod
    def words(self, queries: Sequence[Query]) -> Tensor:
        """A score for every word in each slot: (queries, words)."""

    @abstractmethod
    def sentences(self, sentences: list[list[int]], blanks: Ids) -> Tensor:
        """A score for each way of filling one sentence's blanks."""


class ByCosine(Judge):
    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    def words(self, queries: Sequence[Query]) -> Tensor:
        cosines = self.engine.targets.cosines(self.engine.contexts(queries))
        for row, query in zip(cosines, queries, strict=True):
            self.engine.bar(row, query.sentence)
        return cosines

    def sentences(self, sentences: list[list[int]], blanks: Ids) -> Tensor:
        contexts = self.engine.encode(sentences, [blanks] * len(sentences))
        words = self.engine.targets.units(torch.tensor(sentences)[:, blanks].flatten())
        return (unit(contexts) * words).sum(dim=1).view(len(sentences), -1).mean(dim=1)


class ByProbability(Judge):
    def __init__(self, engine: Context2VecEngine, prior: float, reranker: Reranker | None) -> None:
        self.engine = engine
        self.prior = prior
        self.reranker = reranker

    def words(self, queries: Sequence[Query]) -> Tensor:
        logs = self.engine.log_probabilities(self.engine.contexts(queries), self.prior)
        if self.reranker:
            for row, query in zip(logs, queries, strict=True):
                row[self.reranker.repeats(query, row)] -= self.reranker.weights.repeat
        return logs

    def sentences(self, sentences: list[list[int]], blanks: Ids) -> Tensor:
        known = known_places(sentences[0])
        near = [p for p in known if p not in blanks and any(abs(p - b) <= _REACH for b in blanks)]
        ids = torch.tensor(sentences)
        chosen = ids[:, blanks]
        contexts = self.engine.encode(sentences, [[*blanks, *near]] * len(ids))
        at_blanks, around = contexts.view(len(ids), -1, self.engine.size).tensor_split(
            [len(blanks)], 1
        )
        own = self.engine.word_fits(at_blanks.flatten(0, 1), chosen.flatten())
        others = self.engine.rough_fits(around.flatten(0, 1), ids[:, near].flatten())
        totals = own.view(len(ids), -1).sum(dim=1) + others.view(len(ids), len(near)).sum(dim=1)
        totals += (self.prior - 1) * self.engine.prior[chosen].sum(dim=1)
        if not self.reranker:
            return totals
        # The sum counts each link between two words twice, but each word's frequency once, so it
        # favours rare words that predict each other.
        totals += _FREQUENCY_BONUS * self.prior * self.engine.log_frequencies[chosen].sum(dim=1)
        repeats = torch.tensor([self.reranker.repeat_count(s, blanks) for s in sentences])
        return totals - self.reranker.weights.repeat * repeats


def fillings(
    judge: Judge, sentence: Ids, blanks: Ids, count: int, on_progress: OnProgress
) -> dict[Words, float]:
    """At least `count` fillings if the vocabulary has them, each with its score."""
    search = _Search(judge, sentence, blanks)
    found = search.beam(blanks, max(BEAM, count), leave_out=False)
    if any(after - before == 1 for before, after in itertools.pairwise(blanks)):
        for order, leave_out in ((blanks, True), (blanks[::-1], False), (blanks[::-1], True)):
            on_progress(0.1)
            found += search.beam(order, BEAM, leave_out)
    search.score(found, lambda share: on_progress(0.2 + 0.5 * share))
    if len(blanks) > 1:
        search.score(search.retried(), lambda share: on_progress(0.7 + 0.3 * share))
    return search.scores


def whole_scores(judge: Judge, sentence: Ids, blanks: Ids, found: list[Words]) -> list[float]:
    """Another judge's scores for the fillings that a search found."""
    search = _Search(judge, sentence, blanks)
    search.score(found, lambda share: None)
    return [search.scores[words] for words in found]


class _Search:
    def __init__(self, judge: Judge, sentence: Ids, blanks: Ids) -> None:
        self.judge = judge
        self.sentence = sentence
        self.blanks = blanks
        self.scores: dict[Words, float] = {}

    def query(self, partial: Partial, blank: int, leave_out: bool = False) -> Query:
        """One blank's slot, with the words that the others have so far."""
        places = range(max(0, blank - VIEW), min(len(self.sentence), blank + VIEW + 1))
        left_out = set(self.blanks) - {blank, *partial} if leave_out else set()
        kept = [place for place in places if place not in left_out]
        words = [partial.get(place, self.sentence[place]) for place in kept]
        words[kept.index(blank)] = UNKNOWN
        return Query(words, kept.index(blank))

    def beam(self, order: Ids, width: int, leave_out: bool) -> list[Words]:
        partials: list[Partial] = [{}]
        totals = torch.zeros(1)
        for blank in order:
            queries = [self.query(partial, blank, leave_out) for partial in partials[:BEAM]]
            scores = totals[:BEAM, None] + self.judge.words(queries)  # (partials, words)
            top = best(scores.flatten(), width)
            pairs = (divmod(index, scores.shape[1]) for index in top)
            partials = [partials[row] | {blank: word} for row, word in pairs]
            totals = scores.flatten()[top]
        return [tuple(partial[blank] for blank in self.blanks) for partial in partials]

    def retried(self) -> list[Words]:
        leaders = sorted(self.scores, key=self.scores.__getitem__, reverse=True)[:_RETRIED]
        partials = [dict(zip(self.blanks, words, strict=True)) for words in leaders]
        found = []
        for index, blank in enumerate(self.blanks):
            scores = self.judge.words([self.query(partial, blank) for partial in partials])
            for words, row in zip(leaders, scores, strict=True):
                found += [(*words[:index], new, *words[index + 1 :]) for new in best(row, _RETRIED)]
        return found

    def score(self, found: list[Words], on_progress: OnProgress) -> None:
        """Add the scores of the fillings that have none yet."""
        new = [words for words in dict.fromkeys(found) if words not in self.scores]
        in_view = [
            place
            for place in range(len(self.sentence))
            if any(abs(place - blank) <= VIEW for blank in self.blanks)
        ]
        blanks = [in_view.index(blank) for blank in self.blanks]
        for first in range(0, len(new), _FILLINGS_AT_ONCE):
            on_progress(first / len(new))
            batch = new[first : first + _FILLINGS_AT_ONCE]
            partials = (dict(zip(self.blanks, words, strict=True)) for words in batch)
            sentences = [
                [partial.get(p, self.sentence[p]) for p in in_view] for partial in partials
            ]
            totals = self.judge.sentences(sentences, blanks).tolist()
            self.scores.update(zip(batch, totals, strict=True))
