"""Which brackets hold a worksheet's hint, and what it allows: for `(go)`, "went" and so on."""

import re

from c2v.text import chinese, english, forms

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
_LEADING = r"((not|never|ever|already|just|still|always|often|usually|i|you|s?he|it|we|they)\W+)*"
_WORD_CLASSES = {"noun", "verb", "adjective", "adverb", "preposition", "article", "pronoun"}
_FOREIGN = rf"[{chinese.HAN}]+|\w+(en|[aei]r|[dit]re)"  # as in (gehen) and (aller)
_PARTICLE = "up|down|in|on|out|off|away|back|over|for|after|at|to"
_PHRASE = rf"(be|have|do|go|get|take|make|play|watch) \w+|\w+ ({_PARTICLE})"
_ASIDE = r"left|right|top|bottom|middle|center|above|optional|default|(i|we) \w+"


def is_hint(inside: str, before: str) -> bool:
    """Whether the words in a blank's brackets are a school hint. `before` leads up to the blank."""
    initials = "".join(re.findall(r"\b\w", before[-100:].upper()))  # it may skip "of" or "and"
    is_spelt_out = inside.isupper() and re.search("[AFOT]?".join([*inside[-4:-1], "$"]), initials)
    is_acronym = is_spelt_out if len(inside) > 2 else re.fullmatch("(?!BE|[DG]O)[A-Z]{2}", inside)
    is_name = re.search("[A-Z][a-z]|[a-z][A-Z]", inside) and re.search(r"[\w,]\s*$", before[-9:])
    is_text = is_acronym or is_name or re.fullmatch(_ASIDE, inside.lower())
    is_foreign = re.fullmatch(_FOREIGN, inside) and inside not in english.words()
    return not is_text and bool(is_foreign or inside.lower() in _WORD_CLASSES or answers(inside))


def answers(hint: str) -> list[str]:
    """The forms of a hinted word, itself first, or the choices that a hint lists. Text has none."""
    hint = re.sub(r"^(not )?to (?=\w)", r"\1", hint.strip().lower())  # as in (to go)
    rest = re.sub(_LEADING, "", hint, count=1)
    leading = re.findall(r"\w+", hint.removesuffix(rest))
    word, *following = rest.split() or [""]
    is_phrase = re.fullmatch(_PHRASE, rest) or ("/" in hint and "/" not in rest)
    is_verb = "VB" in forms.tags(word) and (not following or is_phrase)
    if leading and is_verb:
        return [" ".join([*phrase, *following]) for phrase in _verb_phrases(word, leading)]
    if len(listed := re.split(" ?[/,，、] ?", hint)) > 1:
        are_rivals = set(listed) <= english.FUNCTION_WORDS | forms.family(listed[0])
        are_words = all(re.search("[aeiouy]", one) for one in listed)  # unlike (km/h)
        return listed if are_rivals or (are_words and not re.search("[,，、]|and/or", hint)) else []
    is_plain = forms.tags(hint) & {"NN", "JJ"} or hint in ["to", *" ".join(_PRONOUNS).split()]
    if not (is_verb or is_plain) or hint in _WORD_CLASSES:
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
