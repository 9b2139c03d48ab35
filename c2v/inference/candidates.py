"""Ranking the user's own candidates for a slot. None is dropped, and none makes the rest fail."""

import dataclasses
import math
from collections import ChainMap
from collections.abc import Iterable

import numpy as np

from c2v.backend.arrays import Floats, unit
from c2v.errors import (
    MAX_CANDIDATE_CHARACTERS,
    MAX_CANDIDATES,
    MAX_LISTED_CHARACTERS,
    C2VError,
    quoted,
)
from c2v.inference import sentence_scores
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
        self.longer = [word for word in words if word not in vocab.ids and vocab.knows(word)]
        if len(self.longer) > engine.max_slots:
            raise C2VError(
                f"{len(self.longer):,} of the candidates are words of several pieces, and this "
                f"model's limit is {engine.max_slots:,}. Score them in several parts."
            )
        trial = Trial(query.words, [query.place], [(word,) for word in self.longer])
        (fits,) = engine.in_place([trial], reach=0)
        self.scores = np.concatenate([engine.slot_scores([query])[0], fits.own])
        longer_rows = {word: row for row, word in enumerate(self.longer, len(vocab))}
        self.rows = ChainMap(longer_rows, vocab.ids)
        self.has_cosines = Method.COSINE in engine.methods

    def ranked(self, candidates: list[tuple[str, Phrase]], by: Floats) -> Results[Candidate]:
        """A record for each candidate, best first. `by` has a score for each single word."""
        singles = self._single_words([phrase for _, phrase in candidates], by)
        rows = []
        for text, phrase in candidates:
            known = all(map(self.engine.vocab.knows, phrase))
            unscored = Candidate(text, known, None, None, None, None)
            rows.append(dataclasses.replace(singles.get(phrase, unscored), word=text))
        return _best_first(rows)

    def ranked_in_sentence(
        self, candidates: list[tuple[str, Phrase]], on_progress: OnProgress | None
    ) -> Results[Candidate]:
        """The same, by the sentence score."""
        phrase_of = dict(candidates)
        by_chance = -math.log(len(self.scores))
        # One slot cannot judge a phrase, so its likeliest word stands for it.
        guesses = {
            phrase: max(
                (self.scores.item(self.rows[w]) for w in phrase if w in self.rows),
                default=by_chance,
            )
            for phrase in phrase_of.values()
            if len(phrase) <= MAX_PHRASE_TOKENS
        }
        read, estimated = sentence_scores.score(self.engine, self.query, guesses, on_progress)
        scores = read | estimated
        rows = self.ranked(candidates, self.scores)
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

    def _single_words(self, phrases: list[Phrase], by: Floats) -> dict[Phrase, Candidate]:
        singles = [phrase for phrase in phrases if len(phrase) == 1 and phrase[0] in self.rows]
        rows = [self.rows[word] for (word,) in singles]
        scores = by[rows]
        # Only words that score at least as well as the worst of these can come before any of them.
        rivals = by[by >= scores.min()] if rows else scores
        ranks = 1 + np.searchsorted(np.sort(-rivals), -scores)
        nothing = [None] * len(rows)
        cosines = self._cosines([word for (word,) in singles]) if self.has_cosines else nothing
        chances = np.exp(self.scores[rows]).tolist() if self.engine.calibrated else nothing
        columns = zip(scores.tolist(), cosines, chances, ranks.tolist(), strict=True)
        return {own: Candidate("", True, *row) for own, row in zip(singles, columns, strict=True)}

    def _cosines(self, words: list[str]) -> list[float]:
        encoder = self.engine.encoder
        assert encoder
        vectors = encoder.word_vectors(words)
        return np.vecdot(unit(vectors), unit(encoder.contexts([self.query]))).clip(-1, 1).tolist()


def _best_first(rows: Iterable[Candidate]) -> Results[Candidate]:
    return Results(sorted(rows, key=lambda row: (row.score is None, -(row.score or 0))))
