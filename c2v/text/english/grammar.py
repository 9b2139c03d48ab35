"""The English grammar that learners find hard, which Proofread checks and Exercises asks about."""

import re

from c2v.text import forms

_words = str.split


def _groups(listed: str) -> list[list[str]]:
    return [group.split() for group in listed.split("|")]


# The words of one group can often replace each other.
ARTICLES = _groups("a|an|the")
PREPOSITIONS = _groups(
    "about|against|at|between among|by|during throughout|for|from|in into within|of|on onto"
    "|over across through|to towards|under|with|without"
)
# Those with so little meaning of their own that a learner drops one, adds one, or picks the wrong.
SMALL_WORDS = _words("a an the about at by for from in of on since to with am is are be have")
LINKING_WORDS = _groups(
    "and|or|so|but although though whereas|because|if when while|unless until|whether|despite"
    "|however|therefore"
)
_NEGATIVE_PREFIXES = _words("anti dis il im in ir non un")
AFFIXES = [*_NEGATIVE_PREFIXES, *_words("co de mis out pre re sub up able ful ish")]
_NEGATION = re.compile(r"\b(no(t|r|ne|thing|body|where)?|never|neither|cannot|without|cant|wont)\b")
REPEATABLE = _words(
    "had that very so really many no bye ha oh zero one two three four five six seven eight nine"
)
_PAIRS = _groups("a an|much many|few little|this these")  # as good as forms of one word
_VOWEL_SOUND = re.compile(
    r"(?!uni[^nm]|us[eua]|ut[ei]|ur[ai]|eu|on[ec])[aeiou]|h(our|onest|ono|heir)"
)


def indefinite_article(word: str) -> str:
    """The one that stands before this word: "a" or "an"."""
    return "an" if _VOWEL_SOUND.match(word) else "a"


def is_negation(phrase: str) -> bool:
    return "n't" in phrase or bool(_NEGATION.search(phrase))


def is_negated(word: str, other: str) -> bool:
    """Whether a word is the other with a negative prefix, as "unfit" is, even if it is misspelt."""
    from rapidfuzz.distance import OSA  # not above, since every command imports this module

    stems = (word.removeprefix(start) for start in ("a", *_NEGATIVE_PREFIXES))
    is_nearer = any(OSA.distance(stem, other) < OSA.distance(word, other) for stem in stems)
    return is_nearer and word.isalpha() and other not in ("", *SMALL_WORDS)


def irregular_forms(word: str) -> set[str]:
    """What a regular ending may stand for: "won" for "winned", and "children" for "childs"."""
    tags = ("VBD", "VBN") if word.endswith("ed") else ("NN", "NNS")
    stems = {re.sub(ending, "", word) for ending in ("(ed|s)$", "d$", r"(?<=(.))\1ed$")} - {word}
    found = {form for stem in stems for tag in tags for form in forms.inflected(stem, tag)}
    return {form for form in found if form.isalpha() and not form.endswith(word[-3:])}


def tenses(verb: str, person: int) -> list[str]:
    """A verb in each tense. The person is 0 for I, 1 for it, 2 for they."""
    tags = ("VBZ", "VBD", "VBG", "VBN")
    if not all(spellings := [forms.inflected(verb, tag) for tag in tags]):
        return []
    third, past, ing, done = (own[0] for own in spellings)
    is_, was, has = _words(("am was have", "is was has", "are were have")[person])
    present = third if person == 1 else verb
    simple = f"{was}|{is_}" if verb == "be" else f"{past}|{present}"
    others = f"{was} {ing}|had {done}|{is_} {ing}|{has} {done}|will {verb}"
    return [tense for tense in f"{simple}|{others}".split("|") if not tense.endswith(" being")]


def other_forms(word: str, lemma: str) -> set[str]:
    """One spelling of each form of a lemma that the word is not. "learnt" is "learned"."""
    if lemma == "be":  # "were" is no spelling of "was"
        return set(forms.inflections(lemma) - {word})
    spellings = (forms.inflected(lemma, tag) for tag in forms.TAGS)
    found = {own[0] for own in spellings if own and word not in own}
    return found.union(*(pair for pair in _PAIRS if word in pair)) - {word}
