"""What a visitor types and chooses is kept: through redraws, reloads, Back and other pages."""

import json
import shutil
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect
from slow_line import SlowLine
from visiting import address, button, choose, labelled, messages, text_in, visit

from benchmarks import driver
from benchmarks.driver import settle
from c2v.ui import chosen
from c2v.ui.fill import examples

TYPED = "I drink [] every morning."


def open_fill(page, server, query=""):
    page.goto(f"{server.url}/?{query}")
    page.locator(".answer").wait_for(timeout=300_000)  # the server may be cold
    settle(page)
    return page.get_by_label("Sentence", exact=True)


def go(page, name):
    page.get_by_test_id("stTopNavLink").get_by_text(name).click()
    expect(page.locator("h1")).to_contain_text(name)
    settle(page)


def expect_address(page, path, **choices):
    def is_right(url):
        parts = urlsplit(url)
        return (parts.path, dict(parse_qsl(parts.query))) == (path, choices)

    for _ in range(600):
        if is_right(page.evaluate("location.href")):
            return
        page.wait_for_timeout(100)
    raise AssertionError(f"The address is {page.url}")


def expect_model(page, name):
    expect(page.get_by_role("combobox", name="Model")).to_have_value(name)


@pytest.fixture
def twin(server):
    """A second model on the server."""
    folder = server.log.parent / "models" / "twin"
    shutil.copytree(driver.ROOT / "checkpoints" / "c2v-base", folder)
    yield
    shutil.rmtree(folder)


@pytest.mark.parametrize("gap", [0, 40, 130])
def test_typing_with_a_send_after_every_key_loses_none(page, server, bundled, gap):
    box = open_fill(page, server)
    box.select_text()
    page.keyboard.type(TYPED, delay=gap)
    expect(page.locator("figure p")).to_have_text(bundled.fill(TYPED)[0].sentence)
    settle(page)
    expect(box).to_have_value(TYPED)
    expect(box).to_be_focused()


def test_keys_wait_for_the_answer_on_its_way_and_then_only_the_newest_text_goes(page, server):
    line = SlowLine(page)
    page.clock.install()
    box = open_fill(page, server)
    box.press("End")
    page.evaluate(SPY_ON_SENDING)
    with line.stalled():
        page.clock.pause_at(page.evaluate("Date.now() / 1000 + 60"))  # so the typing never rests
        for key in " Then":
            page.keyboard.type(key)
            page.clock.run_for(50)
        line.wait_for(b"visit_typing")
        assert page.evaluate("sent.length") == 1
    page.clock.resume()
    expect(page.locator("figure p")).to_contain_text("Then")
    assert all("glass. Then" in message for message in page.evaluate("sent")[1:])


SPY_ON_SENDING = """() => {
  window.sent = [];
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (bytes) {
    const text = new TextDecoder().decode(bytes);
    if (text.includes("isTyping")) sent.push(text);
    send.call(this, bytes);
  };
}"""


def test_late_answer_to_a_text_or_a_click_leaves_later_typing_alone(page, server):
    line = SlowLine(page)
    box = open_fill(page, server)
    with line.stalled():
        box.fill("I drink [] ever")
        line.wait_for(b"I drink [] ever")
        page.get_by_text("A fact", exact=True).click()
        line.wait_for(b"The capital of France")
        box.press("End")
        page.keyboard.type("y mor")
    page.keyboard.type("ning.")
    expect(page.locator("figure p")).to_contain_text("every morning.")
    settle(page)
    expect(box).to_have_value(TYPED)
    expect_address(page, "/", q=TYPED)


def test_click_on_an_example_counts_once_however_late_its_answer(page, server):
    line = SlowLine(page)
    box = open_fill(page, server)
    with line.stalled():
        page.get_by_text("A fact", exact=True).click()
        line.wait_for(b"The capital of France")
        box.fill(TYPED)
        line.wait_for(b'"heard": 1')  # the text has arrived, and the click is still unanswered
    expect(page.locator("figure p")).to_contain_text("every morning.")
    settle(page)
    expect(box).to_have_value(TYPED)


def test_input_method_is_neither_sent_nor_disturbed_while_it_composes(page, server):
    line = SlowLine(page)
    box = open_fill(page, server)
    keyboard = page.context.new_cdp_session(page)

    def compose(text):
        caret = {"selectionStart": len(text), "selectionEnd": len(text)}
        keyboard.send("Input.imeSetComposition", {"text": text} | caret)

    with line.stalled():
        box.fill("我想吃[]")
        line.wait_for(json.dumps("我想吃[]").encode())
        compose("ping")
    settle(page)
    expect(box).to_have_value("我想吃[]ping")
    expect_address(page, "/", q="我想吃[]")
    compose("pingguo")
    keyboard.send("Input.insertText", {"text": "苹果"})
    expect_address(page, "/", q="我想吃[]苹果")
    expect(box).to_have_value("我想吃[]苹果")


def test_check_it_reads_what_was_typed_just_before(page, server):
    line = SlowLine(page)
    page.goto(f"{server.url}/score?task=Proofread&prose=The whether was warm.")
    page.get_by_role("button", name="Edit, or paste your own").click(timeout=300_000)
    expect(page.locator("textarea")).to_have_value("The whether was warm.")
    settle(page)
    with line.stalled():
        page.locator("textarea").fill("We walked home.")
        button(page, "Check it").click()
    expect(page.get_by_text("Nothing in this text looks wrong")).to_be_visible()
    expect(page.get_by_role("button", name="walked")).to_be_visible()


def test_sentence_and_model_outlast_pages_reloads_and_back(page, server, twin):
    open_fill(page, server, "model=twin")
    go(page, "How it works")  # after a single run of the page
    expect_model(page, "twin")
    page.go_back()
    expect(page.locator("h1")).to_contain_text("Fill")
    settle(page)
    entries = page.evaluate("history.length")
    page.get_by_text("Side by side", exact=True).click()
    expect_address(page, "/", model="twin", versus="true")
    page.get_by_label("Sentence", exact=True).fill(TYPED)
    go(page, "Score")  # with no pause for the text to be sent in
    expect_address(page, "/score", model="twin", versus="true", text=TYPED)
    page.reload()
    expect(page.get_by_label("Sentence with one blank")).to_have_value(TYPED)
    go(page, "Models")
    page.reload()
    expect(page.get_by_text("twin In use")).to_be_visible()
    go(page, "How it works")
    expect_model(page, "twin")
    expect(page.get_by_label("Sentence", exact=True)).to_have_value(TYPED)
    assert page.evaluate("history.length") == entries + 2  # one for each page, less the one undone

    page.get_by_label("Sentence", exact=True).fill("We [] home.")
    expect_address(page, "/how", model="twin", sentence="We [] home.")
    page.evaluate("history.go(-3)")
    expect(page.locator("h1")).to_contain_text("Fill")
    expect(page.get_by_label("Sentence", exact=True)).to_have_value(TYPED)
    expect(page.get_by_text("word2vec average", exact=True)).to_be_visible()
    expect_address(page, "/", model="twin", versus="true", q=TYPED)


def test_back_undoes_what_a_button_chose(page, server, twin):
    box = open_fill(page, server)
    go(page, "Models")
    button(page, "Use it").last.click()
    expect_model(page, "twin")
    expect_address(page, "/", model="twin")
    box.fill(TYPED)
    expect_address(page, "/", model="twin", q=TYPED)
    page.evaluate("history.go(-2)")  # to the same page, with an empty address
    expect_model(page, "c2v-base")
    expect(box).to_have_value(examples.OPENING)
    expect_address(page, "/")


def test_link_after_a_kept_answer_draws_that_words_slot(page, server, bundled):
    box = open_fill(page, server)
    page.locator(".st-key-own_answers .label").nth(1).click()
    kept = bundled.fill(examples.OPENING)[1]
    expect(box).to_have_value(kept.sentence)
    settle(page)
    page.get_by_test_id("stPageLink").click()
    expect(page.locator(".reader.left .token")).to_have_text(["start", "She", "poured", "the"])
    expect(box).to_have_value(examples.OPENING)
    expect(page.get_by_text("What you see is for")).to_have_count(0)


def test_text_and_view_outlast_a_server_that_has_forgotten_the_visitor(browser, server):
    long_text = "We walked home in the rain. " * 80  # too long for the address
    with browser.new_page() as page:
        page.set_default_timeout(60_000)
        page.add_init_script(FORGETFUL_SOCKET)
        page.goto(f"{server.url}/score?task=Proofread")
        page.get_by_role("button", name="Edit, or paste your own").click(timeout=300_000)
        page.locator("textarea").fill(long_text)
        button(page, "Check it").click()
        expect(page.get_by_text("Nothing in this text looks wrong")).to_be_visible()
        settle(page)
        with page.expect_websocket():
            page.evaluate("lastSocket.close()")
        page.wait_for_selector("[data-test-connection-state=CONNECTED]")
        page.get_by_role("radio", name="Substitutes").click()  # the new session's first run
        expect(page.locator(".answer")).to_be_visible()
        expect_address(page, "/score", task="Substitutes")
        settle(page)
        page.get_by_role("radio", name="Proofread").click()
        expect(page.get_by_text("Nothing in this text looks wrong")).to_be_visible()
        page.get_by_role("button", name="Edit, or paste your own").click()
        expect(page.locator("textarea")).to_have_value(long_text)


# A browser names its last session as a third subprotocol. Without it, the server starts a new one.
FORGETFUL_SOCKET = """window.WebSocket = class extends WebSocket {
  constructor(url, protocols) {
    super(url, protocols.slice(0, 2));
    window.lastSocket = this;
  }
}"""


@pytest.mark.parametrize("nonsense", ["", "-1", "1e999", "NaN", "[[]]", "null", "{", "9" * 5000])
def test_link_with_nonsense_opens_on_the_defaults(nonsense):
    keys = ("mode", "top", "telling", "method", "window")
    app = visit("fill", versus=True, **dict.fromkeys(keys, nonsense))
    assert [slider.value for slider in app.slider] == [8, 0] and not app.warning


def test_address_holds_the_view_on_the_screen_and_no_essay():
    app = visit("score", q=TYPED, candidates="tea, of", by="cosine")
    assert address(app) == {"text": TYPED, "candidates": "tea, of", "by": "cosine"}
    choose(app, task="Proofread", prose="My private essay.")
    assert address(app) == {"text": TYPED, "task": "Proofread"}
    long_text = "It rained. " * chosen.MAX_LINKED_CHARACTERS
    assert "prose" not in address(choose(app, prose=long_text))
    assert text_in(choose(app, task="Candidates"), "candidates") == "tea, of"
    labelled(choose(app, task="Proofread").button, "Edit, or paste your own").click().run()
    assert text_in(app, "prose") == long_text


def test_long_sentence_is_in_neither_the_address_nor_a_link():
    app = visit("fill", q="It rained all day, " * 20 + "so we stayed at ___.")
    assert not address(app) and not app.get("page_link")[0].proto.query_string


def test_note_on_a_deleted_model_outlasts_typing_and_goes_with_a_click():
    app = visit("fill", model="lost")
    for is_typing in (True, False):
        assert "has been deleted" in messages(choose(app, is_typing=is_typing, q=TYPED))
    assert not messages(labelled(app.button, "A fact").click().run())


def test_component_never_draws_older_data_over_newer(page):
    def answers(app):
        parts = (part.proto for part in app.get("bidi_component"))
        return next(proto for proto in parts if proto.id.endswith("-own_answers"))

    app = visit("fill")
    older = answers(app)
    assert answers(app.run()).json == older.json  # so that nothing is drawn again for nothing
    newer = answers(choose(app, q="She shook ___ head."))
    draw_each = """async ([script, ...drawn]) => {
      const file = new Blob([script], { type: "text/javascript" });
      const { default: draw } = await import(URL.createObjectURL(file));
      for (const json of drawn) draw({ data: JSON.parse(json), parentElement: document.body });
    }"""
    page.evaluate(draw_each, [newer.js_content, older.json, newer.json, older.json])
    rows = json.loads(newer.json)[0]["rows"]
    expect(page.locator(".label")).to_have_text([row["label"] for row in rows])
