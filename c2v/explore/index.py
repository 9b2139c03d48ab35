"""The contexts of a text as vectors of length 1, and the exact nearest neighbours among them."""

import contextlib
import hashlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from c2v.api import Model
from c2v.backend.arrays import top, unit
from c2v.backend.batching import batches, on_all_cores
from c2v.explore.passages import Passages, Tokens, Use
from c2v.inference.encoder import SENTENCES
from c2v.progress import OnProgress
from c2v.store import storage
from c2v.text.tokeniser import is_word

MAX_CONTEXTS = 200_000
_WORTH_CACHING = 5_000  # fewer contexts take less time to compute than to notice
_CACHED_INDEXES = 6
_CACHE_FORMAT = 3  # raise it when what `contexts_of` returns changes

Vectors = NDArray[np.float32]


def nearest(vectors: Vectors, query: Vectors, count: int) -> tuple[list[int], list[float]]:
    """The rows with the highest cosine to a vector, and those cosines. Rows must have length 1."""
    indices, cosines = top(vectors @ unit(query), count)
    return indices.tolist(), cosines.clip(-1, 1).tolist()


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
    encoder = model.engine.quick.encoder or model.encoder
    vectors = np.empty((len(tokens), encoder.size), np.float32)
    sentences, firsts = np.unique(passages.sentence_of(tokens), return_index=True)
    own_tokens = np.split(tokens, firsts[1:])

    def encode(batch: slice) -> None:
        spans = passages.spans(sentences[batch])
        words = [passages.words[first:last] for first, last in spans]
        pairs = zip(own_tokens[batch], spans, strict=True)
        found = encoder.encode(words, [(own - first).tolist() for own, (first, _) in pairs])
        vectors[firsts[batch.start] :][: len(found)] = found

    on_all_cores(encode, batches(len(sentences), 1, limit=SENTENCES), on_progress)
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
        vectors = contexts_of(model, passages, tokens, on_progress)
        for batch in batches(*vectors.shape):  # in place, since there are many
            vectors[batch] = unit(vectors[batch])
        return cls(passages, tokens, vectors, sampled=len(tokens) < len(words))

    def neighbours(self, context: Vectors, count: int = 10) -> list[tuple[Use, float]]:
        """The real contexts nearest to one from `Model.embed`, with their cosines."""
        rows, cosines = nearest(self.vectors, context, count)
        return list(zip(self.passages.uses(self.tokens[rows]), cosines, strict=True))
