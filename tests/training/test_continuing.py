"""Continuing a model with wider LSTMs, with other words, and with another optimiser."""

import itertools
import json
import shutil

import numpy as np
import pytest
from toys import ROOT, grammar_text, train_small

import c2v
from c2v import C2VError, checkpoint, cli
from c2v.backend.arrays import unit
from c2v.settings import preset
from c2v.store import names
from c2v.text.english import everyday
from c2v.text.tokeniser import LATEST
from c2v.training.preparing import held_out
from c2v.training.preparing.lexicon import signature
from c2v.training.running import planning, recorder
from c2v.training.running.runs import Run
from c2v.training.showing import verdict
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


def weights_of(model):
    saved = model.checkpoint
    baseline = checkpoint.load_baseline(saved.folder, saved.vocab)
    tables = [table.floats() for table in (*saved.tables.values(), *baseline)]
    others = [saved.weights[name] for name in sorted(saved.weights)]
    return np.concatenate([array.ravel() for array in (*tables, *others)])


def test_model_and_baseline_are_a_mix_of_the_starting_weights_and_the_trained(grammar):
    start = weights_of(train_small(grammar))
    options = {"start_from": "small", "keep": "last", "max_tokens": 6000, "learning_rate": 0.01}
    trained = weights_of(c2v.train(grammar, "trained", start_share=0, **options))
    mixed = weights_of(c2v.train(grammar, "mixed", start_share=0.75, **options))
    moved = np.linalg.norm(trained - start)
    assert np.linalg.norm(mixed - (0.75 * start + 0.25 * trained)) < 0.1 * moved


def test_start_share_without_a_model_to_start_from_is_refused(grammar):
    with pytest.raises(C2VError, match="start_share needs a model"):
        train_small(grammar, start_share=0.5)


@pytest.mark.parametrize("workers", [1, 2])
def test_mixed_run_resumes_to_the_same_model_without_its_start(grammar, monkeypatch, workers):
    train_small(grammar)
    options = {"start_from": "small", "max_tokens": 6000, "workers": workers}
    whole = c2v.train(grammar, "whole", **options)

    def stop_midway(self, *_):
        if self.trainer.tokens > 3000:
            self.run.ask_to_stop()

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(recorder.Recorder, "after_step", stop_midway)
        c2v.train(grammar, "broken", **options)
    Run.named("small").delete()
    resumed = c2v.train(name="broken", preset="base", resume=True)
    assert whole.checkpoint.origin["tokens"] > 3000
    np.testing.assert_array_equal(weights_of(resumed), weights_of(whole))


@pytest.mark.parametrize(("fixture", "share"), [("format-2/continued", 0), ("format-3", 0.5)])
def test_saved_continued_run_resumes_as_it_began(fixture, share):
    folder = ROOT / "tests/fixtures" / fixture
    shutil.copytree(folder / "run", names.runs_folder() / "old")
    saved = c2v.train(name="old", resume=True).checkpoint
    unbroken = json.loads((folder / "end.json").read_text())["validation_loss"]
    assert saved.settings.start_share == share
    assert saved.origin["validation_loss"] == pytest.approx(unbroken, abs=0.03)


def test_run_that_never_beats_its_start_says_so_and_can_keep_its_last(tiny, tmp_path, capsys):
    """It holds out what the start knows well, and trains on the same words in another order."""
    lines = grammar_text(4000).splitlines()
    backwards = {line: " ".join(line.rstrip(".").split()[::-1]) + "." for line in lines}
    is_held = {line: signature(LATEST.words(line)) <= held_out.LIMIT for line in backwards}
    text = tmp_path / "new.txt"
    text.write_text("\n\n".join(line if is_held[line] else backwards[line] for line in lines))

    brisk = ["--learning-rate=0.02", "--start-share=0"]

    def train(name, *more):
        start = f"--start-from={tiny.checkpoint.folder}"
        assert cli.main(["train", str(text), f"--name={name}", start, "--json", *brisk, *more]) == 0
        return json.loads(capsys.readouterr().out)

    best, last = train("best"), train("last", "--keep=last")
    assert best["kept_tokens"] == 0 and best["validation_loss"] == best["start_loss"]
    assert "kept that model's weights" in best["verdict"] and "by heart" not in best["verdict"]
    assert last["kept_tokens"] == last["tokens"] and last["validation_loss"] > last["start_loss"]
    assert "did not improve" in last["verdict"] and best["general"] is None
    assert not verdict.of(Run.named("best")).is_good


def test_bundled_model_learns_a_field_and_keeps_its_english(bundled, tmp_path):
    doers = ["The cooper", "Our apprentice", "Each journeyman", "The foreman", "A wheelwright"]
    deeds = ["shaves", "steams", "bends", "hoops", "chars", "stacks"]
    things = ["staves", "quarlets", "bungs", "firkins", "trennocks", "casks"]
    times = ["at dawn", "by hand", "in the yard", "before winter"]
    lines = itertools.product(doers, deeds, things, times)
    text = "".join(f"{doer} {deed} the {thing} {time}.\n" for doer, deed, thing, time in lines)
    (tmp_path / "field.txt").write_text(text)
    model = c2v.train(tmp_path / "field.txt", "field", start_from="c2v-base", epochs=1)
    blanks = everyday.blanks("tune")

    def right(best_words):
        return np.array(everyday.shares_right(blanks, best_words))

    def by_cosine(one):
        return lambda text: [fill.words[0] for fill in one.fill(text, 5, "cosine")]

    assert model.reranks and "quarlets" in model and "quarlets" not in bundled
    assert model.fill("The cooper chars the [] at dawn.")[0].words[0] in things
    before, after = right(bundled.best_words)[0], right(model.best_words)[0]
    assert after >= 0.9 * before
    assert all(right(by_cosine(model)) >= 0.75 * right(by_cosine(bundled)))
    assert all(right(model.baseline(5).best_words) >= 0.75 * right(bundled.baseline(5).best_words))

    run = Run.named("field")
    said = f'it gets {300 * after:.0f} right at the first answer, where "c2v-base" gets'
    assert verdict.of(run).is_good and f"{said} {300 * before:.0f}." in verdict.of(run).text
    run.report(general=0.8 * before)
    assert not verdict.of(run).is_good and "raise the start share" in verdict.of(run).text


def test_new_word_starts_near_the_words_that_suit_its_slots(bundled, tmp_path):
    drinks = (
        f"{who} poured a glass of zorbade at {n}." for who in ("He", "She") for n in range(99)
    )
    (tmp_path / "field.txt").write_text("\n".join(drinks))
    model = c2v.train(tmp_path / "field.txt", "field", start_from="c2v-base", **UNMOVING)
    drinks = ["wine", "water", "milk", "juice", "beer", "champagne", "lemonade", "brandy"]
    for one in (model, model.baseline()):
        new, other, *kin = unit(one.word_vectors(["zorbade", "bicycle", *drinks]))
        assert 0.01 < 1 - max(np.array(kin) @ new) < 0.8 * (1 - new @ other)
