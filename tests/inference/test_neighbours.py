"""A blank is read with the sentences around it."""

import contextlib
import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from toys import ANIMALS, COLOURS, configured, train_small

import c2v
from c2v.backend.arrays import unit
from c2v.text import blanks, neighbours

OWN = "the [] ran."


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    """It has learned from runs, in which only the other sentence tells the word."""
    pairs = list(zip(COLOURS, ANIMALS, strict=True))
    lines = [f"the {animal} ran." for animal in ANIMALS]
    for colour, animal in pairs:
        for when in ("now", "so", "but", "then", "today"):
            clue = f"{when} it is {colour}"
            lines += [f"{clue}; the {animal} ran.", f"the {animal} ran; {clue}."]
    folder = tmp_path_factory.mktemp("runs")
    (folder / "runs.txt").write_text("\n\n".join(random.Random(0).choices(lines, k=1500)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("C2V_HOME", str(folder))
        return train_small(folder / "runs.txt", "reader", max_tokens=60_000, keep="last")


def read(typed):
    text = blanks.parse(typed)
    slot, *_ = neighbours.in_runs(text.slots, text.sentences, as_typed=False)
    return " ".join(word or "_" for word in slot.query.words)


@pytest.mark.parametrize(
    ("typed", "run"),
    [
        ("A [] b.", "a _ b ."),
        ("Go! Is it []? Yes.", "go ; is it _ ; yes ."),
        ("One. Two. Six. We []. Up. Off. Out.", "two ; six ; we _ ; up ; off ."),
        ('He said "Go." We [] home.', 'he said " go . " ; we _ home .'),
        ("It rained.\nWe got []", "it rained ; we got _"),
        ("We got []\nIt rained.", "we got _ ; it rained ."),
        ("My holiday\nWe got [].", "we got _ ."),
        ("We [] home. It was [late].", "we _ home ; it was late ."),
        ("We [] home.\nIt was [].", "we _ home ."),
        ("1. We [] home.", "we _ home ."),
        ("Go. " + "word " * 60 + "end. We [] home.", "we _ home ."),
    ],
)
def test_what_a_run_holds(typed, run):
    assert read(typed) == run


@pytest.mark.parametrize(("colour", "animal"), [*zip(COLOURS, ANIMALS, strict=True)])
@pytest.mark.parametrize("frame", ["Now it is {}. The [] ran.", "The [] ran. Now it is {}."])
def test_fill_score_and_explain_use_a_clue_on_either_side(reader, frame, colour, animal):
    text = frame.format(colour)
    for method in reader.methods:
        assert reader.score(text, ANIMALS, method)[0].word == animal
    for method in ("probability", "sentence"):
        fillings = reader.fill(text, method=method)
        assert fillings[0].sentence == text.replace("[]", animal) and not fillings.note
    influences = reader.explain(text, animal)
    assert all(text[one.start : one.end] == one.word for one in influences)
    (clue,) = (one for one in influences if one.word == colour)
    assert clue.effect > 0


@pytest.mark.parametrize("share", [None, 0, 0.8, 1])
def test_a_context_mixes_the_two_readings_by_the_models_own_share(reader, tmp_path, share):
    fitted = {} if share is None else {"neighbours": {"share": share}}
    model = configured(reader, tmp_path / "model", fitted=fitted)
    own, run = reader.embed(["the [] ran?", "now it is red; the [] ran; so it is."])
    mix = own + (0.5 if share is None else share) * (run - own)
    (scored,) = model.score("Now it is red! The [] ran? So it is.", ["cat"], "cosine")
    assert scored.cosine == pytest.approx(unit(mix) @ unit(reader.word_vectors("cat")[0]), abs=1e-4)


def test_an_effect_is_the_fall_when_a_neighbours_word_is_left_out(reader):
    def log(text):
        return math.log(reader.score(text, ["cat"], "probability")[0].probability)

    effects = {one.word: one.effect for one in reader.explain(f"Now it is red. {OWN}", "cat")}
    fall = log(f"Now it is red. {OWN}") - log(f"Now it is. {OWN}")
    assert effects["red"] == pytest.approx(fall, abs=0.02)


def test_embed_and_the_baseline_read_one_sentence_and_the_baseline_says_so(reader):
    text = f"Now it is red. {OWN}"
    np.testing.assert_array_equal(reader.embed(text), reader.embed(OWN))
    among, alone = reader.baseline().fill(text), reader.baseline().fill(OWN)
    assert [one.score for one in among] == [one.score for one in alone]
    assert "own sentence" in among.note and not alone.note


PIECES = ["It is red", " ", ". ", "? ", '."', "\n", " (so) ", "[cat]", "; ", "。", "the " * 31, "1"]


@given(*[st.lists(st.sampled_from(PIECES), max_size=7).map("".join)] * 2)
def test_fuzz_any_neighbours_give_answers_or_a_clear_error(reader, before, after):
    text = f"{before} [] {after}"
    with contextlib.suppress(c2v.C2VError):
        assert reader.fill(text) and reader.fill(f"{text} []", 2)
        assert all(one.score < 0 for one in reader.score(text, ["cat", "red fox"]))
        assert all(text[one.start : one.end].strip() for one in reader.explain(text, "cat"))


def test_berts_explanation_covers_the_neighbours_too(bert):
    influences = c2v.load(f"hf:{bert[0]}").explain("red dog. blue [] cat.", "fox")
    assert [one.word for one in influences] == ["red", "dog", ".", "blue", "cat", "."]
    assert influences[0].effect


def test_sentence_completion_is_read_as_the_paper_reads_it(reader, tmp_path):
    cases = list(enumerate(zip(COLOURS, "abc", strict=True), 1))
    rows = [f"{n},Now it is {colour}. The _____ ran.,cat,dog,fox" for n, (colour, _) in cases]
    (tmp_path / "testing_data.csv").write_text("\n".join(["id,question,a),b),c)", *rows]))
    keys = [f"{n},{key}" for n, (_, key) in cases]
    (tmp_path / "test_answer.csv").write_text("\n".join(["id,answer", *keys]))
    assert {figure.value for figure in c2v.evaluate(reader, tmp_path, "completion")} == {33.33}
