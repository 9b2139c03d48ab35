"""Making a worksheet, with the best gaps of a text or with the teacher's own words."""

import numbers
from collections.abc import Iterable, Mapping
from dataclasses import replace

from more_itertools import sliding_window

from c2v.api import Model
from c2v.errors import C2VError, check_choice
from c2v.exercises import choosing, marking
from c2v.exercises.gapping import Gapper
from c2v.exercises.gaps import Gap, old_blanks
from c2v.exercises.kinds import MAX_GAPS, USUAL_GAPS, VERSIONS, Kind
from c2v.exercises.sheet import Sheet
from c2v.progress import OnProgress, part
from c2v.readers.notices import listed
from c2v.results import Item
from c2v.text import forms
from c2v.text.sentence import Slot
from c2v.text.tokens import is_word

Edits = Mapping[Slot, list[str]]  # the teacher's choices in a slot. With none, it must be no gap

_TOO_FEW = (
    "The text has good gaps for only {} of the {} that you asked for. "
    "A sentence gets one at most, so a longer text has more."
)
_TOO_MANY = "You have edited {} gaps and asked for {}. All stay: click a gap to take it away."
_OLD_BLANKS = "The text has blanks already. They have no key, and their sentences get no new gap."


def exercise(
    model: Model,
    text: str,
    kind: str = "vocabulary",
    count: int | None = None,
    *,
    words: Iterable[str] = (),
    level: str = "medium",
    seed: int = 0,
    title: str = "",
    version: str | None = None,
    on_progress: OnProgress | None = None,
) -> Sheet:
    """A worksheet with `count` gaps, by default 10, or with a gap for each of your own `words`."""
    if count is not None and not (isinstance(count, numbers.Integral) and 0 < count <= MAX_GAPS):
        raise C2VError(f"count is {count!r}. Give a whole number from 1 to {MAX_GAPS}.")
    if isinstance(words, str):
        raise C2VError('Give the words as a list, as in ["harbour", "delay"].')
    if version is not None:
        check_choice("version", version, VERSIONS)
    sheet = make(Gapper(model, text, kind, level, seed), count, words, {}, on_progress)
    sheet = sheet.titled(str(title), version or "")
    notes = [sheet.note]
    for (number, gap), question in zip(sheet.numbered, sheet.questions, strict=True):
        if doubt := advise(model, gap, question):
            notes.append(f"Gap {number}: {doubt}")
    return replace(sheet, note=" ".join(notes).strip())


def make(
    gapper: Gapper,
    count: int | None,
    words: Iterable[str],
    edits: Edits,
    on_progress: OnProgress | None,
) -> Sheet:
    """The edits come first, then the listed words, and then the best gaps, up to the count."""
    uses = {word: _uses(gapper, word) for word in filter(is_word, map(str, words))}
    if len(uses) > MAX_GAPS:
        raise C2VError(f"The list has {len(uses):,} words. Give at most {MAX_GAPS}.")
    if count is None and not uses:
        count = USUAL_GAPS
    gaps = {slot: gapper.gap(slot)._replace(choices=own) for slot, own in edits.items() if own}
    notes = [_OLD_BLANKS] if old_blanks(gapper.text) else []

    for word, (slot, gap) in _for_list(gapper, uses, on_progress).items():
        if not edits.keys() & uses[word] and (count is None or len(gaps) < count):
            gaps[slot] = gap
    if missing := [word for word in uses if not uses[word]]:
        notes.append(f"Not in the text: {listed(missing)}.")
    if left_out := [word for word in uses if uses[word] and not gaps.keys() & uses[word]]:
        notes.append(f"Left out by your edits or the number of gaps: {listed(left_out)}.")

    best = choosing.best_gaps(gapper, part(on_progress, 0, 0.3))
    while count and len(gaps) < count and (offer := next(best, None)):
        part(on_progress, 0.3, 1)(len(gaps) / count)
        slot, gap = offer
        if slot not in edits and not any(choosing.give_away(slot, other) for other in gaps):
            gaps[slot] = gap
    if count is not None and len(gaps) != count:
        notes.append((_TOO_FEW if len(gaps) < count else _TOO_MANY).format(len(gaps), count))
    if gapper.kind == Kind.BANK:  # the model's own gaps have been tried against each other
        own = [slot for slot in gaps if slot not in edits and not uses]
        gaps |= {slot: gaps[slot]._replace(ruled_out=[gaps[o].answer for o in own]) for slot in own}
    made = sorted(gap._replace(clue=gapper.clue(slot, gap)) for slot, gap in gaps.items())
    return Sheet(gapper.text, gapper.kind, made, gapper.seed, " ".join(notes))


def advise(model: Model, gap: Gap, question: Item) -> str:
    """What the teacher should check in a gap, or ""."""
    if not question.choices[1:]:
        return "" if gap.root else "It has no wrong options, so the pupil writes the word."
    if not (unchecked := set(question.choices) - {gap.answer, *gap.ruled_out}):
        return ""
    try:
        return marking.advise(model, question.sentence, gap.answer, unchecked, gap.choices)
    except C2VError as error:
        return f"It could not be checked. {error}"


def _for_list(
    gapper: Gapper, uses: dict[str, list[Slot]], on_progress: OnProgress | None
) -> dict[str, tuple[Slot, Gap]]:
    """A gap for each word, where it gives least away and then where it fits best."""
    gaps: dict[Slot, Gap] = {}
    found = {}
    for done, word in enumerate(sorted(uses, key=lambda word: len(uses[word]))):
        part(on_progress, 0, 1)(done / len(uses))
        fits = gapper.fits([slot for slot in uses[word] if slot not in gaps], None)
        clashes = {own: sum(choosing.give_away(own, other) for other in gaps) for own in fits}
        if fits:
            slot = min(fits, key=lambda own: (clashes[own] + choosing.flaws(own), -fits[own]))
            gaps[slot] = gapper.gap(slot, gaps.values(), insist=True)
            found[word] = slot, gaps[slot]
    return {word: found[word] for word in uses if word in found}


def _uses(gapper: Gapper, typed: str) -> list[Slot]:
    """Where a listed word stands, in any form. Of a phrase, the rarest word is the gap."""
    words = typed.lower().replace("’", "'").strip(" .").removeprefix("to ").split()
    families = list(map(forms.family, words))
    return [
        gapper.whole(max(run, key=lambda slot: gapper.lexicon.rarity_of(slot.word)))
        for run in sliding_window(gapper.slots, len(words))
        if all(slot.word in family for slot, family in zip(run, families, strict=True))
    ]
