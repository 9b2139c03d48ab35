"""Taking a run to its end: checking its files, starting its workers, and recording how it ended."""

import contextlib
import dataclasses
import re
from collections.abc import Iterator

import torch

from c2v import checkpoint
from c2v.backend import devices, distributed, processes
from c2v.backend.distributed import WorkerGroup, WorkerLost
from c2v.errors import C2VError, quoted
from c2v.settings import Settings
from c2v.store import storage
from c2v.trainer import Diverged
from c2v.training.preparing import corpus
from c2v.training.preparing.corpus import Corpus
from c2v.training.running import cbow, memory, workers
from c2v.training.running.continuing import general_share
from c2v.training.running.recorder import OnStatus
from c2v.training.running.runs import Run, State, all_runs

_RESUME = "resume the run, which goes on from its last good state"
_NO_MEMORY = re.compile("allocate memory|out of memory")  # as a CPU says it, and a GPU's driver


def execute(
    run: Run,
    device: str | None = None,
    on_progress: OnStatus = lambda status: None,
    worker_count: int | None = None,
    group: WorkerGroup | None = None,
) -> bool:
    """Train a claimed run until it ends (True) or is stopped, and record how it ended.

    The device and the number of workers are the plan's, unless they or a whole group are given.
    """
    with _recording_failure(run), contextlib.ExitStack() as stack:
        plan = run.plan()
        if run.status().diverged:
            plan = dataclasses.replace(plan, settings=_with_lower_rates(plan.settings))
        if plan.bf16 is None:
            plan = dataclasses.replace(plan, bf16=devices.has_fast_bf16())
        if plan != run.plan():
            run.write_plan(plan)
        device = group.device.type if group else device or plan.device
        run.report(state=State.RUNNING, message="", diverged=False, baseline=None)
        _check_corpus(run)
        _move_to(run, device)
        _drop_damaged_baseline(run)
        if group is None:
            size = worker_count or plan.workers
            group = stack.enter_context(distributed.lead_locally(workers.__name__, size, device))
        finished = workers.lead(run, group, on_progress)
        stack.close()  # the other workers' memory is free for the baseline
        if finished and not (run.model / checkpoint.BASELINE).exists():
            # A run on the CPU repeats to the bit, and only one thread keeps its baseline so.
            threads = 1 if group.device == devices.CPU else processes.cores()
            finished = _train_baseline(run, threads, on_progress)
        if finished:
            general = None if plan.general is None else general_share(checkpoint.load(run.model))
            run.report(state=State.FINISHED, baseline=None, general=general)
        else:
            run.report(state=State.STOPPED)
    return finished


def _with_lower_rates(settings: Settings) -> Settings:
    usual = Settings()
    return settings.changed(
        learning_rate=min(settings.learning_rate / 2, usual.learning_rate),
        table_rate=min(settings.table_rate / 2, usual.table_rate),
    )


def _check_corpus(run: Run) -> None:
    """Check the run's tokenised text, and mend it from the cache's copy or another run's."""
    plan = run.plan()
    checksum = plan.corpus_checksum
    if corpus.is_intact(run.corpus, checksum):
        return
    others = [other.corpus for other in all_runs()]
    copy = corpus.find(checksum, others) if checksum else None
    if copy is None and not plan.text_fingerprint:  # its release prepared text in another way
        raise run.damaged("corpus/")
    if copy is None:
        raise C2VError(
            f"corpus/ in the run {quoted(run.name)} is missing or damaged. Have c2v read the same "
            "text again, and the run will mend itself: add --resume to the command that started "
            "it, or start a run with that text and its settings on the Train page and then resume."
        )
    storage.remove(run.corpus)
    copy.copy_to(run.corpus)


def _move_to(run: Run, device: str) -> None:
    """Note the device in use. Unless the run has trained on it before, check that it fits there."""
    place = devices.describe(device)
    if place != run.status().device:
        plan = run.plan()
        vocab = Corpus(run.corpus).vocab
        way_out = "Resume it on a device with more memory."
        memory.check(vocab, plan.settings, device, bool(plan.teacher), way_out)
        run.report(device=place)


def _drop_damaged_baseline(run: Run) -> None:
    """A finished run that lacks its baseline trains it again."""
    path = run.model / checkpoint.BASELINE
    if path.exists():
        try:
            checkpoint.load_baseline(run.model, Corpus(run.corpus).vocab)
        except C2VError:
            path.unlink()


def _train_baseline(run: Run, threads: int, on_progress: OnStatus) -> bool:
    """False if it was stopped. Nothing of it is saved then, so a resume starts it again."""
    on_progress(run.report(baseline=0.0))
    settings = run.plan().settings
    text = Corpus(run.corpus)
    vectors, targets = cbow.cold_start(text, settings)
    start: list[torch.Tensor] = []
    try:
        tables = checkpoint.load_baseline(run.folder, text.vocab)
        start = [torch.from_numpy(table.floats()) for table in tables]
        vectors, targets = map(torch.clone, start)
    except C2VError:  # only a run that continues a model has a baseline to start from
        run.set_aside(checkpoint.BASELINE)
    with processes.interruption() as interrupted:
        for share in cbow.train((vectors, targets), text, settings, threads):
            on_progress(run.report(baseline=share))
            if share < 1 and (interrupted.is_set() or run.asked_to_stop()):
                return False
        for table, first in zip((vectors, targets), start, strict=False):
            table.lerp_(first, settings.start_share)
        checkpoint.save_baseline(run.model, vectors, targets, text.vocab)
    return True


@contextlib.contextmanager
def _recording_failure(run: Run) -> Iterator[None]:
    """Turn any error into a sentence, for the caller and for the run's status."""
    try:
        yield
    except Exception as error:
        message = _known_cause(error, run)
        if message is None:
            run.log_error("Training failed.")
            detail = getattr(error, "strerror", None) or type(error).__name__
            message = f"Training failed ({detail}). You can {_RESUME}. {_see_log(run)}"
        with contextlib.suppress(OSError):
            run.report(state=State.FAILED, message=message, diverged=isinstance(error, Diverged))
        raise C2VError(message) from error


def _known_cause(error: Exception, run: Run) -> str | None:
    if storage.is_full_disk(error):
        return f"The disk is full. Free some space, then {_RESUME}."
    if isinstance(error, WorkerLost) and run.error_log.exists():
        return f"{error} {_see_log(run)}"
    if isinstance(error, C2VError):
        return str(error)
    if isinstance(error, Diverged):
        return f"The loss stopped being a finite number. You can {_RESUME} at lower learning rates."
    if isinstance(error, MemoryError | torch.OutOfMemoryError) or _NO_MEMORY.search(str(error)):
        return f"Memory ran out. Close other programs and {_RESUME}, or train a smaller model."
    return None


def _see_log(run: Run) -> str:
    return f"The details are in {run.error_log.name}, in the run's folder."
