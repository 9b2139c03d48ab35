"""A newcomer's waits on Fill and Candidates, in a real browser.

Usage: python -m benchmarks.pages
"""

import statistics
import tempfile
import time
from pathlib import Path

import psutil
from playwright.sync_api import Browser, Page

from benchmarks import driver, report
from c2v.text.english import everyday

STARTS = 5
SENTENCES_TYPED = 15
KEY_MILLISECONDS = (60, 120)  # 200 words a minute, and 100
# Each page's path, the label of its box, and the key of its answered sentence.
PAGES = {
    "Fill": ("", "Sentence", "own_sentence"),
    "Candidates": ("score", "Sentence with one blank", "own_winner"),
}

# Timed inside the browser: from the last key to the first frame that shows the whole text answered.
_WATCH = """([key, start, end]) => {
  window.waited = new Promise((resolve) => {
    let lastKey;
    document.addEventListener("keydown", () => (lastKey = performance.now()), true);
    const look = () => {
      const inner = [...document.querySelectorAll(`.st-key-${key} *`)];
      const root = inner.find((element) => element.shadowRoot).shadowRoot;
      const text = root.querySelector("p").textContent;
      const done = root.querySelector(".answer") && text.startsWith(start) && text.endsWith(end);
      done ? resolve(performance.now() - lastKey) : requestAnimationFrame(look);
    };
    look();
  });
}"""

_IS_ANSWERED = """[...document.querySelectorAll(".st-key-own_sentence *")]
  .some((element) => element.shadowRoot?.querySelector(".answer"))"""


def typing_wait(page: Page, sentence: str, label: str, key: str, delay: int) -> float:
    """Type a sentence, and return the milliseconds from its last key to its answer."""
    before, after = sentence.split("[]")
    page.get_by_label(label, exact=True).select_text()
    page.evaluate(_WATCH, [key, before.strip(), after.strip()])
    page.keyboard.type(sentence, delay=delay)
    return float(page.evaluate("window.waited"))


def start(browser: Browser, home: Path) -> tuple[float, float]:
    """Start a server with nothing compiled. Return the seconds to its first answer, and its MB."""
    began = time.perf_counter()
    cache = {"NUMBA_CACHE_DIR": str(home / "numba")}
    with driver.serve(home, env=cache) as server, browser.new_page() as page:
        page.goto(server.url)
        page.wait_for_function(_IS_ANSWERED)  # at each frame, where a locator looks too seldom
        seconds = time.perf_counter() - began
        driver.settle(page)
        return seconds, psutil.Process(server.pid).memory_info().rss / 1e6


def main(home: Path) -> None:
    sentences = [sentence for sentence, _ in everyday.blanks()[:SENTENCES_TYPED]]
    with driver.chromium() as browser:
        starts = [start(browser, home / str(number)) for number in range(STARTS)]
        seconds, megabytes = map(statistics.median, zip(*starts, strict=True))
        report.figure("start to first answer, s", seconds, at_most=2.2)
        report.figure("the server's memory, MB", megabytes, at_most=400)

        with driver.serve(home) as server, browser.new_page() as page:
            for name, (path, label, key) in PAGES.items():
                page.goto(f"{server.url}/{path}")
                page.locator(".answer").wait_for()
                driver.settle(page)
                for delay in KEY_MILLISECONDS:
                    waits = [typing_wait(page, one, label, key, delay) for one in sentences]
                    what = f"{name}, a key every {delay} ms: last key to answer"
                    report.figure(f"{what}, median, ms", statistics.median(waits), at_most=70)
                    report.figure(f"{what}, longest, ms", max(waits))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
    report.finish()
