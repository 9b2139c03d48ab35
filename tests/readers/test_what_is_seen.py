"""The prose is what a person sees, and whatever else can be seen is named in a notice."""

import difflib
import io
import json
import zipfile

import pytest
from readers.making import epub, excel, paragraphs, pdf, run, upload, with_xml, word, zipped
from toys import ROOT

from c2v import C2VError
from c2v.readers import notices, prose
from c2v.readers.document import Budget
from c2v.text.tokeniser import LATEST

PDFS = ROOT / "tests/fixtures/pdf"


def read(name, content):
    with notices.collected() as said:
        return paragraphs(name, content), " ".join(said)


@pytest.mark.parametrize("path", sorted(PDFS.glob("*.pdf")), ids=lambda path: path.stem)
def test_real_pdf_keeps_its_words_and_its_sentences(path):
    source = (PDFS / "source.txt").read_text()
    found, said = read(path.name, path.read_bytes())
    right, words = (LATEST.words(text) for text in (source, " ".join(found)))
    kept = difflib.SequenceMatcher(None, right, words, autojunk=False).ratio()
    assert kept >= 0.99 and not any(map(str.isdigit, words))
    assert "note marks" in said and "damaged" not in said
    assert all(
        paragraph.endswith(".")
        for paragraph in found
        if "Wavertree" not in paragraph and len(paragraph) > 20
    )


def test_pdf_with_a_damaged_stream_or_a_lost_index_is_named():
    whole = pdf([f"The count is now {number * 7919}." for number in range(60)])
    late = whole.index(b"endstream") - 20
    for content in (
        whole[:late] + b"\0\0" + whole[late + 2 :],
        whole.replace(b"\nxref", b"\nxxxx"),
    ):
        assert '"a.pdf" is damaged' in read("a.pdf", content)[1]


def styled(format_xml, text):
    return f"<w:r><w:rPr>{format_xml}</w:rPr><w:t>{text}</w:t></w:r>"


RAISED = '<w:vertAlign w:val="superscript"/>'


@pytest.mark.parametrize(
    ("middle", "text", "notice"),
    [
        (styled("<w:vanish/>", "KEY"), "We rowed home.", 'hidden text, such as "KEY"'),
        (styled('<w:vanish w:val="0"/>', "!"), "We rowed! home.", ""),
        (styled("<w:strike/>", "swam"), "We rowed home.", 'struck-out text, such as "swam"'),
        (styled("<w:dstrike/>", "swam"), "We rowed home.", "struck-out"),
        (styled(RAISED, "12"), "We rowed home.", "note marks"),
        (styled('<w:position w:val="8"/>', "3"), "We rowed home.", "note marks"),
        (run(" 4") + styled(RAISED, "th"), "We rowed 4th home.", ""),
        (run(" 9 km") + styled(RAISED, "2"), "We rowed 9 km² home.", ""),
    ],
)
def test_word_run(middle, text, notice):
    found, said = read("a.docx", with_xml(run("We rowed") + middle + run(" home.")))
    assert found == [text] and notice in said and bool(notice) == bool(said)


def test_word_style_hides_text_unless_a_run_shows_it_and_a_header_is_named():
    def edit(document):
        hidden = document.styles.add_style("Answer", 1)
        hidden.font.hidden = True
        document.styles.add_style("Long answer", 1).base_style = hidden
        document.styles.add_style("Key", 2).font.hidden = True
        document.add_paragraph("Secret.", "Long answer").add_run("Shown.").font.hidden = False
        document.add_paragraph("Last.").add_run("Secret.", "Key")
        document.sections[0].header.paragraphs[0].text = "Class 4B"

    found, said = read("a.docx", word(edit=edit))
    assert found == ["Shown.", "Last."] and '"Secret."' in said and '"Class 4B"' in said


@pytest.mark.parametrize(
    ("page", "texts", "notice"),
    [
        ('We <b style="DISPLAY : None">key</b>left.', ["We left."], 'hidden text, such as "key"'),
        ('We <b style="visibility:hidden">key</b>left.', ["We left."], "hidden text"),
        (
            "<style>.quiz b {display: none}</style><p class=quiz>We <b>key</b>left.",
            ["We left."],
            "key",
        ),
        (
            "<style>p.on {display: block} p {display: none}</style><p class=on>On<p>Off",
            ["On"],
            "Off",
        ),
        (
            "<style>@media print {p {display: none}} p::after, p:odd {display: none}</style><p>On",
            ["On"],
            "",
        ),
        ('<body style="display: none"><p hidden=until-found>On', ["On"], ""),
        ("We <s>swam</s><del>ran</del>left.", ["We left."], "struck-out"),
        (
            'We <i style="text-decoration: red line-through">ran</i>left.',
            ["We left."],
            "struck-out",
        ),
        (
            'We left.<a role="doc-noteref">*</a> Then<sup>[2]</sup> it<sup>3</sup>',
            ["We left. Then it"],
            "note marks",
        ),
        ('We <span class="pagenum">[Pg 9]</span>left.', ["We left."], "page numbers"),
        (
            "<a href=x>The 2<sup>nd</sup> is 10<sup>3</sup> m<sup>2</sup>, a[1]</a>",
            ["The 2nd is 10³ m², a[1]"],
            "",
        ),
        (
            "<nav>Home</nav><p>Use <code>ls</code>.<pre><code>ls -l</code></pre>",
            ["Use `ls`."],
            '"ls -l"',
        ),
        (
            '<b style="display:block">One</b>Two<fieldset><legend>A</legend>B',
            ["One", "Two", "A", "B"],
            "",
        ),
        ('<p style="display:flex"><b>One</b><b>Two</b>', ["One Two"], ""),
        ('<p><span style="display:block;float:left">W</span>e left.', ["We left."], ""),
        (
            "<p>My Holiday<br>We left.</p></body></html><p>Later.",
            ["My Holiday", "We left.", "Later."],
            "",
        ),
    ],
)
def test_page(page, texts, notice):
    found, said = read("a.html", page)
    assert found == texts and notice in said and bool(notice) == bool(said)


@pytest.mark.parametrize(
    ("declared", "saved", "text"),
    [("iso-8859-2", "iso-8859-2", "Już świta."), ("iso-8859-1", "cp1252", "It isn’t a café.")],
)
def test_page_is_read_in_the_encoding_that_a_browser_takes(declared, saved, text):
    assert read("a.html", f'<meta charset="{declared}"><p>{text}'.encode(saved))[0] == [text]


def test_bad_byte_is_named_with_the_words_before_it():
    with pytest.raises(C2VError, match=r'0x92 after "Très bien\. We don"'):
        paragraphs("a.txt", "Très bien. We don".encode() + b"\x92t.", encoding="utf-8")


def test_book_obeys_its_sheet_and_loses_its_marks_and_passes_over_a_picture():
    first = '<p>We<a epub:type="noteref">1</a> <i epub:type="pagebreak">7</i>left.'
    first += '<i class="key">No</i></p>'
    book = zipfile.ZipFile(io.BytesIO(epub(first, "<p><![CDATA[A < B.]]></p>", "")))
    parts = {name: book.read(name) for name in book.namelist()}
    parts["book/all.opf"] = parts["book/all.opf"].replace(
        b'id="c1"', b'id="c1" media-type="image/png"'
    )
    parts |= {"book/text/part 1.xhtml": b"\x89PNG\0\0", "book/a.css": ".key {display: none}"}
    found, said = read("a.epub", zipped(parts))
    assert found == ["We left.", "A < B."]
    assert all(kind in said for kind in ("note marks", "page numbers", "hidden text"))


def test_markdown_loses_what_is_struck_or_hidden_and_a_tag_that_it_speaks_of_hides_nothing():
    source = "We ~~swam~~ <span hidden>key</span> left.[^1] Set the <title> tag.\n\nThe end."
    found, said = read("a.md", source)
    assert found == ["We left. Set the tag.", "The end."] and '"swam"' in said


def captions(*cues):
    return "WEBVTT\n" + "".join(f"\n00:01.000 --> 00:02.000\n{cue}\n" for cue in cues)


@pytest.mark.parametrize(
    ("cues", "texts", "notice"),
    [
        (["a", "a\nb", "a\nb\nc", "b\nc\nd"], ["a b c d"], "repeated lines"),
        (["No.", "No.", "Stop."], ["No.", "No.", "Stop."], ""),
        (["<ruby>猫<rt>ねこ</rt></ruby>だ。"], ["猫だ。"], "ねこ"),
        (["ANN: Go. [door]"], ["Go."], "ANN:"),
    ],
)
def test_captions(cues, texts, notice):
    found, said = read("a.vtt", captions(*cues))
    assert found == texts and notice in said and bool(notice) == bool(said)


def test_workbook_names_what_it_leaves_out_and_a_cells_lines_stay_apart():
    import openpyxl

    rows = [
        ["Survey of May"],
        [],
        ["id", "text"],
        [1, "It was cold._x000D_\nWe left."],
        [2, '="No"&"."'],
    ]
    book = openpyxl.load_workbook(io.BytesIO(excel(A=[*rows, [3, "Hidden."], [4, "Struck."]])))
    book.active.row_dimensions[6].hidden = True
    book.active["B7"].font = openpyxl.styles.Font(strike=True)
    book.save(file := io.BytesIO())
    found, said = read("a.xlsx", file.getvalue())
    assert found == ["It was cold.", "We left."]
    assert all(part in said for part in ("Survey of May", '"B5"', "Hidden.", "Struck."))


def test_rows_that_two_stray_quotes_merge_are_named():
    assert "Row 2" in read("a.csv", 'id,text\n1,"Stop it.\n2,We did.\n3,It is 12"\n4,Good.')[1]
    assert "Row" not in read("a.csv", 'id,text\n1,"Stop it.\nWe did."\n4,Good.')[1]


def test_each_kind_of_omission_is_named_once_for_many_files():
    files = [upload(f"{number}.html", f"<nav>Menu</nav>Page {number}.") for number in range(9)]
    with notices.collected() as said:
        assert prose.text(files).count("Page") == 9
    assert said == ['Left out menus and buttons, such as "Menu" in "0.html".']


ROWS = [
    {"date": "2001", "text": "We left."},
    {"text": "It rained."},
    {"date": "2005", "text": "We came."},
]
COLUMNS = {"date": ["2001", None, "2005"], "text": [row["text"] for row in ROWS]}


@pytest.mark.parametrize(
    "value",
    [
        ROWS,
        {"tags": ["a", "b"], "articles": ROWS},
        COLUMNS,
        {name: dict(enumerate(cells)) for name, cells in COLUMNS.items()},
        {"years": [{"date": row.get("date"), "posts": [{"text": row["text"]}]} for row in ROWS]},
        [{"date": row.get("date"), "text": [row["text"]]} for row in ROWS],
    ],
)
def test_paragraph_knows_its_file_its_folder_and_its_own_records_fields(value):
    found = prose.paragraphs([upload("all.zip", zipped({"news/a.json": json.dumps(value)}))])
    known = {"file": "all.zip/news/a", "folder": "all.zip/news"}
    assert [one.about for one in found] == [
        known | {"date": "2001"},
        known,
        known | {"date": "2005"},
    ]


def test_files_share_one_budget_and_a_text_stops_only_past_its_limit():
    files = [upload(name, "Some words.\n" * 100) for name in ("a.txt", "b.txt")]
    assert prose.text(files[:1], Budget(2000))
    with pytest.raises(C2VError, match=r'"b.txt" unpacks past the limit'):
        prose.text(files, Budget(2000))
    assert prose.text(files, limit=11) == "Some words.\nSome words."
