"""The app on a free local port, and a real browser to use it with. The tests share this."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

ROOT = Path(__file__).resolve().parents[1]
STREAMLIT = (sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py"), "--server.port")
_LOOKS = 6
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


@dataclass(frozen=True)
class Server:
    url: str
    pid: int
    log: Path


@contextlib.contextmanager
def serve(
    home: Path, command: Sequence[str] = STREAMLIT, env: Mapping[str, str] | None = None
) -> Iterator[Server]:
    """Run a command that takes the port as its last argument, from a folder of its own."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    home.mkdir(parents=True, exist_ok=True)
    log = home / f"server-{port}.log"
    settings = {"C2V_HOME": str(home), "STREAMLIT_SERVER_HEADLESS": "true", **(env or {})}
    with log.open("wb") as file:
        process = subprocess.Popen(
            [*command, str(port)], env=os.environ | settings, cwd=home, stdout=file, stderr=file
        )
    try:
        while process.poll() is None and not _answers(port):
            time.sleep(0.05)
        if process.poll() is not None:
            raise RuntimeError(f"The server did not start:\n{log.read_text()}")
        yield Server(f"http://localhost:{port}", process.pid, log)
    finally:
        process.kill()
        process.wait()


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def chromium() -> Iterator[Browser]:
    """From the PATH, or else the one that Playwright installed."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


def settle(page: Page) -> None:
    """Wait until the page's script has ended, and the browser has caught up with it."""
    page.wait_for_timeout(300)
    page.wait_for_selector("[data-test-script-state=notRunning] h1")
    page.evaluate("new Promise((idle) => requestIdleCallback(() => idle(), { timeout: 5000 }))")


def enter(page: Page, label: str, text: str) -> None:
    box = page.get_by_label(label, exact=True)
    box.fill(text)
    box.press("Enter")


def click_point(page: Page, selector: str, index: int = 0) -> None:
    """Plotly selects only a point that the mouse is hovering over."""
    point = page.locator(selector).nth(index)
    point.scroll_into_view_if_needed()
    box = point.bounding_box()
    assert box
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y, steps=2)
    page.wait_for_timeout(300)
    page.mouse.click(x, y)


def faint_text(page: Page) -> list[str]:
    """List the text on a page whose contrast is under 4.5:1, each with its ratio."""
    script = Path(__file__).with_name("contrast.js").read_text(encoding="utf-8")
    for _ in range(_LOOKS):
        if not (faint := page.evaluate(script)):
            break
        page.wait_for_timeout(500)  # it may only be fading in
    return faint
