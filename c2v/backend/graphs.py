"""Writing an ONNX graph, and running it with ONNX Runtime on the thread that asks.

A product can be `rounded` to bytes, which is about three times as fast. Outside an LSTM, each row
of the input has its own scale, so its result does not depend on the rows beside it.
"""

import functools
import os
import sys
from collections.abc import Callable, Sequence
from typing import Any
from unittest import mock

import numpy as np
from numpy.typing import ArrayLike
from onnx import TensorProto, helper, numpy_helper

from c2v.backend.arrays import LARGEST_BYTE, Floats, Quantised
from c2v.backend.batching import batches

# Or ONNX Runtime would keep an id for this machine, and report to its makers. It looks only once.
with mock.patch.dict(os.environ, ORT_DISABLE_TELEMETRY="1"):
    import onnxruntime as onnxruntime

Value = str  # the name of an input, or of an operator's result
Function = Callable[..., list[Floats]]

_ROWS = 128  # that go through a graph together, so that its work stays in a CPU's cache
_OPSET, _IR_VERSION = 17, 8  # from 2022, so that older runtimes can read an export
_RUNTIME_OPS = "com.microsoft"
_ABSENT = ""  # an optional input
_ZERO = np.uint8(128)  # what 0 is among unsigned bytes


class Graph:
    def __init__(self) -> None:
        self.model = helper.make_model(helper.make_graph([], "c2v", [], []), ir_version=_IR_VERSION)
        self.model.opset_import[0].version = _OPSET
        self.graph = self.model.graph

    def input(self, name: str, kind: int = TensorProto.FLOAT, shape: Any = None) -> Value:
        self.graph.input.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def output(self, value: Value, name: str, shape: Any = None) -> None:
        self.graph.node.append(helper.make_node("Identity", [value], [name]))
        self.graph.output.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, shape))

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> Value:
        """Add an operator. An input that is no `Value` becomes a constant."""
        return self.ops(kind, 1, *inputs, **attributes)[0]

    def ops(self, kind: str, count: int, *inputs: Any, **attributes: Any) -> list[Value]:
        """The same for one with several results."""
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        results = [f"{kind}_{len(self.graph.node)}_{index}" for index in range(count)]
        self.graph.node.append(helper.make_node(kind, names, results, **attributes))
        return results

    def linear(self, x: Value, weight: Floats, rounded: bool) -> Value:
        """x @ weight.T"""
        if rounded:
            return self.product(self.to_bytes(x), Quantised.of(weight))
        return self.op("MatMul", x, weight.T)

    def lstm(
        self, x: Value, weights: Sequence[Floats], *memory: Value, rounded: bool
    ) -> list[Value]:
        """One layer's states, (length, batch, hidden), and its last state and cell.

        `weights` has those for the input and for the state, (gates, hidden, inputs), and the bias.
        `memory` is the first state and cell, or nothing.
        """
        of_input, of_state, bias = weights
        matrices = [np.concatenate(of_input), np.concatenate(of_state)]
        biases = np.append(bias, np.zeros_like(bias))[None]  # ONNX has two
        if rounded:
            one, other = map(Quantised.of, matrices)
            zeros = np.zeros((1, bias.size), np.int8)
            rows = (one.rows.T[None], other.rows.T[None])
            scales = (one.scales[None], zeros, other.scales[None], zeros)
            inputs = [x, *rows, biases, _ABSENT, *memory, _ABSENT, *scales]
        else:
            inputs = [x, matrices[0][None], matrices[1][None], biases, _ABSENT, *memory]
        kind, domain = ("DynamicQuantizeLSTM", _RUNTIME_OPS) if rounded else ("LSTM", None)
        states, *after = self.ops(kind, 3, *inputs, hidden_size=bias.shape[1], domain=domain)
        return [self.op("Squeeze", states, [1]), *after]  # it has one direction

    def to_bytes(self, x: Value) -> tuple[Value, Value]:
        """Each row as bytes, and its scale."""
        largest = self.op("ReduceMax", self.op("Abs", x), axes=[1])
        above_zero = self.op("Max", largest, np.float32(1e-30))
        scales = self.op("Div", above_zero, np.float32(LARGEST_BYTE))
        return self.op("QuantizeLinear", self.op("Div", x, scales), np.float32(1), _ZERO), scales

    def product(self, x: tuple[Value, Value], table: Quantised) -> Value:
        """x @ table.T, for an x from `to_bytes`."""
        rows, scales = x
        operands = (rows, table.rows.T, scales, table.scales, _ZERO)
        return self.op("MatMulIntegerToFloat", *operands, domain=_RUNTIME_OPS)

    def function(self, *results: Value, unsigned: bool | None = None) -> Function:
        """A function from the inputs, in their order, to these values. Threads can share it.

        Weights become `unsigned` bytes, which are slower, only where signed ones would overflow.
        """
        for index, value in enumerate(results):
            self.output(value, f"result_{index}")
        self.model.opset_import.append(helper.make_opsetid(_RUNTIME_OPS, 1))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it would keep a plan for every size of batch
        if sys.float_info.min / 2 == 0:  # the caller flushes denormals, which it would undo
            options.add_session_config_entry("session.set_denormal_as_zero", "1")
        if _overflows() if unsigned is None else unsigned:
            options.add_session_config_entry("session.x64quantprecision", "1")
        session = onnxruntime.InferenceSession(
            self.model.SerializeToString(), options, ["CPUExecutionProvider"]
        )
        names = [one.name for one in self.graph.input]
        return lambda *arrays: session.run(None, dict(zip(names, arrays, strict=True)))

    def _constant(self, array: ArrayLike) -> Value:
        name = f"constant_{len(self.graph.initializer)}"
        self.graph.initializer.append(numpy_helper.from_array(np.asarray(array), name))
        return name


def by_rows(function: Function, *arrays: Floats) -> Floats:
    """A function's one result, for any number of rows."""
    parts = batches(max(1, len(arrays[0])), 1, limit=_ROWS)
    return np.concatenate([function(*(array[part] for array in arrays))[0] for part in parts])


@functools.cache
def _overflows() -> bool:
    """Whether this CPU adds products of bytes in 16 bits, as one with AVX2 and no VNNI does."""
    ones = np.ones((64, 64), np.float32)
    graph = Graph()
    multiply = graph.function(graph.linear(graph.input("x"), ones, rounded=True), unsigned=False)
    return not np.allclose(multiply(ones), ones @ ones)
