"""Soft targets from a masked language model such as BERT: many fitting words for a slot, not one.

- The teacher is asked only about the words that it spells in one piece, less the commonest, and its
  guesses are confined to those. Every other slot keeps the word that stood there.
- It is asked as training goes, about the slots of each batch. So nothing is stored, the text can
  be of any size, and a resumed run gets the same guesses. Each epoch pays for them again.
"""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from c2v.backend import devices
from c2v.backend.batching import by_length
from c2v.errors import C2VError, quoted
from c2v.inference.pretrained import NO_PIECE, Pretrained, as_matrix
from c2v.losses import SoftTargets
from c2v.settings import Settings
from c2v.text.tokeniser import is_word
from c2v.vocab import Vocab

SHARE = 0.8  # of a slot's target; the rest goes to the word that stood there
GUESSES = 48  # kept for each slot
MIN_TARGET_CHANCE = 0.2  # commoner words have examples enough without a teacher
READINGS = 5  # of a sentence, at most; each hides every fifth slot that the teacher is asked about
_NO_SLOT = -1
_BATCH_PIECES = {"cuda": 16_384, "cpu": 1024, "mps": 4096}


class _Readings(NamedTuple):
    """Sentences in the teacher's pieces, with some of their words masked."""

    pieces: NDArray[np.int64]  # (readings, places for a piece), with NO_PIECE in the spare places
    slots: NDArray[np.int64]  # the same shape: the slot that each mask hides


class MaskedModel:
    """A Hugging Face model as the teacher of one vocabulary."""

    def __init__(self, name: str, vocab: Vocab, settings: Settings, device: torch.device) -> None:
        self.model = Pretrained(name)
        self.model.net.to(device, devices.reading_precision(device))
        self.device = device
        self.texts = np.array(vocab.words, dtype=object)

        chance = vocab.target_chance(settings.subsample)
        piece_of = {
            index: piece
            for word, index in vocab.ids.items()
            if is_word(word)
            and chance[index] >= MIN_TARGET_CHANCE
            and (piece := self.model.piece_of(word)) is not None
        }
        if len(piece_of) < 2:
            raise C2VError(
                f"The teacher {quoted(name)} knows almost none of this text's words, apart from "
                "any that are very common. Choose a teacher of the text's language, or add text."
            )
        known = list(piece_of)
        self.piece_of = np.array([piece_of.get(index, NO_PIECE) for index in range(len(vocab))])
        self.words = torch.tensor(known, device=device)
        self.word_pieces = torch.tensor(list(piece_of.values()), device=device)
        # Subsampling thins out the real targets, so it must thin out the guesses alike.
        self.log_chance = torch.tensor(np.log(chance[known]), dtype=torch.float32, device=device)

    @torch.no_grad()
    def targets(
        self, ids: NDArray[np.int64], slots: NDArray[np.int64], rng: np.random.Generator
    ) -> SoftTargets:
        """For each slot, its own word and then the guesses. `slots` are places in `ids.flat`."""
        count = min(GUESSES, len(self.words))
        own_words = torch.from_numpy(ids.flat[slots]).to(self.device)
        words = own_words[:, None].repeat(1, 1 + count)
        shares = torch.zeros(words.shape, device=self.device)
        generator = torch.Generator(self.device).manual_seed(int(rng.integers(2**63)))
        readings = self._readings(ids, slots)
        lengths = (readings.pieces != NO_PIECE).sum(axis=1).tolist()
        for batch in by_length(lengths, _BATCH_PIECES[self.device.type], least=1):
            hidden = readings.slots[batch]
            rows = torch.from_numpy(hidden[hidden != _NO_SLOT]).to(self.device)
            probabilities = self._probabilities(readings.pieces[batch])
            places, weights = priority_sample(probabilities, count, generator)
            words[rows, 1:] = self.words[places]
            shares[rows, 1:] = SHARE * weights / weights.sum(dim=1, keepdim=True)
        shares[:, 0] = 1 - shares.sum(dim=1)
        return SoftTargets(words, shares)

    def _readings(self, ids: NDArray[np.int64], slots: NDArray[np.int64]) -> _Readings:
        """Readings of the sentences that, between them, hide each slot that is asked about once."""
        spelt = self.model.spelt(self.texts[ids].tolist())
        pieces = as_matrix([one.pieces[: self.model.room] for one in spelt])
        rows, places = np.unravel_index(slots, ids.shape)
        spans = [
            spelt[row].spans[place]
            for row, place in zip(rows.tolist(), places.tolist(), strict=True)
        ]
        starts = np.array(
            [span.start if len(span) == 1 else self.model.room for span in spans], int
        )
        single = np.flatnonzero(starts < pieces.shape[1])
        # In its sentence a word can have another piece, as the "do" of "don't" has.
        whole = single[
            pieces[rows[single], starts[single]] == self.piece_of[ids.flat[slots[single]]]
        ]
        slot_at = np.full(pieces.shape, _NO_SLOT)
        slot_at[rows[whole], starts[whole]] = whole
        asked = slot_at != _NO_SLOT

        # A sentence's slots take turns, and each turn that has a slot is one reading.
        turn_at = np.where(asked, (asked.cumsum(axis=1) - 1) % READINGS, -1)
        sentences, turns = np.nonzero(np.arange(READINGS) < asked.sum(axis=1, keepdims=True))
        is_hidden = turn_at[sentences] == turns[:, None]  # (readings, pieces)
        masked = np.where(is_hidden, self.model.mask, pieces[sentences])
        return _Readings(masked, np.where(is_hidden, slot_at[sentences], _NO_SLOT))

    def _probabilities(self, pieces: NDArray[np.int64]) -> Tensor:
        """The guesses: a row for each mask, in order, and a column for each of `words`."""
        logits = self.model.at_masks(pieces)
        return (logits[:, self.word_pieces] + self.log_chance).softmax(dim=1)


def priority_sample(
    weights: Tensor, count: int, generator: torch.Generator
) -> tuple[Tensor, Tensor]:
    """Draw `count` places in each row, with new weights whose expected values are the old ones.

    Keeping only the largest weights would teach that the other words never occur. The method is
    priority sampling (Duffield, Lund and Thorup, 2007).
    """
    draws = 1 - torch.rand(weights.shape, generator=generator, device=weights.device)  # in (0, 1]
    priorities = torch.nn.functional.pad(weights / draws, (0, 1), value=-1)  # if all are kept
    best, places = priorities.topk(count + 1)
    places = places[:, :count]
    threshold = best[:, count:]
    return places, torch.maximum(weights.gather(1, places), threshold)
