"""Starting the word tables from a Hugging Face model's, which saves tens of millions of tokens."""

import torch
from torch import Tensor

from c2v.inference.pretrained import Pretrained
from c2v.model import Context2Vec
from c2v.vocab import FIRST_WORD, Vocab

_DROPPED_COMPONENTS = 2  # the largest ones mostly encode frequency
INPUT_STD, TARGET_STD = 0.6, 0.25  # chosen by the validation loss of short runs


def word_vectors(name: str, vocab: Vocab) -> Tensor:
    """A row for each word: its vector in the named model, or the mean of its pieces' vectors."""
    return Pretrained(name, fills_masks=False).word_vectors(list(vocab.ids))


@torch.no_grad()
def fill_tables(net: Context2Vec, vectors: Tensor) -> None:
    """Fill each table with as many principal components of `vectors` as it has room for."""
    from sklearn.decomposition import PCA

    components = torch.from_numpy(PCA().fit_transform(vectors.numpy()))[:, _DROPPED_COMPONENTS:]
    for table, std in zip(net.tables(), (INPUT_STD, INPUT_STD, TARGET_STD), strict=True):
        rows = components[:, : table.embedding_dim]
        table.weight[FIRST_WORD:, : rows.shape[1]] = rows * (std / rows.std())
