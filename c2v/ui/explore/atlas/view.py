"""Explore's atlas: all the common words on one map, lit by the visitor's sentences."""

import json
from typing import Any

import streamlit as st

from c2v.api import Model
from c2v.explore import atlases
from c2v.explore.atlases import Atlas
from c2v.ui import background, box, charts, chosen, components, inputs, own_examples, show
from c2v.ui.explore import layouts, views
from c2v.ui.memo import Memo

EXAMPLES = ("She poured the ___ into a glass.", "He works as a ___.")
_COLOURS = {chosen.SENTENCE: "blue", "orange": "orange", "green": "green"}  # by the box's key
_LISTED = 3
_NEIGHBOURS = 10
_stored: Memo[Atlas | None] = Memo(4)
_jobs: background.Jobs[Atlas] = background.Jobs(4)
_grounds: Memo[dict[str, str]] = Memo(4)
_replays: Memo[list[atlases.Step]] = Memo(64)


def draw(model: Model) -> None:
    """Draw the map, and beside it the boxes."""
    atlas = _stored.get(model.fingerprint, lambda: atlases.stored(model)) or _jobs.result(
        model.fingerprint,
        "Drawing this model's atlas",
        lambda update: atlases.atlas(model, update, layouts.umap.fit),
    )
    if atlas is None:
        st.info("A model's atlas is drawn once, and then kept. It can take a minute.")
        return
    own = [probe.question(inputs.BLANK) for probe in own_examples.in_place_of(EXAMPLES[0], model)]
    examples = dict(zip(_COLOURS, own[:2] or EXAMPLES, strict=False))
    sheet, side = st.columns([8, 3])
    with side, st.container(gap="xsmall"):
        sentences = [_sentence(model, atlas, key, examples.get(key, "")) for key in _COLOURS]
        found = _found(model, atlas)
    with sheet, st.container(gap=None):
        lights = {"model": model.fingerprint, "sentences": sentences, "found": found}
        # Two messages, so that the large one is not sent again at each key.
        ground = _grounds.get(model.fingerprint, lambda: _ground(model, atlas))
        components.mount(__file__, "atlas", ground, lambda word: chosen.put(find=word))
        components.mount(__file__, "lights", lights)


def _sentence(model: Model, atlas: Atlas, key: str, example: str) -> dict[str, Any]:
    """Draw a sentence's box and its best words. Return its colour and the steps of its replay."""
    colour = _COLOURS[key]
    wanted = f"A sentence with {inputs.BLANK}"
    typed = box.draw(f"Sentence in {colour}", key, example, placeholder=wanted)
    line = st.container(horizontal=True, vertical_alignment="center", gap="xxsmall", wrap=False)
    if not typed.strip():
        return {"colour": colour, "steps": []}
    text, hint = inputs.settled(typed, key, lambda text: model.codec.parse_known(text).only_slot())
    asked = (model.fingerprint, text)
    steps = _replays.get(asked, lambda: atlases.replay(model, text)) if text else []
    with line:
        if hint:
            show.hint(hint)
        else:
            best = list(steps[-1].lit.items())[:_LISTED]
            listed = " · ".join(f"{model.codec.spelt(w)} {charts.percent(p)}" for w, p in best)
            st.markdown(f":{colour}[:small[● {show.plain(listed)}]]", width="stretch")
            about = "Map the real contexts that are most like this one."
            around = {"view": views.AROUND_A_BLANK, "around": text}
            st.button("Around", f"{key}_around", about, chosen.put, kwargs=around, type="tertiary")
    drawn = [
        {"read": read, "lit": [(atlas.rows[w], p) for w, p in lit.items() if w in atlas.rows]}
        for read, lit in steps
    ]
    return {"colour": colour, "steps": drawn}


def _found(model: Model, atlas: Atlas) -> list[int]:
    """Draw the search box and the word's neighbours. Return its row of the atlas, and theirs."""
    typed = box.draw("Find a word", "find", live=False, placeholder="Find a word", icon="search")
    if typed.strip():
        with show.errors(stop=False):
            word = model.codec.word(typed.strip())
            near = model.similar(word, _NEIGHBOURS)
            spelt = [model.codec.spelt(one.word) for one in near]
            absent = "" if word in atlas.rows else "It is not on the atlas. "
            st.caption(f"{absent}Its nearest words in the full space, with their cosines:")
            names = [f"{name} {one.cosine:.2f}" for name, one in zip(spelt, near, strict=True)]
            inputs.pick(names, "near", lambda place: chosen.put(find=spelt[place]))
            closer = {"view": views.NEIGHBOURHOOD, "words": typed}
            st.button("Map its neighbourhood", on_click=chosen.put, kwargs=closer)
            return [atlas.rows[w] for w in (word, *(one.word for one in near)) if w in atlas.rows]
    st.caption(
        f"The model's {len(atlas.words):,} commonest words lie near each other if they fit the "
        "same blanks. A light's area is its probability. Scroll or pinch to zoom, and click a word."
    )
    return []


def _ground(model: Model, atlas: Atlas) -> dict[str, str]:
    """What never changes, as JSON. Streamlit would take 25 ms to write that anew at each key."""
    spelt = model.codec.spelt
    regions = [([*map(spelt, one.name.split(", "))], (one.x, one.y)) for one in atlas.regions]
    ground = {
        "words": list(map(spelt, atlas.words)),
        "points": atlas.points.astype(float).round(4).tolist(),
        "regions": regions,
        "contours": atlases.contours(atlas.points),
    }
    return {"model": model.fingerprint, "ground": json.dumps(ground, separators=(",", ":"))}
