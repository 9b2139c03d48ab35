import os

import hypothesis
import pytest
import torch
from toys import PIECES, WHOLE_WORDS, grammar_text, train_small

import c2v
from benchmarks import driver

# Seeded and quick. For a long fuzz: FUZZ=20000 pytest -k fuzz
hypothesis.settings.register_profile(
    "c2v",
    max_examples=int(os.getenv("FUZZ", "100")),
    derandomize="FUZZ" not in os.environ,
    deadline=None,
    database=None,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("c2v")
torch.set_num_threads(1)
os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # for the doc's example, which imports it without c2v


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("C2V_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("C2V_READ_ONLY", raising=False)
    return tmp_path / "home"


@pytest.fixture(scope="session")
def grammar(tmp_path_factory):
    path = tmp_path_factory.mktemp("text") / "grammar.txt"
    path.write_text(grammar_text())
    return path


@pytest.fixture(scope="session")
def tiny(grammar, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("C2V_HOME", str(tmp_path_factory.mktemp("tiny")))
        return train_small(grammar, "tiny", max_tokens=60_000)


@pytest.fixture(scope="session")
def bundled():
    return c2v.load()


@pytest.fixture(scope="session")
def bert(tmp_path_factory):
    """Its weights are large and random, so its guesses are firm and owe nothing to the grammar."""
    import transformers

    folder = tmp_path_factory.mktemp("bert")
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(PIECES),
        hidden_size=12,
        intermediate_size=12,
        num_hidden_layers=1,
        num_attention_heads=1,
        initializer_range=0.6,
    )
    model = transformers.BertForMaskedLM(config).eval()
    table = model.get_input_embeddings().weight.data
    table[PIECES.index("dog")] = table[PIECES.index("red")]
    tokeniser = transformers.BertTokenizer(vocab={piece: i for i, piece in enumerate(PIECES)})
    for name, saved in (("masked", model), ("headless", model.bert)):
        saved.save_pretrained(folder / name)
        tokeniser.save_pretrained(folder / name)

    @torch.no_grad()
    def guesses(text, words=WHOLE_WORDS):
        inputs = tokeniser(text, return_tensors="pt")
        logits = model(**inputs).logits[inputs["input_ids"] == tokeniser.mask_token_id][0]
        return logits[[PIECES.index(word) for word in words]].softmax(0)

    return folder / "masked", guesses


@pytest.fixture(scope="session")
def browser():
    """One for each process, since Playwright cannot be started twice in it."""
    with driver.chromium() as running:
        yield running
