"""The training loop: steps, with validations at fixed places, and the leader's record of both."""

import contextlib
import signal
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import torch

from c2v import checkpoint
from c2v.backend import devices
from c2v.backend.distributed import Team
from c2v.model import Context2Vec
from c2v.trainer import Diverged, Trainer
from c2v.training import resume_state as state
from c2v.training.preparation import Corpus
from c2v.training.runs import Plan, Run, Status

REPORT_SECONDS = 0.5
SAVE_SECONDS = 60.0

OnProgress = Callable[[Status], object]


@dataclass(frozen=True)
class Orders:
    """What the leader tells the other workers."""

    plan: Plan
    corpus: Path
    device: str


class Recorder:
    """Keeps a run's folder up to date with its trainer."""

    def __init__(self, run: Run, trainer: Trainer, on_progress: OnProgress) -> None:
        self.run, self.trainer, self.on_progress = run, trainer, on_progress
        self.progress = state.restore(run, trainer.state())
        trainer.tokens = self.progress.tokens
        run.rewind_metrics(trainer.tokens)
        self.loss = self.slots = 0.0  # summed since the last point of the curve
        self.start_clock()

    def start_clock(self) -> None:
        now = time.monotonic()
        self.reported = self.plotted = self.saved = now
        self.started = now - self.progress.seconds

    def after_step(self, loss: float, slots: float) -> None:
        self.loss, self.slots = self.loss + loss, self.slots + slots
        now = time.monotonic()
        if now - self.reported > REPORT_SECONDS:
            self.report()
            if now - self.plotted > (now - self.started) / 100:  # a long run plots less often
                self._plot_training_loss()
        if now - self.saved > SAVE_SECONDS:
            self.save_state()

    def after_validation(self, loss: float) -> None:
        self._plot_training_loss()
        self._plot(validation_loss=loss)
        if self.progress.best_loss is None or loss < self.progress.best_loss:
            self.progress.best_loss = loss
            self.save_model(loss)
        self.save_state()

    def report(self) -> None:
        self.reported = time.monotonic()
        seconds = self.reported - self.started
        self.on_progress(self.run.report(tokens=self.trainer.tokens, seconds=seconds))

    def save_state(self) -> None:
        tensors = self.trainer.state()
        if not all(tensor.sum().isfinite() for tensor in tensors.values()):
            raise Diverged
        self.saved = time.monotonic()
        self.progress.tokens, self.progress.seconds = self.trainer.tokens, self.saved - self.started
        state.save(self.run, tensors, self.progress)

    def save_model(self, loss: float | None) -> None:
        trainer = self.trainer
        origin = self.run.plan().origin | {"tokens": trainer.tokens, "validation_loss": loss}
        checkpoint.save(self.run.model, trainer.net, trainer.corpus.vocab, trainer.settings, origin)

    def _plot_training_loss(self) -> None:
        if self.slots:
            self._plot(training_loss=self.loss / self.slots)
        self.loss, self.slots, self.plotted = 0.0, 0.0, time.monotonic()

    def _plot(self, **loss: float) -> None:
        seconds = round(time.monotonic() - self.started, 2)
        self.run.add_metric(tokens=self.trainer.tokens, seconds=seconds, **loss)


def lead(run: Run, team: Team, device: str, on_progress: OnProgress) -> bool:
    """Train a run from its saved state. False if it was stopped before its end."""
    orders = team.from_leader(Orders(run.plan(), run.corpus, device))
    with _trainer(orders, team) as trainer:
        recorder = Recorder(run, trainer, on_progress)
        _train(trainer, orders.plan, recorder)
        recorder.report()
        finished = trainer.tokens >= trainer.total_tokens
        if not finished:
            recorder.save_state()
            if recorder.progress.best_loss is None:  # so that even a short run can be tried
                recorder.save_model(None)
        return finished


def follow(team: Team) -> None:
    """Work for the leader. It sends None if it could not set the run up."""
    orders: Orders | None = team.from_leader(None)
    if orders:
        with _trainer(orders, team) as trainer, contextlib.suppress(Diverged):
            _train(trainer, orders.plan, None)


@contextlib.contextmanager
def _trainer(orders: Orders, team: Team) -> Iterator[Trainer]:
    with devices.one_fast_thread(), team.shared(orders.corpus) as folder:
        corpus, settings = Corpus(folder), orders.plan.settings
        net = Context2Vec(len(corpus.vocab), settings).to(devices.choose(orders.device))
        yield Trainer(net, corpus, settings, team)


def _train(trainer: Trainer, plan: Plan, recorder: Recorder | None) -> None:
    trainer.tokens = trainer.team.from_leader(trainer.tokens)
    with torch.no_grad():
        for tensor in trainer.state().values():
            trainer.team.copy_from_leader(tensor)
    if recorder:
        recorder.start_clock()

    def validations_due() -> int:
        return min(plan.validations, trainer.tokens * plan.validations // trainer.total_tokens)

    done = validations_due()
    with _interruption() as interrupted:
        for batch in trainer.batches():
            wish = interrupted.is_set() or bool(recorder and recorder.run.asked_to_stop())
            loss, slots, stop = trainer.step(batch, wish)
            if validations_due() > done:
                done, validation_loss = validations_due(), trainer.validate()
                if recorder:
                    recorder.after_validation(validation_loss)
            if recorder:  # after the validation, or a state saved here could resume past one
                recorder.after_step(loss, slots)
            if stop:
                return


@contextlib.contextmanager
def _interruption() -> Iterator[threading.Event]:
    """Turn Ctrl-C and a polite kill into an event, so that all workers stop between two steps."""
    event = threading.Event()
    in_main = threading.current_thread() is threading.main_thread()
    signals = (signal.SIGINT, signal.SIGTERM) if in_main else ()
    before = {number: signal.signal(number, lambda *_: event.set()) for number in signals}
    try:
        yield event
    finally:
        for number, handler in before.items():
            signal.signal(number, handler or signal.SIG_DFL)
