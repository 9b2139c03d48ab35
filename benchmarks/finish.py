"""Make a model ready to bundle: drop misspellings, whiten, fit its numbers, draw its atlas.

The numbers are the re-ranking weights, the share of a blank's neighbours, and the thresholds of
Exercises and quiz advice. Proofread's need learners' sentences, so `benchmarks.proofreading` fits
those.

Usage: python -m benchmarks.finish MODEL NEW_FOLDER [WHITENING]

A whitening of 1 would give every direction of the target table the same spread. Word similarity
gains up to there, but ranking by cosine and word senses lose past about 0.3. The default, 0, only
centres the table, which suits a model that continues a whitened one.
"""

import shutil
import sys
from importlib import resources
from pathlib import Path

import torch
from torch import Tensor

import c2v
from benchmarks import leads, ranking
from c2v import checkpoint, explore
from c2v.explore import atlases
from c2v.model import MLP, Context2Vec
from c2v.vocab import FIRST_WORD, Vocab


def well_spelt(vocab: Vocab) -> Vocab:
    """Without the misspellings that codespell lists: Proofread trusts a word that a model knows."""
    listing = resources.files("codespell_lib").joinpath("data/dictionary.txt").read_text("utf-8")
    wrong = {line.split("->")[0] for line in listing.splitlines()} - vocab.spellings.keys()
    counts = {word: count for word, count in vocab.word_counts().items() if word not in wrong}
    return Vocab(counts, vocab.tokeniser, vocab.spellings)


def whiten(net: Context2Vec, counts: Tensor, power: float) -> None:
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


def main(name: str, folder: Path, whitening: float = 0) -> None:
    saved = c2v.load(name).checkpoint
    vocab = well_spelt(saved.vocab)
    rows = [*range(FIRST_WORD), *saved.vocab.encode(vocab.ids)]
    net = saved.network()
    for table in net.tables():
        table.weight.data = table.weight[rows]
    whiten(net, torch.from_numpy(vocab.counts), whitening)
    vectors, targets = checkpoint.load_baseline(saved.folder, saved.vocab)
    checkpoint.save_baseline(folder, vectors.floats()[rows], targets.floats()[rows], vocab)
    parts = (folder, net, vocab, saved.settings, saved.origin | {"whitening": whitening})
    checkpoint.save(*parts)
    model = c2v.load(folder)
    weights, share = ranking.fit(model)
    fitted = {**saved.fitted, "neighbours": {"share": share}}
    checkpoint.save(*parts, ranking=weights, fitted=fitted | leads.fit(model))
    explore.atlas(model)
    shutil.copy(atlases.cached_file(model), folder)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), *map(float, sys.argv[3:]))
