"""Which rows of a quiz count towards its accuracy, and how their gaps and choices are read."""

import datetime

import pytest
from readers.making import excel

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


@pytest.mark.parametrize(
    ("sentence", "choices", "answer"),
    [
        *(("We go to school by ___ bus.", ["a", "the", no], no) for no in "-/Ø"),
        ("She plays ___ tennis on Sundays.", ["a", "No\xa0article", "the"], "No\xa0article"),
        ("She is ___ tall ___ her brother.", ["so / than", "as / as"], "as / as"),
        ("He is ___ best student in ___ England.", ["a; the", "the; /"], "the; /"),
        ("I drink _ every day.", ["of", "tea"], "tea"),
        ("However___ we stayed at home.", [";", ",", "?"], ","),
        ("How old are you_", [",", "?"], "?"),
    ],
)
def test_gaps_and_choices_are_read_as_teachers_write_them(bundled, sentence, choices, answer):
    (marked,), _ = marking.mark(bundled, [Question(2, sentence, choices, answer)])
    assert (marked.best, marked.correct, marked.sentence) == (answer, True, sentence)


def test_among_punctuation_a_dash_is_a_dash_and_a_choice_must_fill_each_gap():
    assert cloze.as_one_blank("Yes___ no.", [",", "-", "Ø"])[1] == [",", "-", ""]
    assert cloze.as_one_blank("My file_name is ___.", ["a", "b"])[0] == "My file_name is ___."
    with pytest.raises(C2VError, match='2 gaps, and "so"'):
        cloze.as_one_blank("She is ___ tall ___ him.", ["as / as", "so"])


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
    assert paper.questions[0][2:] == (["50%", "$5.00", "5 March", "TRUE", "123456789012"], "50%")
    with pytest.raises(C2VError, match='Choose from "One"'):
        quiz.load("a.xlsx", book, sheet="Three")


def test_second_right_answer_is_pointed_out_and_a_sound_question_is_not(bundled):
    questions = [
        Question(1, "They live in a very ___ house.", ["large", "many", "big"], "large"),
        Question(2, "I drank a cup of ___.", ["tea", "coffee", "although"], None),
        Question(3, "It all depends ___ the weather.", ["on", "of", "at"], "on"),
    ]
    first, second, third = (row.advice for row in marking.mark(bundled, questions)[0])
    assert first == 'C ("big") may also fit.'
    assert second in ('A ("tea") may also fit.', 'B ("coffee") may also fit.')
    assert third == ""
