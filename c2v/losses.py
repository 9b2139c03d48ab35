"""The training objectives, summed over the slots whose target is a word.

Up to a constant for each context, all teach c·t ≈ log P(word | context) − log q(word), where q is
the noise distribution. `Vocab.prior` adds the log q back.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from c2v.settings import Loss, Settings
from c2v.vocab import FIRST_WORD


class SoftTargets(NamedTuple):
    """Several words for each slot, with shares that add up to 1. Both are (slots, words)."""

    words: Tensor
    shares: Tensor


def loss_sum(
    contexts: Tensor, targets: Tensor, noise: Tensor, table: nn.Embedding, settings: Settings
) -> Tensor:
    """The loss, summed over the slots.

    `contexts` is (slots, size), `targets` is (slots,), and `noise` is (K,) or (slots, k).
    """
    true = (contexts * table(targets)).sum(dim=-1).float()  # (slots,)
    if noise.ndim == 1:
        false = (contexts @ table(noise).T).float()  # (slots, K): sharing makes it one product
    else:
        false = (table(noise) * contexts[:, None]).sum(dim=-1).float()  # (slots, k)

    if settings.loss == Loss.NEGATIVE_SAMPLING:
        # −log σ(x) = softplus(−x). However many were drawn, the noise weighs as k words.
        losses = softplus(-true) + settings.negatives * softplus(false).mean(dim=1)
    else:
        false = false.masked_fill(noise == targets[:, None], -torch.inf)
        losses = -torch.cat([true[:, None], false], dim=1).log_softmax(dim=1)[:, 0]
    return losses[targets >= FIRST_WORD].sum()


def soft_loss_sum(
    contexts: Tensor, targets: SoftTargets, log_noise: Tensor, table: nn.Embedding
) -> Tensor:
    """The cross-entropy of a teacher's targets under the full softmax, summed over the slots.

    Beside the teacher's own cost, the whole vocabulary is cheap, so no noise words are drawn.
    """
    every_row = table(torch.arange(len(log_noise), device=contexts.device))
    logits = (contexts @ every_row.T).float() + log_noise  # (slots, rows)
    return -(targets.shares * logits.log_softmax(dim=1).gather(1, targets.words)).sum()
