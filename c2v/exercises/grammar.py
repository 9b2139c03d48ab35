"""Gaps that test English grammar, whose wrong options are the rivals of the key's own class."""

from c2v.exercises import lexicon, options
from c2v.exercises.kinds import Kind, Level
from c2v.exercises.lexicon import Lexicon
from c2v.exercises.options import Option
from c2v.inference.engine import Engine
from c2v.text import english, forms
from c2v.text.english.grammar import ARTICLES, LINKING_WORDS, PREPOSITIONS, other_forms
from c2v.text.sentence import Slot

# The words of one group are never rivals. The empty word is no article.
_GROUPS = {
    Kind.ARTICLES: [*ARTICLES, [""]],
    Kind.PREPOSITIONS: PREPOSITIONS,
    Kind.LINKING: LINKING_WORDS,
}
_KINDS = {word: kind for kind, groups in _GROUPS.items() for group in groups for word in group}
_LINK_AFTER_COMMA = ("and", "or", "so")  # elsewhere, they seldom join two clauses
_STRICTNESS = {Kind.FORMS: 1.0, Kind.FORMATION: 0.35}  # of a level's leads
_FOR_SMALL_WORDS = 0.7  # the same, for words that are few, and all common
_FOR_RARITY = 3.0  # a rival seems further off if it is much rarer than the key, or commoner


def class_of(slot: Slot) -> Kind:
    """The class whose rivals a word would get."""
    return _KINDS.get(slot.word, Kind.FORMS)


def worth_asking(known: Lexicon, slots: list[Slot], kind: Kind) -> list[Slot]:
    """The slots that test this kind of grammar, with those where no article stands."""
    single = [slot for slot in slots if slot.last - slot.first == 1]
    # A capital marks a name, unless a small word has it at the sentence's start.
    plain = [p for p in single if p.written.islower() or (not p.first and p.word in _KINDS)]
    in_front = [slot.sentence.slot(slot.first, slot.first) for slot in plain]
    return [p for p in plain + in_front if kind == class_of(p) and _acts_as_its_class(known, p)]


def rivals(engine: Engine, slot: Slot, kind: Kind, level: Level) -> list[Option]:
    """The words of the key's class, or of its family. The nearest come first."""
    own_forms = sorted(other_forms(slot.word, forms.lemma(slot.word)))
    groups = _GROUPS.get(kind, [own_forms])
    words = [word for group in groups if slot.word not in group for word in group]
    if kind == Kind.FORMATION:
        words = english.family(slot.word)
    words = [word for word in words if not word or engine.vocab.knows(word)]
    strictness = _STRICTNESS.get(kind, _FOR_SMALL_WORDS)
    rarity = lexicon.of(engine).rarity_of
    found = []
    measured = options.leads(engine, slot.query, slot.word, words)
    for word, in_slot, in_sentence in zip(words, *measured, strict=True):
        margin = in_sentence - strictness * level.in_sentence
        if word and slot.word:  # no word has no slot
            margin = min(margin, in_slot - strictness * level.in_slot)
        distance = in_sentence + _FOR_RARITY * abs(rarity(word) - rarity(slot.word))
        found.append((distance, Option(word, float(margin))))
    return [option for _, option in sorted(found)]


def _acts_as_its_class(known: Lexicon, slot: Slot) -> bool:
    before = slot.sentence.words[slot.first - 1].lower() if slot.first else ""
    after = "".join(slot.sentence.words[slot.last : slot.last + 1])
    if [before] in ARTICLES:  # as in "a while"
        return False
    if (slot.word or before) == "to" and "VB" in forms.tags(after):  # as in "to go"
        return False
    if not slot.word:
        return _KINDS.get(before) == Kind.PREPOSITIONS and known.usually(after, "NN")
    if slot.word in _LINK_AFTER_COMMA:
        return before == ","
    if slot.word in _KINDS or forms.lemma(slot.word) in ("be", "have", "do"):
        return True
    return known.usually(slot.word, "VB") and not known.usually(slot.word, "NN")
