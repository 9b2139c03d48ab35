"""The best words for the blanks of a text, a sentence at a time, within a limit on the work."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch

from c2v.errors import MAX_SEARCH_WORK, C2VError
from c2v.inference import search
from c2v.inference.context2vec import Context2VecEngine
from c2v.inference.engine import Engine, Ids, Query
from c2v.inference.reranking import Reranker
from c2v.inference.search import Words
from c2v.inference.word_table import best
from c2v.progress import OnProgress
from c2v.settings import Method

_FREE_ANSWERS = 50  # a search for more than this many costs more in proportion


class Gapped(NamedTuple):
    """A sentence, and the places of its blanks."""

    sentence: Ids
    blanks: Ids


class Guess(NamedTuple):
    words: Words
    score: float
    probability: float | None


@dataclass(frozen=True)
class Filler:
    """One way of ranking answers."""

    engine: Engine
    method: Method
    prior: float
    reranker: Reranker | None

    def guesses(
        self, sentences: Sequence[Gapped], count: int, on_progress: OnProgress | None = None
    ) -> list[Guess]:
        """The best fillings of all the sentences' blanks, best first."""
        self._check_work(sentences, count)
        wanted = count if len(sentences) == 1 else max(count, search.BEAM)
        parts: list[list[Guess]] = []

        def report(share: float) -> None:
            if on_progress:
                on_progress((len(parts) + share) / len(sentences))

        for gapped in sentences:
            report(0)
            if self._needs_search(gapped):
                parts.append(self._searched(gapped, wanted, report))
            else:
                parts.append(self._one_blank(Query(gapped.sentence, gapped.blanks[0]), wanted))
        return _combined(parts, wanted)[:count]

    def _needs_search(self, gapped: Gapped) -> bool:
        return len(gapped.blanks) > 1 or self.method == Method.SENTENCE

    def _check_work(self, sentences: Sequence[Gapped], count: int) -> None:
        searched = filter(self._needs_search, sentences)
        words = sum(len(blanks) * min(len(ids), 2 * search.VIEW) for ids, blanks in searched)
        work = round(words * max(1, count / _FREE_ANSWERS))
        if work > MAX_SEARCH_WORK:
            raise C2VError(
                f"Filling these blanks together is too much work: {work:,} steps, and the limit is "
                f"{MAX_SEARCH_WORK:,}. Fill a few sentences at a time, or ask for fewer answers."
            )

    def _one_blank(self, query: Query, count: int) -> list[Guess]:
        engine = self.engine
        if not isinstance(engine, Context2VecEngine):
            cosines = search.ByCosine(engine).words([query])[0]
            return [Guess((word,), float(cosines[word]), None) for word in best(cosines, count)]
        if self.reranker:
            scores = logs = self.reranker.log_probabilities(query, self.prior)
        else:
            context = engine.context(query)
            logs = engine.log_probabilities(context, self.prior)[0]
            scores = engine.targets.cosines(context)[0] if self.method == Method.COSINE else logs
        top = best(scores, count)
        rows = zip(top, scores[top].tolist(), logs[top].exp().tolist(), strict=True)
        return [Guess((word,), score, probability) for word, score, probability in rows]

    def _searched(self, gapped: Gapped, count: int, on_progress: OnProgress) -> list[Guess]:
        by_probability = None
        if isinstance(self.engine, Context2VecEngine):
            by_probability = search.ByProbability(self.engine, self.prior, self.reranker)
        by_cosine = self.method == Method.COSINE or by_probability is None
        judge = search.ByCosine(self.engine) if by_cosine else by_probability
        assert judge
        scores = search.fillings(judge, *gapped, count, on_progress)
        found = sorted(scores, key=scores.__getitem__, reverse=True)
        if by_probability is None:
            return [Guess(words, scores[words], None) for words in found]
        totals = [scores[words] for words in found]
        if by_cosine:
            totals = search.whole_scores(by_probability, *gapped, found)
        shares = torch.tensor(totals, dtype=torch.float64).softmax(dim=0).tolist()
        return [Guess(w, scores[w], share) for w, share in zip(found, shares, strict=True)]


def _combined(parts: list[list[Guess]], count: int) -> list[Guess]:
    """The best fillings of several sentences, which know nothing of one another."""
    kept = parts[0]
    for part in parts[1:]:
        joined = (
            Guess(a.words + b.words, a.score + b.score, _product(a.probability, b.probability))
            for rank, a in enumerate(kept, 1)
            for b in part[: count // rank]  # any later pair has that many better ones
        )
        kept = sorted(joined, key=lambda guess: -guess.score)[:count]
        total = sum(guess.probability or 0 for guess in kept) or 1.0
        kept = [g._replace(probability=_product(g.probability, 1 / total)) for g in kept]
    return kept


def _product(one: float | None, other: float | None) -> float | None:
    return None if one is None or other is None else one * other
