"""The sentence that all four parts work on."""

from dataclasses import dataclass

from c2v.api import Model
from c2v.errors import C2VError
from c2v.inference.context2vec import Context2VecEngine
from c2v.text.sentence import Query
from c2v.ui import inputs, show

MAX_TOKENS = 40  # more would not fit in a picture
EXAMPLES = {
    "Both sides": "He put the [key] in the lock.",
    "The last word": "The old man [shook] his head.",
    "From afar": "The keys to the house [were] lost yesterday.",
}


@dataclass(frozen=True)
class Scene:
    model: Model
    engine: Context2VecEngine
    query: Query
    tokens: tuple[str, ...]  # as typed, with a blank in the slot
    named: tuple[str, ...]  # the words inside the slot's brackets

    @classmethod
    def of(cls, model: Model, typed: str) -> "Scene":
        """The sentence around a typed text's one slot."""
        text = model.codec.parse_known(typed)
        slot = text.only_slot()
        tokens = [text.shown(start, end) for _, start, end in slot.sentence.tokens]
        if len(tokens) > MAX_TOKENS:
            raise C2VError(
                f"This sentence has {len(tokens):,} words and marks, and the pictures have room "
                f"for {MAX_TOKENS}. Shorten it."
            )
        tokens[slot.first] = inputs.BLANK
        query = model.codec.closed(slot)
        shown = (*tokens, *query.words[len(tokens) :])
        return cls(model, model.network, query, shown, slot.words)

    def key(self) -> tuple[object, ...]:
        """Equal for as long as the model and the sentence stay the same."""
        return (self.engine.fingerprint, self.tokens, self.named)

    def note(self) -> str:
        """A sentence about the words that the model does not know, or "" if it knows them all."""
        others = (token for place, token in enumerate(self.tokens) if place != self.query.place)
        return show.unknown_note(self.model, others, "It reads all such words as the same one.")

    def spelt(self, word: int) -> str:
        return self.model.codec.spelt(self.engine.vocab.words[word])
