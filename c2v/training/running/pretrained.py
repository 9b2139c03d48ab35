"""Loading Hugging Face models, and starting the word tables from one's.

Such a warm start saves tens of millions of tokens.
"""

import os
from collections.abc import Sequence
from typing import Any

import safetensors
import torch
from torch import Tensor

from c2v.errors import C2VError
from c2v.model import Context2Vec
from c2v.vocab import FIRST_WORD, Vocab

_DROPPED_COMPONENTS = 2  # the largest ones mostly encode frequency
INPUT_STD, TARGET_STD = 0.6, 0.25  # chosen by the validation loss of short runs


def located(name: str) -> str:
    """A name that means the same model from any working folder."""
    return os.path.abspath(name) if os.path.isdir(name) else name


def masked_model(name: str) -> tuple[Any, Any]:
    """The tokeniser and the network of a model that fills masks."""
    tokeniser, model, missing = _load(name, "AutoModelForMaskedLM", "a teacher")
    needed = ("mask", "cls", "sep", "pad", "unk")
    if missing or any(getattr(tokeniser, f"{kind}_token_id") is None for kind in needed):
        raise C2VError(
            f"{name!r} was not trained to fill masks, so it cannot teach. "
            "Give a masked language model, such as google-bert/bert-base-uncased."
        )
    return tokeniser, model


def _load(name: str, kind: str, purpose: str) -> tuple[Any, Any, Any]:
    """A tokeniser, a network, and the names of any weights that its files lack."""
    try:
        import transformers
    except ImportError as error:
        raise C2VError(
            f"{purpose.capitalize()} needs the transformers library. "
            'Run: pip install ".[warm-start]"'
        ) from error
    log = transformers.logging
    verbosity, had_bars = log.get_verbosity(), log.is_progress_bar_enabled()
    log.set_verbosity_error()
    log.disable_progress_bar()
    try:
        tokeniser = transformers.AutoTokenizer.from_pretrained(name)
        model, report = getattr(transformers, kind).from_pretrained(
            name, use_safetensors=True, output_loading_info=True
        )
    except (OSError, ValueError, safetensors.SafetensorError) as error:
        raise C2VError(
            f"Cannot load {name!r} for {purpose}. Check the connection, and give a Hugging Face "
            "name such as google-bert/bert-base-uncased, or a folder that holds such a model."
        ) from error
    finally:
        log.set_verbosity(verbosity)
        if had_bars:
            log.enable_progress_bar()
    return tokeniser, model, report["missing_keys"]


def pieces(tokeniser: Any, words: Sequence[str]) -> list[list[int]]:
    """Each word as the ids of a tokeniser's pieces."""
    # The leading space makes byte-level tokenisers spell a whole word, not the end of one.
    return tokeniser([f" {word}" for word in words], add_special_tokens=False)["input_ids"]


def word_vectors(name: str, vocab: Vocab) -> Tensor:
    """A row for each word: its vector in the named model, or the mean of its pieces' vectors."""
    tokeniser, model, _ = _load(name, "AutoModel", "a warm start")
    table = model.get_input_embeddings().weight.detach().float()
    spellings = pieces(tokeniser, list(vocab.ids))
    return torch.stack([table[ids or [0]].mean(dim=0) for ids in spellings])


@torch.no_grad()
def warm_start(net: Context2Vec, vectors: Tensor) -> None:
    """Fill each table with as many principal components of `vectors` as it has room for."""
    vectors = vectors - vectors.mean(dim=0)
    axes = torch.linalg.eigh(vectors.T @ vectors).eigenvectors.flip(1)[:, _DROPPED_COMPONENTS:]
    for table, std in zip(net.tables(), (INPUT_STD, INPUT_STD, TARGET_STD), strict=True):
        rows = vectors @ axes[:, : table.embedding_dim]
        table.weight[FIRST_WORD:, : rows.shape[1]] = rows * (std / rows.std())
