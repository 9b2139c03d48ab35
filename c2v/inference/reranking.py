"""Ranking a blank's answers as a reader would, by four signs beside the slot's own probability.

- Frequency counts for less, since the likeliest word is often a vague one.
- A word that already stands in the sentence is lowered: the network is too fond of repeating.
- The best few are raised by how well the sentence's telling words read with each in place,
- and by their cosine to the sentence's CBOW average, which knows the topic if not the grammar.

The right weights differ from model to model, so a checkpoint carries its own. One without any,
such as a model of the user's own text, keeps the plain ranking.
"""

import dataclasses
import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor

from c2v.errors import C2VError
from c2v.inference.baseline import BaselineEngine
from c2v.inference.context2vec import Context2VecEngine
from c2v.inference.engine import Ids, Query, known_places
from c2v.inference.reading import Reading
from c2v.inference.word_table import best
from c2v.text import forms

SHORTLIST = 8  # answers that are read in the sentence
_FUNCTION_WORDS = 150  # the commonest words repeat freely, and tell little about a blank
_REACH = 12  # words further from the blank are not read again
_IDIOM_LINKS = ("to", "by", "after", "in", "for", "upon")
_LIKELY_IDIOM = math.log(0.25)  # a less likely repeat is lowered even where it would be an idiom


@dataclass(frozen=True)
class Weights:
    prior: float  # of the frequency prior, where the plain ranking has 1
    repeat: float  # nats that a repeated word loses
    sentence: float  # of the other words' log-probabilities
    topic: float  # of the cosine to the sentence's average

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


def _can_double(word: str, link: str) -> bool:
    """Whether English says a word twice around this link: "day by day", "colder and colder"."""
    return link in _IDIOM_LINKS or (link == "and" and forms.is_comparative(word))


class Evidence(NamedTuple):
    """What is known of each word of a shortlist, beyond its probability."""

    sentence: Tensor
    topic: Tensor


class Reranker:
    def __init__(self, engine: Context2VecEngine, topics: BaselineEngine, weights: Weights) -> None:
        self.engine = engine
        self.topics = topics
        self.weights = weights
        self.function_words = set(engine.commonest[:_FUNCTION_WORDS].tolist())

    def log_probabilities(self, query: Query, prior: float) -> Tensor:
        """A distribution over the vocabulary for one blank: (words,)."""
        reading = self.engine.read(query)
        logs = self.first_pass(query, reading, prior)
        shortlist = best(logs, SHORTLIST)
        evidence = self.evidence(query, reading, shortlist)
        scores = logs[shortlist]
        scores += self.weights.sentence * evidence.sentence + self.weights.topic * evidence.topic
        # The shortlist shares out again what it had, so that all words still add up to 1.
        logs[shortlist] = scores.log_softmax(dim=0) + logs[shortlist].logsumexp(dim=0)
        return logs

    def first_pass(self, query: Query, reading: Reading, prior: float) -> Tensor:
        """The slot's log-probabilities, with frequency weighed and repeats lowered."""
        plain = self.engine.log_probabilities(reading.context)[0]
        scores = plain.add(self.engine.prior, alpha=prior * self.weights.prior - 1)
        scores[self.repeats(query, plain)] -= self.weights.repeat
        return scores.log_softmax(dim=0)

    def repeats(self, query: Query, plain: Tensor) -> list[int]:
        """The words of the sentence to lower in a slot that has these log-probabilities."""
        idioms = {word for word in self._idiom_words(query) if plain[word] > _LIKELY_IDIOM}
        return list(set(query.sentence) - self.function_words - idioms)

    def repeat_count(self, sentence: Ids, blanks: Ids) -> int:
        """How many of a filled sentence's blanks repeat a word, other than in an idiom."""
        return sum(
            sentence.count(sentence[blank]) > 1
            for blank in blanks
            if sentence[blank] not in self.function_words
            and sentence[blank] not in self._idiom_words(Query(sentence, blank))
        )

    def _idiom_words(self, query: Query) -> set[int]:
        """The words that would make an idiom in the slot, by repeating one two places away."""
        sentence, blank = query
        vocab = self.engine.vocab
        found = set()
        for step in (-1, 1):
            if 0 <= blank + 2 * step < len(sentence):
                link = vocab.words[sentence[blank + step]]
                twin = vocab.words[sentence[blank + 2 * step]]
                is_name = twin in vocab.spellings  # no one flies "from Rome to Rome"
                if not is_name and _can_double(twin, link):
                    found.add(sentence[blank + 2 * step])
        return found

    def evidence(self, query: Query, reading: Reading, shortlist: list[int]) -> Evidence:
        average = self.topics.context(query)[0]
        topic = self.topics.targets.units(shortlist) @ average / average.norm().clamp(min=1e-12)
        sentence, blank = query
        places = [
            place
            for place in known_places(sentence)
            if 0 < abs(place - blank) <= _REACH and sentence[place] not in self.function_words
        ]
        if not places:
            return Evidence(torch.zeros_like(topic), topic)
        phrases = [[word] for word in shortlist]
        contexts = reading.contexts_with(phrases, [place - blank for place in places])
        words = torch.tensor([sentence[place] for place in places]).repeat(len(shortlist))
        fits = self.engine.rough_fits(contexts.flatten(0, 1), words)
        return Evidence(fits.view(len(shortlist), -1).sum(dim=1), topic)
