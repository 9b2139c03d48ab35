import contextlib
import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st
from readers.making import excel

from c2v import C2VError
from c2v.exercises import marking, quiz
from c2v.exercises.answer_keys import KeyKind
from c2v.readers import notices
from c2v.readers.choices import split_candidates, split_cell
from c2v.readers.tables import write_csv


def load(*rows, kind=None):
    return quiz.load("quiz.csv", "\n".join(rows).encode(), kind)


def answers(paper):
    return [question.answer for question in paper.questions]


@pytest.mark.parametrize(
    "content",
    [
        b'sentence,choices,answer\n"a, [] b","x, y z",y z\n',
        b"\xef\xbb\xbfMy quiz;;\r\n;;\r\nSENTENCE; Choices ;Answer\r\n;;\r\na, [] b;x, y z;Y Z\r\n",
        "Question\tA\tB\tCorrect\na, [] b\tx\ty z\tb\n".encode("utf-16"),
        b"sep=;\nsentence;Choice 1;Choice 2;answer\na, [] b;x;y z;2\n",
        '题目,选项,答案\n"a, [] b",x、y z,Ｂ\n'.encode(),
        b'Question,Sentence,B,A,Answer key\nChoose one.,"a, [] b",B) y z,A) x,(b)\n',
        excel(Quiz=[["Unit 1"], [], ["Sentence", "A", "B", "Key"], ["a, [] b", "x", "y z", 2]]),
    ],
    ids=range(7),
)
def test_batch_reads_the_same_however_a_spreadsheet_saved_it(content):
    (question,), problems, *_ = quiz.load("quiz.csv", content)
    assert question[1:4] == ("a, [] b", ["x", "y z"], "y z") and not problems


def test_bad_rows_are_reported_by_number_and_the_others_are_scored(tiny):
    good = "red green [] cat.,redcat; dog"
    rows = [f"{good},redcat", "no blank,a; b,", "", f"{good},fox", "a [],,", f"{good},dog", good]
    questions, unread, *_ = quiz.load(
        "q.csv", "\n".join(["sentence,choices,answer", *rows]).encode()
    )
    marked, unscored = marking.mark(tiny, questions)
    assert [problem.row for problem in sorted(unread + unscored)] == [3, 5, 6]
    assert [(row.row, row.correct) for row in marked] == [(2, True), (7, False), (8, None)]
    assert marking.accuracy(marked) == 0.5


def test_template_reads_back_and_the_bundled_model_gets_it_right(bundled):
    questions, problems, *_ = quiz.load("template.csv", write_csv(quiz.TEMPLATE))
    assert not problems and marking.accuracy(marking.mark(bundled, questions)[0]) == 1


def test_candidates_split_at_separators_but_not_inside_numbers():
    assert split_candidates("a, b c;1,000\n\n2,3，4") == ["a", "b c", "1,000", "2", "3", "4"]


@pytest.mark.parametrize(
    ("cell", "choices"),
    [
        ("Well, yes; Oh, no", ["Well, yes", "Oh, no"]),
        ("吃，喝、看", ["吃", "喝", "看"]),
        ("in / on / at", ["in", "on", "at"]),
        ("1/2, 3/4", ["1/2", "3/4"]),
        ("a) sat b) sits, still c) vitamin E.", ["sat", "sits, still", "vitamin E."]),
        ("(A) sat; (B) sits", ["sat", "sits"]),
        ("A.sat\nB.sits", ["sat", "sits"]),
        ("1. sat 2. sits", ["sat", "sits"]),
        ("1.5; 2.5", ["1.5", "2.5"]),
        ("a.m.; b.c.", ["a.m.", "b.c."]),
    ],
)
def test_one_cell_lists_its_choices_in_many_ways(cell, choices):
    assert split_cell(cell) == choices


def test_the_same_answer_is_a_letter_or_a_word_by_the_rest_of_the_file():
    header, article = "sentence,A,B,C,answer", "It is [] owl.,an,a,the,a"
    lettered = load(header, article, "It [].,run,runs,ran,b")
    worded = load(header, article, "It [].,run,runs,ran,runs")
    assert (lettered.key, answers(lettered)) == ("letter", ["an", "runs"])
    assert (worded.key, answers(worded)) == ("text", ["a", "runs"])
    assert not lettered.rival_key and not worded.rival_key


def test_key_that_fits_two_readings_says_so_and_either_can_be_chosen():
    rows = ["sentence,choices,answer", "A bird has [] legs.,2; 4; 6,2"]
    paper = load(*rows)
    assert answers(paper) == ["2"] and paper.rival_key == "number"
    assert "own text" in paper.reading and "could also be numbers" in paper.reading
    assert answers(load(*rows, kind=KeyKind.NUMBER)) == ["4"]


@pytest.mark.parametrize(
    "keys", [("C", "A"), ("c)", "Option A"), ("C. ran", "A. run"), ("3", "1.0"), ("2", "0")]
)
@pytest.mark.parametrize(
    ("header", "choices"),
    [
        ("a,b,c", "run,runs,ran"),
        ("option 1,option 2,option 3", "run,,ran"),
        ("choices", "run;runs;ran"),
    ],
)
def test_letters_and_numbers_name_a_place_whatever_the_columns_are_called(header, choices, keys):
    paper = load(f"sentence,{header},answer", *(f"It [].,{choices},{key}" for key in keys))
    assert answers(paper) == ["ran", "run"] and not paper.problems


def test_row_that_does_not_fit_the_files_key_is_a_problem_and_not_a_guess():
    rows = [f"It [].,run; ran,{key}" for key in ("ran", "run", "B")]
    paper = load("sentence,choices,answer", *rows, "It [].,run ran,")
    assert answers(paper) == ["ran", "run"]
    assert [problem.row for problem in paper.problems] == [4, 5]
    assert "own text" in paper.problems[0].message and "only one" in paper.problems[1].message


@pytest.mark.parametrize(
    "key",
    [
        *("A,C", "a, c", "A/C", "A or C", "A and C", "AC", "A C", "A、C", "A或C", "(A), (C)"),
        *("1;3", "1, 3", "A. who; C. that", "who; that", "Who or that", "who/that", "who\nthat"),
    ],
)
def test_key_may_name_two_choices(key):
    (question,) = load("sentence,A,B,C,answer", f'A boy [] ran.,who,where,that,"{key}"').questions
    assert (question.answer, question.also_right) == ("who", ["that"])


@pytest.mark.parametrize(
    ("choices", "key", "named"),
    [
        ("as / as,as,so / as", "as / as", ["as / as"]),
        ("as / as,as,so / as", "as / as; so / as", ["as / as", "so / as"]),
        ("a; the,a,the", "A; The", ["a; the"]),
        ("1,2,1/2", "1/2", ["1/2"]),
        ("BC,AD,years", "BC", ["BC"]),
        ("salt,pepper,salt and pepper", "salt and pepper", ["salt and pepper"]),
        ("run,runs,ran", "A, B, or C", ["run", "runs", "ran"]),
    ],
)
def test_key_that_is_one_choices_text_is_not_split(choices, key, named):
    (question,) = load("sentence,A,B,C,answer", f'It [].,{choices},"{key}"').questions
    assert [question.answer, *question.also_right] == named


@pytest.mark.parametrize("key", ["A/D", "run or walk", "cab", "13"])
def test_key_must_name_choices_in_all_its_parts(key):
    paper = load("sentence,A,B,C,answer", f"It [].,run,runs,ran,{key}")
    assert not paper.questions and "not among its choices" in paper.problems[0].message


@pytest.mark.parametrize(
    "choices",
    [
        "<ul><li>in</li><li>it&#39;s</li></ul>",
        "in<br>it&apos;s",
        "<b>in</b>;&nbsp;<span class='x'>it's</span>",
        "<p>A. in</p><p>B. it's</p><p><br></p>",
        "in&nbsp;, it&#x27;s",
        "A.\xa0in\xa0B.\xa0it's",
    ],
)
def test_html_is_read_as_a_browser_shows_it(choices):
    row = {"sentence": "<p>So&nbsp;<i>___</i> hot.</p>", "choices": choices, "key": "<b>it's</b>"}
    (question,) = quiz.load("quiz.csv", write_csv([row])).questions
    assert question[1:4] == ("So ___ hot.", ["in", "it's"], "it's")


def test_signs_are_no_html_and_hidden_text_gets_a_notice():
    rows = ["If a < b then <mask> wins.,R&D,<", "It [].,run<span hidden> right</span>,ran"]
    with notices.collected() as found:
        plain, hidden = load("sentence,A,B", *rows).questions
    assert plain[1:3] == ("If a < b then <mask> wins.", ["R&D", "<"])
    assert hidden.choices == ["run", "ran"] and "hidden text" in found[0]


def test_workbook_gives_the_sheet_with_the_quiz_and_its_rows_keep_their_numbers():
    rows = [[], [None, "sentence", "a", "b", "answer"], [None, "I am [].", 12, 1.5, 12]]
    with notices.collected() as found:
        paper = quiz.load("unit.xlsx", excel(Notes=[["Bring a pen."]], Unit=rows))
    assert paper.questions == [(3, "I am [].", ["12", "1.5"], "12", [])]
    assert 'skipped "Notes"' in found[0]


def test_quiz_past_a_limit_is_refused_and_one_at_the_limit_is_read():
    header, row = "sentence,choices", "It [].,run; ran"
    assert len(load(header, *[row] * quiz.MAX_ROWS).questions) == quiz.MAX_ROWS
    with pytest.raises(C2VError, match="10,000 rows"):
        load(header, *[row] * (quiz.MAX_ROWS + 1))
    with pytest.raises(C2VError, match="10 MB"):
        quiz.load("a.csv", bytes(quiz.MAX_BYTES + 1))
    with pytest.raises(C2VError, match="unpacks past"):
        quiz.load("a.csv.gz", gzip.compress(bytes(3 * quiz.MAX_BYTES), 1))
    paper = load(header, *("It []," + "run;" * count for count in (100, 101)))
    assert len(paper.questions) == 1 and "limit is 100" in paper.problems[0].message


@given(
    st.sampled_from([b"", b"sentence,choices,answer\n", b"Sentence;a;b;key\n"]),
    st.binary() | st.text('ab12).²,;\t"\n\r []').map(str.encode),
)
def test_fuzz_any_table_gives_answerable_questions_or_a_clear_error(header, body):
    with contextlib.suppress(C2VError):
        questions, problems, *_ = quiz.load("a.csv", header + body)
        assert questions or problems
        for question in questions:
            assert len(question.choices) > 1 and question.answer in [None, *question.choices]
