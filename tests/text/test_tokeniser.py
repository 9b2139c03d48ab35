import itertools
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from c2v.text import chinese, hyphens
from c2v.text.tokeniser import LATEST, Tokeniser
from c2v.training.preparing.lexicon import Lexicon

PIECES = [*"[]\\_ .,'\"-!?()\n\u200b\u0301’½İ。@", "n't", "Dog", "3", "u.s.", "txt", "etc", "The"]
PIECES += ["苹果", "今天", "吃", "⼤学", "l'", "am", "Mai", "4"]
TEXTS = st.text(st.characters()) | st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
FIRST, SECOND = Tokeniser(1), Tokeniser(2)
words_of = LATEST.words


def read(text, tokeniser=LATEST):
    return [" ".join(sentence.words) for sentence in tokeniser.sentences(text)]


@pytest.mark.parametrize(
    ("natural", "tokenised"),
    [
        ("Don't say it's 1,000.5!", "do n't say it 's 1,000.5 !"),
        ("“Well,” she’d said…", '" well , " she \'d said ...'),
        ("``Café'' o'clock", '" café " o\'clock'),
        ("Привет, नमस्ते", "привет , नमस्ते"),
        ("a\u00a0well-kn\u200bown U.S. fact", "a well - known u.s. fact"),
        ("isn\u200b’t ภาษา\u200bไทย", "is n't ภาษา ไทย"),
        (
            "L'eau d’été qu'il n'y a jusqu'à aujourd'hui",
            "l' eau d' été qu' il n' y a jusqu' à aujourd'hui",
        ),
        ("c'mon, o'er the 'l' and t's", "c'mon , o'er the ' l ' and t 's"),
        ("(See www.Shop.example/a?b=1.)", "( see www.shop.example/a?b=1 . )"),
        ("He left.she stayed.Then...and", "he left . she stayed . then ... and"),
        ("我用Python写代码，很快！", "我 用 python 写 代码 , 很快 !"),
    ],
)
def test_tokenised_text_reads_the_same_as_natural_text(natural, tokenised):
    assert words_of(natural) == words_of(tokenised) == tokenised.split()
    assert words_of(unicodedata.normalize("NFD", natural)) == tokenised.split()


def test_sentences_end_at_stops_but_not_after_titles_or_inside_quoted_questions():
    sentences = read('Dr. Li left. "Why?" he asked. No!')
    assert sentences == ["dr . li left .", '" why ? " he asked .', "no !"]


@pytest.mark.parametrize(
    "sentences",
    [
        ["When he joined Bolt Ltd. he was young."],
        ["Bring pens, paper, etc. to class."],
        ["Bring pens, paper, etc.", "Then sit down."],
        ["Lee et al. (2020) show it in Fig. 4 and vol. 2, pp. 3-9."],
        ["Bus No. 12 stops running on Feb. 9."],
        ["She said no.", "Tom ate a fig.", "It was ripe."],
        ["John A. Lee has a Ph.D. in law."],
        ["Take plan B.", "It is safer."],
        ["Open my_report.final.docx, IMG_2.JPG or a .csv file in v1.2 now."],
        ["Write to Ann.Lee@Mail.Example.org or see https://bbc.co.uk/a?b=c!", "It helps."],
        ["I use bbc.co.uk.", "So does he."],
        ["He left the U.S.", "She stayed (till 9 a.m.)", "The U.S. Army came, e.g. The Rangers."],
        ["I am 4.", "Tom is 5.", "So am I.", "Ann is too."],
        ["Wir fahren am 4. Mai bzw. im 19. Jahrhundert, u. a. vom 3. bis 5. Tag.", "Es regnet."],
        ["Der 2. Platz ist z. B. in Nr. 4 usw.", "Dann kam das Jahr 1990.", "Bonn war klein."],
        ["La Sra. Vega dijo que Ud. vive en EE. UU.", "¿Es verdad?"],
        ["M. Le Gall lit p. ex. des romans, etc.", "L'eau est froide."],
        ["我要维生素C。", "你呢？", "他说：「走吧。」", "好！"],
    ],
)
def test_abbreviations_addresses_and_file_names_end_no_sentence(sentences):
    text = " ".join(sentences)
    assert [s.written for s in LATEST.sentences(text)] == sentences
    assert Lexicon().sentences(text)[1].tolist() == [len(words_of(s)) for s in sentences]


def test_version_1_reads_as_it_always_has():
    assert read("Bolt Ltd. sells notes.txt, No. 5. Plan B. It is 我想吃苹果。好", FIRST) == [
        "bolt ltd .",
        "sells notes .",
        "txt , no .",
        "5 .",
        "plan b . it is 我想吃苹果 。",
        "好",
    ]


def test_version_2_reads_as_it_always_has():
    assert read("L'eau im\u200bpure am 4. Mai bzw. p. ex. in the U.S. She left.", SECOND) == [
        "l'eau im pure am 4 .",
        "mai bzw .",
        "p . ex .",
        "in the u.s. she left .",
    ]


def test_known_word_keeps_its_elision_in_use_and_in_training():
    tokeniser = Tokeniser(known={"d'you"})
    expected = ['"', "d'you", "like", "l'", "eau"]
    lexicon = Lexicon(tokeniser)
    ids, _ = lexicon.sentences("“D’you like l’eau")
    assert tokeniser.words("“D’you like l’eau") == [lexicon.words()[n] for n in ids] == expected


def test_bundled_model_reads_by_the_latest_rules(bundled):
    assert bundled.codec.tokeniser.version == LATEST.version


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("老师在图书馆看报纸。", "老师 在 图书馆 看 报纸 。"),
        ("好的 我明天去图书馆", "好 的 我 明天 去 图书馆"),
        ("我 喜欢 吃苹果 和 T恤 。", "我 喜欢 吃苹果 和 t恤 。"),
        ("我們 喜歡 蘋果 。", "我們 喜歡 蘋果 。"),
        ("机器学习 自然语言处理 很 有趣", "机器学习 自然语言处理 很 有趣"),
        ("私 は 東京大学 で 食べる 。", "私 は 東京大学 で 食べる 。"),
        ("他是⼤学⽣", "他 是 大学生"),  # with radicals, as from a PDF
    ],
)
def test_chinese_is_cut_into_words_unless_it_is_spaced(text, words):
    assert words_of(text) == words.split()


def test_any_stretch_of_a_cut_sentence_is_cut_the_same_on_its_own():
    words = chinese.cut("李小福昨天在杭研大厦和研究生们讨论了南京市长江大桥的修建问题")
    for start, end in itertools.combinations(range(len(words) + 1), 2):
        assert chinese.cut("".join(words[start:end])) == words[start:end]


def test_english_does_not_load_the_chinese_dictionary():
    code = "import sys, c2v.text.blanks as b; b.parse('“Café” []'); print('rjieba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("a gar-\r\n  den wall", "a garden wall"),
        ("a well-\nread Anglo-\nSaxon", "a well-read Anglo-Saxon"),
        ("long-term and long-\nterm", "long-term and long-term"),
        ("self-\nish, so selfish", "selfish, so selfish"),
        ("3-\n4 and a -\nb and end-\n\nless", "3-\n4 and a -\nb and end-\n\nless"),
    ],
)
def test_word_broken_at_a_line_end_keeps_only_a_hyphen_of_its_own(broken, whole):
    assert hyphens.rejoined(broken) == whole
    assert words_of(hyphens.hidden(broken, ())) == words_of(whole)


@given(TEXTS)
@example("0\x080")  # an invisible character inside a word is dropped, and stays in its span
def test_fuzz_places_map_back_to_the_original(text):
    tokens = [token for sentence in LATEST.sentences(text) for token in sentence.tokens]
    assert all(0 <= token.start <= token.end <= len(text) for token in tokens)
    assert all(one.end <= other.start for one, other in itertools.pairwise(tokens))
    assert all(token.word and token.word.split() == [token.word] for token in tokens)
    for word, start, end in tokens:
        if (
            "\n" not in text[start:end]
            and text[max(start - 1, 0) : end].isascii()
            and word.isalnum()
            and start < end
        ):
            assert word == "".join(filter(str.isprintable, text[start:end])).lower()


@given(TEXTS, st.sampled_from([FIRST, SECOND, LATEST]))
def test_fuzz_training_and_use_tokenise_alike(text, tokeniser):
    lexicon = Lexicon(tokeniser)
    ids, lengths = lexicon.sentences(text)
    sentences = [one.words for line in text.split("\n") for one in tokeniser.sentences(line)]
    words = lexicon.words()
    assert [words[index] for index in ids] == [word for s in sentences for word in s]
    assert lengths.tolist() == list(map(len, sentences))
