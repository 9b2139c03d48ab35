"""Senses that people give: labels on a few uses, spread to the rest, and their CSV files."""

import io
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from c2v.backend.arrays import unit
from c2v.errors import MAX_UPLOAD_BYTES, C2VError, quoted
from c2v.explore.cards import Senses
from c2v.explore.index import Vectors
from c2v.explore.passages import Use
from c2v.explore.points import text_of
from c2v.readers.document import Source
from c2v.readers.files import read_text
from c2v.readers.tables import as_written, key, read_table, write_csv

# A context that is no nearer than this to any labelled one takes no sense. Of the everyday uses of
# a labelled word, 2% fall below it; of contexts drawn at random, 62%.
LEAST_COSINE = 0.3
_LEAST_BLURRED_COSINE = 0.75  # to a labelled use. Nine in ten uses of other senses fall below it
_FAIR_SAMPLE = 3  # uses, at the least
_CHANCE = 0.18  # by which a fair sample's cosine to its card can fall short of 1, times √ its size


class Sense(NamedTuple):
    label: str
    neighbour: int  # which labelled context it came from
    cosine: float

    @property
    def fits(self) -> bool:
        """False if even the nearest labelled context is too unlike to say anything."""
        return self.cosine >= LEAST_COSINE


def spread(vectors: Vectors, labelled: Vectors, labels: Sequence[str]) -> list[Sense]:
    """Give each context the label of its nearest labelled one, as the paper does."""
    if not len(labels):
        raise C2VError("No use has a label yet. Label at least one.")
    cosines = unit(vectors) @ unit(labelled).T
    return [Sense(labels[row.argmax()], int(row.argmax()), float(row.max())) for row in cosines]


def spread_in_cards(
    senses: Senses,
    uses: Sequence[Use],
    rows: Vectors,
    labels: Mapping[Use, str],
    complete: bool = False,
) -> list[str]:
    """For each use, given its evidence, the nearest label that it may take, or else "".

    A use may take a label if it is nearer to the label's uses than to its card's. Among several
    labels, one whose uses are a fair sample of their cards stands for those cards. Any use may
    take one of a `complete` set, which has a label for each sense.
    """
    labelled, names = senses.read([*labels]), np.array([*labels.values()])
    cards, labelled_cards = senses.numbers(uses, rows), senses.numbers([*labels], labelled)
    to_card = np.square(rows - senses.means[cards]).sum(axis=1)
    card_lengths = np.linalg.norm(senses.means, axis=1)[cards]
    cosines = senses.blurred(rows) @ senses.blurred(labelled).T  # (uses, labelled)
    for name in () if complete else set(names):
        own, own_cards = labelled[names == name], labelled_cards[names == name]
        mean, count = own.mean(axis=0), len(own)
        # Of the mean of all uses like these. That of a few is too long, by what each has alone.
        length = np.sqrt(max(count * mean @ mean - 1, 0) / (count - 1)) if count > 1 else 1
        along_card = np.vecdot(own, unit(senses.means)[own_cards]).mean()
        # A label counts as no broader than a card, or a few unlike uses would be near to all.
        may_take = 1 - 2 * rows @ mean + np.maximum(length, card_lengths) ** 2 < to_card
        is_typical = along_card >= length * (1 - _CHANCE / np.sqrt(count))
        if is_typical and _FAIR_SAMPLE <= count < len(labels):
            may_take |= np.isin(cards, own_cards)
        cosines[np.ix_(~may_take, names == name)] = 0
    is_near = cosines.max(axis=1) >= _LEAST_BLURRED_COSINE
    return list(map(str, np.where(is_near, names[cosines.argmax(axis=1)], "")))


def write_labels(labels: Mapping[str, str]) -> bytes:
    """A CSV file of marked sentences and their labels."""
    return write_csv([{"sentence": marked, "label": label} for marked, label in labels.items()])


def read_labels(
    name: str, content: bytes, encoding: str | None = None
) -> tuple[dict[str, str], list[str]]:
    """A label for each marked sentence, and what was wrong with the rows that were passed over."""
    text = read_text(Source(Path(name), encoding=encoding, content=content), MAX_UPLOAD_BYTES)
    lines = io.StringIO(unicodedata.normalize("NFC", text))
    header, rows, *_ = read_table(name, lines, lambda keys: "sentence" in keys)
    keys = list(map(key, header))
    if not {"sentence", "label"} <= set(keys):
        raise C2VError(f"{quoted(name)} needs the columns sentence and label, as a download has.")
    labels: dict[str, str] = {}
    problems = []
    for number, row in rows:
        cells = [" ".join(as_written(cell).split()) for cell in row]
        if list(map(key, cells)) == keys:  # the header again, where two files were joined
            continue
        try:
            sentence, label = _labelled(dict(zip(keys, cells, strict=False)))
            if labels.setdefault(sentence, label) != label:
                earlier = quoted(labels[sentence])
                raise C2VError(f"An earlier row labels this sentence {earlier}. Keep one of them.")
        except C2VError as error:
            problems.append(f"Row {number}: {error}")
    if not (labels or problems):
        raise C2VError(f"{quoted(name)} has no rows under its header. Choose a file with labels.")
    return labels, problems


def _labelled(cells: Mapping[str, str]) -> tuple[str, str]:
    use = Use.typed(cells.get("sentence", ""))
    if not (use.word and cells.get("label")):
        raise C2VError('It needs a word in brackets, as in "the river [bank]", and a label.')
    return text_of(use), cells["label"]
