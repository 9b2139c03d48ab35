"""The words' side of the shared space: a table of vectors, and its products with contexts."""

import torch
from torch import Tensor

from c2v.checkpoint import Quantised
from c2v.inference.int8 import Int8Matrix
from c2v.vocab import FIRST_WORD


class WordTable:
    def __init__(self, table: Quantised, vectors: Tensor | None = None) -> None:
        """Pass `vectors` if the table is already there as floats."""
        self.vectors = table.floats() if vectors is None else vectors
        self.norms = self.vectors.norm(dim=1).clamp(min=1e-12)
        self._int8 = Int8Matrix(table.rows.numpy(), table.scales.numpy())

    def products(self, contexts: Tensor) -> Tensor:
        """c·t for every word: (contexts, size) to (contexts, words)."""
        if len(contexts) > 1:
            return contexts @ self.vectors.T
        # One context is bound by reading the table, and the int8 rows are a quarter of the bytes.
        return torch.from_numpy(self._int8.times(contexts.numpy()))

    def cosines(self, contexts: Tensor) -> Tensor:
        """The cosine of each context to every word, with −∞ for the special tokens."""
        cosines = (self.products(unit(contexts)) / self.norms).clamp_(-1, 1)
        cosines[:, :FIRST_WORD] = -torch.inf
        return cosines

    def units(self, ids: Tensor | list[int]) -> Tensor:
        """Some words' vectors, scaled to length 1."""
        return unit(self.vectors[ids])


def unit(vectors: Tensor) -> Tensor:
    return torch.nn.functional.normalize(vectors, dim=-1)


def best(scores: Tensor, count: int) -> list[int]:
    """The indices of the highest finite scores, best first."""
    values, indices = scores.topk(min(count, len(scores)))
    found: list[int] = indices[values.isfinite()].tolist()
    return found
