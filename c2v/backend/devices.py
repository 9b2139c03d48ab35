"""Where training runs, and in what precision."""

import contextlib
import ctypes
import functools
import os
import platform
import time
from collections.abc import Iterator

import psutil
import torch

from c2v.backend import fast_lstm
from c2v.errors import C2VError
from c2v.settings import DEVICES


def choose(name: str) -> torch.device:
    found = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available(),
        "cpu": True,
    }
    if name not in DEVICES:
        raise C2VError(f"There is no device called {name!r}. Choose from: {', '.join(DEVICES)}.")
    if name == "auto":  # a Mac's GPU must be asked for: its sparse gradients are young
        name = "cuda" if found["cuda"] else "cpu"
    if not found[name]:
        raise C2VError(f"PyTorch finds no {name} device on this machine. Use --device cpu.")
    return torch.device(f"cuda:{os.getenv('LOCAL_RANK', '0')}" if name == "cuda" else name)


def check_memory(size: int, way_out: str) -> None:
    """Refuse at once what the system would otherwise kill without a word."""
    total = psutil.virtual_memory().total
    if size > total:
        raise C2VError(
            f"This run needs about {size / 2**30:,.0f} GB of memory, and this machine has "
            f"{total / 2**30:,.0f} GB. {way_out}"
        )


@functools.cache
def has_fast_bf16() -> bool:
    """bf16 fails on some CPUs and crawls on others, so try an LSTM before trusting it."""
    features = torch.cpu.get_capabilities()
    if not any(features.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16")):
        return False
    with torch.random.fork_rng([]), torch.enable_grad():
        table, lstm = torch.nn.Embedding(512, 128), torch.nn.LSTM(128, 256)
        ids = torch.arange(512).view(8, 64)

        def seconds(bf16: bool) -> float:
            start = time.thread_time()
            with torch.autocast("cpu", torch.bfloat16, enabled=bf16):
                states = fast_lstm.states(table, lstm, ids) if bf16 else lstm(table(ids))[0]
            states.float().sum().backward()
            return time.thread_time() - start

        try:
            return min(map(seconds, [True] * 3)) < 1.5 * min(map(seconds, [False] * 3))
        except RuntimeError:
            return False


@contextlib.contextmanager
def one_fast_thread() -> Iterator[None]:
    """One thread for each worker: two scale badly, and collapse when other work takes a core."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    try:
        with torch.random.fork_rng([]), torch.enable_grad(), _reusing_memory():
            yield
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(threads)


@contextlib.contextmanager
def _reusing_memory() -> Iterator[None]:
    """glibc hands each step's buffers back to the system, and faulting them in again costs 10%."""
    if platform.libc_ver()[0] != "glibc":
        yield
        return
    mallopt, trim_threshold, mmap_max = ctypes.CDLL(None).mallopt, -1, -4
    mallopt(mmap_max, 0)
    mallopt(trim_threshold, 2**28)
    try:
        yield
    finally:
        mallopt(mmap_max, 2**16)
        mallopt(trim_threshold, 2**26)
