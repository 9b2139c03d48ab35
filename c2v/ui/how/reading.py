"""Part 1: the paper's figure, reading the visitor's sentence."""

from typing import Any

import streamlit as st

from c2v.backend.arrays import Floats
from c2v.lessons import reading
from c2v.settings import Combiner
from c2v.ui.how import picture
from c2v.ui.how.scene import Scene

_ANSWERS = 8
_NUMBERS_DRAWN = 40  # of each vector


def part(scene: Scene) -> None:
    picture.draw("reading", _data(scene))
    st.markdown(
        "Two readers, called LSTMs, start at the ends of the sentence and move to the blank, each "
        "keeping what it has read as a list of numbers. A small network joins the two lists into "
        "one **context vector**, and the words whose own vectors lie nearest to it are the "
        "answers. Press Play, and see which word settles it."
    )
    picture.formula(
        [
            r"l = \overrightarrow{\mathrm{LSTM}}(w_1 \ldots w_{i-1})",
            r"r = \overleftarrow{\mathrm{LSTM}}(w_n \ldots w_{i+1})",
            _combiner_formula(scene),
            r"P(w) \propto \exp(c \cdot t_w + \mathrm{prior}_w)",
        ],
        "The blank is word $i$ of $n$. $t_w$ is a word's own vector, and its prior gives a common "
        "word a head start. This is the network's plain ranking, which Fill may go on to re-rank.",
        "The network is in `c2v/model.py`, and these steps in `c2v/lessons/reading.py`.",
    )


def _data(scene: Scene) -> dict[str, Any]:
    before = scene.tokens[: scene.query.place]
    after = scene.tokens[scene.query.place + 1 :]
    left_states, right_states = reading.states(scene.engine, scene.query)
    joined = scene.model.codec.joined
    steps = [
        {
            "left": step.left,
            "right": step.right,
            "before": joined(before[: step.left]),
            "after": joined(after[len(after) - step.right :]),
            "context": _bars(step.context),
            "guess": scene.spelt(next(iter(step.answers))),
            "answers": picture.ranking(scene.model, scene.query, step.answers),
        }
        for step in reading.steps(scene.engine, scene.query, _ANSWERS)
    ]
    return {
        "left": _reader("Left-to-right LSTM", ["start", *before], left_states),
        "right": _reader("Right-to-left LSTM", ["end", *reversed(after)], right_states),
        "state_note": _size_note(left_states.shape[1]),
        "context_note": _size_note(scene.model.encoder.size),
        "combiner": "MLP" if _has_mlp(scene) else "Weighted mix",
        "steps": steps,
    }


def _reader(title: str, words: list[str], states: Floats) -> dict[str, Any]:
    return {"title": title, "words": words, "states": list(map(_bars, states))}


def _bars(vector: Floats) -> list[float]:
    """The numbers of a vector that are drawn."""
    return [round(number, 4) for number in vector[:_NUMBERS_DRAWN].tolist()]


def _size_note(size: int) -> str:
    drawn = f"the first {_NUMBERS_DRAWN} of " if size > _NUMBERS_DRAWN else ""
    return f"{drawn}{size:,} numbers"


def _has_mlp(scene: Scene) -> bool:
    return scene.model.checkpoint.settings.combine == Combiner.MLP


def _combiner_formula(scene: Scene) -> str:
    if _has_mlp(scene):
        return r"c = \mathrm{MLP}([\,l ; r\,])"
    return r"c = s\,(m \odot l + (1 - m) \odot r)"
