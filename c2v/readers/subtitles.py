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

_TIMES = r"(?:.*-->|[ \t]*\d+:\d+:\d+[,.]\d).*"
_CUE_START = re.compile(rf"^(?:(?<=\n\n).+\n|[ \t]*\d+[ \t]*\n)?{_TIMES}", re.MULTILINE)
_VTT_COMMENT = re.compile(r"\n\n(?:NOTE|STYLE|REGION)(?!\S).*(?:\n.+)*")
_TAG = re.compile(r"</?[a-zA-Z\d][^<>]*>|\{\\[^{}]*\}")
_NOT_SPOKEN = regex.compile(r"(?m)\[[^\[\]]*\]|[♪♫]|^[-–> ]*+(?:\([^()]*\))?|\([^()\p{Ll}]*\)")
_SPEAKER = regex.compile(r"(?m)^ *(\p{Lu}[\w.'#-]*(?: [\p{Lu}\d#][\w.'-]*){0,3}) *:(?!\S)")


def dialogue(name: str, text: str) -> Iterator[str]:
    """What is said. A sentence that runs on into the next subtitle is joined."""
    _, *cues = _CUE_START.split(_VTT_COMMENT.sub("", text))
    if text.strip() and not cues:
        raise C2VError(f"{quoted(name)} has no times, so it is not subtitles. Save it as .txt.")
    cues = [_NOT_SPOKEN.sub("", html.unescape(_TAG.sub("", cue))) for cue in cues]
    if "><c>" in text:  # timed word by word, as YouTube's are, in which each line rolls up
        lines = (line.strip() for cue in cues for line in cue.split("\n") if line.strip())
        cues = [line for line, _ in itertools.groupby(lines)]
    labels = Counter(label for cue in cues for label in _SPEAKER.findall(cue))

    def unless_a_speaker(label: regex.Match) -> str:
        return "" if label[1].isupper() or labels[label[1]] > 1 else label[0]

    cues = [_SPEAKER.sub(unless_a_speaker, cue) for cue in cues]
    cues = [" ".join(layout.unwrapped(cue).split()) for cue in cues]
    for cue, following in itertools.pairwise([*filter(None, cues), ""]):
        runs_on = following[:1].islower() or cue.endswith(",")
        yield cue + (" " if runs_on else "\n")
