"""Each word's usual spelling: `Paris` for paris, `I` for i, `NASA` for nasa.

Only the words that are usually written with a capital are listed. So are common names of two words,
such as `New York`, in which a word has a capital that it lacks elsewhere.
"""

import json
from collections.abc import Mapping

from c2v.text.tokens import lowered

Spellings = Mapping[str, str]


def between(before: str, word: str, after: str, spellings: Spellings) -> str:
    """A word's spelling between two tokens, which are given as they are written."""
    if before[:1].isupper() and (name := spellings.get(f"{lowered(before)} {word}")):
        return name.split()[1]
    if after[:1].isupper() and (name := spellings.get(f"{word} {lowered(after)}")):
        return name.split()[0]
    return spellings.get(word, word)


def format(spellings: Spellings) -> str:
    """JSON with a word on each line, which a person can correct."""
    return json.dumps(spellings, ensure_ascii=False, indent=0, sort_keys=True) + "\n"


def parse(text: str) -> dict[str, str]:
    """Read what `format` wrote. Raises ValueError if a spelling is not one of its word."""
    spellings = json.loads(text)
    if not isinstance(spellings, dict):
        raise ValueError("The spellings are not a JSON object.")
    for word, spelling in spellings.items():
        if not isinstance(spelling, str) or lowered(spelling) != word:
            raise ValueError(f"{spelling!r} is not a spelling of {word!r}.")
    return spellings
