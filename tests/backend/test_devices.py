"""GPUs and bf16 are simulated: these tests check the choices that c2v makes, not the hardware."""

import pytest
import torch
import torch.distributed as dist
from toys import pretend_gpus

from c2v import C2VError
from c2v.backend import devices, distributed, fast_lstm


@pytest.fixture
def events(monkeypatch):
    """A build of PyTorch with NCCL, as PyPI's for Linux is, whose calls are only noted."""
    noted = []
    monkeypatch.setattr(dist, "is_nccl_available", lambda: True)
    monkeypatch.setattr(dist, "init_process_group", lambda backend, **_: noted.append(backend))
    monkeypatch.setattr(dist, "destroy_process_group", lambda: None)
    monkeypatch.setattr(dist, "get_rank", lambda: 1)
    monkeypatch.setattr(dist, "get_world_size", lambda: 2)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setenv("LOCAL_RANK", "1")
    monkeypatch.setenv("WORLD_SIZE", "2")
    return noted


@pytest.fixture
def two_gpus(events, monkeypatch):
    pretend_gpus(monkeypatch, (8, 6), (8, 6))
    monkeypatch.setattr(torch.cuda, "set_device", lambda device: events.append(str(device)))


@pytest.fixture(params=["torchrun", "one machine"])
def join(request, tmp_path):
    if request.param == "torchrun":
        return distributed.join
    return lambda device: distributed.join_locally(tmp_path, 1, 2, device)


def test_workers_without_a_gpu_do_not_choose_nccl(events, join):
    with join("auto") as group:
        assert events == ["gloo"] and group.device.type == "cpu"


def test_each_worker_takes_its_own_gpu_before_it_joins_by_nccl(events, two_gpus, join):
    with join("auto") as group:
        assert events == ["cuda:1", "cpu:gloo,cuda:nccl"] and str(group.device) == "cuda:1"
    assert events[-1] == "0"  # the caller's again
    with join("cpu"):
        assert events[-1] == "gloo"


def test_gpu_is_named_and_more_workers_than_gpus_are_refused(two_gpus):
    assert devices.available()[:2] == ["cuda", "cpu"]
    assert devices.describe("auto") == "the GPU (Toy)" and devices.describe("cpu") == "the CPU"
    with pytest.raises(C2VError, match="--workers 2"), distributed.lead_locally("", 3, "cuda"):
        pass


@pytest.mark.parametrize(
    ("capability", "build", "is_usable"),
    [
        ((6, 1), ["sm_75", "sm_86", "compute_120"], False),
        ((7, 0), ["sm_75", "sm_86"], False),
        ((8, 9), ["sm_75", "sm_86"], True),
        ((9, 0), ["sm_90a"], True),
        ((12, 0), ["sm_50", "sm_90"], False),
        ((13, 0), ["sm_120", "compute_120"], True),
    ],
)
def test_gpu_is_taken_only_if_pytorch_has_code_for_it(monkeypatch, capability, build, is_usable):
    pretend_gpus(monkeypatch, capability)
    monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: build)
    assert devices.choose("auto").type == ("cuda" if is_usable else "cpu")
    if not is_usable:
        with pytest.raises(C2VError, match=r"no code for the GPU \(Toy\).*--device cpu"):
            devices.choose("cuda")


def test_old_gpu_beside_a_new_one_is_passed_over(monkeypatch):
    pretend_gpus(monkeypatch, (6, 1), (8, 6))
    assert str(devices.choose("auto")) == "cuda:1"
    with pytest.raises(C2VError, match="--workers 1"):
        devices.choose("cuda", local_rank=1)


def test_macs_gpu_takes_one_worker_also_across_machines(events, join, monkeypatch):
    monkeypatch.setattr(torch.mps, "is_available", lambda: True)
    monkeypatch.setenv("LOCAL_RANK", "0")
    assert devices.choose("mps").type == "mps"
    with pytest.raises(C2VError, match="only one worker"), join("mps"):
        pass
    assert not events


@pytest.mark.parametrize(("bf16_seconds", "is_used"), [(0.6, True), (1.2, False)])
def test_bf16_is_used_only_if_trainings_own_lstm_is_faster(monkeypatch, bf16_seconds, is_used):
    clock = [0.0]

    def states(table, lstm, ids):
        clock[0] += bf16_seconds if torch.is_autocast_enabled("cpu") else 1.0
        return table(ids)

    monkeypatch.setattr(fast_lstm, "states", states)
    monkeypatch.setattr("time.thread_time", lambda: clock[0])
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": True})
    assert devices.has_fast_bf16.__wrapped__() == is_used
