"""A test from any text: some of its words are hidden, and a model guesses each in its sentence.

Hashes of the sentences choose the words, so every model gets the same ones. They form two parts:
"held-out" is from the sentences that no run trains on, and "all" is from any.
"""

import heapq
from collections.abc import Sequence
from typing import NamedTuple

from more_itertools import unique_everseen

from c2v.api import Model
from c2v.errors import C2VError, quoted
from c2v.readers import prose
from c2v.readers.document import Budget, Source
from c2v.store import names
from c2v.text.blanks import escape
from c2v.text.english.everyday import Blank
from c2v.text.sentence import Sentence, Slot
from c2v.text.tokeniser import LATEST
from c2v.training.preparing import held_out
from c2v.training.preparing.corpus import Corpus, is_intact
from c2v.training.preparing.lexicon import signature, word_hash
from c2v.training.preparing.preparation import MAX_LENGTH
from c2v.training.running.runs import Run

LEAST_WORDS, MOST_WORDS = 100, 1000  # in a part
_MET_SHARE = 0.1  # of a text's sentences. Stock phrases recur in any two texts of a field
_SENTENCES_CHECKED = 200


class Test(NamedTuple):
    parts: dict[str, list[Blank]]  # the largest first
    note: str


def sentences(sources: Sequence[Source], budget: Budget | None = None) -> list[Sentence]:
    """Enough of a text's different sentences, the held-out ones first."""
    paragraphs = prose.paragraphs(sources, budget)
    found = (one for paragraph in paragraphs for one in LATEST.sentences(paragraph.text))
    # Training cuts a longer sentence, and holds out its pieces one by one.
    signed = ((signature(one.words), one) for one in found if len(one.words) <= MAX_LENGTH)
    different = unique_everseen(signed, key=lambda pair: pair[0])
    return [sentence for _, sentence in heapq.nsmallest(MOST_WORDS, different)]


def test(text: Sequence[Sentence], models: Sequence[Model]) -> Test:
    """The parts that are fair to all these models. A text that gives none is refused."""
    held = [sentence for sentence in text if signature(sentence.words) <= held_out.LIMIT]
    parts = {"all": _hidden(text), "held-out": _hidden(held)}
    if len(parts["all"]) < LEAST_WORDS:
        raise C2VError(
            f"The text has {len(parts['all'])} words that can be hidden, and a test needs "
            f"{LEAST_WORDS}. Add more text, in whole sentences of up to {MAX_LENGTH} words."
        )
    note = ""
    if len(parts["held-out"]) == MOST_WORDS:
        del parts["all"]
    elif trained := [model for model in models if _may_have_read(model, text[len(held) :])]:
        del parts["all"]
        note = (
            f"{quoted(trained[0].name)} may have trained on this text, so only its held-out "
            "sentences count, which are one in twenty."
        )
        if len(parts["held-out"]) < LEAST_WORDS:
            raise C2VError(
                f"{note} They have {len(parts['held-out'])} words that can be hidden, and a test "
                f"needs {LEAST_WORDS}. Give a text of {LEAST_WORDS / held_out.SHARE:,.0f} words "
                "or more, or another text."
            )
    return Test({name: own for name, own in parts.items() if len(own) >= LEAST_WORDS}, note)


def _hidden(text: Sequence[Sentence]) -> list[Blank]:
    slots = (slot for sentence in text for slot in sentence.written_words())
    plain = (slot for slot in slots if len(slot.words) == 1 and slot.word.isalpha())
    chosen = heapq.nsmallest(
        MOST_WORDS, plain, key=lambda slot: word_hash(f"{slot.first} {slot.sentence.words}")
    )
    return list(map(_blank, chosen))


def _blank(slot: Slot) -> Blank:
    """A word in brackets is not read, and unlike [], it takes no "(word)" after it for a hint."""
    text, (start, end) = slot.sentence.text, slot.sentence.span
    before, after = escape(text[start : slot.start]), escape(text[slot.end : end])
    return Blank(f"{before}[{slot.written}]{after}", [slot.word])


def _may_have_read(model: Model, text: Sequence[Sentence]) -> bool:
    """Whether a run trained on some sentences. Without the run's own text, it may have."""
    if not model.has_baseline or model.checkpoint.folder == names.models()[names.BUNDLED]:
        return False
    folder = Run(model.checkpoint.folder.parent).corpus
    is_whole_story = model.checkpoint.origin.get("continues") in (None, names.BUNDLED)
    if not (is_whole_story and is_intact(folder, None)):
        return True
    corpus = Corpus(folder)
    rows = [corpus.vocab.encode(one.words) for one in text[:_SENTENCES_CHECKED]]
    alike = (row for row in rows if len(row) in corpus.train)
    met = sum((corpus.train[len(row)] == row).all(axis=1).any() for row in alike)
    return bool(met > _MET_SHARE * len(rows))
