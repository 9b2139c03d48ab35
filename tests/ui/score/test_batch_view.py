"""The Batch view of the Score page, as a visitor meets it."""

import csv
import io

from playwright.sync_api import expect
from readers.making import excel
from visiting import button, captions, download, labelled, messages, upload, visit

from benchmarks.driver import settle


def with_quiz(name, content):
    app = visit("score", task="Batch")
    assert app.metric[0].value == "100.0%" and "An example" in captions(app)
    return app.file_uploader(key="quiz").upload(name, content).run()


def test_batch_shows_how_it_read_the_key_and_lets_the_visitor_change_it():
    app = with_quiz("q.csv", b"sentence,A,B,answer\nShe ate ___ apple.,an,a,A\n")
    assert app.metric[0].value == "100.0%" and "read as letters" in messages(app)
    assert labelled(app.selectbox, "Answer key").select("text").run().metric[0].value == "0.0%"


def test_visitor_can_choose_the_sheet_and_the_key_column():
    header = ["sentence", "A", "B", "Answer", "Correct answer"]
    row = ["I drink ___ daily.", "of", "tea", "A", "B"]
    app = with_quiz("q.xlsx", excel(One=[header, row], Two=[header, row, row]))
    assert "1 of 1" in app.metric[0].label and "Correct answer" in captions(app)
    assert "2 of 2" in labelled(app.selectbox, "Sheet").select("Two").run().metric[0].label
    assert "0 of 2" in labelled(app.selectbox, "Key column").select("Answer").run().metric[0].label


def test_guessed_encoding_is_told_and_a_wrong_one_clears_the_result():
    content = "sentence,choices,answer,note\nI ___ tea.,drink; of,drink,这是给学生们的练习题目。\n"
    app = with_quiz("q.csv", content.encode("gbk"))
    assert "was read as" in messages(app) and app.metric[0].value == "100.0%"
    labelled(app.selectbox, "Encoding").select("utf-8").run()
    assert "not utf-8" in messages(app) and not app.metric and not app.dataframe
    assert labelled(app.selectbox, "Encoding").select("gb18030").run().metric[0].value == "100.0%"


def test_table_shows_its_marks_side_by_side_can_be_copied_and_covers_no_button(page, server):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(f"{server.url}/score?task=Batch&versus=true")
    expect(button(page, "Results")).to_have_count(2)
    settle(page)
    table = page.get_by_test_id("stDataFrame").first
    table.hover()
    expect(table.get_by_role("button", name="Search")).to_be_visible()
    expect(table.get_by_role("button", name="Download as CSV")).to_be_hidden()
    assert button(page, "Results").first.bounding_box()["y"] > table.bounding_box()["y"]
    page.mouse.click(*(table.bounding_box()[axis] + at for axis, at in (("x", 85), ("y", 50))))
    expect(table.locator("[aria-selected=true]").first).to_contain_text("right")
    page.keyboard.press("Control+c")
    page.wait_for_function("navigator.clipboard.readText().then(text => text.includes('right'))")
    assert page.evaluate("navigator.clipboard.readText()") == "✓ right"


def test_batch_reports_a_bad_row_exports_no_formula_and_keeps_its_upload(page, server):
    page.goto(f"{server.url}/score?task=Batch")
    upload(page, "q.csv", b"Sentence;Choices;Answer\n=I drink [].;tea, of;tea\nno blank;a, b;a\n")
    expect(page.get_by_text("Row 3:")).to_be_visible()
    page.get_by_role("radio", name="Substitutes").click()
    expect(page.get_by_text("Row 3:")).to_be_hidden()
    settle(page)
    page.get_by_role("radio", name="Batch").click()
    expect(page.get_by_text("Row 3:")).to_be_visible()
    settle(page)
    first, second = csv.DictReader(io.StringIO(download(page, "Results").decode("utf-8-sig")))
    assert (first["sentence"], first["best"]) == ("'=I drink [].", "tea")
    assert "no blank" in second["problem"]

    slow_row = b"so " * 30 + b"[]" + b" so" * 30 + b"," + b"; ".join(b"%d" % n for n in range(20))
    upload(page, "long.csv", b"sentence,choices\n" + (slow_row + b"\n") * 9000)
    expect(page.get_by_text("Marking 9,000 rows")).to_be_visible()
    expect(page.get_by_text("Row 3:")).to_be_hidden()
    button(page, "Stop marking").click()
    expect(page.get_by_text("The marking was stopped.")).to_be_visible()
    upload(page, "photo.png", b"\x89PNG\r\n\x1a\n" + bytes(99))
    expect(page.get_by_text("is a binary file")).to_be_visible()
    expect(page.get_by_text("The marking was stopped.")).to_be_hidden()


def test_doubtful_questions_come_first_with_advice():
    rows = "It depends ___ you.,on,of,A\nThey live in a very ___ house.,large,big,A\n"
    app = with_quiz("q.csv", f"sentence,A,B,answer\n{rows}".encode())
    table = app.dataframe[0].value
    assert list(table["row"]) == [3, 2] and list(table["advice"]) == ['B ("big") may also fit.', ""]
    assert "1 of 2 questions" in messages(app)
