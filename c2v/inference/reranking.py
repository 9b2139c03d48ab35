"""Ranking a blank's answers as a reader would, by five signs beside the slot's own probability.

- Frequency counts for less, since the likeliest word is often a vague one.
- A word that already stands in the sentence is lowered: the network is too fond of repeating.
- The best few are raised by how well the sentence's telling words read with each in place,
- by their cosine to the sentence's CBOW average, which knows the topic if not the grammar,
- and by their strongest tie, in CBOW, to one word of a neighbouring sentence.

The right weights differ from model to model, so a checkpoint carries its own. One without any,
such as a model of the user's own text, keeps the plain ranking.
"""

import dataclasses
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from c2v.backend.arrays import Floats, best, log_softmax, unit
from c2v.errors import C2VError
from c2v.inference.baseline import AverageEncoder
from c2v.inference.context2vec import Context2VecEngine
from c2v.inference.engine import Trial
from c2v.text import neighbours
from c2v.text.sentence import Query
from c2v.vocab import UNKNOWN

SHORTLIST = 8  # answers that are read in the sentence
_FREQUENCY_BONUS = 0.25  # chosen by recovering pairs of words in the everyday blanks' tuning part


@dataclass(frozen=True)
class Weights:
    prior: float  # of the frequency prior, where the plain ranking has 1
    repeat: float  # nats that a repeated word loses
    sentence: float  # of the other words' log-probabilities
    topic: float  # of the cosine to the sentence's average
    tie: float = 0.0  # of the highest cosine to a neighbour's word

    @classmethod
    def parse(cls, saved: Any) -> "Weights":
        """From a checkpoint's `ranking`."""
        try:
            weights = cls(**saved)
            if all(abs(weight) < 1000 for weight in dataclasses.astuple(weights)):
                return weights
        except TypeError:
            pass
        raise C2VError("The ranking in the model's config.json is damaged. Get a fresh copy.")


class Signs(NamedTuple):
    """What is known of each word of a shortlist, beyond its probability."""

    sentence: Floats
    topic: Floats
    tie: Floats


class Reranker:
    def __init__(self, engine: Context2VecEngine, topics: AverageEncoder, weights: Weights) -> None:
        self.engine = engine.quick
        self.vocab = engine.vocab
        self.topics = topics
        self.weights = weights
        self.function_words = engine.vocab.function_words  # they repeat freely, and tell little

    def log_probabilities(self, query: Query, prior: float) -> Floats:
        """A distribution over the vocabulary for one blank: (words,)."""
        logs = self.first_pass(query, prior)
        shortlist = best(logs, SHORTLIST)
        signs = self.signs(query, [self.vocab.words[word] for word in shortlist])
        scores = logs[shortlist]
        scores += self.weights.sentence * signs.sentence + self.weights.topic * signs.topic
        scores += self.weights.tie * signs.tie
        # The shortlist shares out again what it had, so that all words still add up to 1.
        logs[shortlist] = log_softmax(scores) + np.logaddexp.reduce(logs[shortlist])
        return logs

    def first_pass(self, query: Query, prior: float) -> Floats:
        """The slot's log-probabilities, with frequency weighed and repeats lowered."""
        scores = self.engine.slot_scores([query])[0]
        scores += (prior * self.weights.prior - 1) * self.engine.prior
        self.lower_repeats(scores, query)
        return log_softmax(scores)

    def repeats(self, query: Query) -> list[int]:
        """The ids of the words that would be a repeat in this slot."""
        ((own, _),) = neighbours.apart(query.words, [query.place])
        return self.vocab.encode(set(own) - self.function_words)

    def lower_repeats(self, scores: Floats, query: Query) -> None:
        scores[self.repeats(query)] -= self.weights.repeat

    def signs(self, query: Query, shortlist: list[str]) -> Signs:
        average = self.topics.contexts([query])[0]
        answers = unit(self.topics.word_vectors(shortlist))
        trial = Trial(query.words, [query.place], [(word,) for word in shortlist])
        (fits,) = self.engine.in_place(
            [trial], self.engine.rough_reach, rough=True, own=False, ignored=self.function_words
        )
        return Signs(
            fits.neighbours, answers @ unit(average), self._ties(query, shortlist, answers)
        )

    def _ties(self, query: Query, shortlist: list[str], answers: Floats) -> Floats:
        """An average drowns a clue, which is often one word. A word is no clue to itself."""
        if not neighbours.is_run(query.words):
            return np.zeros(len(shortlist), np.float32)
        telling = self.vocab.encode(set(filter(str.isalpha, query.words)) - self.function_words)
        clues = sorted(set(telling) - {UNKNOWN, *self.repeats(query)})
        cosines = answers @ self.topics.inputs.units(clues).T
        is_other = np.not_equal.outer(self.vocab.encode(shortlist), clues)
        return np.max(cosines, axis=1, initial=0, where=is_other)

    def together(self, trial: Trial, prior: float) -> Floats:
        """What to add to the sentence score of each filling of several blanks."""
        # That score counts each link between two words twice, but each word's frequency once, so
        # it favours rare words that predict each other.
        counts = self.vocab.counts[list(map(self.vocab.encode, trial.candidates))]
        frequencies = np.log(counts / self.vocab.counts.sum()).sum(axis=1)
        repeats = [
            sum([*trial.words, *own].count(w) > 1 for w in own if w not in self.function_words)
            for own in trial.candidates
        ]
        return _FREQUENCY_BONUS * prior * frequencies - self.weights.repeat * np.array(repeats)
