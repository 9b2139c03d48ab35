"""Who may train and delete: someone at this machine, and no visitor by another way in."""

import contextlib
import shutil
import socket
import socketserver
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import psutil
import pytest
import streamlit as st
from playwright.sync_api import expect
from visiting import button, messages, visit

from benchmarks import driver
from c2v.training.showing import timeline
from c2v.ui import hosting
from c2v.ui.train import recording

OWN = {
    "Host": "localhost:8501",
    "Origin": "http://localhost:8501",
    "Sec-WebSocket-Key": "x",
    "Accept-Encoding": "gzip",
}


def is_turned_off(monkeypatch, headers=OWN, hosts=("localhost",)):
    options = {"server.address": "localhost", "server.allowedHosts": list(hosts)}
    monkeypatch.setattr(st, "get_option", options.get)
    monkeypatch.setattr(type(st.context), "headers", headers)
    return "turned off" in messages(visit("train", show="Runs"))


@pytest.mark.parametrize("hosts", [[], ["*"], ["localhost", "*.example.org"]])
def test_server_that_answers_to_other_names_is_read_only(monkeypatch, hosts):
    assert is_turned_off(monkeypatch, hosts=hosts)


@pytest.mark.parametrize(
    "name",
    [
        *("Forwarded", "X-Forwarded-For", "x-forwarded-proto", "X-Real-Ip", "Via"),
        *("CF-Connecting-IP", "True-Client-IP", "X-Original-Host", "Tailscale-User-Login"),
    ],
)
def test_request_with_a_forwarding_header_is_a_visitors(monkeypatch, name):
    assert is_turned_off(monkeypatch, OWN | {name: "127.0.0.1"})


@pytest.mark.parametrize(
    ("origin", "is_a_visitor"),
    [("http://127.0.0.1:8501", False), ("http://[::1]:8501", False), ("https://a.example", True)],
)
def test_browser_that_came_by_another_name_is_a_visitors(monkeypatch, origin, is_a_visitor):
    assert is_turned_off(monkeypatch, OWN | {"Origin": origin}) == is_a_visitor


def test_host_can_let_the_visitors_of_a_proxy_train(monkeypatch):
    monkeypatch.setenv("C2V_READ_ONLY", "0")
    assert not is_turned_off(monkeypatch, OWN | {"Via": "1.1 proxy"}, hosts=[])


def test_thread_that_serves_no_page_is_allowed_nothing():
    with ThreadPoolExecutor() as pool:
        assert pool.submit(hosting.read_only).result()


@contextlib.contextmanager
def proxy(server):
    """Yield an address that leads to the server, and adds a header to a WebSocket's request."""

    def pipe(source, target):
        with contextlib.suppress(OSError):
            while data := source.recv(2**16):
                upgrade = b"\r\nUpgrade: websocket"
                target.sendall(data.replace(upgrade, b"\r\nX-Forwarded-For: 192.0.2.1" + upgrade))
            target.shutdown(socket.SHUT_WR)

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", urlsplit(server.url).port)) as app:
                threading.Thread(target=pipe, args=[app, self.request], daemon=True).start()
                pipe(self.request, app)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay:
        relay.daemon_threads = True
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        try:
            yield f"http://localhost:{relay.server_address[1]}"
        finally:
            relay.shutdown()


def test_visitor_by_a_proxy_gets_a_replay_without_pytorch_and_the_owner_trains(
    browser, tiny, tmp_path
):
    shutil.copytree(tiny.checkpoint.folder.parent, tmp_path / "runs" / "earlier")
    with (
        driver.serve(tmp_path) as server,
        proxy(server) as public,
        browser.new_page() as visitor,
        browser.new_page() as owner,
    ):
        visitor.goto(f"{public}/train")
        expect(visitor.get_by_text("Training is turned off")).to_be_visible()
        expect(visitor.get_by_role("switch")).to_be_checked()
        expect(visitor.get_by_role("switch")).not_to_be_checked()
        end = timeline.of(recording.RUN)[-1].tokens
        expect(visitor.get_by_text(f"After {end:,} tokens")).to_be_visible()
        if psutil.LINUX:
            assert not [m for m in psutil.Process(server.pid).memory_maps() if "torch" in m.path]

        owner.goto(f"{server.url}/train?show=Runs&run=earlier")
        expect(button(owner, "Delete")).to_be_visible()
        owner.goto(f"{server.url}/models")
        expect(button(owner, "Its run")).to_be_visible()
        visitor.goto(f"{public}/models")
        expect(visitor.get_by_text("Every model's sizes and settings")).to_be_visible()
        expect(button(visitor, "Its run")).to_have_count(0)
        visitor.goto(f"{public}/train?show=Runs&run=earlier")
        expect(visitor.get_by_text("Training is turned off")).to_be_visible()
        assert "Traceback" not in server.log.read_text()
