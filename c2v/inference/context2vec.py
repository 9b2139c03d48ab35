"""The engine of a trained context2vec: a word's probability is the softmax of c·t + prior."""

import functools
import itertools
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from c2v.backend.batching import batches, by_length
from c2v.checkpoint import Checkpoint
from c2v.inference.encoder import Encoder
from c2v.inference.engine import Engine
from c2v.inference.word_table import WordTable
from c2v.model import Side
from c2v.settings import Method
from c2v.text.sentence import Places, Query, Words
from c2v.vocab import END, FIRST_WORD, PAD, START

_RIVALS = 1000  # the commonest words, which hold most of a slot's probability
_CACHED_LOGITS = 2**19  # so that they stay in a CPU's cache between the product and its sum


class LstmEncoder(Encoder):
    def __init__(self, saved: Checkpoint) -> None:
        self.vocab = saved.vocab
        self.net = saved.net
        self.targets = WordTable(saved.target, saved.net.target.weight.detach())
        self.size = saved.settings.target_size

    def encode(self, sentences: Sequence[Words], places: Sequence[Places]) -> Tensor:
        forwards = list(map(self.vocab.encode, sentences))
        backwards = [ids[::-1] for ids in forwards]
        pairs = zip(forwards, places, strict=True)
        from_end = [[len(ids) - 1 - place for place in wanted] for ids, wanted in pairs]
        left = _states(self.net.left, START, forwards, places)
        right = _states(self.net.right, END, backwards, from_end)
        return self.net.combine(left, right)


def _states(side: Side, first: int, sentences: list[list[int]], places: Sequence[Places]) -> Tensor:
    """One side's state in front of each place. Padding comes after the last, so none feels it."""
    lengths = [max(wanted, default=0) + 1 for wanted in places]
    first_rows = [0, *itertools.accumulate(map(len, places))]
    states = torch.empty(first_rows[-1], side.lstm.hidden_size)
    for batch in by_length(lengths):
        ids = np.full((lengths[batch[0]], len(batch)), PAD)
        for column, index in enumerate(batch):
            read = sentences[index][: lengths[index]]
            ids[: len(read), column] = read
        cells = [
            (first_rows[index] + k, place, column)
            for column, index in enumerate(batch)
            for k, place in enumerate(places[index])
        ]
        rows, steps, columns = torch.from_numpy(np.array(cells, np.int64).reshape(-1, 3).T)
        states[rows] = side(first, torch.from_numpy(ids))[steps, columns]
    return states


class Context2VecEngine(Engine):
    methods = (Method.SENTENCE, Method.PROBABILITY, Method.COSINE)
    reach = 20
    rough_reach = 12
    encoder: LstmEncoder

    def __init__(self, saved: Checkpoint) -> None:
        size = sum(weight.numel() for weight in saved.net.parameters())
        super().__init__(saved.vocab, f"{saved.checksum} {saved.ranking}", size, LstmEncoder(saved))
        self.targets = self.encoder.targets
        prior = saved.vocab.prior(saved.settings.alpha, saved.settings.subsample)
        # The special tokens keep 0 and not −∞, since it gets scaled; they are masked afterwards.
        self.prior[FIRST_WORD:] = torch.from_numpy(prior[FIRST_WORD:])

    def slot_scores(self, queries: Sequence[Query]) -> Tensor:
        return self.log_probabilities(self.encoder.contexts(queries))

    def log_probabilities(self, contexts: Tensor) -> Tensor:
        """log P(word | context): (contexts, words)."""
        logits = self.targets.products(contexts).add_(self.prior)
        logits[:, :FIRST_WORD] = -torch.inf
        return logits.log_softmax(dim=1)

    def logits(self, contexts: Tensor, ids: Tensor | list[int]) -> Tensor:
        """One word's log-probability in each context, up to that context's constant."""
        return (contexts * self.targets.vectors[ids]).sum(dim=1) + self.prior[ids]

    def batch_fits(
        self, sentences: Sequence[Words], places: Sequence[Places], rough: bool
    ) -> Tensor:
        contexts = self.encoder.encode(sentences, places)
        words = (s[place] for s, wanted in zip(sentences, places, strict=True) for place in wanted)
        ids = torch.tensor(self.vocab.encode(words))
        logits = self.logits(contexts, ids)
        if rough:  # against the commonest words alone, for a fiftieth of the work
            common, columns, priors = self._rivals
            rivals = torch.addmm(priors, contexts, columns)
            rivals.masked_fill_(common == ids[:, None], -torch.inf)
            return logits - logits.logaddexp(rivals.logsumexp(dim=1))
        return logits - self._log_totals(contexts)

    @functools.cached_property
    def _rivals(self) -> tuple[Tensor, Tensor, Tensor]:
        ids = torch.from_numpy(self.vocab.commonest[:_RIVALS])
        return ids, self.targets.vectors[ids].T.contiguous(), self.prior[ids]

    def _log_totals(self, contexts: Tensor) -> Tensor:
        """The softmax's log-denominator for each context, a block of words at a time."""
        vectors = self.targets.vectors[FIRST_WORD:]
        priors = self.prior[FIRST_WORD:]
        totals = [
            torch.addmm(priors[block], contexts, vectors[block].T).logsumexp(dim=1)
            for block in batches(len(priors), len(contexts), limit=_CACHED_LOGITS)
        ]
        return torch.stack(totals).logsumexp(dim=0)
