"""Making one gap, in any place of a text. Which places get one is decided in `choosing.py`."""

import math
import random
from collections.abc import Collection, Sequence

from more_itertools import map_reduce

from c2v.api import Model
from c2v.errors import C2VError
from c2v.exercises import grammar, lexicon, options, passage
from c2v.exercises.kinds import LEVELS, NO_ARTICLE, WRONG_OPTIONS, Kind, Level
from c2v.exercises.passage import Place
from c2v.exercises.sheet import Gap
from c2v.progress import OnProgress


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
        self.engine = model.engine
        self.text = text
        self.kind = Kind(kind)
        self.level = LEVELS[level]
        self.seed = seed
        self.places = passage.places(model, text)
        self.lexicon = lexicon.of(model.engine)

    def gap(self, place: Place, others: Collection[Gap] = (), insist: bool = False) -> Gap:
        """A gap with up to three options. To `insist` is to take less clearly wrong ones too."""
        sure = list(self._wrong(place, others, self.level))
        wrong = list(sure)
        for in_slot in (self.level.in_slot / 2, 0):
            if insist and len(wrong) < WRONG_OPTIONS:
                leads = self._wrong(place, others, Level(in_slot, 0, self.level.cosine))
                wrong += [w for w in sorted(leads, key=lambda w: -leads[w]) if w not in wrong]
        answer = place.written or NO_ARTICLE
        choices = [answer, *(_like(word, place.written) for word in wrong[:WRONG_OPTIONS])]
        self.dice(place, "order").shuffle(choices)
        ruled_out = [_like(word, place.written) for word in sure]
        return Gap(place.start, place.end, place.sentence, answer, choices, ruled_out)

    def fits(self, places: Sequence[Place], on_progress: OnProgress | None) -> dict[Place, float]:
        """The log-probability of each place's word. No word has none, and passes for certain."""
        known = [place for place in places if self.engine.vocab.knows(place.key)]
        by_sentence = map_reduce(known, lambda place: place.words)
        slots = [[place.first for place in own] for own in by_sentence.values()]
        all_logs = self.engine.fits(list(by_sentence), slots, on_progress=on_progress)
        fits = {place: -math.inf if place.key else 0.0 for place in places}
        for own, logs in zip(by_sentence.values(), all_logs, strict=True):
            fits.update(zip(own, logs.tolist(), strict=True))
        return fits

    def dice(self, place: Place, purpose: str) -> random.Random:
        """Chance that depends on the seed and the place alone, and not on the rest of the text."""
        return random.Random(f"{self.seed} {purpose} {place.first} {place.key} {place.words}")

    def _wrong(self, place: Place, others: Collection[Gap], level: Level) -> dict[str, float]:
        """The key's lead over each wrong option, the most tempting first."""
        if self.kind == Kind.BANK or place.last - place.first > 1 or place.key[:1].isdigit():
            return {}
        is_small_word = self.engine.vocab.is_english and self.lexicon.is_small(place.key)
        if self.kind.is_grammar or is_small_word:
            return grammar.wrong_rivals(self.engine, place, level)
        # A word of the text is on its topic, and may fit. One that is often offered is given away.
        barred = {other.key for other in self.places}
        barred |= {choice.lower() for other in others for choice in other.choices}
        return options.wrong_words(self.engine, place, level, barred)


def _like(word: str, written: str) -> str:
    """An option as a pupil sees it, with the key's capitals."""
    if not word:
        return NO_ARTICLE
    if written.istitle():
        return word.capitalize()
    return word.upper() if written.isupper() else word
