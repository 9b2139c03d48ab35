"""The network for answering one sentence, on int8 weights.

One sentence is bound by reading the weights, and int8 rows are a quarter of the bytes. This path
serves only a model whose weights are whole multiples of a step for each row, as `rounded` leaves
them. It then computes just what PyTorch does, so no answer depends on the path that it took.
"""

import functools

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from c2v.backend.kernels import kernel
from c2v.model import MLP, Context2Vec, LstmState, Side

Floats = NDArray[np.float32]

_LARGEST = 127
_STEP_BITS = 4  # with the 7 of a weight, they fit the 11 bits of the fp16 that is saved
_LEAST_STEP = 2.0**-14  # fp16 loses bits below this
_COLUMNS_AT_ONCE = 8  # more would not stay in a CPU's registers


class Int8Matrix:
    def __init__(self, rows: NDArray[np.int8], scales: Floats) -> None:
        self.rows = rows
        self.scales = scales  # one for each row

    @classmethod
    def nearest(cls, weights: Tensor) -> "Int8Matrix":
        least = (weights.abs().amax(dim=1) / _LARGEST).clamp(min=_LEAST_STEP)
        unit = 2.0 ** (least.log2().floor() + 1 - _STEP_BITS)
        steps = (least / unit).ceil() * unit
        return cls((weights / steps[:, None]).round().to(torch.int8).numpy(), steps.numpy())

    def floats(self) -> Tensor:
        return torch.from_numpy(self.rows * self.scales[:, None])

    def times(self, vectors: Floats) -> Floats:
        """Each vector's product with each row: (vectors, size) to (vectors, rows)."""
        if len(vectors) == 1:
            products = _products(self._int8_columns, np.ascontiguousarray(vectors[0]))
            return (products * self.scales)[None]
        # Several vectors share each reading of the weights, and then PyTorch is faster.
        return (torch.from_numpy(vectors) @ self._columns).numpy()

    @functools.cached_property
    def _int8_columns(self) -> NDArray[np.int8]:
        return torch.from_numpy(self.rows).T.contiguous().numpy()

    @functools.cached_property
    def _columns(self) -> Tensor:
        """Stored transposed, which halves the time of a product with a few vectors."""
        return self.floats().T.contiguous()


@kernel
def _products(columns: NDArray[np.int8], vector: Floats) -> Floats:
    """The sum of the columns, each times its part of the vector: twice as fast as row by row."""
    size, rows = columns.shape
    products = np.zeros(rows, np.float32)
    grouped = size - size % _COLUMNS_AT_ONCE
    for first in range(0, grouped, _COLUMNS_AT_ONCE):
        for row in range(rows):
            total = products[row]
            for k in range(_COLUMNS_AT_ONCE):
                total += np.float32(columns[first + k, row]) * vector[first + k]
            products[row] = total
    for column in range(grouped, size):
        for row in range(rows):
            products[row] += np.float32(columns[column, row]) * vector[column]
    return products


def matrices(net: Context2Vec) -> list[Tensor]:
    """The weights that this path multiplies by: all matrices but the word tables."""
    parts = (net.left.lstm, net.right.lstm, net.combine)
    return [weight for part in parts for weight in part.parameters() if weight.ndim == 2]


def rounded(weights: Tensor) -> Tensor:
    """The nearest matrix that int8 rows hold exactly."""
    nearest = Int8Matrix.nearest(weights).floats()
    # Rounding can lower a row's largest weight, and with that its step.
    return nearest if torch.equal(nearest, weights) else rounded(nearest)


def suits(net: Context2Vec) -> bool:
    """Whether this path would give the network's own results."""
    exact = (torch.equal(Int8Matrix.nearest(w).floats(), w) for w in matrices(net))
    return isinstance(net.combine, MLP) and all(exact)


class Int8Side:
    """A word table and an LSTM, as `Side.read` runs them."""

    def __init__(self, side: Side) -> None:
        self.table = side.table.weight.numpy()
        self.size = side.lstm.hidden_size
        self.layers = [
            (Int8Matrix.nearest(from_input), Int8Matrix.nearest(from_state), (one + other).numpy())
            for from_input, from_state, one, other in side.lstm.all_weights
        ]

    def read(self, ids: Tensor, state: LstmState | None = None) -> tuple[Tensor, LstmState]:
        length, batch = ids.shape
        shape = (len(self.layers), batch, self.size)
        hidden = state[0].numpy().copy() if state else np.zeros(shape, np.float32)
        cells = state[1].numpy().copy() if state else np.zeros(shape, np.float32)
        values = self.table[ids.numpy()]
        for layer, (from_input, from_state, bias) in enumerate(self.layers):
            projected = from_input.times(values.reshape(length * batch, -1)) + bias
            values = np.empty((length, batch, self.size), np.float32)
            for step, inputs in enumerate(projected.reshape(length, batch, -1)):
                sums = (inputs + from_state.times(hidden[layer])).reshape(batch, 4, self.size)
                # PyTorch's order is input gate, forget gate, new value, output gate.
                gates = 0.5 + 0.5 * np.tanh(0.5 * sums)  # the sigmoid
                cells[layer] = gates[:, 1] * cells[layer] + gates[:, 0] * np.tanh(sums[:, 2])
                hidden[layer] = values[step] = gates[:, 3] * np.tanh(cells[layer])
        return torch.from_numpy(values), (torch.from_numpy(hidden), torch.from_numpy(cells))


class Int8Network:
    """Stands in for a `Context2Vec` that it `suits`."""

    def __init__(self, net: Context2Vec) -> None:
        assert isinstance(net.combine, MLP)
        self.left = Int8Side(net.left)
        self.right = Int8Side(net.right)
        self.activation = net.combine.activation
        weights = list(net.combine.parameters())
        self.layers = list(zip(map(Int8Matrix.nearest, weights[::2]), weights[1::2], strict=True))

    def combine(self, left: Tensor, right: Tensor) -> Tensor:
        x = torch.cat([left, right], dim=1)
        for depth, (matrix, bias) in enumerate(self.layers):
            inputs = self.activation(x) if depth else x
            x = torch.from_numpy(matrix.times(inputs.numpy())) + bias
        return x
