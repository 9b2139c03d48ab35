"""The best words for the blanks of a text, a sentence at a time, within a limit on the work."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import NamedTuple

import torch

from c2v.errors import MAX_SEARCH_WORK, C2VError
from c2v.inference import search
from c2v.inference.candidates import Standings
from c2v.inference.encoder import Places, Query, Words
from c2v.inference.engine import VIEW, Phrase, Trial
from c2v.inference.search import Judge
from c2v.inference.word_table import best
from c2v.progress import OnProgress, part

_FREE_ANSWERS = 50  # a search for more than this many costs more in proportion


class Gapped(NamedTuple):
    """A sentence, and the places of its blanks."""

    words: Words
    blanks: Places
    hinted: Sequence[Mapping[str, Phrase]]  # for each blank, the answers that any hint allows


class Guess(NamedTuple):
    words: Phrase
    score: float
    probability: float | None


@dataclass(frozen=True)
class Filler:
    """One way of ranking answers."""

    judge: Judge  # orders the answers
    by_probability: Judge | None  # gives their probabilities; it may be the same judge
    whole_sentences: bool  # whether even a single blank's answers are judged as sentences

    def guesses(
        self, sentences: Sequence[Gapped], count: int, on_progress: OnProgress | None = None
    ) -> list[Guess]:
        """The best fillings of all the sentences' blanks, best first."""
        self._check_work(sentences, count)
        is_one_part = len(sentences) == 1 and not any(sentences[0].hinted)
        wanted = count if is_one_part else max(count, search.BEAM)
        parts: list[list[Guess]] = []
        for done, gapped in enumerate(sentences):
            report = part(on_progress, done / len(sentences), (done + 1) / len(sentences))
            report(0)
            if any(gapped.hinted):
                parts += self._in_turn(gapped, wanted)
            elif self._needs_search(gapped):
                parts.append(self._searched(gapped, wanted, report))
            else:
                parts.append(self._one_blank(Query(gapped.words, gapped.blanks[0]), wanted))
        return _combined(parts, wanted)[:count]

    def _needs_search(self, gapped: Gapped) -> bool:
        return len(gapped.blanks) > 1 or self.whole_sentences or any(gapped.hinted)

    def _check_work(self, sentences: Sequence[Gapped], count: int) -> None:
        searched = filter(self._needs_search, sentences)
        words = sum(len(blanks) * min(len(own), 2 * VIEW) for own, blanks, _ in searched)
        work = round(words * max(1, count / _FREE_ANSWERS))
        if work > MAX_SEARCH_WORK:
            raise C2VError(
                f"Filling these blanks together is too much work: {work:,} steps, and the limit is "
                f"{MAX_SEARCH_WORK:,}. Fill a few sentences at a time, or ask for fewer answers."
            )

    def _one_blank(self, query: Query, count: int) -> list[Guess]:
        judge = self.judge
        if judge.reranker:
            scores = judge.reranker.log_probabilities(query, judge.prior)
        else:
            scores = judge.words([query])[0]
        top = best(scores, count, judge.barred)
        chances: Sequence[float | None] = [None] * len(top)
        if self.by_probability:
            logs = scores if self.by_probability is judge else self.by_probability.words([query])[0]
            chances = logs[top].exp().tolist()
        answers = [(judge.engine.vocab.words[word],) for word in top]
        return list(map(Guess, answers, scores[top].tolist(), chances))

    def _in_turn(self, gapped: Gapped, count: int) -> list[list[Guess]]:
        """Each blank's answers, with the others' best so far in place. All but one go twice."""
        hinted = dict(zip(gapped.blanks, gapped.hinted, strict=True))
        phrases: list[Phrase] = [(word,) for word in gapped.words]
        found = {}
        for blank in [*gapped.blanks, *gapped.blanks[:-1]]:
            before = list(chain(*phrases[:blank]))
            query = Query([*before, "", *chain(*phrases[blank + 1 :])], len(before))
            allowed = hinted[blank]
            found[blank] = self._among(query, allowed) if allowed else self._one_blank(query, count)
            for guess in found[blank][:1]:
                phrases[blank] = allowed.get(guess.words[0], guess.words)
        return list(found.values())

    def _among(self, query: Query, allowed: Mapping[str, Phrase]) -> list[Guess]:
        engine = self.judge.engine
        slot = Standings(engine, query, allowed.values())
        if engine.calibrated:
            ranked = slot.ranked_in_sentence([*allowed.items()], None)
        else:
            ranked = slot.ranked([*allowed.items()], slot.scores)
        scores = {(row.word,): row.score for row in ranked if row.score is not None}
        shares = torch.tensor([*scores.values()]).softmax(dim=0).tolist()
        return list(
            map(Guess, scores, scores.values(), shares if engine.calibrated else repeat(None))
        )

    def _searched(self, gapped: Gapped, count: int, on_progress: OnProgress) -> list[Guess]:
        scores = search.fillings(self.judge, gapped.words, gapped.blanks, count, on_progress)
        found = sorted(scores, key=scores.__getitem__, reverse=True)
        totals = torch.tensor([scores[words] for words in found])
        shares: Sequence[float | None] = [None] * len(found)
        if self.by_probability:
            if self.by_probability is not self.judge:
                totals = self.by_probability.sentences(Trial(gapped.words, gapped.blanks, found))
            shares = totals.double().softmax(dim=0).tolist()
        return list(map(Guess, found, map(scores.__getitem__, found), shares))


def _combined(parts: list[list[Guess]], count: int) -> list[Guess]:
    """The best fillings of several parts, such as sentences, which know nothing of one another."""
    kept = parts[0]
    for guesses in parts[1:]:
        joined = (
            Guess(a.words + b.words, a.score + b.score, _product(a.probability, b.probability))
            for rank, a in enumerate(kept, 1)
            for b in guesses[: count // rank]  # any later pair has that many better ones
        )
        kept = sorted(joined, key=lambda guess: -guess.score)[:count]
        total = sum(guess.probability or 0 for guess in kept) or 1.0
        kept = [g._replace(probability=_product(g.probability, 1 / total)) for g in kept]
    return kept


def _product(one: float | None, other: float | None) -> float | None:
    return None if one is None or other is None else one * other
