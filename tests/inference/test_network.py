"""The engine's graphs and the export, against the network in `model.py`."""

import itertools
import os
import re

import numpy as np
import onnx
import pytest
import torch
from toys import ROOT, start_python

import c2v
from c2v import checkpoint, cli
from c2v.backend.graphs import Graph, onnxruntime
from c2v.inference import portable
from c2v.model import Context2Vec
from c2v.settings import Settings
from c2v.text.sentence import Query
from c2v.vocab import FIRST_WORD, Vocab

VOCAB = Vocab({f"w{number}": 2500 - number for number in range(2500)})
# Some start alike, some end alike, one stands twice, and one is a single word.
SENTENCES = ["w1 w2 w3 w4 w5", "w1 w2 w9 w4 w5", "w1 w2", "w1 w2 w3 w4 w5", "w7", "w8 zz " * 20]
SENTENCES = [sentence.split() for sentence in SENTENCES]
SHAPES = [
    {"layers": layers, "activation": activation, "mlp_layers": depth}
    for layers, activation, depth in itertools.product((1, 2), ("relu", "tanh"), (1, 3))
]
SHAPES += [{"layers": layers, "combine": "weighted", "target_size": 10} for layers in (1, 3)]


def random_model(folder, spread=0.4, **shape):
    settings = Settings(**{"embed_size": 7, "hidden_size": 10, "target_size": 9} | shape)
    net = Context2Vec(len(VOCAB), settings)
    generator = torch.Generator().manual_seed(0)
    for weight in net.parameters():
        torch.nn.init.normal_(weight, 0, spread, generator)
    checkpoint.save(folder, net, VOCAB, settings, {})
    return c2v.load(folder)


def every_place(sentences):
    return [range(len(words)) for words in sentences]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_engine_and_export_answer_as_the_papers_network_does(tmp_path, shape):
    model = random_model(tmp_path, **shape)
    saved, engine = model.checkpoint, model.engine
    net = saved.network()
    prior = torch.from_numpy(VOCAB.prior(saved.settings.alpha, saved.settings.subsample))
    exported = onnxruntime.InferenceSession(portable.model(saved))
    for words in SENTENCES:
        ids = VOCAB.encode(words)
        contexts = net(torch.tensor([ids]))[0]
        logs = (contexts @ net.target.weight.T + prior).log_softmax(dim=1).numpy()
        queries = [Query(words, place) for place in range(len(words))]
        np.testing.assert_allclose(model.encoder.contexts(queries), contexts, atol=1e-4)
        np.testing.assert_allclose(engine.slot_scores(queries), logs, atol=1e-3)
        known = engine.known_places(words)
        (fits,) = engine.fits([words], [known])
        np.testing.assert_allclose(fits, logs[known, np.take(ids, known)], atol=0.05)
        rounded = engine.quick.encoder.contexts(queries)
        assert np.linalg.norm(rounded - contexts.numpy()) < 0.04 * np.linalg.norm(contexts)
        for found, expected in zip(exported.run(None, {"ids": ids}), (logs, contexts), strict=True):
            np.testing.assert_allclose(found, expected, atol=1e-3)


@pytest.mark.parametrize("spread", [0.1, 3.0], ids=["small states", "states at their limits"])
@pytest.mark.parametrize("quick", [False, True])
def test_what_else_is_in_a_batch_changes_no_vector_and_no_score(tmp_path, quick, spread):
    engine = random_model(tmp_path, spread, layers=2).engine
    engine = engine.quick if quick else engine
    for batch in (SENTENCES, SENTENCES[:2]):
        places = every_place(batch)
        alone = [engine.encoder.encode([words], every_place([words])) for words in batch]
        together = engine.encoder.encode(batch, places)
        np.testing.assert_allclose(together, np.concatenate(alone), atol=1e-4 * abs(together).max())
        for words, fits in zip(batch, engine.fits(batch, places), strict=True):
            np.testing.assert_allclose(fits, *engine.fits([words], every_place([words])), atol=0.01)


def test_rough_fit_is_among_the_commonest_words_and_its_own(tmp_path):
    engine = random_model(tmp_path).engine
    logs = engine.slot_scores([Query(["w1", "", "w2"], 1)])[0]
    for word in ("w3", "w2000"):
        own = VOCAB.ids[word]
        rivals = sorted({own, *range(FIRST_WORD, FIRST_WORD + 1000)})
        (fit,) = engine.fits([["w1", word, "w2"]], [[1]], rough=True)
        assert fit == pytest.approx(logs[own] - np.logaddexp.reduce(logs[rivals]), abs=0.05)


def test_largest_bytes_do_not_overflow():
    """They would on a CPU with AVX2 and no VNNI, such as `qemu-x86_64 -cpu Haswell` emulates."""
    ones = np.ones((32, 32), np.float32)
    graph = Graph()
    product = graph.linear(graph.input("x"), ones, rounded=True)
    memory = graph.input("state"), graph.input("cell")
    weights = [np.full((4, 32, 32), 1 / 128, np.float32)] * 2 + [np.zeros((4, 32), np.float32)]
    _, _, cell = graph.lstm(graph.input("words"), weights, *memory, rounded=True)
    product, cell = graph.function(product, cell)(ones, ones[None], 0 * ones[None], ones[None])
    np.testing.assert_allclose(product, 32, rtol=1e-5)
    np.testing.assert_allclose(cell, np.tanh(0.5) / (1 + np.exp(-0.5)), rtol=1e-3)


def test_docs_fill_a_blank_with_the_export_and_no_c2v(bundled, tmp_path):
    assert cli.main(["export", str(tmp_path / "model.onnx")]) == 0
    onnx.checker.check_model(tmp_path / "model.onnx", full_check=True)
    assert {node.domain for node in onnx.load(tmp_path / "model.onnx").graph.node} == {""}
    blocks = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/library.md").read_text("utf-8"))
    (code,) = [block for block in blocks if "onnxruntime" in block]
    assert sorted(re.findall(r"(?m)^(?:import|from) (\w+)", code)) == ["numpy", "onnxruntime"]
    printed, errors = start_python("-c", code, cwd=tmp_path).communicate()
    ours = bundled.fill("She poured the [] into a glass.", 3, rerank=False)
    assert printed.strip() == str([filling.words[0] for filling in ours]), errors


def test_answering_loads_no_pytorch_and_leaves_no_trace_in_the_users_home(tmp_path, monkeypatch):
    script = f"""
import os, sys, c2v, c2v.cli
from c2v import explore
model = c2v.load()
text = "The bank lent us money. We sat on the bank of the river, and ate our lunch there."
model.fill("I [] [] it."), model.score("I [].", ["a", "b c"]), model.corrections(text)
model.substitutes("a [big] cat"), model.baseline().embed("a []"), c2v.exercise(model, text)
explore.sense_cards(model, explore.uses_of(model, "bank", explore.Passages([("a", text)])))
c2v.cli.main(["export", {str(tmp_path / "model.onnx")!r}])
print({{"torch", "numba"}} & set(sys.modules), os.getenv("ORT_DISABLE_TELEMETRY"))
"""
    user = tmp_path / "user"
    user.mkdir()
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(user))
    printed, errors = start_python("-c", script).communicate()
    assert printed.splitlines()[-1] == "set() None", errors
    assert not os.listdir(user)
