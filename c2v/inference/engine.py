"""The engine: what a model can say about the words of a sentence. `Model` wraps one with text.

An engine implements two things: every word's score in a slot, and the fit of the words that stand
in a sentence. `in_place`, which judges candidates, is built on the second, once for all engines.
Nothing here changes a weight, so threads can share an engine.
"""

import itertools
import operator
from abc import ABC, abstractmethod
from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from c2v.backend.arrays import Floats
from c2v.backend.batching import batches, on_all_cores
from c2v.inference.encoder import Encoder
from c2v.progress import OnProgress, part
from c2v.settings import Method
from c2v.text.sentence import Places, Query, Words
from c2v.vocab import Vocab

Phrase = tuple[str, ...]  # () is "no word here"

VIEW = 30  # words further than this from a blank are not read for its candidates


class Trial(NamedTuple):
    """A sentence, and some ways to fill it.

    A candidate's words go into the blanks in turn, and the last blank takes all that are left.
    """

    words: Words
    blanks: Places
    candidates: Sequence[Phrase]


class Scores(NamedTuple):
    """Sums of fits, with one value for each candidate of a trial."""

    own: Floats  # of the candidate's own words
    neighbours: Floats  # of the known words within reach, with the candidate in place


class Engine(ABC):
    methods: tuple[Method, ...]  # the scores that it can give, the most accurate first
    reach = 0  # the words on each side that judge a candidate
    rough_reach = 0  # the same, where many candidates must be judged quickly
    max_slots = 2_500  # that it can score in about two seconds
    # In a substitute's score, of its cosine to the replaced word. Chosen on LS07's trial part.
    meaning_weight = 16.0

    def __init__(self, vocab: Vocab, fingerprint: str, size: int, encoder: Encoder | None) -> None:
        self.vocab = vocab  # the words that it can answer with
        self.fingerprint = fingerprint  # equal only for equal answers, so it can key a cache
        self.size = size  # its number of weights
        self.encoder = encoder  # if it has vectors
        self.prior = np.zeros(len(vocab), np.float32)  # what its frequency adds to a word's score

    def fitted(self, feature: str, defaults: Mapping[str, float]) -> dict[str, float]:
        """A feature's numbers as they were fitted for this model, or else their defaults."""
        return dict(defaults)

    @property
    def calibrated(self) -> bool:
        """Whether its scores are log-probabilities. If not, they are cosines."""
        return Method.PROBABILITY in self.methods

    @property
    def quick(self) -> Self:
        """The same engine, but faster if it can be. Its scores are off by about 0.05 nats."""
        return self

    @abstractmethod
    def slot_scores(self, queries: Sequence[Query]) -> Floats:
        """The score of every word of `vocab` in each slot: (queries, words)."""

    @abstractmethod
    def batch_fits(
        self, sentences: Sequence[Words], places: Sequence[Places], rough: bool
    ) -> Floats:
        """`fits` for a few sentences, all in one row. If `rough`, speed comes before accuracy."""

    def mask(self, scores: Floats, words: Words) -> None:  # noqa: B027
        """Set to −∞ the scores of any words that are no answer in this sentence."""

    def fits(
        self,
        sentences: Sequence[Words],
        places: Sequence[Places],
        rough: bool = False,
        on_progress: OnProgress | None = None,
    ) -> list[Floats]:
        """For each sentence, the score of the word that stands in each of its places."""
        counts = list(map(len, places))
        width = sum(counts) // max(1, len(counts))
        limit = self.max_slots * 4 if rough else self.max_slots // 3
        wanted = [batch for batch in batches(len(counts), width, limit=limit) if any(counts[batch])]

        def fits_of(batch: slice) -> Floats:
            return self.batch_fits(sentences[batch], places[batch], rough)

        found = on_all_cores(fits_of, wanted, on_progress)
        return _split(np.concatenate([np.empty(0, np.float32), *found]), counts)

    def in_place(
        self,
        trials: Sequence[Trial],
        reach: int,
        *,
        rough: bool = False,
        own: bool = True,
        ignored: Container[str] = (),
        on_progress: OnProgress | None = None,
    ) -> list[Scores]:
        """How well each trial's sentence reads with each of its candidates in place.

        The neighbours' fits may be `rough`, and the `ignored` words do not count as neighbours.
        Without `own`, the candidates' own words are not scored, which saves time.
        """
        sentences, own_places, near_places = [], [], []
        for words, blanks, candidates in map(in_view, trials):
            near = [
                place
                for place in _within(reach, blanks, len(words))
                if place not in blanks
                and words[place] not in ignored
                and self.vocab.knows(words[place])
            ]
            *firsts, last = blanks
            for phrase in candidates:
                sentence = list(words)
                for blank, word in zip(firsts, phrase, strict=False):
                    sentence[blank] = word
                rest = phrase[len(firsts) :]
                sentence[last : last + 1] = rest
                sentences.append(sentence)
                own_places.append([*firsts, *range(last, last + len(rest))] if own else [])
                near_places.append([p if p < last else p + len(rest) - 1 for p in near])
        if rough:
            own_fits = self.fits(sentences, own_places, False, part(on_progress, 0, 0.2))
            near_fits = self.fits(sentences, near_places, True, part(on_progress, 0.2, 1))
            fits = list(map(np.append, own_fits, near_fits))
        else:
            places = list(map(operator.add, own_places, near_places))
            fits = self.fits(sentences, places, False, on_progress)
        pairs = zip(map(np.ndarray.tolist, fits), map(len, own_places), strict=True)
        sums = np.array([(sum(row[:count]), sum(row[count:])) for row, count in pairs], np.float32)
        sizes = [len(trial.candidates) for trial in trials]
        return [Scores(*some.T) for some in _split(sums.reshape(-1, 2), sizes)]

    def known_places(self, words: Words) -> list[int]:
        return [place for place, word in enumerate(words) if self.vocab.knows(word)]


def in_view(trial: Trial) -> Trial:
    """The trial without the words that lie beyond the `VIEW` of every blank."""
    kept = _within(VIEW, trial.blanks, len(trial.words))
    blanks = [kept.index(blank) for blank in trial.blanks]
    return Trial([trial.words[place] for place in kept], blanks, trial.candidates)


def _split(rows: Floats, sizes: list[int]) -> list[Floats]:
    bounds = itertools.pairwise(itertools.accumulate(sizes, initial=0))
    return [rows[start:end] for start, end in bounds]


def _within(reach: int, blanks: Places, length: int) -> list[int]:
    spans = (range(max(0, blank - reach), min(length, blank + reach + 1)) for blank in blanks)
    return sorted(set().union(*spans))
