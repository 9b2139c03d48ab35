"""A text exactly as it was written, and its gaps."""

import random
import re
from dataclasses import dataclass
from typing import NamedTuple

from c2v.exercises.kinds import Kind
from c2v.results import Item, Results
from c2v.text import blanks

_OTHER_GAP = "…"  # in a question's sentence, so that it does not give that gap's answer away


class Gap(NamedTuple):
    start: int
    end: int  # equal to `start` where the answer is "no article"
    sentence: tuple[int, int]  # its span in the text
    answer: str
    choices: list[str]  # with the answer. If that is all, the pupil writes it
    ruled_out: list[str]  # all that the model has found wrong here, the most tempting first


@dataclass(frozen=True)
class GappedText:
    text: str
    kind: Kind
    gaps: list[Gap]  # in the text's order
    seed: int = 0
    note: str = ""  # what the teacher should know, such as why there are fewer gaps

    @property
    def bank(self) -> list[str]:
        """A word bank's list, or else none. A new word leaves the others in their order."""
        words = [gap.answer for gap in self.gaps if self.kind == Kind.BANK]
        shuffled = sorted(words, key=lambda word: random.Random(f"{word} {self.seed}").random())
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
        space = ""
        for gap in gaps:
            pieces.append(space + self.text[start : gap.start])
            start = gap.end
            space = " " if gap.start == gap.end else ""  # a gap for no word has none of its own
        return [*pieces, space + self.text[start:end]]
