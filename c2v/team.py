"""The workers of one run, joined by torch.distributed.

Every worker holds the whole model and applies the same summed gradients, so their weights stay
equal to the bit. Of the tables, only the rows in use cross the wire.
"""

import contextlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import torch
import torch.distributed as dist
from torch import Tensor

from c2v import processes, storage
from c2v.errors import C2VError
from c2v.optimiser import Gradients, Rows

T = TypeVar("T")


@dataclass(frozen=True)
class Team:
    rank: int = 0
    size: int = 1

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
        """The sums of every worker's gradients and numbers, in two exchanges."""
        if self.size == 1:
            return gradients, numbers
        dense, tables = gradients
        row_counts = dense.new_zeros(self.size, len(tables))
        row_counts[self.rank] = dense.new_tensor([len(rows.ids) for rows in tables])
        parts = [dense, row_counts.flatten(), dense.new_tensor(numbers)]
        dense, row_counts, totals = self.sum(torch.cat(parts)).split([len(p) for p in parts])

        # A message is each table's rows in turn, and a row is its id followed by its values.
        widths = [1 + rows.values.shape[1] for rows in tables]
        sizes = row_counts.view(self.size, -1).cpu().long() * torch.tensor(widths)
        mine = torch.cat([torch.cat([ids[:, None], v], dim=1).flatten() for ids, v in tables])
        messages = dense.new_zeros(self.size, 1 + int(sizes.sum(dim=1).max()))
        messages[self.rank, : len(mine)] = mine
        with _naming_loss():
            dist.all_gather(list(messages), messages[self.rank].clone())
        split = [m[: s.sum()].split(s.tolist()) for m, s in zip(messages, sizes, strict=True)]
        pooled = []
        for width, pieces in zip(widths, zip(*split, strict=True), strict=True):
            rows = torch.cat(pieces).view(-1, width)
            pooled.append(Rows.summed(rows[:, 0].long(), rows[:, 1:].contiguous()))
        return Gradients(dense, pooled), totals.tolist()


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
        yield Team(dist.get_rank(), dist.get_world_size())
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
            processes.start("c2v.worker", store, rank, size, stderr=subprocess.DEVNULL)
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
