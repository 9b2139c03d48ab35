"""The two training objectives, summed over the slots whose target is a word.

Up to a constant for each context, both teach c·t ≈ log P(word | context) − log q(word), where q is
the noise distribution. `Vocab.prior` adds the log q back.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from c2v.settings import Settings
from c2v.vocab import FIRST_WORD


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
        losses = softplus(-true) + settings.negatives * softplus(false).mean(dim=1)
    else:
        false = false.masked_fill(noise == targets[:, None], -torch.inf)
        losses = -torch.cat([true[:, None], false], dim=1).log_softmax(dim=1)[:, 0]
    return losses[targets >= FIRST_WORD].sum()
