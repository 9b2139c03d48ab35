"""A quiz's question as a model takes it: one blank, and the text that each choice puts there."""

import re
from collections.abc import Sequence

from c2v.errors import C2VError, quoted
from c2v.readers.choices import in_gap
from c2v.text import blanks
from c2v.text.tokens import is_word

_DASH = "[-‐‑‒–—―−－─━]"
_DOUBTFUL_GAPS = (  # each is a gap only in a sentence that has no surer one
    r"(?<![\w\\])_(?!\w)",
    rf"{_DASH}(?: ?{_DASH}){{3,}}",
    rf"(?<!\w)(?:{_DASH}(?: ?{_DASH}){{2}}|[—―─]{{2}}|[⸺⸻])(?!\w)",
)
ABOUT_OTHERS = re.compile(  # a choice such as "None of the above", "Both A and C" or "以上都不对"
    r"(?i)((all|none|any|both|n?either) ((of )?(the )?above|of these|.*(is|are) correct)"
    r"|((both|n?either) )?\(?[a-h](\W{0,3}(\b(and|n?or)\b|[,&/+、和或])\W{0,3}[b-h])+\)?"
    r"|(以上|上述)\w{0,4}(?=[都均皆全]))( only| answers| options| (are|is) .+|[都均皆全].+)?[.。]?"
)
# Between the words for several gaps. The first that gives each gap its word is taken.
_SEPARATORS = (r"[;；]", r"\.{3,}|…+", r"\s/\s", r"[,，]", r"/", r"\s[-–—]\s")


def as_one_blank(sentence: str, choices: Sequence[str]) -> tuple[str, list[str]]:
    """The sentence, and a candidate for each choice.

    Several gaps become one, whose candidates take in the words between them.
    """
    for gap in _DOUBTFUL_GAPS:
        if not blanks.has_slot(sentence):
            sentence = re.sub(gap, "___", sentence)
    candidates = in_gap(choices)
    if any(candidates) and not any(map(is_word, candidates)):  # a question of punctuation
        return re.sub(r"(?<![\\\[_])_+", " [] ", sentence), candidates
    text = blanks.parse(sentence)
    first, *between, last = text.pieces(text.blanks())
    if not between:
        return sentence, candidates
    after_each = [*map(blanks.unescape, between), ""]
    candidates = []
    for choice in choices:
        parts = zip(in_gap(_parts(choice, len(after_each))), after_each, strict=True)
        candidates.append("".join(part + after for part, after in parts))
    return f"{first}[]{last}", candidates


def _parts(choice: str, gaps: int) -> list[str]:
    for separator in _SEPARATORS:
        parts = [part.strip() for part in re.split(separator, choice)]
        if len(parts) == gaps and all(parts):
            return parts
    raise C2VError(
        f"It has {gaps} gaps, and {quoted(choice)} does not fill each. Part them with /, as in: "
        "as / as."
    )
