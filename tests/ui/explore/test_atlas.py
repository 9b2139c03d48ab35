"""The atlas: its script alone, and then in a browser."""

import itertools
import json
import re
import time

import pytest
from playwright.sync_api import expect
from toys import train_small
from visiting import BAD_TEXTS, address, button, captions, choose, drawn, messages, text_in, visit

from benchmarks.driver import enter, faint_text, settle
from c2v.explore import projection
from c2v.explore.umap_process import UmapProcess
from c2v.ui import background

START = background.Job.start
# Keeps the box of each text on the canvas, as `written`.
SPY = """{
  const pen = CanvasRenderingContext2D.prototype;
  const { scale, fillText } = pen;
  pen.scale = function (...given) { window.written = []; scale.apply(this, given); };
  pen.fillText = function (text, x, y) {
    const { width } = this.measureText(text);
    window.written?.push({ text, x, y, width, size: +this.font.match(/([\\d.]+)px/)[1] });
    fillText.call(this, text, x, y);
  };
}"""


def words_of(app):
    return json.loads(drawn(app, "atlas")["ground"])["words"]


def lit(app):
    words = words_of(app)
    last_steps = (one["steps"][-1:] for one in drawn(app, "lights")["sentences"])
    return [[words[row] for step in last for row, _ in step["lit"]] for last in last_steps]


def test_explore_opens_on_the_drinks_and_the_trades_with_nothing_to_wait_for():
    app = visit("explore")
    drinks, trades, none = lit(app)
    assert len({"wine", "water", "milk", "juice", "beer"} & set(drinks[:15])) >= 3
    assert len({"teacher", "lawyer", "waiter", "nurse", "driver", "writer"} & set(trades[:30])) >= 2
    assert not none and not app.get("progress") and not messages(app)


def test_bad_sentence_is_explained_and_keeps_the_last_lights():
    app = visit("explore")
    first = lit(app)[0]
    said = ["has no blank", "unmatched [", "too many blanks", "the limit is 1,000", "has 2 slots"]
    for text, phrase in zip([*BAD_TEXTS[1:3], *BAD_TEXTS[5:]], said, strict=True):
        choose(app, q=text)
        assert phrase in captions(app) and lit(app)[0] == first, text
    assert lit(choose(app, q="", green="We [] home."))[0] == [] and lit(app)[2]


def test_atlas_leaves_the_second_sentence_of_fill_alone():
    app = visit("fill", mode="Compare two", second="The [] barked.")
    app.query_params = {}
    app.switch_page("pages/explore.py").run()
    assert "barked" not in str(drawn(app, "lights")["sentences"])


def test_search_explains_a_word_that_is_unknown_or_too_rare(bundled):
    app = visit("explore", find="wnie")
    assert "does not know" in messages(app) and not drawn(app, "lights")["found"]
    shown = {word.lower() for word in words_of(app)}
    choose(app, find=next(w for w in bundled.vocab.ids if w.isalpha() and w not in shown))
    assert "not on the atlas" in captions(app) and not messages(app)


@pytest.mark.parametrize(
    ("link", "box", "text"),
    [
        ({"view": "Words", "words": "tea, cup"}, "words", "tea, cup"),
        ({"around": "A [] sang.", "corpus": "Everyday sentences"}, "around", "A [] sang."),
    ],
)
def test_released_links_open_their_maps(link, box, text):
    app = visit("explore", **link)
    assert text_in(app, box) == text and drawn(app, "map_link") and not drawn(app, "atlas")
    assert link.items() <= address(app).items()


def test_own_model_shows_progress_and_then_its_atlas_in_its_language(tmp_path, monkeypatch):
    people, foods = ("我", "他", "老师", "学生"), ("苹果", "米饭", "面包")
    text = "".join(f"{who}今天想吃{what}。\n" for who in people for what in foods)
    (tmp_path / "chinese.txt").write_text(text * 40, "utf-8")
    train_small(tmp_path / "chinese.txt", "chinese", max_tokens=3000)
    monkeypatch.setattr(UmapProcess, "fit", lambda self, rows, layout: projection.pca(rows, 2))
    app = visit("explore", model="chinese")
    assert app.get("progress") and not drawn(app, "atlas")
    monkeypatch.setattr(background.Job, "start", START)
    while app.run().get("progress"):
        time.sleep(0.05)
    assert "米饭" in words_of(app) and lit(app)[0] and not messages(app)


def open_atlas(page, server):
    page.add_init_script(SPY)
    page.goto(f"{server.url}/explore")
    name_of(page, "wine")
    settle(page)


def name_of(page, text):
    """Wait until the map stands still with this name on it, and return where that is."""
    still = """async (text) => {
      const find = () => window.written?.find((one) => one.text === text);
      for (;;) {
        const before = find();
        for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame);
        if (before && before.x === find()?.x && before.y === find().y) return before;
      }
    }"""
    page.wait_for_function("text => window.written?.some(one => one.text === text)", arg=text)
    found = page.evaluate(still, text)
    return {"x": found["x"], "y": found["y"]}


def test_typing_replay_search_click_and_the_ways_out(page, server, bundled):
    open_atlas(page, server)
    page.get_by_label("Sentence in green").press_sequentially("They [] across the <b>river.")
    caption = page.locator("figcaption p").nth(2)
    expect(caption).to_have_text(re.compile(r"they ___ across the .*b.*river\.", re.I))
    page.get_by_label("Replay").fill("2")
    expect(caption).to_have_text("they ___ across …")

    canvas = page.locator("canvas")
    size = canvas.bounding_box()
    enter(page, "Find a word", "violin")
    middle = {"x": size["width"] / 2, "y": size["height"] / 2}
    assert name_of(page, "violin") == pytest.approx(middle, abs=12)
    expect(caption).to_have_text("they ___ across …")

    beside = page.evaluate("written.findLast(one => Math.abs(one.x - 300) < 200 && one.y > 50)")
    canvas.click(position={"x": beside["x"], "y": beside["y"]})
    expect(page.get_by_label("Find a word")).to_have_value(beside["text"])
    (nearest,) = bundled.similar(beside["text"], 1)
    named = f"{bundled.codec.spelt(nearest.word)} {nearest.cosine:.2f}"
    expect(page.locator(".st-key-picks-near button").first).to_have_text(named)

    button(page, "Map its neighbourhood").click()
    expect(page.locator(".card .name")).to_have_text([beside["text"]])
    button(page, "Back to the atlas").click()
    page.locator(".st-key-orange_around button:visible").click()
    expect(page.get_by_label("one a line")).to_have_value("He works as a ___.")


def test_names_keep_their_size_and_never_overlap_and_words_appear_on_zooming(page, server):
    open_atlas(page, server)
    seen = []
    for _ in range(5):
        written = page.evaluate("written")
        assert min(one["size"] for one in written) >= 12
        for one, other in itertools.combinations(written, 2):
            is_beside = abs(one["x"] - other["x"]) >= (one["width"] + other["width"]) / 2
            assert is_beside or abs(one["y"] - other["y"]) >= 13, (one, other)
        seen.append({one["text"] for one in written})
        page.locator("canvas").hover(position={"x": 350, "y": 250})
        page.evaluate("written = null")
        page.mouse.wheel(0, -280)
        page.wait_for_function("written?.length")
    assert len(seen[0]) > 60 and len(seen[3] - seen[0]) > 60


def test_fingers_drag_pinch_and_tap_on_a_dark_phone(browser, server):
    phone = {"viewport": {"width": 390, "height": 1100}, "has_touch": True, "color_scheme": "dark"}
    with browser.new_context(**phone) as context:
        page = context.new_page()
        page.set_default_timeout(60_000)
        open_atlas(page, server)
        assert not faint_text(page)
        enter(page, "Find a word", "violin")
        settle(page)
        canvas = page.locator("canvas")
        canvas.scroll_into_view_if_needed()
        start, box = name_of(page, "violin"), canvas.bounding_box()
        screen = context.new_cdp_session(page)

        def slide(*moments):
            for kind, places in zip(("Start", "Move", "End"), (*moments, []), strict=True):
                points = [{"x": box["x"] + x, "y": box["y"] + y} for x, y in places]
                event = {"type": f"touch{kind}", "touchPoints": points}
                screen.send("Input.dispatchTouchEvent", event)

        slide([(100, 100)], [(60, 130)])
        dragged = name_of(page, "violin")
        assert dragged == pytest.approx({"x": start["x"] - 40, "y": start["y"] + 30}, abs=2)
        slide([(100, 100), (150, 100)], [(100, 100), (175, 100)])
        assert name_of(page, "violin")["x"] - 100 == pytest.approx(1.5 * (dragged["x"] - 100), 0.05)
        expect(page.get_by_label("Find a word")).to_have_value("violin")
        other = page.evaluate("written.findLast(one => one.x < 280 && one.y > 20)")
        canvas.tap(position={"x": other["x"], "y": other["y"]})
        expect(page.get_by_label("Find a word")).to_have_value(other["text"])
