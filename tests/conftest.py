import os

import hypothesis
import pytest
import torch
from toys import grammar_text, train_small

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
def browser():
    """One for each process, since Playwright cannot be started twice in it."""
    with driver.chromium() as running:
        yield running
