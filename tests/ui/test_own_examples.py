import pytest
from toys import train_small
from visiting import drawn, messages, text_in, visit

from c2v.ui.score import substitutes

# Each view, with its box and a part that is drawn only once there is an answer.
VIEWS = [
    ("fill", {"mode": "Compare two"}, "second", "second_answers"),
    ("how", {}, "q", "_how_reading_picture"),
    ("score", {"task": "Candidates"}, "candidates", "own_ranking"),
    ("score", {"task": "Substitutes"}, "replace", "own_ranking"),
    ("explore", {"view": "Words"}, "words", "map_link"),
    (
        "explore",
        {"corpus": "Your own", "explored": "他今天想吃米饭。"},
        "around",
        "map_link",
    ),
]


@pytest.fixture
def chinese(tmp_path):
    path = tmp_path / "chinese.txt"
    people, foods = ("我", "他", "老师", "学生"), ("苹果", "米饭", "面包")
    path.write_text("".join(f"{a}今天想吃{b}。\n" for a in people for b in foods) * 40, "utf-8")
    return train_small(path, "chinese", max_tokens=3000)


def test_every_view_opens_on_an_answer_in_the_models_own_language(chinese):
    for page, state, box, answer in VIEWS:
        app = visit(page, model="chinese", **state)
        assert not text_in(app, box).isascii(), box
        assert drawn(app, answer) and not messages(app), box
    app = visit("score", model="chinese", task="Proofread")
    assert not drawn(app, "prose_words")["pieces"][1]["text"].isascii() and not messages(app)


def test_exercises_gap_the_models_own_language(chinese):
    app = visit("exercises", model="chinese", own_words="想")
    pieces = drawn(app, "exercise_words")["pieces"]
    assert [piece["text"] for piece in pieces if piece["kind"] == "answer"] == ["1\xa0想"]


def test_own_examples_replace_no_typed_text_and_stay_off_a_read_only_server(chinese, monkeypatch):
    app = visit("score", model="chinese", task="Substitutes", replace="我想吃[米饭]。")
    assert text_in(app, "replace") == "我想吃[米饭]。"
    monkeypatch.setenv("C2V_READ_ONLY", "1")
    app = visit("score", model="chinese", task="Substitutes")
    assert text_in(app, "replace") in substitutes.EXAMPLES.values()
