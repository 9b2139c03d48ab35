"""Experiments: a pair of runs that differ in one setting, compared on one held-out measure.

Both runs get the same text, vocabulary, held-out sentences, seed and number of tokens. The measure
is −log P(true word), under a softmax over the whole vocabulary of c·t plus each run's own prior.

- Training losses would not do: each is against its run's own noise, so it moves with k and α.
- The prior undoes α, and the softmax cancels the −log k that negative sampling adds to each score.
"""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from c2v import checkpoint
from c2v.errors import C2VError, quoted
from c2v.inference.context2vec import Context2VecEngine
from c2v.readers.document import Source
from c2v.settings import Combiner, Loss, Noise, Settings
from c2v.store import names, storage
from c2v.store.records import FAULTS
from c2v.training.preparing.corpus import Corpus
from c2v.training.running import planning
from c2v.training.running.runs import Run, State, all_runs
from c2v.training.showing import probes, verdict

_CHANCE = 2  # standard errors: a smaller gap may come from which sentences were held out


class Side(NamedTuple):
    label: str
    suffix: str  # of the run's name
    value: Any


@dataclass(frozen=True)
class Experiment:
    title: str
    question: str
    setting: str  # the one that differs
    sides: tuple[Side, Side]
    shared: Mapping[str, Any] = field(default_factory=dict)  # what both need, for a fair test

    def settings(self, base: Settings) -> list[Settings]:
        """The settings of each side."""
        if self.setting == "combine":  # the weighted combiner cannot change the width
            base = base.changed(target_size=base.hidden_size)
        return [base.changed(**self.shared, **{self.setting: side.value}) for side in self.sides]


EXPERIMENTS = {
    "loss": Experiment(
        "Negative sampling against sampled softmax",
        "Judge each word alone, as the paper does, or pick one from a line-up?",
        "loss",
        (
            Side("negative sampling", "negative-sampling", Loss.NEGATIVE_SAMPLING.value),
            Side("sampled softmax", "sampled-softmax", Loss.SAMPLED_SOFTMAX.value),
        ),
    ),
    "alpha": Experiment(
        "α of 0 against 0.75",
        "Draw all noise words alike, or common ones more often?",
        "alpha",
        (Side("α = 0", "0", 0.0), Side("α = 0.75", "0.75", 0.75)),
    ),
    "combiner": Experiment(
        "The MLP against the weighted combiner",
        "Does it take a network to join the two sides, or will an average do?",
        "combine",
        (
            Side("the MLP", "mlp", Combiner.MLP.value),
            Side("the weighted combiner", "weighted", Combiner.WEIGHTED.value),
        ),
    ),
    "k": Experiment(
        "k of 1 against 10",
        "With the paper's loss, is one noise word for each true word enough?",
        "negatives",
        (Side("k = 1", "1", 1), Side("k = 10", "10", 10)),
        # With shared noise, sampled softmax never reads k.
        shared={"loss": Loss.NEGATIVE_SAMPLING.value, "noise": Noise.PER_SLOT.value},
    ),
}


@dataclass(frozen=True)
class Pair:
    name: str
    experiment: Experiment
    runs: dict[str, Run]  # by each side's label; one may have been deleted


@dataclass(frozen=True)
class Outcome:
    losses: dict[str, float]  # held-out, by each side's label
    margin: float  # the gap, in nats, that chance can explain
    winner: str | None  # None if the gap is within the margin
    text: str


def create(
    kind: str, sources: Sequence[Source], corpus: Corpus, base: Settings, **options: Any
) -> Pair:
    """Two runs that are ready to train, or neither. `options` go to `planning.create`."""
    if kind not in EXPERIMENTS:
        raise C2VError(
            f"There is no experiment {quoted(kind)}. Choose from: {', '.join(EXPERIMENTS)}."
        )
    experiment = EXPERIMENTS[kind]
    name = _free_name(kind)
    runs: dict[str, Run] = {}
    try:
        for side, settings in zip(experiment.sides, experiment.settings(base), strict=True):
            run = planning.create(
                f"{name}-{side.suffix}", sources, corpus, settings, workers=1, **options
            )
            runs[side.label] = run
            storage.write_json(_file(run), {"pair": name, "kind": kind, "side": side.suffix})
    except BaseException:
        for run in runs.values():
            run.delete()
        raise
    return Pair(name, experiment, runs)


def all_pairs() -> list[Pair]:
    """Newest first."""
    found: dict[tuple[str, str], dict[str, Run]] = {}
    for run in all_runs():
        try:
            facts = storage.read_json(_file(run))
            if facts["kind"] in EXPERIMENTS:
                found.setdefault((facts["pair"], facts["kind"]), {})[facts["side"]] = run
        except FileNotFoundError:
            pass
        except FAULTS:
            run.set_aside(_file(run).name)
    pairs = []
    for (name, kind), by_suffix in found.items():
        sides = (side for side in EXPERIMENTS[kind].sides if side.suffix in by_suffix)
        runs = {side.label: by_suffix[side.suffix] for side in sides}
        pairs.append(Pair(name, EXPERIMENTS[kind], runs))
    return pairs


def outcome(pair: Pair) -> Outcome:
    """Compare the models that two finished runs kept, sentence by sentence."""
    if len(pair.runs) < 2 or any(r.status().state != State.FINISHED for r in pair.runs.values()):
        raise C2VError(f"The experiment {quoted(pair.name)} needs both of its runs to finish.")
    (first, words), (second, _) = map(_sentence_losses, pair.runs.values())
    total_words = max(int(words.sum()), 1)
    means = [float(sums.sum()) / total_words for sums in (first, second)]
    losses = dict(zip(pair.runs, means, strict=True))
    gap = means[0] - means[1]
    # Sentences are independent, and the words of one are not.
    standard_error = np.linalg.norm(first - second - gap * words) / total_words
    margin = float(_CHANCE * standard_error) if len(words) > 1 else math.inf
    better, worse = sorted(losses, key=losses.__getitem__)
    winner = better if abs(gap) > margin else None
    if winner:
        text = (
            f"The run with {better} did better: in sentences that neither trained on, it gives the "
            f"true word {verdict.factor(abs(gap))} the probability that the run with {worse} does."
        )
    else:
        text = (
            f"Too close to call: on these {total_words:,} held-out words, the gap between "
            f"{better} and {worse} could be chance."
        )
    plan = pair.runs[better].plan()
    if plan.frequency_loss - losses[better] < verdict.least_gain(plan):
        text += " Neither beats guessing by word frequency, so try a longer text."
    return Outcome(losses, margin, winner, text)


def _sentence_losses(run: Run) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """For each held-out sentence: the kept model's summed loss, and its number of known words."""
    engine = Context2VecEngine(checkpoint.load(run.model))
    groups = probes.corpus_of(run).held_out.values()
    sentences = [
        [engine.vocab.words[word] for word in row.tolist()] for group in groups for row in group
    ]
    fits = engine.fits(sentences, list(map(engine.known_places, sentences)))
    return np.array([-float(fit.sum()) for fit in fits]), np.array([len(fit) for fit in fits])


def _free_name(kind: str) -> str:
    """A name for the pair, such as "alpha-test-1", under which neither run's name is taken."""
    sides = EXPERIMENTS[kind].sides
    numbered = (f"{kind}-test-{number}" for number in itertools.count(1))
    return next(n for n in numbered if not any(names.is_taken(f"{n}-{s.suffix}") for s in sides))


def _file(run: Run) -> Path:
    return run.folder / "experiment.json"
