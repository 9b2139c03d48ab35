"""The contexts of a text as vectors of length 1, and the exact nearest neighbours among them."""

import contextlib
import hashlib
import itertools
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from c2v.api import Model
from c2v.backend.batching import batches
from c2v.explore.passages import Passages, Tokens, Use
from c2v.explore.projection import units
from c2v.progress import OnProgress
from c2v.store import storage
from c2v.text.tokeniser import is_word

MAX_CONTEXTS = 200_000
_WORTH_CACHING = 5_000  # fewer contexts take less time to compute than to notice
_CACHED_INDEXES = 6
_CACHE_FORMAT = 2  # raise it when what `contexts_of` returns changes

Vectors = NDArray[np.float32]


def nearest(vectors: Vectors, query: Vectors, count: int) -> tuple[list[int], list[float]]:
    """The rows with the highest cosine to a vector, and those cosines. Rows must have length 1."""
    cosines = torch.from_numpy(vectors) @ torch.from_numpy(units(query))
    values, indices = cosines.clamp_(-1, 1).topk(min(count, len(vectors)))
    return indices.tolist(), values.tolist()


def contexts_of(
    model: Model,
    passages: Passages,
    tokens: Tokens,
    on_progress: OnProgress | None = None,
) -> Vectors:
    """The contexts of some of a text's tokens, which must be in order. Large sets stay on disk."""
    origin = f"{_CACHE_FORMAT} {model.fingerprint} {passages.digest}"
    key = hashlib.sha256(origin.encode() + tokens.tobytes())
    path = storage.home() / "cache" / "contexts" / f"{key.hexdigest()[:24]}.npy"
    with contextlib.suppress(OSError, ValueError, EOFError):
        vectors: Vectors = np.load(path)
        path.touch()
        return vectors
    vectors = _encode(model, passages, tokens, on_progress)
    if len(tokens) >= _WORTH_CACHING:
        with (
            contextlib.suppress(OSError),
            storage.atomic(path) as scratch,
            scratch.open("wb") as file,
        ):
            np.save(file, vectors)
        storage.trim_cache(path.parent, _CACHED_INDEXES)
    return vectors


def _encode(
    model: Model, passages: Passages, tokens: Tokens, on_progress: OnProgress | None
) -> Vectors:
    sentences = []
    slots = []
    pairs = zip(passages.sentence_of(tokens).tolist(), tokens.tolist(), strict=True)
    for sentence, group in itertools.groupby(pairs, key=lambda pair: pair[0]):
        first, last = passages.firsts[sentence : sentence + 2].tolist()
        sentences.append(passages.words[first:last])
        slots.append([token - first for _, token in group])
    vectors = np.empty((len(tokens), model.encoder.size), np.float32)
    done = 0
    for batch in batches(len(sentences), 64 * model.encoder.size, on_progress):
        found = model.encoder.encode(sentences[batch], slots[batch]).numpy()
        vectors[done : done + len(found)] = found
        done += len(found)
    return vectors


@dataclass(frozen=True)
class Index:
    """The context of every word of a text. Of a long one, evenly spaced sentences stand for all."""

    passages: Passages
    tokens: Tokens
    vectors: Vectors
    sampled: bool

    @classmethod
    def build(
        cls,
        model: Model,
        passages: Passages,
        on_progress: OnProgress | None = None,
        *,
        limit: int | None = None,
    ) -> "Index":
        passages = passages.cut_by(model.codec.tokeniser)
        words = passages.find(*filter(is_word, passages.lexicon))
        tokens = passages.sample(words, limit or MAX_CONTEXTS, by_sentence=True)
        vectors = torch.from_numpy(contexts_of(model, passages, tokens, on_progress))
        torch.nn.functional.normalize(vectors, out=vectors)  # in place, since there are many
        return cls(passages, tokens, vectors.numpy(), sampled=len(tokens) < len(words))

    def neighbours(self, context: Vectors, count: int = 10) -> list[tuple[Use, float]]:
        """The real contexts nearest to one from `Model.embed`, with their cosines."""
        rows, cosines = nearest(self.vectors, context, count)
        return list(zip(self.passages.uses(self.tokens[rows]), cosines, strict=True))
