"""The peer that a fill is measured against: DistilBERT in int8, under ONNX Runtime, on one thread.

ONNX Runtime's optimiser for transformers fuses what it can. The output layer is in int8 too, and is
applied only at the mask.
"""

import tempfile
from pathlib import Path

import numpy as np
import onnx
import torch
import transformers
from torch import Tensor, nn

from c2v.backend.arrays import softmax, top
from c2v.backend.graphs import onnxruntime  # with its telemetry off

NAME = "distilbert/distilbert-base-uncased"


class _AtMask(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.net = transformers.AutoModelForMaskedLM.from_pretrained(
            NAME, attn_implementation="eager"
        )
        # Untied from the input table, or it would stay in fp32.
        self.net.vocab_projector.weight = nn.Parameter(self.net.vocab_projector.weight.clone())

    def forward(self, ids: Tensor, place: Tensor) -> Tensor:
        net = self.net
        state = net.distilbert(input_ids=ids)[0][:, place]
        return net.vocab_projector(net.vocab_layer_norm(net.activation(net.vocab_transform(state))))


class TunedBert:
    def __init__(self) -> None:
        from onnxruntime import quantization
        from onnxruntime.transformers import optimizer

        self.tokeniser = transformers.AutoTokenizer.from_pretrained(NAME).backend_tokenizer
        with tempfile.TemporaryDirectory() as folder:
            plain, small = Path(folder, "plain.onnx"), Path(folder, "small.onnx")
            torch.onnx.export(
                _AtMask().eval(),
                (torch.arange(8)[None], torch.tensor([3])),
                plain,
                input_names=["ids", "place"],
                dynamic_axes={"ids": {1: "length"}},
                dynamo=False,
            )
            fused = optimizer.optimize_model(str(plain), "bert", num_heads=12, hidden_size=768)
            fused.save_model_to_file(str(plain))
            untyped = {"DefaultTensorType": onnx.TensorProto.FLOAT}
            quantization.quantize_dynamic(plain, small, extra_options=untyped)
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = 1
            self.session = onnxruntime.InferenceSession(small, options)

    def fill(self, text: str, top_k: int = 10) -> dict[str, float]:
        """The best words for a [], with their probabilities."""
        ids = self.tokeniser.encode(text.replace("[]", "[MASK]")).ids
        place = ids.index(self.tokeniser.token_to_id("[MASK]"))
        (logits,) = self.session.run(None, {"ids": np.array([ids]), "place": np.array([place])})
        pieces, chances = top(softmax(logits.ravel()), top_k)
        return dict(zip(map(self.tokeniser.id_to_token, pieces), chances.tolist(), strict=True))
