"""What tells one sense of a word from another: its substitutes, and the topic of its sentence.

A context vector never sees its word, so it is mostly about grammar. Amrami and Goldberg (2018,
2019) cluster the likely substitutes instead, sharpened by the word itself. Here also:

- Substitutes are merged by lemma, or `bank` and `banks` would seem to be two senses.
- The words around the use add its topic, which a few substitutes cannot carry.
- Cosines and topics come from the baseline's CBOW tables, which know topics better than grammar.

The weights were chosen on half of Senseval-3's training words: see `benchmarks/senses.py`.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy.sparse import coo_array

from c2v.api import Model
from c2v.backend.arrays import Floats, Ids, Quantised, best, softmax, top, unit
from c2v.backend.batching import batches, on_all_cores
from c2v.explore import points, search
from c2v.explore.index import Vectors
from c2v.explore.passages import Use
from c2v.inference.word_table import WordTable
from c2v.progress import OnProgress
from c2v.text import forms
from c2v.text.sentence import Query
from c2v.text.tokeniser import is_word
from c2v.vocab import FIRST_WORD, Vocab

# A substitute scores c·t, plus these times its prior and its cosine to the word.
_PRIOR_WEIGHT = 0.3
_COSINE_WEIGHT = 14.0
_COSINE_SCALE = 20.0  # the baseline has cosines in place of c·t
_NEVER = -1e4  # in place of the cosine of the word's own forms
_TEMPERATURE = 1.6
_SUBSTITUTES = 100  # of each use
_LEMMAS = 1_500  # of all the uses together

_TOPIC_WEIGHT = 0.6  # of each of the two topic vectors, where the substitutes have 1
_TOPIC_REACH = 10.0  # tokens, over which a word's weight falls by a factor of e
_LEAST_RELATEDNESS = 0.05


@dataclass(frozen=True)
class SenseEvidence:
    substitutes: Ids  # word ids: (uses, substitutes)
    shares: Floats  # their probabilities
    rows: Vectors  # of length 1, and near each other for uses in one sense
    bags: coo_array  # the weight of each word around each use: (uses, words)
    own: list[int]  # the ids of the word's forms
    lemmas: list[int]  # the numbers of those that have a column in the rows


def gather(
    model: Model,
    word: str,
    uses: Sequence[Use],
    on_progress: OnProgress | None = None,
    reading: points.Reading | None = None,
    like: SenseEvidence | None = None,
) -> SenseEvidence:
    """Find the substitutes and the topic of each use of a word.

    Pass the `reading` if this model has read the uses already, which is most of the work. For
    rows that compare with those of other uses, pass their evidence as `like`.
    """
    vocab = model.vocab
    tables = _tables(model)
    own = like.own if like else _own_ids(model, word, uses)
    # A rare form, such as `banked`, has little weight in what the word is like.
    meaning = unit(np.sqrt(vocab.counts[own], dtype=np.float32) @ tables.inputs.of(own))
    reading = reading or points.read(model, uses, on_progress)
    substitutes, shares = tables.substitutes(reading, own, meaning, on_progress)

    bags = _bags(vocab, reading.queries, tables.rarity, own)
    known = np.unique(bags.col)
    weights = bags.tocsr()[:, known]
    inputs = tables.inputs.of(known)
    relatedness = np.vecdot(inputs, meaning).clip(min=0) + _LEAST_RELATEDNESS
    topic = weights @ tables.targets.of(known)
    related_topic = weights @ (relatedness[:, None] * inputs)

    topics = np.hstack([unit(topic), unit(related_topic)]) * _TOPIC_WEIGHT**0.5
    by_lemma, lemmas = _by_lemma(tables.lemma_of[substitutes], shares, like.lemmas if like else [])
    rows = unit(np.hstack([unit(np.sqrt(by_lemma)), topics]))
    return SenseEvidence(substitutes, shares, rows, bags, own, lemmas)


def _own_ids(model: Model, word: str, uses: Sequence[Use]) -> list[int]:
    """The word's forms, and all that a stem or a phrase has found."""
    own = search.forms_of(" ".join(search.terms(word)))
    own = own.union(*map(model.codec.words, {use.word for use in uses}))
    return model.vocab.encode(filter(model.vocab.knows, sorted(own)))


class _Centred:
    """A table's vectors at length 1, without the direction that all common words share."""

    def __init__(self, table: WordTable, common: Ids) -> None:
        self._table = table
        self._mean = table.units(common).mean(axis=0)

    def of(self, ids: Ids | list[int]) -> Floats:
        return unit(self._table.units(ids) - self._mean)


class _Tables:
    """CBOW's two tables, and the common words, which are the candidates for substitutes."""

    def __init__(self, model: Model) -> None:
        cbow = model.word_average()
        common = model.vocab.commonest[: points.COMMON_WORDS]
        self.rarity = cbow.word_weights
        self.inputs = _Centred(cbow.inputs, common)
        self.targets = _Centred(cbow.targets, common)
        ids = [index for index in common.tolist() if is_word(model.vocab.words[index])]
        self._ids = np.array(ids or [FIRST_WORD])
        lemmas = [forms.lemma(model.vocab.words[index]) for index in self._ids]
        self.lemma_of = np.zeros(len(model.vocab), np.int64)  # a number for each lemma
        self.lemma_of[self._ids] = np.unique(lemmas, return_inverse=True)[1]
        self._meanings = self.inputs.of(self._ids)
        self._prior = _PRIOR_WEIGHT * model.engine.prior[self._ids]
        self._by_cosine = not model.engine.calibrated
        rows, scales = model.encoder.targets.table.part(self._ids)
        if self._by_cosine:
            scales = _COSINE_SCALE / np.linalg.norm(rows.astype(np.float32), axis=1).clip(min=1)
        self._table = WordTable(Quantised(rows, scales))

    def substitutes(
        self,
        reading: points.Reading,
        own: list[int],
        meaning: Floats,
        on_progress: OnProgress | None,
    ) -> tuple[Ids, Floats]:
        """The best candidates for each context, and their probabilities among those."""
        cosines = np.vecdot(self._meanings, meaning)
        cosines[np.isin(self._ids, own)] = _NEVER
        bias = _COSINE_WEIGHT * cosines + self._prior
        contexts = unit(reading.contexts) if self._by_cosine else reading.contexts

        def likeliest(batch: slice) -> tuple[Ids, Floats]:
            return top(self._table.products(contexts[batch], reading.rounded) + bias, _SUBSTITUTES)

        found = on_all_cores(likeliest, batches(len(contexts), len(bias)), on_progress)
        places, scores = map(np.concatenate, zip(*found, strict=True))
        return self._ids[places], softmax(scores / _TEMPERATURE)


_tables = functools.lru_cache(maxsize=2)(_Tables)


def _by_lemma(lemmas: Ids, shares: Floats, kept: list[int]) -> tuple[Floats, list[int]]:
    """Each use's probability of some lemmas, and those lemmas. By default, of the likeliest."""
    if not kept:
        totals = np.bincount(lemmas.ravel(), shares.ravel())
        kept = best(np.where(totals > 0, totals, -np.inf), _LEMMAS)
    columns = np.full(points.COMMON_WORDS, _LEMMAS)  # a last column takes the rest, and is dropped
    columns[kept] = range(len(kept))
    uses = np.arange(len(shares)).repeat(shares.shape[1])
    entries = shares.ravel(), (uses, columns[lemmas].ravel())
    return coo_array(entries, shape=(len(shares), _LEMMAS + 1)).toarray()[:, :-1], kept


def _bags(vocab: Vocab, queries: list[Query], rarity: Floats, own: list[int]) -> coo_array:
    """The weight of each word in each sentence: more if it is rare, and near the slot."""
    lengths = np.array([len(query.words) for query in queries])
    uses = np.arange(len(queries)).repeat(lengths)
    ids = np.array(vocab.encode(chain.from_iterable(query.words for query in queries)))
    slots = lengths.cumsum() - lengths + [query.place for query in queries]
    distances = np.abs(np.arange(len(ids)) - slots[uses]).astype(np.float32)
    is_other = (distances > 0) & ~np.isin(ids, own)
    weights = rarity[ids] * is_other * np.exp(-distances / _TOPIC_REACH)
    return coo_array((weights, (uses, ids)), shape=(len(queries), len(vocab)))
