"""The English grammar that learners find hard, which Proofread checks and Exercises asks about."""

import re

from c2v.text import forms


def _groups(listed: str) -> list[list[str]]:
    return [group.split() for group in listed.split("|")]


# The words of one group can often replace each other.
ARTICLES = _groups("a|an|the")
PREPOSITIONS = _groups(
    "about|against|at|between among|by|during throughout|for|from|in into within|of|on onto"
    "|over across through|to towards|under|with|without"
)
# Those with so little meaning of their own that a learner writes one for another, or one too many.
WEAK_PREPOSITIONS = ["about", "at", "by", "for", "from", "in", "of", "on", "since", "to", "with"]
LINKING_WORDS = _groups(
    "and|or|so|but although though whereas|because|if when while|unless until|whether|despite"
    "|however|therefore"
)
_GOVERNORS = {  # the lemmas that take each preposition
    "at": "good bad arrive",
    "for": "good bad responsible famous wait",
    "in": "interest believe succeed participate arrive",
    "of": "afraid proud tire full capable aware consist",
    "on": "depend rely insist concentrate focus",
    "to": "good marry similar listen belong explain",
}
_CONFUSED_VERBS = _groups("do make take have give|say tell|lend borrow")
_PAIRS = _groups("a an|much many|few little|this these")  # as good as forms of one word
_VOWEL_SOUND = re.compile(
    r"(?!uni[^nm]|us[eua]|ut[ei]|ur[ai]|eu|on[ec])[aeiou]|h(our|onest|ono|heir)"
)


def indefinite_article(word: str) -> str:
    """The one that stands before this word: "a" or "an"."""
    return "an" if _VOWEL_SOUND.match(word) else "a"


def prepositions_after(word: str) -> list[str]:
    """Those that a word takes, if it is known to take only some: "on" after "depends"."""
    lemma = forms.lemma(word)
    return [preposition for preposition, lemmas in _GOVERNORS.items() if lemma in lemmas.split()]


def confused_verbs(word: str) -> set[str]:
    """The verbs that learners mistake for this one, in the same form."""
    found: set[str] = set()
    for lemma, part, tag in forms.readings(word):
        for verbs in _CONFUSED_VERBS:
            if part == "VERB" and lemma in verbs:
                found.update(*(forms.inflected(verb, tag) for verb in verbs))
    return found


def other_forms(word: str, lemma: str) -> set[str]:
    """One spelling of each form of a lemma that the word is not. "learnt" is "learned"."""
    if lemma == "be":  # "were" is no spelling of "was"
        return set(forms.inflections(lemma) - {word})
    spellings = (forms.inflected(lemma, tag) for tag in forms.TAGS)
    found = {own[0] for own in spellings if own and word not in own}
    return found.union(*(pair for pair in _PAIRS if word in pair)) - {word}
