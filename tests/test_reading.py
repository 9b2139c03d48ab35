import bz2
import contextlib
import csv
import gzip
import io
import json
import lzma
import random
import textwrap

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from c2v import C2VError, quiz, senses
from c2v.archive import zipped
from c2v.batches import batches
from c2v.corpus import Source, prepare
from c2v.files import Budget, unpack
from c2v.reader import blocks_of
from c2v.settings import Settings
from c2v.tables import as_written, read_table, write_csv

WORDS = ["café", "naïve", "don’t", "river", "well,", "“bank”", "the", "of", "muddy", "garçon"]
RANDOM = random.Random(0)
LINES = [" ".join(RANDOM.choices(WORDS, k=RANDOM.randint(4, 14))) + " end." for _ in range(300)]
TEXT = "\n".join(LINES) + "\n"
PARAGRAPHS = [" ".join(LINES[first : first + 10]) for first in range(0, 300, 10)]


def table(delimiter, title=()):
    buffer = io.StringIO()
    rows = [*title, ["id", "Text"], *enumerate(LINES)]
    csv.writer(buffer, delimiter=delimiter).writerows(rows)
    return buffer.getvalue().encode()


SAVED = {
    "bom.txt": TEXT.encode("utf-8-sig"),
    "utf16.txt": TEXT.encode("utf-16"),
    "utf16-be.txt": TEXT.encode("utf-16-be"),
    "windows.txt": TEXT.replace("\n", "\r\n").encode("cp1252"),
    "mac.txt": TEXT.replace("\n", "\r").encode(),
    "paragraphs.txt": "\n".join(PARAGRAPHS).encode(),
    "wrapped.txt": "\n\n".join(textwrap.fill(paragraph) for paragraph in PARAGRAPHS).encode(),
    "one-line.txt": " ".join(LINES).encode(),
    "notes.md": "".join(f"- {line.replace('river', '**river**')}\n" for line in LINES).encode(),
    "a.txt.gz": gzip.compress(TEXT.encode()),
    "a.txt.bz2": bz2.compress(TEXT.encode()),
    "a.txt.xz": lzma.compress(TEXT.encode()),
    "a.zip": zipped({"in/a.txt": TEXT.encode(), "__MACOSX/._a.txt": b"\0\5", "a.png": b"\0"}),
    "a.csv": table(","),
    "excel.csv": table(";", [["My texts", ""], []]),
    "a.tsv": table("\t"),
    "a.jsonl": "".join(json.dumps({"id": "x", "text": line}) + "\n" for line in LINES).encode(),
}


@pytest.fixture
def read(tmp_path):
    def read(name, content, column=None, **options):
        (tmp_path / name).write_bytes(content)
        return prepare([Source(tmp_path / name, column=column)], Settings(), **options)

    return read


@pytest.mark.parametrize("name", SAVED)
def test_the_same_text_saved_another_way_gives_the_same_corpus(read, name):
    plain, other = read("plain.txt", TEXT.encode()), read(name, SAVED[name])
    assert other.vocab.word_counts() == plain.vocab.word_counts()
    assert other.sentences == 300 and "café" in other.vocab.ids


def test_folder_is_read_at_any_depth_and_weights_repeat_a_source(tmp_path):
    (tmp_path / "texts" / "deep").mkdir(parents=True)
    (tmp_path / "texts" / "deep" / "a.txt").write_text(TEXT, encoding="utf-8")
    once, thrice = (prepare([Source(tmp_path / "texts", w)], Settings()) for w in (1, 3))
    assert once.sentences == 300 and thrice.epoch_tokens == 3 * once.epoch_tokens
    assert all(isinstance(group, np.memmap) for group in once.train.values())


def test_other_scripts_keep_their_words(read):
    corpus = read("a.txt", "Река была мутной. Ο ποταμός ήταν θολός. नदी गंदी थी।\n".encode() * 100)
    assert {"река", "ποταμός", "नदी"} <= corpus.vocab.ids.keys() and corpus.sentences == 300


def test_overlong_sentence_is_cut_and_loses_no_token(read):
    corpus = read("a.txt", b"one two three " * 50_000)
    groups = [*corpus.train.values(), *corpus.held_out.values()]
    assert sum(group.size for group in groups) == 150_000 and max(corpus.train) <= 64


def test_excluded_sentences_are_left_out_whatever_their_punctuation(read, tmp_path):
    (tmp_path / "test-set.txt").write_text("a SECRET , word\n")
    text = (TEXT + "A secret word!\n" * 5).encode()
    corpus = read("a.txt", text, exclude=tmp_path / "test-set.txt")
    assert corpus.excluded == 5 and "secret" not in corpus.vocab.ids


def test_an_epoch_reads_each_sentence_once_shuffled_and_none_that_is_held_out(read):
    corpus = read("a.txt", "".join(f"n{n} n{n} a b.\n" for n in range(400)).encode())
    (train,), (held_out,) = corpus.train.values(), corpus.held_out.values()
    streams = [batches(corpus.train, 100, seed=0, rank=rank, workers=2) for rank in (0, 1)]
    seen = []
    while len(seen) < len(train):
        seen += [first for stream in streams for first in next(stream).ids[:, 0].tolist()]
    assert sorted(seen) == sorted(train[:, 0]) and seen != train[:, 0].tolist()
    assert len(held_out) and not set(seen) & set(held_out[:, 0])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "empty"),
        ("a.txt", b"\xef\xbb\xbf \r\n", "empty"),
        ("a.txt", random.Random(0).randbytes(5000), "binary"),
        ("a.txt", b"a b " * 499 + b"a", "999 tokens.*1,000"),
        ("a.txt.gz", SAVED["a.txt.gz"][:-200], "cut short"),
        ("a.zip", zipped({"a.png": b"x"}), "no text files"),
        ("a.zip", zipped({"a.txt": b"word " * 10**6}), "unpacks past the limit"),
        ("a.csv", b"id,review\n1,good\n", 'column.*"review"'),
        ("a.csv", b"id\n" + b"1\n2\n" * 600, 'column.*"id"'),
        ("a.jsonl", b'{"text": "a"}\n[1]\n', "Line 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unusable_text_is_refused_with_the_cause(read, name, content, cause):
    with pytest.raises(C2VError, match=cause):
        read(name, content, max_bytes=2**20)


def test_text_of_exactly_the_least_size_is_taken(read):
    assert read("a.txt", b"a b " * 500).tokens == 1_000


BYTES = st.binary() | st.text('a,;\t"\n\r {}[]:').map(str.encode)


@given(st.sampled_from(sorted(SAVED)), st.integers(0, 400), BYTES, st.booleans())
def test_fuzz_damaged_file_gives_text_or_a_clear_error(name, place, junk, cut):
    content = SAVED[name][:place] + junk + (b"" if cut else SAVED[name][place + len(junk) :])
    with contextlib.suppress(C2VError):
        for document in unpack(name, io.BytesIO(content), Budget(2**20)):
            assert all(isinstance(block, str) for block in blocks_of(document))


@given(
    st.sampled_from([b"", b"sentence,choices,answer\n", b"Sentence;a;b\n", b"sentence,label\n"]),
    BYTES,
)
def test_fuzz_any_table_gives_rows_or_a_clear_error(header, body):
    with contextlib.suppress(C2VError):
        questions, problems = quiz.read("a.csv", header + body)
        assert all(question.choices for question in questions) and (questions or problems)
    with contextlib.suppress(C2VError):
        assert all(senses.read_labels("a.csv", header + body)[0].values())


@given(st.lists(st.text("=+-@'\t\r\n\",; a"), min_size=1, max_size=4))
def test_fuzz_no_exported_cell_is_a_formula_and_each_reads_back(cells):
    written = write_csv([{"id": 1, "text": cell} for cell in cells]).decode("utf-8-sig")
    _, rows = read_table("a.csv", io.StringIO(written, newline=""), lambda keys: "text" in keys)
    found = [row[1] for _, row in rows]
    assert not any(cell.lstrip().startswith(("=", "+", "-", "@")) for cell in found)
    assert list(map(as_written, found)) == cells
