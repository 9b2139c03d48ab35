"""The words' side of the shared space: a table of vectors, and its products with contexts."""

import numba
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from c2v.checkpoint import Quantised
from c2v.vocab import FIRST_WORD


class WordSpace:
    def __init__(self, table: Quantised, vectors: Tensor | None = None) -> None:
        """Pass `vectors` if the table is already there as floats."""
        self.vectors = table.floats() if vectors is None else vectors
        self.norms = self.vectors.norm(dim=1).clamp(min=1e-12)
        self._rows, self._scales = table.rows.numpy(), table.scales.numpy()

    def products(self, contexts: Tensor) -> Tensor:
        """c·t for every word: (contexts, size) to (contexts, words)."""
        if len(contexts) > 1:
            return contexts @ self.vectors.T
        # One context is bound by reading the table, and the int8 rows are a quarter of the bytes.
        context = contexts[0].contiguous().numpy()
        return torch.from_numpy(_products(self._rows, self._scales, context))[None]

    def cosines(self, contexts: Tensor) -> Tensor:
        """With −∞ for the marks, so that they are never anyone's neighbour."""
        cosines = (self.products(unit(contexts)) / self.norms).clamp_(-1, 1)
        cosines[:, :FIRST_WORD] = -torch.inf
        return cosines

    def units(self, ids: Tensor | list[int]) -> Tensor:
        return unit(self.vectors[ids])


def unit(vectors: Tensor) -> Tensor:
    return torch.nn.functional.normalize(vectors, dim=-1)


def best(scores: Tensor, count: int) -> list[int]:
    """The indices of the highest finite scores, best first."""
    values, indices = scores.topk(min(count, len(scores)))
    found: list[int] = indices[values.isfinite()].tolist()
    return found


@numba.njit(cache=True, fastmath=True, nogil=True)
def _products(
    rows: NDArray[np.int8], scales: NDArray[np.float32], context: NDArray[np.float32]
) -> NDArray[np.float32]:
    products = np.empty(len(rows), np.float32)
    for word in range(len(rows)):
        total = np.float32(0)
        for d in range(len(context)):
            total += np.float32(rows[word, d]) * context[d]
        products[word] = total * scales[word]
    return products
