"""The Batch view of the Score page, as a visitor meets it."""

import csv
import io

from playwright.sync_api import expect
from visiting import button, captions, download, messages, upload, visit

from benchmarks.driver import settle


def with_quiz(name, content):
    app = visit("score", task="Batch")
    assert app.metric[0].value == "100.0%" and "An example" in captions(app)
    return app.file_uploader(key="quiz").upload(name, content).run()


def box(app, label):
    return next(one for one in app.selectbox if one.label == label)


def test_batch_shows_how_it_read_the_key_and_lets_the_visitor_change_it():
    app = with_quiz("q.csv", b"sentence,A,B,answer\nShe ate ___ apple.,an,a,A\n")
    assert app.metric[0].value == "100.0%" and "read as letters" in messages(app)
    assert box(app, "Answer key").select("text").run().metric[0].value == "0.0%"


def test_refused_upload_clears_the_result_until_its_encoding_is_named():
    content = "sentence,choices,answer,note\nI ___ tea.,drink; of,drink,这是给学生们的练习题目。\n"
    app = with_quiz("q.csv", content.encode("gbk"))
    assert "UTF-8" in messages(app) and not app.metric and not app.dataframe
    assert box(app, "Encoding").select("gb18030").run().metric[0].value == "100.0%"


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

    upload(page, "long.csv", b"sentence,choices\n" + b"I drink [] daily.,tea; of; milk\n" * 9000)
    expect(page.get_by_text("Marking 9,000 rows")).to_be_visible()
    expect(page.get_by_text("Row 3:")).to_be_hidden()
    button(page, "Stop marking").click()
    expect(page.get_by_text("The marking was stopped.")).to_be_visible()
    upload(page, "photo.png", b"\x89PNG\r\n\x1a\n" + bytes(99))
    expect(page.get_by_text("is a binary file")).to_be_visible()
    expect(page.get_by_text("The marking was stopped.")).to_be_hidden()
