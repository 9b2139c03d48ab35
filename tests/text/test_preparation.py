"""What training learns from the way a text is written: its spellings, and its Chinese words."""

import pytest

from c2v import C2VError, settings
from c2v.training.preparing.preparation import Source, read_vocab, write_corpus
from c2v.vocab import Vocab

ENGLISH = (
    'The bus left Oslo. He said, "The end." Now I see the NATO base, he said.\n'
    "iPhones ring. THE END\nMr. Holm ate an apple, an apple and an Apple.\n"
)


@pytest.fixture
def learn(tmp_path):
    def vocab_of(text, old=None, encoding=None):
        (tmp_path / "my.txt").write_text(text * 200, encoding or "utf-8")
        source = Source(tmp_path / "my.txt", encoding=encoding)
        write_corpus(tmp_path, [source], settings.preset("tiny"), old, None, None, int)
        return read_vocab(tmp_path)

    return vocab_of


def test_usual_spelling_is_the_commonest_away_from_the_start_of_a_sentence(learn):
    vocab = learn(ENGLISH)
    assert sorted(vocab.spellings.values()) == ["Holm", "I", "NATO", "Oslo", "iPhones"]
    assert vocab.word_counts()["the"] == 4 * 200
    assert vocab.tokeniser == 3


def test_capital_inside_a_name_belongs_to_the_name(learn):
    vocab = learn("We won the Ski Cup, the Ski Cup! Have a cup.\n")
    assert vocab.spellings == {"ski": "Ski", "ski cup": "Ski Cup"}


def test_continued_model_keeps_its_version_and_its_spellings(learn):
    old = Vocab({"apple": 9, "oslo": 9}, tokeniser=1, spellings={"apple": "APPLE"})
    vocab = learn(ENGLISH + "See notes.txt\n", old)
    assert vocab.tokeniser == 1 and "txt" in vocab.ids
    assert [vocab.spellings.get(word) for word in ("apple", "oslo", "nato")] == [
        "APPLE",
        None,
        "NATO",
    ]


def test_each_line_of_chinese_is_cut_unless_it_is_spaced(learn):
    vocab = learn("老师在图书馆看报纸。\n我 喜欢 吃苹果 。\n", encoding="gbk")
    assert set(vocab.ids) == {"老师", "在", "图书馆", "看", "报纸", "。", "我", "喜欢", "吃苹果"}


@pytest.mark.parametrize(
    ("language", "spaced"),
    [
        ("Japanese", "私 は 毎日 学校 へ 行き ます 。\n"),
        ("Thai", "ฉัน ชอบ กิน ข้าว ที่ บ้าน\n"),
        ("Lao", "ຂ້ອຍ ມັກ ກິນ ເຂົ້າ ຢູ່ ບ້ານ\n"),
        ("Khmer", "ខ្ញុំ ចូលចិត្ត ញ៉ាំ បាយ នៅ ផ្ទះ\n"),
    ],
)
def test_other_language_without_spaces_is_refused_until_it_has_them(learn, language, spaced):
    with pytest.raises(C2VError, match=f"my.txt.*{language}.*needs spaces between its words"):
        learn(spaced.replace(" ", ""))
    shorter = spaced.partition(" ")[2]  # a text needs two different sentences
    assert set(learn(spaced + shorter).ids) == set(spaced.split())
    assert "oslo" in learn(ENGLISH + spaced.replace(" ", "")).ids  # a quotation does no harm


def test_model_of_version_1_is_not_continued_on_unspaced_chinese(learn):
    with pytest.raises(C2VError, match=r"Chinese.*needs spaces.*train a new model"):
        learn("老师在图书馆看报纸。\n", Vocab({"a": 1}, tokeniser=1))
