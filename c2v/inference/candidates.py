"""Ranking the user's own candidates for a slot. None is dropped, and none makes the rest fail."""

import dataclasses
import functools
import math
from collections import ChainMap
from collections.abc import Iterable

import numpy as np

from c2v.backend.arrays import Floats
from c2v.errors import (
    MAX_CANDIDATE_CHARACTERS,
    MAX_CANDIDATES,
    MAX_LISTED_CHARACTERS,
    C2VError,
    quoted,
)
from c2v.inference import sentence_scores
from c2v.inference.cosine import by_cosine
from c2v.inference.engine import Engine, Phrase, Trial
from c2v.progress import OnProgress
from c2v.results import Candidate, Results
from c2v.settings import Method
from c2v.text.sentence import Query

MAX_PHRASE_TOKENS = 50


def listed(candidates: Iterable[str]) -> list[str]:
    """The candidates as a list of strings, within the limits."""
    if isinstance(candidates, str) or not isinstance(candidates, Iterable):
        raise C2VError('Give the candidates as a list, as in ["pizza", "ice cream"].')
    typed = [str(c) for c, _ in zip(candidates, range(MAX_CANDIDATES + 1), strict=False)]
    if len(typed) > MAX_CANDIDATES:
        raise C2VError(f"The limit is {MAX_CANDIDATES:,} candidates. Score them in several parts.")
    longest = max(typed, key=len, default="")
    if len(longest) > MAX_CANDIDATE_CHARACTERS:
        raise C2VError(
            f"The candidate {quoted(longest)} has {len(longest):,} characters, and the limit is "
            f"{MAX_CANDIDATE_CHARACTERS:,}. Give words or short phrases, each on its own."
        )
    if (total := sum(map(len, typed))) > MAX_LISTED_CHARACTERS:
        raise C2VError(
            f"The candidates have {total:,} characters, and the limit is "
            f"{MAX_LISTED_CHARACTERS:,}. Score them in several parts."
        )
    return typed


class SlotScores:
    """How single words stand in one slot: the whole vocabulary, and any longer candidates.

    A longer word is one that an engine can score, but only in several pieces.
    """

    def __init__(self, engine: Engine, query: Query, phrases: Iterable[Phrase] = ()) -> None:
        vocab = engine.vocab
        self.engine = engine
        self.query = query
        words = dict.fromkeys(phrase[0] for phrase in phrases if len(phrase) == 1)
        without_row = (word for word in words if word not in vocab.ids or word in vocab.fragments)
        self.longer = list(filter(vocab.knows, without_row))
        if len(self.longer) > engine.max_slots:
            raise C2VError(
                f"{len(self.longer):,} of the candidates are words of several pieces, and this "
                f"model's limit is {engine.max_slots:,}. Score them in several parts."
            )
        longer_rows = {word: row for row, word in enumerate(self.longer, len(vocab))}
        self.rows = ChainMap(longer_rows, vocab.ids)

    @functools.cached_property
    def scores(self) -> Floats:
        trial = Trial(self.query.words, [self.query.place], [(word,) for word in self.longer])
        (fits,) = self.engine.in_place([trial], reach=0)
        return np.concatenate([self.engine.slot_scores([self.query])[0], fits.own])

    @functools.cached_property
    def cosines(self) -> Floats | None:
        if Method.COSINE not in self.engine.methods:
            return None
        return by_cosine(self.engine).slot_scores([self.query])[0]

    def ranked(self, candidates: list[tuple[str, Phrase]], by: Floats | None) -> Results[Candidate]:
        """A record for each candidate, best first. `by` has a score for each single word."""
        singles = {} if by is None else self._single_words([own for _, own in candidates], by)
        rows = []
        for text, phrase in candidates:
            known = all(map(self.engine.vocab.knows, phrase))
            unscored = Candidate(text, known, None, None, None, None)
            rows.append(dataclasses.replace(singles.get(phrase, unscored), word=text))
        return _best_first(rows)

    def ranked_in_sentence(
        self,
        candidates: list[tuple[str, Phrase]],
        on_progress: OnProgress | None,
        brief: bool = False,
    ) -> Results[Candidate]:
        """The same, by the sentence score. If `brief`, they have no other figure."""
        phrase_of = dict(candidates)
        phrases = [
            own for own in dict.fromkeys(phrase_of.values()) if len(own) <= MAX_PHRASE_TOKENS
        ]
        asked = (self.engine, self.query, phrases, self._guess)
        read, estimated = sentence_scores.score(*asked, on_progress)
        scores = read | estimated
        rows = self.ranked(candidates, None if brief else self.scores)
        for index, row in enumerate(rows):
            own = phrase_of[row.word]
            rows[index] = dataclasses.replace(
                row, score=scores.get(own), estimated=own in estimated
            )
        results = _best_first(rows)
        if estimated:
            results.note = (
                f"The {len(read):,} likeliest candidates were read in the whole sentence. "
                f"The other {len(estimated):,} follow, estimated from the blank alone."
            )
        return results

    def _guess(self, phrase: Phrase) -> float:
        """One slot cannot judge a phrase, so its likeliest word stands for it."""
        logs = (self.scores.item(self.rows[word]) for word in phrase if word in self.rows)
        return max(logs, default=-math.log(len(self.scores)))

    def _single_words(self, phrases: list[Phrase], by: Floats) -> dict[Phrase, Candidate]:
        singles = [phrase for phrase in phrases if len(phrase) == 1 and phrase[0] in self.rows]
        rows = [self.rows[word] for (word,) in singles]
        scores = by[rows]
        # Only words that score at least as well as the worst of these can come before any of them.
        rivals = by[by >= scores.min()] if rows else scores
        ranks = 1 + np.searchsorted(np.sort(-rivals), -scores)
        nothing = [None] * len(rows)
        cosines = nothing if self.cosines is None else self.cosines[rows].tolist()
        chances = np.exp(self.scores[rows]).tolist() if self.engine.calibrated else nothing
        columns = zip(scores.tolist(), cosines, chances, ranks.tolist(), strict=True)
        return {own: Candidate("", True, *row) for own, row in zip(singles, columns, strict=True)}


def _best_first(rows: Iterable[Candidate]) -> Results[Candidate]:
    return Results(sorted(rows, key=lambda row: (row.score is None, -(row.score or 0))))
