"""The app as a visitor meets it. Each test also fails on any error in the console or the log."""

import csv
import io
import re

import pytest
from conftest import grammar_text
from playwright.sync_api import expect

from benchmarks import driver
from benchmarks.driver import click_point, enter, settle
from c2v import explore, samples, scenes

expect.set_options(timeout=60_000)
POINTS = ".scatterlayer .point"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with driver.serve(tmp_path_factory.mktemp("served")) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    with driver.chromium() as running:
        yield running


@pytest.fixture
def page(browser, server):
    page, faults = browser.new_page(viewport={"width": 1280, "height": 1100}), []
    page.set_default_timeout(60_000)

    def note(message):
        # On a link to a page, Streamlit first tries that page as the server's root, and gets 404.
        if message.type in ("error", "warning") and "/_stcore/" not in message.location["url"]:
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
    assert not re.search("Traceback|Warning|Error", server.log.read_text())


def button(page, name):
    return page.get_by_role("button", name=re.compile(rf"(^|\s){name}$"))


def download(page, name):
    with page.expect_download() as event:
        button(page, re.escape(name)).click()
    return event.value.path().read_bytes()


def upload(page, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)


def test_cold_link_opens_its_page_with_the_navigation(page, server):
    page.goto(f"{server.url}/models")
    expect(page.get_by_role("cell", name="Senseval-3, nearest context")).to_be_visible()
    expect(page.locator('img[src^="data:image/svg"]').last).to_be_visible()
    page.get_by_role("link", name="Fill").click()
    expect(page.locator("span.answer")).to_be_visible()


def test_fill_answers_in_the_sentence_and_clicks_move_the_blank(page, server, bundled):
    page.goto(server.url)
    best = bundled.fill("She poured the [] into a glass.")[0].words[0]
    expect(page.locator("span.answer")).to_have_text(best)
    page.get_by_role("button", name="into", exact=True).click()
    moved, box = f"She poured the {best} [] a glass.", page.get_by_label("Sentence", exact=True)
    expect(box).to_have_value(moved)
    page.wait_for_url(re.compile("q="))
    page.reload()
    expect(box).to_have_value(moved)
    settle(page)
    click_point(page, ".barlayer .point", 0)
    expect(box).to_have_value(bundled.fill(moved)[0].sentence)
    expect(page.get_by_text("This has no blank")).to_be_visible()


def test_markup_shows_as_typed_and_the_sentence_carries_over(page, server):
    page.goto(server.url)
    typed = "**a** <b>qzxv</b> :smile: $x$ www.a.org []."
    enter(page, "Sentence", typed.replace("[]", "["))
    expect(
        page.get_by_role("status").or_(page.get_by_role("alert")).filter(has_text="unmatched")
    ).to_contain_text(typed.replace("[]", "["))
    enter(page, "Sentence", typed)
    expect(page.locator("p.large")).to_contain_text(typed[:-3])
    expect(page.locator("span.unknown", has_text="qzxv")).to_be_visible()
    settle(page)
    for name, label in (("Score", "Sentence with one blank"), ("Explore", "one a line")):
        page.get_by_role("link", name=name).click()
        expect(page.get_by_label(label)).to_have_value(typed)


def test_proofreading_offers_a_better_word_on_a_click(page, server):
    page.goto(f"{server.url}/score?task=Proofread")
    expect(page.get_by_text("Did you mean weather?")).to_be_visible()
    page.get_by_role("button", name="beach", exact=True).click()
    expect(page.get_by_text("In place of beach")).to_be_visible()


def test_batch_reports_a_bad_row_and_exports_no_formula(page, server):
    page.goto(f"{server.url}/score?task=Batch")
    upload(page, "q.csv", b"Sentence;Choices;Answer\n=I drink [].;tea, of;tea\nno blank;a, b;a\n")
    expect(page.get_by_text("Row 3:")).to_be_visible()
    settle(page)
    first, second = csv.DictReader(io.StringIO(download(page, "Results").decode("utf-8-sig")))
    assert (first["sentence"], first["best"]) == ("'=I drink [].", "tea")
    assert "no blank" in second["problem"]


@pytest.mark.parametrize(
    ("query", "build"),
    [
        (
            "around=We+sat+on+the+[]+of+the+river.",
            lambda m: explore.around(
                m, ["We sat on the [] of the river."], explore.Index.build(m, samples.everyday())
            ),
        ),
        (
            "view=Senses+of+a+word&clusters=1",
            lambda m: explore.uses_of(m, "bank", samples.everyday()),
        ),
        ("view=Words&words=river", lambda m: explore.neighbourhood(m, ["river"])),
    ],
    ids=["around", "senses", "words"],
)
def test_click_on_a_map_shows_the_engines_neighbours(page, server, bundled, query, build):
    page.goto(f"{server.url}/explore?{query}")
    page.get_by_text("UMAP of").wait_for(timeout=240_000)
    settle(page)
    scene = build(bundled)
    expect(page.locator(POINTS)).to_have_count(len(scene.items))
    click_point(page, POINTS, 3)  # with one colour, points are drawn in the scene's order
    lines = [f"{c:.2f} {scenes.text_of(scene.items[i])}" for i, c in scene.neighbours(3, 8)]
    expect(page.get_by_test_id("stText")).to_have_text(" ".join(lines))


def test_lasso_labels_a_region_and_a_dropped_sentence_moves_no_point(page, server):
    def exported():
        button(page, "Export( expand_more)?").click()
        content = download(page, "Points (CSV)")
        page.keyboard.press("Escape")
        return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))

    page.goto(f"{server.url}/explore?view=Senses+of+a+word")
    page.get_by_text("UMAP of").wait_for(timeout=240_000)
    before = exported()
    page.get_by_text("Lasso", exact=True).click()
    page.locator(".cursor-crosshair").first.wait_for()
    box = page.locator(".nsewdrag").bounding_box()
    for step, (x, y) in enumerate([(0.01, 0.01), (0.5, 0.01), (0.5, 0.99), (0.01, 0.99)]):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=4)
        if not step:
            page.mouse.down()
    page.mouse.up()
    enter(page, "Name the sense of these uses", "left")
    expect(page.locator(".legendtext", has_text="left")).to_be_visible()
    enter(page, "Drop in a sentence with one slot", "He rowed to the [bank].")
    expect(page.get_by_text("from its nearest labelled use")).to_be_visible()
    settle(page)
    after = exported()
    assert [(row["x"], row["y"]) for row in after] == [(row["x"], row["y"]) for row in before]
    assert 0 < sum(row["by label"] == "left" for row in after) < len(after)


def test_training_shows_live_outlasts_a_reload_and_gives_a_model(page, server):
    page.goto(f"{server.url}/train?way=Upload")
    upload(page, "grammar.txt", grammar_text(20_000).encode())
    expect(page.get_by_text("100,000", exact=True)).to_be_visible()
    enter(page, "Name", "lesson")
    settle(page)
    button(page, "Start training").click()
    curve = page.locator(".st-key-training .point")
    curve.first.wait_for()
    page.reload()
    expect(page.get_by_text("Running")).to_be_visible()
    curve.first.wait_for()
    curve.nth(curve.count() + 2).wait_for()
    expect(page.get_by_text("The best checkpoint so far")).to_be_visible()
    button(page, "Stop").click()
    expect(button(page, "Resume")).to_be_visible()
    content = download(page, "Download")
    button(page, "Use it").click()
    expect(page.locator("span.answer")).to_be_visible()
    enter(page, "Sentence", "blue red [] fox.")
    expect(page.locator("span.answer")).to_have_text("bluefox")

    page.get_by_role("link", name="Models").click()
    page.get_by_role("button", name="Add a model").click()
    upload(page, "copy.zip", content)
    expect(page.get_by_label("Name", exact=True)).to_have_value("copy")
    button(page, "Add").click()
    expect(page.get_by_text("Settings and text of copy")).to_be_visible()

    page.goto(f"{server.url}/train?show=Runs")
    button(page, "Delete").click()
    button(page, "Yes, delete it").click()
    expect(page.get_by_text("There are no runs yet")).to_be_visible()
