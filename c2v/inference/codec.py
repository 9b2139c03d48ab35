"""Text to tokens and back, for one model: by its own tokeniser, and with its own words."""

import functools
from collections.abc import Iterable, Sequence

from more_itertools import map_reduce

from c2v.errors import MAX_CHARACTERS, C2VError, quoted
from c2v.text import blanks, english, hints, markup, scripts, writing
from c2v.text.blanks import Edit, Text
from c2v.text.sentence import Query, Sentence, Slot
from c2v.text.tokeniser import Tokeniser
from c2v.text.typed import remembered
from c2v.vocab import Vocab

_NAMES_FORGIVEN = 2  # unknown words that any text may have
_UNKNOWN_FOR_EACH_KNOWN = 3  # past that, an answer would be a guess
_COMMON_WORDS = 200  # enough to tell which scripts a model reads
_EXAMPLE_WORDS = 5


class TextCodec:
    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab
        self.tokeniser = Tokeniser(vocab.tokeniser, vocab.ids, vocab.is_cased)

    def words(self, text: str) -> tuple[str, ...]:
        """The tokens of a phrase. A word of the vocabulary is one, however it is cut on its own."""
        whole = text if self.vocab.is_cased else text.lower()
        return (whole,) if whole in self.vocab.ids else tuple(self.tokeniser.words(text))

    def word(self, typed: str) -> str:
        """One known word, as the model spells it. Anything else is refused."""
        blanks.check_text(typed)
        words = self.words(typed)
        if len(words) != 1:
            raise C2VError(
                f'{quoted(typed)} is {len(words)} tokens. Give one word, such as "bank".'
            )
        if not self.vocab.knows(words[0]):
            instead = ", ".join(self.near_spellings(words[0])) or "a commoner word"
            raise C2VError(f"The model does not know {quoted(typed)}. Try {instead}.")
        return words[0]

    def near_spellings(self, word: str) -> list[str]:
        """The known words that this one could be a misspelling of."""
        return list(map(self.spelt, english.near_spellings(word, self.vocab.ids)))

    def parse(self, typed: str, need_slot: bool = True, one_paragraph: bool = False) -> Text:
        """The sentences and slots of a typed text."""
        text = blanks.parse(typed, need_slot, self.tokeniser, one_paragraph)
        return remembered(text) if self.vocab.reads_typed else text

    def read(self, slots: Sequence[Slot]) -> tuple[list[str], list[int]]:
        """The sentence of some slots with a blank in each, and the places of those.

        A blank at the very end gets a full stop after it, or it would ask for one.
        """
        words, places = slots[0].sentence.read(slots)
        stop = max(".。", key=lambda mark: self.vocab.counts[self.vocab.encode([mark])[0]])
        return [*words, stop] if not words[-1] and self.vocab.knows(stop) else words, places

    def closed(self, slot: Slot) -> Query:
        """The same for one slot."""
        words, (place,) = self.read([slot])
        return Query(words, place)

    def query(self, typed: str) -> Query:
        """The same for the one slot of a typed text."""
        return self.closed(self.parse(typed).only_slot())

    def as_it_stands(self, typed: str) -> Query:
        """A text's one slot as `embed` reads it: no stop is added, and a line break is a space."""
        return self.parse(typed, one_paragraph=True).only_slot().query

    def hinted(self, slot: Slot) -> dict[str, tuple[str, ...]]:
        """The answers that a blank's hint allows, with their tokens."""
        hint = markup.hint(slot.sentence.text, slot.start, slot.end).strip()
        return {answer: self.words(answer) for answer in hints.answers(hint[1:-1])} if hint else {}

    def sentences(self, prose: str, limit: int = MAX_CHARACTERS) -> list[Sentence]:
        """The sentences of plain text. A text that the model cannot read is refused."""
        blanks.check_text(prose, limit)
        sentences = list(self.tokeniser.sentences(prose))
        for sentence in sentences:
            blanks.check_length(sentence)
        self.check_words(word for sentence in sentences for word in sentence.words)
        return sentences

    def parse_known(self, typed: str) -> Text:
        """A typed text. It is refused if the model knows almost no word beside its blanks."""
        text = self.parse(typed)
        by_sentence = map_reduce(text.blanks(), lambda slot: slot.sentence)
        self.check_words(word for one, own in by_sentence.items() for word in one.read(own)[0])
        return text

    def check_words(self, tokens: Iterable[str]) -> None:
        """Refuse tokens of which the model knows almost none. Punctuation and numbers are aside."""
        words = [token for token in tokens if any(map(str.isalpha, token))]
        unknown = [word for word in words if not self.vocab.knows(word)]
        known = len(words) - len(unknown)
        may_be_names = sum(scripts.script_of(word) in self._scripts for word in unknown)
        if len(unknown) - min(may_be_names, _NAMES_FORGIVEN) > _UNKNOWN_FOR_EACH_KNOWN * known:
            examples = ", ".join(map(self.spelt, self._common_words[:_EXAMPLE_WORDS]))
            raise C2VError(
                f"This model knows {'almost none' if known else 'none'} of these words: "
                f"{quoted(', '.join(dict.fromkeys(unknown)))}. It learned words such as "
                f"{quoted(examples)}. Choose a model of this text's language, or train one."
            )

    def spelt(self, word: str, following: str = "") -> str:
        """A word's usual spelling, as it is shown on its own. `following` is the next token."""
        return writing.alone(word, following, self.vocab.spellings)

    def listed(self, text: Text, words: Sequence[str]) -> list[str]:
        """The words for a text's blanks, as a list of answers shows them."""
        return writing.listed(text, words, self.vocab.spellings)

    def joined(self, words: Sequence[str]) -> str:
        """Consecutive tokens as running text."""
        return writing.joined(words, self.vocab.spellings)

    def insertions(self, text: Text, words: Sequence[str]) -> list[Edit]:
        """For each blank, the change to the typed text that writes its word there."""
        return writing.insertions(text, words, self.vocab.spellings)

    def filled(self, text: Text, words: Sequence[str]) -> str:
        """The text as a person would write it with these words in its blanks."""
        return text.edited(self.insertions(text, words))

    @functools.cached_property
    def _common_words(self) -> list[str]:
        words = (self.vocab.words[index] for index in self.vocab.commonest[:_COMMON_WORDS])
        return [word for word in words if word.isalpha()]

    @functools.cached_property
    def _scripts(self) -> set[str]:
        return set(map(scripts.script_of, self._common_words))
