"""The engine of a masked language model, such as BERT.

- Its own tokeniser reads the whole text as it was typed, and words are found by their offsets.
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
from c2v.inference.engine import VIEW, Engine
from c2v.inference.pretrained import Pieces, Pretrained, Spelt, as_matrix
from c2v.inference.word_table import WordTable
from c2v.settings import Method
from c2v.text import chinese, typed, writing
from c2v.text.sentence import Places, Query, Words
from c2v.text.tokens import is_word
from c2v.vocab import FIRST_WORD, Vocab


class PieceVocab(Vocab):
    """The words that are one piece each. It knows every other word that its pieces can spell."""

    reads_typed = True

    def __init__(self, model: Pretrained) -> None:
        tokeniser = model.tokeniser
        ids = sorted(set(range(model.size)) - set(tokeniser.all_special_ids))
        texts = [text.strip() for text in tokeniser.batch_decode([[piece] for piece in ids])]
        spaced: dict[str, int] = {}
        unspaced: dict[str, int] = {}  # RoBERTa has another piece for a word after no space
        for word, piece, alone in zip(texts, ids, model.alone(texts), strict=True):
            if word and alone == (piece,):
                spaced[word] = piece
            elif word and "\ufffd" not in word and (word.isalnum() or _needs_no_space(word)):
                unspaced.setdefault(word, piece)
        super().__init__(dict.fromkeys(spaced | unspaced, 1))
        self.model = model
        self.pieces, self.unspaced = (
            torch.tensor([table.get(word, tokeniser.pad_token_id) for word in self.words])
            for table in (spaced, unspaced)
        )
        self.needs_no_space = torch.tensor(list(map(_needs_no_space, self.words)))
        self.fragments = frozenset(itertools.filterfalse(_needs_no_space, unspaced.keys() - spaced))
        self.is_cased = model.pieces("The") != model.pieces("the")

    def knows(self, word: str) -> bool:
        return bool(word) and self.model.tokeniser.unk_token_id not in self.model.pieces(word)


def _needs_no_space(word: str) -> bool:
    return not is_word(word) or writing.touches("", word) or chinese.is_in(word)


class _Gap(NamedTuple):
    """Some pieces, and the place of the mask that is asked about."""

    pieces: Pieces
    place: int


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

    def spelt(self, words: Words, reach: int) -> Spelt:
        """A sentence, with up to `reach` tokens of the sentences on each side of it."""
        earlier, later = typed.around(words, reach)
        ((pieces, spans),) = self.model.spelt([[*earlier, *words, *later]])
        return Spelt(pieces, spans[len(earlier) :])

    def gap(self, query: Query) -> _Gap:
        pieces, spans = self.spelt(_emptied(query), self.model.room)
        return _Gap(pieces, pieces.index(self.model.mask, spans[query.place].start))

    def read(self, gaps: list[_Gap], logits: bool) -> Iterator[tuple[list[int], Tensor]]:
        """A batch at a time: the indices of some gaps, and the network's output at each."""
        mask = self.model.mask
        gaps = list(map(self._fitted, gaps))
        rows = [gap.pieces for gap in gaps]
        for batch in by_length(list(map(len, rows)), least=1):
            with self._turn:
                outputs = self.model.at_masks(as_matrix([rows[index] for index in batch]), logits)
            by_row = outputs.split([rows[index].count(mask) for index in batch])
            earlier = (rows[index][: gaps[index].place].count(mask) for index in batch)
            yield batch, torch.stack([row[k] for row, k in zip(by_row, earlier, strict=True)])

    def _fitted(self, gap: _Gap) -> _Gap:
        """As much as the network has room for, around the mask."""
        room = self.model.room
        start = max(0, min(gap.place - room // 2, len(gap.pieces) - room))
        return _Gap(gap.pieces[start : start + room], gap.place - start)


def _emptied(query: Query) -> Words:
    return [*query.words[: query.place], "", *query.words[query.place + 1 :]]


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
                logs[vocab.model.tokeniser.pad_token_id] = -torch.inf  # for a piece that is lacking
                query = queries[index]
                is_spaced = bool(typed.written(_emptied(query))[query.place])
                either = torch.maximum(logs[vocab.pieces], logs[vocab.unspaced])
                scores[index] = either.where(
                    vocab.needs_no_space | (not is_spaced), logs[vocab.pieces]
                )
        scores[:, :FIRST_WORD] = -torch.inf
        return scores.numpy()

    def batch_fits(
        self, sentences: Sequence[Words], places: Sequence[Places], rough: bool
    ) -> Floats:
        mask = self.encoder.model.mask
        gaps, pieces, owners = [], [], []
        spelt = (self.encoder.spelt(words, VIEW) for words in sentences)
        pairs = zip(spelt, places, strict=True)
        slots = [(row, spans[place]) for (row, spans), wanted in pairs for place in wanted]
        for slot, (row, span) in enumerate(slots):
            for place in span:
                gaps.append(
                    _Gap(row[:place] + (mask,) * (span.stop - place) + row[span.stop :], place)
                )
                pieces.append(row[place])
                owners.append(slot)
        logs = torch.empty(len(gaps))
        for batch, logits in self.encoder.read(gaps, logits=True):
            logs[batch] = logits.log_softmax(dim=1)[range(len(batch)), torch.tensor(pieces)[batch]]
        return torch.zeros(len(slots)).index_add_(0, torch.tensor(owners), logs).numpy()
