"""Making one gap, in any slot of a text. Which slots get one is decided in `choosing.py`."""

import functools
import math
import random
from collections.abc import Collection, Sequence

from more_itertools import map_reduce

from c2v.api import Model
from c2v.errors import C2VError, check_choice
from c2v.exercises import grammar, lexicon, options, tenses
from c2v.exercises.gaps import Gap, flowed, plain
from c2v.exercises.kinds import GRAMMAR, LEVELS, NO_ARTICLE, PARTS, WRONG_OPTIONS, Kind, Level
from c2v.exercises.options import Option
from c2v.progress import OnProgress
from c2v.text import english
from c2v.text.sentence import Slot
from c2v.text.tokens import is_word

LEAST_FIT = math.log(0.002)  # of a key in its slot


class Gapper:
    def __init__(self, model: Model, text: str, kind: str, level: str, seed: int) -> None:
        check_choice("kind", kind, [*Kind])
        check_choice("level", level, [*LEVELS])
        self.kind = Kind(kind)
        self.kinds = PARTS.get(self.kind, [self.kind])
        if not model.engine.calibrated:
            raise C2VError(f"{model.name} gives no probabilities. Choose a model that does.")
        if kind not in (Kind.VOCABULARY, Kind.BANK) and not model.vocab.is_english:
            raise C2VError(
                f"These gaps are for English, which {model.name} does not know. "
                "Choose vocabulary or a word bank, or an English model."
            )
        self.engine = model.engine.quick
        self.level = Level(**self.engine.fitted(level, LEVELS[level]._asdict()))
        self.seed = seed
        self.slots = [slot for one in model.codec.sentences(text) for slot in one.written_words()]
        if not self.slots:
            raise C2VError("The text has no words. Give a few paragraphs to make gaps in.")
        self.text = flowed(text)
        self.lexicon = lexicon.of(self.engine)
        self.places: dict[Slot, list[Kind]] = {}  # the slots that suit any kind, and which
        for own in self.kinds:
            for slot in self._suited(own):
                self.places.setdefault(slot, []).append(own)
        self.asked = functools.cache(self._asked)
        self.is_sound = functools.cache(self._is_sound)
        self._scores = functools.lru_cache(1)(lambda one: self.engine.slot_scores([one.query])[0])

    def gap(self, slot: Slot, others: Collection[Gap] = (), insist: bool = False) -> Gap:
        """A gap with up to three options. To `insist` is to take less clearly wrong ones too."""
        kind, found = self.asked(slot)
        answer = plain(self.text[slot.start : slot.end]) or NO_ARTICLE
        if kind == Kind.BANK and not any(map(is_word, slot.sentence.words[: slot.first])):
            answer = self.engine.vocab.spellings.get(slot.word, answer.lower())  # no capital tells
        if kind == Kind.FORMATION:
            root = english.family(slot.word)[0].upper()
            return Gap(slot.start, slot.end, slot.sentence.span, answer, [answer], [], root=root)
        if kind == Kind.VOCABULARY:  # a word that is often offered is given away
            offered = {choice.lower() for other in others for choice in other.choices}
            found = [option for option in found if option.word not in offered]
        sure = [_like(option.word, slot.written) for option in found if option.margin >= 0]
        surest_first = sorted(found, key=lambda option: -option.margin)
        rest = [_like(option.word, slot.written) for option in surest_first[len(sure) :]]
        choices = [answer, *(sure + rest * insist)[:WRONG_OPTIONS]]
        self.dice(slot, "order").shuffle(choices)
        return Gap(slot.start, slot.end, slot.sentence.span, answer, choices, sure, rest)

    def whole(self, word: Slot) -> Slot:
        """What becomes the gap when a word is asked for: in a tense, its auxiliaries too."""
        around = (slot for slot in self.places if slot.start <= word.start < slot.end)
        return max([word, *around], key=lambda slot: len(slot.words))

    def clue(self, slot: Slot, gap: Gap) -> tuple[int, int] | None:
        """The span of the words that decide a gap."""
        kind, found = self.asked(slot)
        if kind == Kind.TENSES:
            return tenses.clue(self.lexicon, slot)
        wrong = [one.lower().replace(NO_ARTICLE, "") for one in gap.choices if one != gap.answer]
        return options.objector(self.engine, slot, wrong or [option.word for option in found])

    def fits(self, slots: Sequence[Slot], on_progress: OnProgress | None) -> dict[Slot, float]:
        """The rough log-probability of each slot's word. No word, or several, pass for certain."""
        known = [p for p in slots if len(p.words) == 1 and self.engine.vocab.knows(p.word)]
        by_sentence = map_reduce(known, lambda slot: slot.sentence.words)
        firsts = [[slot.first for slot in own] for own in by_sentence.values()]
        all_logs = self.engine.fits(list(by_sentence), firsts, True, on_progress)
        fits = {slot: -math.inf if len(slot.words) == 1 else 0.0 for slot in slots}
        for own, logs in zip(by_sentence.values(), all_logs, strict=True):
            fits.update(zip(own, logs.tolist(), strict=True))
        return fits

    def dice(self, slot: Slot, purpose: str) -> random.Random:
        """Chance that depends on the seed and the slot alone, and not on the rest of the text."""
        return random.Random(f"{self.seed} {purpose} {slot.word} {slot.query}")

    def _suited(self, kind: Kind) -> list[Slot]:
        known = self.lexicon
        if kind == Kind.TENSES:
            return tenses.verb_groups(known, self.slots)
        if kind in GRAMMAR:
            return grammar.worth_asking(known, self.slots, kind)
        words = [p for p in self.slots if p.word in known.vocab.ids and known.is_content(p.written)]
        return [slot for slot in words if kind != Kind.FORMATION or english.family(slot.word)]

    def _is_sound(self, slot: Slot) -> bool:
        """Whether it has enough options, and a likely word in its usual form, unlike "at last"."""
        scores = self._scores(slot)
        key = self.engine.vocab.ids.get(slot.word)
        if key and scores[key] < LEAST_FIT:  # a rough fit leaves out the rare rivals
            return False
        if self.kind == Kind.BANK:
            return True
        _, has_form = self.lexicon.form_in(slot.word, scores)
        return bool(has_form[self.lexicon.row(slot.word)].all()) and _is_enough(*self.asked(slot))

    def _asked(self, slot: Slot) -> tuple[Kind, list[Option]]:
        """The first kind of question that a slot is good for, and its options."""
        if self.kind == Kind.BANK:
            return Kind.BANK, []
        vocab = self.engine.vocab
        is_small = vocab.is_english and slot.word in vocab.function_words
        usual = grammar.class_of(slot) if is_small or self.kinds[0] in GRAMMAR else Kind.VOCABULARY
        for kind in self.places.get(slot, [usual]):
            if kind == Kind.TENSES:
                found = tenses.other_tenses(self.engine, slot, self.level)
            elif len(slot.words) > 1 or slot.word[:1].isdigit():
                found = []
            elif kind == Kind.VOCABULARY:
                found = options.near_words(self.engine, slot, self._scores(slot), self.level)
            else:
                found = grammar.rivals(self.engine, slot, kind, self.level)
            if _is_enough(kind, found):
                break
        return kind, found


def _is_enough(kind: Kind, found: list[Option]) -> bool:
    """Whether three options are clearly wrong. Where the pupil writes the word, all must be."""
    needed = len(found) if kind == Kind.FORMATION else WRONG_OPTIONS
    return sum(option.margin >= 0 for option in found) >= needed


def _like(word: str, written: str) -> str:
    """An option as a pupil sees it, with the key's capitals."""
    if not word:
        return NO_ARTICLE
    if written.istitle():
        return word.capitalize()
    return word.upper() if written.isupper() else word
