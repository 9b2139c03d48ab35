"""Setting up a run: its settings, its plan and its first weights."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from c2v.backend import devices, processes
from c2v.backend.optimiser import row_squares_after
from c2v.checkpoint import Checkpoint
from c2v.errors import C2VError
from c2v.model import Context2Vec, multiplications
from c2v.settings import INHERITED, Noise, Settings, preset
from c2v.store import names
from c2v.training import pretrained, probes, resume_state
from c2v.training.corpus import Corpus
from c2v.training.plan import Plan
from c2v.training.preparation import Source
from c2v.training.runs import Run
from c2v.vocab import FIRST_WORD

CONTINUED_RATE = 1e-3  # gentle enough to keep what the starting model knows
_SECONDS_OF_WORK = 5e10  # multiply-adds: a couple of seconds, and enough to repay a worker's start
_VALIDATION_SHARE = 0.01  # of the training's work
_MAX_VALIDATIONS = 40
_TOKENS_A_VALIDATION = 2_000  # at least
_BYTES_A_NUMBER = 16  # four each for a number, its gradient, and about two copies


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
    device: str = "auto",
    teacher: str | None = None,
) -> Run:
    """Make a run that is ready to train. If anything fails, nothing of it is left."""
    total = settings.tokens_to_train(corpus.epoch_tokens)
    work = total * multiplications(settings)
    plan = Plan(
        settings,
        total,
        workers or max(1, min(processes.cores(), int(work / _SECONDS_OF_WORK))),
        validations(corpus, settings, min_validations),
        frequency_loss(corpus),
        origin={
            "text": listing(sources),
            "text_tokens": corpus.tokens,
            "held_out_tokens": corpus.held_out_tokens,
            "excluded_sentences": corpus.excluded,
            "warm_start": warm_start and without_path(warm_start),
            "teacher": teacher and without_path(teacher),
            "continues": start and start[0],
            "before": start and start[1].origin,
        },
        device=device,
        teacher=teacher,
        corpus_checksum=corpus.checksum,
        text_fingerprint=corpus.fingerprint,
        bf16=devices.has_fast_bf16(),
    )
    with names.new_folder(names.runs_folder(), name) as folder:
        run = Run(folder)
        corpus.copy_to(run.corpus)
        probes.save(run, probes.own(corpus))
        tensors = _first_state(corpus, settings, start[1] if start else None, warm_start)
        resume_state.save(run, tensors, resume_state.Progress())
        run.write_plan(plan)
    return Run(names.runs_folder() / name)


def listing(sources: Sequence[Source]) -> list[dict[str, Any]]:
    """What a model's origin says of its text."""
    return [{"file": source.path.name, "weight": source.weight} for source in sources]


def without_path(model: str) -> str:
    """A checkpoint travels, and pages show its origin, so it names no folder of this machine."""
    return Path(model).name if os.path.isdir(model) else model


def _first_state(
    corpus: Corpus, settings: Settings, start: Checkpoint | None, warm_start: str | None
) -> dict[str, Tensor]:
    net = new_net(corpus, settings).cold_start(settings.seed)
    if warm_start:
        pretrained.warm_start(net, pretrained.word_vectors(warm_start, corpus.vocab))
    tensors = net.state_dict()
    if start:
        for name, old in start.net.state_dict().items():
            tensors[name][: len(old)] = old  # new words' rows come last, and stay as they are
        counts = np.pad(start.vocab.counts, (0, len(corpus.vocab) - len(start.vocab)))
        tensors["optimiser.row_squares"] = row_squares_after(torch.from_numpy(counts))
    return tensors


def new_net(corpus: Corpus, settings: Settings) -> Context2Vec:
    """A network without starting values. One that would not fit in memory is refused."""
    with torch.device("meta"):
        weights = sum(p.numel() for p in Context2Vec(len(corpus.vocab), settings).parameters())
    per_slot = settings.negatives * settings.target_size
    noise = settings.shared_negatives if settings.noise == Noise.SHARED else per_slot
    gates = 2 * 4 * settings.layers * settings.hidden_size  # four in each layer, on both sides
    numbers = weights + settings.batch_tokens * (noise + gates)
    way_out = "Lower the widths, the vocabulary or the batch."
    devices.check_memory(_BYTES_A_NUMBER * numbers, way_out)
    return Context2Vec(len(corpus.vocab), settings)


def validations(corpus: Corpus, settings: Settings, at_least: int) -> int:
    """How often a run validates: as often as costs 1% of the training, or a couple of seconds."""
    total = settings.tokens_to_train(corpus.epoch_tokens)
    slot = multiplications(settings)
    one = corpus.held_out_tokens * (slot + len(corpus.vocab) * settings.target_size)
    training = total * 3 * slot  # a step costs three times a forward pass
    budget = max(_VALIDATION_SHARE * training, _SECONDS_OF_WORK)
    return max(at_least, int(min(budget / one, total / _TOKENS_A_VALIDATION, _MAX_VALIDATIONS)))


def frequency_loss(corpus: Corpus) -> float:
    """The held-out loss of guessing each word by its frequency alone."""
    ids = np.concatenate([group.ravel() for group in corpus.held_out.values()])
    counts = corpus.vocab.counts
    known = counts[ids[ids >= FIRST_WORD]]
    return float(-np.log(known / counts.sum()).sum() / max(len(known), 1))
