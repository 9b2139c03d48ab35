"""Ranking the user's own candidates for a slot. None is dropped, and none makes the rest fail."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

from c2v.errors import MAX_CANDIDATES, C2VError
from c2v.inference.context2vec import OnProgress, Scorer
from c2v.inference.encoders import Ids
from c2v.results import Candidate, Results
from c2v.text.tokens import words_of
from c2v.vocab import UNKNOWN, Vocab

_MAX_PHRASE_TOKENS = 50


def listed(candidates: Iterable[str]) -> list[str]:
    if isinstance(candidates, str) or not isinstance(candidates, Iterable):
        raise C2VError('Give the candidates as a list, as in ["pizza", "ice cream"].')
    typed = [str(c) for c, _ in zip(candidates, range(MAX_CANDIDATES + 1), strict=False)]
    if len(typed) > MAX_CANDIDATES:
        raise C2VError(f"The limit is {MAX_CANDIDATES:,} candidates. Score them in several parts.")
    return typed


class Slot:
    """One slot, and how each word of the vocabulary stands in it."""

    def __init__(self, scorer: Scorer, vocab: Vocab, sentence: Ids, place: int) -> None:
        self.scorer, self.vocab, self.sentence, self.place = scorer, vocab, sentence, place
        self.context = scorer.context(sentence, place)
        self.cosines = scorer.space.cosines(self.context)[0]
        self.logs = scorer.log_probabilities(self.context)[0]

    def rank(
        self,
        typed: list[str],
        word_scores: Tensor,
        *,
        whole_sentence: bool = False,
        probabilities: bool = True,
        on_progress: OnProgress | None = None,
    ) -> Results[Candidate]:
        """By `word_scores`, or else by the sentence score, which alone can judge a phrase."""
        phrases = [tuple(self.vocab.encode(words_of(text))) for text in typed]
        known = [phrase for phrase in dict.fromkeys(phrases) if phrase and UNKNOWN not in phrase]
        words = torch.tensor([phrase[0] for phrase in known if len(phrase) == 1], dtype=torch.int64)
        ranks = 1 + torch.searchsorted((-word_scores).sort().values, -word_scores[words])
        columns = (words, word_scores[words], self.cosines[words], self.logs[words].exp(), ranks)
        facts: dict[tuple[int, ...], list[Any]] = {
            (word,): rest for word, *rest in zip(*(c.tolist() for c in columns), strict=True)
        }
        scores = {phrase: values[0] for phrase, values in facts.items()}
        if whole_sentence:
            short = [phrase for phrase in known if len(phrase) <= _MAX_PHRASE_TOKENS]
            totals = self.scorer.sentence_scores(self.sentence, self.place, short, on_progress)
            scores = dict(zip(short, totals, strict=True))

        rows = []
        for text, phrase in zip(typed, phrases, strict=True):
            _, cosine, probability, rank = facts.get(phrase, [None] * 4)
            is_known = bool(phrase) and UNKNOWN not in phrase
            probability = probability if probabilities else None
            rows.append(Candidate(text, is_known, scores.get(phrase), cosine, probability, rank))
        return Results(sorted(rows, key=lambda row: (row.score is None, -(row.score or 0))))
