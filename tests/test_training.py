import errno
import json
import math
import os
import signal
import time

import psutil
import pytest
import torch
from conftest import SMALL, flags, grammar_text, start_python, train_small
from safetensors.torch import load_file

import c2v
from c2v import C2VError, catalogue, jobs, names, planning, state, training
from c2v.corpus import Source, prepare
from c2v.runs import Run, all_runs
from c2v.settings import preset

SETTINGS = SMALL | {"max_tokens": 30_000, "dropout": 0.1}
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
    assert c2v.load(run.folder)._fingerprint == c2v.load(other.folder)._fingerprint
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
    save, calls = state.save, []

    def saving(*arguments):
        calls.append(1)
        if len(calls) == count:
            action()
        save(*arguments)

    monkeypatch.setattr(state, "save", saving)


def test_resumed_run_ends_with_the_weights_of_an_unbroken_one(grammar, unbroken, monkeypatch):
    run = create(grammar, "broken")
    after_saves(monkeypatch, 5, run.ask_to_stop)
    with run.claimed():
        assert not training.execute(run)
    assert run.status().state == "stopped" and 0 < run.status().tokens < 30_000
    assert "broken" in names.models()
    with pytest.raises(C2VError, match="resuming cannot"):
        c2v.train(name="broken", resume=True, max_tokens=5)
    c2v.train(grammar, "broken", "tiny", resume=True, **SETTINGS)
    assert_ends_like(run, unbroken)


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
        train_small(grammar, learning_rate=1e30, table_rate=1e30)
    assert Run.named("small").status().state == "failed"
    assert math.isfinite(c2v.train(name="small", resume=True).fill(CASE)[0].score)


def test_killed_job_says_so_and_resumes_while_another_waits_in_line(grammar, unbroken):
    first, second = create(grammar, "first", max_tokens=10**9), create(grammar, "second")
    jobs.start(first)
    try:
        jobs.start(second)
        wait_until(first.metrics)
        assert second.status().state == "queued" and jobs.ahead_of(second)[0].name == "first"
        with pytest.raises(C2VError, match="Stop it first"):
            first.delete()
    finally:
        first.ask_to_stop()
    wait_until(lambda: len(second.metrics()) > 6)
    children = [child for child in psutil.Process().children() if child.status() != "zombie"]
    next(child for child in children if str(second.folder) in child.cmdline()).kill()
    wait_until(lambda: second.status().state == "interrupted")
    assert "killed" in second.status().message and first.status().state == "stopped"
    jobs.start(second)
    wait_until(lambda: second.status().state == "finished")
    assert_ends_like(second, unbroken)
    first.delete()
    assert [run.name for run in all_runs()] == ["second"]


def test_ctrl_c_with_two_workers_leaves_a_run_that_resumes(grammar):
    arguments = [grammar, "--name=stopped", "--preset=tiny", "--workers=2", *flags(SETTINGS)]
    process = start_python("-m", "c2v", "train", *arguments, start_new_session=True)
    wait_until(lambda: all_runs() and all_runs()[0].metrics())
    os.killpg(process.pid, signal.SIGINT)
    _, errors = process.communicate()
    assert process.returncode == 130 and "--resume" in errors and "Traceback" not in errors
    assert "Training:" in errors and Run.named("stopped").status().state == "stopped"
    c2v.train(name="stopped", resume=True)
    c2v.train(grammar, "whole", "tiny", workers=2, **SETTINGS)
    assert_ends_like(Run.named("stopped"), Run.named("whole"))


WORKER = """
import os, sys
from safetensors.torch import save_file
from c2v import cli, trainer

rank, step = os.environ["RANK"], trainer.Trainer.step
os.environ["C2V_HOME"] += rank  # as on two machines, which share no files

def recording(self, batch, stop):
    result = step(self, batch, stop)
    save_file(self.net.state_dict(), f"weights-{rank}", {"batch": str(batch.ids.tolist())})
    return result

trainer.Trainer.step = recording
sys.exit(cli.main())
"""


def test_two_processes_under_torchrun_read_other_text_and_keep_equal_weights(grammar, tmp_path):
    (tmp_path / "worker.py").write_text(WORKER)
    launcher = ["-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"]
    arguments = ["train", grammar, "--name=two", "--json", *flags(SMALL | {"max_tokens": 5000})]
    process = start_python(*launcher, "--nproc-per-node=2", "worker.py", *arguments, cwd=tmp_path)
    output, errors = process.communicate()
    assert process.returncode == 0, errors
    assert json.loads(output)["tokens"] >= 5000
    one, other = tmp_path / "weights-0", tmp_path / "weights-1"
    torch.testing.assert_close(load_file(one), load_file(other), atol=0, rtol=0)
    assert load_file(one)["target.weight"].any() and one.read_bytes() != other.read_bytes()


def test_best_checkpoint_is_kept_when_validation_turns_upward(tmp_path):
    noise = torch.randint(60, (150, 8), generator=torch.Generator().manual_seed(0)).tolist()
    (tmp_path / "noise.txt").write_text("\n".join(" ".join(map(str, row)) for row in noise))
    model = train_small(tmp_path / "noise.txt", max_tokens=30_000)
    losses = [p["validation_loss"] for p in Run.named("small").metrics() if "validation_loss" in p]
    assert model._saved.origin["validation_loss"] == min(losses) < losses[-1] - 0.5


def test_continued_model_keeps_what_it_knew_and_gains_new_words(tiny, tmp_path):
    (tmp_path / "new.txt").write_text(grammar_text(150) + "an owl hoots.\n" * 150)
    options = {"start_from": tiny._saved.folder, "max_tokens": 8000, "shared_negatives": 16}
    model = c2v.train(tmp_path / "new.txt", "more", **options)
    assert model.fill(CASE)[0].words == ("redcat",) and model.fill("an [] hoots.")[0].words == (
        "owl",
    )
    assert model._vocab.word_counts()["."] == 1500 + 300
    row = catalogue.summary(catalogue.entries()[-1])
    assert row["tokens"] == model._saved.origin["tokens"] + tiny._saved.origin["tokens"]
    with pytest.raises(C2VError, match="hidden_size 24"):
        c2v.train(tmp_path / "new.txt", "wider", hidden_size=99, **options)


def test_warm_start_gives_like_vectors_to_words_that_the_source_holds_alike(grammar, tmp_path):
    import transformers

    words = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        ".",
        "red",
        "green",
        "blue",
        "cat",
        "dog",
    ]
    words += ["fox", "##cat", "##dog", "##fox"]
    torch.manual_seed(0)
    shape = {"hidden_size": 12, "num_hidden_layers": 0, "num_attention_heads": 1}
    bert = transformers.BertModel(transformers.BertConfig(vocab_size=len(words), **shape))
    table = bert.get_input_embeddings().weight.data
    table[words.index("dog")] = table[words.index("red")]
    bert.save_pretrained(tmp_path / "bert")
    vocab = {word: index for index, word in enumerate(words)}
    transformers.BertTokenizer(vocab=vocab).save_pretrained(tmp_path / "bert")
    model = train_small(grammar, warm_start=str(tmp_path / "bert"), table_rate=0, max_tokens=200)
    assert model.similar("red")[0].word == "dog" and model.similar("red")[0].cosine > 0.999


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
        ({"device": "tpu"}, "auto, cpu, cuda, mps"),
        ({"weights": {"absent*": 2}}, "matches a file"),
    ],
)
def test_bad_setting_is_refused_and_leaves_no_run(grammar, options, message):
    with pytest.raises(C2VError, match=message):
        train_small(grammar, **options)
    assert not all_runs()
