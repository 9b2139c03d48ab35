"""Filling the blanks of a sentence together, by a search over whole sentences.

A beam fills the blanks from left to right, reading those still open as unknown words. Each blank
of its best sentences is then tried again, with the others now in view. Last, every sentence that
was kept is scored as a whole.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from c2v.inference.context2vec import Scorer, known_places
from c2v.inference.encoders import Ids
from c2v.inference.word_table import best, unit

BEAM = 24
_RETRIED = 4  # sentences whose blanks are tried again, and new words for each blank
_REACH = 12  # a word further than this from every blank hardly feels them, and is not scored

Words = tuple[int, ...]


class Guess(NamedTuple):
    words: Words
    score: float
    probability: float


def guesses(
    scorer: Scorer, sentence: Ids, blanks: Ids, count: int, method: str, prior: float
) -> list[Guess]:
    """At least `count` fillings if the vocabulary has them, best first."""
    if len(blanks) == 1 and method != "sentence":
        context = scorer.context(sentence, blanks[0])
        logs = scorer.log_probabilities(context, prior)[0]
        scores = scorer.space.cosines(context)[0] if method == "cosine" else logs
        top = best(scores, count)
        rows = zip(top, scores[top].tolist(), logs[top].exp().tolist(), strict=True)
        return [Guess((word,), score, probability) for word, score, probability in rows]
    search = _Search(scorer, sentence, blanks, method, prior)
    kept = search.retried(search.beam(max(BEAM, count)))
    totals = search.totals(kept)
    scores = search.mean_cosines(kept) if method == "cosine" else totals
    shares = totals.double().softmax(dim=0)
    return [Guess(kept[i], float(scores[i]), float(shares[i])) for i in best(scores, len(kept))]


def combined(parts: list[list[Guess]], count: int) -> list[Guess]:
    """The best fillings of several sentences, which know nothing of one another."""
    kept = parts[0]
    for part in parts[1:]:
        joined = (
            Guess(a.words + b.words, a.score + b.score, a.probability * b.probability)
            for rank, a in enumerate(kept, 1)
            for b in part[: max(count, BEAM) // rank]  # any later pair has that many better ones
        )
        kept = sorted(joined, key=lambda guess: -guess.score)[: max(count, BEAM)]
        total = sum(guess.probability for guess in kept) or 1.0
        kept = [guess._replace(probability=guess.probability / total) for guess in kept]
    return kept[:count]


class _Search(NamedTuple):
    scorer: Scorer
    sentence: Ids
    blanks: Ids
    method: str
    prior: float

    def filled(self, words: Words) -> list[int]:
        sentence = list(self.sentence)
        for place, word in zip(self.blanks, words, strict=False):
            sentence[place] = word
        return sentence

    def word_scores(self, fillings: list[Words], blank: int) -> Tensor:
        slots = [[self.blanks[blank]]] * len(fillings)
        contexts = self.scorer.encode(list(map(self.filled, fillings)), slots)
        if self.method == "cosine":
            return self.scorer.space.cosines(contexts)
        return self.scorer.log_probabilities(contexts, self.prior)

    def beam(self, width: int) -> list[Words]:
        fillings: list[Words] = [()]
        totals = torch.zeros(1)
        for blank in range(len(self.blanks)):
            scores = totals[:BEAM, None] + self.word_scores(fillings[:BEAM], blank)
            top, size = best(scores.flatten(), width), scores.shape[1]
            fillings, totals = (
                [(*fillings[i // size], i % size) for i in top],
                scores.flatten()[top],
            )
        return fillings

    def retried(self, fillings: list[Words]) -> list[Words]:
        kept, leaders = dict.fromkeys(fillings), fillings[:_RETRIED]
        for blank in range(len(self.blanks) - 1):  # the last has seen all the others already
            for words, scores in zip(leaders, self.word_scores(leaders, blank), strict=True):
                for word in best(scores, _RETRIED):
                    kept[(*words[:blank], word, *words[blank + 1 :])] = None
        return list(kept)

    def totals(self, fillings: list[Words]) -> Tensor:
        sentences = list(map(self.filled, fillings))
        known = known_places(sentences[0])
        near = [p for p in known if any(abs(p - blank) <= _REACH for blank in self.blanks)]
        totals = torch.stack(self.scorer.fits(sentences, [near] * len(sentences))).sum(dim=1)
        return totals + (self.prior - 1) * self.scorer.prior[torch.tensor(fillings)].sum(dim=1)

    def mean_cosines(self, fillings: list[Words]) -> Tensor:
        contexts = self.scorer.encode(
            list(map(self.filled, fillings)), [self.blanks] * len(fillings)
        )
        words = self.scorer.space.units(torch.tensor(fillings).flatten())
        return (unit(contexts) * words).sum(dim=1).view(len(fillings), -1).mean(dim=1)
