import errno
import itertools
import json
import math
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
import torch
from safetensors.torch import load_file
from toys import ANIMALS, COLOURS, OPENINGS, SMALL, flags, grammar_text, start_python, train_small

import c2v
from c2v import C2VError, catalogue, checkpoint
from c2v.backend import devices
from c2v.backend.distributed import WorkerGroup
from c2v.readers.document import Source
from c2v.settings import preset
from c2v.store import names
from c2v.trainer import Trainer
from c2v.training.preparing.corpus import is_intact, prepare
from c2v.training.running import cbow, jobs, planning, resume_state, workers
from c2v.training.running.execution import execute
from c2v.training.running.runs import Run, all_runs

TOKENS = 16_000
SETTINGS = SMALL | {"max_tokens": TOKENS, "dropout": 0.1}
CASE = "red green [] cat."


def create(grammar, name, **changes):
    settings, sources = preset("tiny").changed(**SETTINGS | changes), [Source(grammar)]
    return planning.create(name, sources, prepare(sources, settings), settings)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def assert_ends_like(run, other):
    torch.testing.assert_close(load_file(run.state), load_file(other.state), atol=0, rtol=0)
    assert c2v.load(run.folder).fingerprint == c2v.load(other.folder).fingerprint
    mine, theirs = ([p.get("validation_loss") for p in r.metrics()] for r in (run, other))
    assert list(filter(None, mine)) == list(filter(None, theirs))


@pytest.fixture(scope="module")
def unbroken(grammar, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("C2V_HOME", str(tmp_path_factory.mktemp("unbroken")))
        c2v.train(grammar, "unbroken", "tiny", **SETTINGS)
        return Run.named("unbroken")


def after_saves(monkeypatch, count, action):
    """Have something happen as the run saves its state for the count-th time."""
    save, calls = resume_state.save, []

    def saving(*arguments):
        calls.append(1)
        if len(calls) == count:
            action()
        save(*arguments)

    monkeypatch.setattr(resume_state, "save", saving)


def test_resumed_run_ends_with_the_weights_of_an_unbroken_one(grammar, unbroken, monkeypatch):
    run = create(grammar, "broken")
    after_saves(monkeypatch, 5, run.ask_to_stop)
    with run.claimed():
        assert not execute(run)
    assert run.status().state == "stopped" and 0 < run.status().tokens < TOKENS
    assert "broken" in names.models()
    with pytest.raises(C2VError, match="resuming cannot"):
        c2v.train(name="broken", resume=True, max_tokens=5)
    c2v.train(grammar, "broken", "tiny", resume=True, **SETTINGS)
    assert_ends_like(run, unbroken)


@pytest.mark.parametrize("way", ["Stop", signal.SIGINT, signal.SIGTERM])
def test_baseline_shows_its_progress_stops_and_is_made_by_a_resume(
    grammar, unbroken, monkeypatch, capsys, way
):
    monkeypatch.setattr(cbow, "_STEPS_A_REPORT", 1)
    run = create(grammar, "broken")

    def stop_half_way(status):
        if (status.baseline or 0) > 0.5:
            run.ask_to_stop() if way == "Stop" else signal.raise_signal(way)

    with run.claimed():
        assert not execute(run, on_progress=stop_half_way)
    assert run.status().state == "stopped" and 0.5 < run.status().baseline < 1
    assert c2v.load("broken").fill(CASE) and not (run.model / checkpoint.BASELINE).exists()

    c2v.train(name="broken", resume=True, progress=True)
    assert "Training the baseline: 100%" in capsys.readouterr().err
    mine, theirs = (load_file(r.model / checkpoint.BASELINE) for r in (run, unbroken))
    torch.testing.assert_close(mine, theirs, atol=0, rtol=0)
    assert_ends_like(run, unbroken)


def test_ctrl_c_during_the_last_step_stops_the_baseline(grammar, monkeypatch):
    monkeypatch.setattr(cbow, "_STEPS_A_REPORT", 1)
    validate = Trainer.validate

    def interrupted_at_the_end(trainer):
        if trainer.tokens >= trainer.total_tokens:
            signal.raise_signal(signal.SIGINT)
        return validate(trainer)

    monkeypatch.setattr(Trainer, "validate", interrupted_at_the_end)
    with pytest.raises(KeyboardInterrupt, match="--resume"):
        train_small(grammar)
    assert Run.named("small").status().state == "stopped"


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"preset": "paper"}, "as the preset paper would"),
        ({"files": "other.txt"}, "other files"),
        ({"files": "edited/grammar.txt"}, "other files"),
        ({"files": "grammar.txt", "weights": {"*": 2}}, "another weight"),
        ({"files": "grammar.txt", "exclude": "other.txt"}, "exclusion"),
        ({"column": "text"}, "Name at least one file"),
        ({"start_from": "c2v-base"}, "start_from None"),
        ({"warm_start": "bert"}, "warm_start None"),
    ],
)
def test_resume_refuses_what_it_cannot_obey(grammar, tmp_path, monkeypatch, asked, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "edited").mkdir()
    texts = {"grammar.txt": "", "other.txt": "more.", "edited/grammar.txt": "more."}
    for name, addition in texts.items():
        (tmp_path / name).write_text(grammar.read_text() + addition)
    run = create(grammar, "mine", max_tokens=300)
    with pytest.raises(C2VError, match=cause):
        c2v.train(name="mine", resume=True, **asked)
    assert run.status().tokens == 0
    c2v.train("grammar.txt", "mine", resume=True)  # the same text, from another folder
    assert run.status().state == "finished"


@pytest.mark.parametrize(
    ("at_first", "cpu_has_it", "used"),
    [(True, True, True), (False, True, False), (True, False, False)],
)
def test_run_keeps_the_precision_that_it_began_with(
    grammar, monkeypatch, at_first, cpu_has_it, used
):
    monkeypatch.setattr(devices, "has_fast_bf16", lambda: at_first)
    create(grammar, "mine")
    monkeypatch.setattr(devices, "has_fast_bf16", lambda: not at_first)
    monkeypatch.setattr(devices, "has_bf16", lambda: cpu_has_it)
    monkeypatch.setattr(Trainer, "step", lambda trainer, *_: sys.exit(trainer.bf16))
    with pytest.raises(SystemExit) as first_step:
        c2v.train(name="mine", resume=True)
    assert first_step.value.code is used


def test_deleted_run_leaves_its_text_nowhere_and_other_texts_in_the_cache(grammar, home, tmp_path):
    diary = tmp_path / "diary.txt"
    diary.write_text("".join(f"My secret is number {n}.\n" for n in range(300)))
    create(grammar, "other")
    prepare([Source(diary)], preset("base").changed(min_count=1))  # a setting that was only tried
    create(diary, "mine").delete()
    files = [path for path in home.rglob("*") if path.is_file()]
    assert not [path for path in files if b"secret" in path.read_bytes()]
    assert len(list(home.glob("cache/corpora/*/ids.bin"))) == 1


def test_full_disk_is_named_and_the_run_resumes(grammar, unbroken, monkeypatch):
    def full():
        raise OSError(errno.ENOSPC, "No space left on device")

    run = create(grammar, "full")
    after_saves(monkeypatch, 4, full)
    with pytest.raises(C2VError, match="disk is full"):
        c2v.train(name="full", resume=True)
    assert run.status().state == "failed" and "disk is full" in run.status().message
    c2v.train(name="full", resume=True)
    assert_ends_like(run, unbroken)


def test_loss_that_is_not_finite_is_named_and_the_run_resumes_more_gently(grammar):
    with pytest.raises(C2VError, match="finite"):
        train_small(grammar, learning_rate=1e30, table_rate=1e30, max_tokens=2000)
    assert Run.named("small").status().state == "failed"
    assert math.isfinite(c2v.train(name="small", resume=True).fill(CASE)[0].score)


def test_killed_job_says_so_and_resumes_while_another_waits_in_line(grammar, unbroken):
    first, second = create(grammar, "first", max_tokens=10**9), create(grammar, "second")

    def hold_the_line(status):
        """Runs inside the first run's training, which spares the test a process."""
        if first.asked_to_stop():
            return
        jobs.start(second)
        assert second.status().state == "queued" and jobs.ahead_of(second)[0].name == "first"
        with pytest.raises(C2VError, match="Stop it first"):
            first.delete()
        first.ask_to_stop()

    with first.claimed():
        execute(first, on_progress=hold_the_line)
    wait_until(lambda: len(second.metrics()) > 4)
    children = [child for child in psutil.Process().children() if child.status() != "zombie"]
    next(child for child in children if str(second.folder) in child.cmdline()).kill()
    wait_until(lambda: second.status().state == "interrupted")
    assert "killed" in second.status().message and first.status().state == "stopped"
    jobs.start(second)
    wait_until(lambda: second.status().state == "finished")
    assert_ends_like(second, unbroken)
    assert not list(second.folder.rglob("*.tmp"))
    first.delete()
    assert [run.name for run in all_runs()] == ["second"]


def test_job_on_windows_has_a_console_of_its_own(grammar, monkeypatch):
    run = create(grammar, "mine")
    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0x200, raising=False)
    monkeypatch.setattr(subprocess, "CREATE_NO_WINDOW", 0x8000000, raising=False)
    monkeypatch.setattr(subprocess, "Popen", lambda *_, **asked: sys.exit(asked["creationflags"]))
    with pytest.raises(SystemExit) as started:
        jobs.start(run)
    assert started.value.code == 0x8000200


# A worker under torchrun, which also saves what the tests cannot see from outside.
WORKER = """
import os, sys, torch
from c2v import cli, trainer
from c2v.backend import devices
from c2v.losses import loss_sum

rank, step = int(os.environ["RANK"]), trainer.Trainer.step
os.environ["C2V_HOME"] += str(rank)  # as on two machines, which share no files

def gradients(self, ids):
    contexts, noise = self.net.eval()(ids).flatten(0, 1), torch.tensor([4, 6, 6, 9])
    loss = loss_sum(contexts, ids.flatten(), noise, self.net.target, self.settings)
    return self.optimiser.gradients(loss), [loss.item()]

def whole(gradients, numbers):
    return [gradients.dense, *(part for rows in gradients.tables for part in rows), numbers]

def recording(self, batch, stop):
    result = step(self, batch, stop)
    if self.tokens >= self.total_tokens:
        ids = torch.tensor([[4, 5, 6, 7], [8, 5, 9, 4], [10, 11, 12, 13]])  # two and one
        seen = {"weights": self.net.state_dict(), "batch": batch.ids.tolist()}
        seen["pooled"] = whole(*self.group.pool(*gradients(self, ids[rank::2])))
        seen["joined"] = whole(*gradients(self, ids))
        torch.save(seen, f"seen-{rank}")
    return result

trainer.Trainer.step = recording
devices.has_fast_bf16 = lambda: False  # a run of another process is to end as this one does
sys.exit(cli.main())
"""


@pytest.fixture(scope="module")
def under_torchrun(grammar, tmp_path_factory):
    """A finished run of two workers, what it printed, and what each worker saw at its end."""
    folder = tmp_path_factory.mktemp("torchrun")
    (folder / "worker.py").write_text(WORKER)
    launcher = ["-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"]
    arguments = ["train", grammar, "--name=two", "--preset=tiny", "--json", *flags(SETTINGS)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("C2V_HOME", str(folder / "home"))
        process = start_python(*launcher, "--nproc-per-node=2", "worker.py", *arguments, cwd=folder)
    output, errors = process.communicate()
    assert process.returncode == 0, errors
    seen = [torch.load(folder / f"seen-{rank}") for rank in range(2)]
    return Run(folder / "home0" / "runs" / "two"), json.loads(output), seen


def test_two_processes_under_torchrun_read_other_text_and_keep_equal_weights(under_torchrun):
    _, output, (one, other) = under_torchrun
    assert output["tokens"] >= TOKENS and output["device"] == "the CPU"
    torch.testing.assert_close(one["weights"], other["weights"], atol=0, rtol=0)
    assert one["weights"]["target.weight"].any() and one["batch"] != other["batch"]


def test_two_workers_pooled_gradients_equal_one_workers_on_the_joined_batch(under_torchrun):
    for seen in under_torchrun[2]:
        assert seen["joined"][0].norm() > 0.1
        torch.testing.assert_close(seen["pooled"], seen["joined"], atol=1e-4, rtol=1e-4)


IN_FP32 = """
import sys
from c2v import cli
from c2v.backend import devices

devices.has_fast_bf16 = lambda: False
sys.exit(cli.main())
"""


def test_ctrl_c_with_two_workers_leaves_a_run_that_resumes(
    grammar, under_torchrun, tmp_path, monkeypatch
):
    scratch = tmp_path / "a space"
    scratch.mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    arguments = [grammar, "--name=stopped", "--preset=tiny", "--workers=2", *flags(SETTINGS)]
    process = start_python("-c", IN_FP32, "train", *arguments, start_new_session=True)
    wait_until(lambda: all_runs() and all_runs()[0].metrics())
    os.killpg(process.pid, signal.SIGINT)
    _, errors = process.communicate()
    assert process.returncode == 130 and "--resume" in errors and "Traceback" not in errors
    assert "Training on the CPU:" in errors and Run.named("stopped").status().state == "stopped"

    notebook = start_python("-c", NOTEBOOK)
    output, errors = notebook.communicate()
    assert notebook.returncode == 0, errors
    before, after = json.loads(output)
    assert before == after
    assert_ends_like(Run.named("stopped"), under_torchrun[0])
    assert not list(scratch.glob(".c2v-*"))


# Imports the library and resumes with two workers. It prints its own settings, before and after.
NOTEBOOK = """
import json, os, signal, sys, torch

allocator = []
sys.addaudithook(lambda event, args: event == "ctypes.dlsym" and allocator.append(args[1]))
torch.set_num_threads(2)
torch.set_flush_denormal(True)

def settings():
    hooks = repr([sys.excepthook, *map(signal.getsignal, (signal.SIGINT, signal.SIGTERM))])
    maths = [torch.get_num_threads(), sys.float_info.min / 2 == 0, torch.get_rng_state().tolist()]
    return [dict(os.environ), "mallopt" in allocator, hooks, maths]

before = settings()
import c2v
c2v.train(name="stopped", resume=True).fill("red green [] cat.")
print(json.dumps([before, settings()]))
"""


def test_error_in_a_follower_leaves_its_traceback_in_the_runs_folder(grammar, monkeypatch):
    run = create(grammar, "two")
    monkeypatch.setattr(WorkerGroup, "from_leader", lambda *_: workers.Assignment(run, run.plan()))
    monkeypatch.setattr(workers, "Context2Vec", lambda *_: 1 / 0)
    with pytest.raises(SystemExit, match="Worker 1 failed"):
        workers.follow(WorkerGroup(rank=1))
    assert "Traceback" in run.error_log.read_text()
    assert "ZeroDivisionError" in run.error_log.read_text()


def test_encoding_can_be_named(tmp_path):
    (tmp_path / "greek.txt").write_bytes("η γάτα κοιμάται.\nη γάτα τρώει.\n".encode("greek") * 300)
    model = train_small(tmp_path / "greek.txt", encoding="iso-8859-7", max_tokens=200)
    assert "γάτα" in model.vocab.ids


def test_best_checkpoint_is_kept_when_validation_turns_upward(tmp_path):
    noise = torch.randint(60, (150, 8), generator=torch.Generator().manual_seed(0)).tolist()
    (tmp_path / "noise.txt").write_text("\n".join(" ".join(map(str, row)) for row in noise))
    model = train_small(tmp_path / "noise.txt", max_tokens=30_000)
    losses = [p["validation_loss"] for p in Run.named("small").metrics() if "validation_loss" in p]
    assert model.checkpoint.origin["validation_loss"] == min(losses) < losses[-1] - 0.5


def test_continued_model_keeps_what_it_knew_and_gains_new_words(tiny, tmp_path):
    # The checkpoint is chosen on held-out sentences, so some of those must have the new words.
    openings = itertools.product(OPENINGS, COLOURS, ANIMALS)
    varied = "".join(f"{' '.join(words)}, an owl hoots.\n" for words in openings)
    (tmp_path / "new.txt").write_text(grammar_text(150) + varied * 3 + "an owl hoots.\n" * 69)
    options = {"start_from": tiny.checkpoint.folder, "max_tokens": 32_000, "shared_negatives": 16}
    model = c2v.train(tmp_path / "new.txt", "more", start_share=0, **options)
    assert model.fill(CASE)[0].words == ("redcat",)
    assert model.fill("an [] hoots.")[0].words == ("owl",)
    assert model.vocab.word_counts()["."] == 1500 + 300
    row = catalogue.summary(catalogue.entries()[-1])
    assert row["tokens"] == model.checkpoint.origin["tokens"] + tiny.checkpoint.origin["tokens"]


@pytest.mark.parametrize(
    "name", ["../out", "a/b", "a\\b", "/tmp/x", ".", "", "nul", "x" * 99, "a\n"]
)
def test_name_cannot_leave_its_folder(grammar, home, name):
    with pytest.raises(C2VError, match="cannot be a name"):
        train_small(grammar, name)
    assert not home.exists()


def test_name_cannot_overwrite_another_model(grammar):
    create(grammar, "Café")
    for name in ("CAFE\u0301", "c2v-base"):
        with pytest.raises(C2VError, match="taken"):
            train_small(grammar, name)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hidden_size": 0}, "from 1 to 4,096"),
        ({"hiden_size": 5}, "Try: hidden_size"),
        ({"alpha": math.nan}, "Give a number"),
        ({"combine": "weighted", "target_size": 7}, "equal"),
        ({"batch_tokens": 10**6, "shared_negatives": 65_536}, "GB of memory"),
        ({"column": "text"}, "No file is a table"),
        ({"device": "tpu"}, "auto, cpu, cuda, mps"),
        ({"weights": {"absent*": 2}}, "matches a file"),
    ],
)
def test_bad_setting_is_refused_and_leaves_no_run(grammar, options, message):
    with pytest.raises(C2VError, match=message):
        train_small(grammar, **options)
    assert not all_runs()


def test_text_that_is_read_into_memory_equals_the_cached_one_and_leaves_it(grammar, tmp_path):
    cached = prepare([Source(grammar)], preset("tiny"))
    loaded = prepare([Source(grammar)], preset("tiny"), cached=False)
    assert not loaded.folder.exists() and cached.folder.exists()
    loaded.copy_to(tmp_path / "copy")
    assert is_intact(tmp_path / "copy", cached.checksum)
    assert all((loaded.train[length] == group).all() for length, group in cached.train.items())
