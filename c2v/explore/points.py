"""The points of a map: contexts and words, with their vectors and what is known of each."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch

from c2v.api import Model
from c2v.errors import MAX_MAP_POINTS, C2VError, quoted
from c2v.explore.index import Index, Vectors, contexts_of, nearest, units
from c2v.explore.passages import Passages, Use
from c2v.inference.context2vec import OnProgress
from c2v.inference.word_table import best, unit
from c2v.text import forms
from c2v.text.tokens import is_word, words_of

COMMON_WORDS = 15_000  # cosine ignores frequency, and would fill a map with words that few know
_ANCHORS = 8  # the words that stand for a context on a map that also holds words

Item = Use | str  # a context or a word


@dataclass(frozen=True)
class Scene:
    items: list[Item]
    vectors: Vectors  # in the model's own space, of length 1: neighbours come from these
    features: Vectors  # what is flattened into the map
    groups: list[str]  # which query brought each point
    total: int  # how many points there were, before any sampling

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.features.tobytes()).hexdigest()

    @property
    def has_words(self) -> bool:
        return any(isinstance(item, str) for item in self.items)

    def neighbours(self, index: int, count: int = 10) -> list[tuple[int, float]]:
        """The points nearest to one of them, with their cosines."""
        found = zip(*nearest(self.vectors, self.vectors[index], count + 1), strict=True)
        return [(other, cosine) for other, cosine in found if other != index][:count]


def text_of(item: Item) -> str:
    return item if isinstance(item, str) else " ".join(item.marked.split())


def embedded(model: Model, items: Sequence[Item], among_words: bool) -> tuple[Vectors, Vectors]:
    """The items' vectors, and their features for a map.

    Contexts resemble each other more than any word, and would form an island of their own. So among
    words, a context is drawn at the mean of the words that fit it best.
    """
    space = model._scorer.space
    is_context = torch.tensor([isinstance(item, Use) for item in items], dtype=torch.bool)
    contexts = torch.from_numpy(model.embed([i.marked for i in items if isinstance(i, Use)]))
    vectors = torch.empty(len(items), contexts.shape[1])
    vectors[is_context] = unit(contexts)
    vectors[~is_context] = space.units(model._vocab.encode(i for i in items if isinstance(i, str)))
    features = vectors.clone()
    if among_words and len(contexts):
        scores, words = _fit(model, contexts).topk(min(_ANCHORS, len(model._vocab.ids)))
        features[is_context] = unit((scores.softmax(dim=1)[..., None] * space.units(words)).sum(1))
    return vectors.numpy(), features.numpy()


def _fit(model: Model, contexts: torch.Tensor) -> torch.Tensor:
    if model._is_baseline:
        return model._scorer.space.cosines(contexts)
    return model._scorer.log_probabilities(contexts, prior=0.5) / 2


def redrawn(scene: Scene, model: Model) -> Scene:
    """The same points in another model's space."""
    return Scene(
        scene.items, *embedded(model, scene.items, scene.has_words), scene.groups, scene.total
    )


def _scene(model: Model, group_of: dict[Item, str], among_words: bool) -> Scene:
    items = list(group_of)
    return Scene(items, *embedded(model, items, among_words), list(group_of.values()), len(items))


def around(
    model: Model, texts: Sequence[str], index: Index, words: int = 25, contexts: int = 15
) -> Scene:
    """Typed contexts, each with its nearest common words and its nearest real contexts."""
    if not texts:
        raise C2VError(
            'There is no sentence. Type one with a blank, as in "the river [] was muddy".'
        )
    _check_size(len(texts) * (1 + words + contexts))
    floor = np.sort(model._vocab.counts)[-COMMON_WORDS:][0]
    group_of: dict[Item, str] = {Use.typed(text): text for text in texts}
    for text, context in zip(texts, model.embed(texts), strict=True):
        cosines = model._scorer.space.cosines(torch.from_numpy(context)[None])[0]
        cosines[model._vocab.counts < floor] = -torch.inf
        near = (model._vocab.words[word] for word in best(cosines, words + 30))
        found: list[Item] = [*list(filter(is_word, near))[:words]]
        found += [use for use, _ in index.neighbours(context, contexts)]
        group_of = dict.fromkeys(found, text) | group_of
    return _scene(model, dict(sorted(group_of.items(), key=lambda p: texts.index(p[1]))), True)


def neighbourhood(model: Model, words: Sequence[str], count: int = 30) -> Scene:
    """Words, each with its nearest words."""
    if not words:
        raise C2VError('There is no word. Type one or more, as in "bank, river".')
    _check_size(len(words) * (1 + count))
    group_of: dict[Item, str] = {model._vocab.words[model._id(word)]: word for word in words}
    for word in words:
        for neighbour in model.similar(word, count):
            group_of.setdefault(neighbour.word, word)
    return _scene(model, group_of, False)


def uses_of(
    model: Model,
    word: str,
    passages: Passages,
    limit: int = MAX_MAP_POINTS,
    on_progress: OnProgress | None = None,
) -> Scene:
    """A word's uses in a text. Past `limit`, an evenly spaced sample of them."""
    if len(normal := words_of(word)) != 1:
        raise C2VError(f'{quoted(word)} is not one word. Type one, such as "bank".')
    tokens = passages.find(normal[0])
    if not (total := len(tokens)):
        near = ", ".join(forms.near_spellings(normal[0], set(passages.words))) or "another word"
        raise C2VError(f"{quoted(word)} has no uses in this text. Try another text, or {near}.")
    _check_size(min(limit, total))
    tokens = tokens[np.linspace(0, total - 1, min(limit, total)).round().astype(np.int64)]
    vectors = units(contexts_of(model, passages, tokens, on_progress))
    return Scene([*passages.uses(tokens)], vectors, vectors, [word] * len(tokens), total)


def _check_size(points: int) -> None:
    if points > MAX_MAP_POINTS:
        raise C2VError(
            f"That is {points:,} points, and the limit is {MAX_MAP_POINTS:,}. Ask for fewer."
        )


def sources(scene: Scene) -> list[str]:
    return ["words" if isinstance(item, str) else item.source for item in scene.items]
