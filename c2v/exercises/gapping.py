"""Making one gap, in any slot of a text. Which slots get one is decided in `choosing.py`."""

import math
import random
from collections.abc import Collection, Sequence

from more_itertools import map_reduce

from c2v.api import Model
from c2v.errors import C2VError
from c2v.exercises import grammar, lexicon, options
from c2v.exercises.gaps import Gap
from c2v.exercises.kinds import LEVELS, NO_ARTICLE, WRONG_OPTIONS, Kind, Level
from c2v.progress import OnProgress
from c2v.text.sentence import Slot


class Gapper:
    def __init__(self, model: Model, text: str, kind: str, level: str, seed: int) -> None:
        for name, value, allowed in (("kind", kind, [*Kind]), ("level", level, [*LEVELS])):
            if value not in allowed:
                raise C2VError(f"{name} is {value!r}. Choose from: {', '.join(allowed)}.")
        if not model.engine.calibrated:
            raise C2VError(f"{model.name} gives no probabilities. Choose a model that does.")
        if Kind(kind).is_grammar and not model.vocab.is_english:
            raise C2VError(
                f"Grammar gaps are for English, which {model.name} does not know. "
                "Choose vocabulary or a word bank, or an English model."
            )
        self.engine = model.engine.quick
        self.text = text
        self.kind = Kind(kind)
        self.level = Level(**self.engine.fitted(level, LEVELS[level]._asdict()))
        self.seed = seed
        self.slots = [slot for one in model.codec.sentences(text) for slot in one.written_words()]
        if not self.slots:
            raise C2VError("The text has no words. Give a few paragraphs to make gaps in.")
        self.words = {slot.word for slot in self.slots}
        self.lexicon = lexicon.of(self.engine)

    def gap(self, slot: Slot, others: Collection[Gap] = (), insist: bool = False) -> Gap:
        """A gap with up to three options. To `insist` is to take less clearly wrong ones too."""
        sure = list(self._wrong(slot, others, self.level))
        wrong = list(sure)
        for in_slot in (self.level.in_slot / 2, 0):
            if insist and len(wrong) < WRONG_OPTIONS:
                leads = self._wrong(slot, others, Level(in_slot, 0, self.level.cosine))
                wrong += [w for w in sorted(leads, key=lambda w: -leads[w]) if w not in wrong]
        answer = slot.written or NO_ARTICLE
        choices = [answer, *(_like(word, slot.written) for word in wrong[:WRONG_OPTIONS])]
        self.dice(slot, "order").shuffle(choices)
        ruled_out = [_like(word, slot.written) for word in sure]
        return Gap(slot.start, slot.end, slot.sentence.span, answer, choices, ruled_out)

    def fits(self, slots: Sequence[Slot], on_progress: OnProgress | None) -> dict[Slot, float]:
        """The rough log-probability of each slot's word. No word passes for certain."""
        known = [slot for slot in slots if self.engine.vocab.knows(slot.word)]
        by_sentence = map_reduce(known, lambda slot: slot.sentence.words)
        firsts = [[slot.first for slot in own] for own in by_sentence.values()]
        all_logs = self.engine.fits(list(by_sentence), firsts, True, on_progress)
        fits = {slot: -math.inf if slot.word else 0.0 for slot in slots}
        for own, logs in zip(by_sentence.values(), all_logs, strict=True):
            fits.update(zip(own, logs.tolist(), strict=True))
        return fits

    def dice(self, slot: Slot, purpose: str) -> random.Random:
        """Chance that depends on the seed and the slot alone, and not on the rest of the text."""
        return random.Random(
            f"{self.seed} {purpose} {slot.first} {slot.word} {slot.sentence.words}"
        )

    def _wrong(self, slot: Slot, others: Collection[Gap], level: Level) -> dict[str, float]:
        """The key's lead over each wrong option, the most tempting first."""
        if self.kind == Kind.BANK or slot.last - slot.first > 1 or slot.word[:1].isdigit():
            return {}
        vocab = self.engine.vocab
        if self.kind.is_grammar or (vocab.is_english and slot.word in vocab.function_words):
            return grammar.wrong_rivals(self.engine, slot, level)
        # A word of the text is on its topic, and may fit. One that is often offered is given away.
        barred = self.words | {choice.lower() for other in others for choice in other.choices}
        return options.wrong_words(self.engine, slot, level, barred)


def _like(word: str, written: str) -> str:
    """An option as a pupil sees it, with the key's capitals."""
    if not word:
        return NO_ARTICLE
    if written.istitle():
        return word.capitalize()
    return word.upper() if written.isupper() else word
