"""A training run's folder, which is all that a job and the pages that watch it share.

    run.json           the plan: settings, and where the text and the first weights came from
    status.json        how far it has come
    metrics.jsonl      a line for each point of the loss curves
    corpus/            the tokenised text, so that resuming needs none of the original files
    state.safetensors  the weights, the optimiser and any starting weights, to resume from
    baseline.safetensors  what the baseline starts from, in a run that continues a model
    model/             the checkpoint that is kept
    errors.log         the traceback of each unexpected error, if there was one
    *.damaged          a damaged file as it was found, which the run has gone on without

The Train page's own files (probes, the timeline, an experiment) stand beside these.

Whoever trains a run holds its lock. The system frees a lock when its process dies, so a run that
claims to be under way with a free lock was killed.
"""

import contextlib
import dataclasses
import json
import logging
import math
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout

from c2v.errors import C2VError, quoted
from c2v.store import names, scratch, storage
from c2v.store.records import FAULTS, typed
from c2v.training.preparing import corpus
from c2v.training.running.plan import Plan

T = TypeVar("T")

_LOSSES = {"training_loss", "validation_loss"}
_BALLAST_BYTES = 2**16
_log = logging.getLogger(__name__)


class State(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    STOPPED = "stopped"
    FINISHED = "finished"
    FAILED = "failed"
    INTERRUPTED = "interrupted"  # its process was killed


ACTIVE = (State.QUEUED, State.RUNNING)


@dataclass(frozen=True)
class Status:
    state: State = State.STOPPED
    message: str = ""
    tokens: int = 0
    seconds: float = 0.0
    queued_at: float = 0.0
    diverged: bool = False
    device: str = ""  # the one in use, in words
    baseline: float | None = None  # the share that is done, while its training is unfinished
    general: float | None = None  # the finished model's share, to set beside the plan's

    @property
    def tokens_per_second(self) -> float:
        return self.tokens / self.seconds if self.seconds else 0.0


class Run:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.name = folder.name
        self.corpus = folder / "corpus"
        self.model = folder / "model"
        self.state = folder / "state.safetensors"
        self.error_log = folder / "errors.log"
        self._metrics = folder / "metrics.jsonl"
        self._stop = folder / "stop"
        self._ballast = folder / "ballast"  # room that is kept for saying that the disk is full

    @classmethod
    def named(cls, name: str) -> "Run":
        for run in all_runs():
            if names.same(run.name, name):
                return run
        known = ", ".join(run.name for run in all_runs()) or "none yet"
        raise C2VError(f"There is no run called {quoted(name)}. Your runs: {known}.")

    def stamp(self) -> int | None:
        """When the run was planned, which tells it from a later one of its name. None if gone."""
        for part in (self.folder / "run.json", self.corpus):  # the second, if the first is lost
            with contextlib.suppress(FileNotFoundError, NotADirectoryError):
                return part.stat().st_mtime_ns
        return None

    def plan(self) -> Plan:
        try:
            plan = Plan.of(storage.read_json(self.folder / "run.json"))
        except (OSError, *FAULTS) as error:
            raise self.damaged("run.json") from error
        if plan is None:
            raise C2VError(f"The run {quoted(self.name)} is from a newer c2v. Upgrade to open it.")
        return plan

    def damaged(self, part: str) -> C2VError:
        way_out = "Restore it from a copy, or start a new run"
        if self.model.exists():
            way_out += f", which can continue this one's model: --start-from {quoted(self.name)}"
        return C2VError(f"{part} in the run {quoted(self.name)} is missing or damaged. {way_out}.")

    def set_aside(self, name: str) -> None:
        """Keep a copy of a damaged file that the run can do without, for `notes` to name."""
        copy = self.folder / f"{name}.damaged"
        if not copy.exists():
            with contextlib.suppress(OSError):
                shutil.copyfile(self.folder / name, copy)

    def notes(self) -> list[str]:
        """A sentence for each file that has been set aside."""
        return [
            f"{copy.stem} in the run {quoted(self.name)} was damaged, and what could not be read "
            f"is left out. The run's folder keeps it as {copy.name}."
            for copy in sorted(self.folder.glob("*.damaged"))
        ]

    def records(self, name: str, parse: Callable[[Any], T]) -> list[T]:
        """What `parse` makes of each line of JSON in a log. A damaged line costs only itself."""
        try:
            lines = storage.read(self.folder / name).splitlines(keepends=True)
        except FileNotFoundError:
            return []
        found = []
        for line in lines:
            try:
                found.append(parse(json.loads(line)))
            except FAULTS:
                if line.endswith(b"\n") or not self.is_locked():  # or it is still being written
                    self.set_aside(name)
        return found

    def log_error(self, message: str) -> None:
        """Keep the traceback of the exception that is being handled."""
        try:
            handler = logging.FileHandler(self.error_log, encoding="utf-8")
        except OSError:  # as for a worker on another machine, whose own log must do
            _log.exception(message)
            return
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        _log.addHandler(handler)
        try:
            _log.exception(message)
        finally:
            _log.removeHandler(handler)
            handler.close()

    def write_plan(self, plan: Plan) -> None:
        storage.write_json(self.folder / "run.json", plan.facts())

    def status(self) -> Status:
        if self._written_status().state in ACTIVE and not self.is_locked():
            status = self._written_status()  # again: it may have ended just before the lock's test
            if status.state in ACTIVE:
                message = "Its process was killed. Resume to go on from its last saved state."
                return dataclasses.replace(status, state=State.INTERRUPTED, message=message)
        return self._written_status()

    def _written_status(self) -> Status:
        try:
            facts = storage.read_json(self.folder / "status.json")
            return typed(Status(**facts | {"state": State(facts["state"])}))
        except OSError:
            return Status()
        except FAULTS:
            self.set_aside("status.json")
            return Status()

    def report(self, **changes: Any) -> Status:
        status = dataclasses.replace(self._written_status(), **changes)
        if status.state == State.FAILED:
            self._ballast.unlink(missing_ok=True)
        storage.write_json(self.folder / "status.json", dataclasses.asdict(status))
        return status

    def metrics(self) -> list[dict[str, float]]:
        return self.records(self._metrics.name, _point)

    def curve(self, loss: str = "validation_loss") -> dict[int, float]:
        """The held-out loss, or the training loss, by the tokens read."""
        return {int(point["tokens"]): point[loss] for point in self.metrics() if loss in point}

    def add_metric(self, **point: float) -> None:
        with self._metrics.open("a") as file:
            file.write(json.dumps(point) + "\n")

    def rewind_metrics(self, tokens: int) -> None:
        kept = (point for point in self.metrics() if point["tokens"] <= tokens)
        storage.write(self._metrics, "".join(json.dumps(point) + "\n" for point in kept))

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        try:
            lock = FileLock(self.folder / "lock").acquire(timeout=1)
        except Timeout as error:
            raise C2VError(f"The run {quoted(self.name)} is training. Stop it first.") from error
        with lock:
            yield

    @contextlib.contextmanager
    def claimed(self) -> Iterator[None]:
        """Hold the run in order to train it."""
        with self.locked():
            for leftover in (self._stop, *self.folder.rglob(".*.tmp")):  # of a stop, or of a kill
                storage.remove(leftover)
            storage.sweep(self.folder.parent)
            with contextlib.suppress(OSError):
                self._ballast.write_bytes(bytes(_BALLAST_BYTES))
            yield
            self._ballast.unlink(missing_ok=True)

    def is_locked(self) -> bool:
        try:
            # The short wait outlasts another watcher's test of the same lock.
            with FileLock(self.folder / "lock").acquire(timeout=0.03, poll_interval=0.01):
                return False
        except Timeout:
            return True

    def ask_to_stop(self) -> None:
        self._stop.touch()

    def asked_to_stop(self) -> bool:
        return self._stop.exists()

    def delete(self) -> None:
        """Remove the run, its model, and the cache's copies of its text."""
        with self.locked():
            corpus.uncache(self.corpus)
        # Renamed first, so that nobody sees half a run.
        hidden = scratch.path_in(self.folder.parent)
        storage.rename(self.folder, hidden)
        storage.remove(hidden)


def all_runs() -> list[Run]:
    """Newest first."""
    runs = map(Run, names.runs_folder().glob("[!.]*"))
    stamps = {run: stamp for run in runs if (stamp := run.stamp())}
    return sorted(stamps, key=lambda run: (stamps[run], run.name), reverse=True)


def _point(facts: dict[str, float]) -> dict[str, float]:
    has_a_loss = facts.keys() & _LOSSES
    if not (has_a_loss and facts["tokens"] >= 0 and all(map(math.isfinite, facts.values()))):
        raise ValueError
    return facts
