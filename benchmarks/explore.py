"""A visitor's waits on the Explore page, in a real browser and in the default text.

The server has an empty home, and has drawn its first page. With --cold, UMAP must compile too.

Usage: python -m benchmarks.explore [--cold]
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page

from benchmarks import driver, report

WORDS = ("charge", "spring", "interest", "plant", "power", "mouse", "light")
CLICKS = 10
CHART = ".st-key-map > :first-child .js-plotly-plot"
# Timed inside the browser, from the release of the button until the point's details are there.
CLICK_TIMER = """() => {
  window.answered = new Promise((resolve) => {
    document.addEventListener("pointerup", () => {
      const start = performance.now();
      const look = () =>
        document.querySelector(".st-key-neighbours") && document.querySelector("[data-bright='9']")
          ? requestAnimationFrame(() => resolve(performance.now() - start))
          : setTimeout(look, 5);
      look();
    }, { once: true, capture: true });
  });
}"""


def first_visit(page: Page) -> None:
    page.get_by_role("link", name="Explore").click()
    driver.settle(page)
    start = time.perf_counter()
    page.get_by_text("Around a blank", exact=True).click()
    page.locator(".card").first.wait_for()
    report.figure("first visit: cards, s", time.perf_counter() - start, at_most=3)
    page.locator(f"{CHART} .point").first.wait_for()
    report.figure("first visit: map, s", time.perf_counter() - start, at_most=3)
    page.get_by_text("An even sample of").wait_for()
    report.figure("first visit: read and indexed, s", time.perf_counter() - start, at_most=25)
    page.get_by_text("UMAP of").wait_for()
    report.figure("first visit: UMAP, s", time.perf_counter() - start)


def new_word(page: Page, word: str) -> tuple[float, float]:
    """Return the seconds until the word has its cards and a map, and until that map is UMAP's."""
    page.locator(CHART).evaluate("chart => (chart.dataset.old = true)")
    start = time.perf_counter()
    driver.enter(page, "Word", word)
    page.locator(".card .sentence b", has_text=word[:4]).first.wait_for()
    page.locator(f"{CHART}[data-bright]:not([data-old])").wait_for()
    first = time.perf_counter() - start
    page.get_by_text("UMAP of").wait_for()
    last = time.perf_counter() - start
    driver.settle(page)
    return first, last


def click(page: Page, index: int) -> float:
    """Return the milliseconds that a click on a point takes to answer."""
    page.evaluate(CLICK_TIMER)
    driver.click_point(page, f"{CHART} .point", index)
    milliseconds = float(page.evaluate("window.answered"))
    page.get_by_role("button", name="Clear").click()
    page.locator(f"{CHART}[data-bright='0']").wait_for()
    driver.settle(page)
    return milliseconds


def main(home: Path, cold: bool) -> None:
    env = {"NUMBA_CACHE_DIR": str(home / "numba")} if cold else {}
    with driver.serve(home, env=env) as server, driver.chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(300_000)
        page.goto(server.url)
        driver.settle(page)
        first_visit(page)
        page.get_by_text("Senses of a word", exact=True).click()
        page.get_by_text("UMAP of 500").wait_for()
        driver.settle(page)
        waits = [click(page, 37 * index) for index in range(CLICKS)]
        report.figure("a click among 500 points, ms", statistics.median(waits), at_most=300)
        firsts, lasts = zip(*(new_word(page, word) for word in WORDS), strict=True)
        report.figure("a new word: cards and map, median s", statistics.median(firsts), at_most=2)
        report.figure("a new word: cards and map, slowest s", max(firsts), at_most=2)
        report.figure("a new word: UMAP, median s", statistics.median(lasts))
        page.get_by_text("Compare", exact=True).click()
        page.get_by_text("Which words differ most?").click()
        start = time.perf_counter()
        page.get_by_text("Of 500 words").wait_for()
        report.figure("500 words ranked, s", time.perf_counter() - start, at_most=60)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), "--cold" in sys.argv)
    report.finish()
