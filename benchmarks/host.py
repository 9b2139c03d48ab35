"""What the CPU does for a run on a GPU: it masks the teacher's batches, and trains the baseline.

Usage: python -m benchmarks.host CORPUS_FOLDER/simplewiki.txt.xz
"""

import itertools
import os
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

import numpy as np
import torch
from torch import Tensor

from benchmarks import report
from c2v.backend import devices, processes
from c2v.backend.loader import batches
from c2v.readers.document import Source
from c2v.settings import preset
from c2v.training.preparing.corpus import Corpus, prepare
from c2v.training.running import cbow
from c2v.training.running.teacher import MaskedModel

SETTINGS = preset("base").changed(batch_tokens=16_384, max_tokens=10_000_000)
TEACHER = "distilbert/distilbert-base-uncased"
STEPS = 60


def masking_speed(corpus: Corpus) -> float:
    """Tokens a second through a teacher whose network, and choice of two words, cost nothing."""
    teacher = MaskedModel(TEACHER, corpus.vocab, SETTINGS, devices.CPU)
    teacher.words = teacher.word_pieces = torch.arange(2)
    teacher.log_chance = torch.zeros(2)

    def net(input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        masks = int((input_ids == teacher.model.mask).sum())
        return torch.zeros(1, 1, masks, 2)

    teacher.model.net = mock.Mock(side_effect=net, device=devices.CPU)
    rng = np.random.default_rng(0)
    chance = corpus.vocab.target_chance(SETTINGS.subsample)
    steps = list(itertools.islice(batches(corpus.train, SETTINGS.batch_tokens, seed=0), STEPS))

    def teach() -> None:
        for ids, _ in steps:
            teacher.targets(ids, np.flatnonzero(rng.random(ids.shape) < chance[ids]), rng)

    as_on_a_gpu = mock.patch.dict("c2v.training.running.teacher._BATCH_PIECES", cpu=16_384)
    with as_on_a_gpu, devices.one_fast_thread():
        (seconds,) = report.median_seconds(teach, rounds=3)
    return sum(step.tokens for step in steps) / seconds


def baseline_seconds(corpus: Corpus, threads: int) -> float:
    tables = cbow.cold_start(corpus, SETTINGS)
    start = time.perf_counter()
    list(cbow.train(tables, corpus, SETTINGS, threads))
    return time.perf_counter() - start


def main(path: Path) -> None:
    corpus = prepare([Source(path)], SETTINGS)
    report.figure("masking, tokens a second", masking_speed(corpus), at_least=400_000)
    for threads in (1, processes.cores()):
        report.figure(f"the baseline on {threads} threads, s", baseline_seconds(corpus, threads))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["C2V_HOME"] = home
        main(Path(sys.argv[1]))
    report.finish()
