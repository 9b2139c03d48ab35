"""The other forms of an English word."""

import functools
import threading

_TAGS = {  # Penn's, for each part of speech. The first is the lemma's own.
    "NOUN": ("NN", "NNS"),
    "VERB": ("VB", "VBZ", "VBD", "VBN", "VBG"),
    "ADJ": ("JJ", "JJR", "JJS"),
    "ADV": ("RB", "RBR", "RBS"),
}
TAGS = [tag for own in _TAGS.values() for tag in own]
# Where two forms are spelt alike, the dictionary may list only one.
_TWINS = {"VBD": "VBN", "VBN": "VBD", "JJR": "RBR", "RBR": "JJR", "JJS": "RBS", "RBS": "JJS"}
_loading = threading.Lock()  # lemminflect reads its tables on first use


@functools.lru_cache(maxsize=2**14)
def inflections(lemma: str, part_of_speech: str | None = None) -> frozenset[str]:
    """The lemma and its forms, as a NOUN, VERB, ADJ or ADV, or as any."""
    return frozenset({lemma}.union(*_table(lemma, part_of_speech).values()))


@functools.lru_cache(maxsize=2**16)
def inflected(lemma: str, tag: str) -> tuple[str, ...]:
    """A lemma in one form, such as VBD, the past. It may have several spellings, or none."""
    if any(tag == tags[0] for tags in _TAGS.values()):
        return (lemma,)
    table = _table(lemma, None)
    spellings = table.get(tag) or table.get(_TWINS.get(tag, tag), ())
    return spellings[:1] if tag == "NNS" else spellings  # it lists "love" as a plural too


def readings(word: str) -> list[tuple[str, str, str]]:
    """Each lemma, part of speech and tag that could give this word."""
    tags = [(part, tag) for part, own in _TAGS.items() for tag in own]
    return [(one, *tag) for one in lemmas(word) for tag in tags if word in inflected(one, tag[1])]


@functools.lru_cache(maxsize=2**16)
def tags(word: str) -> frozenset[str]:
    """The forms that the dictionary gives this word: for "looks", NNS and VBZ."""
    entries = [(own[0], part) for part, own in _entries(word).items()]  # the commonest
    entries = [entry for entry in entries if _table(*entry)]  # it calls "he" a noun, with no forms
    pairs = ((one, tag) for one, part in entries for tag in _TAGS.get(part, ()))
    return frozenset(tag for one, tag in pairs if word in inflected(one, tag))


def family(word: str) -> frozenset[str]:
    """Every form of every lemma that the word could be a form of."""
    return frozenset({word}.union(*map(inflections, lemmas(word))))


def lemmas(word: str) -> set[str]:
    """Every lemma that the word could be a form of."""
    return {word}.union(*_entries(word).values())


@functools.lru_cache(maxsize=2**16)
def lemma(word: str) -> str:
    """The word's dictionary form, as a verb before a noun or an adjective. Else the word itself."""
    table = _entries(word)
    return next((table[kind][0] for kind in ("VERB", "NOUN", "ADJ") if kind in table), word)


@functools.lru_cache(maxsize=2**16)
def _entries(word: str) -> dict[str, tuple[str, ...]]:
    """The word's lemmas, by their parts of speech."""
    import lemminflect

    with _loading:
        return lemminflect.getAllLemmas(word)


@functools.lru_cache(maxsize=2**14)
def _table(lemma: str, part_of_speech: str | None) -> dict[str, tuple[str, ...]]:
    """The lemma's forms, by their tags."""
    import lemminflect

    with _loading:
        return lemminflect.getAllInflections(lemma, part_of_speech)
