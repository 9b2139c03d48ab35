"""GPUs and bf16 are simulated: these tests check the choices that c2v makes, not the hardware."""

import pytest
import torch
import torch.distributed as dist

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
    return noted


@pytest.fixture
def two_gpus(events, monkeypatch):
    answers = {"is_available": True, "device_count": 2, "current_device": 0}
    answers |= {"get_device_name": "Toy", "get_rng_state": None, "set_rng_state": None}
    for name, answer in answers.items():
        monkeypatch.setattr(torch.cuda, name, lambda *_, answer=answer: answer)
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
