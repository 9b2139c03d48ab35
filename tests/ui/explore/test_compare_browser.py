"""Explore's Compare view, as a visitor meets it."""

import csv
import io

import pytest
from playwright.sync_api import expect
from visiting import button, download, upload

from benchmarks.driver import enter, settle
from c2v.explore import everyday

OWN = "explore?view=Compare&corpus=Your+own&word=bank"
BANKS = [(one.before + one.word + one.after, s) for one, s in everyday.by_word()["bank"].items()]
YEARS = ("2001", "2002", "2004")
DATED = [(text, f"{YEARS[n % 3]}-{1 + n % 12:02}-15") for n, (text, _) in enumerate(BANKS)]
HEADING = ".st-key-opened [data-testid=stText]"
SENTENCES = ".st-key-sentences li"


def as_csv(column, rows):
    content = io.StringIO()
    csv.writer(content).writerows([("text", column), *rows])
    return content.getvalue().encode()


def compare(page, server, content, query=""):
    """Open a table, and return the numbers of its chart."""
    page.goto(f"{server.url}/{OWN}{query}")
    upload(page, "mine.csv", content)
    page.locator(".barlayer .point").first.wait_for(state="attached")
    settle(page)
    return list(csv.DictReader(io.StringIO(download(page, "Numbers (CSV)").decode("utf-8-sig"))))


def press(page, numbers, bar, touch=False):
    """Click or tap a bar, and wait for its sentences."""
    columns = len({one["group"] for one in numbers})
    row, column = divmod(numbers.index(bar), columns)
    area = page.locator(".nsewdrag").nth(row)
    area.evaluate("area => area.scrollIntoView({block: 'center'})")
    box = area.bounding_box()
    place = {"x": box["width"] * (column + 0.5) / columns, "y": box["height"] - 3}
    (area.tap if touch else area.click)(position=place)
    settle(page)
    expect(page.locator(HEADING)).to_contain_text(f"{bar['sense']} · {bar['group']} ·")
    expect(page.locator(SENTENCES)).to_have_count(int(bar["count"]))


def test_table_is_compared_and_its_words_are_ranked(page, server):
    numbers = compare(page, server, as_csv("Genre", [(t, f"<b>={sense}") for t, sense in BANKS]))
    expect(page.get_by_text("less alike across groups")).to_be_visible()
    assert {row["group"] for row in numbers} == {"<b>=money", "<b>=riverside"}
    press(page, numbers, max(numbers, key=lambda row: int(row["count"])))

    enter(page, "Word", "qqqq")
    page.get_by_text("Which words differ most?").click()
    expect(page.get_by_text("false discovery rate")).to_be_visible()
    button(page, r"bank \d+%").click()
    expect(page.get_by_text("less alike across groups")).to_be_visible()


@pytest.mark.parametrize("touch", [False, True])
@pytest.mark.parametrize("width", [1366, 390])
def test_each_press_shows_its_own_bars_sentences_in_sight(browser, server, width, touch):
    with browser.new_context(viewport={"width": width, "height": 768}, has_touch=touch) as context:
        context.set_default_timeout(60_000)
        page = context.new_page()
        numbers = compare(page, server, as_csv("date", DATED), "&clusters=7")
        first, second, *_, last = (row for row in numbers if row["count"] != "0")
        for bar in (first, last, first, first, second):
            press(page, numbers, bar, touch)
            expect(page.locator(".st-key-opened")).to_be_in_viewport(ratio=0.99)
            expect(page.locator(SENTENCES).first).to_contain_text("-15 · mine")


def test_saved_chart_is_dark_on_white_whole_and_named(page, server, tmp_path):
    page.emulate_media(color_scheme="dark")
    numbers = compare(page, server, as_csv("../<i>date", DATED))
    assert list(dict.fromkeys(row["group"] for row in numbers)) == ["2001", "2002", "2003", "2004"]
    assert all((row["share"] == "") == (row["group"] == "2003") for row in numbers)
    press(page, numbers, next(row for row in numbers if row["count"] != "0"))
    with page.expect_download() as saved:
        button(page, r"Chart \(SVG\)").click()
    assert saved.value.suggested_filename == "Senses-of-bank-by-i-date.svg"

    page.goto("about:blank")
    page.set_content(saved.value.path().read_text(encoding="utf-8"))
    written = " ".join(page.locator("text").all_text_contents())
    for part in ('Senses of "bank" by ../<i>date', "change", "p = ", "100%", "no uses", "2003"):
        assert part in written

    def styles(selector, name):
        read = f"parts => parts.map(part => getComputedStyle(part).{name})"
        return set(page.locator(selector).evaluate_all(read))

    assert styles("svg > rect", "fill") == {"rgb(255, 255, 255)"}
    assert styles("text", "fill") == {"rgb(36, 36, 36)"}
    assert styles(".point path", "opacity") == {"1"}
    frame = page.locator("svg").first.bounding_box()
    for box in filter(None, (text.bounding_box() for text in page.locator("text").all())):
        for start, size in (("x", "width"), ("y", "height")):
            assert frame[start] <= box[start] <= frame[start] + frame[size] - box[size]


def test_page_tells_of_a_guessed_date_an_unusable_column_and_a_missing_test(page, server):
    half = len(BANKS) // 2
    old, new = (" ".join(text for text, _ in part) for part in (BANKS[:half], BANKS[half:]))
    content = io.StringIO()
    rows = [("text", "date", "land"), (old, "1/2/2019", "UK"), (new, "3/4/2019", "UK")]
    csv.writer(content).writerows(rows)
    compare(page, server, content.getvalue().encode())
    expect(page.get_by_text("cannot be told apart")).to_be_visible()
    expect(page.get_by_text('"land" makes only one group')).to_be_visible()
    expect(page.get_by_text("There is no test")).to_be_visible()
    page.get_by_text("Which words differ most?").click()
    expect(page.get_by_text("so there is no test")).to_be_visible()
    expect(button(page, r"bank -?\d+%")).to_be_visible()


def test_text_with_no_usable_column_is_told_why(page, server):
    page.goto(f"{server.url}/{OWN}")
    upload(page, "mine.csv", as_csv("land", [(text, "UK") for text, _ in BANKS]))
    expect(page.get_by_text("no groups to compare")).to_contain_text('"land" makes only one group')
