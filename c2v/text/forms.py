"""Other forms of a word: its English inflections, and its near spellings."""

import difflib
import functools
import threading
from collections.abc import Iterable

_LONGEST_COMPARED = 40  # characters
_LEAST_RATIO = 0.75
_loading = threading.Lock()  # lemminflect reads its tables on first use


@functools.lru_cache(maxsize=2**14)
def inflections(lemma: str, part_of_speech: str | None = None) -> frozenset[str]:
    """The lemma and its forms, as a NOUN, VERB, ADJ or ADV, or as any."""
    import lemminflect

    with _loading:
        table = lemminflect.getAllInflections(lemma, part_of_speech)
    return frozenset({lemma}.union(*table.values()))


def family(word: str) -> frozenset[str]:
    """Every form of every lemma that the word could be a form of."""
    import lemminflect

    with _loading:
        lemmas = {word}.union(*lemminflect.getAllLemmas(word).values())
    return frozenset({word}.union(*map(inflections, lemmas)))


@functools.lru_cache(maxsize=2**16)
def lemma(word: str) -> str:
    """The word's dictionary form, as a verb before a noun or an adjective. Else the word itself."""
    import lemminflect

    with _loading:
        table = lemminflect.getAllLemmas(word)
    return next((table[kind][0] for kind in ("VERB", "NOUN", "ADJ") if kind in table), word)


def near_spellings(word: str, known: Iterable[str], count: int = 3) -> list[str]:
    """The known words that this one could be a misspelling of."""
    return difflib.get_close_matches(word[:_LONGEST_COMPARED], known, count, cutoff=_LEAST_RATIO)
