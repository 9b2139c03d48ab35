"""`c2v train`: its flags, and what it does."""

import dataclasses
from argparse import Namespace
from typing import Any

import c2v
from c2v.cli.output import ENCODING_HELP, Output
from c2v.errors import C2VError, quoted
from c2v.results import shown
from c2v.settings import DEVICES, PRESETS, Settings


def add_flags(add: Any) -> None:
    add("files", nargs="*", metavar="FILE", help="text files, tables, archives or folders")
    add("--name", required=True, help="the name of the run, and of its model")
    add("--preset", choices=PRESETS, help="the other flags' defaults (base)")
    add("--resume", action="store_true", help="go on with the run of this name")
    add("--start-from", metavar="MODEL", help="continue this model on the new text")
    add("--warm-start", metavar="HF_MODEL", help="start new words from a Hugging Face model's")
    add("--column", help="the column of CSV, TSV or JSON lines that holds the text")
    add("--weight", action="append", metavar="PATTERN=W", help="read matching files W times")
    add("--exclude", metavar="FILE", help="leave this file's sentences out, such as a test set's")
    add("--workers", type=int, metavar="N", help="processes (default: all cores, if worth it)")
    add("--device", choices=DEVICES, default="auto", help="default: auto, which is cuda or cpu")
    for field in dataclasses.fields(Settings):
        choices = field.metadata.get("choices")
        add(
            f"--{field.name.replace('_', '-')}",
            type=field.type,
            choices=choices,
            metavar=None if choices else "N",
            help=f"{field.metadata['about']} (base: {getattr(PRESETS['base'], field.name)})",
        )
    add("--encoding", help=ENCODING_HELP)
    add("--teacher", metavar="HF_MODEL", help="learn from a masked language model's guesses too")


def train(options: Namespace) -> Output:
    """Train or resume a run, and sum it up."""
    from c2v.backend import processes
    from c2v.training.running.runs import Run
    from c2v.training.showing import verdict

    processes.reuse_memory()
    passed_on = ["resume", "start_from", "warm_start", "column", "exclude", "workers", "device"]
    passed_on += ["encoding", "teacher"]
    passed_on += [field.name for field in dataclasses.fields(Settings)]
    keywords = {k: getattr(options, k) for k in passed_on if getattr(options, k) is not None}
    weights = dict(map(_weight, options.weight or []))
    model = c2v.train(
        options.files, options.name, options.preset, weights=weights, progress=True, **keywords
    )
    run = Run.named(model.name)
    status = run.status()
    facts = {
        "name": run.name,
        "folder": str(run.model),
        "vocab_size": len(model.vocab.ids),
        "tokens": status.tokens,
        "seconds": status.seconds,
        "tokens_per_second": status.tokens_per_second,
        "validation_loss": model.checkpoint.origin["validation_loss"],
        "frequency_loss": run.plan().frequency_loss,
        "device": status.device,
    }
    lines = [f"{key:<19}{shown(value)}" for key, value in facts.items()]
    outcome = verdict.of(run)
    if outcome:
        lines += ["", outcome.text]
    facts |= {
        "kept_tokens": model.checkpoint.origin["tokens"],
        "start_loss": run.curve().get(0),
        "start_general": run.plan().general,
        "general": status.general,
        "verdict": outcome and outcome.text,
    }
    return Output(facts, "\n".join(lines))


def _weight(typed: str) -> tuple[str, float]:
    pattern, _, number = typed.rpartition("=")
    try:
        return pattern, float(number)
    except ValueError as error:
        raise C2VError(f'{quoted(typed)} is not a weight. Write it as "novels*=0.5".') from error
