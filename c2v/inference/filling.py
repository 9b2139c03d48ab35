"""The best words for the blanks of a text, a sentence at a time, within a limit on the work."""

from collections.abc import Mapping, Sequence
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np
from more_itertools import map_reduce

from c2v.backend.arrays import best, softmax
from c2v.errors import MAX_SEARCH_WORK, C2VError
from c2v.inference import search
from c2v.inference.candidates import SlotScores
from c2v.inference.codec import TextCodec
from c2v.inference.cosine import by_cosine
from c2v.inference.engine import VIEW, Engine, Phrase, Trial
from c2v.inference.reranking import Reranker
from c2v.inference.search import Scorer
from c2v.progress import OnProgress, part
from c2v.settings import Method
from c2v.text.sentence import Query, Slot

_FREE_ANSWERS = 50  # a search for more than this many costs more in proportion


class Guess(NamedTuple):
    words: Phrase
    score: float
    probability: float | None


class Filler:
    """One way of ranking answers. It gives their probabilities too, if the engine has any."""

    def __init__(
        self,
        engine: Engine,
        codec: TextCodec,
        method: Method,
        prior: float,
        reranker: Reranker | None,
        barred: Sequence[int],
    ) -> None:
        self.codec = codec
        self.method = method
        self.has_probabilities = engine.calibrated
        self.by_cosine = method == Method.COSINE
        self.by_probability = Scorer(engine, prior, reranker, barred)
        # The one that orders the answers.
        self.scorer = (
            Scorer(by_cosine(engine), barred=barred) if self.by_cosine else self.by_probability
        )

    def guesses(
        self, blanks: Sequence[Slot], count: int, on_progress: OnProgress | None = None
    ) -> list[Guess]:
        """The best fillings of all the blanks, best first."""
        sentences = list(map_reduce(blanks, lambda slot: slot.sentence).values())
        self._check_work(sentences, count)
        is_one_part = len(sentences) == 1 and not self._has_hint(blanks)
        wanted = count if is_one_part else max(count, search.BEAM)
        parts: list[list[Guess]] = []
        for done, slots in enumerate(sentences):
            report = part(on_progress, done / len(sentences), (done + 1) / len(sentences))
            report(0)
            if self._has_hint(slots):
                parts += self._in_turn(slots, wanted)
            elif self._needs_search(slots):
                parts.append(self._searched(slots, wanted, report))
            else:
                parts.append(self._one_blank(self.codec.closed(slots[0]), wanted))
        return _combined(parts, wanted)[:count]

    def _has_hint(self, slots: Sequence[Slot]) -> bool:
        return any(map(self.codec.hinted, slots))

    def _needs_search(self, slots: Sequence[Slot]) -> bool:
        return len(slots) > 1 or self.method == Method.SENTENCE or self._has_hint(slots)

    def _check_work(self, sentences: Sequence[Sequence[Slot]], count: int) -> None:
        searched = map(self.codec.read, filter(self._needs_search, sentences))
        words = sum(len(blanks) * min(len(own), 2 * VIEW) for own, blanks in searched)
        work = round(words * max(1, count / _FREE_ANSWERS))
        if work > MAX_SEARCH_WORK:
            raise C2VError(
                f"Filling these blanks together is too much work: {work:,} steps, and the limit is "
                f"{MAX_SEARCH_WORK:,}. Fill a few sentences at a time, or ask for fewer answers."
            )

    def _one_blank(self, query: Query, count: int) -> list[Guess]:
        scorer = self.scorer
        if scorer.reranker:
            scores = scorer.reranker.log_probabilities(query, scorer.prior)
        else:
            scores = scorer.words([query])[0]
        top = best(scores, count, scorer.barred)
        chances: Sequence[float | None] = [None] * len(top)
        if self.has_probabilities:
            logs = self.by_probability.words([query])[0] if self.by_cosine else scores
            chances = np.exp(logs[top]).tolist()
        answers = [(scorer.engine.vocab.words[word],) for word in top]
        return list(map(Guess, answers, scores[top].tolist(), chances))

    def _in_turn(self, slots: Sequence[Slot], count: int) -> list[list[Guess]]:
        """Each blank's answers, with the others' best so far in place. All but one go twice."""
        words, blanks = self.codec.read(slots)
        hinted = dict(zip(blanks, map(self.codec.hinted, slots), strict=True))
        phrases: list[Phrase] = [(word,) for word in words]
        found = {}
        for blank in [*blanks, *blanks[:-1]]:
            before = list(chain(*phrases[:blank]))
            query = Query([*before, "", *chain(*phrases[blank + 1 :])], len(before))
            allowed = hinted[blank]
            found[blank] = self._among(query, allowed) if allowed else self._one_blank(query, count)
            for guess in found[blank][:1]:
                phrases[blank] = allowed.get(guess.words[0], guess.words)
        return list(found.values())

    def _among(self, query: Query, allowed: Mapping[str, Phrase]) -> list[Guess]:
        engine = self.scorer.engine
        slot = SlotScores(engine, query, allowed.values())
        if engine.calibrated:
            ranked = slot.ranked_in_sentence([*allowed.items()], None)
        else:
            ranked = slot.ranked([*allowed.items()], slot.scores)
        scores = {(row.word,): row.score for row in ranked if row.score is not None}
        shares = softmax(np.array([*scores.values()])).tolist()
        return list(
            map(Guess, scores, scores.values(), shares if engine.calibrated else repeat(None))
        )

    def _searched(self, slots: Sequence[Slot], count: int, on_progress: OnProgress) -> list[Guess]:
        words, blanks = self.codec.read(slots)
        scores = search.fillings(self.scorer, words, blanks, count, on_progress)
        found = sorted(scores, key=scores.__getitem__, reverse=True)
        totals = np.array([scores[filling] for filling in found])
        shares: Sequence[float | None] = [None] * len(found)
        if self.has_probabilities:
            if self.by_cosine:
                totals = self.by_probability.sentences(Trial(words, blanks, found))
            shares = softmax(totals.astype(float)).tolist()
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
