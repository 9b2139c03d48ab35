"""Where sentences end.

Each token plays a role, written as one character, and a pattern over the roles finds the ends. So
spacing never matters, and a whole block of training text is split by one search.
"""

import re
from collections.abc import Iterable

PARAGRAPH = "\n"  # a token of its own, which ends any sentence
_OPENING = "("
_CLOSING = ")"
_QUOTE = '"'  # opens or closes, as its place among the others tells
_EXCLAMATION = "!"
_STOP = "."
_COMMA = ","
_WORD = "w"
_NUMBER = "n"
_TITLE = "t"  # its dot never ends a sentence: "Dr. Li"
_ABBREVIATION = "a"  # its dot ends one only before an opener: "pears, etc. Then we left"
_OPENER = "o"  # a word that has its capital because it starts a sentence
_LABEL = "l"  # a plain word, but an abbreviation before a number: "No. 5"
_CIRCLE = "c"  # the Chinese full stop, which no abbreviation uses
BEFORE_SPEECH = _OPENING + _CLOSING + _QUOTE + _EXCLAMATION  # ' closes, but may also open

_TITLES = "mr mrs ms messrs mme dr prof rev hon st mt gen col capt lt sgt gov sen vs"
_INITIALS = " ".join("bcdefghjklmnopqrstuvwxyz")
_ABBREVIATIONS = (
    "inc ltd co corp bros dept univ assn govt jr sr esq ph sc mlle maj cpl pvt adm cmdr pres supt "
    "etc al cf viz ibid approx esp incl excl misc resp tel ave blvd rd apt ft lb lbs oz hr hrs "
    "vol vols pp ch chap eq eqs eds nos "
    "jan feb apr aug sep sept oct nov dec mon tue tues thu thur thurs fri"
)
_LABELS = "no fig figs art sec para ex ed est ca ext ref op min max mar jun jul wed sat sun"
_OPENERS = (
    "The An This That These Those There Here He She It We You They His Her Its Our Your Their My "
    "But And So Then However If When While After Before What Why How In On At For As All Some Many"
)


def _each(words: str, role: str) -> dict[str, str]:
    return dict.fromkeys(words.split(), role)


_ROLES_1 = (
    _each(f"{_TITLES} jr sr {_INITIALS}", _TITLE)
    | _each(". 。 । ۔ ።", _STOP)
    | _each("! ? ؟", _EXCLAMATION)
    | _each(") ] '", _CLOSING)
    | _each(", ; :", _COMMA)
    | {_QUOTE: _QUOTE, PARAGRAPH: PARAGRAPH}
)
_ROLES_2 = (
    _ROLES_1
    | _each(f"{_ABBREVIATIONS} {_INITIALS}", _ABBREVIATION)
    | _each(_LABELS, _LABEL)
    | _each("「 『", _OPENING)
    | _each("」 』 》 〉 】", _CLOSING)
    | {"。": _CIRCLE, "、": _COMMA}
)
_ROLES_WITH_CAPITAL = _each(_OPENERS.lower(), _OPENER) | _each("a fig figs", _ABBREVIATION)

_QUOTATION = re.compile(r'"([^"\n]*)"')
_ACTS_AS_TITLE = re.compile(r"a(?=\.)(?!\.\)*\(?o)|l(?=\.n)")
# Each branch starts with a plain character, which lets the search skip ahead to it.
_END = re.compile(
    r"""
      \.(?<![t.!]\.)[.!]*\)*(?![.!),])   # a full stop, but not the one in "Dr."
    | !(?<![.!]!)[.!]*(?![.!),])         # ? or !, but not in '"Why?" he asked'
    | !\)+(?=\()                         # unless another quotation opens
    | \n
    """,
    re.VERBOSE,
)


def roles(spellings: Iterable[str], version: int) -> str:
    """The role of each token in a tokeniser's version. Version 1 takes no hint from capitals."""
    if version == 1:
        return "".join([_ROLES_1.get(spelling.lower(), _WORD) for spelling in spellings])
    return "".join(map(_role, spellings))


def _role(spelling: str) -> str:
    word = spelling.lower()
    if word != spelling and word in _ROLES_WITH_CAPITAL and spelling[0].isupper():
        return _ROLES_WITH_CAPITAL[word]
    return _ROLES_2.get(word) or (_NUMBER if word[:1].isdigit() else _WORD)


def ends(played: str) -> list[int]:
    """The index just past each sentence, given the role of every token."""
    played = _QUOTATION.sub(r"(\1)", played)
    played = _ACTS_AS_TITLE.sub(_TITLE, played)
    played = played.replace(_TITLE + _CIRCLE, _WORD + _STOP).replace(_CIRCLE, _STOP)
    found = [match.end() for match in _END.finditer(played)]
    return found if not played or found[-1:] == [len(played)] else [*found, len(played)]
