"""Each format gives its prose, and nothing else."""

import json
import textwrap

import pytest
from readers.making import excel, paragraphs, pdf, word

from c2v.readers import markdown, notices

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


def test_each_sheet_is_read_and_one_without_text_is_named():
    book = excel(
        Spring=[[], ["id", "comment"], [1, TWO[0]]],
        Totals=[["month", "count"], [1, 20]],
        Summer=[["remark, in full"], [TWO[1]]],
    )
    with notices.collected() as found:
        assert paragraphs("a.xlsx", book) == TWO
    assert len(found) == 1 and "sheet Totals" in found[0]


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
    ],
)
def test_json_gives_its_text_field_whatever_its_shape(value):
    assert paragraphs("a.json", json.dumps(value, indent=1)) == TWO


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
        "Use make at",
        "Cell",
        "Boxed words.",
    ]


def test_markdown_code_that_spans_two_blocks_stays_code():
    blocks = ["Before.\n\n```\nfirst()\n\n", "second()\n\n", "```\n\nAfter.\n"]
    assert "".join(markdown.prose(blocks)).split() == ["Before.", "After."]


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
@pytest.mark.parametrize("copies", [1, 9000])
def test_gutenberg_books_lose_their_licence_and_other_text_stays(start, end, copies):
    story = "It was _not_ Mr. ____.\n" * copies
    licence = "Terms of use.\n" * copies + "Write to us to hear about new eBooks.\n"
    book = f"The Project Gutenberg eBook of X\n\nTitle: X\n\n{start}\n{story}\n{end}\n{licence}"
    expected = ["My_notes.", *["It was not Mr. ____."] * copies] * 2
    assert paragraphs("a.txt", f"My_notes.\n{book}" * 2) == expected


def test_a_mere_mention_of_gutenberg_changes_nothing():
    lines = ["Project Gutenberg has _many_ books.", "I like to hear about new eBooks."]
    assert paragraphs("a.txt", "\n".join(lines)) == lines
