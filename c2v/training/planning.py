"""Setting up a run: its settings, its first weights, and what to expect of it."""

import os
import shutil
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from c2v.backend import devices, processes
from c2v.backend.distributed import Team
from c2v.backend.optimiser import row_squares_after
from c2v.checkpoint import Checkpoint
from c2v.errors import C2VError
from c2v.model import Context2Vec, multiplications
from c2v.settings import INHERITED, Settings, preset
from c2v.store import names
from c2v.trainer import Trainer
from c2v.training import pretrained as warmstart
from c2v.training import resume_state as state
from c2v.training.preparation import Corpus, Source
from c2v.training.runs import Plan, Run
from c2v.vocab import FIRST_WORD

CONTINUED_RATE = 1e-3  # gentle enough to keep what the starting model knows
_WORK_FOR_A_WORKER = 5e10  # multiply-adds; a smaller share does not repay a process's start


def settings_for(name: str, start: Checkpoint | None, changes: Mapping[str, Any]) -> Settings:
    """A preset with the user's changes. A starting model decides the settings that it must."""
    if start is None:
        return preset(name).changed(**changes)
    inherited = {key: getattr(start.settings, key) for key in INHERITED}
    for key, value in inherited.items():
        if changes.get(key, value) != value:
            raise C2VError(
                f"The starting model has {key} {value}, so a run that continues it cannot have "
                f"{changes[key]}. Leave that setting out, or start from nothing."
            )
    gentle = {"learning_rate": CONTINUED_RATE, "table_rate": start.settings.table_rate}
    return preset(name).changed(**inherited | gentle | dict(changes))


def create(
    name: str,
    sources: Sequence[Source],
    corpus: Corpus,
    settings: Settings,
    *,
    start: tuple[str, Checkpoint] | None = None,
    warm_start: str | None = None,
    workers: int | None = None,
    min_validations: int = 2,
) -> Run:
    """A run that is ready to train. If anything fails, nothing of it is left."""
    total = settings.tokens_to_train(corpus.epoch_tokens)
    work = total * multiplications(settings)
    plan = Plan(
        settings,
        total,
        workers or max(1, min(processes.cores(), int(work / _WORK_FOR_A_WORKER))),
        max(min_validations, _validations(corpus, settings, total)),
        frequency_loss(corpus),
        origin={
            "text": [{"file": source.path.name, "weight": source.weight} for source in sources],
            "text_tokens": corpus.tokens,
            "excluded_sentences": corpus.excluded,
            "warm_start": warm_start and _without_path(warm_start),
            "continues": start and start[0],
            "before": start and start[1].origin,
        },
    )
    with names.new_folder(names.runs_folder(), name) as folder:
        run = Run(folder)
        shutil.copytree(corpus.folder, run.corpus, copy_function=_link_or_copy)
        tensors = _first_state(corpus, settings, start[1] if start else None, warm_start)
        state.save(run, tensors, state.Progress())
        run.write_plan(plan)
    return Run(names.runs_folder() / name)


def _without_path(model: str) -> str:
    """A checkpoint travels, and pages show its origin, so it names no folder of this machine."""
    return Path(model).name if os.path.isdir(model) else model


def _link_or_copy(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copyfile(source, target)


def _first_state(
    corpus: Corpus, settings: Settings, start: Checkpoint | None, warm_start: str | None
) -> dict[str, Tensor]:
    net = _new_net(corpus, settings).cold_start(settings.seed)
    if warm_start:
        warmstart.warm_start(net, warmstart.word_vectors(warm_start, corpus.vocab))
    tensors = net.state_dict()
    if start:
        for name, old in start.net.state_dict().items():
            tensors[name][: len(old)] = old  # new words' rows come last, and stay as they are
        counts = np.pad(start.vocab.counts, (0, len(corpus.vocab) - len(start.vocab)))
        tensors["optimiser.row_squares"] = row_squares_after(torch.from_numpy(counts))
    return tensors


def _new_net(corpus: Corpus, settings: Settings) -> Context2Vec:
    with torch.device("meta"):
        size = sum(p.numel() for p in Context2Vec(len(corpus.vocab), settings).parameters())
    per_slot = settings.negatives * settings.target_size
    noise = settings.shared_negatives if settings.noise == "shared" else per_slot
    step = settings.batch_tokens * (noise + 8 * settings.layers * settings.hidden_size)
    # Four bytes each for a number, its gradient, and about two copies.
    devices.check_memory(16 * (size + step), "Lower the widths, the vocabulary or the batch.")
    return Context2Vec(len(corpus.vocab), settings)


def _validations(corpus: Corpus, settings: Settings, total: int) -> int:
    """As many as cost 1% of the training, or a couple of seconds, up to 40."""
    slot = multiplications(settings)
    held_out = sum(group.size for group in corpus.held_out.values())
    one = max(held_out, 1) * (slot + len(corpus.vocab) * settings.target_size)
    budget = max(0.01 * total * 3 * slot, 5e10)  # a step costs three times a forward pass
    return int(min(budget / one, total / 2_000, 40))


def frequency_loss(corpus: Corpus) -> float:
    ids = np.concatenate([group.ravel() for group in corpus.held_out.values()])
    counts = corpus.vocab.counts
    known = counts[ids[ids >= FIRST_WORD]]
    return float(-np.log(known / counts.sum()).sum() / max(len(known), 1))


def expected_seconds(corpus: Corpus, settings: Settings) -> float:
    """The time that one worker would take, from a few trial steps on this machine."""
    net = _new_net(corpus, settings).cold_start(0)
    trainer = Trainer(net, corpus, settings.changed(learning_rate=0, table_rate=0), Team())
    timed = [(time.monotonic(), 0)]
    for batch in trainer.batches():
        trainer.step(batch)
        timed.append((time.monotonic(), trainer.tokens))
        if timed[-1][0] - timed[0][0] > 0.6:
            break
    seconds, tokens = np.subtract(timed[-1], timed[len(timed) // 2 - 1])  # the first steps are slow
    return float(seconds / max(tokens, 1) * trainer.total_tokens)
