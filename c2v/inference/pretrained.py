"""A Hugging Face model, as the engine, the teacher and a warm start all use it."""

import bisect
import contextlib
import functools
import itertools
import os
import threading
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple
from unittest import mock

import numpy as np
import safetensors
import torch
from numpy.typing import NDArray
from torch import Tensor

from c2v.errors import NEEDS_TRANSFORMERS, C2VError
from c2v.text import typed
from c2v.text.sentence import Words
from c2v.vocab import SPECIAL_TOKENS, UNKNOWN

Pieces = tuple[int, ...]

NO_PIECE = -1
_FRAME = 4  # positions that a network keeps for itself
# No text has these two characters. With them for a mask and for an unknown word, a typed "</s>"
# can stay text.
_STAND_INS = {"": "\ufffe", SPECIAL_TOKENS[UNKNOWN]: "\uffff"}
_EXAMPLE = "google-bert/bert-base-uncased"
_loading = threading.Lock()


def located(name: str) -> str:
    """A name that means the same model from any working folder."""
    folder = os.path.expanduser(name)
    return os.path.abspath(folder) if os.path.isdir(folder) else name


def as_matrix(rows: Sequence[Pieces]) -> NDArray[np.int64]:
    """Rows of pieces, the shorter ones filled up with `NO_PIECE`."""
    pieces = np.fromiter(itertools.chain.from_iterable(rows), np.int64)
    return _matrix(pieces, lengths=np.fromiter(map(len, rows), np.int64))


def _matrix(pieces: NDArray[np.int64], lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    """The same, for rows that lie end to end."""
    is_piece = np.arange(lengths.max()) < lengths[:, None]
    matrix = np.full(is_piece.shape, NO_PIECE)
    matrix[is_piece] = pieces
    return matrix


class Spelt(NamedTuple):
    """A sentence in pieces. Two words can share one, as `,"` or two Chinese words may."""

    pieces: Pieces
    spans: list[range]  # the places of each word's pieces


class Pretrained:
    """A tokeniser and a network, from a name on the Hub or from a folder."""

    def __init__(self, name: str, fills_masks: bool = True) -> None:
        kind = "AutoModelForMaskedLM" if fills_masks else "AutoModel"
        self.tokeniser, self.net, missing = _load(name, kind)
        self.net.requires_grad_(False)
        self.table: Tensor = self.net.get_input_embeddings().weight
        if 2 * len(self.tokeniser) < len(self.table):  # transformers makes up an empty one
            raise C2VError(f"{name!r} has no tokeniser. Save the model's tokeniser in its folder.")
        if not hasattr(self.tokeniser, "backend_tokenizer"):
            raise C2VError(f"{name!r} has no fast tokeniser. Give a model such as {_EXAMPLE}.")
        self.mask: int = self.tokeniser.mask_token_id
        backend = self.tokeniser.backend_tokenizer  # far quicker than the class around it
        backend.no_truncation()
        backend.no_padding()
        backend.encode_special_tokens = True  # as the text that they are
        self._encode = functools.partial(backend.encode_batch, add_special_tokens=False)
        self.pieces = functools.lru_cache(2**17)(lambda word: self.alone([word])[0])
        self.size = len(self.tokeniser)  # its number of pieces
        if not fills_masks:
            return
        needed = ("mask", "cls", "sep", "pad", "unk")
        if missing or any(getattr(self.tokeniser, f"{kind}_token_id") is None for kind in needed):
            raise C2VError(
                f"{name!r} was not trained to fill masks. "
                f"Give a masked language model, such as {_EXAMPLE}."
            )
        self.room: int = self.net.config.max_position_embeddings - _FRAME  # for pieces
        from transformers import AddedToken

        # Each takes in the space before it, as a word's first piece would.
        characters = list(_STAND_INS.values())
        self.tokeniser.add_tokens(
            [AddedToken(c, lstrip=True, normalized=False) for c in characters]
        )
        mask, unknown = self.tokeniser.convert_tokens_to_ids(characters)
        self._meant = {mask: self.mask, unknown: self.tokeniser.unk_token_id}
        self.net.base_model.register_forward_hook(self._keep_masks, with_kwargs=True)

    def alone(self, words: Words) -> list[Pieces]:
        """The pieces of each word, after a space. Without one, some would spell a word's end."""
        found = self._encode([f" {word}" for word in words])
        return [tuple(one.ids) or (self.tokeniser.unk_token_id,) for one in found]

    def piece_of(self, word: str) -> int | None:
        """The one piece that spells a word, if there is one. Uncased BERT's "a" is not "à"."""
        first, *others = self.pieces(word)
        return first if not others and self.tokeniser.decode([first]).strip() == word else None

    def spelt(self, sentences: Sequence[Words]) -> list[Spelt]:
        """Sentences as the tokeniser reads them in running text, with a mask for each ""."""
        texts = list(map(_written, sentences))
        spelt = []
        for words, found in zip(texts, self._encode(list(map("".join, texts))), strict=True):
            ids, offsets = found.ids, found.offsets
            starts, ends = [start for start, _ in offsets], [end for _, end in offsets]
            bounds = list(itertools.accumulate(map(len, words), initial=0))
            firsts = map(bisect.bisect, itertools.repeat(ends), bounds)
            lasts = map(bisect.bisect_left, itertools.repeat(starts), bounds[1:])
            spelt.append(
                Spelt(tuple(map(self._meant.get, ids, ids)), list(map(range, firsts, lasts)))
            )
        return spelt

    def word_vectors(self, words: Words) -> Tensor:
        """A row for each word: the mean of its pieces' input vectors."""
        vectors = torch.empty(len(words), self.table.shape[1])
        for row, word in enumerate(words):
            vectors[row] = self.table[list(self.pieces(word))].mean(dim=0)
        return vectors

    def at_masks(self, rows: NDArray[np.int64], logits: bool = True) -> Tensor:
        """For each mask in some rows of pieces, in order: the logits, or else the last state.

        The rows may have `NO_PIECE` anywhere.
        """
        first, last = self.tokeniser.cls_token_id, self.tokeniser.sep_token_id
        framed = np.pad(rows, [(0, 0), (1, 1)], constant_values=(first, last))
        is_piece = framed != NO_PIECE
        closed_up = _matrix(framed[is_piece], lengths=is_piece.sum(axis=1))
        pieces = torch.from_numpy(closed_up).to(self.net.device)
        is_text = pieces != NO_PIECE
        padded = pieces.where(is_text, self.tokeniser.pad_token_id)
        net = self.net if logits else self.net.base_model
        return net(input_ids=padded, attention_mask=is_text.long())[0][0].float()

    def _keep_masks(self, module: Any, args: Any, keywords: Any, output: Any) -> None:
        """Give the network's head the states at the masks alone, since it is costly."""
        pieces = args[0] if args else keywords["input_ids"]
        output["last_hidden_state"] = output["last_hidden_state"][pieces == self.mask][None]


def _written(words: Words) -> list[str]:
    pairs = zip(words, typed.written(words), strict=True)
    return [
        text.removesuffix(word) + _STAND_INS[word] if word in _STAND_INS else text
        for word, text in pairs
    ]


def _load(name: str, kind: str) -> tuple[Any, Any, Any]:
    """A tokeniser, a network, and the names of any weights that its files lack."""
    try:
        import transformers
    except ImportError as error:
        raise C2VError(NEEDS_TRANSFORMERS) from error
    # Without this, transformers asks the Hub to convert a model that has no safetensors.
    no_conversion = mock.patch.dict(os.environ, DISABLE_SAFETENSORS_CONVERSION="1")
    try:
        with _loading, no_conversion, _quiet(transformers.logging):
            tokeniser = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            net, report = getattr(transformers, kind).from_pretrained(
                name,
                trust_remote_code=False,
                use_safetensors=True,
                dtype=torch.float32,
                output_loading_info=True,
            )
    except (OSError, ValueError, RuntimeError, safetensors.SafetensorError) as error:
        raise C2VError(
            f"Cannot load {name!r}. Check the connection, and give a Hugging Face name such as "
            f"{_EXAMPLE}, or a folder. The model must have safetensors and no code of its own."
        ) from error
    return tokeniser, net, report["missing_keys"]


@contextlib.contextmanager
def _quiet(log: Any) -> Iterator[None]:
    verbosity, had_bars = log.get_verbosity(), log.is_progress_bar_enabled()
    log.set_verbosity_error()
    log.disable_progress_bar()
    try:
        yield
    finally:
        log.set_verbosity(verbosity)
        if had_bars:
            log.enable_progress_bar()
