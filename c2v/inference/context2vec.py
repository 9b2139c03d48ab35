"""The engine of a trained context2vec, and its three scores.

- cosine: of the context and the word, as in the paper.
- probability: a softmax over the vocabulary of c·t + prior(w).
- sentence: the sum of every slot's log-probability, with the candidate in place. `fits` gives its
  terms, and `sentence_scores.py` adds them up.
"""

import functools
from collections.abc import Sequence

import torch
from torch import Tensor

from c2v.checkpoint import Checkpoint
from c2v.inference import encoders, int8
from c2v.inference.engine import Engine, Ids, Query
from c2v.inference.reading import Reading
from c2v.inference.word_table import WordTable
from c2v.progress import OnProgress
from c2v.settings import Method
from c2v.vocab import FIRST_WORD

# A substitute scores c·t, plus these times its cosine to the replaced word and its prior.
_LIKENESS_WEIGHT = 16.0
_SUBSTITUTE_PRIOR = 0.3
# Typical words are likely ones, with less credit for being common, and a flatter distribution.
_TYPICAL_PRIOR = 0.5
_TYPICAL_TEMPERATURE = 2.0

_RIVALS = 1000  # the commonest words, which hold most of a slot's probability
_SLOTS_AT_ONCE = 1024
_LOGITS_AT_ONCE = 2**19  # so that they stay in the cache between the product and its sum


class Context2VecEngine(Engine):
    methods = (Method.SENTENCE, Method.PROBABILITY, Method.COSINE)

    def __init__(self, saved: Checkpoint) -> None:
        targets = WordTable(saved.target, saved.net.target.weight.detach())
        super().__init__(saved.vocab, targets, f"{saved.checksum} {saved.ranking}")
        self.net = saved.net
        prior = saved.vocab.prior(saved.settings.alpha, saved.settings.subsample)
        self.prior = torch.from_numpy(prior)
        self.prior[:FIRST_WORD] = 0  # not −∞, since it gets scaled; they are masked afterwards
        self.int8 = int8.Int8Network(self.net) if int8.suits(self.net) else None
        counts = torch.from_numpy(saved.vocab.counts)
        self.log_frequencies = (counts / counts.sum()).log()
        self.commonest = counts.argsort(descending=True, stable=True)[:-FIRST_WORD]

    def read(self, query: Query) -> Reading:
        """Read a sentence up to its slot, ready to read on with candidates in place."""
        return Reading(self.int8 or self.net, query)

    def context(self, query: Query) -> Tensor:
        return self.read(query).context

    def encode(self, sentences: Sequence[Ids], places: Sequence[Ids]) -> Tensor:
        return encoders.contexts(self.net, sentences, places)

    def log_probabilities(self, contexts: Tensor, prior: float = 1.0) -> Tensor:
        """log P(word | context), with the frequency prior weighted: (contexts, words)."""
        logits = self.targets.products(contexts).add_(self.prior, alpha=prior)
        logits[:, :FIRST_WORD] = -torch.inf
        return logits.log_softmax(dim=1)

    def probabilities(self, contexts: Tensor) -> Tensor:
        return self.log_probabilities(contexts).exp()

    def affinities(self, contexts: Tensor) -> Tensor:
        return self.log_probabilities(contexts, _TYPICAL_PRIOR) / _TYPICAL_TEMPERATURE

    def substitute_scores(self, contexts: Tensor, replaced: Ids) -> Tensor:
        fit = self.targets.products(contexts) + _SUBSTITUTE_PRIOR * self.prior
        return fit + _LIKENESS_WEIGHT * self.likeness(replaced)

    def fits(
        self, sentences: Sequence[Ids], places: Sequence[Ids], on_progress: OnProgress | None = None
    ) -> list[Tensor]:
        """For each sentence, the log-probability of the word that stands in each of its places."""
        fits: list[Tensor] = []
        while (first := len(fits)) < len(sentences):
            last = first
            slots = 0
            while last < len(sentences) and slots < _SLOTS_AT_ONCE:
                slots += len(places[last])
                last += 1
            batch = sentences[first:last]
            wanted = places[first:last]
            words = [sentence[p] for sentence, ps in zip(batch, wanted, strict=True) for p in ps]
            logs = self.word_fits(
                self.encode(batch, wanted), torch.tensor(words, dtype=torch.int64)
            )
            fits += logs.split([len(ps) for ps in wanted])
            if on_progress:
                on_progress(last / len(sentences))
        return fits

    def word_fits(self, contexts: Tensor, words: Tensor) -> Tensor:
        """The log-probability of one word in each context."""
        return self._logits(contexts, words) - self._log_totals(contexts)

    def rough_fits(self, contexts: Tensor, words: Tensor) -> Tensor:
        """The same with only the commonest words as rivals, for a fiftieth of the work."""
        ids, columns, priors = self._rivals
        logits = self._logits(contexts, words)
        rivals = torch.addmm(priors, contexts, columns)
        rivals.masked_fill_(ids == words[:, None], -torch.inf)
        return logits - logits.logaddexp(rivals.logsumexp(dim=1))

    @functools.cached_property
    def _rivals(self) -> tuple[Tensor, Tensor, Tensor]:
        ids = self.commonest[:_RIVALS]
        return ids, self.targets.vectors[ids].T.contiguous(), self.prior[ids]

    def _logits(self, contexts: Tensor, words: Tensor) -> Tensor:
        return (contexts * self.targets.vectors[words]).sum(dim=1) + self.prior[words]

    def _log_totals(self, contexts: Tensor) -> Tensor:
        """The softmax's log-denominator for each context, a block of words at a time."""
        block = max(1, _LOGITS_AT_ONCE // max(1, len(contexts)))
        vectors = self.targets.vectors[FIRST_WORD:].split(block)
        priors = self.prior[FIRST_WORD:].split(block)
        totals = [
            torch.addmm(prior, contexts, rows.T).logsumexp(dim=1)
            for rows, prior in zip(vectors, priors, strict=True)
        ]
        return torch.stack(totals).logsumexp(dim=0)
