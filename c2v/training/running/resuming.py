"""What a resume may be asked for: the run's first command again, or any part of it, and no more."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from c2v.errors import C2VError, quoted
from c2v.readers.document import Source
from c2v.settings import INHERITED, preset
from c2v.store import names
from c2v.training.preparing import corpus
from c2v.training.running import planning
from c2v.training.running.runs import Run

# A run need not have these from its preset. One that continues a model, or diverged, has lower
# rates, and one that an earlier release began has that release's optimiser and length.
_ITS_OWN = ("learning_rate", "table_rate", "optimiser", "max_tokens")
_FROM_ITS_START = (*INHERITED, "max_vocab", "epochs", "shared_negatives", "start_share")


def check_settings(run: Run, preset_name: str | None, changes: Mapping[str, Any]) -> None:
    """Refuse settings, or a preset, that the run does not have."""
    plan = run.plan()
    asked = dict(changes)
    if preset_name:
        exempt = _ITS_OWN + (_FROM_ITS_START if plan.origin.get("continues") else ())
        implied = vars(preset(preset_name).changed(**changes))
        asked |= {key: value for key, value in implied.items() if key not in exempt}
    for key, value in asked.items():
        has = vars(plan.settings).get(key)
        if has != value:
            cause = "" if key in changes else f", as the preset {preset_name} would"
            raise _refusal(run, f"has {key} {has}, and resuming cannot make it {value}{cause}")


def check_sources(
    run: Run,
    start_from: str | os.PathLike[str] | None,
    warm_start: str | None,
    teacher: str | None,
) -> None:
    """Refuse a model to learn from that the run did not begin with."""
    plan = run.plan()
    start = start_from and names.of(Path(start_from).expanduser().resolve())
    pairs = {
        "start_from": (plan.origin.get("continues"), start),
        "warm_start": (
            plan.origin.get("warm_start"),
            warm_start and planning.without_path(warm_start),
        ),
        "teacher": (plan.teacher, teacher),
    }
    for key, (has, asked) in pairs.items():
        if asked and not names.same(has or "", str(asked)):
            raise _refusal(run, f"has {key} {has}, and resuming cannot make it {asked}")


def check_text(run: Run, sources: Sequence[Source], exclude: Path | None) -> None:
    """Refuse any text but the run's own. Of a run in format 1, only the files' names are known."""
    plan = run.plan()
    if plan.text_fingerprint:
        is_same = plan.text_fingerprint == corpus.fingerprint(sources, exclude)
    else:
        is_same = plan.origin.get("text") == planning.listing(sources)
    if not is_same:
        raise _refusal(
            run,
            "began with other files, or another weight, column, encoding or exclusion, and "
            "resuming cannot change its text",
        )


def _refusal(run: Run, cause: str) -> C2VError:
    return C2VError(
        f"The run {cause}. Leave that out, or start a new run from this model: "
        f"--start-from {quoted(run.name)}."
    )
