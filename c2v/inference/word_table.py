"""The words' side of the shared space: a table of vectors, and its products with contexts."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from c2v.backend.kernels import kernel
from c2v.checkpoint import Quantised
from c2v.vocab import FIRST_WORD

_GROUP = 8  # columns that are summed together: more would not stay in a CPU's registers


class WordTable:
    def __init__(self, table: Quantised, vectors: Tensor | None = None) -> None:
        """Pass `vectors` if the table is already there as floats."""
        self.vectors = table.floats() if vectors is None else vectors
        self.norms = self.vectors.norm(dim=1).clamp(min=1e-12)
        self._columns = table.rows.T.contiguous().numpy()
        self._scales = table.scales

    def products(self, contexts: Tensor) -> Tensor:
        """c·t for every word: (contexts, size) to (contexts, words)."""
        if len(contexts) != 1:
            return contexts @ self.vectors.T
        # One context is bound by reading the table, and the int8 rows are a quarter of the bytes.
        products = _products(self._columns, contexts[0].contiguous().numpy())
        return (torch.from_numpy(products) * self._scales)[None]

    def cosines(self, contexts: Tensor) -> Tensor:
        """The cosine of each context to every word, with −∞ for the special tokens."""
        cosines = (self.products(unit(contexts)) / self.norms).clamp_(-1, 1)
        cosines[:, :FIRST_WORD] = -torch.inf
        return cosines

    def units(self, ids: Tensor | list[int]) -> Tensor:
        """Some words' vectors, scaled to length 1."""
        return unit(self.vectors[ids])


@kernel
def _products(columns: NDArray[np.int8], vector: NDArray[np.float32]) -> NDArray[np.float32]:
    """The sum of the columns, each times its part of the vector: twice as fast as row by row."""
    size, rows = columns.shape
    products = np.zeros(rows, np.float32)
    grouped = size - size % _GROUP
    for first in range(0, grouped, _GROUP):
        for row in range(rows):
            total = products[row]
            for k in range(_GROUP):
                total += np.float32(columns[first + k, row]) * vector[first + k]
            products[row] = total
    for column in range(grouped, size):
        for row in range(rows):
            products[row] += np.float32(columns[column, row]) * vector[column]
    return products


def unit(vectors: Tensor) -> Tensor:
    return torch.nn.functional.normalize(vectors, dim=-1)


def best(scores: Tensor, count: int, without: Sequence[int] = ()) -> list[int]:
    """The indices of the highest finite scores, best first, but for some."""
    if without:
        scores = scores.index_fill(0, torch.tensor(without), -torch.inf)
    values, indices = scores.topk(min(count, len(scores)))
    found: list[int] = indices[values.isfinite()].tolist()
    return found
