"""Fit the re-ranking weights on the tuning parts of both sets of blanks, and print them.

They maximise the probability that the shortlist gives to the right answers, together.

Usage: python -m benchmarks.ranking [MODEL]
"""

import dataclasses
import sys

import numpy as np
import torch
from torch import Tensor

import c2v
from c2v.backend.arrays import best
from c2v.inference.reranking import Reranker, Weights
from c2v.text.english import everyday

_FITTED_WORDS = 20  # more than a shortlist, so that the first pass's weights see their effect
_FIRST_GUESS = Weights(prior=0.8, repeat=0, sentence=0, topic=0)
_SHRINKAGE = 0.05  # keeps a weight finite where few blanks speak for it


def signs(model: c2v.Model) -> tuple[Tensor, Tensor]:
    """The signs of each blank's best words, (blanks, words, signs), and which words are right."""
    engine = model.network
    reranker = Reranker(engine, model.word_average(), _FIRST_GUESS)
    all_signs, all_right = [], []
    for sentence, answers in everyday.blanks("tune"):
        query = model.codec.query(sentence)
        plain = engine.slot_scores([query])[0]
        words = best(reranker.first_pass(query, prior=1), _FITTED_WORDS)
        repeated = np.isin(words, reranker.repeats(query))
        others = reranker.signs(query, [model.vocab.words[word] for word in words])
        all_signs.append(np.stack([plain[words], engine.prior[words], repeated, *others], 1))
        all_right.append([engine.vocab.words[word] in answers for word in words])
    return torch.from_numpy(np.stack(all_signs)).double(), torch.tensor(all_right)


def fit(model: c2v.Model) -> Weights:
    values, right = signs(model)
    answerable = right.any(dim=1)
    values, right = values[answerable], right[answerable]
    weights = torch.eye(values.shape[2], dtype=torch.float64)[0].clone().requires_grad_()
    optimiser = torch.optim.LBFGS([weights], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        logs = (values @ weights).log_softmax(dim=1).masked_fill(~right, -torch.inf)
        total = -logs.logsumexp(dim=1).sum() + _SHRINKAGE * weights.square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    # Only the order matters, so the slot's own log-probability keeps the weight 1.
    prior, repeat, sentence, topic = (weights[1:] / weights[0]).tolist()
    return Weights(*(round(weight, 2) for weight in (1 + prior, -repeat, sentence, topic)))


if __name__ == "__main__":
    print(dataclasses.asdict(fit(c2v.load(*sys.argv[1:]))))
