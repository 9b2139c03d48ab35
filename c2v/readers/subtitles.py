"""The dialogue of SRT and WebVTT subtitles.

A cue's times are never parsed, only passed over, so a cue with broken times keeps its words.
"""

import html
import itertools
import re
from collections import Counter
from collections.abc import Iterator

import regex

from c2v.errors import C2VError, quoted
from c2v.readers import layout
from c2v.readers.notices import Omit, without
from c2v.text import hyphens

_TIMES = r"(?:.*-->|[ \t]*\d+:\d+:\d+[,.]\d).*"
_CUE_START = re.compile(rf"^(?:(?<=\n\n).+\n|[ \t]*\d+[ \t]*\n)?{_TIMES}", re.MULTILINE)
_VTT_COMMENT = re.compile(r"\n\n(?:NOTE|STYLE|REGION)(?!\S).*(?:\n.+)*")
_TAG = re.compile(r"</?[a-zA-Z\d][^<>]*>|\{\\[^{}]*\}")
_RUBY = re.compile(r"(?<=<r[tp]>)[^<]+")
_MARK = re.compile(r"(?m)[♪♫]|^[-–> ]+")
_SOUND = regex.compile(r"(?m)\[[^\[\]]*\]|^\([^()]*\)|\([^()\p{Ll}]*\)")
_ROLLED_SHARE = 0.1  # of the cues
_MOST_LINES = 6
_SPEAKER = regex.compile(r"(?m)^ *(\p{Lu}[\w.'#-]*(?: [\p{Lu}\d#][\w.'-]*){0,3}) *:(?!\S)")


def dialogue(name: str, text: str, omit: Omit) -> Iterator[str]:
    """What is said. A sentence that runs on into the next subtitle is joined."""
    _, *cues = _CUE_START.split(_VTT_COMMENT.sub("", text))
    if text.strip() and not cues:
        raise C2VError(f"{quoted(name)} has no times, so it is not subtitles. Save it as .txt.")
    cues = [_TAG.sub("", without(_RUBY, cue, "pronunciation guides", omit)) for cue in cues]
    cues = [_MARK.sub("", html.unescape(cue)) for cue in _unrolled(cues, omit)]
    cues = [without(_SOUND, cue, "sounds", omit) for cue in cues]
    labels = Counter(label for cue in cues for label in _SPEAKER.findall(cue))

    def unless_a_speaker(label: regex.Match) -> str:
        if label[1].isupper() or labels[label[1]] > 1:
            omit("speakers' names", label[0])
            return ""
        return label[0]

    cues = [layout.one_line(hyphens.rejoined(_SPEAKER.sub(unless_a_speaker, cue))) for cue in cues]
    for cue, following in itertools.pairwise([*filter(None, cues), ""]):
        runs_on = following[:1].islower() or cue.endswith(",")
        yield cue + (" " if runs_on else "\n")


def _unrolled(cues: list[str], omit: Omit) -> list[str]:
    """The cues less the lines that each repeats from the one before, if the captions roll up."""
    shown = [[" ".join(line.split()) for line in cue.split("\n") if line.strip()] for cue in cues]
    counts = list(itertools.starmap(_repeated, itertools.pairwise([[], *shown])))
    # A line can be said twice, but a cue that repeats one and adds another has rolled.
    rolled = [
        lines[0] for lines, count in zip(shown, counts, strict=True) if 0 < count < len(lines)
    ]
    if len(rolled) < _ROLLED_SHARE * len(cues):
        return cues
    omit("repeated lines", rolled[0] if rolled else "")
    return ["\n".join(lines[count:]) for lines, count in zip(shown, counts, strict=True)]


def _repeated(before: list[str], lines: list[str]) -> int:
    """How many of a cue's first lines were the last of the cue before."""
    most = min(len(before), len(lines), _MOST_LINES)
    return max(count for count in range(most + 1) if lines[:count] == before[len(before) - count :])
