"""The whole network as one ONNX model, of standard operators alone, for other programs."""

import numpy as np
from onnx import TensorProto

from c2v.backend.graphs import Graph, Value
from c2v.checkpoint import Checkpoint
from c2v.inference import network
from c2v.vocab import END, START

_FAR = np.iinfo(np.int64).min  # as the end of a backward slice, it takes in the first row


def model(saved: Checkpoint) -> bytes:
    """From a sentence's `ids` to each slot's `contexts`, and every word's `log_probabilities`."""
    graph = Graph()
    op = graph.op

    def table(name: str) -> Value:
        rows, scales = saved.tables[name]
        return op("Mul", op("Cast", rows, to=TensorProto.FLOAT), scales[:, None])

    def flipped(rows: Value) -> Value:
        return op("Slice", rows, [-1], [_FAR], [0], [-1])

    def states(side: str, first: int, ids: Value) -> Value:
        behind = op("Concat", [first], op("Slice", ids, [0], [-1]), axis=0)
        x = op("Gather", table(f"{side}.table.weight"), op("Unsqueeze", behind, [1]))
        for layer in range(saved.settings.layers):
            x, *_ = graph.lstm(x, network.lstm_weights(saved, side, layer), rounded=False)
        return op("Squeeze", x, [1])

    ids = graph.input("ids", TensorProto.INT64, ["length"])
    left = states("left", START, ids)
    right = flipped(states("right", END, flipped(ids)))
    contexts = network.combined(graph, saved, left, right, rounded=False)
    prior = saved.vocab.prior(saved.settings.alpha, saved.settings.subsample)
    logits = op("Gemm", contexts, table("target.weight"), prior, transB=1)
    graph.output(op("LogSoftmax", logits), "log_probabilities", ["length", len(saved.vocab)])
    graph.output(contexts, "contexts", ["length", saved.settings.target_size])
    return graph.model.SerializeToString()
