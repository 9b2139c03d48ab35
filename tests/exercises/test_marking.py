"""Which rows of a quiz count towards its accuracy, and how their gaps and choices are read."""

import datetime

import pytest
from readers.making import excel
from toys import assert_most, configured

from c2v import C2VError
from c2v.exercises import cloze, marking, quiz
from c2v.exercises.quiz import Question


@pytest.mark.parametrize(
    ("choices", "method", "reason"),
    [
        (["qzxv", "vxzq"], None, "Every choice"),
        (["march", "March"], None, "cannot tell"),
        (["March", "the spring"], "cosine", '"the spring" is a phrase'),
        (["March", "-"], "probability", '"-" is a phrase or an empty gap'),
        (["March", "qzxv"], "probability", "does not know"),
    ],
)
def test_row_that_the_model_cannot_judge_is_set_apart(bundled, choices, method, reason):
    easy = Question(2, "I drink ___ every day.", ["of", "tea"], "tea")
    hard = Question(3, "I was born in ___.", choices, choices[1])
    marked, (problem,) = marking.mark(bundled, [easy, hard], method)
    assert marking.accuracy(marked) == 1 and len(marked) == 1
    assert problem.row == 3 and reason in problem.message
    assert len(marking.mark(bundled, [easy, hard], method, guess=True)[0]) == 2


AS_TEACHERS_WRITE = [
    *(("We go to school by ___ bus.", ["a", "the", no], no) for no in "-/Ø"),
    ("She plays ___ tennis on Sundays.", ["a", "No\xa0article", "the"], "No\xa0article"),
    ("She is ___ tall ___ her brother.", ["so / than", "as / as"], "as / as"),
    ("He is ___ best student in ___ England.", ["a; the", "the; /"], "the; /"),
    ("I drink _ every day.", ["of", "tea"], "tea"),
    ("However___ we stayed at home.", [";", ",", "?"], ","),
    ("How old are you_", [",", "?"], "?"),
]


def test_gaps_and_choices_are_read_as_teachers_write_them(bundled):
    def is_right(sentence, choices, answer):
        (marked,), _ = marking.mark(bundled, [Question(2, sentence, choices, answer)])
        assert marked.sentence == sentence and not marked.unknown
        assert sorted(marked.ranking.split(" > ")) == sorted(choices)
        return marked.correct

    assert_most(AS_TEACHERS_WRITE, is_right, 0.7)


def test_among_punctuation_a_dash_is_a_dash_and_a_choice_must_fill_each_gap():
    assert cloze.as_one_blank("Yes___ no.", [",", "-", "Ø"])[1] == [",", "-", ""]
    assert cloze.as_one_blank("My file_name is ___.", ["a", "b"])[0] == "My file_name is ___."
    with pytest.raises(C2VError, match='2 gaps, and "so"'):
        cloze.as_one_blank("She is ___ tall ___ him.", ["as / as", "so"])


@pytest.mark.parametrize(
    "choice",
    [
        *("None of the above", "all of the above.", "All the above", "NONE OF THESE"),
        *("All of the above are correct", "Both are correct", "None of these answers"),
        *("Both A and C", "A and B", "a & c", "A, B and C", "Neither A nor B", "Either (a) or (b)"),
        *("A and C only", "A/B", "以上都不对", "以上皆是", "上述选项均正确", "A和B都对"),
    ],
)
def test_row_with_a_choice_about_the_others_is_set_apart(bundled, choice):
    question = Question(2, "We ___ early.", ["leaves", "leaving", choice], choice)
    marked, (problem,) = marking.mark(bundled, [question])
    assert not marked and choice in problem.message and "other choices" in problem.message


@pytest.mark.parametrize(
    "choice",
    [
        *("both", "neither", "none of them", "all of", "all these", "all of these books", "above"),
        *("a and an", "a / a", "a, a", "both of us", "either / or", "all the correct", "以上"),
        *("bore", "cord", "a band"),
    ],
)
def test_words_that_could_fill_a_gap_are_a_choice(choice):
    assert not cloze.ABOUT_OTHERS.fullmatch(choice)


@pytest.mark.parametrize(
    "gap", ["---", "-" * 12, "- - - -", "–––––", "——", "————", "－－－－", "⸺"]
)
def test_row_of_dashes_is_a_gap(gap):
    sentence = "My well-read aunt - she is 90 -- can {} fast—very fast."
    assert cloze.as_one_blank(sentence.format(gap), ["a", "b"])[0] == sentence.format("___")


@pytest.mark.parametrize("gap", ["[]", "___", "......", "_", "-------"])
def test_dashes_stay_beside_a_surer_gap(gap):
    text, candidates = cloze.as_one_blank(f"--- Where is it? —— It {gap} here.", ["is", "are"])
    assert text.startswith("--- Where is it? —— It ") and candidates == ["is", "are"]


def test_dashes_make_two_gaps_and_ordinary_ones_make_none():
    assert cloze.as_one_blank("Be ----- calm ------- me.", ["as / as"])[1] == ["as calm as"]
    with pytest.raises(C2VError, match="no blank"):
        cloze.as_one_blank("Wait -- no---stop — now.", ["a", "b"])


@pytest.mark.parametrize("keys", [("large", "big"), ("big", "large")])
def test_either_of_two_keys_counts_and_neither_is_doubted(bundled, keys):
    question = Question(1, "It is a very ___ house.", ["large", "of", "big"], keys[0], keys[1:])
    (marked,), _ = marking.mark(bundled, [question])
    assert marked.correct and marked.answer == marked.best and not marked.advice


def test_the_key_is_not_the_pupils_answer_and_can_be_chosen():
    content = b"sentence,A,B,Answer,Correct answer,Mine\nIt [].,run,ran,A,B,run\n"
    paper = quiz.load("a.csv", content)
    assert paper.questions[0].answer == "ran" and '"Correct answer"' in paper.reading
    assert quiz.load("a.csv", content, key_column="mine").questions[0].answer == "run"
    with pytest.raises(C2VError, match='no column called "key"'):
        quiz.load("a.csv", content, key_column="key")


def test_a_sheet_can_be_chosen_and_its_cells_are_read_as_shown():
    header = ["sentence", "A", "B", "C", "D", "E", "answer"]
    cells = [(0.5, "0%"), (5, '"$"0.00'), (datetime.date(2020, 3, 5), "d mmmm"), True, 123456789012]
    book = excel(One=[header, ["It [].", "run", "ran"]], Two=[header, ["It is [].", *cells, "50%"]])
    paper = quiz.load("a.xlsx", book, sheet="Two")
    assert paper.sheets == ["One", "Two"]
    assert paper.questions[0][2:4] == (["50%", "$5.00", "5 March", "TRUE", "123456789012"], "50%")
    with pytest.raises(C2VError, match='Choose from "One"'):
        quiz.load("a.xlsx", book, sheet="Three")


@pytest.mark.parametrize(
    ("limits", "advice"),
    [
        ({"lead": 500, "lift": 500, "tie": 0}, 'C ("big") may also fit.'),
        ({"lead": 500, "lift": -500, "tie": 0}, 'B ("many") or C ("big") may also fit.'),
        ({"lead": 500, "lift": 500, "tie": 500}, 'C ("big") or D ("of it") may also fit.'),
        ({"lead": -500, "lift": -500, "tie": 500}, ""),
    ],
)
def test_advice_follows_the_models_own_limits(bundled, tmp_path, limits, advice):
    model = configured(bundled, tmp_path / "model", fitted={"advice": limits})
    choices = ["large", "many", "big", "of it"]
    question = Question(1, "They live in a very ___ house.", choices, "large")
    assert marking.mark(model, [question])[0][0].advice == advice


def test_second_right_answer_is_mostly_pointed_out_and_a_sound_question_is_not(bundled):
    def is_advised(sentence, choices, has_two):
        (marked,), _ = marking.mark(bundled, [Question(1, sentence, choices.split(), None)])
        return bool(marked.advice) == has_two

    cases = [
        ("They live in a very ___ house.", "large many big", True),
        ("I drank a cup of ___.", "tea coffee although", True),
        ("The film ___ at eight.", "starts begins chair", True),
        ("It all depends ___ the weather.", "on of at", False),
        ("She is good ___ swimming.", "at than between", False),
    ]
    assert_most(cases, is_advised)
