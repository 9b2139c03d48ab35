"""Each format gives its prose, and nothing else."""

import json
import re
import textwrap

import pytest
from pypdf.generic import ArrayObject, NameObject, NumberObject
from readers.making import epub, excel, paragraphs, pdf, pdf_of_forms, run, with_xml, word

from c2v import C2VError
from c2v.readers import notices
from c2v.readers.document import BLOCK

TWO = ["The café wasn’t open.", "We went home."]


def test_word_gives_tables_and_accepted_changes_in_order():
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsdecls

    def edit(document):
        document.add_table(1, 1).cell(0, 0).text = "In a cell."
        last = document.add_paragraph("It was ")._p
        last.append(
            parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>bad</w:delText></w:r></w:del>")
        )
        last.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>good.</w:t></w:r></w:ins>"))

    assert paragraphs("a.docx", word("First.", edit=edit)) == [
        "First.",
        "In a cell.",
        "It was good.",
    ]


BOX = f"<w:txbxContent><w:p>{run('In a box.')}</w:p></w:txbxContent>"


@pytest.mark.parametrize(
    ("xml", "expected"),
    [
        ([run("We went") + '<w:r><w:br w:type="page"/></w:r>' + run("home.")], ["We went home."]),
        ([run("One.") + "<w:r><w:br/></w:r>" + run("Two.")], ["One.", "Two."]),
        ([run("Ca") + "<w:del><w:r><w:br/><w:tab/></w:r></w:del>" + run("ts.")], ["Cats."]),
        (["<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>" + run("We "), run("went.")], ["We went."]),
        (
            [
                f"<w:r><w:ruby><w:rt>{run('shū')}</w:rt><w:rubyBase>{run('书')}</w:rubyBase></w:ruby></w:r>"
            ],
            ["书"],
        ),
        (
            [
                f"{run('We ')}<w:r><mc:AlternateContent><mc:Choice>{BOX}</mc:Choice>"
                f"<mc:Fallback>{BOX}</mc:Fallback></mc:AlternateContent></w:r>{run('went.')}"
            ],
            ["We went.", "In a box."],
        ),
    ],
)
def test_word_is_read_as_it_is_seen(xml, expected):
    assert paragraphs("a.docx", with_xml(*xml)) == expected


def test_word_gives_its_footnotes_after_its_body():
    from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
    from docx.opc.packuri import PackURI
    from docx.opc.part import Part
    from docx.oxml.ns import nsdecls

    def edit(document):
        note = f"<w:footnote><w:p>{run('A note.')}</w:p></w:footnote>"
        xml = f"<w:footnotes {nsdecls('w')}>{note}</w:footnotes>".encode()
        part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, xml)
        document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)

    assert paragraphs("a.docx", word(*TWO, edit=edit)) == [*TWO, "A note."]


def test_each_sheet_is_read_and_one_without_text_is_named():
    book = excel(
        Spring=[[], ["id", "comment"], [1, TWO[0]]],
        Totals=[["month", "count"], [1, 20]],
        Summer=[["remark, in full"], [TWO[1]]],
    )
    with notices.collected() as found:
        assert paragraphs("a.xlsx", book) == TWO
    assert [notice.startswith("Skipped") for notice in found] == [False, True, False]
    assert "sheet Totals" in found[1]


def test_pdf_loses_its_page_numbers_and_its_words_are_whole_across_lines_and_pages():
    first = [
        "Harvest",
        "The farmers of the valley brought in a remark-",
        "able crop, and a well-known buyer came to Lon-",
        "1",
    ]
    second = ["Page 2 of 2", "don for it."]
    assert paragraphs("a.pdf", pdf(first, second)) == [
        "Harvest",
        "The farmers of the valley brought in a remarkable crop, and a well-known buyer came to "
        "London for it.",
    ]


def test_pdf_loses_and_names_its_running_lines_though_left_and_right_pages_differ():
    body = [
        "The ferry that took us",
        "over to the island was",
        "late again, as it has",
        "been all year.",
    ]
    heads = ["{} A Winter by the Sea", "Chapter One, page {}"] * 2
    pages = [
        [head.format(number), line, "Harbour Press. All rights kept."]
        for number, (head, line) in enumerate(zip(heads, body, strict=True), 7)
    ]
    with notices.collected() as found:
        assert paragraphs("a.pdf", pdf(*pages)) == [" ".join(body)]
    assert all(part in found[0] for part in ("Winter", "Chapter One", "Harbour Press"))


def test_pdf_keeps_body_lines_that_are_only_alike():
    pages = [[f"Question {3 * page + n}: what comes next?" for n in range(3)] for page in range(3)]
    pages += [["The score was 4."], ["The score was 5."]]
    assert " ".join(paragraphs("a.pdf", pdf(*pages))) == " ".join(map(" ".join, pages))


def test_pdf_keeps_the_hyphen_of_a_compound_and_french_is_not_judged_by_english_words():
    lines = ["It is the way of all the present-", "day towns that we know, and is no-", "table."]
    assert "present-day towns that we know, and is notable." in paragraphs("a.pdf", pdf(lines))[0]
    lines = ["Nous partirons ensemble très tôt de-", "main matin."]
    assert paragraphs("a.pdf", pdf(lines))[0].endswith("demain matin.")


def test_pdf_that_only_forbids_editing_is_read():
    def edit(writer):
        writer.encrypt("", "owner", algorithm="AES-256")

    assert paragraphs("a.pdf", pdf(TWO[:1], edit=edit)) == TWO[:1]


@pytest.mark.parametrize("damage", [b"BT /F 9 Tf } \x97 ET", b"BT (never closed Tj"])
def test_damaged_page_is_named_and_the_others_are_read(damage):
    with notices.collected() as found:
        assert paragraphs("a.pdf", pdf(TWO[:1], damage, TWO[1:])) == [" ".join(TWO)]
    assert "or damaged: 2." in found[0]


def test_sound_pdf_has_no_notice_and_one_that_has_lost_a_page_says_so():
    whole = pdf(TWO[:1], TWO[1:])
    with notices.collected() as found:
        paragraphs("a.pdf", whole)
        paragraphs("b.pdf", re.sub(rb"(/Kids \[ )\d", rb"\g<1>0", whole))
    assert len(found) == 1 and '"b.pdf", which are blank, pictures or damaged: 1.' in found[0]


def test_pdf_that_sets_words_apart_by_moving_the_pen_has_its_spaces():
    def edit(writer):
        font = writer.pages[0]["/Resources"]["/Font"]["/F"]
        widths = ArrayObject([NumberObject(1000), *[NumberObject(500)] * 94])
        font.update({NameObject("/FirstChar"): NumberObject(32), NameObject("/Widths"): widths})

    page = b"BT /F 9 Tf 20 780 Td [(We) -250 (w) 20 (ent) -250 (home.)] TJ ET"
    assert paragraphs("a.pdf", pdf(page, edit=edit)) == TWO[1:]


def test_forms_are_read_and_count_against_the_limit_each_time_that_they_are_drawn():
    content = pdf_of_forms("word " * 40, copies=30, depth=2)
    assert " ".join(paragraphs("a.pdf", content)).split() == ["word"] * 40 * 30 * 30
    with pytest.raises(C2VError, match="unpacks past the limit"):
        paragraphs("a.pdf", content, limit=100_000)
    with pytest.raises(C2VError, match="unpacks past the limit"):  # beside a broken picture too
        paragraphs("a.pdf", content.replace(b"<<\n/X ", b"<</Y 1/X "), limit=100_000)


def test_half_of_a_character_becomes_a_replacement_mark():
    line = json.dumps({"text": "A \ud83d face."})
    for name, content in [("a.json", line), ("a.jsonl", line)]:
        assert paragraphs(name, content) == ["A \ufffd face."]


def test_html_gives_the_prose_that_a_browser_shows():
    page = """<!doctype html><title>Tab</title><style>p {color: red}</style>
        <nav><a href="/">Home</a></nav><script>if (a < b) run("<p>")</script><h1>Soup</h1>
        <p><span>T</span>he caf&eacute;<sup><a href="#1">1</a></sup> wasn&rsquo;t
        <b>open</b>.<!-- unseen --><p hidden>Unseen.<ul><li>We went<br>home.<li>
        <ruby>书<rt>shū</rt></ruby></ul><pre><code>run()</code></pre><table><td>A<td>B</table>"""
    assert paragraphs("a.html", page) == ["Soup", *TWO, "书", "A", "B"]


def test_html_of_any_depth_loses_nothing():
    assert paragraphs("a.htm", "<div><font>Deep." * 3000 + "<p>Last.")[-2:] == ["Deep.", "Last."]


def test_epub_gives_its_chapters_in_the_order_of_reading():
    assert paragraphs("a.epub", epub(*(f"<p>{line}</p>" for line in TWO))) == TWO


def test_text_copied_from_a_pdf_has_its_words_joined():
    assert paragraphs("a.txt", "It was a remark-\r\nable crop.") == ["It was a remarkable crop."]


def test_wrapped_chinese_gains_no_spaces():
    text = "学生们明天上午要去图书馆借书。老师说下午在教室里等他们回来。" * 4
    assert paragraphs("a.txt", textwrap.fill(text, 23)) == [text]


@pytest.mark.parametrize(
    "value",
    [
        TWO,
        [
            {"id": f"r{n}", "url": "https://example.com/a/long/address", "body": t}
            for n, t in enumerate(TWO)
        ],
        {"version": "1.0 beta", "data": [{"review": {"text": line}} for line in TWO]},
        {"id": {"0": 7, "1": 8}, "comment": {"0": TWO[0], "1": TWO[1]}},
        {"title": ["A title", "Another title"], "text": TWO},
        {"ann": {"text": TWO[0], "by": "Ann Lee"}, "bo": {"text": TWO[1]}},
        {"first_1": TWO[0], "first_2": TWO[1]},
        {"columns": ["by", "said"], "index": [0, 1], "data": [["Ann", TWO[0]], ["Bo", TWO[1]]]},
        [{"body": line} | {f"{'x' * n}_id": "ab" for n in range(60)} for line in TWO],
    ],
)
def test_json_gives_its_text_field_whatever_its_shape(value):
    assert paragraphs("a.json", json.dumps(value, indent=1)) == TWO


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_long_pandas_export_gives_its_text_and_says_so(name):
    texts = [f"Text number {n}." for n in range(600)]
    export = {
        "title": dict(enumerate(["A long, long title"] * 600)),
        "text": dict(enumerate(texts)),
    }
    with notices.collected() as found:
        assert paragraphs(name, json.dumps(export)) == texts
    assert found[0].startswith(f'Read the column "text" of "{name}".')
    assert paragraphs(name, json.dumps(export), "text") == texts


def test_nested_json_lines_give_their_text_and_rows_without_it_are_counted():
    records = [{"from": "the web", "data": {"text": line}} for line in TWO] + [{"from": "a book"}]
    with notices.collected() as found:
        assert paragraphs("a.jsonl", "\n".join(map(json.dumps, records))) == TWO
    assert '"data.text"' in found[0] and found[1].endswith('with no "data.text": 1.')


def test_json_lines_may_be_called_json_and_a_nested_field_may_be_named():
    lines = "".join(json.dumps({"text": "Not this.", "by": {"bio": line}}) + "\n" for line in TWO)
    assert paragraphs("a.json", lines, "bio") == paragraphs("a.json", lines, "by.bio") == TWO


def test_subtitles_give_whole_sentences_of_dialogue():
    cues = [
        "{\\an8}<font color=red>If it rains,</font>",
        "I shall\nstay at",
        "home.",
        "[thunder]",
        "- Why?\n- R&amp;R.",
    ]
    film = "".join(
        f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{cue}\n\n" for n, cue in enumerate(cues, 1)
    )
    assert paragraphs("a.srt", film) == ["If it rains, I shall stay at home.", "Why? R&R."]


def test_subtitles_lose_speakers_and_sounds_and_a_broken_cue_keeps_its_words():
    cues = [
        ("00:00:01,000 --> 00:00:02,000", "- OLD MAN: Who is it?\n- (sighs) Only me."),
        ("00:00:03,000 -> 00:0", "Look: it rains (DOOR SLAMS) again."),
        ("00:00:0x --> soon", "Ann Lee: Come in (if you like)."),
        ("00:00:07,000 --> 00:00:08,000", "Ann Lee: It is 10:30."),
    ]
    film = "".join(f"{n}\n{times}\n{cue}\n\n" for n, (times, cue) in enumerate(cues, 1))
    expected = ["Who is it? Only me.", "Look: it rains again.", "Come in (if you like)."]
    assert paragraphs("a.srt", film) == [*expected, "It is 10:30."]


def test_webvtt_loses_its_header_notes_styles_and_names_of_cues():
    talk = (
        "WEBVTT - a talk\nKind: captions\n\nSTYLE\n::cue {color: red}\n\n"
        f"opening\n00:01.000 --> 00:02.000 align:start\n<v Ann>{TWO[0]}</v>\n\n"
        f"NOTE to the\ntranslator\n\nclosing\n00:03.000 --> 00:04.000\n{TWO[1]}\n"
    )
    assert paragraphs("a.vtt", talk) == TWO


def test_captions_that_roll_up_give_each_line_once():
    cues = [
        " \nwe<00:00:01.200><c> went</c>",
        "we went\n ",
        "we went\nback<00:00:02.100><c> home</c>",
    ]
    talk = "WEBVTT\n" + "".join(f"\n00:00:01.000 --> 00:00:02.000\n{cue}\n" for cue in cues)
    assert paragraphs("a.vtt", talk) == ["we went back home"]


@pytest.mark.parametrize(
    "matter",
    [
        "---\n# options\ntitle: Notes\ntags:\n- one\n---",
        "\n--- \n\nlast seen: May\nabout: >\n  Some words.\n...",
        '+++\ntitle = "Notes"\n[extra]\ndraft = true\n+++',
    ],
)
def test_markdown_loses_its_front_matter(matter):
    assert paragraphs("a.md", f"{matter}\n{TWO[0]}\n\n---\n\n{TWO[1]}") == TWO


def test_markdown_keeps_prose_between_two_rules_and_after_a_deep_list():
    deep = "".join(f"{'  ' * level}- Item\n" for level in range(30))
    source = f"---\nNote: read it.\n\n{TWO[0]}\n\n---\n{deep}\n{TWO[1]}"
    assert paragraphs("a.md", source) == ["Note: read it.", TWO[0], *["Item"] * 30, TWO[1]]


def test_markdown_gives_its_prose_alone():
    source = """\
        ---
        layout: post
        ---
        Heading
        =======
        A *very **bold*** [claim][a] ![badge](b.png) that
        runs <em>on</em> &amp; on <https://example.com/a>

        - [x] Use `make` at www.example.com/b

        ~~~
        fenced()
        ~~~

            indented()

        > | Cell |
        > |---|

        <div>Boxed words.<script>run()</script></div><!-- unseen -->

        [a]: https://example.com
        """
    assert paragraphs("a.md", textwrap.dedent(source)) == [
        "Heading",
        "A very bold claim that runs on & on",
        "Use `make` at",
        "Cell",
        "Boxed words.",
    ]


def test_markdown_code_that_spans_two_blocks_stays_code():
    source = "Before.\n\n```\n" + "call()\n\n" * (BLOCK // 4) + "```\n\nAfter.\n"
    assert paragraphs("a.md", source) == ["Before.", "After."]


@pytest.mark.parametrize(
    ("start", "end"),
    [
        (
            "*** START OF THE PROJECT GUTENBERG EBOOK X ***",
            "*** END OF THE PROJECT GUTENBERG EBOOK",
        ),
        ("***START OF THIS PROJECT GUTENBERG EBOOK A\nB***", "End of Project Gutenberg's X, by Y"),
    ],
)
@pytest.mark.parametrize("copies", [1, 5300, 9000])
def test_gutenberg_books_lose_their_licence_and_other_text_stays(start, end, copies):
    story = "It was _not_ Mr. ____.\n" * copies
    licence = (
        "Terms of use of a Project Gutenberg work.\n" * min(copies, 400)
        + "Write to us to hear about new eBooks.\n"
    )
    book = f"The Project Gutenberg eBook of X\n\nTitle: X\n\n{start}\n{story}\n{end}\n{licence}"
    expected = ["My_notes.", *["It was not Mr. ____."] * copies] * 2
    assert paragraphs("a.txt", f"My_notes.\n{book}" * 2) == expected


@pytest.mark.parametrize("copies", [1, 20_000])
def test_text_after_a_books_end_stays_unless_it_is_the_licence(copies):
    mine = ["My own_notes."] * copies
    lines = ["The story.", "End of the Project Gutenberg EBook of X", *mine]
    assert paragraphs("a.txt", "\n".join(lines)) == ["The story.", *mine]


def test_a_mere_mention_of_gutenberg_changes_nothing():
    lines = ["Project Gutenberg has _many_ books.", "I like to hear about new eBooks."]
    assert paragraphs("a.txt", "\n".join(lines)) == lines
