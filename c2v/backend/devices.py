"""Where training runs, and in what precision."""

import contextlib
import functools
import sys
import time
from collections.abc import Iterator

import psutil
import torch

from c2v.backend import fast_lstm
from c2v.errors import C2VError

CPU = torch.device("cpu")
_NAMES = ("auto", "cpu", "cuda", "mps")
_BF16_FEATURES = ("avx512_bf16", "amx_bf16", "bf16")
_TRIALS = 3


def available() -> list[str]:
    """The devices of this machine that PyTorch can use. `auto` takes the first."""
    # A Mac's GPU comes last, and so must be asked for: its sparse gradients are young.
    found = {"cuda": bool(_usable_gpus()), "cpu": True, "mps": torch.mps.is_available()}
    return [name for name, is_there in found.items() if is_there]


def _usable_gpus() -> list[int]:
    """The CUDA devices that this build of PyTorch has code for."""
    count = torch.cuda.device_count() if torch.cuda.is_available() else 0
    return [index for index in range(count) if _has_code_for(index)]


def _has_code_for(gpu: int) -> bool:
    """Code for sm_86 runs on a GPU of capability 8.6 to 8.9, and for compute_86 on any later too.

    Running a kernel would tell as well, but would leave the app holding some of the GPU's memory.
    """
    if torch.version.hip:  # AMD's GPUs are numbered in another way
        return True
    capability = torch.cuda.get_device_capability(gpu)
    for architecture in torch.cuda.get_arch_list():
        kind, number = architecture.rstrip("af").split("_")
        major, minor = divmod(int(number), 10)
        if (major, minor) <= capability and (kind == "compute" or major == capability[0]):
            return True
    return False


def choose(name: str, local_rank: int = 0, workers: int = 1) -> torch.device:
    """The device of one of this machine's workers. With cuda, each has a GPU of its own.

    `workers` counts those of all machines.
    """
    if name not in _NAMES:
        raise C2VError(f"There is no device called {name!r}. Choose from: {', '.join(_NAMES)}.")
    if name == "auto":
        name = available()[0]
    if name == "cpu":
        return CPU
    if name == "cuda" and torch.cuda.is_available():
        return _gpu(local_rank)
    if name not in available():
        raise C2VError(f"PyTorch finds no {name} device on this machine. Use --device cpu.")
    if workers > 1:  # gloo cannot send its tensors
        raise C2VError("A Mac's GPU takes only one worker. Use --workers 1, or --device cpu.")
    return torch.device(name)


def _gpu(local_rank: int) -> torch.device:
    gpus = _usable_gpus()
    if not gpus:
        raise C2VError(
            f"This build of PyTorch has no code for the GPU ({torch.cuda.get_device_name(0)}). "
            "Install a build that has, from pytorch.org, or use --device cpu."
        )
    if local_rank >= len(gpus):
        raise C2VError(
            f"Each worker needs a GPU of its own, and PyTorch can use {len(gpus)} on this machine. "
            f"Use --workers {len(gpus)}, or --device cpu."
        )
    return torch.device("cuda", gpus[local_rank])


def describe(name: str) -> str:
    """A device in words, as in "the CPU"."""
    device = choose(name)
    if device.type == "cuda":
        return f"the GPU ({torch.cuda.get_device_name(device)})"
    return "the Mac's GPU" if device.type == "mps" else "the CPU"


@contextlib.contextmanager
def current(device: torch.device) -> Iterator[None]:
    """Make a GPU the current one for the block. NCCL would otherwise put every worker on GPU 0."""
    if device.type != "cuda":
        yield
        return
    before = torch.cuda.current_device()
    torch.cuda.set_device(device)
    try:
        with torch.random.fork_rng([device]):
            yield
    finally:
        if before != device.index:
            torch.cuda.set_device(before)


def seed(device: torch.device, value: int) -> None:
    """Seed dropout on one device. `torch.manual_seed` would seed them all."""
    if device.type == "cpu":
        torch.default_generator.manual_seed(value)
    else:
        torch.get_device_module(device).manual_seed(value)


def total_memory(device: torch.device) -> int:
    """The bytes that a device has, in use or not."""
    if device.type == "cuda":
        return int(torch.cuda.get_device_properties(device).total_memory)
    if device.type == "mps":
        return torch.mps.recommended_max_memory()
    return int(psutil.virtual_memory().total)


def reading_precision(device: torch.device) -> torch.dtype:
    """The type for a network that only reads. Never fp16, in which some models overflow to NaN."""
    is_native = device.type == "cuda" and torch.cuda.get_device_capability(device) >= (8, 0)
    return torch.bfloat16 if is_native else torch.float32


def has_bf16() -> bool:
    """Whether this CPU has instructions for bf16."""
    features = torch.cpu.get_capabilities()
    return any(features.get(name) for name in _BF16_FEATURES)


@functools.cache
def has_fast_bf16() -> bool:
    """Whether training's LSTM is faster in bf16, which fails on some CPUs and crawls on others.

    This is timed, so two processes can disagree. A run asks once, and keeps the answer in its plan.
    """
    if not has_bf16():
        return False
    with one_fast_thread():
        try:
            return _lstm_seconds(bf16=True) < _lstm_seconds(bf16=False)
        except RuntimeError:
            return False


def _lstm_seconds(bf16: bool) -> float:
    """The best of a few passes, forward and back, at the base preset's widths."""
    table = torch.nn.Embedding(512, 128, sparse=True)
    lstm = torch.nn.LSTM(128, 256)
    ids = torch.arange(512).view(8, 64)
    times = []
    for _ in range(1 + _TRIALS):  # the first compiles
        start = time.thread_time()
        with torch.autocast("cpu", torch.bfloat16, enabled=bf16):
            states = fast_lstm.states(table, lstm, ids)
        states.float().sum().backward()
        times.append(time.thread_time() - start)
    return min(times)


@contextlib.contextmanager
def one_fast_thread() -> Iterator[None]:
    """Compute on one thread for the block, and then put the caller's settings back.

    Two threads scale badly, and collapse when other work takes a core. Denormal numbers are
    flushed to 0, since arithmetic on them is slow.
    """
    threads = torch.get_num_threads()
    flushed = _flushes_denormals()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    try:
        with torch.random.fork_rng([]), torch.enable_grad():
            yield
    finally:
        torch.set_flush_denormal(flushed)
        torch.set_num_threads(threads)


def _flushes_denormals() -> bool:
    """PyTorch cannot read this setting back, but it governs Python's floats too."""
    return sys.float_info.min / 2 == 0
