"""What a run resumes from: every live tensor at full precision, and how far it had come."""

import dataclasses
import json
from collections.abc import Mapping
from dataclasses import dataclass

import safetensors
import safetensors.torch
import torch
from torch import Tensor

from c2v.store import storage
from c2v.training.runs import Run


@dataclass
class Progress:
    tokens: int = 0
    seconds: float = 0.0
    best_loss: float | None = None


def save(run: Run, tensors: Mapping[str, Tensor], progress: Progress) -> None:
    facts = {"progress": json.dumps(dataclasses.asdict(progress))}
    on_cpu = {name: tensor.detach().cpu() for name, tensor in tensors.items()}
    storage.write(run.state, safetensors.torch.save(on_cpu, facts))


@torch.no_grad()
def restore(run: Run, tensors: Mapping[str, Tensor]) -> Progress:
    """Copy the saved values into the live tensors. A new run has saved only its first weights."""
    try:
        with safetensors.safe_open(run.state, "pt") as file:
            for name in file.keys():  # noqa: SIM118 (not a dict)
                tensors[name].copy_(file.get_tensor(name))
            return Progress(**json.loads(file.metadata()["progress"]))
    except (
        OSError,
        KeyError,
        TypeError,
        ValueError,
        RuntimeError,
        safetensors.SafetensorError,
    ) as e:
        raise run.damaged(run.state.name) from e
