"""One worker's part in training: a step, a validation, and the state that they change.

- Frequent targets are subsampled. The LSTMs still read every word, but the combiner and the loss
  see only the slots that were kept, which saves time and gives rare words more weight.
- All chance in a step is seeded by the step's place in the run, so a resumed run repeats it.
- Validation is a full softmax with the prior. It is comparable whatever the loss or the noise.
- A continued model is a mix of the trained weights and the starting ones, which forgets far less
  (Wortsman and others, 2022). Steps move the trained weights alone.
"""

import contextlib
import math
from collections.abc import Iterator
from typing import Protocol

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, linear

from c2v.backend import batching, devices
from c2v.backend.distributed import WorkerGroup
from c2v.backend.fast_lstm import ROW_MULTIPLE
from c2v.backend.loader import Batch, Groups, batches, step_tokens
from c2v.backend.optimiser import Optimiser
from c2v.losses import SoftTargets, loss_sum, soft_loss_sum
from c2v.model import Context2Vec
from c2v.sampler import AliasSampler
from c2v.settings import Noise, Settings, Update
from c2v.vocab import FIRST_WORD, PAD, Vocab

WARM_UP_STEPS = 30
DECAY_SHARE = 0.7  # the rates fall to 0 over this last share of the run


class TrainingText(Protocol):
    """What the trainer reads of a prepared corpus."""

    vocab: Vocab
    train: Groups
    held_out: Groups
    epoch_tokens: int


class Teacher(Protocol):
    """A source of soft targets for the slots of a batch."""

    def targets(
        self, ids: np.ndarray, slots: np.ndarray, rng: np.random.Generator
    ) -> SoftTargets: ...


class Diverged(Exception):
    """The loss or a weight is no longer a finite number."""


class Trainer:
    def __init__(
        self,
        net: Context2Vec,
        corpus: TrainingText,
        settings: Settings,
        group: WorkerGroup,
        teacher: Teacher | None = None,
        bf16: bool = False,
    ) -> None:
        self.net = net.train()
        self.corpus = corpus
        self.settings = settings
        self.group = group
        self.teacher = teacher
        self.device = net.target.weight.device
        self.bf16 = bf16 and self.device.type == "cpu" and devices.has_bf16()
        self.optimiser = Optimiser(net, muon=settings.optimiser == Update.MUON)
        vocab = corpus.vocab
        self.sampler = AliasSampler(vocab.counts, settings.alpha)
        self.target_chance = vocab.target_chance(settings.subsample)
        self.prior = self._tensor(vocab.prior(settings.alpha, settings.subsample))
        self.log_noise = self._tensor(vocab.noise(settings.alpha).astype(np.float32)).log()
        self.start = starting_state(net.state_dict(), settings)
        self.tokens = 0
        self.total_tokens = settings.tokens_to_train(corpus.epoch_tokens)
        self.step_tokens = step_tokens(self.total_tokens, settings.batch_tokens, group.size)
        self.step_slots = self.step_tokens * vocab.target_share(settings.subsample)

    def state(self) -> dict[str, Tensor]:
        """The live tensors that, with `tokens`, decide the rest of the run."""
        optimiser = {f"optimiser.{name}": t for name, t in self.optimiser.state().items()}
        return self.net.state_dict() | optimiser | self.start

    @contextlib.contextmanager
    def mixed(self) -> Iterator[None]:
        """Inside the block, the network has the weights that the model would have."""
        live = self.net.state_dict() if self.start else {}
        trained = {name: weight.clone() for name, weight in live.items()}
        for name, weight in live.items():
            weight.lerp_(self.start[f"start.{name}"], self.settings.start_share)
        try:
            yield
        finally:
            for name, weight in live.items():
                weight.copy_(trained[name])

    def batches(self) -> Iterator[Batch]:
        """This worker's share of each step that is left."""
        rank, size, seed = self.group.rank, self.group.size, self.settings.seed
        for batch in batches(self.corpus.train, self.step_tokens, seed, self.tokens, rank, size):
            if self.tokens >= self.total_tokens:
                return
            yield batch

    def step(self, batch: Batch, stop: bool = False) -> tuple[float, float, bool]:
        """Learn from a batch. Returns all workers' loss and slots, and whether any asks to stop."""
        settings = self.settings
        loss, slots = self.loss(batch)
        gradients = self.optimiser.gradients(loss)
        gradients, (total, total_slots, stops) = self.group.pool(
            gradients, [loss.item(), slots, stop]
        )
        if not math.isfinite(total):
            raise Diverged
        share = self._schedule()
        self.optimiser.step(
            gradients, self.step_slots, share * settings.learning_rate, share * settings.table_rate
        )
        self.tokens += batch.tokens
        return total, total_slots, stops > 0

    def loss(self, batch: Batch) -> tuple[Tensor, int]:
        """The loss of this worker's share of a batch, and the number of slots that it sums."""
        settings = self.settings
        rng = np.random.default_rng([settings.seed, self.tokens, self.group.rank])
        if settings.dropout:
            devices.seed(self.device, int(rng.integers(2**63)))
        ids = batch.ids if len(batch.ids) else np.full((1, 1), PAD)  # more workers than sentences
        kept = np.flatnonzero(rng.random(ids.shape) < self.target_chance[ids])  # only words
        spare = (0, -len(kept) % ROW_MULTIPLE)
        with self._autocast():
            contexts = self.net(self._tensor(ids), self._tensor(np.pad(kept, spare)))

        if self.teacher:
            guesses = self.teacher.targets(ids, kept, rng)
            contexts = contexts[: len(kept)].float()
            return soft_loss_sum(contexts, guesses, self.log_noise, self.net.target), len(kept)

        targets = self._tensor(np.pad(ids.flat[kept], spare, constant_values=PAD))
        shared = settings.noise == Noise.SHARED
        shape = settings.shared_negatives if shared else (len(targets), settings.negatives)
        noise = self._tensor(self.sampler.draw(shape, rng))
        with self._autocast():
            return loss_sum(contexts, targets, noise, self.net.target, settings), len(kept)

    def _schedule(self) -> float:
        """The share of the peak learning rates that this step uses."""
        warm_up = (1 + self.tokens / self.step_tokens) / WARM_UP_STEPS
        return min(1.0, warm_up, (1 - self.tokens / self.total_tokens) / DECAY_SHARE)

    def validate(self) -> float:
        """The mean loss of the held-out words. The workers share them out, so all must call it."""
        groups = list(self.corpus.held_out.values())[self.group.rank :: self.group.size]
        with self.mixed(), self._autocast():
            sums = held_out_sums(self.net, self.prior, groups)
        loss, count = self.group.sum(sums).tolist()
        if not math.isfinite(loss):
            raise Diverged
        return float(loss / max(count, 1))

    def _autocast(self) -> torch.autocast:
        return torch.autocast("cpu", torch.bfloat16, enabled=self.bf16)

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.device)


def starting_state(weights: dict[str, Tensor], settings: Settings) -> dict[str, Tensor]:
    """A copy of a run's first weights, if it is to mix them into its model."""
    return {f"start.{name}": w.clone() for name, w in weights.items() if settings.start_share}


@torch.no_grad()
def held_out_sums(net: Context2Vec, prior: Tensor, groups: list[np.ndarray]) -> Tensor:
    """The sum of −log P(word | context) over the known words of some sentences, and their count."""
    sums = prior.new_zeros(2)
    if not groups:
        return sums
    batches = [torch.tensor(group.astype(np.int64), device=prior.device) for group in groups]
    with torch.autocast("cpu", enabled=False):  # each length is met once: no kernel is worth making
        contexts = torch.cat([net.eval()(ids).flatten(0, 1) for ids in batches])
    net.train()
    words = torch.cat([ids.flatten() for ids in batches])
    known = words >= FIRST_WORD
    contexts, words = contexts[known], words[known]
    for some in batching.batches(len(words), len(prior)):
        logits = linear(contexts[some], net.target.weight) + prior
        sums[0] += cross_entropy(logits, words[some], reduction="sum")
    sums[1] = len(words)
    return sums
