"""A newcomer's waits on Fill, in a real browser, with nothing compiled by an earlier start.

Usage: python -m benchmarks.pages
"""

import statistics
import tempfile
import time
from pathlib import Path

import psutil
from playwright.sync_api import Page

from benchmarks import driver, report
from c2v.text.english import everyday

SENTENCES_TYPED = 8
KEY_MILLISECONDS = 60  # a fast typist

# Timed inside the browser: from the last key to the first frame that shows the whole text answered.
_WATCH = """([start, end]) => {
  window.waited = new Promise((resolve) => {
    let lastKey;
    document.addEventListener("keydown", () => (lastKey = performance.now()), true);
    const look = () => {
      const inner = [...document.querySelectorAll(".st-key-own_sentence *")];
      const root = inner.find((element) => element.shadowRoot).shadowRoot;
      const text = root.querySelector("p").textContent;
      const done = root.querySelector(".answer") && text.startsWith(start) && text.endsWith(end);
      done ? resolve(performance.now() - lastKey) : requestAnimationFrame(look);
    };
    look();
  });
}"""


def typing_wait(page: Page, sentence: str) -> float:
    """Type a sentence on Fill, and return the milliseconds from its last key to its answer."""
    before, after = sentence.split("[]")
    page.get_by_label("Sentence", exact=True).select_text()
    page.evaluate(_WATCH, [before.strip(), after.strip()])
    page.keyboard.type(sentence, delay=KEY_MILLISECONDS)
    return float(page.evaluate("window.waited"))


def main(home: Path) -> None:
    with driver.chromium() as browser:
        page = browser.new_page()
        page.set_default_timeout(180_000)
        start = time.perf_counter()
        with driver.serve(home, env={"NUMBA_CACHE_DIR": str(home / "numba")}) as server:
            page.goto(server.url)
            page.locator(".answer").wait_for()
            report.figure("start to first answer, s", time.perf_counter() - start, at_most=10)
            driver.settle(page)
            megabytes = psutil.Process(server.pid).memory_info().rss / 1e6
            report.figure("the server's memory, MB", megabytes, at_most=1000)

            sentences = [sentence for sentence, _ in everyday.blanks()[:SENTENCES_TYPED]]
            waits = [typing_wait(page, sentence) for sentence in sentences]
            report.figure("last key to answer, median, ms", statistics.median(waits), at_most=300)
            report.figure("last key to answer, longest, ms", max(waits))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
    report.finish()
