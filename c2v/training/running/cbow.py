"""word2vec's CBOW (Mikolov and others, 2013), which gives the baseline its own word vectors.

It learns from the same prepared text as the model that it opposes, with word2vec's usual settings.
The kernel is ours because libraries want the text again as strings, which costs more than CBOW.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import torch
from more_itertools import ichunked
from numpy.typing import NDArray
from torch import Tensor

from c2v.backend.kernels import kernel
from c2v.backend.loader import batches
from c2v.sampler import AliasSampler
from c2v.settings import Settings
from c2v.training.preparing.corpus import Corpus
from c2v.vocab import FIRST_WORD, Vocab

WINDOW = 8  # the most words on each side; each target draws its own reach, up to this
NEGATIVES = 5
RATE = 0.05
SUBSAMPLE = 1e-4
MAX_SIZE = 128
PASSES = 3  # for each of the model's: a pass is cheap, and word2vec is seldom run just once
_BATCH_TOKENS = 8192
_STEPS_A_REPORT = 64  # for each thread
_MAX_EXPONENT = 20.0  # past this, the sigmoid is 0 to fp32


class _Step(NamedTuple):
    """The words of a batch that subsampling kept, and what was drawn for each."""

    words: NDArray[np.int64]
    sentences: NDArray[np.int64]
    reaches: NDArray[np.int64]
    noise: NDArray[np.int64]
    rate: float
    share_done: float  # of the whole training, after this step


def cold_start(corpus: Corpus, settings: Settings) -> tuple[Tensor, Tensor]:
    """The first values of the vectors that CBOW averages, and of those that it predicts."""
    size = min(settings.target_size, MAX_SIZE)
    generator = torch.Generator().manual_seed(settings.seed)
    inputs = (torch.rand(len(corpus.vocab), size, generator=generator) - 0.5) / size
    return inputs, torch.zeros_like(inputs)


def train(
    tables: Sequence[Tensor], corpus: Corpus, settings: Settings, threads: int = 1
) -> Iterator[float]:
    """Train those two tables in place, and yield the share that is done, several times a second.

    Threads write to the tables without locks, as word2vec's do. So only one gives an exact result.
    """
    inputs, outputs = (table.numpy() for table in tables)

    def learn(step: _Step) -> float:
        _learn(inputs, outputs, step.words, step.sentences, step.reaches, step.noise, step.rate)
        return step.share_done

    with ThreadPoolExecutor(threads) as pool:
        for some in ichunked(_steps(corpus, settings), threads * _STEPS_A_REPORT):
            yield max(pool.map(learn, some))


def _steps(corpus: Corpus, settings: Settings) -> Iterator[_Step]:
    # A starting model's counts would make this text's words too rare as noise, so they would fit
    # every context.
    counts = np.zeros_like(corpus.vocab.counts)
    for group in corpus.train.values():
        counts += np.bincount(group.ravel(), minlength=len(counts))
    vocab = Vocab(dict(zip(corpus.vocab.ids, counts[FIRST_WORD:].tolist(), strict=True)))
    rng = np.random.default_rng(settings.seed)
    sampler = AliasSampler(vocab.counts)
    chance = vocab.target_chance(SUBSAMPLE)
    total = PASSES * settings.tokens_to_train(corpus.epoch_tokens)
    done = 0
    for batch in batches(corpus.train, _BATCH_TOKENS, settings.seed):
        kept = rng.random(batch.ids.shape) < chance[batch.ids]
        words = batch.ids[kept]
        sentences = kept.nonzero()[0]
        reaches = rng.integers(1, WINDOW + 1, len(words))
        noise = sampler.draw((len(words), NEGATIVES), rng)
        rate = RATE * (1 - done / total)
        done += batch.tokens
        yield _Step(words, sentences, reaches, noise, rate, min(1.0, done / total))
        if done >= total:
            break


@kernel
def _learn(
    inputs: NDArray[np.float32],
    outputs: NDArray[np.float32],
    words: NDArray[np.int64],
    sentences: NDArray[np.int64],
    reaches: NDArray[np.int64],
    noise: NDArray[np.int64],
    rate: float,
) -> None:
    """A step of negative sampling for each word, predicted from the mean of those around it."""
    size = inputs.shape[1]
    total, error = np.zeros(size, np.float32), np.zeros(size, np.float32)
    around = np.zeros(2 * WINDOW, np.int64)
    for i in range(len(words)):
        count = 0
        total[:] = 0
        error[:] = 0
        for j in range(max(0, i - reaches[i]), min(len(words), i + reaches[i] + 1)):
            if j != i and sentences[j] == sentences[i]:
                around[count] = words[j]
                count += 1
                row = inputs[words[j]]
                for d in range(size):
                    total[d] += row[d]
        for k in range(1 + NEGATIVES if count else 0):
            row = outputs[noise[i, k - 1] if k else words[i]]
            product = np.float32(0)
            for d in range(size):
                product += total[d] * row[d]
            miss = (k == 0) - 1 / (1 + np.exp(min(-float(product) / count, _MAX_EXPONENT)))
            step = np.float32(rate * miss)
            share = np.float32(rate * miss / count)
            for d in range(size):
                error[d] += step * row[d]
                row[d] += share * total[d]
        for j in range(count):
            row = inputs[around[j]]
            for d in range(size):
                row[d] += error[d]
