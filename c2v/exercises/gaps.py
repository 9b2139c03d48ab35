"""A text and its gaps."""

import functools
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from c2v.exercises.kinds import Kind
from c2v.results import Item, Results
from c2v.text import blanks, hyphens, markup, paragraphs

_OTHER_GAP = "…"  # in a question's sentence, so that it does not give that gap's answer away


class Gap(NamedTuple):
    start: int
    end: int  # equal to `start` where the answer is "no article"
    sentence: tuple[int, int]  # its span in the text
    answer: str
    choices: list[str]  # with the answer. If that is all, the pupil writes it
    ruled_out: list[str]  # all that the model has found wrong here, the most tempting first
    doubtful: Sequence[str] = ()  # near words that the teacher may judge better
    root: str = ""  # from which the pupil forms the answer
    clue: tuple[int, int] | None = None  # the span of the words that decide it


@dataclass(frozen=True)
class GappedText:
    text: str  # as `flowed` gives it
    kind: Kind
    gaps: list[Gap]  # in the text's order
    seed: int = 0
    note: str = ""  # what the teacher should know, such as why there are fewer gaps
    title: str = ""
    version: str = ""

    @property
    def heading(self) -> str:
        title = " ".join(self.title.split()) or self.kind.heading
        return f"{title} · Version {self.version}" if self.version else title

    @property
    def instruction(self) -> str:
        if self.kind == Kind.BANK:
            return "Fill each gap with a word from the box. Use each word once."
        choose = "Choose the answer that fits each gap."
        form = "Where a gap has a word in capitals, write a word that is formed from it."
        return " ".join(sorted({form if gap.root else choose for gap in self.gaps}))

    @property
    def numbered(self) -> list[tuple[int, Gap]]:
        """The numbers go on from those of any blanks that the text had."""
        old = " ".join(self.text[start:end] for start, end in old_blanks(self.text))
        return list(enumerate(self.gaps, 1 + max(map(int, re.findall(r"\d+", old)), default=0)))

    @property
    def bank(self) -> list[str]:
        """A word bank's list, or else none. A new word leaves the others in their order."""
        words = [gap.answer for gap in self.gaps if self.kind == Kind.BANK]
        shuffled = sorted(words, key=lambda word: random.Random(f"{word!a} {self.seed}").random())
        shuffled = shuffled[1:] + shuffled[:1] if self.version == "B" else shuffled
        return shuffled[::-1] if shuffled == words else shuffled

    @property
    def questions(self) -> Results[Item]:
        """Each gap as a question that stands on its own."""
        bank = list(dict.fromkeys(self.bank))
        items: Results[Item] = Results()
        for gap in self.gaps:
            sentence = "[]".join(map(blanks.escape, self.around(gap)))
            items.append(Item(sentence, bank or gap.choices, gap.answer, gap.start, gap.end))
        return items

    def titled(self, title: str, version: str) -> Self:
        """In version B each key has another letter, so that neighbours cannot copy."""
        gaps = []
        for gap in self.gaps:
            turns = range(1, len(gap.choices)) if version == "B" else ()
            turn = random.Random(gap.start).choice(turns or [0])
            gaps.append(gap._replace(choices=gap.choices[turn:] + gap.choices[:turn]))
        return replace(self, gaps=gaps, title=title, version=version)

    def feedback(self, gap: Gap) -> list[str]:
        """The answer in its phrase: what is before the deciding words, those, and what is after."""
        start, end = gap.clue or gap[:2]
        spans = (min(start, gap.start), start), (start, end), (end, max(end, gap.end))
        return [plain(self.text[first:last]) for first, last in spans]

    def pieces(self) -> list[str]:
        """The text before, between and after the gaps."""
        return self._pieces(0, len(self.text), self.gaps)

    def around(self, gap: Gap) -> tuple[str, str]:
        """A gap's sentence before it and after it, on one line."""
        gaps = [other for other in self.gaps if other.sentence == gap.sentence]
        pieces = [re.sub(r"\s+", " ", piece) for piece in self._pieces(*gap.sentence, gaps)]
        cut = gaps.index(gap) + 1
        return _OTHER_GAP.join(pieces[:cut]), _OTHER_GAP.join(pieces[cut:])

    def _pieces(self, start: int, end: int, gaps: list[Gap]) -> list[str]:
        pieces = []
        after = ""
        for gap in gaps:
            pieces.append(after + plain(self.text[start : gap.start]))
            start = gap.end
            after = " " if gap.start == gap.end else ""  # a gap for no word has no space of its own
            after += f" ({gap.root})" if gap.root else ""
        return [*pieces, after + plain(self.text[start:end])]


def flowed(text: str) -> str:
    """The text with one line a paragraph, and no broken word. No character changes its place."""
    parts = paragraphs.split(hyphens.hidden(text, None), paragraphs.wrapped_at(text))
    return "\n".join(part.replace("\n", " ") for part in parts).replace("\r", hyphens.SOFT_HYPHEN)


def plain(piece: str) -> str:
    """A piece of the flowed text, without what only keeps the places."""
    return piece.replace(hyphens.SOFT_HYPHEN, "")


@functools.lru_cache(maxsize=16)
def old_blanks(text: str) -> list[tuple[int, int]]:
    """The spans of the blanks that a text has already, with their numbers."""
    kinds = (markup.MarkKind.BRACKETS, markup.MarkKind.LINE)
    return [(start, end) for kind, start, end in markup.marks(text) if kind in kinds]
