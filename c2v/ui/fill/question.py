"""A box's text as it is typed, and the last answer to it, which outlasts a half-typed sentence."""

import contextlib
import functools
from dataclasses import dataclass
from typing import Any

from c2v.api import Model
from c2v.errors import C2VError, quoted
from c2v.results import Filling, Results
from c2v.text import blanks, english
from c2v.text.blanks import Text
from c2v.ui import box, chosen, inputs, show
from c2v.ui.fill import edits
from c2v.ui.fill.options import Options
from c2v.ui.memo import Memo

_MOVE = f"Type {inputs.BLANKS} where a word is missing, or click a word to make it the blank."
_NOT_ENGLISH = (
    "Most of these words are new to this model. It knows English, and on Train you can teach it "
    "another language."
)
_STANDS_OUT = 0.2  # below it, the first answer to an everyday blank is more often wrong than right
_fillings: Memo[tuple[Results[Filling], float]] = Memo(32)
_telling: Memo[tuple[str, str]] = Memo(32)


@dataclass(frozen=True)
class Question:
    model: Model
    options: Options
    key: str  # of the box that it was typed in
    typed: str
    meant: str  # the typed text, or if that has no blank, the same with one
    shown: Text | None  # the last text that could be read, with or without a blank
    asked: Text | None  # the last text that was answered
    fillings: Results[Filling]  # for `asked`
    refusal: str  # why `meant` has no answer of its own, or ""
    seconds: float | None  # that the fillings took

    def words(self) -> tuple[str, ...]:
        """Return what to draw in the blanks of `shown`: the box's own words, or the best answer."""
        if not (self.fillings and self.shown and self.shown == self.asked):
            return ()
        if self.place is None:
            return tuple(word for slot in self.shown.blanks() for word in slot.words)
        return self.fillings[self.place].words

    @functools.cached_property
    def place(self) -> int | None:
        """Which answer stands in the sentence. None if the box holds a word that is not listed."""
        if self.meant == self.typed:
            return 0
        indexes = range(len(self.fillings))
        return next((index for index in indexes if self.kept(index) == self.typed), None)

    def is_doubtful(self) -> bool:
        """Whether no answer stands out."""
        has_chances = bool(self.fillings) and not self.options.by_cosine(self.model)
        return has_chances and max(one.probability or 0 for one in self.fillings) < _STANDS_OUT

    def kept(self, index: int) -> str:
        """Return the text that a click on this answer puts in the box."""
        assert self.asked
        return edits.kept(self.model, self.asked, self.fillings[index].words)

    def write(self, new: str) -> None:
        """For a click on what was drawn for this question: replace its text, unless retyped."""
        if box.typed(self.key, self.typed) == self.typed:
            before = None if blanks.has_slot(new) else self.meant
            chosen.put(**{self.key: new, f"{self.key}_was": before})

    def hint(self) -> str:
        """Return what the visitor should know about the typed text, or ""."""
        text = self.shown
        if text is None or text.typed != self.meant:
            return self.refusal
        tokens = (token for sentence in text.sentences for token in sentence.tokens if token.word)
        words = [text.shown(token.start, token.end) for token in tokens]
        if _is_foreign(self.model, words):
            return _NOT_ENGLISH
        if self.refusal:
            return self.refusal if text.slots else _MOVE
        unknown = show.unknown_note(self.model, words, "It reads such a word as a gap.")
        if self.meant == self.typed:
            return unknown
        hidden = quoted(" … ".join(self.model.codec.listed(text, self.words())))
        return f"There is no blank, so these are for the place of {hidden}. {unknown or _MOVE}"


def ask(
    models: dict[str, Model], options: Options, key: str, typed: str, one_slot: bool = False
) -> dict[str, Question]:
    """Ask each model about a box's text. With no blank, a kept answer or a telling word is one."""

    def each(meant: str) -> dict[str, Question]:
        asking = (options, key, typed, meant, one_slot)
        return {name: _ask(model, *asking) for name, model in models.items()}

    if before := chosen.get(f"{key}_was", ""):
        questions = each(before)
        if any(question.place is not None for question in questions.values()):
            chosen.link(f"{key}_was", "")
            return questions
        chosen.put(**{f"{key}_was": None})
    return each(_with_blank(models["own"], key, typed))


def _ask(
    model: Model, options: Options, key: str, typed: str, meant: str, one_slot: bool
) -> Question:
    """Fill the blanks of a text or, if that is refused, of the last one that was not."""

    @functools.cache
    def read(text: str) -> Text:
        return model.codec.parse(text, need_slot=False)

    def fill(text: str) -> tuple[Results[Filling], float]:
        if one_slot:
            model.codec.parse(text).only_slot()
        asked = (text, options.top_k, options.method, options.prior)
        switches: dict[str, Any] = {"rerank": options.rerank, "unfiltered": options.unfiltered}
        work = functools.partial(model.fill, *asked, **switches, on_progress=update)
        return _fillings.get(
            (model.name, model.fingerprint, text, options), lambda: show.timed(work)
        )

    readable, _ = inputs.settled(meant, f"{key}_readable", read)
    with show.progress("Filling the blanks") as update:
        answerable, refusal = inputs.settled(meant, key, fill)
        fillings, seconds = (Results[Filling](), None) if answerable is None else fill(answerable)
    shown = None if readable is None else read(readable)
    asked = None if answerable is None else read(answerable)
    return Question(model, options, key, typed, meant, shown, asked, fillings, refusal, seconds)


def _with_blank(model: Model, key: str, typed: str) -> str:
    """Put a telling word of a text with no blank in brackets. It stays put during the typing."""

    def find() -> tuple[str, str]:
        return _telling.get((model.fingerprint, typed), lambda: _telling_word(model, typed))

    before, word = show.steady(f"telling {key}", find)
    after = typed[len(before + word) :]
    is_there = word and typed.startswith(before + word) and not after[:1].isalpha()
    return f"{before}[{word}]{after}" if is_there and not blanks.has_slot(typed) else typed


def _telling_word(model: Model, typed: str) -> tuple[str, str]:
    """Return the text before the word that its context raises most, and that word."""
    with contextlib.suppress(C2VError):
        fits = [] if blanks.has_slot(typed) else model.proofread(typed)
        plain = model.vocab.function_words
        if known := [fit for fit in fits if fit.known and fit.word.isalpha()]:
            best = min(known, key=lambda fit: (fit.word.lower() in plain, fit.misfit))
            return typed[: best.start], best.word
    return "", ""


def _is_foreign(model: Model, tokens: list[str]) -> bool:
    """Whether an English model has met another language. Books taught it a few foreign words."""
    words = [token for token in tokens if token.isalpha()]
    if not model.vocab.is_english or sum(word not in model for word in words) < 2:
        return False
    return 2 * sum(word.lower() not in english.words() for word in words) >= len(words)
