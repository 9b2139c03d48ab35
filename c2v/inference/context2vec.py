"""The engine of a trained context2vec: a word's probability is the softmax of c·t + prior."""

import copy
import functools
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from c2v.backend.arrays import Floats, log_softmax
from c2v.backend.graphs import Function, Graph, by_rows
from c2v.checkpoint import Checkpoint
from c2v.inference import network
from c2v.inference.encoder import Encoder
from c2v.inference.engine import Engine
from c2v.inference.word_table import Denominator, WordTable
from c2v.settings import Method
from c2v.text import neighbours
from c2v.text.sentence import Places, Query, Words
from c2v.vocab import END, FIRST_WORD, START

_NEIGHBOURS = {"share": 0.5}  # of a run's reading in a context, unless a model has its own
_RIVALS = 1000  # the commonest words, which hold most of a slot's probability


class LstmEncoder(Encoder):
    """If it is `rounded`, its products are in bytes. Its graphs are built when first needed."""

    def __init__(self, saved: Checkpoint, targets: WordTable, share: float, rounded: bool) -> None:
        self.saved = saved
        self.vocab = saved.vocab
        self.targets = targets
        self.size = saved.settings.target_size
        self.share = share
        self.rounded = rounded

    def encode(self, sentences: Sequence[Words], places: Sequence[Places]) -> Floats:
        """In a run of sentences, a context is a mix of two readings: the run's, and its own's."""
        contexts = by_rows(self._combine, *self.states(sentences, places))
        if self.share == 1 or not any(map(neighbours.is_run, sentences)):
            return contexts
        alone = chain.from_iterable(map(neighbours.apart, sentences, places))
        own = by_rows(self._combine, *self.states(*zip(*alone, strict=True)))
        return own + self.share * (contexts - own)

    def states(self, sentences: Sequence[Words], places: Sequence[Places]) -> list[Floats]:
        """The left and the right LSTM's state in front of each place: (slots, hidden)."""
        all_ids = list(map(self.vocab.encode, sentences))
        pairs = zip(all_ids, places, strict=True)
        from_end = [[len(ids) - 1 - place for place in wanted] for ids, wanted in pairs]
        left, right = self._readers
        # Reading <s> or </s> first keeps an LSTM one step behind, so a word never sees itself.
        return [
            left.states([[START, *ids] for ids in all_ids], places),
            right.states([[END, *reversed(ids)] for ids in all_ids], from_end),
        ]

    def embeddings(self, words: Words) -> Floats:
        tables = (table for name, table in self.saved.tables.items() if name != "target.weight")
        return np.hstack([table.floats(self.vocab.encode(words)) for table in tables])

    @functools.cached_property
    def _readers(self) -> list[network.Reader]:
        return [network.Reader(self.saved, side, self.rounded) for side in ("left", "right")]

    @functools.cached_property
    def _combine(self) -> Function:
        graph = Graph()
        left, right = graph.input("left"), graph.input("right")
        return graph.function(network.combined(graph, self.saved, left, right, self.rounded))


class Context2VecEngine(Engine):
    methods = (Method.SENTENCE, Method.PROBABILITY, Method.COSINE)
    reach = 20
    rough_reach = 12
    encoder: LstmEncoder

    def __init__(self, saved: Checkpoint) -> None:
        size = sum(table.rows.size for table in saved.tables.values())
        size += sum(weight.size for weight in saved.weights.values())
        self.saved = saved
        self.targets = WordTable(saved.tables["target.weight"])
        share = self.fitted("neighbours", _NEIGHBOURS)["share"]
        encoder = LstmEncoder(saved, self.targets, share, rounded=False)
        fingerprint = f"{saved.checksum} {saved.ranking} {saved.fitted}"
        super().__init__(saved.vocab, fingerprint, size, encoder)
        prior = saved.vocab.prior(saved.settings.alpha, saved.settings.subsample)
        # The special tokens keep 0 and not −∞, since it gets scaled; they are masked afterwards.
        self.prior[FIRST_WORD:] = prior[FIRST_WORD:]

    def fitted(self, feature: str, defaults: Mapping[str, float]) -> dict[str, float]:
        own = self.saved.fitted.get(feature, {})
        return {name: own.get(name, default) for name, default in defaults.items()}

    @functools.cached_property
    def quick(self) -> Self:
        quick = copy.copy(self)
        quick.encoder = LstmEncoder(self.saved, self.targets, self.encoder.share, rounded=True)
        quick.quick = quick
        return quick

    def slot_scores(self, queries: Sequence[Query]) -> Floats:
        return self.log_probabilities(self.encoder.contexts(queries))

    def log_probabilities(self, contexts: Floats) -> Floats:
        """log P(word | context): (contexts, words)."""
        logits = self.targets.products(contexts, self.encoder.rounded)
        logits += self.prior
        logits[:, :FIRST_WORD] = -np.inf
        return log_softmax(logits)

    def logits(self, contexts: Floats, ids: list[int]) -> Floats:
        """One word's log-probability in each context, up to that context's constant."""
        return np.vecdot(contexts, self.targets.vectors(ids)) + self.prior[ids]

    def batch_fits(
        self, sentences: Sequence[Words], places: Sequence[Places], rough: bool
    ) -> Floats:
        contexts = self.encoder.encode(sentences, places)
        words = (s[place] for s, wanted in zip(sentences, places, strict=True) for place in wanted)
        return self.fits_in(contexts, self.vocab.encode(words), rough)

    def fits_in(self, contexts: Floats, ids: list[int], rough: bool = False) -> Floats:
        """One word's log-probability in each context."""
        logits = self.logits(contexts, ids)
        if not rough:
            return np.minimum(logits - self._all_words.of(contexts), 0)
        # Against the commonest words alone, for a fiftieth of the work.
        is_rival, rivals = self._rivals
        totals = rivals.of(contexts)
        return logits - np.where(is_rival[ids], totals, np.logaddexp(totals, logits))

    @functools.cached_property
    def _all_words(self) -> Denominator:
        words = self.vocab.commonest
        return Denominator(self.targets.table.part(words), self.prior[words])

    @functools.cached_property
    def _rivals(self) -> tuple[NDArray[np.bool_], Denominator]:
        is_rival = np.isin(np.arange(len(self.vocab)), self.vocab.commonest[:_RIVALS])
        return is_rival, Denominator(self.targets.table.part(is_rival), self.prior[is_rival])
