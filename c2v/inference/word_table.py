"""The words' side of the shared space: a table of vectors, and its products with contexts.

The table stays in bytes, as it is stored, and a context is rounded to bytes to meet it.
"""

import functools
from typing import Any

import numpy as np

from c2v.backend.arrays import Floats, Quantised, unit
from c2v.backend.batching import batches
from c2v.backend.graphs import Function, Graph, Value, by_rows
from c2v.vocab import FIRST_WORD

_BLOCK = 2048  # words whose logits stay in a CPU's cache between the product and its sum


class WordTable:
    def __init__(self, table: Quantised) -> None:
        self.table = table
        self.vectors = table.floats  # of some ids, or of all
        self.size = table.rows.shape[1]

    def units(self, ids: Any) -> Floats:
        """Some words' vectors, scaled to length 1."""
        return unit(self.vectors(ids))

    def products(self, contexts: Floats, rounded: bool = False) -> Floats:
        """c·t for every word: (contexts, size) to (contexts, words)."""
        if rounded:
            return self._products(contexts)[0]
        # What the rounding loses is a second row, which makes a product right to five places.
        kept = Quantised.of(contexts).floats()
        (both,) = self._products(np.concatenate([kept, contexts - kept]))
        return both[: len(contexts)] + both[len(contexts) :]

    def cosines(self, contexts: Floats) -> Floats:
        """The cosine of each context to every word, with −∞ for the special tokens."""
        cosines = (self.products(unit(contexts)) / self._lengths).clip(-1, 1)
        cosines[:, :FIRST_WORD] = -np.inf
        return cosines

    @functools.cached_property
    def _lengths(self) -> Floats:
        rows, scales = self.table
        squares = np.einsum("ij,ij->i", rows, rows, dtype=np.float32)
        return (np.sqrt(squares) * scales).clip(min=1e-12)

    @functools.cached_property
    def _products(self) -> Function:
        graph = Graph()
        return graph.function(graph.product(graph.to_bytes(graph.input("contexts")), self.table))


class Denominator:
    """The log of the softmax's denominator over some words, for each context.

    The commonest must come first. They hold most of the sum, so their block is not rounded.
    """

    def __init__(self, table: Quantised, prior: Floats) -> None:
        graph = Graph()
        contexts = graph.input("contexts")
        in_bytes = graph.to_bytes(contexts)

        def log_total(logits: Value) -> Value:
            """Any logit, less its log-softmax. ONNX Runtime's own reduction takes far longer."""
            logs = graph.op("LogSoftmax", logits)
            return graph.op("Sub", *(graph.op("Gather", x, [0], axis=1) for x in (logits, logs)))

        totals = []
        for block in batches(len(prior), 1, limit=_BLOCK):
            if block.start == 0:
                products = graph.linear(contexts, table.floats(block), rounded=False)
            else:
                products = graph.product(in_bytes, table.part(block))
            totals.append(log_total(graph.op("Add", products, prior[block])))
        self._function = graph.function(log_total(graph.op("Concat", *totals, axis=1)))

    def of(self, contexts: Floats) -> Floats:
        """Equal contexts, such as a blank's with each of its candidates, are summed once."""
        first_of: dict[bytes, int] = {}
        firsts = [first_of.setdefault(row.tobytes(), index) for index, row in enumerate(contexts)]
        distinct = list(first_of.values())
        return by_rows(self._function, contexts[distinct])[np.searchsorted(distinct, firsts), 0]
