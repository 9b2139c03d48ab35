"""Tokens back to text as a person writes it, with its capitals and its spacing."""

import re
from collections.abc import Sequence

from c2v.text import chinese, spelling
from c2v.text.blanks import Edit, Text
from c2v.text.sentence import Slot
from c2v.text.spelling import Spellings
from c2v.text.tokens import ELISIONS, is_word

_NOT = "n't"
_NOT_AFTER_CAN = "'t"
_QUOTE = '"'
_STOPS = set(".!?")
_CLITICS = {_NOT, _NOT_AFTER_CAN, "'s", "'re", "'ve", "'ll", "'d", "'m", "'"}
_NO_SPACE_BEFORE = {*_CLITICS, *".,;:!?)]}%°-/", "..."}
_NO_SPACE_AFTER = {*ELISIONS, *"([{$£€¥#¿¡-/"}
_IN_CHINESE = dict(zip(",;:!?()", "，；：！？（）", strict=True)) | {"...": "……", "—": "——"}
_TAKES_NOT = re.compile(
    "do|does|did|is|are|was|were|has|have|had|could|would|should|might|must|need|dare|ought"
    "|ca|wo|sha|ai"
)
_BEFORE_NOT = {"can": "ca", "will": "wo", "shall": "sha"}
# What makes each of those whole again: how many of its letters go, and which come.
_MENDS = {"ca": (0, "n"), "wo": (1, "ill"), "sha": (0, "ll")}
_LOOKAHEAD = 20  # characters after a blank that bear on its spacing
_TYPED_NOT = re.compile(r"n['’]t\b")


def joined(words: Sequence[str], spellings: Spellings) -> str:
    """Consecutive tokens as running text."""
    return "".join(spaced(words, spellings))


def spaced(words: Sequence[str], spellings: Spellings) -> list[str]:
    """Each of them as it stands there, after any space."""
    pieces = []
    last = ""  # the character that was written last
    takes_space = False
    quoting = False
    has_chinese = not "".join(words).isascii()  # or may have: a teacher spaces millions of words
    usual = ["", *(spellings.get(word, word) for word in words), ""]
    for word, before, following in zip(words, usual, usual[2:], strict=False):
        quoting ^= word == _QUOTE
        written = spelling.between(before, word, following, spellings) if spellings else word
        if has_chinese and _is_in_chinese(last, word, following):
            written = _in_chinese(written, quoting)
        elif takes_space and not _closes(word, quoting):
            written = f" {written}"
        pieces.append(written)
        last = written[-1:]
        takes_space = not _opens(word, quoting)
    return pieces


def alone(word: str, following: str, spellings: Spellings) -> str:
    """A word for a list of answers. Before n't it takes that along, since "wo" is no word."""
    if following == _NOT and _TAKES_NOT.fullmatch(word):
        return word + _NOT
    return spellings.get(word, word)


def listed(text: Text, words: Sequence[str], spellings: Spellings) -> list[str]:
    """The words for a text's blanks, as a list of answers shows them."""
    answers = dict(zip(text.blanks(), words, strict=True))
    shown: list[str] = []
    for slot, word in answers.items():
        following = "".join(slot.sentence.words[slot.last : slot.last + 1]).lower()
        following = following or _beside(text, slot, 1, answers, {})
        is_taken_along = word == _NOT and _beside(text, slot, -1, answers, {}) + _NOT in shown[-1:]
        if not is_taken_along:
            shown.append(alone(word, following, spellings))
    return shown


def insertions(text: Text, words: Sequence[str], spellings: Spellings | None) -> list[Edit]:
    """For each blank, the change to the typed text that writes its word there.

    Without `spellings`, the words keep the capitals that they are given with.
    """
    answers = dict(zip(text.blanks(), words, strict=True))
    edits = [Edit(0, 0, "")]
    for slot, word in answers.items():
        earlier = _words_before(slot, answers)
        written = word
        if spellings is not None:
            before, after = (_beside(text, slot, side, answers, spellings) for side in (-1, 1))
            written = spelling.between(before, word, after, spellings)
            gap = text.typed[edits[-1].end : slot.start]
            after_stop = edits[-1].text.strip() in _STOPS and not gap.strip()
            starts_sentence = after_stop or _starts_sentence(earlier)
            if starts_sentence and written.islower() and word not in _CLITICS:
                written = written.capitalize()
        edits.append(_insertion(text.typed, slot, written, earlier, edits[-1]))
    return edits[1:]


def _beside(
    text: Text, slot: Slot, side: int, answers: dict[Slot, str], spellings: Spellings
) -> str:
    """The token just before a slot (side -1) or after it (1), with any capital of its own."""
    tokens = slot.sentence.tokens
    if slot.first + side not in range(len(tokens)):
        return ""
    word, start, end = tokens[slot.first + side]
    if word:
        is_first = not any(is_word(token.word) for token in tokens[: slot.first + side])
        return spellings.get(word, word) if is_first and side < 0 else text.typed[start:end]
    answer = next((word for other, word in answers.items() if other.start == start), None)
    return text.shown(start, end) if answer is None else spellings.get(answer, answer)


def _words_before(slot: Slot, answers: dict[Slot, str]) -> list[str]:
    """The words of a slot's sentence up to it, with the answers in their blanks."""
    words = [word.lower() for word in slot.sentence.words[: slot.first]]
    for place in [place for place, word in enumerate(words) if not word]:
        other = slot.sentence.slot(place, place + 1)
        words[place] = answers[other] if other in answers else other.words[-1]
    return words


def _starts_sentence(earlier: list[str]) -> bool:
    """Whether the word after these needs a capital."""
    words = list(filter(is_word, earlier))
    numbered = len(words) == 1 and words[0].isdigit() and earlier[-1] == ")"
    speech = earlier[-2:] in ([",", _QUOTE], [":", _QUOTE]) and earlier.count(_QUOTE) % 2 == 1
    return not words or numbered or speech


def _insertion(typed: str, slot: Slot, word: str, earlier: list[str], previous: Edit) -> Edit:
    """One blank's edit. It takes in the spaces around the blank where the word wants none."""
    start = slot.start
    end = slot.end
    between = typed[previous.end : start]
    left = previous.text + between
    right = typed[end : end + _LOOKAHEAD]
    quoting = earlier.count(_QUOTE) % 2 == 0  # if the word is a quotation mark, it opens
    if any(map(chinese.takes_no_space, (left.rstrip()[-1:], word, right.lstrip()))):
        return Edit(start, end, _in_chinese(word, quoting))

    host = earlier[-1] if earlier else ""
    if word == _NOT and not _TAKES_NOT.fullmatch(host):
        word = _NOT_AFTER_CAN if host == "can" else "not"
    if _TYPED_NOT.match(right):
        word = _BEFORE_NOT.get(word, word)

    before = ""
    if _closes(word, quoting):
        start -= len(between) - len(between.rstrip(" "))
    elif host in _MENDS and between[-1:].isalpha():
        dropped, added = _MENDS[host]
        start -= dropped
        before = f"{added} "
    elif left[-1:].isalnum() or left.endswith("]"):
        before = " "

    after = ""
    if _opens(word, quoting):
        end += len(right) - len(right.lstrip(" "))
    elif right[:1].isalnum() and not _TYPED_NOT.match(right):
        after = " "
    return Edit(start, end, before + word + after)


def touches(before: str, word: str) -> bool:
    """Whether a token is written without a space after the one before it."""
    return word in _NO_SPACE_BEFORE or before in _NO_SPACE_AFTER


def _opens(word: str, quoting: bool) -> bool:
    return word.lower() in _NO_SPACE_AFTER or (word == _QUOTE and quoting)


def _closes(word: str, quoting: bool) -> bool:
    return word in _NO_SPACE_BEFORE or (word == _QUOTE and not quoting)


def _is_in_chinese(last: str, word: str, following: str) -> bool:
    beside = (last, word) if is_word(word) else (last, word, following)
    return any(map(chinese.takes_no_space, beside))


def _in_chinese(word: str, quoting: bool) -> str:
    """The tokeniser narrows Chinese punctuation, and this widens it again."""
    if word == _QUOTE:
        return "“" if quoting else "”"
    return _IN_CHINESE.get(word, word)
