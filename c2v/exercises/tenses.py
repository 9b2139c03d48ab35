"""Choices of tense. The model is a weak judge of these, so the sentence must also show its time."""

import re

from c2v.exercises import options
from c2v.exercises.kinds import Level
from c2v.exercises.lexicon import Lexicon
from c2v.exercises.options import Option
from c2v.inference.engine import Engine
from c2v.text import forms
from c2v.text.english.grammar import tenses
from c2v.text.sentence import Slot

_PERIOD = r"(night|week|weekend|month|year|spring|summer|autumn|winter|\w+day)"
_DATES = {  # for a verb in the past, and for any other
    "VBD": re.compile(rf"(?i)\b(yesterday|\w+ ago|(?<!the )last {_PERIOD}|in (1\d|20)\d\d)\b"),
    "VBZ": re.compile(rf"(?i)\b(tomorrow|(?<!the )next {_PERIOD})\b"),
}
_AUXILIARIES = {"VBD": ("was", "were"), "VBZ": ("am", "is", "are", "will")}
_LEADS = (0.8, 0.25)  # of a level's, over a tense of the key's own time, and of the other
_FOR_DATE = 10.0  # nats against the other time
_NO_SUBJECTS = ("be", "have", "a", "an", "the", "'s", "'ve", ",", "")
_NEAREST = 7.0  # if no other tense comes as near as this, the word is a noun or a participle


def verb_groups(known: Lexicon, slots: list[Slot]) -> list[Slot]:
    """The verbs, each with its auxiliaries, whose time something else in their sentence shows."""
    groups: dict[int, Slot] = {}
    for slot in slots:
        for first in range(max(0, slot.first - 1), slot.last):
            group = slot.sentence.slot(first, slot.last)
            if _persons(group) and (first < slot.first or _is_finite(known, slot)):
                groups[group.start] = group  # "was raining" takes the place of "was"
                break
    return [group for group in groups.values() if clue(known, group)]


def clue(known: Lexicon, slot: Slot) -> tuple[int, int] | None:
    """The span of a date in the slot's sentence, or else of the nearest verb of the same time."""
    time = _time(slot.words[0])
    if date := _DATES[time].search(slot.sentence.text, *slot.sentence.span):
        return date.span()
    others = [one for one in slot.sentence.written_words() if one.first != slot.first]
    verbs = [one for one in others if _is_finite(known, one) and _time(one.word) == time]
    return min((one[:2] for one in verbs), key=lambda span: abs(span[0] - slot.start), default=None)


def other_tenses(engine: Engine, slot: Slot, level: Level) -> list[Option]:
    """The verb's other tenses, for the person that reads best. The nearest come first."""
    key = " ".join(slot.words)
    trials = ((own, options.leads(engine, slot.query, key, own)[1]) for own in _persons(slot))
    rivals, leads = min(trials, key=lambda trial: trial[1].sum())
    if leads.min() > _NEAREST:
        return []
    has_date = bool(_DATES[_time(key)].search(slot.sentence.written))
    is_perfect = slot.words[0] in ("has", "have")  # the past can often stand for it
    found = []
    for lead, rival in sorted(zip(leads.tolist(), rivals, strict=True)):
        is_other = _time(rival) != _time(key) and not is_perfect
        needed = _LEADS[is_other] * level.in_sentence - _FOR_DATE * (is_other and has_date)
        found.append(Option(rival, lead - needed))
    return found


def _persons(slot: Slot) -> list[list[str]]:
    """The other tenses of a slot's verb, for each person that it could have."""
    key = " ".join(slot.words)
    persons = (tenses(forms.lemma(slot.words[-1]), person) for person in range(3))
    return [[tense for tense in own if tense != key] for own in persons if key in own]


def _is_finite(known: Lexicon, slot: Slot) -> bool:
    """Whether a word is a verb with a tense, by its form and the word before it."""
    time = _time(slot.word)
    before = "".join(slot.sentence.words[slot.first - 1 : slot.first])
    is_verb = known.usually(slot.word, time) and forms.lemma(slot.word) not in ("have", "do")
    return slot.word in _AUXILIARIES[time] or (is_verb and forms.lemma(before) not in _NO_SUBJECTS)


def _time(phrase: str) -> str:
    return "VBD" if "VBD" in forms.tags(phrase.split()[0]) else "VBZ"
