"""Text to tokens and back, for one model: by its own tokeniser, and with its own words."""

import dataclasses
import functools
import re
from collections.abc import Iterable, Iterator, Sequence

from c2v.errors import C2VError, quoted
from c2v.inference.encoder import Query
from c2v.readers.layout import is_hard_wrapped
from c2v.text import blanks, english, hints, hyphens, markup, scripts, writing
from c2v.text.blanks import Edit, Slot, Text
from c2v.text.tokeniser import Token, Tokeniser
from c2v.text.tokens import lowered
from c2v.vocab import FIRST_WORD, Vocab

_LINE = re.compile(r"[^\n]+")
_WRAPPED_PARAGRAPH = re.compile(r"(?:[^\n]|\n(?![^\S\n]*\n))+")
_NAMES_FORGIVEN = 2  # unknown words that any text may have
_UNKNOWN_FOR_EACH_KNOWN = 3  # past that, an answer would be a guess
_COMMON_WORDS = 200  # enough to tell which scripts a model reads
_EXAMPLE_WORDS = 5


class TextCodec:
    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab
        self.tokeniser = Tokeniser(vocab.tokeniser, vocab.ids)

    def words(self, text: str) -> tuple[str, ...]:
        """The tokens of a phrase. A word of the vocabulary is one, however it is cut on its own."""
        whole = text if self.vocab.is_cased else text.lower()
        if whole in self.vocab.ids:
            return (whole,)
        if not self.vocab.is_cased:  # it needs no places, which take most of the time
            return tuple(self.tokeniser.words(text))
        return tuple(self._as_read(token, text).word for token in self.tokeniser.tokenise(text))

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

    def parse(self, typed: str, need_slot: bool = True) -> Text:
        """The sentences and slots of a typed text."""
        return blanks.parse(typed, need_slot, self.tokeniser)

    def query(self, typed: str) -> Query:
        """The sentence that holds a text's one slot, and the slot's place in it."""
        return self.query_of(self.parse(typed))

    def query_of(self, text: Text) -> Query:
        """The same, for a text that is already parsed."""
        slot = text.only_slot()
        words, places = self.read(text, slot.sentence, [slot])
        return Query(words, places[0])

    def read(self, text: Text, sentence: int, slots: list[Slot]) -> tuple[list[str], list[int]]:
        """A sentence's words as the model reads them, with "" in these slots, and their places."""
        sentences = list(text.sentences)
        sentences[sentence] = [self._as_read(token, text.typed) for token in sentences[sentence]]
        return dataclasses.replace(text, sentences=sentences).read(sentence, slots)

    def closed(self, words: Sequence[str]) -> list[str]:
        """A sentence with a full stop after a final slot, which would otherwise ask for one."""
        stop = max(".。", key=lambda mark: self.vocab.counts[self.vocab.encode([mark])[0]])
        return [*words, stop] if not words[-1] and self.vocab.knows(stop) else [*words]

    def closed_query(self, text: Text) -> Query:
        """`query_of`, with its sentence `closed`."""
        words, place = self.query_of(text)
        return Query(self.closed(words), place)

    def hinted(self, text: Text, slot: Slot) -> dict[str, tuple[str, ...]]:
        """The answers that a blank's hint allows, with their tokens. A foreign word is no hint."""
        hint = "" if slot.words else markup.hint(text.typed, slot.start, slot.end)
        answers = {answer: self.words(answer) for answer in hints.answers(hint)}
        is_word = len(answers) > 1 or all(map(self.vocab.knows, self.words(hint)))
        return answers if is_word else {}

    def sentences(self, prose: str) -> Iterator[list[Token]]:
        """The sentences of plain text, in which brackets are only brackets."""
        paragraph = _WRAPPED_PARAGRAPH if is_hard_wrapped(prose) else _LINE
        for match in paragraph.finditer(hyphens.hidden(prose, self.vocab.ids)):
            yield from self.tokeniser.sentences(match[0], match.start())

    def checked_sentences(self, prose: str) -> list[list[Token]]:
        """Those sentences as the model reads them. A text that it cannot read is refused."""
        blanks.check_text(prose)
        sentences = [[self._as_read(one, prose) for one in own] for own in self.sentences(prose)]
        blanks.check_sentence(max(map(len, sentences), default=0))
        self.check_words(token.word for tokens in sentences for token in tokens)
        return sentences

    def check_known(self, text: Text) -> None:
        """Refuse a text if the model knows almost no word of the sentences that have its blanks."""
        slots = text.blanks()
        sentences = dict.fromkeys(slot.sentence for slot in slots)
        self.check_words(word for index in sentences for word in text.read(index, slots)[0])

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

    def _as_read(self, token: Token, text: str) -> Token:
        """A token, with the capitals that it has in the text if the model reads those."""
        typed = text[token.start : token.end]
        is_kept = self.vocab.is_cased and lowered(typed) == token.word
        return token._replace(word=typed) if is_kept else token

    @functools.cached_property
    def _common_words(self) -> list[str]:
        commonest = (-self.vocab.counts).argsort(kind="stable")[:_COMMON_WORDS].tolist()
        words = (self.vocab.words[index] for index in commonest if index >= FIRST_WORD)
        return [word for word in words if word.isalpha()]

    @functools.cached_property
    def _scripts(self) -> set[str]:
        return set(map(scripts.script_of, self._common_words))
