import contextlib
import io

import pytest
from hypothesis import given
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
def test_fuzz_no_exported_cell_is_a_formula_and_each_reads_back(cells):
    written = write_csv([{"id": 1, "text": cell} for cell in cells]).decode("utf-8-sig")
    _, rows = read_table("a.csv", io.StringIO(written, newline=""), lambda keys: "text" in keys)
    found = [row[1] for _, row in rows]
    assert not any(cell.lstrip().startswith(("=", "+", "-", "@")) for cell in found)
    assert list(map(as_written, found)) == cells
