"""Other forms of a word: its English inflections, and its near spellings."""

import difflib
import functools
import threading
from collections.abc import Iterable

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


def near_spellings(word: str, known: Iterable[str], count: int = 3) -> list[str]:
    return difflib.get_close_matches(word[:40], known, count, cutoff=0.75)
