"""The points of a map: contexts and words, with their vectors and what is known of each."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from c2v.api import Model
from c2v.backend.arrays import best, softmax, top, unit
from c2v.errors import MAX_MAP_POINTS, C2VError, quoted
from c2v.explore import search
from c2v.explore.clustering import SAMPLE
from c2v.explore.index import Index, Vectors, nearest
from c2v.explore.passages import THINNED, TYPED, Passages, Tokens, Use
from c2v.inference.word_table import WordTable
from c2v.progress import OnProgress
from c2v.readers.notices import notify
from c2v.settings import Method
from c2v.text import english
from c2v.text.sentence import Query
from c2v.text.tokeniser import is_word
from c2v.vocab import FIRST_WORD

COMMON_WORDS = 15_000  # cosine ignores frequency, and would fill a map with words that few know
_ANCHORS = 8  # the words that stand for a context on a map that also holds words
# Those are likely words, with less credit for being common, and a flatter distribution.
_TYPICAL_PRIOR = 0.5
_TYPICAL_TEMPERATURE = 2.0
_MOST_UNKNOWN = 0.25  # of a text's words. English has under 0.1, and Spanish or German near 0.5
_SPARE_WORDS = 60  # looked at in case punctuation or odd names are among the nearest

Item = Use | str  # a context or a word


class Reading(NamedTuple):
    """Some uses as one model has read them."""

    queries: list[Query]
    contexts: Vectors  # at their full length
    rounded: bool = False  # whether they come from a quick engine


@dataclass(frozen=True)
class PointSet:
    items: list[Item]
    vectors: Vectors  # in the model's own space, of length 1: neighbours come from these
    features: Vectors  # what is flattened into the map
    groups: list[str]  # which query brought each point
    total: int  # how many points there were, before any sampling
    # By the fingerprint of an engine that has read its uses.
    readings: dict[str, Reading] = field(default_factory=dict, repr=False, compare=False)
    # The uses that its word's senses come from, if they are others. No limit changes them.
    basis: "PointSet | None" = field(default=None, repr=False, compare=False)

    @cached_property
    def uses(self) -> list[Use]:
        return [item for item in self.items if isinstance(item, Use)]

    @cached_property
    def digest(self) -> str:
        """Equal only for equal points, so it can key a cache."""
        described = repr((self.items, self.groups)).encode(errors="replace")
        return hashlib.sha256(self.features.tobytes() + described).hexdigest()

    @cached_property
    def has_words(self) -> bool:
        return any(isinstance(item, str) for item in self.items)

    def neighbours(self, index: int, count: int = 10) -> list[tuple[int, float]]:
        """The points nearest to one of them, with their cosines."""
        found = zip(*nearest(self.vectors, self.vectors[index], count + 1), strict=True)
        return [(other, cosine) for other, cosine in found if other != index][:count]


def text_of(item: Item) -> str:
    """A word, or a use's marked sentence on one line."""
    return item if isinstance(item, str) else " ".join(item.marked.split())


def sources(point_set: PointSet) -> list[str]:
    return ["words" if isinstance(item, str) else item.source for item in point_set.items]


def query_of(model: Model, use: Use) -> Query:
    """A use as tokens. A typed one is read as Fill reads it."""
    if use.source == TYPED:
        return model.codec.query(use.marked)
    before = model.codec.words(use.before)
    return Query([*before, use.word.lower(), *model.codec.words(use.after)], len(before))


def read(model: Model, uses: Sequence[Use], on_progress: OnProgress | None = None) -> Reading:
    """The tokens and the context vector of each use."""
    queries = [query_of(model, use) for use in uses]
    return Reading(queries, model.encoder.contexts(queries, on_progress))


def embedded(model: Model, items: Sequence[Item], among_words: bool) -> tuple[Vectors, Vectors]:
    """The items' vectors, and their features for a map.

    Contexts resemble each other more than any word, and would form an island of their own. So among
    words, a context is drawn at the mean of the words that fit it best.
    """
    targets = _shared_table(model)
    is_use = np.array([isinstance(item, Use) for item in items], bool)
    of_uses = read(model, [item for item in items if isinstance(item, Use)]).contexts
    words = model.vocab.encode(item for item in items if isinstance(item, str))
    vectors = np.empty((len(items), model.encoder.size), np.float32)
    vectors[is_use] = unit(of_uses)
    vectors[~is_use] = targets.units(words)
    features = vectors.copy()
    if among_words and len(of_uses):
        if model.engine.calibrated:
            scores = targets.products(of_uses, rounded=True)
            scores += _TYPICAL_PRIOR * model.engine.prior
            scores /= _TYPICAL_TEMPERATURE
            scores[:, :FIRST_WORD] = -np.inf
        else:
            scores = targets.cosines(of_uses)
        anchors, scores = top(scores, min(_ANCHORS, len(model.vocab.ids)))
        weights = softmax(scores)[..., None]  # (uses, anchors, 1)
        features[is_use] = unit((weights * targets.units(anchors)).sum(axis=1))
    return vectors, features


def _shared_table(model: Model) -> WordTable:
    """The words' vectors. A model whose contexts lie in another space is refused."""
    model.engine_for(Method.COSINE)
    return model.encoder.targets


def redrawn(point_set: PointSet, model: Model) -> PointSet:
    """The same points in another model's space."""
    vectors, features = embedded(model, point_set.items, point_set.has_words)
    return replace(point_set, vectors=vectors, features=features)


def _point_set(model: Model, group_of: dict[Item, str], among_words: bool) -> PointSet:
    items = list(group_of)
    vectors, features = embedded(model, items, among_words)
    return PointSet(items, vectors, features, list(group_of.values()), len(items))


def nearest_words(model: Model, context: Vectors, count: int) -> list[tuple[str, float]]:
    """The common words with the highest cosine to a context, and those cosines."""
    cosines = _shared_table(model).cosines(context[None])[0]
    cosines[model.vocab.commonest[COMMON_WORDS:]] = -np.inf
    near = best(cosines, count + _SPARE_WORDS, model.vocab.offensive)
    found = [(model.vocab.words[index], float(cosines[index])) for index in near]
    if model.vocab.is_english:  # a name can be common in one book, and known to no one
        found = [pair for pair in found if pair[0] in english.words()] or found
    return [pair for pair in found if is_word(pair[0])][:count]


def around(
    model: Model, texts: Sequence[str], index: Index, words: int = 25, contexts: int = 15
) -> PointSet:
    """Typed contexts, each with its nearest common words and its nearest real contexts."""
    if not texts:
        raise C2VError(
            'There is no sentence. Type one with a blank, as in "the river [] was muddy".'
        )
    _check_size(len(texts) * (1 + words + contexts))
    found: list[tuple[float, Item, str]] = []
    typed = model.encoder.contexts(list(map(model.codec.query, texts)))
    for text, context in zip(texts, typed, strict=True):
        found += [(cosine, word, text) for word, cosine in nearest_words(model, context, words)]
        found += [(cosine, use, text) for use, cosine in index.neighbours(context, contexts)]
    group_of: dict[Item, str] = {Use.typed(text): text for text in texts}
    for _, item, text in sorted(found, key=lambda triple: -triple[0]):
        group_of.setdefault(item, text)  # what several bring goes to the nearest of them
    return _point_set(model, group_of, among_words=True)


def neighbourhood(model: Model, words: Sequence[str], count: int = 30) -> PointSet:
    """Words, each with its nearest words."""
    if not words:
        raise C2VError('There is no word. Type one or more, as in "bank, river".')
    _check_size(len(words) * (1 + count))
    group_of: dict[Item, str] = {model.codec.word(word): word for word in words}
    for word in words:
        for neighbour in model.similar(word, count):
            group_of.setdefault(neighbour.word, word)
    return _point_set(model, group_of, among_words=False)


def language_warning(model: Model, passages: Passages) -> str:
    """What to say if the model knows too few of a text's words, or else nothing."""
    words = list(filter(is_word, passages.words[:: 1 + len(passages.words) // SAMPLE]))
    unknown = sum(not model.vocab.knows(word) for word in words) / max(len(words), 1)
    warning = (
        f"The model does not know {unknown:.0%} of this text's words, so what it finds means "
        "little. If the text is in a language that it did not learn, train a model on that."
    )
    return warning if unknown > _MOST_UNKNOWN else ""


def uses_of(
    model: Model,
    word: str,
    passages: Passages,
    limit: int = MAX_MAP_POINTS,
    on_progress: OnProgress | None = None,
    *,
    inflected: bool = False,
) -> PointSet:
    """The uses of a word, a phrase or a stem, and if `inflected` of a word's other forms too.

    Past `limit`, it is an even sample.
    """
    passages = passages.cut_by(model.codec.tokeniser)
    runs, terms = search.find(passages, word, inflected)
    every = runs[:, 0]
    if not len(every):
        near = (
            ", ".join(english.near_spellings(" ".join(terms), passages.lexicon)) or "another word"
        )
        raise C2VError(
            f"{quoted(word)} has no uses in this text. Try another text, or {near}."
            + f" {THINNED}" * (not passages.complete)
        )
    if warning := language_warning(model, passages):
        notify(warning)
    _check_size(min(limit, len(every)))
    basis = passages.sample(every, SAMPLE)
    shown = passages.sample(basis if limit < SAMPLE else every, limit)
    both = runs[np.isin(every, np.union1d(basis, shown))]
    if model.vocab.is_cased:  # a text's own tokens have lost their capitals
        queries = [query_of(model, use) for use in passages.uses(both)]
    else:
        queries = passages.queries(both)
    contexts = model.encoder.contexts(queries, on_progress)

    def point_set(tokens: Tokens, basis: PointSet | None = None) -> PointSet:
        rows = np.searchsorted(both[:, 0], tokens)
        items: list[Item] = [*passages.uses(both[rows])]
        reading = Reading([queries[row] for row in rows], contexts[rows])
        vectors = unit(reading.contexts)
        facts = [word] * len(items), len(every), {model.fingerprint: reading}
        return PointSet(items, vectors, vectors, *facts, basis)

    return point_set(shown, None if len(shown) == len(basis) else point_set(basis))


def _check_size(points: int) -> None:
    if points > MAX_MAP_POINTS:
        raise C2VError(
            f"That is {points:,} points, and the limit is {MAX_MAP_POINTS:,}. Ask for fewer."
        )
