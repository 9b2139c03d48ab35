"""The workers of one run, joined by torch.distributed.

Every worker holds the whole model and applies the same summed gradients, so their weights stay
equal to the bit, on processors of one kind. Of the tables, only the rows in use are sent.

The workers meet at every step. That costs little beside the matrix products, and meeting less
often, with averaged weights, ends at a higher loss.
"""

import contextlib
import os
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import torch
import torch.distributed as dist
from torch import Tensor
from torch.nn.functional import pad

from c2v.backend import devices, processes
from c2v.backend.optimiser import Gradients, SparseGradient
from c2v.errors import C2VError
from c2v.store import storage

T = TypeVar("T")
_CHUNK_BYTES = 2**24


class WorkerLost(C2VError):
    """Another worker of the group has ended."""


@dataclass(frozen=True)
class WorkerGroup:
    rank: int = 0
    size: int = 1
    device: torch.device = devices.CPU  # this worker's

    @property
    def leads(self) -> bool:
        """Whether this is the worker that writes to the run's folder."""
        return self.rank == 0

    def sum(self, values: Tensor) -> Tensor:
        if self.size > 1:
            with _naming_loss():
                dist.all_reduce(values)
        return values

    def from_leader(self, value: T) -> T:
        box: list[Any] = [value]
        if self.size > 1:
            with _naming_loss():
                dist.broadcast_object_list(box)
        return box[0]

    def copy_from_leader(self, tensor: Tensor) -> None:
        if self.size > 1:
            with _naming_loss():
                dist.broadcast(tensor, src=0)

    @contextlib.contextmanager
    def shared(self, folder: Path) -> Iterator[Path]:
        """The leader's folder, or a copy of it for a worker whose machine lacks it."""
        lacks = not self.leads and not (folder.is_relative_to(storage.home()) and folder.exists())
        if not self.sum(torch.tensor([float(lacks)])):
            yield folder
            return
        with storage.temporary() as copy:
            for name in self.from_leader(os.listdir(folder) if self.leads else []):
                path = (folder if self.leads else copy) / name
                with path.open("rb" if self.leads else "wb") as file:
                    while chunk := self.from_leader(file.read(_CHUNK_BYTES) if self.leads else b""):
                        if lacks:
                            file.write(chunk)
            yield copy if lacks else folder

    def pool(self, gradients: Gradients, numbers: list[float]) -> tuple[Gradients, list[float]]:
        """The sums of every worker's gradients and numbers."""
        if self.size == 1:
            return gradients, numbers
        dense, tables = gradients
        row_counts = dense.new_zeros(self.size, len(tables))
        row_counts[self.rank] = dense.new_tensor([len(rows.ids) for rows in tables])
        head = self.sum(torch.cat([dense.new_tensor(numbers), row_counts.flatten()]))
        counts = head[len(numbers) :].view(self.size, -1).long().tolist()
        pooled = Gradients(self.sum(dense), self._pool_rows(tables, counts))
        return pooled, head[: len(numbers)].tolist()

    def _pool_rows(
        self, tables: list[SparseGradient], counts: list[list[int]]
    ) -> list[SparseGradient]:
        """Sum the tables' gradients. Worker w has `counts[w][t]` rows of table t."""
        # A worker's message is each table's ids and then its values, table after table.
        widths = [rows.values.shape[1] for rows in tables]
        layouts = [
            [size for n, width in zip(own, widths, strict=True) for size in (n, n * width)]
            for own in counts
        ]
        mine = torch.cat([part.flatten().float() for rows in tables for part in rows])
        longest = max(map(sum, layouts))
        messages = list(mine.new_empty(self.size, longest))
        with _naming_loss():
            dist.all_gather(messages, pad(mine, (0, longest - len(mine))))

        by_table: list[list[SparseGradient]] = [[] for _ in tables]
        for message, layout in zip(messages, layouts, strict=True):
            parts = message[: sum(layout)].split(layout)
            for found, ids, values, width in zip(
                by_table, parts[::2], parts[1::2], widths, strict=True
            ):
                found.append(SparseGradient(ids.long(), values.view(len(ids), width)))
        return [SparseGradient.pooled(found) for found in by_table]


@contextlib.contextmanager
def _naming_loss() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        raise WorkerLost("Another worker ended unexpectedly. Resume the run to go on.") from error


def under_torchrun() -> bool:
    return "TORCHELASTIC_RUN_ID" in os.environ or {"RANK", "MASTER_ADDR"} <= os.environ.keys()


def backend_for(device: torch.device) -> str:
    """NCCL is for workers on GPUs. PyTorch's usual Linux build has it even where there is none."""
    return "cpu:gloo,cuda:nccl" if device.type == "cuda" and dist.is_nccl_available() else "gloo"


@contextlib.contextmanager
def join(device_name: str) -> Iterator[WorkerGroup]:
    """Join the group that torchrun set up."""
    local_rank = int(os.getenv("LOCAL_RANK", "0"))
    device = devices.choose(device_name, local_rank, int(os.getenv("WORLD_SIZE", "1")))
    with _process_group(device):
        yield WorkerGroup(dist.get_rank(), dist.get_world_size(), device)


@contextlib.contextmanager
def join_locally(folder: Path, rank: int, size: int, device_name: str) -> Iterator[WorkerGroup]:
    """Join the workers of this machine that meet in a folder."""
    device = devices.choose(device_name, rank, size)
    # Given as a URL instead, a path with a space in it would hang.
    store = dist.FileStore(str(folder / "store"), size)  # type: ignore[attr-defined]
    with _on_loopback(), _process_group(device, store=store, rank=rank, world_size=size):
        yield WorkerGroup(rank, size, device)


@contextlib.contextmanager
def lead_locally(follower_module: str, size: int, device_name: str) -> Iterator[WorkerGroup]:
    """Start `size - 1` followers on this machine, and lead them.

    Each runs the module with the arguments of `join_locally`.
    """
    device = devices.choose(device_name, size - 1, size)  # refuses more workers than GPUs
    if size == 1:
        yield WorkerGroup(device=device)
        return
    with storage.temporary() as folder, contextlib.ExitStack() as started:
        followers = []
        for rank in range(1, size):
            arguments = folder, rank, size, device.type
            follower = processes.start(follower_module, *arguments, stderr=subprocess.DEVNULL)
            started.callback(follower.wait)
            started.callback(follower.kill)
            followers.append(follower)
        if not all(map(processes.is_ready, followers)):
            raise C2VError("A worker could not start. Try again with --workers 1.")
        with join_locally(folder, 0, size, device.type) as group:
            yield group


@contextlib.contextmanager
def _process_group(device: torch.device, **meeting: Any) -> Iterator[None]:
    hook = sys.excepthook  # PyTorch replaces it for good
    with devices.current(device):
        dist.init_process_group(backend_for(device), **meeting)
        try:
            yield
        finally:
            dist.destroy_process_group()
            sys.excepthook = hook


@contextlib.contextmanager
def _on_loopback() -> Iterator[None]:
    """Have workers listen on this machine only. The environment is the one way to say so."""
    names = {"GLOO_SOCKET_IFNAME", "NCCL_SOCKET_IFNAME"} - os.environ.keys()
    if sys.platform != "win32":
        os.environ.update(dict.fromkeys(names, "lo0" if sys.platform == "darwin" else "lo"))
    try:
        yield
    finally:
        for name in names:
            os.environ.pop(name, None)
