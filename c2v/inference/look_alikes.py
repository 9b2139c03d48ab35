"""The words that a writer might have meant: near spellings, and other forms of the same word."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from c2v.backend.batching import batches
from c2v.text import forms
from c2v.vocab import FIRST_WORD, Vocab

_MAX_EDITS = 2
_LETTERS_PER_EDIT = 2  # so that short words are not all alike


class LookAlike(NamedTuple):
    word: int
    edits: int  # letters added, dropped, changed or swapped; 0 for another form of the word


def look_alikes(vocab: Vocab, words: Iterable[str]) -> dict[str, list[LookAlike]]:
    """For each word, its look-alikes in the vocabulary."""
    from rapidfuzz import distance, process

    distinct = list(dict.fromkeys(words))
    known = vocab.words[FIRST_WORD:]
    found = {}
    for some in batches(len(distinct), len(known)):
        batch = distinct[some]
        table = process.cdist(
            batch, known, scorer=distance.OSA.distance, score_cutoff=_MAX_EDITS, dtype=np.uint8
        )
        for word, row in zip(batch, table, strict=True):
            near = np.flatnonzero(row <= _MAX_EDITS)
            edits = dict(zip((known[index] for index in near), row[near].tolist(), strict=True))
            found[word] = _plausible(vocab, word, edits)
    return found


def _plausible(vocab: Vocab, word: str, edits: dict[str, int]) -> list[LookAlike]:
    """The near spellings that are near enough for their length, and the word's other forms."""
    family = forms.family(word)
    if word not in vocab.ids and len(family) > 1:
        return []  # rare, but the dictionary of forms has it, so it is no misspelling
    near = {
        other: count
        for other, count in edits.items()
        if other.isalpha() and count * _LETTERS_PER_EDIT <= max(len(word), len(other))
    }
    near |= {form: 0 for form in family if form in vocab.ids}
    return [LookAlike(vocab.ids[other], count) for other, count in near.items() if other != word]
