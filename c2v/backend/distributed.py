"""The workers of one run, joined by torch.distributed.

Every worker holds the whole model and applies the same summed gradients, so their weights stay
equal to the bit. Of the tables, only the rows in use are sent.
"""

import contextlib
import functools
import itertools
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
import torch.distributed as dist
from torch import Tensor

from c2v.backend import processes
from c2v.backend.optimiser import Gradients, Rows
from c2v.errors import C2VError
from c2v.store import storage

T = TypeVar("T")


@dataclass(frozen=True)
class Team:
    rank: int = 0
    size: int = 1
    mailbox: Path | None = None  # a folder that all can reach, if they are on one machine
    _turns: Iterator[int] = field(default_factory=lambda: itertools.cycle((0, 1)))

    @property
    def leads(self) -> bool:
        """Only the leader writes to the run's folder."""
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
        with tempfile.TemporaryDirectory() as copy:
            for name in self.from_leader(os.listdir(folder) if self.leads else []):
                path = (folder if self.leads else Path(copy)) / name
                with path.open("rb" if self.leads else "wb") as file:
                    while chunk := self.from_leader(file.read(2**24) if self.leads else b""):
                        if lacks:
                            file.write(chunk)
            yield Path(copy) if lacks else folder

    def pool(self, gradients: Gradients, numbers: list[float]) -> tuple[Gradients, list[float]]:
        """The sums of every worker's gradients and numbers."""
        if self.size == 1:
            return gradients, numbers
        dense, tables = gradients
        row_counts = dense.new_zeros(self.size, len(tables))
        row_counts[self.rank] = dense.new_tensor([len(rows.ids) for rows in tables])
        head = torch.cat([dense.new_tensor(numbers), row_counts.flatten()])
        # A message is each table's ids and then its values, table after table.
        message = [part.flatten().to(dense.dtype) for rows in tables for part in rows]
        on_disk = self.mailbox and dense.is_cpu
        exchange = self._through_files if on_disk else self._through_network
        dense, messages = exchange(head, dense, message)

        counts = head[len(numbers) :].view(self.size, -1).long().tolist()
        widths = [rows.values.shape[1] for rows in tables]
        split = []
        for theirs, own in zip(messages, counts, strict=True):
            sizes = [n * k for n, width in zip(own, widths, strict=True) for k in (1, width)]
            split.append(theirs[: sum(sizes)].split(sizes))
        joined = [torch.cat(pieces) for pieces in zip(*split, strict=True)]
        pooled = [
            Rows.summed(ids.long(), values.view(len(ids), width))
            for ids, values, width in zip(joined[::2], joined[1::2], widths, strict=True)
        ]
        return Gradients(dense, pooled), head[: len(numbers)].tolist()

    def _through_network(
        self, head: Tensor, dense: Tensor, message: list[Tensor]
    ) -> tuple[Tensor, list[Tensor]]:
        """Sum `head` in place. Returns the sum of `dense`, and every worker's message."""
        mine, lengths = torch.cat(message), head.new_zeros(self.size, dtype=torch.int64)
        lengths[self.rank] = len(mine)
        self.sum(head)
        messages = dense.new_zeros(self.size, int(self.sum(lengths).max()))
        messages[self.rank, : len(mine)] = mine
        with _naming_loss():
            dist.all_gather(list(messages), messages[self.rank].clone())
        return self.sum(dense), list(messages)

    def _through_files(
        self, head: Tensor, dense: Tensor, message: list[Tensor]
    ) -> tuple[Tensor, list[Tensor]]:
        """The same on one machine, where the page cache is far cheaper than a socket."""
        turn = next(self._turns)  # a slower worker may still be reading the last step's files
        paths = [f"{self.mailbox}/{turn}-{rank}" for rank in range(self.size)]
        with open(paths[self.rank], "r+b" if os.path.exists(paths[self.rank]) else "wb") as file:
            for part in (dense, *message):
                file.write(part.numpy().data)
        self.sum(head)  # which also waits until all have written
        posted = [torch.from_numpy(np.memmap(path, np.float32, "c")) for path in paths]
        total = functools.reduce(torch.add, (values[: len(dense)] for values in posted))
        return total, [values[len(dense) :] for values in posted]


@contextlib.contextmanager
def _naming_loss() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        raise C2VError("Another worker ended unexpectedly. Resume the run to go on.") from error


def under_torchrun() -> bool:
    return "TORCHELASTIC_RUN_ID" in os.environ or {"RANK", "MASTER_ADDR"} <= os.environ.keys()


@contextlib.contextmanager
def join(store: Path | None = None, rank: int = -1, size: int = -1) -> Iterator[Team]:
    """Join the team that meets in the file `store`, or else the one that torchrun set up."""
    if store and sys.platform != "win32":  # workers on one machine listen on loopback only
        os.environ.setdefault("GLOO_SOCKET_IFNAME", "lo0" if sys.platform == "darwin" else "lo")
    backend = "cpu:gloo,cuda:nccl" if dist.is_nccl_available() and not store else "gloo"
    dist.init_process_group(backend, store.as_uri() if store else None, rank=rank, world_size=size)
    try:
        yield Team(dist.get_rank(), dist.get_world_size(), store and store.parent)
    finally:
        dist.destroy_process_group()


@contextlib.contextmanager
def lead_local(size: int) -> Iterator[Team]:
    """Start `size - 1` more workers on this machine, and lead them."""
    if size == 1:
        yield Team()
        return
    with tempfile.TemporaryDirectory() as folder:
        store = Path(folder) / "store"
        followers = [
            processes.start("c2v.training.workers", store, rank, size, stderr=subprocess.DEVNULL)
            for rank in range(1, size)
        ]
        try:
            if not all(processes.is_ready(follower) for follower in followers):
                raise C2VError("A worker could not start. Try again with --workers 1.")
            with join(store, 0, size) as team:
                yield team
        finally:
            for follower in followers:
                follower.kill()
                follower.wait()
