"""The answers that a worksheet's hint allows: for `(sleep)`, "slept", "were sleeping" and so on."""

import re

from c2v.text import english, forms

_BE = "am, is, are, was, were"
_AUXILIARIES = {  # for each form of a verb
    "VB": "do, does, did, will, would, to",
    "VBG": f"{_BE}, have been, has been, had been",
    "VBN": f"{_BE}, be, have, has, had, will be, have been, has been, would have",
}
_PRONOUNS = [
    *("i me my mine myself", "you your yours yourself", "he him his himself", "it its itself"),
    *("she her hers herself", "we us our ours ourselves", "they them their theirs themselves"),
]
# What stands before the verb in a hint such as (you / not / see).
_LEADING = re.compile(
    r"(?:(?:not|never|ever|already|just|still|always|often|usually|i|you|he|she|it|we|they)\W+)*"
)
_NO_WORD_MEANT = {"noun", "verb", "adjective", "adverb", "preposition", "article", "pronoun"}


def answers(hint: str) -> list[str]:
    """The forms of a hinted word, itself first. A list such as `(much / many)` gives its words."""
    hint = re.sub(r"^(not )?to (?=\w)", r"\1", hint.strip().lower())  # as in (to go)
    rest = _LEADING.sub("", hint, count=1)
    leading = re.findall(r"\w+", hint.removesuffix(rest))
    word, *following = rest.split() or [""]
    if leading and forms.inflected(word, "VBG") and not re.search("[/,，、]", rest):
        return [" ".join([*phrase, *following]) for phrase in _verb_phrases(word, leading)]
    if len(listed := re.split(" ?[/,，、] ?", hint)) > 1 or leading:
        return listed
    if not word or word in _NO_WORD_MEANT:
        return []
    phrases = [[word], *([form] for form in sorted(_other_forms(word))), *_verb_phrases(word, [])]
    return list(dict.fromkeys(" ".join([*phrase, *following]) for phrase in phrases))


def _other_forms(word: str) -> set[str]:
    adverbs = {f"{word}ly", f"{word[:-1]}ily", re.sub("le$", "ly", word)} - {word}
    adverbs &= english.words()
    degrees = [f"more {word}", f"most {word}"] if adverbs else []
    pronouns = (own for own in map(str.split, _PRONOUNS) if word in own)
    return adverbs.union(forms.family(word), degrees, *pronouns)


def _verb_phrases(verb: str, leading: list[str]) -> list[list[str]]:
    """A verb's forms with their auxiliaries. The `leading` words follow the first of those."""
    if not forms.inflected(verb, "VBG"):
        return []
    alone = [verb] if "not" in leading else sorted(forms.inflections(verb, "VERB"))
    phrases = [[*leading, form] for form in alone]
    if verb == "be":
        phrases += [[form, *leading] for form in _BE.split(", ")]
    for tag, auxiliaries in _AUXILIARIES.items():
        for first, *others in map(str.split, auxiliaries.split(",")):
            phrases.append([first, *leading, *others, forms.inflected(verb, tag)[0]])
    return phrases
