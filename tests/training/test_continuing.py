"""Continuing a model with wider LSTMs, with other words, and with another optimiser."""

import json
import shutil

import numpy as np
import pytest
from toys import ROOT, grammar_text, train_small

import c2v
from c2v import C2VError, checkpoint
from c2v.settings import preset
from c2v.store import names
from c2v.training.running import planning
from c2v.training.running.runs import Run
from c2v.vocab import Vocab

CASE = "red green [] cat."
UNMOVING = {"learning_rate": 0, "table_rate": 0, "max_tokens": 1}


def answers(model):
    return {fill.words[0]: fill.probability for fill in model.fill(CASE, 10)}


@pytest.mark.parametrize("shape", [{}, {"layers": 2, "mlp_layers": 3}, {"mlp_layers": 1}])
def test_wider_model_starts_from_the_same_answers(grammar, shape):
    old = train_small(grammar, **shape)
    new = c2v.train(grammar, "wider", start_from="small", hidden_size=37, **UNMOVING)
    assert new.checkpoint.settings.hidden_size == 37
    assert answers(new) == pytest.approx(answers(old), abs=1e-3)


def test_old_units_come_to_read_the_new_ones(grammar):
    train_small(grammar)
    new = c2v.train(grammar, "wider", start_from="small", hidden_size=30, max_tokens=2000)
    from_new_to_old = new.checkpoint.weights["left.lstm.weight_hh_l0"].reshape(4, 30, 30)[
        :, :24, 24:
    ]
    assert from_new_to_old.any(axis=(0, 1)).all()


@pytest.mark.parametrize(
    ("shape", "asked", "message"),
    [
        ({}, {"hidden_size": 23}, "hidden_size 24.*raise it"),
        ({}, {"embed_size": 99}, "embed_size 16"),
        ({"combine": "weighted"}, {"hidden_size": 99}, "out, or start from nothing"),
    ],
)
def test_other_changes_of_shape_are_refused(grammar, shape, asked, message):
    train_small(grammar, max_tokens=100, **shape)
    with pytest.raises(C2VError, match=message):
        c2v.train(grammar, "other", start_from="small", **asked)


def test_new_words_replace_the_least_useful_and_a_name_goes_before_a_plain_word():
    old_counts = {"the": 9000, "ahab": 300, "whale": 100, "hark": 10}
    old = Vocab(old_counts, spellings={"ahab": "Ahab", "hark ahab": "Hark Ahab"})
    new = Vocab.build({"the": 90, "inbox": 2, "once": 1}, 3, 2, old)
    assert new.word_counts() == {"the": 9090, "whale": 100, "inbox": 2}
    assert not new.spellings


def test_no_word_is_lost_unless_a_limit_is_given(bundled):
    settings = planning.settings_for("tiny", bundled.checkpoint, {})
    assert settings.max_vocab == len(bundled.checkpoint.vocab.ids) + preset("tiny").max_vocab


def test_words_that_stay_keep_their_vectors_in_the_model_and_the_baseline(tmp_path):
    (tmp_path / "old.txt").write_text(grammar_text() + "hark hark.\n" * 3000)
    (tmp_path / "new.txt").write_text(grammar_text() * 3 + "so, owl.\n" * 3000)
    old = train_small(tmp_path / "old.txt", "old").checkpoint
    limit = len(old.vocab.ids)
    new = c2v.train(tmp_path / "new.txt", "new", start_from="old", max_vocab=limit, **UNMOVING)
    assert "owl" in new and len(new.checkpoint.vocab.ids) == limit

    def rows(model):
        baseline = checkpoint.load_baseline(model.folder, model.vocab)
        tables = [table.floats() for table in (*model.tables.values(), *baseline)]
        return np.hstack(tables)[model.vocab.encode(["red", "cat", "redcat"])]

    np.testing.assert_allclose(rows(new.checkpoint), rows(old), atol=0.02, rtol=0)


def test_baseline_draws_no_noise_word_that_the_new_text_lacks(grammar, tmp_path):
    (tmp_path / "old.txt").write_text(grammar_text() + "hark hark.\n" * 3000)
    old = train_small(tmp_path / "old.txt", "old").checkpoint
    new = c2v.train(grammar, "new", start_from="old", max_tokens=20_000).checkpoint

    def target(model, word):
        _, targets = checkpoint.load_baseline(model.folder, model.vocab)
        return targets.floats()[model.vocab.ids[word]]

    assert np.allclose(target(new, "hark"), target(old, "hark"), atol=1e-5)
    assert not np.allclose(target(new, "cat"), target(old, "cat"), atol=1e-5)


def test_text_with_no_word_to_learn_is_refused(grammar, tmp_path):
    train_small(grammar, max_tokens=100)
    (tmp_path / "new.txt").write_text("".join(f"x{n} y{n}\n\n" for n in range(2000)))
    with pytest.raises(C2VError, match="Fewer than two words occur 2 times"):
        c2v.train(tmp_path / "new.txt", "new", start_from="small")


def test_damaged_first_baseline_is_named_and_the_run_goes_on_without_it(grammar):
    train_small(grammar)
    c2v.train(grammar, "next", start_from="small", **UNMOVING)
    run = Run.named("next")
    (run.folder / checkpoint.BASELINE).write_bytes(b"cut")
    (run.model / checkpoint.BASELINE).unlink()
    assert c2v.train(name="next", resume=True).baseline().fill(CASE)
    assert run.notes()[0].startswith("baseline.safetensors in")


def test_run_of_an_earlier_release_resumes_with_adam_though_its_preset_has_muon():
    folder = shutil.copytree(ROOT / "tests/fixtures/format-1/run", names.runs_folder() / "old")
    its_flags = json.loads((folder / "run.json").read_text())["settings"]
    with pytest.raises(C2VError, match="has optimiser adam"):
        c2v.train(name="old", resume=True, optimiser="muon")
    model = c2v.train(name="old", preset="base", resume=True, **its_flags)
    assert model.checkpoint.settings.optimiser == "adam"
