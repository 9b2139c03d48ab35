"""Make the thesaurus and the word list of c2v/text/english, from WordNet and SCOWL.

Usage: apt install wordnet-base scowl && python -m benchmarks.english_tables
"""

import json
import lzma
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from c2v.text.english import FOLDER

WORDNET = Path("/usr/share/wordnet")
SCOWL = Path("/usr/share/dict/scowl")
PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
SIMILAR, OPPOSITE = "&", "!"
NEAR = "&@^$"  # similar to, a kind of, see also, and verb group
LISTS = re.compile(r"(?:english|american|british|british_z|(?:british_)?variant_1)-(.*)\.(\d+)")
LARGEST_SIZE = 60  # which spelling checkers use: the next has "advices" and "equipments"
COMMON_SIZE = 40  # whose names are those of days, months, countries and languages


class Synset(NamedTuple):
    words: list[str]
    links: list[tuple[str, str]]  # the kind of each, and the key of the synset that it leads to


def rows(name: str) -> list[list[str]]:
    lines = (WORDNET / name).read_text(encoding="utf-8").splitlines()
    return [line.partition("|")[0].split() for line in lines if not line.startswith(" ")]


def synset(row: list[str]) -> Synset:
    end = 4 + 2 * int(row[3], 16)
    words = [word.partition("(")[0] for word in row[4:end:2]]
    links = [row[at : at + 3] for at in range(end + 1, end + 1 + 4 * int(row[end]), 4)]
    return Synset(words, [(kind, letter + offset) for kind, offset, letter in links])


def thesaurus(known: set[str]) -> dict[str, list[list[str]]]:
    """For "easy ADJ": each sense's near words and its opposites, the commonest sense first."""
    synsets = {
        letter + row[0]: synset(row)
        for letter, part in PARTS_OF_SPEECH.items()
        for row in rows(f"data.{part}")
    }

    def linked(keys: Iterable[str], kinds: str) -> list[str]:
        return [other for key in keys for kind, other in synsets[key].links if kind in kinds]

    def sense(key: str) -> list[str]:
        # Most adjectives have an opposite only through the one that they are similar to.
        opposites = linked([key, *linked([key], SIMILAR)], OPPOSITE)
        groups = [key, *linked([key], NEAR)], opposites + linked(opposites, SIMILAR)
        found = ({word for one in group for word in synsets[one].words} for group in groups)
        return [" ".join(sorted(words & known)) for words in found]

    return {
        f"{row[0]} {part.upper()}": [sense(letter + offset) for offset in row[-int(row[2]) :]]
        for letter, part in PARTS_OF_SPEECH.items()
        for row in rows(f"index.{part}")
        if row[0] in known
    }


def word_list() -> set[str]:
    """Every word in lower case, and the common names with their capitals too."""
    words = set()
    for file in SCOWL.iterdir():
        if (match := LISTS.fullmatch(file.name)) and int(match[2]) <= LARGEST_SIZE:
            listed = file.read_text(encoding="utf-8").split()
            words |= {word.lower() for word in listed}
            if match[1] == "upper" and int(match[2]) <= COMMON_SIZE:
                words |= set(listed)
    return {word for word in words if not word.endswith("'s")}


if __name__ == "__main__":
    words = word_list()
    tables = {"words": sorted(words), "thesaurus": thesaurus(words)}
    for name, table in tables.items():
        (FOLDER / f"{name}.json.xz").write_bytes(lzma.compress(json.dumps(table).encode()))
