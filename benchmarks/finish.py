"""Make a trained model ready to be bundled: whiten, round to int8, and fit the re-ranking.

Usage: python -m benchmarks.finish MODEL NEW_FOLDER
"""

import dataclasses
import shutil
import sys
from pathlib import Path

import torch
from torch import Tensor

import c2v
from benchmarks import ranking
from c2v import checkpoint
from c2v.inference import int8
from c2v.model import MLP, Context2Vec
from c2v.vocab import FIRST_WORD

# 1 would give every direction the same spread. Word similarity gains up to there, but ranking by
# cosine and word senses lose past about 0.3. The recipe's starting model has had that much already.
WHITENING = 0.15


def whiten(net: Context2Vec, counts: Tensor, power: float = WHITENING) -> None:
    """Even out the target table's directions, and undo that in the MLP: no probability changes."""
    assert isinstance(net.combine, MLP)
    targets = net.target.weight[FIRST_WORD:]
    shares = counts[FIRST_WORD:].double().sqrt()  # so that rare words' noise does not set the axes
    shares /= shares.sum()
    centred = targets.double() - shares @ targets.double()
    variances, axes = torch.linalg.eigh(centred.T * shares @ centred)
    stretch = (variances / variances.mean()) ** (-power / 2)
    targets.copy_(centred @ (axes * stretch @ axes.T))
    *_, weight, bias = net.combine.parameters()
    for last in (weight, bias):
        last.copy_(axes / stretch @ axes.T @ last.double())


def main(name: str, folder: Path) -> None:
    saved = c2v.load(name).checkpoint
    vocab = saved.vocab
    whiten(saved.net, torch.from_numpy(vocab.counts))
    for matrix in int8.matrices(saved.net):
        matrix.copy_(int8.rounded(matrix))
    shutil.copytree(saved.folder, folder)  # for its baseline
    parts = (folder, saved.net, vocab, saved.settings, saved.origin | {"whitening": WHITENING})
    checkpoint.save(*parts)
    checkpoint.save(*parts, ranking=dataclasses.asdict(ranking.fit(c2v.load(folder))))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
