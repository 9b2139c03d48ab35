"""context2vec (Melamud, Goldberger and Dagan, 2016).

    <s> the river ──► left table ──► left-to-right LSTM ──┐
                                                          ├─► combine ─► context · target table
    was muddy </s> ─► right table ─► right-to-left LSTM ──┘

- The two sides share nothing, and neither reads the word in the slot.
- A batch holds sentences of one length. With no padding, reversing one is a plain flip.
- The tables give sparse gradients, so that a step touches only the rows in use.
"""

import torch
from torch import Tensor, nn

from c2v.backend import fast_lstm
from c2v.settings import Activation, Combiner, Settings
from c2v.vocab import END, START


class Side(nn.Module):
    """A word table and an LSTM that read a sentence from one end."""

    def __init__(self, rows: int, settings: Settings) -> None:
        super().__init__()
        self.table = _table(rows, settings.embed_size)
        self.lstm = nn.LSTM(settings.embed_size, settings.hidden_size, settings.layers)

    def forward(self, first: int, ids: Tensor, places: Tensor | None = None) -> Tensor:
        """The state in front of each slot: (length, batch) to (length, batch, hidden).

        With `places`, which count along the flattened `ids`, only those: (places, hidden).
        """
        # Reading <s> or </s> first keeps the LSTM one step behind, so a word never sees itself.
        behind = torch.cat([torch.full_like(ids[:1], first), ids[:-1]])
        if self.training and ids.is_cpu:
            return fast_lstm.states(self.table, self.lstm, behind, places)
        states, _ = self.lstm(self.table(behind))
        return states if places is None else states.flatten(0, 1)[places]


class MLP(nn.Module):
    """The paper's combiner: both states side by side, through linear layers."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        sizes = [2 * settings.hidden_size] * settings.mlp_layers + [settings.target_size]
        self.layers = nn.ModuleList(map(nn.Linear, sizes[:-1], sizes[1:]))
        self.activation = torch.relu if settings.activation == Activation.RELU else torch.tanh
        self.dropout = nn.Dropout(settings.dropout)

    def forward(self, left: Tensor, right: Tensor) -> Tensor:
        x = torch.cat([left, right], dim=-1)
        for depth, layer in enumerate(self.layers):
            x = layer(self.dropout(self.activation(x) if depth else x))
        return x


class Weighted(nn.Module):
    """A lighter combiner: each dimension learns its own mix of the two states."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.mix = nn.Parameter(torch.zeros(2, settings.hidden_size))
        self.scale = nn.Parameter(torch.ones(1))
        self.dropout = nn.Dropout(settings.dropout)

    def forward(self, left: Tensor, right: Tensor) -> Tensor:
        share = self.mix.softmax(dim=0)
        mixed: Tensor = share[0] * self.dropout(left) + share[1] * self.dropout(right)
        return self.scale * mixed


class Context2Vec(nn.Module):
    def __init__(self, rows: int, settings: Settings) -> None:
        super().__init__()
        self.left = Side(rows, settings)
        self.right = Side(rows, settings)
        self.combine = MLP(settings) if settings.combine == Combiner.MLP else Weighted(settings)
        self.target = _table(rows, settings.target_size)

    def cold_start(self, seed: int) -> "Context2Vec":
        """Give all weights their starting values, from a generator that no other thread shares."""
        generator = torch.Generator().manual_seed(seed)
        for side in (self.left, self.right):
            nn.init.normal_(side.table.weight, 0, side.table.embedding_dim**-0.5, generator)
        nn.init.zeros_(self.target.weight)
        for layer in self.modules():
            if isinstance(layer, nn.LSTM | nn.Linear):  # PyTorch's usual ranges
                fan = layer.hidden_size if isinstance(layer, nn.LSTM) else layer.in_features
                for weight in layer.parameters():
                    nn.init.uniform_(weight, -(fan**-0.5), fan**-0.5, generator)
        return self

    def tables(self) -> tuple[nn.Embedding, nn.Embedding, nn.Embedding]:
        return self.left.table, self.right.table, self.target

    def forward(self, ids: Tensor, slots: Tensor | None = None) -> Tensor:
        """The context of every slot: (batch, length) to (batch, length, target).

        With `slots`, which are places in the flattened `ids`, only those: (slots, target).
        """
        batch, length = ids.shape
        wanted = torch.arange(ids.numel(), device=ids.device) if slots is None else slots
        sentence = wanted // length
        place = wanted % length
        left = self.left(START, ids.T, place * batch + sentence)  # (slots, hidden)
        right = self.right(END, ids.T.flip(0), (length - 1 - place) * batch + sentence)
        contexts: Tensor = self.combine(left, right)
        return contexts.view(batch, length, -1) if slots is None else contexts


def _table(rows: int, size: int) -> nn.Embedding:
    return nn.Embedding(rows, size, sparse=True, _weight=torch.empty(rows, size))


def multiplications(settings: Settings) -> int:
    """Multiply-adds that one slot's context costs, for estimates of time."""
    hidden = settings.hidden_size
    lstms = 2 * 4 * hidden * (settings.embed_size + (2 * settings.layers - 1) * hidden)
    mlp = 2 * hidden * (2 * hidden * (settings.mlp_layers - 1) + settings.target_size)
    return lstms + (mlp if settings.combine == Combiner.MLP else 0)
