"""Starting the word tables from a Hugging Face model's, which saves tens of millions of tokens."""

import torch
from torch import Tensor

from c2v.errors import C2VError
from c2v.model import Context2Vec
from c2v.vocab import FIRST_WORD, Vocab

_DROPPED_COMPONENTS = 2  # the largest ones mostly encode frequency
INPUT_STD, TARGET_STD = 0.6, 0.25  # chosen by the validation loss of short runs


def word_vectors(name: str, vocab: Vocab) -> Tensor:
    """A row for each word: its vector in the named model, or the mean of its pieces' vectors."""
    try:
        import transformers
    except ImportError as error:
        raise C2VError(
            'A warm start needs the transformers library. Run: pip install ".[warm-start]"'
        ) from error
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        tokeniser = transformers.AutoTokenizer.from_pretrained(name)
        model = transformers.AutoModel.from_pretrained(name, use_safetensors=True)
    except (OSError, ValueError) as error:
        raise C2VError(
            f"Cannot load {name!r} for a warm start. Check the connection, and give a Hugging Face "
            "name such as google-bert/bert-base-uncased, or a folder that holds such a model."
        ) from error
    table = model.get_input_embeddings().weight.detach().float()
    # The leading space makes byte-level tokenisers spell a whole word, not the end of one.
    pieces = tokeniser([f" {word}" for word in vocab.ids], add_special_tokens=False)["input_ids"]
    return torch.stack([table[ids or [0]].mean(dim=0) for ids in pieces])


@torch.no_grad()
def warm_start(net: Context2Vec, vectors: Tensor) -> None:
    """Fill each table with as many principal components of `vectors` as it has room for."""
    vectors = vectors - vectors.mean(dim=0)
    axes = torch.linalg.eigh(vectors.T @ vectors).eigenvectors.flip(1)[:, _DROPPED_COMPONENTS:]
    for table, std in zip(net.tables(), (INPUT_STD, INPUT_STD, TARGET_STD), strict=True):
        rows = vectors @ axes[:, : table.embedding_dim]
        table.weight[FIRST_WORD:, : rows.shape[1]] = rows * (std / rows.std())
