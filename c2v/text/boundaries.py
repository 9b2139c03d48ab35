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
_DOTTED = "d"  # holds its own dot, and ends a sentence before an opener: "the U.S. She"
_LETTER = "i"  # a plain word, but an abbreviation beside another: "u. a."
_SMALL_NUMBER = "s"  # its dot can make it a German ordinal: "am 4. Mai"
_BEFORE_ORDINAL = "b"
_AFTER_ORDINAL = "m"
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
# German, French and Spanish, from version 3 on.
_MORE_TITLES = "bzw vgl ggf evtl inkl bspw sog bzgl zzgl hrn mmes mlles sra sras srta sres dra dña"
_MORE_ABBREVIATIONS = (
    "usw ca nr str fr abs bd jh mio mrd hrsg geb av env ex éd boul "
    "ud uds vd vds pág págs núm aprox avda ej ee uu"
)
_MORE_OPENERS = (
    "Der Die Das Ein Eine Ich Er Sie Es Wir Aber Und Dann Im La Les Un Une Je Il Elle Nous Vous "
    "Ils Elles Ce Cette Mais Dans L' C' J' El Los Las Una Yo Él Ella Este Esta Pero En"
)
_BEFORE_ORDINALS = "am im vom zum zur beim ins der die das den dem des ein eine seit ab bis"
_AFTER_ORDINALS = (
    "januar jänner februar märz april mai juni juli august september oktober november dezember "
    "jahrhundert jahrhunderts geburtstag klasse mal und oder"
)
_LEADS_ON = "e.g. i.e. a.k.a. p.s. n.b. z.b. d.h. u.a."  # dotted, but something always follows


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
_ROLES_3 = (
    _ROLES_2
    | _each(_MORE_TITLES, _TITLE)
    | _each(_MORE_ABBREVIATIONS, _ABBREVIATION)
    | _each(_BEFORE_ORDINALS, _BEFORE_ORDINAL)
    | _each(_AFTER_ORDINALS, _AFTER_ORDINAL)
    | _each(_LEADS_ON, _WORD)
    | _each("a i", _LETTER)
    | _each("¿ ¡", _OPENER)
    | dict.fromkeys(map(str, range(1, 200)), _SMALL_NUMBER)
)
_WITH_CAPITAL_2 = _each(_OPENERS.lower(), _OPENER) | _each("a fig figs", _ABBREVIATION)
_WITH_CAPITAL_3 = _WITH_CAPITAL_2 | _each(_MORE_OPENERS.lower(), _OPENER) | _each("m mm", _TITLE)
_ROLES = {1: (_ROLES_1, {}), 2: (_ROLES_2, _WITH_CAPITAL_2), 3: (_ROLES_3, _WITH_CAPITAL_3)}

_QUOTATION = re.compile(r'"([^"\n]*)"')
# Every version shares these patterns, so a new branch must start from a role that is new too.
_ORDINAL = r"s(?=\.m)|s(?<=(?<!i)[bo]s)(?=\.)"  # "4. Mai" and "am 4.", but not "I am 4."
_AMONG_INITIALS = r"i(?=\.a\.)|i(?<=a\.i)(?=\.)"  # "i. d. R." and "u. a."
_ACTS_AS_ABBREVIATION = re.compile(f"{_ORDINAL}|{_AMONG_INITIALS}")
_ACTS_AS_TITLE = re.compile(r"a(?=\.)(?!\.\)*\(?o)|l(?=\.[ns])")
# Each branch starts with a plain character, which lets the search skip ahead to it.
_END = re.compile(
    r"""
      \.(?<![t.!]\.)[.!]*\)*(?![.!),])   # a full stop, but not the one in "Dr."
    | !(?<![.!]!)[.!]*(?![.!),])         # ? or !, but not in '"Why?" he asked'
    | !\)+(?=\()                         # unless another quotation opens
    | d\)*(?=\(?o)                       # the dot of "U.S.", before "She"
    | \n
    """,
    re.VERBOSE,
)


def roles(spellings: Iterable[str], version: int) -> str:
    """The role of each token in a tokeniser's version. Version 1 takes no hint from capitals."""
    return "".join([_role(spelling, version) for spelling in spellings])


def _role(spelling: str, version: int) -> str:
    listed, with_capital = _ROLES[version]
    word = spelling.lower()
    if word != spelling and word in with_capital and spelling[0].isupper():
        return with_capital[word]
    if word in listed:
        return listed[word]
    if version >= 3 and word.endswith(".") and word[0].isalpha():
        return _DOTTED
    return _NUMBER if word[:1].isdigit() else _WORD


def ends(played: str) -> list[int]:
    """The index just past each sentence, given the role of every token."""
    played = _QUOTATION.sub(r"(\1)", played)
    played = _ACTS_AS_ABBREVIATION.sub(_ABBREVIATION, played)
    played = _ACTS_AS_TITLE.sub(_TITLE, played)
    played = played.replace(_TITLE + _CIRCLE, _WORD + _STOP).replace(_CIRCLE, _STOP)
    found = [match.end() for match in _END.finditer(played)]
    return found if not played or found[-1:] == [len(played)] else [*found, len(played)]
