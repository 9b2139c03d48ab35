"""The Explore page, as a visitor meets it. One test waits for UMAP, and the others ask for PCA."""

import csv
import io
import json
import math
import re
import zipfile

import psutil
import pytest
from playwright.sync_api import expect
from slow_line import SlowLine
from toys import ROOT
from visiting import button, download, unfold, upload

from benchmarks.driver import enter, settle
from c2v import explore
from c2v.explore import everyday, points

EVERYDAY = "corpus=Everyday+sentences&projection=PCA"
SENSES = f"view=Senses+of+a+word&{EVERYDAY}"
# Until a run ends, Streamlit keeps the chart that was replaced, hidden behind the new one.
CHART = ".st-key-map > :first-child .js-plotly-plot"
LINES = ".st-key-lines li"


@pytest.fixture
def webgl_page(browser):
    """Like `page`, but the browser's advice on the speed of WebGL and canvases is no fault."""
    faults = []
    with browser.new_context(viewport={"width": 1280, "height": 1100}) as context:
        context.set_default_timeout(60_000)
        page = context.new_page()
        page.on("pageerror", faults.append)
        yield page
    assert not faults


def open_map(page, server, query):
    page.goto(f"{server.url}/explore?{query}")
    page.locator(f"{CHART}[data-bright]").first.wait_for()
    settle(page)


def chart(page, expression):
    return page.locator(CHART).evaluate(f"chart => {expression}")


def wait_for_chart(page, condition):
    found = f"[...document.querySelectorAll('{CHART}[data-bright]')]"
    page.wait_for_function(f"{found}.some(chart => {condition})")


def place(page, row):
    """Where a point is on the screen."""
    return chart(
        page,
        f"""[...chart.querySelectorAll('.scatterlayer .trace')]
        .map((one, i) => one.querySelectorAll('.point')[chart.data[i].customdata?.indexOf({row})])
        .filter(Boolean)
        .map(point => point.getBoundingClientRect())
        .map(box => [box.x + box.width / 2, box.y + box.height / 2])[0]""",
    )


def turn(page, share):
    """Drag a 3-D scene by a share of its width, and return the place from which it is then seen."""
    keep = "changes => chart.eye = changes['scene.camera']?.eye ?? chart.eye"
    chart(page, f"void (chart.eye = null, chart.on('plotly_relayout', {keep}))")
    for _ in range(20):  # just after a drawing, Plotly drops a drag
        drag(page, (0.1, 0.9), (0.1 + share, 0.9))
        settle(page)
        if eye := chart(page, "chart.eye"):
            return eye["x"], eye["y"], eye["z"]
    raise AssertionError("The scene does not turn.")


def expect_bright(page, count):
    expect(page.locator(CHART)).to_have_attribute("data-bright", str(count))


def drag(page, *corners):
    box = page.locator(CHART).bounding_box()
    for step, (x, y) in enumerate(corners):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=3)
        if not step:
            page.mouse.down()
    page.mouse.up()


def table(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def exported(page, name):
    button(page, "Export( expand_more)?").click()
    content = download(page, name)
    page.keyboard.press("Escape")
    return content


def test_click_card_lasso_and_search_drive_the_concordance_and_keep_the_zoom(page, server, bundled):
    uses = explore.uses_of(bundled, "bank", everyday.everyday(), inflected=True)
    river = explore.sense_cards(bundled, uses)[1]
    open_map(page, server, SENSES)
    for part in (CHART, ".card >> nth=1"):  # the first screen of a laptop
        box = page.locator(part).bounding_box()
        assert box["y"] + box["height"] <= 768
    page.locator(".card .sentence").last.click()
    expect_bright(page, len(river.members))
    assert [line["sense"] for line in table(download(page, "Download lines"))] == [
        river.name
    ] * len(river.members)

    page.locator("[data-title='Zoom out']").click()
    zoomed = chart(page, "chart.layout.xaxis.range")
    page.mouse.click(*place(page, 3))
    expect(page.locator(".st-key-neighbours .note")).to_have_text(
        [f"{cosine:.2f}" for _, cosine in uses.neighbours(3, 8)]
    )
    expect(page.locator(LINES)).to_have_count(len(river.members))  # the selection stays
    page.locator(LINES).first.click()
    enter(page, "Drop in a sentence", "We fished from the bank.")
    expect(page.locator(".st-key-side")).to_contain_text(f"Sense: {river.name}, whose")
    button(page, "Back").click()
    expect_bright(page, len(river.members))
    marked = [
        row["by sense"] for row in table(exported(page, "Points (CSV)")) if row["selected"] == "yes"
    ]
    assert marked == [river.name] * len(river.members)
    assert b"rgba(140, 140, 140, 0.25)" in exported(page, "Figure (stand-alone HTML)")
    button(page, "Clear").click()
    expect_bright(page, 0)
    page.mouse.click(*place(page, 3))
    expect_bright(page, 9)
    enter(page, "Search", "cash")  # after a click, and not "cashier"
    expect(page.locator(f"{LINES} .right")).to_have_text([" and cash this cheque."])
    button(page, "Back").click()
    enter(page, "Search", "ban")
    expect(page.locator(LINES)).to_have_count(0)
    button(page, "Clear").click()
    expect_bright(page, 0)

    middle = page.locator(CHART).bounding_box()
    edge = middle["x"] + 0.45 * middle["width"]
    inside = sum(place(page, row)[0] < edge for row in range(len(uses.items)))
    drag(page, (0.02, 0.02), (0.45, 0.02), (0.45, 0.98), (0.02, 0.98))
    expect(page.locator(LINES)).to_have_count(inside)
    before = table(exported(page, "Points (CSV)"))
    enter(page, "Name the sense of these uses", "left")
    expect(page.get_by_label("Rename left")).to_be_visible()
    page.locator(".card .sentence").first.click()
    for verb in ("rowed", "swam", "waded", "ran"):  # each new figure races with the map's script
        enter(page, "Drop in a sentence", f"He {verb} to the [bank].")
        wait_for_chart(page, f"chart.data.at(-1).hovertext?.[0].includes('{verb}')")
        settle(page)
        wait_for_chart(page, f"chart.layout.xaxis.range[0] == {zoomed[0]}")
        wait_for_chart(page, "Array.isArray(chart.data[0].marker.color)")  # the selection's paint
    expect(page.locator(".st-key-dropped_lines li")).to_have_count(3)
    after = table(exported(page, "Points (CSV)"))
    assert [(row["x"], row["y"]) for row in after] == [(row["x"], row["y"]) for row in before]
    assert sum(row["by my labels"] == "left" for row in after) >= inside > 0


def test_search_goes_past_the_map_and_a_click_drops_in_a_line_that_it_lacks(page, server, bundled):
    shown = explore.uses_of(bundled, "a", everyday.everyday(), 500)
    every = explore.concordance(explore.uses_of(bundled, "a", everyday.everyday()), search="old")
    on_map = explore.concordance(shown, search="old")
    open_map(page, server, f"{SENSES}&word=a&forms=false&search=old&sort=As+in+the+text")
    expect(page.get_by_text(f"{len(every)} lines in the whole text")).to_be_visible()
    saved = table(download(page, "Download lines"))
    assert [line["right"] for line in saved] == [line.right for line in every]
    expect_bright(page, len(on_map))
    absent = next(place for place, line in enumerate(every) if line not in on_map)
    page.locator(LINES).nth(absent).click()
    expect(page.locator(".st-key-side")).to_contain_text(every[absent].right)
    expect(page.locator(".st-key-dropped_lines li")).to_have_count(3)

    name = saved[0]["sense"]
    page.locator(".card", has=page.get_by_label(f"Rename {name}")).locator("button").click()
    count = sum(line["sense"] == name for line in saved)
    expect(page.get_by_text(re.compile(f" {count} lines? in the whole text"))).to_be_visible()


def test_each_tap_selects_its_own_point(page, server, bundled):
    words = explore.neighbourhood(bundled, ["river"], 5).items
    touch = page.context.new_cdp_session(page)
    touch.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    open_map(page, server, "view=Words&words=river,+qqqq&count=5&projection=PCA")
    expect(page.get_by_text('does not know "qqqq"')).to_be_visible()
    for row in (1, 4):
        x, y = place(page, row)
        touch.send(
            "Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]}
        )
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        expect(page.locator(".st-key-side strong").first).to_have_text(
            bundled.codec.spelt(words[row])
        )


def test_labels_stay_apart_outlast_a_reload_and_download_whole(page, browser, server):
    def rename(name):
        """Label all the uses on the first card."""
        page.locator(".card .sentence").first.click()
        count = int(re.search(r"(\d+) uses", page.locator(".card").first.inner_text())[1])
        enter(page, "Name the sense of these uses", name)
        expect(page.get_by_label(f"Rename {name}")).to_be_visible()
        page.wait_for_function(f"localStorage['c2v-labels']?.includes('{name}')")
        return count

    open_map(page, server, SENSES)
    banks = rename("=cash")
    page.wait_for_url(re.compile("colour=my"))
    page.reload()
    expect(page.get_by_text("Coloured by my labels.")).to_be_visible()
    settle(page)
    enter(page, "Word", "mouse")
    expect(page.locator(".card b", has_text="mouse").first).to_be_visible()
    mice = rename("first")
    unfold(page, "Labels")
    theirs = next(iter(everyday.by_word()["mouse"])).marked
    upload(page, "theirs.csv", f"sentence;label\n{theirs};pest\nno slot;x\n".encode())
    expect(page.get_by_text("Row 3")).to_be_visible()
    page.wait_for_function("localStorage['c2v-labels'].includes('pest')")
    settle(page)
    expect(page.locator(".card .name").first).to_have_text("pest")

    open_map(page, server, SENSES)
    expect(page.get_by_label("Rename =cash")).to_be_visible()
    unfold(page, "Labels")
    own = table(download(page, f"Download all {banks + mice} labels"))
    assert [row["label"] for row in own] == ["'=cash"] * banks + ["first"] * mice
    assert table(download(page, "Download all 1 loaded labels"))[0]["label"] == "pest"

    with browser.new_context() as stranger:
        stranger.set_default_timeout(60_000)
        other = stranger.new_page()
        open_map(other, server, SENSES)
        assert "=cash" not in other.locator(".card input").first.input_value()


def test_new_labels_colour_the_map_though_a_late_message_has_the_old_colouring(page, server):
    line = SlowLine(page)
    open_map(page, server, SENSES)
    page.locator(".card .sentence").first.click()
    expect(button(page, "Label")).to_be_visible()
    settle(page)
    with line.stalled():
        enter(page, "Name the sense of these uses", "money")
        line.wait_for(b"Coloured by my labels")
        enter(page, "Drop in a sentence", "He rowed to the [bank].")
        line.wait_for(b"He rowed")
    wait_for_chart(page, "chart.data.at(-1).hovertext?.[0].includes('rowed')")
    page.wait_for_function("localStorage['c2v-labels']?.includes('money')")
    settle(page)
    expect(page.get_by_text("Coloured by my labels.")).to_be_visible()


def test_name_is_kept_when_the_next_action_reaches_a_busy_server_with_it(page, server):
    open_map(page, server, SENSES)
    busy = psutil.Process(server.pid)
    actions = {
        "search": lambda: enter(page, "Search", "the"),
        "click": lambda: page.locator(".card .sentence").last.click(),
        "another word": lambda: enter(page, "Word", "mouse"),
    }
    for name, act in actions.items():
        busy.suspend()
        try:
            page.locator(".card input").first.fill(name)
            act()  # leaving the box is what sends the name
        finally:
            busy.resume()
        page.wait_for_function(f"localStorage['c2v-labels']?.includes('\"{name}\"')")
        settle(page)


def test_name_that_is_being_typed_outlasts_the_redraw_for_the_one_before(page, server):
    line = SlowLine(page)
    open_map(page, server, SENSES)
    first, second = page.locator(".card input").all()
    with line.stalled():
        first.fill("animal")
        second.click()
        second.select_text()
        page.keyboard.type("co")
        line.wait_for(b"animal")
    expect(page.get_by_label("Rename animal")).to_be_visible()
    settle(page)
    page.keyboard.type("mputer device\n")
    expect(page.get_by_label("Rename computer device")).to_be_visible()
    page.wait_for_function("localStorage['c2v-labels'].includes('computer device')")
    assert set(stored_labels(page).values()) == {"animal", "computer device"}


def stored_labels(page):
    return json.loads(page.evaluate("localStorage['c2v-labels']"))


def test_released_labels_load_and_deleting_some_spares_the_rest_and_can_be_undone(page, server):
    released = (ROOT / "tests/fixtures/browser-labels.json").read_text(encoding="utf-8")
    page.goto(f"{server.url}/models")
    page.evaluate("labels => (localStorage['c2v-labels'] = labels)", released)
    open_map(page, server, SENSES)
    unfold(page, "Labels")
    own = table(download(page, "Download all 12 labels"))
    assert {row["label"] for row in own} == {"by the water"}
    button(page, 'Delete my labels of "bank"').click()
    page.wait_for_function("!localStorage['c2v-labels'].includes('by the water')")
    assert list(stored_labels(page).values()) == ["lender"]
    button(page, "Undo").last.click()
    page.wait_for_function("localStorage['c2v-labels'].includes('by the water')")
    assert stored_labels(page) == json.loads(released)


def test_released_name_of_a_card_loads(page, server):
    released = (ROOT / "tests/fixtures/browser-card-names.json").read_text(encoding="utf-8")
    page.goto(f"{server.url}/models")
    page.evaluate("labels => (localStorage['c2v-labels'] = labels)", released)
    open_map(page, server, SENSES)
    expect(page.get_by_label("Rename my own name")).to_be_visible()


def test_cards_merge_and_part_and_a_name_outlasts_a_reload_but_labels_nothing(page, server):
    open_map(page, server, SENSES)
    button(page, "More").click()
    expect(page.locator(".card")).to_have_count(3)
    settle(page)
    button(page, "Merge( expand_more)?").click()
    for place in (0, 2):
        page.get_by_test_id("stPopoverBody").get_by_test_id("stCheckbox").nth(place).locator(
            "label"
        ).click()
        settle(page)
    button(page, "Merge these").click()
    expect(page.locator(".card")).to_have_count(2)
    page.keyboard.press("Escape")
    button(page, "Undo").first.click()
    expect(page.locator(".card")).to_have_count(3)
    button(page, "Fewer senses").click()
    expect(page.locator(".card")).to_have_count(2)
    settle(page)
    page.locator(".card input").last.fill("mine")
    page.keyboard.press("Enter")
    page.wait_for_function("localStorage['c2v-labels'].includes('mine')")
    assert [key.split("\t")[0] for key in stored_labels(page)] == ["name"]
    open_map(page, server, f"{SENSES}&limit=2000")
    expect(page.get_by_label("Rename mine")).to_be_visible()


def test_own_lines_and_upload_outlast_other_pages_and_export_safely(page, server):
    def go(name):
        page.get_by_role("link", name=name).click()
        expect(page.locator("h1")).to_contain_text(name)
        settle(page)

    page.goto(f"{server.url}/explore?view=Around+a+blank&corpus=Your+own&projection=PCA")
    upload(page, "mine.txt", b"=1+1 said the bank. We sat on the shore.")
    own = "We sat on the ___ of the river.\nno blank here"
    page.get_by_label("one a line").fill(own)
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text('"no blank here" has no blank')).to_be_visible()
    expect(page.locator(".card")).to_have_count(1)
    page.locator(f"{LINES}:has-text('typed')").click()
    expect(page.locator(".st-key-side")).to_contain_text(re.compile(r"Nearest words.*edge 0\.\d\d"))

    button(page, "Clear").click()
    assert "'=1+1 said the" in [line["left"] for line in table(download(page, "Download lines"))]
    assert "'=1+1 said the [bank]." in [
        row["point"] for row in table(exported(page, "Points (CSV)"))
    ]
    assert not page.get_by_test_id("stDataFrame").count()  # whose own CSV would not be defused
    packed = exported(page, "Vectors for the Embedding Projector (TSV)")
    assert b"\n=1+1 said the [bank].\t" in zipfile.ZipFile(io.BytesIO(packed)).read("metadata.tsv")
    assert b'"showSendToCloud": false' in exported(page, "Figure (stand-alone HTML)")

    page.get_by_text("Senses of a word", exact=True).click()
    expect(page.get_by_text("too rare here")).to_be_visible()
    go("Fill")
    page.get_by_label("Sentence", exact=True).fill("I like ___.")
    page.wait_for_url(re.compile("like"))
    go("Explore")
    page.get_by_text("Around a blank", exact=True).click()
    expect(page.get_by_label("one a line")).to_have_value(own)
    expect(page.locator(f"{LINES} .note", has_text="mine").first).to_be_visible()


def test_link_to_the_baseline_in_3d_gets_its_umap_and_keeps_its_rotation(
    webgl_page, server, bundled
):
    page = webgl_page
    point_set = points.redrawn(explore.neighbourhood(bundled, ["river"]), bundled.baseline())
    open_map(page, server, "view=Words&words=river&awe=true&dimensions=3&projection=PCA")
    flat = explore.project(point_set.features, explore.Layout("pca", 3))
    drawn = chart(page, "chart.data[0].x")
    assert max(abs(abs(flat.points[:, 0]) - [abs(x) for x in drawn])) < 1e-3

    button(page, "Map( expand_more)?").click()
    page.get_by_text("UMAP", exact=True).click()
    page.keyboard.press("Escape")
    page.get_by_text("UMAP of").wait_for(timeout=240_000)
    wait_for_chart(page, f"chart.data[0].x[0] != {drawn[0]}")
    settle(page)
    expect(page.locator(CHART)).to_have_count(1)
    start = turned = turn(page, 0.02)
    for _ in range(20):  # how far a drag turns depends on the frame rate
        if math.dist(turned, start) <= 1:
            turned = turn(page, 0.1)
    assert math.dist(turned, start) > 1
    corner = page.locator(CHART).bounding_box()
    page.mouse.click(corner["x"] + 5, corner["y"] + corner["height"] - 5)  # which turns nothing
    settle(page)
    page.locator(".card button").click()
    expect_bright(page, len(point_set.items))
    enter(page, "Search", "river")
    expect_bright(page, 1)
    settle(page)
    after = turn(page, 0.02)
    assert math.dist(after, turned) < math.dist(after, start)
