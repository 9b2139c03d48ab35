"""What each worker of a run does: steps, with validations at fixed places.

The leader also keeps the run's record. Run as a module, this is a follower on the leader's machine.
"""

import contextlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import torch

from c2v import catalogue
from c2v.backend import devices, distributed, processes
from c2v.backend.distributed import WorkerGroup, WorkerLost
from c2v.model import Context2Vec
from c2v.store import storage
from c2v.trainer import Diverged, Trainer
from c2v.training.preparing.corpus import Corpus
from c2v.training.running.plan import Plan
from c2v.training.running.recorder import OnStatus, Recorder
from c2v.training.running.runs import Run
from c2v.training.running.teacher import MaskedModel


@dataclass(frozen=True)
class Assignment:
    """What the leader tells the other workers."""

    run: Run
    plan: Plan


def lead(run: Run, group: WorkerGroup, on_progress: OnStatus) -> bool:
    """Train a run from its saved state. False if it was stopped before its end."""
    assignment = group.from_leader(Assignment(run, run.plan()))
    with _trainer(assignment, group) as trainer:
        recorder = Recorder(run, trainer, on_progress)
        _train(trainer, assignment.plan, recorder)
        recorder.report()
        finished = trainer.tokens >= trainer.total_tokens
        if not finished:
            recorder.save_state()
            if recorder.progress.best_loss is None:  # so that even a short run can be tried
                recorder.save_model(None)
        return finished


def follow(group: WorkerGroup) -> None:
    """Work for the leader. It sends None if it could not set the run up."""
    assignment: Assignment | None = group.from_leader(None)
    if assignment is None:
        return
    try:
        with _trainer(assignment, group) as trainer:
            _train(trainer, assignment.plan, None)
    except Diverged:
        pass  # the leader has seen the same, and reports it
    except WorkerLost:
        raise
    except Exception as error:
        assignment.run.log_error(f"Worker {group.rank} failed.")
        raise SystemExit(f"c2v: Worker {group.rank} failed: {error}") from error


@contextlib.contextmanager
def _trainer(assignment: Assignment, group: WorkerGroup) -> Iterator[Trainer]:
    settings, teacher_name = assignment.plan.settings, assignment.plan.teacher
    with (
        devices.one_fast_thread(),
        devices.current(group.device),
        group.shared(assignment.run.corpus) as folder,
    ):
        corpus = Corpus(folder)
        net = Context2Vec(len(corpus.vocab), settings).to(group.device)
        teacher = None
        if teacher_name:
            teacher = MaskedModel(teacher_name, corpus.vocab, settings, group.device)
        yield Trainer(net, corpus, settings, group, teacher, bool(assignment.plan.bf16))


def _train(trainer: Trainer, plan: Plan, recorder: Recorder | None) -> None:
    _catch_up(trainer)
    _rebuild_damaged_model(trainer, recorder)
    if recorder:
        recorder.start_clock()

    def validate() -> None:
        loss = trainer.validate()
        if recorder:
            recorder.after_validation(loss)

    def validations_due() -> int:
        return min(plan.validations, trainer.tokens * plan.validations // trainer.total_tokens)

    with processes.interruption() as interrupted:
        if trainer.tokens == 0 and plan.origin.get("continues"):  # the curve starts at that model
            validate()
        done = validations_due()
        for batch in trainer.batches():
            wants_to_stop = interrupted.is_set() or bool(recorder and recorder.run.asked_to_stop())
            loss, slots, stop = trainer.step(batch, wants_to_stop)
            if validations_due() > done:
                done = validations_due()
                validate()
            if recorder:  # after the validation, or a state saved here could resume past one
                recorder.after_step(loss, slots)
            if stop:
                break
    if recorder and interrupted.is_set():  # if that was during the last step, the baseline heeds it
        recorder.run.ask_to_stop()


@torch.no_grad()
def _catch_up(trainer: Trainer) -> None:
    """Give every worker the state that the leader has read from the run."""
    trainer.tokens = trainer.group.from_leader(trainer.tokens)
    for tensor in trainer.state().values():
        trainer.group.copy_from_leader(tensor)


def _rebuild_damaged_model(trainer: Trainer, recorder: Recorder | None) -> None:
    """Write `model/` again from the saved state, whose weights then count as the best so far."""
    has_saved = recorder is not None and recorder.progress.best_loss is not None
    is_damaged = recorder and has_saved and catalogue.problem(recorder.run.model)
    if not trainer.group.from_leader(bool(is_damaged)):
        return
    loss = trainer.validate()
    if recorder:
        recorder.progress.best_loss = loss
        recorder.save_state()
        recorder.save_model(loss)


def _follow_locally(folder: str, rank: str, size: str, device: str) -> None:
    processes.reuse_memory()
    processes.say_ready()
    try:
        with distributed.join_locally(Path(folder), int(rank), int(size), device) as group:
            follow(group)
    except WorkerLost:  # if the leader was killed, nobody else will tidy up
        storage.sweep(Path(folder).parent)


if __name__ == "__main__":
    _follow_locally(*sys.argv[1:])
