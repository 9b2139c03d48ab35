"""The engine of a masked language model, such as BERT.

- It answers with the words that it spells in one piece, and can score any word that it can spell.
- A word of several pieces is scored by the chain rule: each piece in turn, with the later ones
  still masked (Kauf and Ivanova, 2023).
- Every piece that is scored costs a pass over the sentence, so few neighbours judge a candidate.
"""

import functools
import itertools
import threading
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from c2v.backend.arrays import Floats, Quantised
from c2v.backend.batching import by_length
from c2v.checkpoint import checksum_of
from c2v.inference.encoder import Encoder
from c2v.inference.engine import Engine
from c2v.inference.pretrained import Pieces, Pretrained, as_matrix, is_spaced
from c2v.inference.word_table import WordTable
from c2v.settings import Method
from c2v.text.sentence import Places, Query, Words
from c2v.vocab import FIRST_WORD, Vocab

_FRAME = 4  # positions that a network keeps for itself


class PieceVocab(Vocab):
    """The words that are one piece each. It knows every other word that its pieces can spell."""

    def __init__(self, model: Pretrained) -> None:
        tokeniser = model.tokeniser
        ids = sorted(set(range(len(tokeniser))) - set(tokeniser.all_special_ids))
        texts = dict(zip(tokeniser.batch_decode([[piece] for piece in ids]), ids, strict=True))
        pairs = ((text.strip(), piece) for text, piece in texts.items() if text.strip())
        whole = {word: piece for word, piece in pairs if model.pieces(word) == (piece,)}
        super().__init__(dict.fromkeys(whole, 1))
        self.model = model
        self.pieces = torch.tensor([0] * FIRST_WORD + list(whole.values()))
        # RoBERTa has another piece for a word that no space comes before.
        self.unspaced = torch.tensor([texts.get(word, whole.get(word, 0)) for word in self.words])
        self.is_cased = model.pieces("The") != model.pieces("the")

    def knows(self, word: str) -> bool:
        return bool(word) and self.model.tokeniser.unk_token_id not in self.model.pieces(word)


class _Gap(NamedTuple):
    """A mask, between the pieces on its two sides."""

    before: Pieces
    after: Pieces


class MaskEncoder(Encoder):
    """A context is the last layer's state at a mask. It lies in another space than the words."""

    vocab: PieceVocab

    def __init__(self, model: Pretrained) -> None:
        self.model = model
        self.vocab = PieceVocab(model)
        self.size = model.net.config.hidden_size
        self._turn = threading.Lock()  # PyTorch uses every core by itself

    @functools.cached_property
    def targets(self) -> WordTable:  # type: ignore[override]
        return WordTable(Quantised.of(self.model.table[self.vocab.pieces].numpy()))

    def word_vectors(self, words: Words) -> Floats:
        return self.model.word_vectors(words).numpy()

    def encode(self, sentences: Sequence[Words], places: Sequence[Places]) -> Floats:
        pairs = zip(sentences, places, strict=True)
        gaps = [self.gap(Query(words, place)) for words, wanted in pairs for place in wanted]
        contexts = torch.empty(len(gaps), self.size)
        for batch, states in self.read(gaps, logits=False):
            contexts[batch] = states
        return contexts.numpy()

    def gap(self, query: Query) -> _Gap:
        words, place = query
        return _around(self.model.spelt([*words[:place], "", *words[place + 1 :]]), place)

    def read(self, gaps: list[_Gap], logits: bool) -> Iterator[tuple[list[int], Tensor]]:
        """A batch at a time: the indices of some gaps, and the network's output at each."""
        mask = self.model.mask
        side = (self.model.net.config.max_position_embeddings - _FRAME) // 2 - 1
        gaps = [_Gap(before[-side:], after[:side]) for before, after in gaps]
        rows = [(*before, mask, *after) for before, after in gaps]
        for batch in by_length(list(map(len, rows)), least=1):
            with self._turn:
                outputs = self.model.at_masks(as_matrix([rows[index] for index in batch]), logits)
            by_row = outputs.split([rows[index].count(mask) for index in batch])
            earlier = (gaps[index].before.count(mask) for index in batch)
            yield batch, torch.stack([row[k] for row, k in zip(by_row, earlier, strict=True)])


def _around(spelt: list[Pieces], place: int) -> _Gap:
    before, after = spelt[:place], spelt[place + 1 :]
    return _Gap(tuple(itertools.chain(*before)), tuple(itertools.chain(*after)))


class MaskedEngine(Engine):
    methods = (Method.SENTENCE, Method.PROBABILITY)
    reach = 2
    max_slots = 300
    encoder: MaskEncoder

    def __init__(self, name: str) -> None:
        model = Pretrained(name)
        encoder = MaskEncoder(model)
        sums = {key: weight.sum()[None].numpy() for key, weight in model.net.named_parameters()}
        size = model.net.num_parameters()
        super().__init__(encoder.vocab, checksum_of(sums, name), size, encoder)

    def slot_scores(self, queries: Sequence[Query]) -> Floats:
        vocab = self.encoder.vocab
        scores = torch.empty(len(queries), len(vocab))
        for batch, logits in self.encoder.read(list(map(self.encoder.gap, queries)), logits=True):
            for index, logs in zip(batch, logits.log_softmax(dim=1), strict=True):
                scores[index] = logs[vocab.pieces if is_spaced(*queries[index]) else vocab.unspaced]
        scores[:, :FIRST_WORD] = -torch.inf
        return scores.numpy()

    def batch_fits(
        self, sentences: Sequence[Words], places: Sequence[Places], rough: bool
    ) -> Floats:
        model = self.encoder.model
        gaps, pieces, owners = [], [], []
        pairs = zip(map(model.spelt, sentences), places, strict=True)
        slots = [(spelt, place) for spelt, wanted in pairs for place in wanted]
        for slot, (spelt, place) in enumerate(slots):
            before, after = _around(spelt, place)
            word = spelt[place]
            for done, piece in enumerate(word):
                later = (model.mask,) * (len(word) - done - 1)
                gaps.append(_Gap(before + word[:done], later + after))
                pieces.append(piece)
                owners.append(slot)
        logs = torch.empty(len(gaps))
        for batch, logits in self.encoder.read(gaps, logits=True):
            logs[batch] = logits.log_softmax(dim=1)[range(len(batch)), torch.tensor(pieces)[batch]]
        return torch.zeros(len(slots)).index_add_(0, torch.tensor(owners), logs).numpy()
