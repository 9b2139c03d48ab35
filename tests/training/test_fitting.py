"""Whether a run fits its device. The sizes of memory and the GPUs are simulated."""

from types import SimpleNamespace

import psutil
import pytest
import torch
from toys import pretend_gpus, train_small

import c2v
from c2v import C2VError
from c2v.settings import preset
from c2v.trainer import Trainer
from c2v.training.running import memory
from c2v.training.running.runs import Run, all_runs
from c2v.vocab import Vocab

VOCAB = Vocab({f"w{rank}": 10**7 // rank for rank in range(1, 50_001)})  # by Zipf's law
TAUGHT = preset("base").changed(batch_tokens=16_384)  # as in the manual


def pretend_ram(monkeypatch, gigabytes):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=gigabytes * 2**30))


@pytest.mark.parametrize(
    ("device", "ram", "on_the_gpu", "too_small"),
    [
        ("cuda", 4, 8, None),
        ("auto", 4, 8, None),
        ("cuda", 64, 2, r"the GPU \(Toy\) has 2.0 GB"),
        ("cuda", 0.2, 80, "this machine has 0.2 GB"),
        ("cpu", 4, 80, "this machine has 4.0 GB"),
    ],
)
def test_taught_step_must_fit_the_device_and_the_weights_the_host(
    monkeypatch, device, ram, on_the_gpu, too_small
):
    pretend_ram(monkeypatch, ram)
    pretend_gpus(monkeypatch, (8, 6), gigabytes=on_the_gpu)
    if too_small:
        with pytest.raises(C2VError, match=too_small):
            memory.check(VOCAB, TAUGHT, device, taught=True)
    else:
        memory.check(VOCAB, TAUGHT, device, taught=True)


def test_run_that_cannot_fit_the_gpu_is_refused_and_leaves_nothing(grammar, monkeypatch):
    pretend_gpus(monkeypatch, (8, 6), gigabytes=1)
    with pytest.raises(C2VError, match=r"the GPU .* Lower the widths"):
        train_small(grammar, batch_tokens=10**6)
    assert not all_runs()


def test_two_workers_on_a_macs_gpu_are_refused_before_a_run_is_made(grammar, monkeypatch):
    monkeypatch.setattr(torch.mps, "is_available", lambda: True)
    with pytest.raises(C2VError, match="--workers 1"):
        train_small(grammar, device="mps", workers=2)
    assert not all_runs()


def test_run_that_moves_from_a_gpu_must_fit_the_host(grammar, monkeypatch):
    train_small(grammar, max_tokens=300)
    run = Run.named("small")
    pretend_ram(monkeypatch, 1e-6)
    c2v.train(name="small", resume=True)  # it has fitted here before
    run.report(device="the GPU (Toy)")
    for _ in range(2):
        with pytest.raises(C2VError, match="Resume it on a device with more memory"):
            c2v.train(name="small", resume=True, device="cpu")


def test_run_on_the_cpu_resumes_there_with_more_workers_than_gpus(grammar, monkeypatch):
    train_small(grammar, max_tokens=300, device="cpu")
    pretend_gpus(monkeypatch, (8, 6))
    c2v.train(name="small", resume=True, workers=2)
    assert Run.named("small").status().device == "the CPU"


@pytest.mark.parametrize("words", ["CUDA error: out of memory", "MPS backend out of memory"])
def test_gpu_whose_memory_runs_out_is_named(grammar, monkeypatch, words):
    def step(*_):
        raise RuntimeError(words)

    monkeypatch.setattr(Trainer, "step", step)
    with pytest.raises(C2VError, match="Memory ran out"):
        train_small(grammar)
