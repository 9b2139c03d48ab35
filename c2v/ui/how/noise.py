"""Part 4: the alias table for the words of the sentence, built a move at a time, and drawn from."""

from typing import Any

import streamlit as st

from c2v.lessons import noise
from c2v.text.tokeniser import is_word
from c2v.ui import charts, inputs
from c2v.ui.how import picture
from c2v.ui.how.scene import Scene
from c2v.vocab import FIRST_WORD

_MAX_COLUMNS = 16
_DRAWS_TOLD = 5  # one by one; after that, only the tally


def part(scene: Scene) -> None:
    sentence, place = scene.query
    ids = scene.engine.vocab.encode([*sentence[:place], *scene.named, *sentence[place + 1 :]])
    known = (word for word in dict.fromkeys(ids) if word >= FIRST_WORD)
    words = [word for word in known if is_word(scene.engine.vocab.words[word])]
    if len(words) < 2:
        st.info("The table needs at least two words that the model knows. Type a longer sentence.")
        return
    drawing = st.container()
    beside = st.columns([1, 2], gap="medium")
    with beside[0]:
        about = "α: from all words alike (0) to as in the text (1)"
        alpha = inputs.number(about, (0.0, 1.0), 0.75, "alpha", step=0.05)
    beside[1].markdown(
        "Training draws millions of noise words, common ones more often, so a draw must be quick. "
        "The **alias method** levels the words' chances into equal columns of at most two words. "
        "Then a draw is one dart, however many words there are: pick a column, and pick a height."
    )
    with drawing:
        picture.draw("noise", _data(scene, words[:_MAX_COLUMNS], alpha))
        if len(words) > _MAX_COLUMNS:
            st.caption(f"These are the first {_MAX_COLUMNS} of the {len(words)} different words.")
    picture.formula(
        [r"q(w) = \frac{\mathrm{count}(w)^\alpha}{\sum_v \mathrm{count}(v)^\alpha}"],
        "A word's count is how often it stood in the training text. The paper takes "
        r"$\alpha = 0.75$, which gives rare words more turns than their counts would. Training "
        f"builds such a table for all {len(scene.engine.vocab.ids):,} words of this model.",
        "Walker's method is in `c2v/sampler.py`, which made every move and draw shown here.",
    )


def _data(scene: Scene, ids: list[int], alpha: float) -> dict[str, Any]:
    counts = scene.engine.vocab.counts[ids].tolist()
    names = list(map(scene.spelt, ids))
    table = noise.table(counts, alpha)
    words = [
        {
            "word": name,
            "count": f"{count:,}",
            "height": height,
            "share": height / len(ids),
            "wanted": charts.percent(height / len(ids)),
        }
        for name, count, height in zip(names, counts, table.heights, strict=True)
    ]
    tallies = [
        {
            "draws": draws,
            "shares": [hits / draws for hits in tally],
            "shown": [f"{hits / draws:.1%}" for hits in tally],
        }
        for draws, tally in table.tallies.items()
    ]
    return {
        "words": words,
        "moves": [move._asdict() for move in table.moves],
        "darts": [dart._asdict() for dart in table.darts],
        "tallies": tallies,
        "captions": _captions(table, names),
    }


def _captions(table: noise.Table, names: list[str]) -> list[str]:
    """A sentence for each step of the scrubber: the start, every move, and every tally."""
    todo = "Press Play to level them at the dashed line." if table.moves else "They are level."
    captions = [f"Each word's column is as tall as its chance. {todo}"]
    for number, move in enumerate(table.moves, 1):
        captions.append(
            f"Move {number} of {len(table.moves)}: “{names[move.taker]}” is short, so a piece of "
            f"“{names[move.giver]}” fills its column."
        )
    for draws, tally in table.tallies.items():
        if draws <= _DRAWS_TOLD:
            dart = table.darts[draws - 1]
            captions.append(
                f"Draw {draws}: the dart lands in the column of “{names[dart.column]}”, on "
                f"“{names[dart.outcome]}”."
            )
            continue
        pairs = zip(tally, table.heights, strict=True)
        gap = max(abs(hits / draws - height / len(names)) for hits, height in pairs)
        captions.append(
            f"After {draws:,} draws, every bar is within {100 * gap:.1f} points of its mark."
        )
    return captions
