"""Part 3: steps of negative sampling, on the visitor's scratch copy of eleven vectors."""

import math
from dataclasses import dataclass
from typing import Any

import streamlit as st

from c2v.lessons import learning, order
from c2v.ui import held, show
from c2v.ui.how import picture
from c2v.ui.how.scene import Scene

_LOSSES_LISTED = 8
_ROOM = 5.0  # on the axis, past the scores at the start
_LEAST_REACH = 10.0  # of the axis on each side of 0, so that both its captions fit


@dataclass
class _Lesson:
    """How far a visitor has come with one sentence and one draw of noise words."""

    seed: int
    scratch: learning.Scratch
    first_scores: list[float]
    losses: list[float]  # at the start, and after each step

    def step(self) -> None:
        self.scratch = self.scratch.stepped()
        self.losses.append(self.scratch.loss())


def part(scene: Scene) -> None:
    true_word, note = _true_word(scene)

    def begin(seed: int) -> None:
        scratch = learning.scratch(scene.engine, scene.query, true_word, seed)
        scores = scratch.scores().tolist()
        held.put("lesson", _Lesson(seed, scratch, scores, [scratch.loss()]), of=scene.key())

    while (lesson := held.get("lesson", None, of=scene.key())) is None:
        begin(seed=1)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Take a step", on_click=lesson.step, type="primary", icon=":material/step:")
        st.button("Start again with new noise", on_click=begin, args=(lesson.seed + 1,))
        if note:
            st.caption(show.plain(note))
    picture.draw("learning", _data(scene, lesson))
    st.markdown(
        "The model learns by telling the word that really stood in the blank from a few **noise "
        "words** drawn at random. Above a score of 0, it thinks a word likelier to be real than "
        "noise. A step pulls the true word towards the context and pushes the others off, in a "
        "scratch copy. To give it more to learn, put an unlikely word in the brackets."
    )
    picture.formula(
        [r"L = -\log \sigma(c \cdot t) - \sum_{j=1}^{k} \log \sigma(-c \cdot n_j)"],
        "This is negative sampling, the paper's loss. A word's score is its vector's product with "
        "the context $c$; $t$ is the true word, and $n_j$ are the $k$ noise words. A softmax, "
        "which trains most models here, leaves the scores' level to chance. So all the vectors are "
        r"first shifted alike, until $\sigma$ of a score is the chance that its word is real. Each "
        "moves against the gradient of $L$ by Adagrad, which gives all a full first step, and "
        "after that moves furthest those that are still wrong. Training takes far smaller steps, "
        "and also sends the gradient back through $c$ into the LSTMs, which here stand still.",
        "The loss is in `c2v/losses.py`, and the step in `c2v/lessons/learning.py`.",
    )


def _true_word(scene: Scene) -> tuple[int, str]:
    """The word in the brackets, or else the model's own answer, with a note that says so."""
    ids = scene.engine.vocab.ids
    if len(scene.named) == 1 and scene.named[0] in ids:
        return ids[scene.named[0]], ""
    (guess,) = order.answers(scene.engine, scene.query, top_k=1)
    cause = "The brackets hold no single word that the model knows" if scene.named else ""
    return guess, (
        f"{cause or 'The blank is empty'}, so its own answer stands in as the true word. "
        f"To choose one, type it in the brackets, as in [{scene.spelt(guess)}]."
    )


def _data(scene: Scene, lesson: _Lesson) -> dict[str, Any]:
    scores = lesson.scratch.scores().tolist()
    terms = lesson.scratch.loss_terms().tolist()
    words = [
        {
            "word": scene.spelt(word),
            "role": "noise" if row else "true",
            "start": lesson.first_scores[row],
            "score": scores[row],
            "shown": f"{scores[row]:z.1f}".replace("-", "−"),
            "term": f"{terms[row]:.3f}",
        }
        for row, word in enumerate(lesson.scratch.words)
    ]
    lowest = min(min(lesson.first_scores) - _ROOM, min(scores) - 1, -_LEAST_REACH)
    highest = max(max(lesson.first_scores) + _ROOM, max(scores) + 1, _LEAST_REACH)
    history = [
        {
            "name": f"Step {step}" if step else "Start",
            "shown": f"{loss:.3f}",
            "bar": loss / (lesson.losses[0] or math.inf),
        }
        for step, loss in enumerate(lesson.losses)
    ]
    listed = history[:1] + history[1:][1 - _LOSSES_LISTED :]
    return {"words": words, "axis": [lowest, highest], "history": listed}
