"""The two training objectives, summed over slots.

Up to a constant for each context, both teach c·t ≈ log P(word | context) − log q(word), where q is
the noise distribution. `Vocab.prior` adds the log q back.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from c2v.settings import Settings


def loss_sum(
    contexts: Tensor, targets: Tensor, noise: Tensor, table: nn.Embedding, settings: Settings
) -> Tensor:
    """`contexts` is (slots, size), `targets` is (slots,), and `noise` is (K,) or (slots, k)."""
    true = (contexts * table(targets)).sum(dim=-1).float()  # (slots,)
    if noise.ndim == 1:
        false = (contexts @ table(noise).T).float()  # (slots, K): sharing makes it one product
    else:
        false = (table(noise) * contexts[:, None]).sum(dim=-1).float()  # (slots, k)

    if settings.loss == "negative-sampling":
        # −log σ(x) = softplus(−x). However many were drawn, the noise weighs as k words.
        return softplus(-true).sum() + softplus(false).sum() * (settings.negatives / false.shape[1])

    false = false.masked_fill(noise == targets[:, None], -torch.inf)
    return -torch.cat([true[:, None], false], dim=1).log_softmax(dim=1)[:, 0].sum()
