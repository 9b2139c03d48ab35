"""What `nn.LSTM` computes, from the same weights, for training on a CPU in fp32 or bf16.

- A batch repeats its words, so the first layer multiplies each distinct word by its weights once.
- What is left for each step is one matrix product, and one kernel for all the gates.
"""

from typing import Any

import numba
import numpy as np
import torch
from numba.extending import overload
from numpy import float32
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import linear, pad

# oneDNN compiles and keeps a kernel for each shape of product, at about a megabyte each. Padding
# rows to a multiple leaves it few shapes.
ROW_MULTIPLE = 64

Stored = NDArray[Any]  # fp32, or the bits of bf16, which NumPy lacks
Floats = NDArray[float32]
_kernel = numba.njit(cache=True, fastmath=True, nogil=True, error_model="numpy")


def states(table: nn.Embedding, lstm: nn.LSTM, ids: Tensor) -> Tensor:
    """(length, batch) to the top layer's (length, batch, hidden)."""
    words, rows = ids.unique(return_inverse=True)
    inputs = table(pad(words, (0, -len(words) % ROW_MULTIPLE)))
    for from_input, from_state, one_bias, other_bias in lstm.all_weights:
        drives = linear(inputs, from_input, one_bias + other_bias)
        inputs = _Recurrence.apply(drives, rows.numpy(), from_state.to(drives.dtype))
        rows = torch.arange(ids.numel()).view(ids.shape)
    return inputs.view(*ids.shape, -1)


class _Recurrence(torch.autograd.Function):
    """Sentence b's input adds `drives[rows[t, b]]` to its gates at step t.

    `to_x` is the gradient of the loss with respect to x.
    """

    @staticmethod
    def forward(ctx: Any, drives: Tensor, rows: NDArray[np.int64], from_state: Tensor) -> Tensor:
        (length, batch), hidden = rows.shape, from_state.shape[1]
        gates, outputs = (drives.new_empty(length, batch, n * hidden) for n in (4, 1))
        cells = np.zeros((length + 1, batch, hidden), float32)
        gate_array, drive_array, output_array = map(_array, (gates, drives, outputs))
        weights, gates[0] = from_state.T.contiguous(), 0
        for t in range(length):
            if t:
                torch.mm(outputs[t - 1], weights, out=gates[t])
            _step(gate_array[t], drive_array, rows[t], cells[t], cells[t + 1], output_array[t])
        flat = outputs.flatten(0, 1)
        ctx.save_for_backward(from_state, gates, flat)
        ctx.rest = rows, cells, drives.shape
        return flat

    @staticmethod
    def backward(ctx: Any, to_outputs: Tensor) -> tuple[Tensor, None, Tensor]:
        (from_state, gates, outputs), (rows, cells, drives_shape) = ctx.saved_tensors, ctx.rest
        length, batch = rows.shape
        to_drives, to_cell = np.zeros(drives_shape, float32), np.zeros_like(cells[0])
        to_state = gates.new_zeros(to_cell.shape)
        gate_array, from_later = _array(gates), _array(to_state)
        from_above = _array(to_outputs.contiguous()).reshape(length, batch, -1)
        for t in reversed(range(length)):
            _step_back(gate_array[t], cells[t], cells[t + 1], from_above[t], from_later, to_cell)
            _add_rows(to_drives, rows[t], gate_array[t])
            if t:
                torch.mm(gates[t], from_state, out=to_state)
        to_weights = outputs[:-batch].T @ gates[1:].flatten(0, 1)
        return torch.from_numpy(to_drives), None, to_weights.T


def _array(tensor: Tensor) -> Stored:
    is_bf16 = tensor.dtype == torch.bfloat16
    return (tensor.view(torch.uint16) if is_bf16 else tensor).detach().numpy()


def _widen(stored: Any) -> float32:
    return float32(stored)


def _narrow(value: float32, like: Stored) -> Any:
    return value


@overload(_widen)
def _widen_in_kernels(stored):  # type: ignore[no-untyped-def]
    if stored == numba.float32:
        return lambda stored: stored
    return lambda stored: np.uint32(np.uint32(stored) << 16).view(float32)


@overload(_narrow)
def _narrow_in_kernels(value, like):  # type: ignore[no-untyped-def]
    if like.dtype == numba.float32:
        return lambda value, like: value
    return lambda value, like: np.uint16(np.uint32(float32(value).view(np.uint32) + 0x8000) >> 16)


@_kernel
def _tanh(x: float32) -> float32:
    """Lambert's continued fraction, which is within 1e-4 and, unlike the library's, vectorises."""
    x = min(max(x, float32(-4.97)), float32(4.97))
    s = x * x
    above = float32(135135) + s * (float32(17325) + s * (float32(378) + s))
    below = float32(135135) + s * (float32(62370) + s * (float32(3150) + s * float32(28)))
    return x * above / below


@_kernel
def _step(
    gates: Stored,
    drives: Stored,
    rows: NDArray[np.int64],
    before: Floats,
    after: Floats,
    outputs: Stored,
) -> None:
    """Turn the gates' sums into their values, in place, and write the next cells and outputs."""
    n, half = before.shape[1], float32(0.5)
    for b in range(len(gates)):
        own, drive = gates[b].reshape(4, n), drives[rows[b]].reshape(4, n)
        for gate in range(4):  # PyTorch's order: input, forget, new value, output
            # All but the new value are sigmoids, and σ(x) = (1 + tanh(x ÷ 2)) ÷ 2.
            scale, shift = (float32(1), float32(0)) if gate == 2 else (half, half)
            for d in range(n):
                total = _widen(own[gate, d]) + _widen(drive[gate, d])
                own[gate, d] = _narrow(shift + scale * _tanh(scale * total), gates)
        for d in range(n):
            cell = _widen(own[1, d]) * before[b, d] + _widen(own[0, d]) * _widen(own[2, d])
            after[b, d], outputs[b, d] = cell, _narrow(_widen(own[3, d]) * _tanh(cell), gates)


@_kernel
def _step_back(
    gates: Stored,
    before: Floats,
    after: Floats,
    from_above: Stored,
    from_later: Stored,
    to_cell: Floats,
) -> None:
    """Turn the gates' values into their sums' gradients, in place, and carry `to_cell` back."""
    n, one = before.shape[1], float32(1)
    for b in range(len(gates)):
        own = gates[b].reshape(4, n)
        for d in range(n):
            i, f, g, o = _widen(own[0, d]), _widen(own[1, d]), _widen(own[2, d]), _widen(own[3, d])
            to_output, shown = (
                _widen(from_above[b, d]) + _widen(from_later[b, d]),
                _tanh(after[b, d]),
            )
            total = to_cell[b, d] + to_output * o * (one - shown * shown)
            own[0, d] = _narrow(total * g * i * (one - i), gates)
            own[1, d] = _narrow(total * before[b, d] * f * (one - f), gates)
            own[2, d] = _narrow(total * i * (one - g * g), gates)
            own[3, d] = _narrow(to_output * shown * o * (one - o), gates)
            to_cell[b, d] = total * f


@_kernel
def _add_rows(totals: Floats, rows: NDArray[np.int64], values: Stored) -> None:
    for b in range(len(rows)):
        total = totals[rows[b]]
        for d in range(len(total)):
            total[d] += _widen(values[b, d])
