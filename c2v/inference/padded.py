"""context2vec as an ordinary PyTorch module: padded batches, and dense gradients."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from c2v.backend.arrays import Floats
from c2v.errors import C2VError
from c2v.inference.codec import TextCodec
from c2v.model import Context2Vec, Side
from c2v.vocab import END, FIRST_WORD, START


class PaddedNetwork(nn.Module):
    prior: Tensor

    def __init__(self, own: Context2Vec, codec: TextCodec, prior: Floats) -> None:
        """It takes the network over."""
        super().__init__()
        own.requires_grad_(True)
        for table in own.tables():
            table.sparse = False
        self.left, self.right = own.left, own.right
        self.combine, self.target = own.combine, own.target
        self.register_buffer("prior", torch.tensor(prior))
        self.prior[:FIRST_WORD] = -torch.inf  # a special token is never an answer
        self.codec = codec
        self.words = list(codec.vocab.words)
        self.eval()

    def batch(self, sentences: str | Iterable[str]) -> tuple[Tensor, Tensor]:
        """The padded word ids of some plain sentences, (batch, length), and their lengths."""
        texts = [sentences] if isinstance(sentences, str) else sentences
        rows = [self.codec.vocab.encode(self.codec.words(text)) for text in texts]
        if not (rows and all(rows)):
            raise C2VError("A batch needs at least one sentence, and a word in each.")
        ids = nn.utils.rnn.pad_sequence(list(map(torch.tensor, rows)), batch_first=True)
        return ids, torch.tensor(list(map(len, rows)))

    def forward(self, ids: Tensor, lengths: Tensor) -> Tensor:
        """Every token's context, with zeros at the padding: (batch, length, size)."""
        mirror = _mirror(ids, lengths)
        is_token = mirror >= 0
        # Each sentence is reversed within its own length, so that no LSTM reads padding first.
        mirror = mirror.clamp(min=0)
        left = _states(self.left, START, ids)
        right = _states(self.right, END, ids.gather(1, mirror))
        right = right.take_along_dim(mirror[..., None], dim=1)
        return self.combine(left, right) * is_token[..., None]

    def logits(self, contexts: Tensor) -> Tensor:
        """The logit of each of `words` in each context. Their softmax is its probability."""
        return contexts @ self.target.weight.T + self.prior

    def loss(self, ids: Tensor, lengths: Tensor) -> Tensor:
        """The mean cross-entropy of a padded batch's known words."""
        known = (_mirror(ids, lengths) >= 0) & (ids >= FIRST_WORD)
        return nn.functional.cross_entropy(self.logits(self(ids, lengths)[known]), ids[known])


def _mirror(ids: Tensor, lengths: Tensor) -> Tensor:
    """Each token's place, counted from its sentence's end. It is negative for padding."""
    ends = torch.as_tensor(lengths, device=ids.device)[:, None]
    return ends - 1 - torch.arange(ids.shape[1], device=ids.device)


def _states(side: Side, first: int, ids: Tensor) -> Tensor:
    """The state in front of each token: (batch, length, hidden)."""
    states, _ = side.lstm(side.table(pad(ids, (1, -1), value=first).T))
    return states.transpose(0, 1)
