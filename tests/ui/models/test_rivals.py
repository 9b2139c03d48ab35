"""Adding BERT on Models, and setting it beside context2vec."""

import re
import shutil

import huggingface_hub
import pytest
from visiting import drawn, labelled, messages, visit

from c2v.store import rivals
from c2v.ui.background import Job


@pytest.fixture
def hub(bert, monkeypatch):
    """A Hub whose every model is the tiny BERT. It lists what is asked of it."""
    asked = []

    def download(repository, local_dir, tqdm_class, **options):
        asked.append(repository)
        shutil.copytree(bert[0], local_dir)
        with tqdm_class(unit="B", mininterval=0) as meter:
            meter.update(27e6)

    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    monkeypatch.setattr(Job, "start", Job.run)
    return asked


def test_one_click_adds_a_rival_and_another_deletes_it(hub):
    app = visit("models")
    assert not hub
    app.button("add_DistilBERT").click().run()
    assert hub == ["distilbert/distilbert-base-uncased"] and list(rivals.added()) == ["DistilBERT"]
    labelled(app.button, "Delete").click().run()
    labelled(app.button, "Yes, delete it").click().run()
    assert not rivals.added() and app.button("add_DistilBERT")


def test_download_reports_its_share(hub):
    shares = []
    rivals.download("DistilBERT", shares.append)
    assert shares[-1] == pytest.approx(0.1)


def test_broken_download_is_named_and_leaves_nothing(hub, monkeypatch):
    def cut_off(repository, local_dir, **options):
        local_dir.mkdir()
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "snapshot_download", cut_off)
    app = visit("models")
    app.button("add_RoBERTa").click().run()
    assert "Check the connection" in messages(app) and app.button("add_RoBERTa")
    assert not list(rivals.folder("RoBERTa").parent.iterdir())


def test_read_only_server_adds_and_deletes_none(hub, monkeypatch):
    rivals.download("RoBERTa", lambda share: None)
    monkeypatch.setenv("C2V_READ_ONLY", "1")
    assert [button.label for button in visit("models").button] == ["Use it", "Compare"]


@pytest.mark.parametrize("key", ["model", "rival"])
def test_no_link_loads_a_model_that_was_not_added(hub, bert, key):
    for name in ("DistilBERT", f"hf:{bert[0]}"):
        app = visit("fill", versus="true", **{key: name})
        assert "never on this server" in messages(app) and not hub


def test_rival_answers_beside_the_model_with_its_size_and_time(hub):
    rivals.download("DistilBERT", lambda share: None)
    link = {"versus": "true", "rival": "DistilBERT", "q": "red ___ cat."}
    assert drawn(visit("fill", **link), "other_answers")["rows"]
    for more in (
        {"candidates": "fox, redcat", "by": "cosine"},
        {"task": "Substitutes", "replace": "red [fox] cat."},
    ):
        app = visit("score", **link, **more)
        headings = [
            text.value for text in app.markdown if re.search(r"weights · .* m?s", text.value)
        ]
        assert len(headings) == 2 and "DistilBERT" in headings[1]
        assert drawn(app, "other_ranking")["rows"]
        assert any("no cosine" in text.value for text in app.caption) == ("by" in more)
