"""The weight update: Muon or Adam for the dense weights, and Adagrad for the table rows in use.

Muon (Jordan and others, 2024) moves a matrix equally far in every direction of its gradient, so the
faint directions learn as fast as the few strong ones. Biases are left to Adam.

Dense Adam would sweep three whole tables at every step, which costs more than the model itself.
Adagrad needs no sweep, since a row without a gradient stays as it is, and one number for each row
is state enough.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

import torch
from torch import Tensor, nn
from torch.optim.adam import adam

CLIP = 1.0
BETAS = (0.9, 0.99)
_MOMENTUM = 0.95  # Muon's
_DAMPING = 5e-6  # a direction with less than this share of the squares may be only rounding
_ADAM_STEP = 0.2  # about how far Adam moves a weight at a rate of 1
# Where the rows' sums of squares start, for the left, right and target tables.
# From 0, the faintest first gradient would take a full step.
FLOORS = (1e-2, 1e-2, 1.0)
# About what each reading of a word adds to those sums.
_SQUARES_PER_USE = (1e-2, 1e-2, 1e-1)


class Network(Protocol):
    def tables(self) -> Sequence[nn.Embedding]: ...
    def parameters(self) -> Iterator[nn.Parameter]: ...


class SparseGradient(NamedTuple):
    """A table's gradient: distinct row ids, and a row of values for each."""

    ids: Tensor
    values: Tensor

    @classmethod
    def summed(cls, ids: Tensor, values: Tensor) -> "SparseGradient":
        distinct, place = ids.unique(return_inverse=True)
        total = values.new_zeros(len(distinct), values.shape[1])
        return cls(distinct, total.index_add_(0, place, values))

    @classmethod
    def pooled(cls, parts: Sequence["SparseGradient"]) -> "SparseGradient":
        """The sum of some gradients, which is the same to the bit whoever works it out.

        On a GPU, `index_add_` adds the values of a repeated id in any order. No part repeats one.
        """
        distinct = torch.cat([ids for ids, _ in parts]).unique()
        total = parts[0].values.new_zeros(len(distinct), parts[0].values.shape[1])
        for ids, values in parts:
            total.index_add_(0, torch.searchsorted(distinct, ids), values)
        return cls(distinct, total)


class Gradients(NamedTuple):
    dense: Tensor  # those of all the other weights, end to end
    tables: list[SparseGradient]


def row_squares_after(counts: Tensor) -> Tensor:
    """Adagrad's state for words already read so often: a continued run moves them less."""
    pairs = zip(FLOORS, _SQUARES_PER_USE, strict=True)
    return torch.stack([floor + per_use * counts.float() for floor, per_use in pairs])


def orthogonal(matrix: Tensor, seed: int) -> Tensor:
    """The same directions, all of length 1: the Q of a QR decomposition.

    QR favours the first columns, so each seed takes them in another order.
    """
    if len(matrix) < matrix.shape[1]:
        return orthogonal(matrix.T, seed).T
    order = torch.randperm(matrix.shape[1], generator=torch.Generator().manual_seed(seed))
    columns = matrix.T[order]
    gram = columns @ columns.T
    gram.diagonal().add_(_DAMPING * gram.diagonal().sum() + 1e-30)
    triangle = torch.linalg.cholesky_ex(gram).L  # no error for a NaN: the trainer reports that
    found: Tensor = torch.linalg.solve_triangular(triangle.T, columns.T, upper=True, left=False)
    return found.T[order.argsort()].T


class Optimiser:
    def __init__(self, net: Network, muon: bool) -> None:
        self.muon = muon
        self.tables = [table.weight for table in net.tables()]
        self.dense = [p for p in net.parameters() if all(p is not t for t in self.tables)]
        self.means = torch.cat([torch.zeros_like(p).flatten() for p in self.dense])
        self.squares = torch.zeros_like(self.means)
        self.steps = self.means.new_zeros(len(self.dense))
        self.row_squares = row_squares_after(self.means.new_zeros(len(self.tables[0])))

    def state(self) -> dict[str, Tensor]:
        """The live tensors: save them, or copy into them."""
        return {name: getattr(self, name) for name in ("means", "squares", "steps", "row_squares")}

    def gradients(self, loss: Tensor) -> Gradients:
        found = torch.autograd.grad(loss, [*self.tables, *self.dense])
        sparse, dense = found[: len(self.tables)], found[len(self.tables) :]
        # PyTorch's public accessors would first sort the rows, which is slower than `summed`.
        rows = [SparseGradient.summed(g._indices()[0], g._values()) for g in sparse]  # noqa: SLF001
        return Gradients(torch.cat([grad.flatten() for grad in dense]), rows)

    @torch.no_grad()
    def step(self, gradients: Gradients, slots: float, rate: float, table_rate: float) -> None:
        """Apply the gradients of a loss summed over a batch that holds `slots` when full."""
        for table, sums, (ids, values) in zip(
            self.tables, self.row_squares, gradients.tables, strict=True
        ):
            sums[ids] += values.square().mean(dim=1)
            table.index_add_(0, ids, values * (-table_rate * sums[ids].rsqrt())[:, None])

        # Dividing by the larger of the two gives the mean gradient, clipped.
        divisor = (gradients.dense.norm() / CLIP).clamp(min=slots)
        parts = map(self._per_weight, (gradients.dense / divisor, self.means, self.squares))
        steps_taken = int(self.steps.max())  # as Adam counts them, for the biases
        for_adam = []
        for weight, steps, grad, mean, square in zip(self.dense, self.steps, *parts, strict=True):
            if self.muon and weight.ndim == 2:
                mean.lerp_(grad, 1 - _MOMENTUM)
                ahead = grad.lerp(mean, _MOMENTUM)  # Nesterov's
                even = orthogonal(ahead, seed=steps_taken)
                weight.sub_(even, alpha=rate * _ADAM_STEP * max(weight.shape) ** 0.5)
            else:
                for_adam.append((weight, grad, mean, square, steps))

        weights, grads, means, squares, all_steps = map(list, zip(*for_adam, strict=True))
        # The function, since the Adam class takes over a second to import the compiler.
        adam(
            weights,
            grads,
            means,
            squares,
            max_exp_avg_sqs=[],
            state_steps=all_steps,
            fused=True,
            amsgrad=False,
            beta1=BETAS[0],
            beta2=BETAS[1],
            lr=rate,
            weight_decay=0.0,
            eps=1e-8,
            maximize=False,
        )

    def _per_weight(self, flat: Tensor) -> list[Tensor]:
        parts = flat.split([p.numel() for p in self.dense])
        return [part.view_as(p) for part, p in zip(parts, self.dense, strict=True)]
