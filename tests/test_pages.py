"""The pages' scripts without a browser, for what is quicker to check so."""

import shutil
import tomllib

import pytest
from conftest import ROOT
from streamlit.testing.v1 import AppTest

from c2v import names
from c2v.runs import all_runs
from c2v.ui import layouts
from c2v.ui.memo import Memo

BAD_TEXTS = ["", "no blank", "a [ b", "[]", "qq [] zz", "[] " * 9, "a " * 1001 + "[]", "[a] [b]"]


@pytest.fixture(autouse=True)
def without_umap(monkeypatch):
    monkeypatch.setattr(layouts, "settings", lambda roomy: layouts.Layout("pca"))


def visit(page, **state):
    app = AppTest.from_file(ROOT / "app.py", default_timeout=120)
    for key, value in state.items():
        app.session_state[key] = value
    app.run()
    if page != "fill":
        app.switch_page(f"pages/{page}.py").run()
    assert not app.exception
    return app


def messages(app):
    return " ".join(note.value.replace("\\", "") for note in [*app.warning, *app.info])


@pytest.mark.parametrize(
    ("page", "state", "box"),
    [
        ("fill", {"versus": True}, "q"),
        ("fill", {"mode": "Compare two"}, "second"),
        ("score", {"versus": True}, "text"),
        ("score", {"task": "Substitutes", "versus": True}, "replace"),
        ("score", {"task": "Proofread"}, "prose"),
        ("explore", {"awe": True}, "around"),
        ("explore", {"view": "Senses of a word", "awe": True}, "word"),
        ("explore", {"view": "Words"}, "words"),
        ("explore", {"view": "Words"}, "dropped"),
    ],
)
def test_each_view_opens_on_an_example_and_takes_any_text(page, state, box):
    app = visit(page, **state)
    assert app.get("plotly_chart") and not app.warning
    for text in BAD_TEXTS:
        app.session_state[box] = text
        app.run()
        assert not app.exception, text
        assert messages(app) or app.get("plotly_chart"), text


def test_unknown_candidate_is_flagged_with_near_spellings_and_kept():
    app = visit("score", candidates="wine; watter")
    assert '"watter" (did you mean water' in messages(app)
    assert app.dataframe[0].value["word"].tolist() == ["wine", "watter"]


def test_damaged_model_is_named_without_a_path(tiny, home):
    folder = shutil.copytree(tiny._saved.folder, names.imports_folder() / "hurt")
    (folder / "weights.safetensors").write_bytes(b"cut")
    shown = messages(visit("fill", model="hurt"))
    assert "truncated" in shown and str(home) not in shown


def test_short_text_is_refused_before_a_job_starts():
    app = visit("train", way="Paste", pasted="Far too short.")
    assert "at least 1,000" in messages(app) and not all_runs()
    assert "Start training" not in [button.label for button in app.button]


@pytest.mark.parametrize("read_only", [False, True])
def test_read_only_turns_off_training_deleting_and_uploads(tiny, monkeypatch, read_only):
    monkeypatch.setenv("C2V_READ_ONLY", str(int(read_only)))
    shutil.copytree(tiny._saved.folder, names.imports_folder() / "gift")
    assert ("turned off" in messages(visit("train", show="Runs"))) == read_only
    labels = {button.label for button in visit("models", model="gift").button}
    assert labels == (set() if read_only else {"Add", "Yes, delete it for good"})


def test_one_visitors_text_and_labels_never_show_to_another():
    view = {"view": "Senses of a word", "corpus": "Your own"}
    own = visit("explore", explored="A secret bank. Another bank.", **view)
    assert "secret" in own.get("plotly_chart")[0].proto.spec
    own.session_state["_labels"]["bank"]["A secret [bank]."] = "private"
    other = visit("explore", explored="My bank. Your bank.", **view)
    assert "secret" not in other.get("plotly_chart")[0].proto.spec + str(other.dataframe[0].value)


def test_memo_keeps_only_the_entries_used_last():
    memo, computed = Memo(2), []
    for key in "abacab":
        memo.get(key, lambda key=key: computed.append(key))
    assert computed == list("abcb")


def test_server_listens_on_localhost_and_sends_no_statistics():
    config = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text())
    assert config["server"]["address"] == "localhost" and not config["browser"]["gatherUsageStats"]
