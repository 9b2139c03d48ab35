"""Damaged files and full disks: each is named, spoils nothing else, and is mended if it can be."""

import errno
import json
import shutil

import numpy as np
import pytest
from toys import ROOT, train_small

import c2v
from c2v import C2VError, catalogue, cli
from c2v.store import names
from c2v.trainer import Trainer
from c2v.training.running.runs import Run, all_runs
from c2v.training.showing import probes, timeline, verdict

BRIEF = {"max_tokens": 3000}  # enough for its last weights to be its best


def flip_a_bit(path, place=-20):
    content = bytearray(path.read_bytes())
    content[place] ^= 1
    path.write_bytes(content)  # in place, so that it reaches any link


def resume(name="small"):
    return c2v.train(name=name, resume=True)


@pytest.fixture
def run(grammar):
    train_small(grammar, **BRIEF)
    return Run.named("small")


@pytest.mark.parametrize("name", ["ids.bin", "vocab.txt", "corpus.json", "sha256"])
def test_damaged_cache_is_rebuilt_and_reaches_no_run(run, grammar, home, name):
    (cached,) = home.glob(f"cache/corpora/*/{name}")
    whole = cached.read_bytes()
    flip_a_bit(cached)
    assert (run.corpus / name).read_bytes() == whole
    second = train_small(grammar, "second", **BRIEF)
    assert cached.read_bytes() == whole and second.fingerprint == resume().fingerprint


def test_damaged_corpus_is_mended_from_a_copy_or_by_following_the_advice(run, grammar, home):
    ids = run.corpus / "ids.bin"
    whole = ids.read_bytes()
    flip_a_bit(ids)
    resume()
    assert ids.read_bytes() == whole

    shutil.rmtree(home / "cache")
    shutil.rmtree(run.corpus)
    with pytest.raises(C2VError, match=r'corpus/ in the run "small".*add --resume'):
        resume()
    train_small(grammar, resume=True, **BRIEF)
    assert ids.read_bytes() == whole and run.status().state == "finished"


@pytest.mark.parametrize("damage", [lambda ids: ids[:-10], lambda ids: ids[:-2] + b"\xff\xff"])
def test_damaged_corpus_of_the_first_release_is_named(damage):
    shutil.copytree(ROOT / "tests/fixtures/format-1/run", names.runs_folder() / "old")
    ids = Run.named("old").corpus / "ids.bin"
    ids.write_bytes(damage(ids.read_bytes()))
    with pytest.raises(C2VError, match='corpus/ in the run "old" is missing or damaged'):
        resume("old")


def test_flipped_bit_in_the_state_is_named_and_the_advice_works(run, grammar):
    in_the_progress = run.state.read_bytes().index(b'tokens\\": ') + len(b'tokens\\": ')
    for place in (-20, in_the_progress):
        flip_a_bit(run.state, place)
        with pytest.raises(C2VError, match=r'state.safetensors in .* --start-from "small"'):
            resume()
        flip_a_bit(run.state, place)
    flip_a_bit(run.state)
    assert c2v.train(grammar, "next", start_from="small", **BRIEF).name == "next"


def test_any_flipped_bit_in_the_plan_is_blamed_on_the_plan_or_changes_nothing(run):
    path, plan = run.folder / "run.json", run.plan()
    for place in range(path.stat().st_size):
        flip_a_bit(path, place)
        try:
            assert run.plan() == plan
        except C2VError as error:
            assert str(error).startswith('run.json in the run "small"')
        flip_a_bit(path, place)
    path.unlink()
    with pytest.raises(C2VError, match=r"run\.json in .* missing"):
        resume()


@pytest.mark.parametrize(
    "damage", [{"total_tokens": "many"}, {"workers": 0}, {"origin": {}}, {"frequency_loss": None}]
)
def test_damaged_plan_without_a_checksum_is_named(damage):
    folder = shutil.copytree(ROOT / "tests/fixtures/format-1/run", names.runs_folder() / "old")
    plan = json.loads((folder / "run.json").read_text())
    (folder / "run.json").write_text(json.dumps(plan | damage))
    with pytest.raises(C2VError, match=r'^run\.json in the run "old"'):
        resume("old")


def test_run_of_a_later_release_is_not_called_damaged(run, monkeypatch):
    with monkeypatch.context() as patch:
        plan = run.plan()
        patch.setattr("c2v.training.running.plan.FORMAT", 99)
        run.write_plan(plan)
    with pytest.raises(C2VError, match=r"newer c2v.*Upgrade"):
        resume()


BAD_LINES = [b"{}", b"7", b"[]", b"\xff{", b'{"tokenz": 1, "training_loss": 2}']
BAD_LINES += [b'{"tokens": "1", "validation_loss": 2}', b'{"tokens": 1, "validation_loss": NaN}']


@pytest.mark.parametrize("name", ["metrics.jsonl", "timeline.jsonl"])
def test_damaged_lines_of_a_log_are_named_and_cost_only_themselves(run, name, capsys):
    before = run.metrics(), timeline.of(run), verdict.of(run)
    assert not run.notes()
    damaged = b"\n".join([*BAD_LINES, (run.folder / name).read_bytes()])
    (run.folder / name).write_bytes(damaged)
    assert cli.main(["train", "--name=small", "--resume"]) == 0
    assert f'c2v: {name} in the run "small" was damaged' in capsys.readouterr().err
    assert (run.metrics(), timeline.of(run), verdict.of(run)) == before
    assert (run.folder / f"{name}.damaged").read_bytes() == damaged


@pytest.mark.parametrize(
    ("old", "new"), [("[", ""), ('"place": ', '"place": 9'), ('"after"', '"afteR"'), ("false", "7")]
)
def test_damaged_probes_are_named_kept_and_chosen_again(run, old, new):
    own = probes.of(run)
    path = run.folder / "probes.json"
    damaged = path.read_text().replace(old, new, 1)
    path.write_text(damaged)
    assert probes.of(run) == own and run.notes()[0].startswith("probes.json in")
    assert (run.folder / "probes.json.damaged").read_text() == damaged


def test_damaged_status_is_named_and_a_resume_writes_it_again(run):
    (run.folder / "status.json").write_text('{"state": "finished", "tokens": "all"}')
    resume()
    assert run.status().tokens >= 500 and run.notes()[0].startswith("status.json in")


@pytest.mark.parametrize("name", ["weights.safetensors", "baseline.safetensors", "config.json"])
def test_damaged_model_is_listed_as_such_and_a_resume_rebuilds_it(run, name, monkeypatch):
    monkeypatch.setattr(names, "models", lambda: {"small": run.model})
    whole = (run.model / name).read_bytes()
    assert catalogue.entries()[0].problem is None
    flip_a_bit(run.model / name, 0 if name == "config.json" else -20)
    assert catalogue.entries()[0].problem.startswith(f'{name} in the model "small"')
    resume()
    assert (run.model / name).read_bytes() == whole and catalogue.entries()[0].problem is None


@pytest.mark.parametrize(
    "error", [OSError("4096 requested and 0 written"), OSError(errno.ENOSPC, "No space left")]
)
def test_full_disk_while_reading_is_named_and_leaves_nothing(grammar, home, monkeypatch, error):
    def save(*arguments):
        raise error

    monkeypatch.setattr(np, "save", save)
    with pytest.raises(C2VError, match=r"disk is full.*Free some space"):
        train_small(grammar)
    assert not all_runs() and not list(home.rglob("*.tmp"))


def test_unexpected_error_gives_a_sentence_and_leaves_its_traceback(grammar, monkeypatch):
    monkeypatch.setattr(Trainer, "step", lambda *_: {}["shared memory"])
    with pytest.raises(C2VError, match=r"^Training failed \(KeyError\).*errors.log"):
        train_small(grammar)
    run = Run.named("small")
    assert run.status().state == "failed" and "errors.log" in run.status().message
    log = run.error_log.read_text()
    assert "Traceback" in log and "KeyError: 'shared memory'" in log
