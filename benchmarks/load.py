"""A class on one server: ten visitors fill blanks and draw maps for two minutes while a job trains.

The browser runs on the same machine, so the waits include its own fight for the cores.

Usage: python -m benchmarks.load
"""

import asyncio
import itertools
import os
import random
import re
import tempfile
import time
from collections.abc import Callable, Coroutine
from pathlib import Path

import numpy as np
import psutil
from playwright.async_api import Browser, Page, async_playwright

from benchmarks import driver, report
from c2v.readers import samples
from c2v.readers.document import Source
from c2v.settings import preset
from c2v.text.english import everyday
from c2v.training.preparing.corpus import prepare
from c2v.training.running import jobs, planning

Visit = Callable[[driver.Server], Coroutine[None, None, None]]

VISITORS, SECONDS, THINKING = 10, 120, (4, 12)
SENTENCES = [sentence for sentence, _ in everyday.blanks()]


async def fill(page: Page, sentence: str) -> None:
    await page.get_by_label("Sentence", exact=True).fill(sentence)
    longer_side = max(sentence.split("[]"), key=len).strip()
    await page.locator("figure p", has_text=longer_side).wait_for()


async def draw(page: Page, sentence: str) -> None:
    await page.get_by_label("one a line").fill(sentence)
    await page.keyboard.press("Control+Enter")
    await page.locator(".card .name", has_text=sentence[:30]).wait_for()


async def arrive(browser: Browser, url: str, path: str, errors: list[str]) -> Page:
    page = await browser.new_page()
    page.set_default_timeout(180_000)
    page.on("pageerror", lambda error: errors.append(str(error)))
    await page.goto(f"{url}/{path}")
    await (page.get_by_text("UMAP of") if path else page.locator(".answer")).wait_for()
    return page


async def visit(server: driver.Server) -> None:
    waits: dict[str, list[float]] = {"fill": [], "draw": []}
    errors: list[str] = []

    async def use(number: int, page: Page) -> None:
        rng, action = random.Random(number), (fill, draw)[number % 2]
        for sentence in rng.sample(SENTENCES, len(SENTENCES)):
            await asyncio.sleep(rng.uniform(*THINKING))
            if (start := time.monotonic()) > end:
                break
            await action(page, sentence)
            waits[action.__name__].append(time.monotonic() - start)
            faults = page.locator("[data-testid=stException], [data-testid=stAlertContentWarning]")
            errors.extend(await faults.all_inner_texts())

    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=driver.CHROMIUM)
        paths = itertools.islice(itertools.cycle(["", "explore?view=Around+a+blank"]), VISITORS)
        pages = [await arrive(browser, server.url, path, errors) for path in paths]
        end = time.monotonic() + SECONDS
        uses = itertools.starmap(use, enumerate(pages))
        memory, _ = await asyncio.gather(weigh(server, SECONDS), asyncio.gather(*uses))

    for name, seconds in waits.items():
        report.figure(f"{name}: median of {len(seconds)} waits, s", float(np.median(seconds)))
        report.figure(f"{name}: 95th percentile, s", float(np.percentile(seconds, 95)))
    report_health(server, errors, memory)


async def weigh(server: driver.Server, seconds: int) -> list[float]:
    """Return the server's megabytes, once a second."""
    parent, memory = psutil.Process(server.pid), []
    for _ in range(seconds):
        memory.append(sum(p.memory_info().rss for p in (parent, *parent.children())) / 1e6)
        await asyncio.sleep(1)
    return memory


def report_health(server: driver.Server, errors: list[str], memory: list[float]) -> None:
    errors += re.findall("Traceback|Warning|Error", server.log.read_text())
    report.figure("errors", len(errors), at_most=0)
    quarters = [float(part.mean()) for part in np.array_split(memory, 4)]
    print("mean MB in each quarter:", *(f"{quarter:.0f}" for quarter in quarters))
    report.figure("memory, last quarter over third", quarters[3] / quarters[2], at_most=1.02)


def beside_a_job(home: Path, visit: Visit) -> None:
    sources, settings = [Source(samples.speeches())], preset("base").changed(epochs=100)
    run = planning.create("class", sources, prepare(sources, settings), settings, workers=1)
    jobs.start(run)
    try:
        with driver.serve(home) as server:
            asyncio.run(visit(server))
        report.figure("the job, tokens a second", run.status().tokens_per_second, at_least=1)
    finally:
        run.ask_to_stop()
        while run.is_locked():
            time.sleep(0.5)


def main(visit: Visit) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["C2V_HOME"] = folder
        beside_a_job(Path(folder), visit)
    report.finish()


if __name__ == "__main__":
    main(visit)
