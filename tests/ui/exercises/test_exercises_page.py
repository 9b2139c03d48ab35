import io

import docx
from playwright.sync_api import expect
from toys import ROOT
from visiting import button, choose, download, drawn, messages, unfold, upload, visit

from benchmarks.driver import faint_text, settle
from c2v.exercises import quiz
from c2v.ui.exercises.request import EXAMPLE

TEXT = "We missed the last bus, so we had to walk home. Please close the door behind you."
LONG = " ".join([TEXT, *["Yes, yes."] * 250])  # too long for an address


def gaps_in(app):
    return [p["text"] for p in drawn(app, "exercise_words")["pieces"] if p["kind"] == "answer"]


def questions(page):
    settle(page)
    paper = quiz.load("sheet.csv", download(page, "CSV"))
    return {question.answer: question.choices for question in paper.questions}


def word(page, name):
    return page.locator(".st-key-exercise_words").get_by_role("button", name=name, exact=True)


def options(page):
    return page.get_by_role("combobox", name="Gap 1, option")


def type_option(box, text):
    box.click()
    box.fill(text)
    box.press("Enter")


def test_page_opens_on_a_finished_sheet_of_each_kind():
    for kind in ("Vocabulary", "Grammar", "Word bank"):
        app = visit("exercises", kind=kind)
        assert len(gaps_in(app)) == 6 and not messages(app)


def test_page_says_when_the_text_has_too_few_gaps_or_no_words():
    app = visit("exercises", passage=TEXT, gaps=9)
    assert "of the 9 that you asked for" in messages(app) and len(gaps_in(app)) <= 2
    assert "has no words" in messages(choose(app, passage=" ... "))


def test_own_words_are_gapped_and_a_missing_one_is_named():
    app = visit("exercises", passage=TEXT, own_words="door, miss, *zebra*")
    assert gaps_in(app) == ["1\xa0missed", "2\xa0door"]
    assert '"*zebra*"' in messages(app)


def test_edits_change_nothing_else_and_outlast_a_page_a_reload_and_a_setting(page, server):
    page.goto(f"{server.url}/exercises?own_words=close")
    unfold(page, "Upload a document")
    upload(page, "story.txt", LONG.encode())
    expect(word(page, "1 close")).to_be_visible()
    before = questions(page)["close"]
    first, second, third = (choice for choice in before if choice != "close")

    type_option(options(page).first, "shut")
    expect(page.get_by_text('("shut") may also fit')).to_be_visible()
    swapped = ["shut" if choice == first else choice for choice in before]
    assert questions(page) == {"close": swapped}

    page.get_by_role("button", name="Clear value").last.click()
    expect(page.get_by_placeholder("Add an option").last).to_have_value("")
    swapped.remove(third)
    assert questions(page) == {"close": swapped}

    type_option(options(page).last, second.upper())
    expect(page.get_by_text("choices already").first).to_be_visible()

    word(page, "bus").click()
    expect(word(page, "2 close")).to_be_visible()
    edited = questions(page)
    assert edited["close"] == swapped and len(edited["bus"]) == 4

    page.get_by_role("link", name="Score").click()
    expect(page.get_by_role("heading", name="Score words")).to_be_visible()
    page.reload()
    page.get_by_role("link", name="Exercises").click()
    expect(word(page, "1 bus")).to_be_visible()
    settle(page)
    page.reload()
    expect(word(page, "1 bus")).to_be_visible()
    assert questions(page) == edited

    page.get_by_text("Hard", exact=True).click()
    assert questions(page) == edited
    word(page, "1 bus").click()
    expect(word(page, "1 close")).to_be_visible()
    assert questions(page) == {"close": swapped}

    button(page, "Undo all my edits").click()
    button(page, "Yes, delete it").click()
    expect(page.get_by_text("may also fit")).to_have_count(0)


def test_released_edits_load(page, server):
    released = (ROOT / "tests/fixtures/browser-worksheet.json").read_text(encoding="utf-8")
    page.goto(f"{server.url}/models")
    page.evaluate("kept => (sessionStorage['c2v-exercise'] = kept)", released)
    page.goto(f"{server.url}/exercises")
    expect(word(page, "1 bus")).to_be_visible()
    assert questions(page) == {
        "bus": ["van", "card", "bus", "hall"],
        "close": ["paint", "give", "close", "add"],
    }


def test_sheet_can_be_tried_and_taken_away(page, server):
    page.goto(f"{server.url}/exercises")
    expect(options(page).first).to_be_visible()
    answers = list(questions(page))
    assert not faint_text(page)
    document = docx.Document(io.BytesIO(download(page, "Word")))
    assert EXAMPLE[:12] in "".join(paragraph.text for paragraph in document.paragraphs)
    assert f"={answers[0]}" in download(page, "Moodle GIFT").decode()
    assert b"<select>" in download(page, "Web page")

    page.get_by_text("Try it", exact=True).click()
    frame = page.frame_locator("iframe")
    frame.locator("select").first.select_option(answers[0])
    frame.get_by_role("button", name="Check").click()
    expect(frame.get_by_role("status")).to_have_text("1 of 6 right")
