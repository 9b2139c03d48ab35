"""Adding BERT on Models, and setting it beside context2vec."""

import hashlib
import http.server
import json
import re
import threading
from concurrent.futures import CancelledError

import pytest
from playwright.sync_api import expect
from visiting import button, drawn, labelled, messages, visit

from benchmarks import driver
from c2v import C2VError, catalogue
from c2v.store import rivals
from c2v.ui.background import Job
from c2v.ui.models import changes

COMMIT = "0" * 40
START = Job.start


class Hub(http.server.ThreadingHTTPServer):
    """A Hub whose every model is the tiny BERT. It can refuse, or stop in the midst of a file."""

    def __init__(self, files):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files = files
        self.asked = set()
        self.fault = None
        self.stalled, self.closing = threading.Event(), threading.Event()


class Handler(http.server.BaseHTTPRequestHandler):
    def do_HEAD(self):
        hub, path = self.server, self.path.partition("?")[0]
        repository = "/".join(path.removeprefix("/api/models").split("/")[1:3])
        hub.asked.add(repository)
        name = path.rpartition("/")[2]
        if "/resolve/" in path:
            body = hub.files[name]
        elif "/tree/" in path:
            listing = [(name, len(content)) for name, content in hub.files.items()]
            body = json.dumps(
                [{"type": "file", "path": n, "size": s, "oid": COMMIT} for n, s in listing]
            )
        else:
            siblings = [{"rfilename": name} for name in hub.files]
            body = json.dumps({"id": repository, "sha": COMMIT, "siblings": siblings})
        body = body.encode() if isinstance(body, str) else body
        self.send_response(404 if hub.fault == "refuses" else 200)
        tag = hashlib.sha1(body).hexdigest()
        for header in {"Content-Length": len(body), "ETag": tag, "X-Repo-Commit": COMMIT}.items():
            self.send_header(*header)
        self.end_headers()
        return body

    def do_GET(self):
        body = self.do_HEAD()
        if self.server.fault == "stalls" and self.path.endswith("safetensors"):
            self.server.stalled.set()
            self.server.closing.wait()
        else:
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(bert, monkeypatch, tmp_path):
    with Hub({path.name: path.read_bytes() for path in bert[0].iterdir()}) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
        monkeypatch.setenv("no_proxy", "127.0.0.1,localhost")
        monkeypatch.setattr(Job, "start", lambda job: (START(job), job.outcome.exception()))
        yield server
        server.closing.set()
        server.shutdown()


def left_over():
    return list(rivals.folder("RoBERTa").parent.iterdir())


def test_one_click_adds_a_rival_and_another_deletes_it(hub):
    app = visit("models")
    assert not hub.asked
    app.button("add_DistilBERT").click().run()
    assert "distilbert/distilbert-base-uncased" in hub.asked
    assert list(rivals.added()) == ["DistilBERT"]
    labelled(app.button, "Delete").click().run()
    labelled(app.button, "Yes, delete it").click().run()
    assert not rivals.added() and app.button("add_DistilBERT")


def test_download_reports_its_share(hub):
    hub.files["large.txt"] = bytes(27 * 10**6)
    shares = []
    rivals.download("DistilBERT", shares.append)
    assert shares[-1] == pytest.approx(0.1, abs=0.002)


def test_broken_download_is_named_and_leaves_nothing(hub):
    hub.fault = "refuses"
    app = visit("models")
    app.button("add_RoBERTa").click().run()
    assert "Check the connection" in messages(app) and app.button("add_RoBERTa")
    assert not left_over()


def test_stalled_download_is_given_up(hub, monkeypatch):
    def lose_patience(share):
        if hub.stalled.is_set():
            monkeypatch.setattr(rivals, "STALL_SECONDS", 0)

    hub.fault = "stalls"
    with pytest.raises(C2VError, match="Check the connection"):
        rivals.download("RoBERTa", lose_patience)
    assert hub.stalled.is_set() and not left_over()


def test_cancelled_job_ends_at_its_next_report():
    def count(report):
        return [report(0.1), job.cancelled.set(), report(0.2)]

    job = Job("Counting", count, threading.Lock())
    START(job)
    assert isinstance(job.outcome.exception(), CancelledError) and job.share == 0.1


def test_jobs_of_a_kind_take_turns_and_none_runs_twice():
    turn, may_end, begun = threading.Lock(), threading.Event(), []
    first = Job("First", lambda report: (begun.append(1), may_end.wait()), turn)
    second = Job("Second", lambda report: begun.append(2), turn)
    for job in (first, first, second):
        START(job)
    may_end.set()
    first.outcome.result()
    with turn:
        assert begun == [1]
    for job in (first, second):
        START(job)
        with turn:
            assert job.outcome.done()
    assert begun == [1, 2]


def test_stalled_download_can_be_cancelled_on_the_page(hub, browser, home):
    hub.fault = "stalls"
    with driver.serve(home) as server, browser.new_page() as page:
        page.goto(f"{server.url}/models")
        button(page, "Add RoBERTa").click()
        assert hub.stalled.wait(120)
        button(page, "Cancel").click()
        expect(button(page, "Add RoBERTa")).to_be_visible(timeout=60_000)
        expect(page.get_by_test_id("stAlert")).to_have_count(0)
        assert not left_over()


def test_no_model_takes_a_rivals_name(tiny):
    with pytest.raises(C2VError, match="is taken"):
        catalogue.install("distilbert", catalogue.pack(tiny.checkpoint.folder))
    assert changes.free_name("RoBERTa.zip") == "RoBERTa-2"


def test_read_only_server_adds_and_deletes_none(hub, monkeypatch):
    rivals.download("RoBERTa", lambda share: None)
    monkeypatch.setenv("C2V_READ_ONLY", "1")
    assert [button.label for button in visit("models").button] == ["Use it", "Compare"]


@pytest.mark.parametrize("key", ["model", "rival"])
def test_no_link_loads_a_model_that_was_not_added(hub, bert, key):
    for name in ("DistilBERT", f"hf:{bert[0]}"):
        app = visit("fill", versus="true", **{key: name})
        assert "never on this server" in messages(app) and not hub.asked


def test_all_three_answer_side_by_side_with_their_sizes_and_times(hub):
    rivals.download("DistilBERT", lambda share: None)
    link = {"versus": "true", "q": "red ___ cat."}
    app = visit("fill", **link)
    assert all(drawn(app, f"{key}_answers")["rows"] for key in ("average", "own", "other"))
    for more in (
        {"candidates": "fox, redcat", "by": "cosine"},
        {"task": "Substitutes", "replace": "red [fox] cat."},
    ):
        app = visit("score", **link, **more)
        headings = [
            text.value for text in app.markdown if re.search(r"weights · .* m?s", text.value)
        ]
        assert [heading[2:5] for heading in headings] == ["wor", "c2v", "Dis"]
        assert drawn(app, "other_ranking")["rows"]
        assert any("no cosine" in text.value for text in app.caption) == ("by" in more)
