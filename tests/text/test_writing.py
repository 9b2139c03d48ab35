import pytest

from c2v import C2VError
from c2v.inference.codec import TextCodec
from c2v.vocab import Vocab

SPELLINGS = {"i": "I", "oslo": "Oslo", "iphone": "iPhone", "old oslo": "Old Oslo"}
SPELLINGS |= {"the rock": "The Rock"}
WORDS = ["the", "a", "is", "in", "long", "term", "garden", "i", "oslo", "iphone"]
CODEC = TextCodec(Vocab(dict.fromkeys(WORDS, 1), spellings=SPELLINGS))


@pytest.mark.parametrize(
    ("typed", "words", "written"),
    [
        ("We did [] see.", "n't", "We didn't see."),
        ("We can [] see.", "n't", "We can't see."),
        ("We will [] see.", "n't", "We will not see."),
        ("It is Ann [] hat []", "'s .", "It is Ann's hat."),
        ("He did[] see.", "not", "He did not see."),
        ("He wo[] see.", "not", "He will not see."),
        ("He ca[] see.", "never", "He can never see."),
        ("He []n't see.", "will", "He won't see."),
        ("He [] [] see.", "does n't", "He doesn't see."),
        ("[]'s in [], [] think.", "it oslo i", "It's in Oslo, I think."),
        ("Go. [] sales fell.", "iphone", "Go. iPhone sales fell."),
        ('He said, "[] left," [] think.', "she we", 'He said, "She left," we think.'),
        ("2) [] left [] [] stayed.", "she . he", "2) She left. He stayed."),
        ("In [] Oslo, [] [] and [] Rome", "old old oslo old", "In Old Oslo, Old Oslo and old Rome"),
        ("The [] fell on The [].", "rock rock", "The rock fell on The Rock."),
        ("Bolt Ltd. [] it.", "made", "Bolt Ltd. made it."),
        ("A well [] known [] [] 5 tip", "- ( $", "A well-known ($5 tip"),
        ("Say [] hi [] now", '" "', 'Say "hi" now'),
        ("[][] [big] \\[dog]", "the old", "The old big [dog]"),
        ("我想吃[][]他也想[]", "苹果 , ?", "我想吃苹果，他也想？"),
        ("我用[]写[]。", "iphone 信", "我用iPhone写信。"),
        ("[] eau, et l'[] de [] air.", "l' odeur l'", "L'eau, et l'odeur de l'air."),
        ("我 想 吃 [] 。", "苹果", "我 想 吃 苹果 。"),
    ],
)
def test_filled_sentence_reads_as_a_person_writes_it(typed, words, written):
    assert CODEC.filled(CODEC.parse(typed), words.split()) == written


@pytest.mark.parametrize(
    "written",
    [
        'in Old Oslo, I don\'t say "well-known" (or $5).',
        "他说：“我用iPhone写信，很快！”",
        "qu'il a l'eau",
        "",
    ],
)
def test_joined_tokens_give_the_text_back(written):
    assert CODEC.joined(CODEC.tokeniser.words(written)) == written


def test_broken_word_is_one_token_whose_span_points_into_the_typed_text():
    prose = "the gar-\nden is long-\nterm"
    (sentence,) = CODEC.sentences(prose)
    tokens = sentence.tokens
    assert [token.word for token in tokens] == ["the", "garden", "is", "long", "-", "term"]
    assert prose[tokens[1].start : tokens[1].end] == "gar-\nden"


def test_word_of_a_model_trained_on_spaced_chinese_is_not_cut():
    codec = TextCodec(Vocab({"吃苹果": 1, "我": 1}))
    assert codec.words("吃苹果") == ("吃苹果",)
    assert codec.query("我 [] 吃苹果。").words[-2] == "吃苹果"


@pytest.mark.parametrize(
    "typed", ["[]", "[] 1999!", "Zork [] Quux.", "Zork, Quux and Blip [] in Oslo.", "你好。The []"]
)
def test_short_text_or_one_with_names_is_answered(typed):
    CODEC.parse_known(typed)


@pytest.mark.parametrize(
    ("typed", "share"),
    [
        ("他喜欢[]。", "none"),
        ("Привет, []!", "none"),
        ("Wir gehen heute [] Hause.", "none"),
        ("我昨天买了一个 iphone 和[]。", "almost none"),
    ],
)
def test_text_of_unknown_words_gets_a_message(typed, share):
    with pytest.raises(C2VError, match=f"knows {share} of these words.*Choose a model"):
        CODEC.parse_known(typed)


WRITTEN = [
    ("We did [] see it.", "We didn't see it."),
    ("[] am very tired.", "I am very tired."),
    ("She lives in New [] City.", "She lives in New York City."),
    ("He wants a [] of tea.", "He wants a cup of tea."),
    ("I would like ___(4)___ (to) go home [2].", "I would like to go home [2]."),
]


@pytest.mark.parametrize(("typed", "written"), WRITTEN)
def test_bundled_model_answers_as_a_person_writes(bundled, typed, written):
    fillings = bundled.fill(typed, 100)
    assert written in [filling.sentence for filling in fillings]
    assert all(word == word.lower() for filling in fillings for word in filling.words)


def test_bundled_model_refuses_chinese(bundled):
    with pytest.raises(C2VError, match="knows none of these words"):
        bundled.fill("他明天要去[]。")
