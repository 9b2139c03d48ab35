"""What a search asks for: words in a row, of which any may be a stem (`govern*`) or a blank."""

import re
from collections import Counter, defaultdict
from collections.abc import Container

import numpy as np

from c2v.errors import MAX_MAP_POINTS, C2VError, quoted
from c2v.explore.passages import HYPHEN, Passages, Tokens, Use
from c2v.text import forms
from c2v.text.tokeniser import LATEST, Tokeniser

ANY = "*"  # alone it is a blank, and after letters any ending
_SHORTEST_STEM = 4  # letters, so that `as` and `his` are no plurals
_BLANK = re.compile(r"\[\s*\]|_{3,}")
_JOINT = re.compile(r"(?<=\w) - (?=\w)")  # `long-term` is sought as `long term`
_QUOTED = re.compile(r"^[\"'“”„‘’«»「]+(.+?)[\"'“”‘’«»」]+$", re.DOTALL)
# Turkish dotless i and the dot of İ, and Arabic's vowel marks and its stretching stroke.
_FOLDED = str.maketrans("ı", "i", "\u0307\u0640\u0670" + "".join(map(chr, range(0x64B, 0x653))))


def folded(text: str) -> str:
    """A normalised text without the differences that a search ignores."""
    return text if text.isascii() else text.translate(_FOLDED)


def terms(typed: str, tokeniser: Tokeniser = LATEST, whole: Container[str] = ()) -> list[str]:
    """A search as folded tokens. Chinese may be cut otherwise alone, so `whole` words are not."""
    found: list[str] = []
    for chunk in _BLANK.sub(f" {ANY} ", _QUOTED.sub(r"\1", typed.strip())).split():
        stem = chunk.rstrip(ANY)
        *first, last = ([stem] if stem in whole else tokeniser.words(stem)) or [""]
        found += [*first, last + ANY * (stem != chunk)]
    return _JOINT.sub(" ", folded(" ".join(found))).split()


def forms_of(word: str) -> frozenset[str]:
    """A word's inflected forms. `banks` brings `bank`, but `saw`, a word itself, not `see`."""
    found = forms.inflections(word)
    if len(found) == 1:
        found = forms.family(word)
    stem = word.removesuffix("s")
    if len(found) == 1 and len(stem) >= _SHORTEST_STEM and stem.isascii() and stem.isalpha():
        return frozenset({stem, f"{stem}s"})  # the tables lack some plurals, such as `trunks`
    return found


def find(passages: Passages, typed: str, inflected: bool = False) -> tuple[Tokens, list[str]]:
    """Each match, with a token for each term, and the terms. Only a lone word is `inflected`."""
    asked = terms(typed, passages.tokeniser, passages.lexicon)
    if not set(asked) - {ANY}:
        raise C2VError(f'{quoted(typed)} has no word. Type one, as in "bank" or "war on []".')
    spellings = defaultdict(list)
    for word in passages.lexicon:
        spellings[folded(word)].append(word)
    for stem in {term[:-1] for term in asked if term.endswith(ANY)}:
        spellings[stem + ANY] = [word for word in passages.lexicon if folded(word).startswith(stem)]
    spellings[ANY] = [word for word in spellings[ANY] if word != HYPHEN]
    row = [spellings[term] for term in asked]
    if inflected and len(asked) == 1:
        row[0] += forms_of(asked[0])
    return passages.find_in_a_row(row), asked


def uses_near(passages: Passages, word: str, inflected: bool, search: str) -> list[Use]:
    """All the uses of a word whose sentences hold a search."""
    runs, wanted = find(passages, word, inflected)[0], find(passages, search)[0]
    runs = runs[np.isin(passages.sentence_of(runs[:, 0]), passages.sentence_of(wanted[:, 0]))]
    if len(runs) > MAX_MAP_POINTS:
        raise C2VError(f"Over {MAX_MAP_POINTS:,} uses match. Add a word to the search.")
    return passages.uses(runs)


def fillers(passages: Passages, phrase: str) -> dict[str, int]:
    """What stands in a phrase's blanks throughout a text, with counts, the commonest first."""
    runs, asked = find(passages, phrase)
    places = [place for place, term in enumerate(asked) if term.endswith(ANY)]
    found = (" … ".join(passages.words[run[place]] for place in places) for run in runs)
    return dict(Counter(filter(None, found)).most_common())
