"""The boxes for files and pasted text, which several pages share."""

import pytest
from readers.making import pdf, word, zipped
from streamlit.testing.v1 import AppTest
from visiting import choose, drawn, labelled, messages, text_in, visit


def script():
    import streamlit as st

    from c2v.ui import show, uploads

    if not st.toggle("Away"):
        with show.errors(stop=False):
            st.text(uploads.document_text("files"))


@pytest.fixture
def app():
    return AppTest.from_function(script, default_timeout=60).run()


def upload(app, files):
    app.file_uploader[0].set_value([(name, data, "text/plain") for name, data in files.items()])
    return app.run()


def test_likeliest_column_is_chosen_and_skipped_files_are_named(app):
    archive = zipped({"a.csv": "code,remark\nx1,The soup was cold.", "logo.png": b"\0"})
    upload(app, {"a.zip": archive, "slides.pptx": b"PK"})
    assert app.text[0].value == "The soup was cold."
    assert "logo.png" in messages(app) and "slides.pptx" in messages(app)
    assert app.selectbox[1].select("code").run().text[0].value == "x1"


def test_tables_with_different_columns_each_give_their_own(app):
    upload(app, {"a.csv": b"remark\nIt was cold.", "b.csv": b"id,post\n1,It was hot."})
    assert app.text[0].value.split("\n\n") == ["It was cold.", "It was hot."]


def test_files_outlast_their_box_until_they_are_removed(app):
    upload(app, {"essay.docx": word("My essay.")})
    app.toggle[0].set_value(True).run().toggle[0].set_value(False).run()
    assert app.text[0].value == "My essay."
    assert app.button[0].click().run().text[0].value == ""


def test_new_upload_takes_the_place_of_the_last_even_of_a_damaged_one(app):
    upload(app, {"a.txt": b"First words.", "b.txt": b"More words."})
    assert [button.label for button in app.button] == [r"a\.txt", r"b\.txt"]
    assert "broken.docx" in messages(upload(app, {"broken.docx": b"PK not a zip"}))
    upload(app, {"c.txt": b"Last words."})
    assert app.text[0].value == "Last words." and not messages(app)
    assert [button.label for button in app.button] == [r"c\.txt"]


def test_guessed_encoding_is_told_and_another_can_be_chosen(app):
    upload(app, {"old.txt": "Le café est fermé.".encode("mac-roman")})
    assert "was read as" in messages(app)
    assert app.selectbox[0].select("mac-roman").run().text[0].value == "Le café est fermé."
    assert not messages(app)


def test_notice_from_the_end_of_a_file_is_shown(app):
    upload(app, {"a.pdf": pdf(*([f"It is day {day}."] for day in range(9)), b"BT (cut short Tj")})
    assert "or damaged: 10" in messages(app)


def test_pasted_text_is_limited_by_its_bytes():
    app = choose(visit("models", test_way="Paste"), test_pasted="字" * 8_333_334)
    assert "25 MB" in messages(app)


def test_explore_reads_an_upload_without_the_pasted_text_and_keeps_that():
    app = visit("explore", view="Senses of a word", corpus="Your own", explored="A pasted bank.")

    def lines():
        return [line["left"].strip() for line in drawn(app, "lines")["lines"]]

    upload(app, {"a.txt": b"An uploaded bank."})
    assert lines() == ["An uploaded"]
    labelled(app.button, r"a\.txt").click().run()
    assert lines() == ["A pasted"]


def test_exercises_asks_before_a_file_replaces_typing_and_not_before():
    app = upload(visit("exercises"), {"a.txt": b"We missed the bus."})
    upload(app, {"b.txt": b"We caught the train."})
    assert text_in(app, "passage") == "We caught the train."
    assert "take its place" not in messages(choose(app, passage="We caught the last train."))

    for answer, text in [("Keep", "We caught the last train."), ("Replace", "We walked home.")]:
        upload(app, {"c.txt": b"We walked home."})
        assert text_in(app, "passage") == "We caught the last train."
        labelled(app.button, f"{answer} my text").click().run()
        assert text_in(app, "passage") == text and "take its place" not in messages(app)
