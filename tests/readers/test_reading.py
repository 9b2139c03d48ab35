"""Folders and archives, and what holds for a file of any format."""

import bz2
import contextlib
import csv
import gzip
import io
import json
import lzma
import random
import textwrap
import tracemalloc
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from readers.making import LINES, TEXT, epub, excel, paragraphs, pdf, upload, word, zipped

from c2v import C2VError
from c2v.readers import notices, prose
from c2v.readers.document import Budget, Source
from c2v.readers.files import files_in

PARAGRAPHS = [" ".join(LINES[first : first + 10]) for first in range(0, 300, 10)]
WRAPPED = [textwrap.fill(paragraph) for paragraph in PARAGRAPHS]


def table(delimiter, title=()):
    buffer = io.StringIO()
    rows = [*title, ["id", "Text"], *enumerate(LINES)]
    csv.writer(buffer, delimiter=delimiter).writerows(rows)
    return buffer.getvalue().encode()


LOCK = '<encryption><CipherReference URI="book/text/part%201.xhtml"/></encryption>'
# These carry a checksum, so damage to them must be noticed.
CHECKED = {
    "a.txt.gz": gzip.compress(TEXT.encode()),
    "a.txt.bz2": bz2.compress(TEXT.encode()),
    "a.txt.xz": lzma.compress(TEXT.encode()),
    "a.zip": zipped({"in/a.txt": TEXT, "__MACOSX/._a.txt": b"\0\5", "a.png": b"\0"}),
    "a.docx": word(*PARAGRAPHS),
    "a.epub": epub(*(f"<p>{paragraph}</p>" for paragraph in WRAPPED)),
    "a.xlsx": excel(Texts=[["id", "Text"], *enumerate(LINES)]),
}
SAVED = CHECKED | {
    "bom.txt": TEXT.encode("utf-8-sig"),
    "utf16.txt": TEXT.encode("utf-16"),
    "utf16-be.txt": TEXT.encode("utf-16-be"),
    "windows.txt": TEXT.replace("\n", "\r\n").encode("cp1252"),
    "mac.txt": TEXT.replace("\n", "\r").encode(),
    "paragraphs.txt": "\n".join(PARAGRAPHS).encode(),
    "wrapped.txt": "\n\n".join(WRAPPED).encode(),
    "one-line.txt": " ".join(LINES).encode(),
    "notes.md": "".join(f"- {line.replace('river', '**river**')}\n" for line in LINES).encode(),
    "a.csv": table(","),
    "excel.csv": table(";", [["My texts", ""], []]),
    "a.tsv": table("\t"),
    "a.jsonl": "".join(json.dumps({"id": "x", "text": line}) + "\n" for line in LINES).encode(),
    "a.json": json.dumps([{"id": "x", "body": line} for line in LINES]).encode(),
    "a.srt": "".join(f"1\n00:00:01,000 --> 00:00:02,000\n{line}\n\n" for line in LINES).encode(),
    "a.vtt": ("WEBVTT\n" + "".join(f"\n00:01.000 --> 00:02.000\n{s}\n" for s in LINES)).encode(),
    "a.html": "".join(f"<p>{paragraph}" for paragraph in WRAPPED).encode("utf-16"),
    "a.pdf": pdf(*(page.split("\n") for page in WRAPPED)),
    "nested.zip": zipped({"a.docx": CHECKED["a.docx"]}),
}


@pytest.mark.parametrize("name", SAVED)
def test_the_same_text_saved_another_way_gives_the_same_sentences(name):
    found = paragraphs(name, SAVED[name], limit=2**22)
    assert " ".join(found) == " ".join(LINES)
    assert all(paragraph.endswith(" end.") for paragraph in found)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "empty"),
        ("a.txt", b"\xef\xbb\xbf \r\n", "empty"),
        ("a.txt", random.Random(0).randbytes(5000), "binary"),
        ("a.txt", b"{\\rtf1 Hello}", "rich text"),
        ("a.doc", b"\xd0\xcf\x11\xe0" + bytes(99), "old or locked Office"),
        ("a.txt.gz", SAVED["a.txt.gz"][:-200], "cut short"),
        ("a.zip", SAVED["a.zip"][:-3] + b"\1\0\0", "damaged"),
        ("a.zip", zipped({"a.png": b"x"}), 'no text files.*only "a.png"'),
        ("a.csv", b"id\n" + b"1\n2\n" * 600, 'column.*"id"'),
        ("a.jsonl", b'{"text": "a"}\n[1]\n', "Line 2"),
        ("a.json", b'[{"text": "a b"},\n{oops}]', "not valid JSON at line 2"),
        ("a.json", b'{"version": "1.2"}', "no field with sentences"),
        ("a.docx", b"plain words", "not what its name says"),
        ("a.docx", zipped({"a.txt": "words"}), "not what its name says"),
        ("a.docx", word(), "empty"),
        ("a.xlsx", excel(Empty=[]), "empty"),
        ("a.xlsx", excel(Far=[["a"], *[[]] * 500_000, [None] * 25 + [1]]), "stray cell"),
        ("a.pdf", b"%PDF-1.4 and no more", "damaged"),
        ("a.pdf", pdf([]), "scan"),
        ("a.pdf", pdf(["A secret."], edit=lambda writer: writer.encrypt("x")), "password"),
        ("a.html", b"<script>run()</script>", "empty"),
        ("a.epub", zipped({"a.txt": "words"}), "not what its name says"),
        ("a.epub", epub("<p>Words.", more={"META-INF/encryption.xml": LOCK}), "DRM"),
        ("a.md", b"> " * 200 + b"Deep.\n\nAfter.", "too deep"),
        ("a.srt", b"Words with no times.", "not subtitles"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unusable_file_is_refused_by_name_with_the_cause(name, content, cause):
    with pytest.raises(C2VError, match=f'"{name}"') as refusal:
        paragraphs(name, content)
    refusal.match(cause)


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("a.txt", str.encode),
        ("a.zip", lambda text: zipped({"a.txt": "A small file first.", "b.txt": text})),
        ("a.zip", lambda text: zipped({"a.json": json.dumps([text])})),
        ("a.txt.gz", lambda text: gzip.compress(text.encode())),
        ("a.docx", word),
        ("a.epub", lambda text: epub("<p>A small chapter first.", text)),
        ("a.xlsx", lambda text: excel(Big=[[part] for part in textwrap.wrap(text, 30_000)])),
        ("a.pdf", lambda text: pdf(["A small page first."], textwrap.wrap(text))),
    ],
)
def test_file_that_unpacks_past_the_limit_is_refused_before_any_text_is_given(name, pack):
    with pytest.raises(C2VError, match="unpacks past the limit of 1 MB"):
        next(prose.paragraphs([upload(name, pack("word " * 250_000))], Budget(2**20)))


FOLDER = {
    "deep/book.txt": b"A book.",
    "paper.pdf": pdf(["A paper."]),
    "scan.pdf": pdf([]),
    "settings.json": b'{"size": 3}',
    "marked.json": json.dumps(["A list."]).encode("utf-16"),
    "photo.jpg": b"\xff\xd8",
    "blank.txt": b"",
    ".hidden.txt": b"Hidden.",
    "~$open.docx": b"\0",
}


@pytest.mark.parametrize("packed", [False, True])
def test_folder_or_archive_is_read_and_what_was_skipped_is_named(tmp_path, caplog, packed):
    for name, content in ({"all.zip": zipped(FOLDER)} if packed else FOLDER).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    assert prose.text([Source(tmp_path)]).split() == ["A", "book.", "A", "list.", "A", "paper."]
    named = {name for name in FOLDER if f'"{name}"' in caplog.text}
    assert named == {"marked.json", "scan.pdf", "settings.json", "photo.jpg", "blank.txt"}


def test_collected_notices_are_not_logged_and_a_long_list_is_cut(tmp_path, caplog):
    for name in ["a.txt", *(f"{number}.png" for number in range(25))]:
        (tmp_path / name).write_text("Some words.")
    with notices.collected() as found:
        assert files_in(Source(tmp_path)) == [Source(tmp_path / "a.txt")]
    assert found[0].endswith("and 5 more.") and not caplog.text


def test_recorded_notices_are_given_now_and_again_later(tmp_path, caplog):
    notices.repeat(tmp_path)
    with notices.recorded(tmp_path):
        paragraphs("a.zip", SAVED["a.zip"])
    notices.repeat(tmp_path)
    assert ['"a.png"' in message for message in caplog.messages] == [True, True]


@pytest.mark.parametrize("line", ["Plain words in a line.\n", "Café words on one long line. "])
def test_large_file_is_streamed(tmp_path, line):
    (tmp_path / "big.txt").write_text(line * 1_000_000, encoding="utf-8")
    paragraphs("small.txt", line)  # the detector loads its tables once
    tracemalloc.start()
    size = sum(len(one.text) for one in prose.paragraphs([Source(tmp_path / "big.txt")]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert size == len(line) * 1_000_000 and peak < size / 3


def test_no_damage_to_a_directory_loses_a_file_in_silence():
    whole = zipped({"a.txt": "First.", "b.txt": "Second.", "c.txt": "Third."})
    for place in range(whole.index(b"PK\1\2"), len(whole)):
        for byte in (b"\0", b".", b"/", b"\xff"):
            with notices.collected() as said, contextlib.suppress(C2VError):
                found = paragraphs("a.zip", whole[:place] + byte + whole[place + 1 :])
                assert said or found == ["First.", "Second.", "Third."]


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_two_files_of_one_name_in_an_archive_are_both_read():
    buffer = io.BytesIO(zipped({"a.txt": "First."}))
    with zipfile.ZipFile(buffer, "a") as archive:
        archive.writestr("a.txt", "Second.")
    assert paragraphs("a.zip", buffer.getvalue()) == ["First.", "Second."]


BYTES = st.binary(min_size=1) | st.text('a,;\t"\n\r {}[]:', min_size=1).map(str.encode)


@given(st.sampled_from(sorted(CHECKED)), st.floats(0.01, 1), BYTES, st.booleans())
def test_fuzz_damaged_archive_gives_the_true_text_or_a_clear_error(name, share, junk, cut):
    whole = CHECKED[name]
    place = int(share * len(whole))
    content = whole[:place] + junk + (b"" if cut else whole[place + len(junk) :])
    try:
        assert " ".join(paragraphs(name, content, limit=2**22)) == " ".join(LINES)
    except C2VError as error:
        assert '"' in str(error)  # it names a file


PLAIN = ["bom.txt", "mac.txt", "windows.txt", "notes.md", "a.csv", "a.tsv", "a.jsonl", "a.srt"]


@given(st.sampled_from(PLAIN), st.integers(1000, 1400), BYTES)
def test_fuzz_junk_in_a_text_loses_no_line_before_it_or_gives_a_clear_error(name, place, junk):
    try:
        with notices.collected() as found:
            text = paragraphs(name, SAVED[name][:place] + junk)
    except C2VError as error:
        assert f'"{name}"' in str(error)
    else:
        warned = any("was read as" in notice and "1252" not in notice for notice in found)
        warned |= name != "windows.txt" and any("1252" in notice for notice in found)
        assert warned or " ".join(text).startswith(" ".join(LINES[:5]))
