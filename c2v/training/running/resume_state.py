"""What a run resumes from: every live tensor at full precision, and how far it had come."""

import dataclasses
import json
from collections.abc import Mapping
from dataclasses import dataclass

import safetensors
import safetensors.torch
import torch
from torch import Tensor

from c2v.checkpoint import checksum_of
from c2v.store import storage
from c2v.training.running.runs import Run

_FAULTS = (OSError, KeyError, TypeError, ValueError, RuntimeError, safetensors.SafetensorError)


@dataclass
class Progress:
    tokens: int = 0
    seconds: float = 0.0
    best_loss: float | None = None


def save(run: Run, tensors: Mapping[str, Tensor], progress: Progress) -> None:
    on_cpu = {name: tensor.detach().cpu() for name, tensor in tensors.items()}
    how_far = json.dumps(dataclasses.asdict(progress))
    facts = {"progress": how_far, "sha256": checksum_of(on_cpu, how_far)}
    storage.write(run.state, safetensors.torch.save(on_cpu, facts))


@torch.no_grad()
def restore(run: Run, tensors: Mapping[str, Tensor]) -> Progress:
    """Copy the saved values into the live tensors. A new run has saved only its first weights."""
    try:
        with safetensors.safe_open(run.state, "pt") as file:
            facts = file.metadata()
            saved = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (no dict)
        checksum = checksum_of(saved, facts["progress"])
        if facts.get("sha256", checksum) != checksum:  # the first release wrote none
            raise ValueError
        for name, values in saved.items():
            tensors[name].copy_(values)
        return Progress(**json.loads(facts["progress"]))
    except _FAULTS as error:
        raise run.damaged(run.state.name) from error
