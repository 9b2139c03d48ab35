import re

import pytest
from readers.making import paragraphs, read_text, zipped

from c2v import C2VError
from c2v.readers import notices

ENGLISH = "The ferry left at noon, and we watched it from the hill.\n"
WESTERN = ["She doesn’t like the café.", "It costs £5, or €6 — “a bargain”.", "Müller lives here."]
EASTERN = [
    ("gbk", "学生们明天上午要去图书馆借书。"),
    ("gbk", "It isn’t late.,名词复数"),
    ("gbk", "He isn’t here."),
    ("gbk", "答案"),
    ("shift_jis", "明日は図書館で本を借ります。"),
    ("shift_jis", "He isn’t here."),
    ("shift_jis", "過去形"),
    ("big5", "學生們明天上午要去圖書館借書。"),
    ("cp1251", "Завтра мы пойдём в библиотеку."),
]
LAYOUTS = {
    "short": lambda line: line + "\n",
    "long": lambda line: (line + "\n") * 3000,
    "once, far in": lambda line: ENGLISH * 5000 + line + "\n" + ENGLISH,
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_unicode_and_windows_1252_are_read_unasked(encoding, layout):
    for text in map(LAYOUTS[layout], WESTERN):
        with notices.collected() as found:
            assert read_text("a.txt", text.encode(encoding)) == text
        assert len(found) == (encoding == "cp1252")


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("encoding", "line"), EASTERN)
def test_another_encoding_is_never_misread_in_silence_and_can_be_named(encoding, line, layout):
    text = LAYOUTS[layout](line)
    with notices.collected() as said:
        try:
            read_text("old.txt", text.encode(encoding))
        except C2VError as error:
            said.append(str(error))
    assert all(part in said[-1] for part in ('"old.txt"', "save it as UTF-8", "--encoding"))
    assert read_text("old.txt", text.encode(encoding), encoding=encoding) == text


@pytest.mark.parametrize(
    ("encoding", "text", "name"),
    [
        ("gbk", "学生们明天上午要去图书馆借书。", "gb18030"),
        ("shift_jis", "明日は図書館で本を借ります。", "932|shift.jis"),
        ("cp1251", "Завтра мы пойдём в библиотеку.", "1251"),
        ("cp1252", ENGLISH * 200 + "We met at the café.", "1252"),
    ],
)
def test_another_encoding_is_read_and_named_with_a_word_to_check(encoding, text, name):
    with notices.collected() as found:
        assert read_text("a.txt", text.encode(encoding)) == text
    word = next(word for word in text.split() if not word.isascii())
    assert re.search(f'({name}), as in "{word}"', found[0], re.IGNORECASE)


def test_named_encoding_is_used_as_it_is_and_needs_no_notice():
    with notices.collected() as found:
        assert read_text("a.txt", "Ã©".encode("cp1252"), encoding="cp1252") == "Ã©"
        assert read_text("a.txt", "é".encode("utf-8-sig"), encoding="utf-8") == "é"
    assert not found


def test_each_file_of_an_archive_has_its_own_encoding():
    line = "学生们明天上午要去图书馆借书。"
    both = zipped({"new.txt": line.encode(), "old.txt": line.encode("gbk")})
    assert paragraphs("a.zip", both) == [line, line]


def test_file_may_leave_ascii_far_in_as_utf_8_and_another_byte_there_is_refused_by_name():
    text = ENGLISH * 30_000 + "café\n"
    assert read_text("late.txt", text.encode()) == text
    with pytest.raises(C2VError, match=r'"late.txt" holds bytes that are not utf-8.*--encoding'):
        read_text("late.txt", text.encode("cp1252"))


@pytest.mark.parametrize("name", ["klingon", "base64", "a\0"])
def test_unknown_encoding_is_refused(name):
    with pytest.raises(C2VError, match="no encoding called"):
        read_text("a.txt", b"Some words.", encoding=name)
