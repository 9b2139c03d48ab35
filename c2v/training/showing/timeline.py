"""A run's timeline: how it answered each probe, before training and at every validation.

`timeline.jsonl` in the run's folder has a line for each moment. Answering draws no random number
and changes no weight, so a run ends the same whatever its probes are.
"""

import dataclasses
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from c2v.api import Model
from c2v.backend.arrays import Floats, best
from c2v.inference.codec import TextCodec
from c2v.store import storage
from c2v.store.records import typed
from c2v.text.sentence import Query
from c2v.training.running.runs import Run
from c2v.training.showing.probes import Probe

BEST_ANSWERS = 3
_FILE = "timeline.jsonl"


@dataclass(frozen=True)
class Answer:
    best: list[str]  # the likeliest words, as they are shown
    rank: int | None  # of the true word, from 1; None if there is none, or it is unknown


@dataclass(frozen=True)
class Moment:
    tokens: int
    answers: dict[str, Answer]  # by `Probe.text`; a probe that was added later is absent


def of(run: Run) -> list[Moment]:
    """A run's moments, earliest first. A run from before timelines has none."""
    return run.records(_FILE, _moment)


def record(run: Run, moment: Moment) -> None:
    """Add a moment, in place of any from that point on."""
    earlier = [other for other in of(run) if other.tokens < moment.tokens]
    _write(run, [*earlier, moment])


def rewind(run: Run, tokens: int) -> None:
    """Forget what came after the state that a run resumes from."""
    _write(run, [moment for moment in of(run) if moment.tokens <= tokens])


def answer(probe: Probe, model: Model) -> Answer:
    """How a saved model answers a probe."""
    scores = model.engine.slot_scores([Query(probe.words, probe.place)])[0]
    return from_scores(probe, scores, model.codec)


def from_scores(probe: Probe, scores: Floats, codec: TextCodec) -> Answer:
    """The answer that gives every word these scores in the probe's slot."""
    following = "".join(probe.words[probe.place + 1 : probe.place + 2])
    top = best(scores, BEST_ANSWERS, codec.vocab.offensive)
    words = [codec.spelt(codec.vocab.words[word], following) for word in top]
    true_word = codec.vocab.ids.get(probe.words[probe.place])
    if true_word is None:
        return Answer(words, None)
    # Ties count against it, or a model that knows nothing would rank every word first.
    return Answer(words, int((scores >= scores[true_word]).sum()))


def _write(run: Run, moments: Sequence[Moment]) -> None:
    lines = (json.dumps(dataclasses.asdict(moment)) + "\n" for moment in moments)
    storage.write(run.folder / _FILE, "".join(lines))


def _moment(facts: dict[str, Any]) -> Moment:
    answers = {text: typed(Answer(**answer)) for text, answer in facts["answers"].items()}
    return typed(Moment(facts["tokens"], answers))
