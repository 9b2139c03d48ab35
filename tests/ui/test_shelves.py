"""A visitor's own work lives in the browser's storage, and never in the address."""

import pytest
from playwright.sync_api import expect
from slow_line import SlowLine
from visiting import button

from benchmarks.driver import settle
from c2v.ui.exercises.request import EXAMPLE

MINE = "We missed the last bus, so we had to walk home. Please close the door behind you."
OTHER = "She opened the window, because the room was too hot."


@pytest.fixture
def tabs(browser, server):
    """Opens tabs of one browser, each at a path."""
    with browser.new_context() as context:
        context.set_default_timeout(60_000)

        def open_tab(path):
            page = context.new_page()
            page.goto(f"{server.url}/{path}")
            settle(page)
            return page

        yield open_tab


def stored(page):
    return page.evaluate("JSON.stringify([{ ...localStorage }, { ...sessionStorage }])")


def write(page, text):
    page.locator("textarea").fill(text)
    page.wait_for_function("text => localStorage['c2v-choices']?.includes(text)", arg=text)


def word(page, name):
    return page.locator(".st-key-exercise_words").get_by_role("button", name=name, exact=True)


@pytest.mark.parametrize(
    "path",
    [
        "exercises",
        "explore?view=Senses+of+a+word&corpus=Your+own&projection=PCA",
        "models?test_way=Paste",
    ],
)
def test_text_outlasts_a_reload_and_its_tab_without_entering_the_address(tabs, path):
    page = tabs(path)
    write(page, MINE)
    assert "missed" not in page.url
    page.reload()
    expect(page.locator("textarea")).to_have_value(MINE)
    page.close()
    expect(tabs(path).locator("textarea")).to_have_value(MINE)


def test_worksheet_outlasts_its_tab_until_it_is_cleared(tabs):
    page = tabs("exercises?own_words=close")
    write(page, MINE)
    page.get_by_label("Your own words").fill("door")
    expect(word(page, "1 door")).to_be_visible()
    word(page, "bus").click()
    page.wait_for_function("localStorage['c2v-edits']?.includes('bus')")
    page.close()

    page = tabs("exercises")
    expect(word(page, "1 bus")).to_be_visible()
    expect(word(page, "2 door")).to_be_visible()
    button(page, "Clear").click()
    button(page, "Yes, delete it").click()
    expect(page.locator("textarea")).to_have_value(EXAMPLE)
    page.wait_for_function("!localStorage['c2v-edits'].includes('bus')")
    assert "missed" not in stored(page) and "door" not in stored(page)


def test_two_tabs_keep_their_own_texts_and_a_link_overwrites_neither(tabs):
    first, second = tabs("exercises"), tabs("exercises")
    write(first, MINE)
    write(second, OTHER)
    first.reload()
    expect(first.locator("textarea")).to_have_value(MINE)

    linked = tabs("exercises?passage=The+cat+drank+its+milk.&kind=Grammar")
    linked.wait_for_function("sessionStorage['c2v-tab']?.includes('milk')")
    assert "milk" not in linked.url
    linked.reload()
    expect(linked.locator("textarea")).to_have_value("The cat drank its milk.")
    expect(linked.get_by_role("radio", name="Grammar")).to_be_checked()
    expect(tabs("exercises").locator("textarea")).to_have_value(OTHER)


def test_browser_that_keeps_nothing_says_so_and_the_page_loses_nothing(tabs):
    page = tabs("exercises")
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    page.locator("textarea").fill(MINE)
    expect(page.get_by_text("will not keep your work").first).to_be_visible()
    word(page, "so").click()
    expect(page.get_by_text("Undo all my edits")).to_be_visible()
    expect(page.locator("textarea")).to_have_value(MINE)


def test_download_clicked_just_after_pasting_is_of_the_new_text(page, server):
    line = SlowLine(page)
    page.goto(f"{server.url}/exercises")
    expect(button(page, "Web page")).to_be_visible()
    settle(page)
    with page.expect_download() as event, line.stalled():
        page.locator("textarea").fill(MINE)
        button(page, "Web page").click()
    sheet = event.value.path().read_text(encoding="utf-8")
    assert "Please" in sheet and "Marta" not in sheet
