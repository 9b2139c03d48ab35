import contextlib
import csv
import io

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from readers.making import paragraphs

from c2v import C2VError
from c2v.explore import senses
from c2v.readers import notices
from c2v.readers.tables import as_written, read_table, write_csv

POSTS = """\
link,author,post,likes
https://example.com/posts/2024/a-very-long-address-indeed,Ann Lee,We sat by the river all day.,3
https://example.com/posts/2024/another-very-long-address,Bo Chen,It rained.,4
"""


def test_likeliest_column_is_the_default_and_is_named():
    with notices.collected() as found:
        assert paragraphs("a.csv", POSTS) == ["We sat by the river all day.", "It rained."]
    assert 'column "post"' in found[0] and '"author"' in found[0]


@pytest.mark.parametrize(
    ("table", "text"),
    [
        ("note,Text\nA far longer note than the text is.,Hello there.", ["Hello there."]),
        ("About,,Marks\nid,remark,stars\n1,Hello there.,5", ["Hello there."]),
        ("Sentence #,words\nS1,Hello there.", ["Hello there."]),
        ("id,评论\nuser-123456789,这家店很好。", ["这家店很好。"]),
        (
            "This file has no header at all.\nIt rained.",
            ["This file has no header at all.", "It rained."],
        ),
    ],
)
def test_likeliest_column_is_the_one_with_prose(table, text):
    assert paragraphs("a.csv", table) == text


def test_column_is_named_even_if_it_is_called_text():
    with notices.collected() as found:
        paragraphs("a.csv", "id,text\n1,Hello there.")
    assert found == ['Read the column "text" of "a.csv".']


TEXTS = ["We sat by the river all day.", "Then, at last, it rained.", "Good.", "So we left at 5."]


@pytest.mark.parametrize(
    "row", ['{n},"{text}"', "{n},{text}", "{n}, {text}", 'good,"{text}"', "{text}\t{n}", "{text}"]
)
@pytest.mark.parametrize(
    "texts", [TEXTS, ["Well, it was wet all day.", "Yes, it was.", "No, dry."]]
)
def test_table_with_no_header_keeps_its_first_row(row, texts):
    table = "\n".join(row.format(n=n, text=text) for n, text in enumerate(texts))
    assert paragraphs("a.csv", table) == texts


def test_question_of_a_survey_is_still_a_header():
    table = f"Time,Please say what you did on the trip.\n2024-05-01 9:00,{TEXTS[0]}"
    assert paragraphs("a.csv", table) == TEXTS[:1]


@pytest.mark.parametrize("header", ["id,text,stars", "id,remark,stars"])
def test_stray_quotes_and_bare_commas_cut_no_row_and_are_named(header):
    texts = ['"Stop, he said.', "We did, gladly.", '"Go," she said.', "Yes, sir."]
    rows = [f"{n},{text},5" for n, text in enumerate(texts)]
    with notices.collected() as found:
        table = "\n".join([header, *rows, '8,"Never closed,5', '9,"Two\nlines, quoted.",5'])
        assert paragraphs("a.csv", table) == [*texts, '"Never closed', "Two lines, quoted."]
    assert any("too many cells" in notice and ": 2, 3, 4, 5." in notice for notice in found)


def test_work_on_stray_quotes_grows_in_step_with_the_rows(monkeypatch):
    real_reader = csv.reader
    lines_read = []

    def reader(lines, **options):
        return real_reader((lines_read.append(line) or line for line in lines), **options)

    monkeypatch.setattr(csv, "reader", reader)
    rows = "".join(f'{n}","Well, it rained.\n' for n in range(2000))
    assert paragraphs("a.csv", f"id,text\n{rows}") == ['"Well, it rained.'] * 2000
    assert 2000 <= len(lines_read) < 5 * 2000


@pytest.mark.parametrize(
    ("cell", "texts"),
    [
        ("Cold tea<br /><br />Jam &amp; toast weren&#39;t.", ["Cold tea", "Jam & toast weren't."]),
        ("<p>It was <b>very</b> good.</p>", ["It was very good."]),
        ("Salt &amp; pepper <3", ["Salt & pepper <3"]),
        ("If a<b and c>d, the <unk> of R&D&copy wins.", None),
    ],
)
def test_html_in_a_cell_is_cleaned_and_other_text_stays(cell, texts):
    assert paragraphs("a.tsv", f"id\ttext\n1\t{cell}") == (texts or [cell])


def test_another_column_can_be_named_and_a_missing_one_is_refused():
    assert paragraphs("a.csv", POSTS, "Author") == ["Ann Lee", "Bo Chen"]
    with pytest.raises(C2VError, match=r'no column "body".*"post"'):
        paragraphs("a.csv", POSTS, "body")


@pytest.mark.parametrize("row", ["{n}\t{text}", "{text}\t{n}"])
def test_stray_quotes_in_a_tsv_merge_no_rows(row):
    texts = ["text", '"Stop, he said.', "We did.", 'The shelf is 12"', '"Go," she said.']
    table = "\n".join(row.format(n=n or "id", text=text) for n, text in enumerate(texts))
    assert paragraphs("a.tsv", table) == texts[1:]


def test_quoted_cell_of_a_tsv_may_still_hold_a_line_break():
    assert paragraphs("a.tsv", 'id\ttext\n1\t"One\ncell."\n2\tNext.') == ["One cell.", "Next."]


@given(st.binary() | st.text('a,;\t"\n\r {}[]:').map(str.encode))
def test_fuzz_any_table_of_labels_gives_labels_or_a_clear_error(body):
    with contextlib.suppress(C2VError):
        assert all(senses.read_labels("a.csv", b"sentence,label\n" + body)[0].values())


@given(st.lists(st.text("=+-@'\t\r\n\",; a"), min_size=1, max_size=4))
@example(["dawn;=1+1", 'a;"=1', "a\n-1"])
def test_fuzz_no_exported_cell_is_a_formula_and_each_reads_back(cells):
    written = write_csv([{"id": 1, "text": cell} for cell in cells]).decode("utf-8-sig")
    _, rows, *_ = read_table("a.csv", io.StringIO(written, newline=""), lambda keys: "text" in keys)
    found = [row[1] for _, row in rows]
    for separator in ",;\t":  # whichever a spreadsheet expects
        seen = [
            cell
            for row in csv.reader(io.StringIO(written, newline=""), delimiter=separator)
            for cell in row
        ]
        assert not any(cell.lstrip().startswith(("=", "+", "-", "@")) for cell in seen)
    assert list(map(as_written, found)) == cells
