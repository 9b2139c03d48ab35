"""`c2v.train`: from a caller's files and options to a run, and then to its model."""

import contextlib
import fnmatch
import functools
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from c2v import checkpoint
from c2v.api import Model, load
from c2v.backend import devices, distributed
from c2v.backend.distributed import WorkerGroup
from c2v.checkpoint import Checkpoint
from c2v.errors import C2VError, quoted
from c2v.inference import pretrained
from c2v.progress import bar
from c2v.readers.document import Source
from c2v.readers.files import PROSE_SUFFIXES, files_in
from c2v.readers.notices import notify
from c2v.results import Losses, Results
from c2v.settings import Settings
from c2v.store import names
from c2v.training.preparing.corpus import Corpus, is_intact, prepare
from c2v.training.running import planning, resuming
from c2v.training.running.execution import execute
from c2v.training.running.recorder import OnStatus
from c2v.training.running.runs import Run, Status
from c2v.training.running.teacher import MaskedModel
from c2v.training.running.workers import follow

PathLike = str | os.PathLike[str]

_MAX_WORKERS = 1024
_MAX_WEIGHT = 1000
_NOISE_SETTINGS = ("loss", "noise", "negatives", "shared_negatives")


def train(
    files: PathLike | Sequence[PathLike] = (),
    name: str = "my-model",
    preset: str | None = None,
    *,
    resume: bool = False,
    start_from: PathLike | None = None,
    warm_start: str | None = None,
    column: str | None = None,
    weights: Mapping[str, float] | None = None,
    exclude: PathLike | None = None,
    workers: int | None = None,
    device: str = "auto",
    progress: bool | None = None,
    encoding: str | None = None,
    teacher: PathLike | None = None,
    **settings: Any,
) -> Model:
    """Train a model on files or folders of text, and return it. Other keywords change settings.

    The default `preset` is base. `resume` goes on with the run called `name`, which has its own
    text and settings: arguments that ask for others are refused.
    `start_from` continues a model on this text. `warm_start` names a Hugging Face model to start
    new words' vectors from, and `teacher` one whose guesses for each slot become soft targets.
    `weights` maps patterns of file names to how often an epoch reads them. The sentences of the
    file `exclude` are left out. `encoding` is that of any files that are not Unicode.
    A progress bar is shown in a terminal or a notebook, unless `progress` says otherwise.

    Ctrl-C saves the run before it raises. Under torchrun, only rank 0 returns: the others exit.
    """
    on_gpu = devices.choose(device).type != "cpu"
    if workers is not None and not 1 <= workers <= _MAX_WORKERS:
        raise C2VError(f"workers is {workers}. Give a whole number from 1 to {_MAX_WORKERS:,}.")
    teacher = pretrained.located(os.fspath(teacher)) if teacher else None
    left_out = Path(exclude) if exclude else None

    def starting_model() -> tuple[str, Checkpoint] | None:
        if not start_from:
            return None
        start_name, folder = names.find(start_from)
        return start_name, checkpoint.load(folder)

    def read(chosen: Settings, start: Checkpoint | None) -> tuple[list[Source], Corpus]:
        sources = _sources(files, weights or {}, column, encoding)
        old = start.vocab if start else None
        with bar("Reading", "tokens", progress) as show:
            return sources, prepare(sources, chosen, old, exclude=left_out, on_progress=show)

    def new_run(worker_count: int | None) -> Run:
        names.check_new(name)
        named = starting_model()
        start = named[1] if named else None
        chosen = planning.settings_for(preset or "base", start, settings)
        sources, corpus = read(chosen, start)
        if teacher:
            _check_teacher(teacher, corpus, chosen, settings)
        return planning.create(
            name,
            sources,
            corpus,
            chosen,
            start=named,
            warm_start=warm_start,
            workers=worker_count,
            device=device,
            teacher=teacher,
        )

    def old_run() -> Run:
        run = Run.named(name)
        plan = run.plan()
        resuming.check_settings(run, preset, settings)
        resuming.check_sources(run, start_from, warm_start, teacher)
        if files or weights or column or encoding or exclude:
            resuming.check_text(run, _sources(files, weights or {}, column, encoding), left_out)
        if files and plan.text_fingerprint and not is_intact(run.corpus, plan.corpus_checksum):
            named = starting_model()
            read(plan.settings, named[1] if named else None)  # the run mends itself from the cache
        return run

    with contextlib.ExitStack() as stack:
        group = None
        if distributed.under_torchrun():
            group = stack.enter_context(_leading(device))
            with _dismissing_on_error(group):
                if workers not in (None, group.size):
                    raise C2VError(
                        f"workers is {workers}, and torchrun has started {group.size}. Leave "
                        "workers out, or change torchrun's --nproc-per-node."
                    )
                run = old_run() if resume else new_run(group.size)
        else:
            if resume and device == "auto":
                device = Run.named(name).plan().device
            count = workers or 1
            devices.choose(device, count - 1, count)  # refuses more workers than it can take
            run = old_run() if resume else new_run(workers or (1 if on_gpu else None))
        show = stack.enter_context(_bars(run, device, progress))
        finished = False
        with run.claimed(), contextlib.suppress(KeyboardInterrupt):
            finished = execute(run, device, show, workers, group)
    for note in run.notes():
        notify(note)
    if not finished:
        raise KeyboardInterrupt(f'To go on: c2v train --name "{run.name}" --resume')
    return load(run.name)


def history(model: Model) -> Results[Losses]:
    """The losses of the run that trained a model, at each point of its curves."""
    folder = model.checkpoint.folder
    if not names.is_of_a_run(folder):
        raise C2VError(
            f"{model.name} came without its run, so it has no history. Train a model to get one."
        )
    points: dict[float, dict[str, Any]] = {}
    for point in Run(folder.parent).metrics():
        points.setdefault(point["tokens"], {}).update(point)
    return Results(
        Losses(int(tokens), point.get("training_loss"), point.get("validation_loss"))
        for tokens, point in points.items()
    )


def _check_teacher(
    teacher: str, corpus: Corpus, settings: Settings, changes: Mapping[str, Any]
) -> None:
    """Refuse a teacher that cannot teach this run, before the run is made."""
    if unheeded := [key for key in _NOISE_SETTINGS if key in changes]:
        raise C2VError(
            f"A taught run uses the full softmax and draws no noise words, so {unheeded[0]} would "
            "have no effect. Leave that setting out, or leave out the teacher."
        )
    MaskedModel(teacher, corpus.vocab, settings, devices.CPU)


@contextlib.contextmanager
def _bars(run: Run, device: str, shown: bool | None) -> Iterator[OnStatus]:
    """Yield a function that shows a status on the model's bar, and later on the baseline's."""
    with contextlib.ExitStack() as stack:
        label = f"Training on {devices.describe(device)}"
        show_tokens = stack.enter_context(bar(label, "tokens", shown, run.plan().total_tokens))

        @functools.cache
        def baseline_bar() -> Callable[[int], object]:
            stack.close()
            return stack.enter_context(bar("Training the baseline", "%", shown, total=100))

        def show(status: Status) -> None:
            if status.baseline is None:
                show_tokens(status.tokens)
            else:
                baseline_bar()(int(100 * status.baseline))

        yield show


@contextlib.contextmanager
def _leading(device: str) -> Iterator[WorkerGroup]:
    """Join torchrun's group. Only its leader enters the block: the others follow, and exit."""
    with distributed.join(device) as group:
        if not group.leads:
            follow(group)
            raise SystemExit(0)
        yield group


@contextlib.contextmanager
def _dismissing_on_error(group: WorkerGroup) -> Iterator[None]:
    try:
        yield
    except C2VError:
        group.from_leader(None)
        raise


def _sources(
    files: PathLike | Sequence[PathLike],
    weights: Mapping[str, float],
    column: str | None,
    encoding: str | None,
) -> list[Source]:
    given = [files] if isinstance(files, str | os.PathLike) else files
    paths = [one.path for file in given for one in files_in(Source(Path(file), encoding=encoding))]
    if not paths:
        raise C2VError("There is no text to read. Name at least one file or folder.")
    if column and all(path.suffix.lower() in PROSE_SUFFIXES for path in paths):
        raise C2VError(
            f"No file is a table, so there is no column {quoted(column)}. Leave that out, or end "
            "a table's name in .csv or .tsv."
        )
    weight_of = dict.fromkeys(paths, 1.0)
    for pattern, weight in weights.items():
        matches = [path for path in paths if fnmatch.fnmatch(path.name, pattern)]
        if not matches or not 0 < weight <= _MAX_WEIGHT:
            raise C2VError(
                f"The weight {quoted(f'{pattern}={weight}')} needs a pattern that matches a file's "
                f'name, and a number above 0 and up to {_MAX_WEIGHT:,}, as in "novels*=0.5".'
            )
        weight_of |= dict.fromkeys(matches, float(weight))
    return [Source(path, weight_of[path], column, encoding) for path in paths]
