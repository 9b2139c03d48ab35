"""The loop that training is measured against: context2vec as it is usually written in PyTorch.

fp32, dense Adam, ten noise words gathered for each token, 100 sentences a batch, all cores. Its
batches are of one length, as in the original, so it loses no time to padding.
"""

import time

import numpy as np
import torch
from torch.nn.functional import logsigmoid

from c2v.model import Context2Vec
from c2v.sampler import AliasSampler
from c2v.settings import Settings
from c2v.trainer import held_out_sums
from c2v.training.preparing.corpus import Corpus
from c2v.vocab import FIRST_WORD

SENTENCES, NEGATIVES = 100, 10


def train(corpus: Corpus, settings: Settings, seconds: float) -> tuple[float, float]:
    """Its tokens a second, and its held-out loss at the end."""
    net, rng = Context2Vec(len(corpus.vocab), settings).cold_start(0), np.random.default_rng(0)
    net.eval()  # takes PyTorch's own LSTM, not ours; there is no dropout for it to turn off
    for table in net.tables():
        table.sparse = False
    adam, sampler = torch.optim.Adam(net.parameters(), 1e-3), AliasSampler(corpus.vocab.counts)
    groups = [rng.permutation(group) for group in corpus.train.values()]
    batches = [
        g[first : first + SENTENCES] for g in groups for first in range(0, len(g), SENTENCES)
    ]
    tokens, start = 0, time.perf_counter()
    for index in rng.permutation(len(batches)):
        ids = torch.from_numpy(batches[index].astype(np.int64))
        contexts = net(ids)
        noise = net.target(torch.from_numpy(sampler.draw((*ids.shape, NEGATIVES))))
        true = logsigmoid((contexts * net.target(ids)).sum(dim=-1))
        false = logsigmoid(-(noise @ contexts[..., None])).sum(dim=(-2, -1))
        adam.zero_grad()
        (-(true + false)[ids >= FIRST_WORD].mean()).backward()
        adam.step()
        tokens += ids.numel()
        if (elapsed := time.perf_counter() - start) > seconds:
            break
    prior = torch.from_numpy(corpus.vocab.prior(0.75, subsample=0))
    loss, count = held_out_sums(net, prior, list(corpus.held_out.values())).tolist()
    return tokens / elapsed, loss / count
