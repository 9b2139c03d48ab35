"""Examples from a trained model's own text, for a model that cannot read the English ones."""

import contextlib
from collections.abc import Iterable
from typing import TypeVar

from c2v.api import Model
from c2v.errors import C2VError
from c2v.store import names
from c2v.training.running.runs import Run
from c2v.training.showing import probes
from c2v.training.showing.probes import Probe
from c2v.ui import hosting

T = TypeVar("T")


def in_place_of(english: str, model: Model) -> list[Probe]:
    """Return the probes of the model's run. There are none if it can read the English example."""
    with contextlib.suppress(C2VError):
        model.codec.check_words(model.codec.tokeniser.words(english))
        return []
    folder = names.runs_folder() / model.name
    if folder.is_dir() and not hosting.read_only():  # which promises that no run's text is shown
        with contextlib.suppress(C2VError, OSError):  # the Train page reports a damaged run
            return [probe for probe in probes.of(Run(folder)) if not probe.added]
    return []


def prose(english: str, model: Model) -> str:
    """Return an example text: the English one, or else the sentences of the model's probes."""
    own = in_place_of(english, model)
    sentences = dict.fromkeys(probe.before + probe.true_word + probe.after for probe in own)
    return "\n\n".join(sentences) or english


def numbered(examples: Iterable[T]) -> dict[str, T]:
    """Give examples names for their buttons."""
    return {f"Sentence {number}": example for number, example in enumerate(examples, 1)}
