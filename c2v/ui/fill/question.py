"""A box's text as it is typed, and the last answer to it, which outlasts a half-typed sentence."""

import functools
from dataclasses import dataclass
from typing import Any

from c2v.api import Model
from c2v.results import Filling, Results
from c2v.text.blanks import Text
from c2v.ui import box, chosen, inputs, show
from c2v.ui.fill import edits
from c2v.ui.fill.options import Options
from c2v.ui.memo import Memo

NO_BLANK = f"Type {inputs.BLANKS} where a word is missing, or click a word to make it the blank."
_fillings: Memo[tuple[Results[Filling], float]] = Memo(32)


@dataclass(frozen=True)
class Question:
    model: Model
    options: Options
    key: str  # of the box that it was typed in
    typed: str
    shown: Text | None  # the last text that could be read, with or without a blank
    asked: Text | None  # the last text that was answered
    fillings: Results[Filling]  # for `asked`
    refusal: str  # why `typed` has no answer of its own, or ""
    seconds: float | None  # that the fillings took

    def best(self) -> tuple[str, ...]:
        """Return the words to draw in the blanks of `shown`: none, if it was not answered."""
        return self.fillings[0].words if self.fillings and self.shown == self.asked else ()

    def kept(self, index: int) -> str:
        """Return the text that a click on this answer puts in the box."""
        assert self.asked
        return edits.kept(self.model, self.asked, self.fillings[index].words)

    def write(self, new: str) -> None:
        """For a click on what was drawn for this question: replace its text, unless retyped."""
        if box.typed(self.key, self.typed) == self.typed:
            chosen.put(**{self.key: new})

    def marked(self) -> str:
        """Return the typed text, with a kept answer in brackets, so that its slot is not lost."""
        index = self.kept_index()
        if self.asked is None or index is None:
            return self.typed
        return edits.kept(self.model, self.asked, self.fillings[index].words, bracketed=True)

    def kept_index(self) -> int | None:
        """Return which answer the box holds in place of its blank, if it holds one."""
        indexes = range(len(self.fillings) if self.refusal else 0)
        return next((index for index in indexes if self.kept(index) == self.typed), None)

    def hint(self) -> str:
        """Return what the visitor should know about the typed text, or ""."""
        text = self.shown
        if text is None or text.typed != self.typed:
            return self.refusal
        if self.refusal:
            return self.refusal if text.slots else NO_BLANK
        tokens = (token for sentence in text.sentences for token in sentence.tokens if token.word)
        words = (text.shown(token.start, token.end) for token in tokens)
        return show.unknown_note(self.model, words, "It reads such a word as a gap.")


def ask(model: Model, options: Options, key: str, typed: str, one_slot: bool = False) -> Question:
    """Fill the blanks of a box's text or, if that is refused, of the last one that was not."""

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

    readable, _ = inputs.settled(typed, f"{key}_readable", read)
    with show.progress("Filling the blanks") as update:
        answerable, refusal = inputs.settled(typed, key, fill)
        fillings, seconds = (Results[Filling](), None) if answerable is None else fill(answerable)
    shown = None if readable is None else read(readable)
    asked = None if answerable is None else read(answerable)
    return Question(model, options, key, typed, shown, asked, fillings, refusal, seconds)
