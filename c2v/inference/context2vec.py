"""The three scores, on word ids.

- cosine: of the context and the word, as in the paper.
- probability: a softmax over the vocabulary of c·t + prior(w).
- sentence: the sum of every slot's log-probability, with the candidate in place.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from c2v.inference.encoders import Encoder, Ids
from c2v.inference.word_table import WordSpace
from c2v.vocab import FIRST_WORD

OnProgress = Callable[[float], object]  # takes the share of the work that is done

_SLOTS_AT_ONCE = 2048
_LOGITS_AT_ONCE = 2**19  # so that they stay in the cache between the product and its sum


@dataclass(frozen=True)
class Scorer:
    encode: Encoder
    space: WordSpace
    prior: Tensor  # 0 for the marks, which are masked after it is scaled

    def context(self, sentence: Ids, slot: int) -> Tensor:
        """(1, size)"""
        return self.encode([sentence], [[slot]])

    def log_probabilities(self, contexts: Tensor, prior: float = 1.0) -> Tensor:
        """(contexts, size) to (contexts, words)."""
        logits = self.space.products(contexts).add_(self.prior, alpha=prior)
        logits[:, :FIRST_WORD] = -torch.inf
        return logits.log_softmax(dim=1)

    def fits(
        self, sentences: Sequence[Ids], slots: Sequence[Ids], on_progress: OnProgress | None = None
    ) -> list[Tensor]:
        """For each sentence, the log-probability of the word that stands in each of its slots."""
        fits: list[Tensor] = []
        while (first := len(fits)) < len(sentences):
            last, size = first, 0
            while last < len(sentences) and size < _SLOTS_AT_ONCE:
                last, size = last + 1, size + len(slots[last])
            batch, places = sentences[first:last], slots[first:last]
            words = [sentence[p] for sentence, ps in zip(batch, places, strict=True) for p in ps]
            contexts = self.encode(batch, places)
            logits = (contexts * self.space.vectors[words]).sum(dim=1) + self.prior[words]
            fits += (logits - self._log_totals(contexts)).split([len(ps) for ps in places])
            if on_progress:
                on_progress(last / len(sentences))
        return fits

    def _log_totals(self, contexts: Tensor) -> Tensor:
        """The softmax's log-denominator for each context, a block of words at a time."""
        block = max(1, _LOGITS_AT_ONCE // max(1, len(contexts)))
        vectors, prior = self.space.vectors[FIRST_WORD:], self.prior[FIRST_WORD:]
        totals = [
            torch.addmm(priors, contexts, rows.T).logsumexp(dim=1)
            for rows, priors in zip(vectors.split(block), prior.split(block), strict=True)
        ]
        return torch.stack(totals).logsumexp(dim=0)

    def sentence_scores(
        self,
        sentence: Ids,
        slot: int,
        phrases: Sequence[Ids],
        on_progress: OnProgress | None = None,
    ) -> list[float]:
        """A phrase's own tokens count as one slot, by their mean, so that length costs nothing."""
        filled = [[*sentence[:slot], *phrase, *sentence[slot + 1 :]] for phrase in phrases]
        all_fits = self.fits(filled, list(map(known_places, filled)), on_progress)
        first = len(known_places(sentence[:slot]))
        scores = []
        for fits, phrase in zip(all_fits, phrases, strict=True):
            own = fits[first : first + len(phrase)]
            scores.append(float(fits.sum() - own.sum() + own.mean()))
        return scores


def known_places(sentence: Ids) -> list[int]:
    return [place for place, word in enumerate(sentence) if word >= FIRST_WORD]
