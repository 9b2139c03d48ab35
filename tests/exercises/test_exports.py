import io
import re

import docx
import pytest
from pygiftparser import parser as gift_parser

import c2v
from c2v.exercises import exports, marking, quiz
from c2v.exercises.gaps import Gap
from c2v.exercises.kinds import Kind
from c2v.exercises.sheet import Sheet

TEXT = (
    'He wrote <script>alert(1)</script> & {a=b} ~ #1: "C:\\new" [2] ___ in his diary.\n\n'
    "=She went to school\x0b and ate a\npear"
)
FIRST = (0, TEXT.index("\n"))
SECOND = (TEXT.index("=She"), len(TEXT))


def gap(answer, sentence, choices, before=""):
    start = TEXT.index(before + answer) + len(before)
    return Gap(start, start + len(answer), sentence, answer, choices, [])


SCHOOL = TEXT.index("school")
GAPS = [
    gap("diary", FIRST, ['<b>"x"</b>', "diary", "a=b{c}~#:", "%50%"]),
    Gap(SCHOOL, SCHOOL, SECOND, "no article", ["a", "the", "no article"], []),
    gap("a", SECOND, ["the", "an", "a"], before="ate "),
    gap("pear", SECOND, ["pear"]),
]
SHEET = Sheet(TEXT, Kind.GRAMMAR, GAPS)


def test_question_hides_the_other_gaps_of_its_sentence():
    assert [question.sentence for question in SHEET.questions][1:] == [
        "=She went to [] school and ate … …",
        "=She went to … school and ate [] …",
        "=She went to … school and ate … []",
    ]


def test_word_file_has_the_text_as_written_and_the_key_on_its_own_page():
    document = docx.Document(io.BytesIO(exports.word(SHEET)))
    texts = [paragraph.text for paragraph in document.paragraphs]
    key = texts.index("Key")
    assert TEXT[: TEXT.index("diary")] + "(1)\xa0____________." in texts
    assert "pear" not in "".join(texts[:key])
    assert document.paragraphs[key].paragraph_format.page_break_before
    assert texts[-1].split("\n") == ["1.  B)  diary", "2.  C)  no article", "3.  C)  a", "4.  pear"]
    assert document.tables[0].cell(0, 1).text == 'A)  <b>"x"</b>'


def test_web_page_marks_itself_offline_and_keeps_text_as_text(browser, tmp_path):
    SHEET.save(tmp_path / "sheet.html")
    page = browser.new_page(offline=True)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "sheet.html").as_uri())
    assert page.locator("#text").text_content().startswith(TEXT[: TEXT.index("diary")])
    for select, choice in zip(
        page.locator("select").all(), ['<b>"x"</b>', "no article", "a"], strict=True
    ):
        select.select_option(choice)
    page.locator("input").fill(" Pear")
    page.get_by_text("Check").click()
    assert page.locator("#score").text_content() == "3 of 4 right"
    assert page.locator("label b").all_text_contents() == [" ✗", " ✓", " ✓", " ✓"]
    page.get_by_text("Show answers").click()
    assert page.locator("label b").first.text_content() == " ✗ diary"
    assert len(requests) == 1
    page.close()


def test_gift_is_read_by_another_parser():
    parsed = gift_parser.parse(exports.gift(SHEET).decode()).questions
    assert len(parsed) == len(GAPS) and all(question.text_continue for question in parsed)
    assert parsed[0].text == "[plain]" + TEXT[: TEXT.index(" diary")].replace("\\", "\\\\")
    for question, own in zip(parsed, GAPS, strict=True):
        options = question.answer.options  # in which this parser leaves the escapes
        texts = [re.sub(r"^\[plain]|\\(.)", r"\1", option.text) for option in options]
        assert texts == own.choices
        assert [option.prefix == "=" for option in options] == [c == own.answer for c in texts]


def test_csv_is_read_back_as_a_quiz(bundled):
    paper = quiz.load("sheet.csv", exports.csv(SHEET))
    tagged, *plain = paper.questions
    assert [question[1:4] for question in plain] == [
        (question.sentence, question.choices, question.answer) for question in SHEET.questions[1:3]
    ]
    # A quiz's HTML is read as a browser shows it.
    assert tagged.sentence == SHEET.questions[0].sentence.replace("<script>alert(1)</script> ", "")
    assert tagged.choices == ['"x"', "diary", "a=b{c}~#:", "%50%"] and tagged.answer == "diary"
    assert len(marking.mark(bundled, paper.questions)[0]) == 3
    assert b"\n=" not in exports.csv(SHEET)


def test_every_export_of_a_word_bank_offers_the_whole_list():
    sheet = Sheet(TEXT, Kind.BANK, [own._replace(choices=[own.answer]) for own in GAPS[::3]])
    assert sheet.bank == ["pear", "diary"]  # never the order of the text
    assert all(q.choices == sheet.bank for q in quiz.load("s.csv", exports.csv(sheet)).questions)
    assert docx.Document(io.BytesIO(exports.word(sheet))).tables[0].cell(0, 0).text.count("·") == 1
    assert "~pear" in exports.gift(sheet).decode()
    assert exports.html(sheet).count(b'value="pear"') == 2


def test_saving_overwrites_nothing_and_names_the_kinds_of_file(tmp_path):
    (tmp_path / "old.docx").write_text("mine")
    with pytest.raises(c2v.C2VError, match="exists already"):
        SHEET.save(tmp_path / "old.docx")
    with pytest.raises(c2v.C2VError, match=r"\.docx, \.html, \.gift, \.csv"):
        SHEET.save(tmp_path / "new.pdf")
    with pytest.raises(c2v.C2VError, match="no gaps"):
        Sheet(TEXT, Kind.BANK, []).save(tmp_path / "new.csv")
    assert (tmp_path / "old.docx").read_text() == "mine"


def test_gift_question_can_start_with_its_gap():
    sheet = Sheet("If so, go.", Kind.LINKING, [Gap(0, 2, (0, 10), "If", ["Or", "If"], [])])
    (question,) = gift_parser.parse(exports.gift(sheet).decode()).questions
    assert question.text_continue == "so, go." and b"[plain]{" not in exports.gift(sheet)


def test_each_line_of_the_text_is_a_paragraph_in_word():
    text = "A Walk\nWe set off early.\nIt rained."
    sheet = Sheet(
        text, Kind.BANK, [Gap(18, 23, (7, 24), "early", ["early"], [])], title="Unit\x0b4"
    )
    texts = [own.text for own in docx.Document(io.BytesIO(exports.word(sheet))).paragraphs]
    assert {"Unit 4", "A Walk", "We set off (1)\xa0____________.", "It rained."} <= set(texts)


def test_feedback_shows_the_deciding_word_as_text_in_the_page_and_in_moodle(browser, tmp_path):
    coping = Gap(3, 7, (0, 22), "cope", ["handle", "cope"], [], clue=(12, 16))
    sheet = Sheet("We cope <i> with pain.", Kind.VOCABULARY, [coping], title="<i>A:B</i>")
    (question,) = gift_parser.parse(exports.gift(sheet).decode()).questions
    feedback = {option.feedback for option in question.answer.options}
    assert feedback == {"[html]cope &lt;i&gt; <b>with</b>"}

    sheet.save(tmp_path / "sheet.html")
    page = browser.new_page()
    page.goto((tmp_path / "sheet.html").as_uri())
    line = page.locator(".feedback")
    assert page.locator("h1").text_content() == "<i>A:B</i>"
    page.get_by_text("Check").click()
    assert line.is_hidden()  # a pupil who is wrong may try again
    page.locator("select").select_option("cope")
    page.get_by_text("Check").click()
    assert line.inner_text() == "(1) cope <i> with" and line.is_visible()
    assert line.locator("b").text_content() == "with"
    page.close()
