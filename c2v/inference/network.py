"""The network of `model.py` as ONNX graphs, built from a checkpoint's arrays.

- An LSTM's state depends only on the words so far. So the start that sentences share is read once,
  such as all that comes before a blank, whatever candidates follow.
- A `rounded` LSTM works in bytes. ONNX Runtime takes their scale from the extremes of a whole
  batch, so a sentence's states would depend on the others. Two *pins* prevent that: extra units
  that nothing reads, and that stay at the two ends of the range.
"""

import functools
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from c2v.backend.arrays import LARGEST_BYTE, Floats, softmax
from c2v.backend.batching import by_length
from c2v.backend.graphs import Graph, Value
from c2v.checkpoint import Checkpoint
from c2v.settings import Activation, Combiner
from c2v.text.sentence import Places
from c2v.vocab import PAD

Row = tuple[int, ...]

_GATES = [0, 3, 1, 2]  # ONNX has input, output, forget, cell; PyTorch has output last
_PINS = np.array([1, -1], np.float32)
_FIRM = 30  # takes a sigmoid or a tanh to its limit
_PINS_BIAS = [[-_FIRM], [_FIRM], [_FIRM], [0]]  # a pin lets nothing in, shows its cell, keeps it
_TOKENS = 512  # that are read together. More would take more padding
_KEPT_STARTS = 16  # one request often asks about a blank several times


class Reader:
    """One side's word table and LSTM."""

    def __init__(self, saved: Checkpoint, side: str, rounded: bool) -> None:
        self.table = saved.tables[f"{side}.table.weight"]
        self.size = saved.settings.hidden_size
        self.word_pins = _PINS * LARGEST_BYTE * self.table.scales.max()
        first_state = np.append(np.zeros(self.size, np.float32), _PINS)[None, None]
        self.first_memory = [first_state, _FIRM * first_state] * saved.settings.layers
        self.read_start = functools.lru_cache(_KEPT_STARTS)(self._read_start)

        graph = Graph()
        states = graph.input("vectors")
        memory = []
        for layer in range(saved.settings.layers):
            before = graph.input(f"state_{layer}"), graph.input(f"cell_{layer}")
            weights = _with_pins(*lstm_weights(saved, side, layer))
            states, *after = graph.lstm(states, weights, *before, rounded=rounded)
            memory += after
        self.lstm = graph.function(states, *memory)

    def states(self, rows: Sequence[Sequence[int]], places: Sequence[Places]) -> Floats:
        """The state after the word at each place of some rows of ids: (places, hidden)."""
        askers = defaultdict(list)  # for each row, as far as it must be read, those that equal it
        for index, (row, own) in enumerate(zip(rows, places, strict=True)):
            if own:
                askers[tuple(row[: max(own) + 1])].append(index)
        found = [np.empty((0, self.size), np.float32)] * (1 + len(rows))
        for read, states in self._all_states(list(askers)) if askers else ():
            for index in askers[read]:
                found[index] = states.take(places[index], axis=0)
        return np.concatenate(found)

    def _all_states(self, rows: list[Row]) -> Iterator[tuple[Row, Floats]]:
        start = tuple(os.path.commonprefix(rows))  # noqa: RUF071
        of_start, memory = self.read_start(start)
        if start in rows:
            yield start, of_start
        rests = [row[len(start) :] for row in rows if row != start]
        for batch in by_length(list(map(len, rests)), _TOKENS):
            before = [part.repeat(len(batch), axis=1) for part in memory]
            of_rests, _ = self._read([rests[index] for index in batch], before)
            for column, index in enumerate(batch):
                yield start + rests[index], np.concatenate([of_start, of_rests[:, column]])

    def _read_start(self, start: Row) -> tuple[Floats, list[Floats]]:
        states, memory = self._read([start], self.first_memory)
        return states[:, 0], memory

    def _read(self, rows: list[Row], memory: list[Floats]) -> tuple[Floats, list[Floats]]:
        """The states, (length, rows, hidden), and each layer's last state and cell.

        The longest row comes first. Padding comes after a row's words, so none feels it.
        """
        ids = np.array([row + (PAD,) * (len(rows[0]) - len(row)) for row in rows]).T
        pins = np.broadcast_to(self.word_pins, (*ids.shape, len(_PINS)))
        states, *after = self.lstm(np.concatenate([self.table.floats(ids), pins], axis=2), *memory)
        return states[..., : self.size], after


def lstm_weights(saved: Checkpoint, side: str, layer: int) -> list[Floats]:
    """One layer's weights for its input and its state, (gates, hidden, inputs), and its bias."""
    names = ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
    of_input, of_state, *biases = (saved.weights[f"{side}.lstm.{name}_l{layer}"] for name in names)
    return [np.stack(np.split(one, 4))[_GATES] for one in (of_input, of_state, np.add(*biases))]


def _with_pins(of_input: Floats, of_state: Floats, bias: Floats) -> list[Floats]:
    more = (0, len(_PINS))
    matrices = [np.pad(matrix, [(0, 0), more, more]) for matrix in (of_input, of_state)]
    return [*matrices, np.hstack([bias, np.tile(_PINS_BIAS, len(_PINS))], dtype=np.float32)]


def combined(graph: Graph, saved: Checkpoint, left: Value, right: Value, rounded: bool) -> Value:
    """The contexts that the two sides' states make."""
    op, weights, settings = graph.op, saved.weights, saved.settings
    if settings.combine != Combiner.MLP:
        shares = weights["combine.scale"] * softmax(weights["combine.mix"].T).T
        return op("Add", op("Mul", left, shares[0]), op("Mul", right, shares[1]))
    x = op("Concat", left, right, axis=1)
    for layer in range(settings.mlp_layers):
        if layer:
            x = op("Relu" if settings.activation == Activation.RELU else "Tanh", x)
        x = graph.linear(x, weights[f"combine.layers.{layer}.weight"], rounded)
        x = op("Add", x, weights[f"combine.layers.{layer}.bias"])
    return x
