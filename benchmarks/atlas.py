"""The atlas in a real browser that has no GPU: its first map, its lights and its zooming.

The server has an empty home, and has drawn its first page.

Usage: python -m benchmarks.atlas
"""

import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import Page

from benchmarks import driver, report
from c2v.text.english import everyday

SENTENCES = 20
KEY_GAP_MS = 120  # 100 words a minute
# Notes when the last key or click came, and when each caption was first on the screen.
WATCH = """() => {
  window.shown = {};
  addEventListener("keydown", () => (window.acted = performance.now()), true);
  addEventListener("pointerup", () => (window.acted = performance.now()), true);
  const look = () => {
    const caption = window.c2vAtlas?.atlas?.captions[0].textContent;
    if (caption) shown[caption] ??= performance.now();
    requestAnimationFrame(() => setTimeout(look));
  };
  look();
}"""
# A turn of the wheel in every frame, in and out again. It gives the time between frames.
ZOOM = """async (canvas) => {
  const { x, y, width, height } = canvas.getBoundingClientRect();
  const place = { clientX: x + 0.45 * width, clientY: y + 0.3 * height, cancelable: true };
  const times = [];
  for (let turn = 0; turn <= 200; turn++) {
    canvas.dispatchEvent(new WheelEvent("wheel", { ...place, deltaY: turn < 100 ? -14 : 14 }));
    times.push(await new Promise(requestAnimationFrame));
  }
  return times.slice(1).map((time, index) => time - times[index]);
}"""


def wait(page: Page) -> float:
    """Return the milliseconds from the last key or click to the last change of the map."""
    driver.settle(page)
    page.wait_for_timeout(500)
    return float(page.evaluate("Math.max(...Object.values(shown)) - acted"))


def lights(page: Page, sentence: str) -> float:
    box = page.get_by_label("Sentence in blue")
    box.fill("")
    box.press_sequentially(sentence.rstrip(".?!") + " now", delay=KEY_GAP_MS)
    return wait(page)


def main(home: Path) -> None:
    with driver.serve(home) as server, driver.chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(server.url)
        driver.settle(page)
        page.evaluate(WATCH)
        page.get_by_role("link", name="Explore").click()
        page.locator("canvas").wait_for()
        report.figure("the first map, with its lights, s", wait(page) / 1000, at_most=2)
        frames = sorted(page.locator("canvas").evaluate(ZOOM))
        report.figure("zooming, frames a second", 1000 / statistics.mean(frames), at_least=30)
        report.figure("zooming, the slowest frame in 20, ms", frames[-len(frames) // 20])
        waits = [lights(page, sentence) for sentence, _ in everyday.blanks()[:SENTENCES]]
        report.figure("lights after the last key, median ms", statistics.median(waits), at_most=150)
        report.figure("lights after the last key, slowest ms", max(waits))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
    report.finish()
