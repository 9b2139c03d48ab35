"""Refusing a run that cannot fit in memory. The system would kill it without a word."""

import torch

from c2v.backend import devices
from c2v.errors import C2VError
from c2v.model import Context2Vec
from c2v.settings import Noise, Settings
from c2v.vocab import Vocab

_BYTES_A_NUMBER = 16  # four each for a number, its gradient, and about two copies
_SMALLER = "Lower the widths, the vocabulary or the batch."


def check(
    vocab: Vocab, settings: Settings, device: str, taught: bool = False, way_out: str = _SMALLER
) -> None:
    """The device holds the weights and a step. The host makes and saves the weights in any case."""
    with torch.device("meta"):
        weights = sum(p.numel() for p in Context2Vec(len(vocab), settings).parameters())
    if settings.start_share:  # two more copies, for the mix
        weights += weights // 2
    needs: dict[torch.device, float] = {devices.CPU: weights}
    needs[devices.choose(device)] = weights + _step_numbers(vocab, settings, taught)
    for place, numbers in needs.items():
        needed = _BYTES_A_NUMBER * numbers
        total = devices.total_memory(place)
        if needed > total:
            owner = "this machine" if place == devices.CPU else devices.describe(device)
            raise C2VError(
                f"This run needs about {needed / 2**30:,.1f} GB of memory, and {owner} has "
                f"{total / 2**30:,.1f} GB. {way_out}"
            )


def _step_numbers(vocab: Vocab, settings: Settings, taught: bool) -> float:
    """The numbers that one step works out: those of the LSTMs, and those of the loss."""
    gates = 2 * 4 * settings.layers * settings.hidden_size  # four in each layer, on both sides
    if taught:  # a logit for every word, in the slots that subsampling keeps
        loss = vocab.target_share(settings.subsample) * len(vocab)
    elif settings.noise == Noise.SHARED:
        loss = settings.shared_negatives
    else:
        loss = settings.negatives * settings.target_size
    return settings.batch_tokens * (gates + loss)
