"""What surrounds every page."""

import logging
import shutil
import threading
import tomllib

import pytest
from playwright.sync_api import expect
from streamlit.runtime.scriptrunner import StopException
from streamlit.testing.v1 import AppTest
from toys import ROOT, start_python
from visiting import labelled, messages, visit

from benchmarks.driver import faint_text
from c2v.api import Model
from c2v.store import names
from c2v.ui import show
from c2v.ui.memo import Memo


def test_damaged_model_is_named_without_a_path(tiny, home):
    folder = shutil.copytree(tiny.checkpoint.folder, names.imports_folder() / "hurt")
    (folder / "weights.safetensors").write_bytes(b"cut")
    shown = messages(visit("fill", model="hurt"))
    assert "truncated" in shown and str(home) not in shown


def test_deleted_model_is_named_and_the_bundled_one_takes_its_place():
    app = visit("fill", model="lost", versus=True, rival="mislaid")
    assert '"lost" has been deleted' in messages(app)
    assert '"mislaid" has been deleted' in messages(app)
    assert labelled(app.selectbox, "Model").value == names.BUNDLED


@pytest.mark.parametrize("read_only", [False, True])
def test_read_only_turns_off_training_deleting_and_uploads(tiny, monkeypatch, read_only):
    monkeypatch.setenv("C2V_READ_ONLY", str(int(read_only)))
    shutil.copytree(tiny.checkpoint.folder, names.imports_folder() / "gift")
    assert ("turned off" in messages(visit("train", show="Runs"))) == read_only
    labels = {button.label.split()[0] for button in visit("models").button} - {"Use"}
    assert labels == (set() if read_only else {"Add", "Delete"})


@pytest.mark.parametrize(
    ("listens_at", "hosts", "asked", "read_only"),
    [
        ("localhost", ["localhost"], "", False),
        ("0.0.0.0", ["localhost"], "", True),
        ("192.168.1.5", [], "", True),
        (None, [], "", True),  # as when Streamlit has not found the settings
        ("localhost", ["class.example"], "", True),
        ("0.0.0.0", ["*"], "0", False),
        ("0.0.0.0", ["*"], "flase", True),
    ],
)
def test_server_that_others_can_reach_is_read_only_unless_its_host_says_otherwise(
    monkeypatch, listens_at, hosts, asked, read_only
):
    monkeypatch.setenv("C2V_READ_ONLY", asked)
    options = {"server.address": listens_at, "server.allowedHosts": hosts}
    monkeypatch.setattr("streamlit.get_option", options.get)
    assert ("turned off" in messages(visit("train", show="Runs"))) == read_only


# Starts the app as far as its welcome, without a socket, and says if it would ask for an address.
WELCOME = """
import sys
from streamlit import net_util
from streamlit.web import bootstrap, cli

net_util.get_external_ip = net_util.get_internal_ip = lambda: sys.exit("It looked up its address.")
bootstrap.run = lambda *arguments, **options: bootstrap._print_url(False)
cli.main()
"""


def test_headless_start_for_a_network_looks_up_no_address(tmp_path):
    flags = ["--server.address=0.0.0.0", "--server.headless=true"]
    process = start_python("-c", WELCOME, "run", ROOT / "app.py", *flags, cwd=tmp_path)
    output, errors = process.communicate()
    assert process.returncode == 0 and "URL" in output, errors


def test_menu_closes_over_the_page_chosen_on_a_phone(page, server):
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(server.url)
    page.locator(".answer").wait_for(timeout=300_000)
    page.get_by_test_id("stExpandSidebarButton").click()
    page.get_by_role("link", name="Score").click()
    expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
    expect(page.locator("h1")).to_have_text("Score words")


def assert_apologised(app, caplog):
    assert [error.value for error in app.error] == [show.APOLOGY] and not app.exception
    (record,) = (record for record in caplog.records if record.levelno == logging.ERROR)
    assert "Traceback" in record.exc_text and "ZeroDivisionError" in record.exc_text
    caplog.clear()


def test_fault_in_a_page_gives_a_sentence_and_logs_its_traceback(monkeypatch, caplog):
    app = visit("fill")
    monkeypatch.setattr(Model, "explain", lambda *_: 1 / 0)
    assert_apologised(app.run(), caplog)


def test_fault_in_a_callback_or_fragment_gives_a_sentence_and_logs_its_traceback(caplog):
    def page():
        import streamlit as st

        from c2v.ui import inputs, show

        @st.fragment
        @show.errors(stop=False)
        def part():
            if st.button("Fail"):
                raise ZeroDivisionError

        inputs.pick(["fail"], "choice", lambda index: 1 / index)
        part()

    app = AppTest.from_function(page, default_timeout=60).run()
    assert_apologised(app.button("choice-0").click().run(), caplog)
    app = AppTest.from_function(page, default_timeout=60).run()
    assert_apologised(labelled(app.button, "Fail").click().run(), caplog)


def test_work_ends_at_its_next_report_once_nobody_waits():
    def page(done):
        from streamlit.runtime.scriptrunner import get_script_run_ctx

        from c2v.ui import show

        with show.progress("Working") as update:
            for step in range(100):
                update(step / 100)
                done.append(step)
                if step == 2:  # as the server does when the visitor types again, or leaves
                    get_script_run_ctx().script_requests.request_stop()

    done = []
    AppTest.from_function(page, args=(done,), default_timeout=60).run()
    assert done == [0, 1, 2]


def test_memo_keeps_only_the_entries_used_last():
    memo, computed = Memo(2), []
    for key in "abacab":
        memo.get(key, lambda key=key: computed.append(key))
    assert computed == list("abcb")


def abandon():
    raise StopException


def test_abandoned_work_takes_no_place_in_a_memo():
    memo = Memo(1)
    memo.get("kept", lambda: "first")
    with pytest.raises(StopException):
        memo.get("dropped", abandon)
    assert memo.get("kept", lambda: "second") == "first"
    assert memo.get("dropped", lambda: "done") == "done"


def test_visitor_who_waits_for_anothers_work_can_leave_or_take_it_over(monkeypatch):
    memo, started, left = Memo(1), threading.Event(), threading.Event()

    def slow():
        started.set()
        left.wait(60)
        abandon()

    def ask_and_leave():
        with pytest.raises(StopException):
            memo.get("key", slow)

    other = threading.Thread(target=ask_and_leave)
    other.start()
    started.wait(60)
    monkeypatch.setattr(show, "stop_if_abandoned", abandon)
    with pytest.raises(StopException):
        memo.get("key", lambda: "computed twice at once")
    monkeypatch.setattr(show, "stop_if_abandoned", left.set)
    assert memo.get("key", lambda: "taken over") == "taken over"
    other.join()


def test_contrast_check_finds_faint_text(page):
    page.set_content('<p style="color: #767676">clear</p><p style="opacity: 0.4">faint</p>')
    assert [line.split(":")[0] for line in faint_text(page)] == ["faint"]


def test_server_serves_localhost_alone_and_sends_no_statistics():
    config = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text())
    assert config["server"]["address"] == "localhost" and not config["browser"]["gatherUsageStats"]
    assert config["server"]["allowedHosts"] == ["localhost", "127.0.0.1", "::1"]
