"""How much sooner `base` reaches Adam's held-out loss with Muon, from a cold start.

The rates fall to 0 at a run's end, so each is a whole run. A CPU with bf16 runs both precisions.

Usage: python -m benchmarks.optimisers CORPUS_FOLDER/simplewiki.txt.xz
"""

import dataclasses
import os
import sys
import tempfile
from pathlib import Path

from benchmarks import report
from c2v import checkpoint
from c2v.backend import devices, processes
from c2v.readers.document import Source
from c2v.settings import Settings, preset
from c2v.training.preparing.corpus import prepare
from c2v.training.running import planning
from c2v.training.running.execution import execute

MUON = preset("base").changed(max_vocab=30_000, max_tokens=2_600_000)
ADAM = MUON.changed(optimiser="adam", learning_rate=3e-3, table_rate=0.1, max_tokens=5_000_000)


def train(path: Path, settings: Settings, bf16: bool) -> tuple[float, float]:
    """A run's held-out loss, and its seconds."""
    sources = [Source(path)]
    name = f"{settings.optimiser}-{bf16}"
    run = planning.create(name, sources, prepare(sources, settings), settings, device="cpu")
    run.write_plan(dataclasses.replace(run.plan(), bf16=bf16))
    with run.claimed():
        execute(run)
    return checkpoint.read_config(run.model)["origin"]["validation_loss"], run.status().seconds


def compare(path: Path, bf16: bool) -> None:
    print("In bf16:" if bf16 else "In fp32:")
    adam_loss, adam_seconds = train(path, ADAM, bf16)
    loss, seconds = train(path, MUON, bf16)
    report.figure("Adam, s", adam_seconds)
    report.figure("Muon, s", seconds)
    report.figure("Muon's held-out loss", loss, at_most=round(adam_loss, 3))
    report.figure("times sooner", adam_seconds / seconds, at_least=1.5)


if __name__ == "__main__":
    processes.reuse_memory()
    with tempfile.TemporaryDirectory() as home:
        os.environ["C2V_HOME"] = home
        for bf16 in {False, devices.has_bf16()}:
            compare(Path(sys.argv[1]), bf16)
    report.finish()
