"""`c2v.train`: from files to a finished run, on one worker or many."""

import contextlib
import dataclasses
import errno
import fnmatch
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from c2v import checkpoint
from c2v.api import Model, load
from c2v.backend import devices
from c2v.backend import distributed as team
from c2v.errors import C2VError, quoted
from c2v.progress import bar
from c2v.readers.files import files_under
from c2v.settings import Settings
from c2v.store import names
from c2v.trainer import Diverged
from c2v.training import cbow, planning
from c2v.training import recorder as loop
from c2v.training.preparation import Corpus, Source, prepare
from c2v.training.runs import Run

PathLike = str | os.PathLike[str]


def train(
    files: PathLike | Sequence[PathLike] = (),
    name: str = "my-model",
    preset: str = "base",
    *,
    resume: bool = False,
    start_from: PathLike | None = None,
    warm_start: str | None = None,
    column: str | None = None,
    weights: Mapping[str, float] | None = None,
    exclude: PathLike | None = None,
    workers: int | None = None,
    device: str = "auto",
    progress: bool = False,
    **settings: Any,
) -> Model:
    """Train a model on files or folders of text, and return it. Other keywords change settings.

    `resume` goes on with the run called `name`, which has its own text and settings.
    `start_from` continues a model on this text. `warm_start` names a Hugging Face model to start
    the word tables from. `weights` maps patterns of file names to how often an epoch reads them.
    The sentences of the file `exclude` are left out.

    Ctrl-C saves the run before it raises. Under torchrun, only rank 0 returns: the others exit.
    """
    on_gpu = devices.choose(device).type != "cpu"
    if workers is not None and not 1 <= workers <= 1024:
        raise C2VError(f"workers is {workers}. Give a whole number from 1 to 1,024.")

    def set_up(workers: int | None) -> Run:
        if resume:
            return _resumed(name, settings)
        names.check_new(name)
        if start_from and warm_start:
            raise C2VError("A run starts from one place. Give start_from or warm_start, not both.")
        start_name, folder = names.find(start_from) if start_from else ("", None)
        start = checkpoint.load(folder) if folder else None
        chosen = planning.settings_for(preset, start, settings)
        sources = _sources(files, weights or {}, column)
        with bar("Reading", "tokens", progress) as show:
            left_out = Path(exclude) if exclude else None
            old = start.vocab if start else None
            corpus = prepare(sources, chosen, old, exclude=left_out, on_progress=show)
        named = (start_name, start) if start else None
        return planning.create(
            name, sources, corpus, chosen, start=named, warm_start=warm_start, workers=workers
        )

    with contextlib.ExitStack() as stack:
        if team.under_torchrun():
            crew = stack.enter_context(team.join())
            run = _set_up_or_follow(crew, lambda: set_up(crew.size))
        else:
            crew, run = None, set_up(workers or (1 if on_gpu else None))
        show = stack.enter_context(bar("Training", "tokens", progress, run.plan().total_tokens))
        finished = False
        with run.claimed(), contextlib.suppress(KeyboardInterrupt):
            finished = execute(run, device, lambda status: show(status.tokens), workers, crew)
    if not finished:
        raise KeyboardInterrupt(f'To go on: c2v train --name "{run.name}" --resume')
    return load(run.name)


def _resumed(name: str, settings: Mapping[str, Any]) -> Run:
    """The first command may be given again, but a setting that would go unheeded is refused."""
    run = Run.named(name)
    for key, value in settings.items():
        if (own := getattr(run.plan().settings, key, None)) != value:
            raise C2VError(
                f"The run has {key} {own}, and resuming cannot make it {value}. Leave that setting "
                f"out, or start a new run from this model with --start-from {quoted(run.name)}."
            )
    return run


def _set_up_or_follow(crew: team.Team, set_up: Callable[[], Run]) -> Run:
    if not crew.leads:
        loop.follow(crew)
        raise SystemExit(0)
    try:
        return set_up()
    except C2VError:
        crew.from_leader(None)
        raise


def _sources(
    files: PathLike | Sequence[PathLike], weights: Mapping[str, float], column: str | None
) -> list[Source]:
    given = [files] if isinstance(files, str | os.PathLike) else files
    paths = [path for file in given for path in files_under(Path(file))]
    if not paths:
        raise C2VError("There is no text to train on. Name at least one file or folder.")
    weight_of = dict.fromkeys(paths, 1.0)
    for pattern, weight in weights.items():
        matches = [path for path in paths if fnmatch.fnmatch(path.name, pattern)]
        if not matches or not 0 < weight <= 1000:
            raise C2VError(
                f"The weight {quoted(f'{pattern}={weight}')} needs a pattern that matches a file's "
                'name, and a number above 0 and up to 1,000, as in "novels*=0.5".'
            )
        weight_of |= dict.fromkeys(matches, float(weight))
    return [Source(path, weight_of[path], column) for path in paths]


def execute(
    run: Run,
    device: str = "auto",
    on_progress: loop.OnProgress = lambda status: None,
    workers: int | None = None,
    crew: team.Team | None = None,
) -> bool:
    """Train a claimed run until it ends (True) or is stopped, and record how it ended."""
    with _recording_failure(run):
        if run.status().diverged:
            run.write_plan(dataclasses.replace(run.plan(), settings=_calmer(run.plan().settings)))
        run.report(state="running", message="", diverged=False)
        plan = run.plan()
        with (
            contextlib.nullcontext(crew) if crew else team.lead_local(workers or plan.workers) as t
        ):
            finished = loop.lead(run, t, device, on_progress)
        if finished and not (run.model / checkpoint.BASELINE).exists():
            run.report(message="Training the baseline's word vectors.")
            corpus = Corpus(run.corpus)
            vectors, targets = cbow.train(corpus, plan.settings)
            checkpoint.save_baseline(run.model, vectors, targets, corpus.vocab)
        run.report(state="finished" if finished else "stopped", message="")
    return finished


def _calmer(settings: Settings) -> Settings:
    usual = Settings()
    return settings.changed(
        learning_rate=min(settings.learning_rate / 2, usual.learning_rate),
        table_rate=min(settings.table_rate / 2, usual.table_rate),
    )


@contextlib.contextmanager
def _recording_failure(run: Run) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        message = _cause(error)
        with contextlib.suppress(OSError):
            run.report(state="failed", message=message, diverged=isinstance(error, Diverged))
        raise C2VError(message) from error


def _cause(error: Exception) -> str:
    resume = "resume the run, which goes on from its last good state"
    if isinstance(error, C2VError):
        return str(error)
    if isinstance(error, Diverged):
        return f"The loss stopped being a finite number. You can {resume} at lower learning rates."
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return f"The disk is full. Free some space, then {resume}."
    if isinstance(error, MemoryError) or "memory" in str(error):
        return f"Memory ran out. Close other programs and {resume}, or train a smaller model."
    detail = getattr(error, "strerror", None) or type(error).__name__
    return f"Training failed ({detail}). You can {resume}."
