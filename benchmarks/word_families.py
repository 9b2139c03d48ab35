"""Make the table of word families in c2v/text/english, from WordNet's links between words.

Usage: apt install wordnet-base && python -m benchmarks.word_families
"""

import json
import lzma
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from os.path import commonprefix

from benchmarks.english_tables import PARTS_OF_SPEECH, rows, sense_counts, synset, synsets
from c2v.text import english, forms

LINKS = "+\\!"  # related form, pertains to, and opposite
LEAST_USES = 3  # of a base, in WordNet's tagged text
NEGATIVE_PREFIXES = ("dis", "il", "im", "in", "ir", "un")
SUFFIX = re.compile(  # what a formed word has after the letters that it shares with its base
    r"\w{0,3}(ion|ment|ness|ty|[ae]nce|[ae]ncy|ure|al|ship|hood|dom|th|ist|ism|ian|[aei]nt"
    r"|er|or|ee|[ai]ble|ive|ous|ful|less|ic|ish|ary|y|ize|ise|en|ify)"
)
_words = str.split
# Their participles are adjectives, as "boring" and "bored" are.
FEELINGS = _words(
    "amaze amuse annoy astonish bore confuse depress disappoint disgust embarrass excite exhaust "
    "fascinate frighten frustrate interest relax shock surprise terrify thrill tire"
)
# A learner would not see their bases in these.
OPAQUE = _words(
    "accordance agency animal armor attention authority batter better boundary business carter "
    "comedy commission committee community companion company component conceive conference "
    "constitution convention conversation cooler corner counter creature currency current "
    "department destination dinner discharge document documentary drawer early elementary "
    "emergency engineer executive facility fantastic fantasy feller final folder foundation "
    "furniture generation gradual grateful gravity hardly heartily immediate importance important "
    "impulse initiative institution lately layer letter lighter likely literature locker longer "
    "metric nearly office opportunity organic partial physical pitcher porter position positive "
    "president pressure procession profession provision question quicker rational revolution "
    "shortly shower signal significant situation slower specific station steamer succession "
    "sweater television tender terminal tower transaction turner university unlike vacation "
    "verbal vicious warmer warner weary wilderness"
)


def links() -> Iterator[tuple[str, str]]:
    """Pairs of words that WordNet relates, and not only their senses."""
    every = synsets()
    for part in PARTS_OF_SPEECH.values():
        for row in rows(f"data.{part}"):
            words = synset(row).words
            first = 5 + 2 * len(words)
            for at in range(first, first + 4 * int(row[first - 1]), 4):
                kind, offset, letter, places = row[at : at + 4]
                if kind in LINKS and places != "0000":
                    others = every[letter + offset].words
                    yield words[int(places[:2], 16) - 1], others[int(places[2:], 16) - 1]


def is_formed(word: str, base: str) -> bool:
    if word in (prefix + base for prefix in NEGATIVE_PREFIXES):
        return True
    shared = len(commonprefix([word, base]))  # noqa: RUF071
    has_stem = shared >= max(3, len(base) - 2) and len(word) > len(base)
    return has_stem and bool(SUFFIX.fullmatch(word[shared:]))


def bases(known: frozenset[str]) -> dict[str, str]:
    """For "decision": "decide". Of several bases, the commonest is taken."""
    uses: Counter[str] = Counter()
    for (word, _), senses in sense_counts().items():
        uses[word] += sum(int(count - 0.01) for count in senses.values())
    unlinked = [(base + end, base) for base in uses for end in ("ful", "less")]
    found = {}
    for word, base in sorted([*links(), *unlinked], key=lambda pair: (uses[pair[1]], pair)):
        is_plain = word in known and word not in OPAQUE and (word + base).isalpha()
        if is_plain and uses[base] >= LEAST_USES and is_formed(word, base):
            found[word] = base
    for verb in FEELINGS:
        found |= {forms.inflected(verb, tag)[0]: verb for tag in ("VBG", "VBN")}
    return found


def families(known: frozenset[str]) -> dict[str, list[str]]:
    """For "carefully": its root, "care", and then every other word and form of that root."""
    base_of = bases(known)
    members: defaultdict[str, set[str]] = defaultdict(set)
    roots: dict[str, str] = {}
    for word in base_of:
        root = word
        while root in base_of:
            root = base_of[root]
        members[root] |= forms.inflections(root) | forms.inflections(word)
        plural = forms.inflected(word, "NNS") if forms.tags(word) == {"NN"} else ()
        roots |= dict.fromkeys([word, *plural], root)
    return {
        word: [root, *sorted(members[root] & known - {word, root})]
        for word, root in sorted(roots.items())
    }


if __name__ == "__main__":
    table = json.dumps(families(english.words()))
    (english.FOLDER / "families.json.xz").write_bytes(lzma.compress(table.encode()))
