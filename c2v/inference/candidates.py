"""Ranking the user's own candidates for a slot. None is dropped, and none makes the rest fail."""

import dataclasses
from collections.abc import Iterable

import torch
from torch import Tensor

from c2v.errors import (
    MAX_CANDIDATE_CHARACTERS,
    MAX_CANDIDATES,
    MAX_LISTED_CHARACTERS,
    C2VError,
    quoted,
)
from c2v.inference.engine import Engine
from c2v.inference.sentence_scores import Phrase, SentenceScores
from c2v.results import Candidate, Results
from c2v.vocab import UNKNOWN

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


def is_known(phrase: Phrase) -> bool:
    return bool(phrase) and UNKNOWN not in phrase


def ranked(
    engine: Engine,
    context: Tensor,
    candidates: list[tuple[str, Phrase]],
    word_scores: Tensor,
    sentences: SentenceScores | None = None,
) -> Results[Candidate]:
    """A record for each candidate, best first: by `sentences` if given, else by `word_scores`."""
    words = [phrase[0] for _, phrase in candidates if is_known(phrase) and len(phrase) == 1]
    singles = _single_words(engine, context, words, word_scores)
    rows = []
    for text, phrase in candidates:
        unscored = Candidate(text, is_known(phrase), None, None, None, None)
        row = dataclasses.replace(singles.get(phrase, unscored), word=text)
        if sentences is not None:
            score = sentences.read.get(phrase, sentences.estimated.get(phrase))
            row = dataclasses.replace(row, score=score, estimated=phrase in sentences.estimated)
        rows.append(row)
    results = Results(sorted(rows, key=lambda row: (row.score is None, -(row.score or 0))))
    if sentences is not None and sentences.estimated:
        results.note = (
            f"The {len(sentences.read):,} likeliest candidates were read in the whole sentence. "
            f"The other {len(sentences.estimated):,} follow, estimated from the blank alone."
        )
    return results


def _single_words(
    engine: Engine, context: Tensor, words: list[int], word_scores: Tensor
) -> dict[Phrase, Candidate]:
    """How each of some words stands in the slot."""
    scores = word_scores[words]
    # Only words that score at least as well as the worst of these can come before any of them.
    rivals = word_scores[word_scores >= scores.min()] if words else scores
    ranks = 1 + torch.searchsorted((-rivals).sort().values, -scores)
    cosines = engine.targets.cosines(context)[0, words]
    table = engine.probabilities(context)
    probabilities = [None] * len(words) if table is None else table[0, words].tolist()
    columns = zip(scores.tolist(), cosines.tolist(), probabilities, ranks.tolist(), strict=True)
    return {(word,): Candidate("", True, *row) for word, row in zip(words, columns, strict=True)}
