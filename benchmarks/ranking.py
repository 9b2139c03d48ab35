"""Fit the re-ranking weights on the tuning parts of the general blanks, and print them.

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
from c2v.checkpoint import Checkpoint
from c2v.inference.context2vec import Context2VecEngine
from c2v.inference.reranking import Reranker, Weights
from c2v.text.english import everyday

_FITTED_WORDS = 20  # more than a shortlist, so that the first pass's weights see their effect
_FIRST_GUESS = Weights(prior=0.8, repeat=0, sentence=0, topic=0)
_SHRINKAGE = 0.05  # keeps a weight finite where few blanks speak for it
_SHARES = (1.0, 0.9, 0.8, 0.7, 0.6, 0.5)
_COST_OF_UNRELATED = 0.02  # of the first answers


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


def fit_share(saved: Checkpoint) -> float:
    """The largest share for a run's reading at which an unrelated sentence costs little."""
    alone = everyday.blanks("tune")

    def right(items: list[everyday.Blank], share: float) -> float:
        trial = dataclasses.replace(saved, fitted={"neighbours": {"share": share}})
        model = c2v.Model("trial", Context2VecEngine(trial), trial)
        return everyday.shares_right(items, model.best_words)[0]

    least = right(alone, 0) - _COST_OF_UNRELATED
    unrelated = everyday.after_unrelated(alone)
    return next((share for share in _SHARES if right(unrelated, share) >= least), _SHARES[-1])


if __name__ == "__main__":
    print(dataclasses.asdict(fit(c2v.load(*sys.argv[1:]))))
