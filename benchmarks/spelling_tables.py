"""Make Proofread's tables in c2v/text/english: rare words from SCOWL, and the costs of slips.

The costs are learned from codespell's list of misspellings. An edit's chance is the share of its
opportunities in which it was made, among words that were misspelt somewhere.

Usage: apt install scowl && python -m benchmarks.spelling_tables
"""

import itertools
import json
import lzma
import math
import re
import string
import unicodedata
from collections import Counter
from importlib import resources

from more_itertools import sliding_window

from benchmarks.english_tables import LISTS, SCOWL
from c2v.proofreading import slips
from c2v.text import english

RARE_SIZE = 80  # SCOWL's next, and last, holds many misspellings
LETTERS = string.ascii_lowercase + "'"
MOST_EDITS = 3  # further off, an entry is another word, and no slip
SMOOTHING = 200  # opportunities at an edit's usual chance, added to those after each letter
_ENTRY = re.compile(r"^([a-z']+)->([a-z']+)", re.MULTILINE)


def misspellings() -> dict[str, str]:
    """Each with its first correction."""
    listing = resources.files("codespell_lib").joinpath("data/dictionary.txt")
    return dict(_ENTRY.findall(listing.read_text("utf-8")))


def rare_words() -> set[str]:
    """The words that the usual list lacks, in lower case. "café" is there as "cafe"."""
    words = set()
    for file in SCOWL.iterdir():
        if (match := LISTS.fullmatch(file.name)) and int(match[2]) <= RARE_SIZE:
            apart = unicodedata.normalize("NFD", file.read_text(encoding="utf-8").lower())
            words |= set(apart.encode("ascii", errors="ignore").decode().split())
    return set(filter(str.isalpha, words)) - english.words() - misspellings().keys()


def slip_costs(pairs: dict[str, str]) -> dict[str, float]:
    """The cost of every edit after every letter."""
    made: Counter[str] = Counter()
    seen: Counter[str] = Counter()
    for written, meant in pairs.items():
        ways = list(slips.ways(meant, written))
        if len(ways[0]) <= MOST_EDITS:
            made.update(min(ways))
            marked = slips.START + meant
            for size in (1, 2, 3):
                seen.update(map("".join, sliding_window(marked, size)))
    changes = list(itertools.permutations(["", *LETTERS], 2))
    changes += [(one + other, other + one) for one, other in itertools.permutations(LETTERS, 2)]
    costs = {}
    for old, new in changes:
        # A first letter is seldom wrong, and a doubled one often, so neither says what is usual.
        others = [letter for letter in LETTERS if letter not in (old, new)]
        times = sum(made[f"{letter}:{old}>{new}"] for letter in others)
        usual = (times + 0.5) / (sum(seen[letter + old] for letter in others) + SMOOTHING)
        for before in slips.START + LETTERS:
            edit = f"{before}:{old}>{new}"
            chance = (made[edit] + SMOOTHING * usual) / (seen[before + old] + SMOOTHING)
            costs[edit] = round(-math.log(chance), 1)
    return costs


if __name__ == "__main__":
    for name, table in {"rare": sorted(rare_words()), "slips": slip_costs(misspellings())}.items():
        (english.FOLDER / f"{name}.json.xz").write_bytes(lzma.compress(json.dumps(table).encode()))
