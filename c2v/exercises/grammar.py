"""Gaps that test English grammar, whose wrong options are the rivals of the key's own class."""

from c2v.exercises import lexicon, options
from c2v.exercises.kinds import Kind, Level
from c2v.exercises.lexicon import Lexicon
from c2v.exercises.passage import Place
from c2v.inference.engine import Engine
from c2v.text import forms

# Words that stand between the same bars can often replace each other, so they are never rivals.
# The empty word is no article.
_CLASSES = {
    Kind.ARTICLES: "a|an|the|",
    Kind.PREPOSITIONS: (
        "about|against|at|between among|by|during throughout|for|from|in into within|of|on onto"
        "|over across through|to towards|under|with|without"
    ),
    Kind.LINKING: (
        "and|or|so|but although though whereas|because|if when while|unless until|whether|despite"
        "|however|therefore"
    ),
}
_GROUPS = {kind: [group.split(" ") for group in own.split("|")] for kind, own in _CLASSES.items()}
_KINDS = {word: kind for kind, groups in _GROUPS.items() for group in groups for word in group}
_LINK_AFTER_COMMA = ("and", "or", "so")  # elsewhere, they seldom join two clauses
_STRICTNESS = 0.7  # of a level's leads: small words are few, and all common
_FOR_RARITY = 3.0  # a rival seems further off if it is much rarer than the key, or commoner


def class_of(place: Place) -> Kind:
    """The class whose rivals a word would get."""
    return _KINDS.get(place.key, Kind.FORMS)


def worth_asking(known: Lexicon, places: list[Place], kind: Kind) -> list[Place]:
    """The places that test this kind of grammar, with those where no article stands."""
    single = [place for place in places if place.last - place.first == 1]
    # A capital marks a name, unless a small word has it at the sentence's start.
    plain = [p for p in single if p.written.islower() or (not p.first and p.key in _KINDS)]
    return [
        place
        for place in (*plain, *map(Place.in_front, plain))
        if kind in (Kind.GRAMMAR, class_of(place)) and _acts_as_its_class(known, place)
    ]


def wrong_rivals(engine: Engine, place: Place, level: Level) -> dict[str, float]:
    """The rivals that are wrong in a place, with the key's leads. The nearest come first."""
    groups = _GROUPS.get(class_of(place), [_other_forms(place.key)])
    rivals = [word for group in groups if place.key not in group for word in group]
    rivals = [word for word in rivals if not word or engine.vocab.knows(word)]
    if place.key in _KINDS:
        level = Level(*(_STRICTNESS * bound for bound in level))
    leads = options.ruled_out(engine, place.query, place.key, rivals, level)
    rarity = lexicon.of(engine).rarity_of
    unlike = {rival: _FOR_RARITY * abs(rarity(rival) - rarity(place.key)) for rival in leads}
    nearest_first = sorted(leads, key=lambda rival: leads[rival] + unlike[rival])
    return {rival: leads[rival] for rival in nearest_first}


def _acts_as_its_class(known: Lexicon, place: Place) -> bool:
    before = place.words[place.first - 1].lower() if place.first else ""
    after = "".join(place.words[place.last : place.last + 1])
    if before in ("a", "an", "the"):  # as in "a while"
        return False
    if (place.key or before) == "to" and "VB" in forms.tags(after):  # as in "to go"
        return False
    if not place.key:
        return _KINDS.get(before) == Kind.PREPOSITIONS and known.usually(after, "NN")
    if place.key in _LINK_AFTER_COMMA:
        return before == ","
    if place.key in _KINDS or forms.lemma(place.key) in ("be", "have", "do"):
        return True
    return known.usually(place.key, "VB") and not known.usually(place.key, "NN")


def _other_forms(word: str) -> list[str]:
    """One spelling of each. "learnt" is no other form of "learned", but "were" is of "was"."""
    lemma = forms.lemma(word)
    if lemma == "be" or "VB" not in forms.tags(lemma):
        return sorted(forms.inflections(lemma) - {word})
    tags = (tag for tag in ("VB", "VBZ", "VBD", "VBN", "VBG") if tag not in forms.tags(word))
    return sorted({form for tag in tags for form in forms.inflected(lemma, tag)[:1]} - {word})
