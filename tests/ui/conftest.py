"""One server and one browser for all tests of the pages.

A test that takes `page` also fails on any error in the console or in the server's log.
"""

import logging
import re

import pytest
from playwright.sync_api import expect

from benchmarks import driver
from c2v.ui import background
from c2v.ui.explore import layouts

expect.set_options(timeout=60_000)
# What Chromium says of the rights that Streamlit gives every iframe.
ABOUT_FRAME = re.compile("Unrecognized feature|An iframe which has both")


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with driver.serve(tmp_path_factory.mktemp("served")) as running:
        yield running


@pytest.fixture
def page(browser, server):
    page, faults = browser.new_page(viewport={"width": 1280, "height": 1100}), []
    page.set_default_timeout(60_000)
    logged = len(server.log.read_text())

    def note(message):
        # On a link to a page, Streamlit first tries that page as the server's root, and gets 404.
        is_expected = "/_stcore/" in message.location["url"] or ABOUT_FRAME.match(message.text)
        if message.type in ("error", "warning") and not is_expected:
            faults.append(message.text)

    def stay_local(request):
        if not request.url.startswith((server.url, "data:", "blob:")):
            faults.append(request.url)

    page.on("console", note)
    page.on("pageerror", faults.append)
    page.on("request", stay_local)
    yield page
    page.close()
    assert not faults
    assert not re.search("Traceback|Warning|Error", server.log.read_text()[logged:])


@pytest.fixture(autouse=True)
def without_umap(monkeypatch):
    monkeypatch.setattr(layouts, "settings", lambda: layouts.Layout("pca"))
    monkeypatch.setattr(background.Job, "start", lambda job: None)


@pytest.fixture(autouse=True)
def no_apologies(caplog):
    """A page turns an unexpected exception into a sentence, so look for it in the log."""
    yield
    records = [record for record in caplog.get_records("call") if record.name == "c2v.ui.show"]
    assert not [record.exc_text for record in records if record.levelno >= logging.ERROR]
