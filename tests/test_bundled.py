"""Floors on the bundled model's quality, over many sentences. A better model passes them too."""

import random

import pytest
from toys import assert_most, configured, train_small

import c2v
from benchmarks import leads, training_text
from c2v import proofreading
from c2v.text.english import everyday
from c2v.text.tokeniser import LATEST
from c2v.training.preparing.lexicon import signature

FLOORS = {"today": 0.5, "everyday": 0.75, "sayings": 0.75, "facts": 0.7, "neighbours": 0.6}


@pytest.mark.parametrize("name", everyday.SETS)
def test_share_of_right_first_answers(bundled, name):
    first, _ = everyday.shares_right(everyday.blanks("tune", [name]), bundled.best_words)
    assert first >= FLOORS[name]


def test_an_unrelated_sentence_costs_few_first_answers(bundled):
    alone = everyday.blanks("tune")
    before, _ = everyday.shares_right(alone, bundled.best_words)
    after, _ = everyday.shares_right(everyday.after_unrelated(alone), bundled.best_words)
    assert after >= before - 0.06


def test_most_words_have_one_of_their_kind_among_the_nearest(bundled):
    pairs = [("Monday", "tuesday"), ("cat", "dog"), ("big", "large"), ("red", "blue")]
    pairs += [("car", "truck"), ("France", "spain"), ("ate", "eat"), ("tea", "coffee")]
    assert_most(pairs, lambda word, kin: kin in [one.word for one in bundled.similar(word)], 0.6)


def test_it_carries_its_own_thresholds(bundled):
    fitted = bundled.checkpoint.fitted
    assert fitted["proofread"] == proofreading.thresholds_of(bundled.network)
    for feature, numbers in leads.fit(bundled).items():
        assert fitted[feature] == pytest.approx(numbers, abs=0.5)


def test_a_model_that_continues_another_keeps_its_fitted_numbers(tiny, grammar, tmp_path):
    fitted = {"advice": {"other": 2.5}}
    configured(tiny, tmp_path / "start", fitted=fitted)
    model = train_small(grammar, "next", start_from=tmp_path / "start", max_tokens=1500)
    defaults = {"other": 4, "synonym": 8}
    assert model.engine.fitted("advice", defaults) == {"other": 2.5, "synonym": 8}
    assert tiny.engine.fitted("advice", defaults) == defaults


@pytest.mark.parametrize(
    "fitted", [3, {"advice": 4}, {"easy": {"in_slot": "far"}}, {"a": {"b": 1e9}}]
)
def test_damaged_numbers_are_named(tiny, tmp_path, fitted):
    with pytest.raises(c2v.C2VError, match=r"config\.json.*damaged"):
        configured(tiny, tmp_path / "model", fitted=fitted)


def test_its_own_text_can_be_rebuilt_without_the_sentences_that_are_held_out():
    lines = training_text.own_sentences() + training_text.own_tables()
    assert len(lines) > 50_000 and not any("{" in line or "|" in line for line in lines)
    unwanted = {signature(LATEST.words("it rained"))}
    scenes = ["We ran. It rained. We hid.", "We sat. We ate."]
    runs = training_text.in_runs(scenes, 1, unwanted, random.Random(1))
    written = [run.strip() for run in runs]
    assert "It rained." in written and "sat; we ate." in written[-1]
