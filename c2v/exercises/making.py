"""Making a worksheet, with the best gaps of a text or with the teacher's own words."""

import numbers
from collections.abc import Iterable
from dataclasses import replace

from more_itertools import sliding_window

from c2v.api import Model
from c2v.errors import C2VError
from c2v.exercises import choosing, marking
from c2v.exercises.gapping import Gapper
from c2v.exercises.gaps import Gap
from c2v.exercises.kinds import MAX_GAPS, USUAL_GAPS
from c2v.exercises.sheet import Sheet
from c2v.progress import OnProgress, part
from c2v.readers.notices import listed
from c2v.results import Item
from c2v.text import forms
from c2v.text.sentence import Slot
from c2v.text.tokens import is_word

_SHORTFALL = (
    "The text has good gaps for only {} of the {} that you asked for. "
    "A sentence gets one at most. Longer texts and harder levels have more."
)


def exercise(
    model: Model,
    text: str,
    kind: str = "vocabulary",
    count: int | None = None,
    *,
    words: Iterable[str] = (),
    level: str = "medium",
    seed: int = 0,
    on_progress: OnProgress | None = None,
) -> Sheet:
    """A worksheet with `count` gaps, by default 10, or with a gap for each of your own `words`."""
    sheet = make(Gapper(model, text, kind, level, seed), count, words, on_progress)
    notes = [sheet.note]
    for number, (gap, question) in enumerate(zip(sheet.gaps, sheet.questions, strict=True), 1):
        if doubt := advise(model, gap, question):
            notes.append(f"Gap {number}: {doubt}")
    return replace(sheet, note=" ".join(notes).strip())


def make(
    gapper: Gapper, count: int | None, words: Iterable[str], on_progress: OnProgress | None
) -> Sheet:
    if count is not None and not (isinstance(count, numbers.Integral) and 0 < count <= MAX_GAPS):
        raise C2VError(f"count is {count!r}. Give a whole number from 1 to {MAX_GAPS}.")
    if isinstance(words, str):
        raise C2VError('Give the words as a list, as in ["harbour", "delay"].')
    if words := list(dict.fromkeys(filter(is_word, map(str, words)))):
        gaps, note = _for_list(gapper, words, count, on_progress)
    else:
        count = count or USUAL_GAPS
        gaps = choosing.best_gaps(gapper, count, on_progress)
        note = _SHORTFALL.format(len(gaps), count) if len(gaps) < count else ""
    return Sheet(gapper.text, gapper.kind, gaps, gapper.seed, note)


def advise(model: Model, gap: Gap, question: Item) -> str:
    """What the teacher should check in a gap, or ""."""
    if not question.choices[1:]:
        return "It has no wrong options, so the pupil writes the word."
    if not (unchecked := set(question.choices) - {gap.answer, *gap.ruled_out}):
        return ""
    try:
        return marking.advise(model, question.sentence, gap.answer, unchecked, gap.choices)
    except C2VError as error:
        return f"It could not be checked. {error}"


def _for_list(
    gapper: Gapper, words: list[str], count: int | None, on_progress: OnProgress | None
) -> tuple[list[Gap], str]:
    """A gap for each word, where it gives least away and then where it fits best; and a note."""
    if len(words) > MAX_GAPS:
        raise C2VError(f"The list has {len(words):,} words. Give at most {MAX_GAPS}.")
    uses = {word: _uses(gapper, word) for word in words}
    found = [word for word in words if uses[word]][:count]
    gaps: dict[Slot, Gap] = {}
    for done, word in enumerate(sorted(found, key=lambda word: len(uses[word]))):
        part(on_progress, 0, 1)(done / len(found))
        fits = gapper.fits([slot for slot in uses[word] if slot not in gaps], None)
        clashes = {own: sum(choosing.give_away(own, other) for other in gaps) for own in fits}
        if fits:
            slot = min(fits, key=lambda own: (clashes[own], -fits[own]))
            gaps[slot] = gapper.gap(slot, gaps.values(), insist=True)
    missing = [word for word in words if not uses[word]]
    return sorted(gaps.values()), f"Not in the text: {listed(missing)}." if missing else ""


def _uses(gapper: Gapper, typed: str) -> list[Slot]:
    """Where a listed word stands, in any form. Of a phrase, the rarest word is the gap."""
    words = typed.lower().replace("’", "'").strip(" .").removeprefix("to ").split()
    families = list(map(forms.family, words))
    return [
        max(run, key=lambda slot: gapper.lexicon.rarity_of(slot.word))
        for run in sliding_window(gapper.slots, len(words))
        if all(slot.word in family for slot, family in zip(run, families, strict=True))
    ]
