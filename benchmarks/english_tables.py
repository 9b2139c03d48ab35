"""Make the tables of c2v/text/english from WordNet and SCOWL: words, thesaurus and spellings.

Usage: apt install wordnet-base scowl && python -m benchmarks.english_tables
"""

import difflib
import itertools
import json
import lzma
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from c2v.text import forms
from c2v.text.english import FOLDER

WORDNET = Path("/usr/share/wordnet")
SCOWL = Path("/usr/share/dict/scowl")
PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
TOP_NOUNS = "03"  # the number of their file
SIMILAR, OPPOSITE = "&", "!"
NEAR = "&@^$"  # similar to, a kind of, see also, and verb group
LISTS = re.compile(r"(?:english|american|british|british_z|(?:british_)?variant_1)-(.*)\.(\d+)")
VARIANT_LISTS = re.compile(r"(american|british|british_z|(british_)?variant_\d)-words\.\d+")
LARGEST_SIZE = 60  # which spelling checkers use: the next has "advices" and "equipments"
COMMON_SIZE = 40  # whose names are those of days, months, countries and languages
# These are among them, but Proofread must not write one over another spelling of a person's name.
PEOPLE = {
    *("Baptist", "Black", "Brown", "Christ", "Christian", "Dixie", "Emmy", "House", "Jan", "Jesus"),
    *("John", "Junior", "Leo", "Lent", "Lord", "Mace", "Mar", "Marine", "Mason", "McCoy"),
    *("Muhammad", "Oscar", "Pole", "Pope", "Roman", "Santa", "White"),
}
# A word's cost, in cosine to the replaced word. These were chosen on LS07's trial part and on a
# third of CoInCo's development part.
RARITY_COST = 0.045  # times minus the log of the sense's count
OTHER_SENSES_COST = 0.03  # times minus the log of that sense's share of the word's own uses
LINK_COST = 0.075  # if it is not of the sense itself, but one link away
# What two spellings of a word can differ in, each with what stands for it in an outline.
SPELLING_CHANGES = {
    "ph|(?<=au)gh": "f",
    "(?<=o)w|gh": "",
    "^[aeiou]": "a",
    "(?!^)[aeiouy]": "",
    "ct$|ct(?=n)|[ckqxz]": "s",
    "j": "g",
    r"(.)\1+": r"\1",
}
LEAST_RATIO = 0.85  # of shared letters: "partly" and "partially" have fewer


class Synset(NamedTuple):
    words: list[str]
    links: list[tuple[str, str]]  # the kind of each, and the key of the synset that it leads to
    is_general: bool  # as "person" and "object" are: too much so to stand for one of their kinds


def rows(name: str) -> list[list[str]]:
    lines = (WORDNET / name).read_text(encoding="utf-8").splitlines()
    return [line.partition("|")[0].split() for line in lines if not line.startswith(" ")]


def synset(row: list[str]) -> Synset:
    end = 4 + 2 * int(row[3], 16)
    words = [word.partition("(")[0] for word in row[4:end:2]]
    links = [row[at : at + 3] for at in range(end + 1, end + 1 + 4 * int(row[end]), 4)]
    keyed = [(kind, letter + offset) for kind, offset, letter in links]
    return Synset(words, keyed, row[1] == TOP_NOUNS)


def synsets() -> dict[str, Synset]:
    return {
        letter + row[0]: synset(row)
        for letter, part in PARTS_OF_SPEECH.items()
        for row in rows(f"data.{part}")
    }


def sense_counts() -> dict[tuple[str, str], dict[str, float]]:
    """For ("easy", "a"): how often each of its synsets was meant in WordNet's tagged text.

    The nth sense gets 1/n more, since most were never seen.
    """
    seen: Counter[tuple[str, str, int]] = Counter()
    for name, number, count in rows("cntlist.rev"):
        word, _, code = name.partition("%")
        seen[word, "nvara"[int(code[0]) - 1], int(number)] += int(count)
    return {
        (row[0], letter): {
            letter + offset: seen[row[0], letter, number] + 1 / number
            for number, offset in enumerate(row[-int(row[2]) :], 1)
        }
        for letter, part in PARTS_OF_SPEECH.items()
        for row in rows(f"index.{part}")
    }


def thesaurus(known: set[str], spelt: dict[str, list[str]]) -> dict[str, str]:
    """For "easy ADJ": each sense's near words and its opposites, with the cost of each.

    Neither side has the word itself, however it is `spelt`, and an opposite is near in no sense.
    An entry is JSON of its own, so that only those that are looked up are parsed.
    """
    every = synsets()
    counts = sense_counts()

    def linked(keys: Iterable[str], kinds: str) -> list[str]:
        return [other for key in keys for kind, other in every[key].links if kind in kinds]

    def costs(keys: list[str], own: str, count: float) -> dict[str, float]:
        found: dict[str, float] = {}
        for key in keys:
            for word in known.intersection(every[key].words):
                uses = counts[word.lower(), key[0]]
                share = uses[key] / sum(uses.values())
                cost = -RARITY_COST * math.log(count) - OTHER_SENSES_COST * math.log(share)
                cost += LINK_COST * (key != own)
                found[word] = min(round(cost, 2), found.get(word, math.inf))
        return dict(sorted(found.items()))

    def sense(key: str, count: float) -> list[dict[str, float]]:
        # Most adjectives have an opposite only through the one that they are similar to.
        opposites = linked([key, *linked([key], SIMILAR)], OPPOSITE)
        near = [other for other in linked([key], NEAR) if not every[other].is_general]
        groups = [key, *near], opposites + linked(opposites, SIMILAR)
        return [costs(group, key, count) for group in groups]

    def entry(word: str, uses: dict[str, float]) -> str:
        senses = [sense(key, count) for key, count in uses.items()]
        own = forms.family(word).union(spelt.get(word, ()))
        not_near = own.union(*(opposite for _, opposite in senses))
        kept = [[without(near, not_near), without(opposite, own)] for near, opposite in senses]
        return json.dumps(kept, separators=(",", ":"))

    return {
        f"{word} {PARTS_OF_SPEECH[letter].upper()}": entry(word, uses)
        for (word, letter), uses in counts.items()
        if word in known
    }


def without(costs: dict[str, float], barred: frozenset[str]) -> dict[str, float]:
    return {word: cost for word, cost in costs.items() if word not in barred}


def outline(word: str) -> str:
    """What its spellings share: "centre" and "center" are both "sntr"."""
    for pattern, replacement in SPELLING_CHANGES.items():
        word = re.sub(pattern, replacement, word)
    return word


def spellings(known: set[str]) -> dict[str, list[str]]:
    """For "centre": "center", "centers" and the other forms of its other spellings.

    Two spellings have one outline and share a sense, but so do "rise" and "raise". So SCOWL must
    also call one of them regional or a variant, or they must share every sense and most letters.
    """
    senses: defaultdict[str, set[str]] = defaultdict(set)
    for (word, _), uses in sense_counts().items():
        senses[word].update(uses)
    files = (file for file in SCOWL.iterdir() if VARIANT_LISTS.fullmatch(file.name))
    variants = {word for file in files for word in file.read_text(encoding="utf-8").split()}

    def are_one_word(one: str, other: str) -> bool:
        if one in variants or other in variants:
            return bool(senses[one] & senses[other])
        ratio = difflib.SequenceMatcher(None, one, other).ratio()
        return senses[one] == senses[other] and ratio >= LEAST_RATIO

    by_outline = defaultdict(list)
    for word in sorted((known | variants) & senses.keys()):
        by_outline[outline(word)].append(word)
    found: defaultdict[str, set[str]] = defaultdict(set)
    for alike in by_outline.values():
        for one, other in itertools.permutations(alike, 2):
            if are_one_word(one, other):
                for form in forms.inflections(one):
                    found[form] |= forms.inflections(other)
    return {word: sorted(others) for word, others in sorted(found.items())}


def word_list() -> set[str]:
    """Every word in lower case, and the common names with their capitals too."""
    words = set()
    for file in SCOWL.iterdir():
        if (match := LISTS.fullmatch(file.name)) and int(match[2]) <= LARGEST_SIZE:
            listed = file.read_text(encoding="utf-8").split()
            words |= {word.lower() for word in listed}
            if match[1] == "upper" and int(match[2]) <= COMMON_SIZE:
                words |= set(listed) - PEOPLE
    return {word for word in words if not word.endswith("'s")}


if __name__ == "__main__":
    words = word_list()
    spelt = spellings(words)
    tables = {"words": sorted(words), "thesaurus": thesaurus(words, spelt), "spellings": spelt}
    for name, table in tables.items():
        (FOLDER / f"{name}.json.xz").write_bytes(lzma.compress(json.dumps(table).encode()))
