"""What `nn.LSTM` computes, from the same weights, for training on a CPU in fp32 or bf16.

- A batch repeats its words, so the first layer multiplies each distinct word by its weights once.
- It repeats the starts of its sentences too, so a state is computed once for each distinct prefix.
- What is left for each step is one matrix product, and one kernel for all the gates.
"""

from typing import Any

import numba
import numpy as np
import torch
from numba.extending import overload, register_jitable
from numpy import float32
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import linear

from c2v.backend.kernels import kernel
from c2v.backend.prefixes import Ids, PrefixTree, prefix_tree

# For bf16, oneDNN compiles and keeps a kernel for each shape of product, at about a megabyte each.
# Padding rows to a multiple leaves it few shapes.
ROW_MULTIPLE = 64
_STEP_ROW_MULTIPLE = {torch.bfloat16: 16, torch.float32: 1}

Stored = NDArray[Any]  # fp32, or the bits of bf16, which NumPy lacks
Floats = NDArray[float32]


def states(table: nn.Embedding, lstm: nn.LSTM, ids: Tensor, places: Tensor | None = None) -> Tensor:
    """The top layer's states: (length, batch) to (length, batch, hidden).

    With `places`, which count along the flattened `ids`, only those: (places, hidden).
    """
    tree = prefix_tree(ids.numpy(), np.arange(ids.numel()) if places is None else places.numpy())
    words, rows = np.unique(tree.words, return_inverse=True)
    inputs = table(torch.from_numpy(np.pad(words, (0, -len(words) % ROW_MULTIPLE))))
    for from_input, from_state, one_bias, other_bias in lstm.all_weights:
        projected = linear(inputs, from_input, one_bias + other_bias)
        inputs = _Recurrence.apply(projected, rows, from_state.to(projected.dtype), tree)
        rows = np.arange(len(rows))
    found = inputs.index_select(0, torch.from_numpy(tree.wanted))
    return found.view(*ids.shape, -1) if places is None else found


class _Recurrence(torch.autograd.Function):
    """One layer, with a row for each node of the tree.

    Node n's input adds `projected[rows[n]]` to its gates. `to_x` is the gradient of the loss with
    respect to x.
    """

    @staticmethod
    def forward(
        ctx: Any, projected: Tensor, rows: Ids, from_state: Tensor, tree: PrefixTree
    ) -> Tensor:
        hidden = from_state.shape[1]
        multiple = _STEP_ROW_MULTIPLE[projected.dtype]
        size = _round_up(len(rows) + multiple, ROW_MULTIPLE)  # room to pad the last level
        gates = projected.new_empty(size, 4 * hidden)
        gates[0] = gates[len(rows) :] = 0  # these rows enter the weights' gradient too
        outputs = projected.new_zeros(size, hidden)
        previous = projected.new_zeros(size, hidden)  # the output of each node's parent
        cells = np.zeros((len(rows), hidden), float32)

        gate_array, output_array, previous_array = map(_array, (gates, outputs, previous))
        added = _array(projected)
        for level in tree.levels:
            previous_array[level] = output_array[tree.parents[level]]
            padded = _padded(level, multiple)
            torch.mm(previous[padded], from_state.T, out=gates[padded])
            _step(
                level.start, level.stop, tree.parents, rows, added, gate_array, cells, output_array
            )
        ctx.save_for_backward(from_state, gates, previous)
        ctx.rest = rows, tree, cells, projected.shape
        return outputs

    @staticmethod
    def backward(ctx: Any, from_above: Tensor) -> tuple[Tensor, None, Tensor, None]:
        from_state, gates, previous = ctx.saved_tensors
        rows, tree, cells, projected_shape = ctx.rest
        multiple = _STEP_ROW_MULTIPLE[gates.dtype]
        to_outputs = from_above.to(torch.float32, copy=True).contiguous().numpy()
        to_cells = np.zeros_like(cells)
        to_projected = np.zeros(projected_shape, float32)

        gate_array = _array(gates)
        for level in reversed(tree.levels):
            _step_back(
                level.start, level.stop, tree.parents, gate_array, cells, to_outputs, to_cells
            )
            _add_rows(to_projected, rows[level], gate_array[level])
            to_previous = gates[_padded(level, multiple)] @ from_state
            _add_rows(to_outputs, tree.parents[level], _array(to_previous))
        return torch.from_numpy(to_projected), None, gates.T @ previous, None


def _round_up(count: int, multiple: int) -> int:
    return count + -count % multiple


def _padded(level: slice, multiple: int) -> slice:
    """A level and the next few rows. What a product gives for those is not used."""
    return slice(level.start, level.start + _round_up(level.stop - level.start, multiple))


def _array(tensor: Tensor) -> Stored:
    is_bf16 = tensor.dtype == torch.bfloat16
    return (tensor.view(torch.uint16) if is_bf16 else tensor).detach().numpy()


def _widen(stored: Any) -> float32:
    """A stored number as fp32."""
    return _from_bf16(stored) if stored.dtype == np.uint16 else stored


def _narrow(value: float32, like: Stored) -> Any:
    """A number in the form that the array `like` stores."""
    return _to_bf16(value) if like.dtype == np.uint16 else value


@register_jitable
def _from_bf16(stored: Any) -> Any:
    """bf16 is the upper half of an fp32's bits."""
    return np.uint32(np.uint32(stored) << 16).view(float32)


@register_jitable
def _to_bf16(value: Any) -> Any:
    """Adding half of the last place that is kept rounds to the nearest."""
    return np.uint16(np.uint32(float32(value).view(np.uint32) + 0x8000) >> 16)


# Inside a kernel, the choice between the two forms is made once, as it is compiled.
@overload(_widen)
def _widen_in_kernels(stored):  # type: ignore[no-untyped-def]
    if stored == numba.uint16:
        return lambda stored: _from_bf16(stored)
    return lambda stored: stored


@overload(_narrow)
def _narrow_in_kernels(value, like):  # type: ignore[no-untyped-def]
    if like.dtype == numba.uint16:
        return lambda value, like: _to_bf16(value)
    return lambda value, like: value


@kernel
def _tanh(x: float32) -> float32:
    """Lambert's continued fraction, which is within 1e-4 and, unlike the library's, vectorises."""
    x = min(max(x, float32(-4.97)), float32(4.97))
    s = x * x
    above = float32(135135) + s * (float32(17325) + s * (float32(378) + s))
    below = float32(135135) + s * (float32(62370) + s * (float32(3150) + s * float32(28)))
    return x * above / below


@kernel
def _step(
    start: int,
    stop: int,
    parents: Ids,
    rows: Ids,
    projected: Stored,
    gates: Stored,
    cells: Floats,
    outputs: Stored,
) -> None:
    """Turn some nodes' gate sums into values, in place, and write their cells and outputs."""
    n = cells.shape[1]
    half = float32(0.5)
    for node in range(start, stop):
        own = gates[node].reshape(4, n)
        added = projected[rows[node]].reshape(4, n)
        for gate in range(4):  # PyTorch's order: input, forget, new value, output
            # All but the new value are sigmoids, and σ(x) = (1 + tanh(x ÷ 2)) ÷ 2.
            scale, shift = (float32(1), float32(0)) if gate == 2 else (half, half)
            for d in range(n):
                total = _widen(own[gate, d]) + _widen(added[gate, d])
                own[gate, d] = _narrow(shift + scale * _tanh(scale * total), gates)
        before, after, output = cells[parents[node]], cells[node], outputs[node]
        for d in range(n):
            cell = _widen(own[1, d]) * before[d] + _widen(own[0, d]) * _widen(own[2, d])
            after[d] = cell
            output[d] = _narrow(_widen(own[3, d]) * _tanh(cell), gates)


@kernel
def _step_back(
    start: int,
    stop: int,
    parents: Ids,
    gates: Stored,
    cells: Floats,
    to_outputs: Floats,
    to_cells: Floats,
) -> None:
    """Turn some nodes' gate values into their sums' gradients, in place, and add to `to_cells`."""
    n = cells.shape[1]
    one = float32(1)
    for node in range(start, stop):
        own, to_output = gates[node].reshape(4, n), to_outputs[node]
        before, after = cells[parents[node]], cells[node]
        to_before, to_after = to_cells[parents[node]], to_cells[node]
        for d in range(n):
            i, f, g, o = _widen(own[0, d]), _widen(own[1, d]), _widen(own[2, d]), _widen(own[3, d])
            shown = _tanh(after[d])
            to_shown = to_output[d]
            total = to_after[d] + to_shown * o * (one - shown * shown)
            own[0, d] = _narrow(total * g * i * (one - i), gates)
            own[1, d] = _narrow(total * before[d] * f * (one - f), gates)
            own[2, d] = _narrow(total * i * (one - g * g), gates)
            own[3, d] = _narrow(to_shown * shown * o * (one - o), gates)
            to_before[d] += total * f


@kernel
def _add_rows(totals: Floats, rows: Ids, values: Stored) -> None:
    for b in range(len(rows)):
        total = totals[rows[b]]
        for d in range(len(total)):
            total[d] += _widen(values[b, d])
