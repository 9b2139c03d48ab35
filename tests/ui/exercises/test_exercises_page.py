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
    return page.get_by_role("combobox", name="Gap 1, option", disabled=False)


def type_option(box, text):
    box.click()
    box.fill(text)
    box.press("Enter")


def test_page_opens_on_a_finished_sheet_of_each_kind():
    for kind in ("Vocabulary", "Grammar", "Word bank", "Mixed"):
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

    type_option(options(page).last, "")
    swapped.remove(third)
    assert questions(page) == {"close": swapped}

    type_option(options(page).last, second.upper())
    assert "choices already" in options(page).last.evaluate("box => box.validationMessage")
    type_option(options(page).last, "")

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


def retype(page, label, text):
    page.get_by_label(label).fill(text)
    page.get_by_label(label).blur()
    settle(page)


def test_options_typed_with_tab_hold_while_their_sentence_changes(page, server):
    page.goto(f"{server.url}/exercises?own_words=close")
    retype(page, "Your text", TEXT)
    expect(word(page, "1 close")).to_be_visible()
    options(page).first.click()
    for typed in ("sing", "eat", "swim"):
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.type(typed)
        page.keyboard.press("Tab")
    typed = {"close", "sing", "eat", "swim"}
    expect(options(page).last).to_have_value("swim")
    assert set(questions(page)["close"]) == typed

    retype(page, "Your text", TEXT.replace("Please close the", "Always close the front"))
    retype(page, "Your own words", "close, door")  # a listed word in an edited sentence
    expect(word(page, "2 door")).to_be_visible()
    assert set(questions(page)["close"]) == typed

    retype(page, "Your text", TEXT.replace("close", "lock"))
    expect(page.get_by_text('Edited, but not in this text: "close"')).to_be_visible()
    retype(page, "Your text", TEXT)
    expect(word(page, "1 close")).to_be_visible()
    assert set(questions(page)["close"]) == typed


def test_count_follows_the_clicks_and_says_when_the_edits_exceed_it(page, server):
    page.goto(f"{server.url}/exercises?gaps=2")
    count = page.get_by_role("spinbutton")
    expect(options(page).first).to_be_visible()
    before = questions(page)
    first = next(iter(before))
    for number, added in enumerate(["spring", "summer"], 3):
        word(page, added).click()
        expect(count).to_have_value(str(number))
    assert before.items() <= questions(page).items()
    word(page, f"2 {first}").click()
    expect(count).to_have_value("3")
    assert questions(page).keys() == before.keys() - {first} | {"spring", "summer"}

    count.fill("1")
    count.press("Enter")
    expect(page.get_by_text("and asked for 1. All stay")).to_be_visible()
    assert questions(page).keys() >= {"spring", "summer"}


def test_sentence_that_a_release_emptied_gets_no_gap(page, server):
    page.goto(f"{server.url}/models")
    emptied = {"vocabulary\t0\tPlease close the door behind you.": []}
    page.evaluate("edits => (localStorage['c2v-edits'] = JSON.stringify(edits))", emptied)
    page.goto(f"{server.url}/exercises?own_words=door,bus")
    retype(page, "Your text", TEXT)
    expect(page.get_by_text('Left out by your edits or the number of gaps: "door"')).to_be_visible()


def test_first_question_is_in_view_under_a_long_text_and_a_title_reaches_version_b(page, server):
    page.set_viewport_size({"width": 1366, "height": 700})
    page.goto(f"{server.url}/exercises?version=B")
    retype(page, "Your text", "\n\n".join([EXAMPLE] * 4))
    retype(page, "Title", "Unit 4")
    expect(options(page).first).to_be_in_viewport(ratio=1)
    assert "Unit 4 · Version B" in download(page, "Web page").decode()
