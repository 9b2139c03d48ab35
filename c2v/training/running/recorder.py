"""The leader's record of a run: its status, curves and timeline, its state and its best model."""

import time
from collections.abc import Callable

import torch

from c2v import checkpoint
from c2v.inference.codec import TextCodec
from c2v.settings import Keep
from c2v.trainer import Diverged, Trainer
from c2v.training.running import resume_state
from c2v.training.running.runs import Run, Status
from c2v.training.showing import probes, timeline

REPORT_SECONDS = 0.5
SAVE_SECONDS = 60.0
_PLOT_SHARE = 0.01  # of the time so far, between two points: a long run plots less often

OnStatus = Callable[[Status], object]


class Recorder:
    """Keeps a run's folder up to date with its trainer."""

    def __init__(self, run: Run, trainer: Trainer, on_progress: OnStatus) -> None:
        self.run = run
        self.trainer = trainer
        self.on_progress = on_progress
        self.progress = resume_state.restore(run, trainer.state())
        trainer.tokens = self.progress.tokens
        if trainer.tokens:
            run.rewind_metrics(trainer.tokens)
            timeline.rewind(run, trainer.tokens)
        else:
            run.rewind_metrics(-1)  # a continued run validates at token 0, and will again
            self._answer_probes()
        self.loss = self.slots = 0.0  # summed since the last point of the curve
        self.start_clock()

    def start_clock(self) -> None:
        now = time.monotonic()
        self.reported = self.plotted = self.saved = now
        self.started = now - self.progress.seconds

    def after_step(self, loss: float, slots: float) -> None:
        self.loss += loss
        self.slots += slots
        now = time.monotonic()
        if now - self.reported > REPORT_SECONDS:
            self.report()
            if now - self.plotted > (now - self.started) * _PLOT_SHARE:
                self._plot_training_loss()
        if now - self.saved > SAVE_SECONDS:
            self.save_state()

    def after_validation(self, loss: float) -> None:
        self._plot_training_loss()
        self._plot(validation_loss=loss)
        self._answer_probes()  # before the state, or a kill could lose a moment
        is_best = self.progress.best_loss is None or loss < self.progress.best_loss
        if is_best or self.trainer.settings.keep == Keep.LAST:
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
        self.progress.tokens = self.trainer.tokens
        self.progress.seconds = self.saved - self.started
        resume_state.save(self.run, tensors, self.progress)

    def save_model(self, loss: float | None) -> None:
        trainer = self.trainer
        plan = self.run.plan()
        origin = plan.origin | {"tokens": trainer.tokens, "validation_loss": loss}
        parts = (trainer.net, trainer.corpus.vocab, trainer.settings, origin)
        with trainer.mixed():
            checkpoint.save(self.run.model, *parts, ranking=plan.ranking, fitted=plan.fitted)

    @torch.no_grad()
    def _answer_probes(self) -> None:
        trainer = self.trainer
        codec = TextCodec(trainer.corpus.vocab)
        net = trainer.net.eval()  # without dropout, which would draw random numbers
        answers = {}
        with trainer.mixed():
            for probe in probes.of(self.run):
                ids = torch.tensor([codec.vocab.encode(probe.words)], device=trainer.device)
                scores = net.target.weight @ net(ids)[0, probe.place] + trainer.prior  # (words,)
                answers[probe.text] = timeline.from_scores(probe, scores.cpu().numpy(), codec)
        net.train()
        timeline.record(self.run, timeline.Moment(trainer.tokens, answers))

    def _plot_training_loss(self) -> None:
        if self.slots:
            self._plot(training_loss=self.loss / self.slots)
        self.loss = self.slots = 0.0
        self.plotted = time.monotonic()

    def _plot(self, **loss: float) -> None:
        seconds = round(time.monotonic() - self.started, 2)
        self.run.add_metric(tokens=self.trainer.tokens, seconds=seconds, **loss)
