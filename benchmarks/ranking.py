"""Fit how a model ranks its answers, on the tuning parts of c2v's own blanks, and print it.

The weights maximise the probability that the shortlist gives to the right answers, together.

Usage: python -m benchmarks.ranking [MODEL]
"""

import dataclasses
import random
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
_TIES = range(30)
_SHARES = (1.0, 0.9, 0.8, 0.7, 0.6, 0.5)
_COST_OF_UNRELATED = 0.03  # of the first answers
_PAIRINGS = 5  # the cost differs by two points from one to the next


def signs(model: c2v.Model, blanks: list[everyday.Blank]) -> tuple[Tensor, Tensor]:
    """The signs of each blank's best words, (blanks, words, signs), and which words are right.

    A blank with no right word among them is left out.
    """
    engine = model.network
    reranker = Reranker(engine, model.word_average(), _FIRST_GUESS)
    all_signs, all_right = [], []
    for sentence, answers in blanks:
        text = model.codec.parse(sentence)
        query = model.codec.closed(model.with_neighbours(text, text.slots)[0])
        plain = engine.slot_scores([query])[0]
        words = best(reranker.first_pass(query, prior=1), _FITTED_WORDS)
        repeated = np.isin(words, reranker.repeats(query))
        others = reranker.signs(query, [model.vocab.words[word] for word in words])
        all_signs.append(np.stack([plain[words], engine.prior[words], repeated, *others], 1))
        all_right.append([engine.vocab.words[word] in answers for word in words])
    values, right = torch.from_numpy(np.stack(all_signs)).double(), torch.tensor(all_right)
    return values[right.any(dim=1)], right[right.any(dim=1)]


def after_unrelated() -> list[everyday.Blank]:
    """Each tuning blank several times, after a different sentence each time."""
    alone = everyday.blanks("tune")
    orders = (random.Random(seed).sample(alone, len(alone)) for seed in range(_PAIRINGS))
    return [blank for order in orders for blank in everyday.after_unrelated(order)]


def losses(values: Tensor, right: Tensor, weights: Tensor) -> Tensor:
    return -(values @ weights).log_softmax(dim=1).masked_fill(~right, -torch.inf).logsumexp(dim=1)


def fit_weights(model: c2v.Model) -> Tensor:
    """A weight for each sign, from single sentences. These have no ties, so that one stays 0."""
    values, right = signs(model, everyday.blanks("tune"))
    weights = torch.eye(values.shape[2], dtype=torch.float64)[0].clone().requires_grad_()
    optimiser = torch.optim.LBFGS([weights], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        total = losses(values, right, weights).sum() + _SHRINKAGE * weights.square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    return weights.detach()


def fit_tie(model: c2v.Model, weights: Tensor) -> Tensor:
    """The same weights with the best for a tie, if half of all neighbours hold a clue."""
    related = everyday.blanks("tune", ["neighbours"])
    parts = [signs(model, some) for some in (related, after_unrelated())]
    tried = (torch.cat([weights[:-1], tie * weights[:1]]) for tie in _TIES)
    return min(tried, key=lambda own: sum(losses(*part, own).mean().item() for part in parts))


def named(weights: Tensor) -> dict[str, float]:
    """Only the order matters, so the slot's own log-probability keeps the weight 1."""
    prior, repeat, *others = (weights[1:] / weights[0]).tolist()
    return dataclasses.asdict(Weights(*(round(one, 2) for one in (1 + prior, -repeat, *others))))


def with_share(saved: Checkpoint, weights: Tensor, share: float) -> c2v.Model:
    fitted = {"neighbours": {"share": share}}
    trial = dataclasses.replace(saved, ranking=named(weights), fitted=fitted)
    return c2v.Model("trial", Context2VecEngine(trial), trial)


def fit_share(saved: Checkpoint, weights: Tensor) -> float:
    """The largest share for a run's reading at which an unrelated sentence costs little."""

    def right(blanks: list[everyday.Blank], share: float) -> float:
        return everyday.shares_right(blanks, with_share(saved, weights, share).best_words)[0]

    least = right(everyday.blanks("tune"), 0) - _COST_OF_UNRELATED
    unrelated = after_unrelated()
    return next((share for share in _SHARES if right(unrelated, share) >= least), _SHARES[-1])


def fit(model: c2v.Model) -> tuple[dict[str, float], float]:
    """The re-ranking weights, and the share of a run's reading."""
    saved = model.checkpoint
    weights = fit_weights(model)
    weights = fit_tie(with_share(saved, weights, _SHARES[0]), weights)
    return named(weights), fit_share(saved, weights)


if __name__ == "__main__":
    print(*fit(c2v.load(*sys.argv[1:])))
