"""What tells one sense of a word from another: its substitutes, and the topic of its sentence.

A context vector never sees its word, so it is mostly about grammar. Amrami and Goldberg (2018,
2019) cluster the likely substitutes instead, sharpened by the word itself. Here also:

- Substitutes are merged by lemma, or `bank` and `banks` would seem to be two senses.
- The words around the use add its topic, which a few substitutes cannot carry.
- Cosines and topics come from the baseline's CBOW tables, which know topics better than grammar.

The weights were chosen on half of Senseval-3's training words: see `benchmarks/senses.py`.
"""

import functools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from c2v.api import Model
from c2v.backend.batching import batches
from c2v.explore import points, search
from c2v.explore.index import Vectors
from c2v.explore.passages import Use
from c2v.inference.word_table import WordTable, unit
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
    substitutes: Tensor  # word ids: (uses, substitutes)
    shares: Tensor  # their probabilities
    rows: Vectors  # of length 1, and near each other for uses in one sense
    bags: tuple[Tensor, Tensor, Tensor]  # the words around the uses, as `_bags` gives them
    own: list[int]  # the ids of the word's forms
    lemmas: dict[str, int]  # each one's column in the rows


def gather(
    model: Model,
    word: str,
    uses: Sequence[Use],
    on_progress: OnProgress | None = None,
    known_contexts: Vectors | None = None,
    like: SenseEvidence | None = None,
) -> SenseEvidence:
    """Find the substitutes and the topic of each use of a word.

    Pass the uses' contexts if this model has read them already, which is most of the work. For
    rows that compare with those of other uses, pass their evidence as `like`.
    """
    vocab = model.vocab
    cbow = model.word_average()
    own = like.own if like else _own_ids(model, word, uses)
    inputs, targets, candidates, of_candidates = _tables(model)
    # A rare form, such as `banked`, has little weight in what the word is like.
    meaning = unit(torch.from_numpy(vocab.counts[own]).float().sqrt() @ inputs.of(own))

    cosines = of_candidates @ meaning
    cosines[torch.isin(candidates, torch.tensor(own))] = _NEVER
    queries = [points.query_of(model, use) for use in uses]
    if known_contexts is None:
        contexts = model.encoder.contexts(queries, on_progress)
    else:
        contexts = torch.from_numpy(known_contexts)
    substitutes, shares = _substitutes(model, contexts, candidates, cosines, on_progress)

    ids, weights, firsts = _bags(vocab, queries, cbow.word_weights, own)
    known, entries = ids.unique(return_inverse=True)
    relatedness = (inputs.of(known) @ meaning).clamp(min=0) + _LEAST_RELATEDNESS
    topic = _sums(targets.of(known), entries, weights, firsts)
    related_topic = _sums(inputs.of(known), entries, weights * relatedness[entries], firsts)

    topics = torch.cat([unit(topic), unit(related_topic)], dim=1) * _TOPIC_WEIGHT**0.5
    by_lemma, lemmas = _by_lemma(model, substitutes, shares, like.lemmas if like else {})
    rows = unit(torch.cat([unit(by_lemma.sqrt()), topics], dim=1))
    return SenseEvidence(substitutes, shares, rows.numpy(), (ids, weights, firsts), own, lemmas)


def _own_ids(model: Model, word: str, uses: Sequence[Use]) -> list[int]:
    """The word's forms, and all that a stem or a phrase has found."""
    own = search.forms_of(" ".join(search.terms(word)))
    own = own.union(*map(model.codec.words, {use.word for use in uses}))
    return model.vocab.encode(filter(model.vocab.knows, sorted(own)))


class _Centred:
    """A table's vectors at length 1, without the direction that all common words share."""

    def __init__(self, table: WordTable, common: Tensor) -> None:
        self._table = table
        self._mean = table.units(common).mean(dim=0)

    def of(self, ids: Tensor | list[int]) -> Tensor:
        return unit(self._table.units(ids) - self._mean)


@functools.lru_cache(maxsize=2)
def _tables(model: Model) -> tuple[_Centred, _Centred, Tensor, Tensor]:
    """CBOW's two tables, and the ids and input vectors of the common words."""
    cbow = model.word_average()
    common = torch.from_numpy(model.vocab.commonest[: points.COMMON_WORDS])
    ids = [index for index in common.tolist() if is_word(model.vocab.words[index])]
    candidates = torch.tensor(ids or [FIRST_WORD])
    inputs = _Centred(cbow.inputs, common)
    return inputs, _Centred(cbow.targets, common), candidates, inputs.of(candidates)


def _substitutes(
    model: Model,
    contexts: Tensor,
    candidates: Tensor,
    cosines: Tensor,
    on_progress: OnProgress | None,
) -> tuple[Tensor, Tensor]:
    """The best candidates for each context, and their probabilities among those."""
    bias = _COSINE_WEIGHT * cosines
    if model.engine.calibrated:
        table = model.encoder.targets.vectors[candidates]
        bias += _PRIOR_WEIGHT * model.engine.prior[candidates]
    else:
        table = _COSINE_SCALE * model.encoder.targets.units(candidates)
        contexts = unit(contexts)
    count = min(_SUBSTITUTES, len(candidates))
    substitutes = torch.empty(len(contexts), count, dtype=torch.int64)
    shares = torch.empty(len(contexts), count)
    for batch in batches(len(contexts), len(candidates), on_progress):
        scores = torch.addmm(bias, contexts[batch], table.T)
        best, places = scores.topk(count)
        substitutes[batch] = candidates[places]
        shares[batch] = (best / _TEMPERATURE).softmax(dim=1)
    return substitutes, shares


def _by_lemma(
    model: Model, substitutes: Tensor, shares: Tensor, columns: dict[str, int]
) -> tuple[Tensor, dict[str, int]]:
    """Each use's probability of some lemmas, and their columns. By default, of the likeliest."""
    distinct, entries = substitutes.unique(return_inverse=True)
    lemmas = [forms.lemma(model.vocab.words[index]) for index in distinct.tolist()]
    if not columns:
        totals: Counter[str] = Counter()
        each = torch.bincount(entries.flatten(), shares.flatten()).tolist()
        for lemma, total in zip(lemmas, each, strict=True):
            totals[lemma] += total
        columns = {lemma: place for place, (lemma, _) in enumerate(totals.most_common(_LEMMAS))}
    # A last column takes the rest, and is dropped.
    places = torch.tensor([columns.get(lemma, _LEMMAS) for lemma in lemmas])[entries]
    return torch.zeros(len(shares), _LEMMAS + 1).scatter_add_(1, places, shares)[:, :-1], columns


def _bags(
    vocab: Vocab, queries: list[Query], rarity: Tensor, own: list[int]
) -> tuple[Tensor, Tensor, Tensor]:
    """All the sentences' word ids in a row, each word's weight, and where each sentence starts."""
    lengths = torch.tensor([len(query.words) for query in queries])
    firsts = lengths.cumsum(dim=0) - lengths
    ids = torch.tensor(vocab.encode(word for query in queries for word in query.words))
    slots = firsts + torch.tensor([query.place for query in queries])
    distances = (torch.arange(len(ids)) - slots.repeat_interleave(lengths)).abs()
    is_other = (distances > 0) & ~torch.isin(ids, torch.tensor(own, dtype=torch.int64))
    return ids, rarity[ids] * is_other * torch.exp(-distances / _TOPIC_REACH), firsts


def _sums(vectors: Tensor, entries: Tensor, weights: Tensor, firsts: Tensor) -> Tensor:
    """The weighted sum of the vectors in each sentence."""
    return torch.nn.functional.embedding_bag(
        entries, vectors, firsts, mode="sum", per_sample_weights=weights
    )
