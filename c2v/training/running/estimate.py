"""How long a run will take on this machine's CPU, from a few trial steps."""

import time

from c2v.backend import devices
from c2v.backend.distributed import WorkerGroup
from c2v.model import Context2Vec
from c2v.settings import Settings
from c2v.trainer import Trainer, held_out_sums
from c2v.training.preparing.corpus import Corpus
from c2v.training.running import cbow, memory, planning

_TRIAL_SECONDS = 0.3
_TRIAL_STEPS = 2  # at least
_TRIAL_VALIDATION_TOKENS = 256
# What the trial does not time.
_START_SECONDS = 5.0  # a job's imports, and loading or compiling its kernels
_SAVED_NUMBERS_A_SECOND = 1.5e7  # the state and the model, written at a validation
_BASELINE_NUMBERS_A_SECOND = 2e8  # CBOW's tokens, times its width


def expected_seconds(corpus: Corpus, settings: Settings, min_validations: int = 2) -> float:
    """The time from the start of a one-worker job to its end, with nothing in line before it."""
    memory.check(corpus.vocab, settings, "cpu")
    net = Context2Vec(len(corpus.vocab), settings).cold_start(0)
    unmoving = settings.changed(learning_rate=0, table_rate=0)  # so that it cannot diverge
    with devices.one_fast_thread():
        trainer = Trainer(net, corpus, unmoving, WorkerGroup(), bf16=devices.has_fast_bf16())
        training = _seconds_a_token(trainer) * trainer.total_tokens
        validation = _validation_seconds(trainer, corpus)
    saving = sum(weight.numel() for weight in net.parameters()) / _SAVED_NUMBERS_A_SECOND
    validations = planning.validations(corpus, settings, min_validations)
    baseline_width = min(settings.target_size, cbow.MAX_SIZE)
    baseline = cbow.PASSES * trainer.total_tokens * baseline_width / _BASELINE_NUMBERS_A_SECOND
    return _START_SECONDS + training + validations * (validation + saving) + baseline


def _seconds_a_token(trainer: Trainer) -> float:
    """Only a batch's second step is timed: its first compiles kernels, which a run does once."""
    seconds = 0.0
    tokens = 0
    for steps, batch in enumerate(trainer.batches(), start=1):
        trainer.step(batch)
        start = time.perf_counter()
        trainer.step(batch)
        seconds += time.perf_counter() - start
        tokens += batch.tokens
        if seconds > _TRIAL_SECONDS and steps >= _TRIAL_STEPS:
            break
    return seconds / tokens


def _validation_seconds(trainer: Trainer, corpus: Corpus) -> float:
    """The time for some of the held-out sentences, scaled up to all of them."""
    largest = max(corpus.held_out.values(), key=lambda group: group.size)
    some = largest[: 1 + _TRIAL_VALIDATION_TOKENS // largest.shape[1]]
    held_out_sums(trainer.net, trainer.prior, [some])  # the first call is slow here too
    start = time.perf_counter()
    held_out_sums(trainer.net, trainer.prior, [some])
    return (time.perf_counter() - start) * corpus.held_out_tokens / some.size
