"""Setting up a run: its settings, its plan and its first weights."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from c2v import checkpoint
from c2v.backend import devices, processes
from c2v.checkpoint import Checkpoint
from c2v.errors import C2VError
from c2v.model import Context2Vec, multiplications
from c2v.readers.document import Source
from c2v.settings import INHERITED, MAX_WORDS, Combiner, Settings, Update, preset
from c2v.store import names
from c2v.training.preparing.corpus import Corpus
from c2v.training.running import cbow, memory, resume_state
from c2v.training.running.continuing import Carrier, general_share
from c2v.training.running.plan import Plan
from c2v.training.running.runs import Run
from c2v.training.running.warm_start import fill_tables, word_vectors
from c2v.training.showing import probes
from c2v.vocab import FIRST_WORD

_SECONDS_OF_WORK = 5e10  # multiply-adds: a couple of seconds, and enough to repay a worker's start
_TOKENS_A_WORKER = 500_000  # with fewer, steps are so small that sharing them costs time
_VALIDATION_SHARE = 0.01  # of the training's work
_MAX_VALIDATIONS = 40
_TOKENS_A_VALIDATION = 2_000  # at least


def settings_for(name: str, start: Checkpoint | None, changes: Mapping[str, Any]) -> Settings:
    """A preset with the user's changes. A starting model decides the settings that it must."""
    if start is None:
        if changes.get("start_share"):
            raise C2VError("start_share needs a model to start from. Name one, or leave it out.")
        return preset(name).changed(**changes)
    inherited = {key: getattr(start.settings, key) for key in INHERITED}
    for key, has in inherited.items():
        asked = changes.get(key, has)
        can_grow = key == "hidden_size" and start.settings.combine == Combiner.MLP
        if asked != has and not (can_grow and isinstance(asked, int) and asked > has):
            raise C2VError(
                f"The starting model has {key} {has}, so a run that continues it cannot have "
                f"{asked}. Leave that setting out, {'raise it, ' * can_grow}or start from nothing."
            )
    defaults = {
        "start_share": 0.5,
        "optimiser": Update.ADAM.value,  # on a trained model and a short text, Muon only costs time
        "learning_rate": 8e-4,
        "table_rate": max(start.settings.table_rate, preset(name).table_rate),
        # These win back what the mix costs. The text's own words are seldom drawn as noise.
        "shared_negatives": 4096,
        "epochs": 2,
        "max_tokens": preset(name).max_tokens,
        "max_vocab": min(len(start.vocab.ids) + preset(name).max_vocab, MAX_WORDS),
    }
    return preset(name).changed(**inherited | defaults).changed(**changes)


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
    memory.check(corpus.vocab, settings, device, taught=bool(teacher))
    total = settings.tokens_to_train(corpus.epoch_tokens)
    work = total * multiplications(settings)
    useful_workers = int(min(work / _SECONDS_OF_WORK, total / _TOKENS_A_WORKER))
    plan = Plan(
        settings,
        total,
        workers or max(1, min(processes.cores(), useful_workers)),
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
        ranking=start and start[1].ranking,
        fitted=start[1].fitted if start else {},
        general=general_share(start[1]) if start and start[1].vocab.is_english else None,
    )
    with names.new_folder(names.runs_folder(), name) as folder:
        run = Run(folder)
        corpus.copy_to(run.corpus)
        probes.save(run, probes.own(corpus))
        _save_first_weights(run, corpus, settings, start[1] if start else None, warm_start)
        run.write_plan(plan)
    return Run(names.runs_folder() / name)


def listing(sources: Sequence[Source]) -> list[dict[str, Any]]:
    """What a model's origin says of its text."""
    return [{"file": source.path.name, "weight": source.weight} for source in sources]


def without_path(model: str) -> str:
    """A checkpoint travels, and pages show its origin, so it names no folder of this machine."""
    return Path(model).name if os.path.isdir(model) else model


def _save_first_weights(
    run: Run, corpus: Corpus, settings: Settings, start: Checkpoint | None, warm_start: str | None
) -> None:
    net = Context2Vec(len(corpus.vocab), settings).cold_start(settings.seed)
    vectors = word_vectors(warm_start, corpus.vocab) if warm_start else None
    tensors = net.state_dict()
    if start:
        carrier = Carrier(start, corpus, vectors)
        tensors = carrier.state(tensors, settings)
        if (start.folder / checkpoint.BASELINE).exists():
            old = checkpoint.load_baseline(start.folder, start.vocab)
            inputs, outputs = cbow.cold_start(corpus, settings)
            inputs = carrier.table(inputs, torch.from_numpy(old[0].floats()))
            outputs = carrier.table(outputs, torch.from_numpy(old[1].floats()))
            checkpoint.save_baseline(run.folder, inputs, outputs, corpus.vocab)
    elif vectors is not None:
        fill_tables(net, vectors)
    resume_state.save(run, tensors, resume_state.Progress())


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
