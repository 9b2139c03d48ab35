"""Two of the Explore page's views, and the choice of text that they share with the third."""

import functools
import io
from collections.abc import Iterable

import streamlit as st

from c2v.api import Model
from c2v.errors import MAX_UNPACKED_BYTES, C2VError
from c2v.evaluation import marking as quiz
from c2v.explore import points as scenes
from c2v.explore.index import Index
from c2v.explore.passages import MAX_TOKENS, Passages, paragraphs_of
from c2v.explore.points import Scene
from c2v.readers import samples
from c2v.readers.files import Budget, Document, documents, unpack
from c2v.ui import inputs, show
from c2v.ui.explore import map_view as mapping
from c2v.ui.memo import Memo

_AROUND = """We sat on the [] of the river.
She asked the [] for a loan.
They built a [] across the river."""
_MAX_QUERIES = 8  # one for each colour
_passages: Memo[Passages] = Memo(3)
_indexes: Memo[Index] = Memo(3)
_scenes: Memo[Scene] = Memo(24)


def text_to_explore() -> Passages:
    kinds = ["Everyday sentences", "Speeches", "Your own"]
    about = (
        "The everyday sentences use a dozen ambiguous words, and are model-written and "
        "model-labelled. The speeches are the US State of the Union addresses."
    )
    kind = st.selectbox("Text", kinds, key="corpus", help=about, **inputs.LINKED)
    if kind == kinds[0]:
        return samples.everyday()
    if kind == kinds[1]:
        return _passages.get(kind, lambda: _read(documents(samples.speeches()), None))
    files, column = inputs.text_files("explored_files")
    pasted = st.text_area("Or paste text", key="explored", height=68, **inputs.KEPT)
    contents = [(file.name, file.getvalue()) for file in files]
    contents += [("pasted.txt", pasted.encode(errors="replace"))] if pasted.strip() else []
    if not contents:
        raise C2VError("Upload or paste a text to explore.")
    budget = Budget(MAX_UNPACKED_BYTES)
    texts = (text for name, data in contents for text in unpack(name, io.BytesIO(data), budget))
    key = (tuple(file.file_id for file in files), column, pasted)
    passages = _passages.get(key, lambda: _read(texts, column))
    if not passages.complete:
        st.caption(f"Only the first {MAX_TOKENS:,} tokens were read.")
    return passages


def _read(texts: Iterable[Document], column: str | None) -> Passages:
    with show.progress("Reading the text") as update:
        return Passages(paragraphs_of(texts, column), lambda tokens: update(tokens / MAX_TOKENS))


def around(model: Model) -> None:
    left, right = st.columns([3, 2])
    with left:
        box = functools.partial(st.text_area, height=104)
        typed = inputs.sentence("Sentences with one blank, one a line", _AROUND, "around", box)
    with right:
        passages = text_to_explore()
    texts = _queries(line.strip() for line in typed.split("\n"))
    with show.progress("Indexing the text") as update:
        key = (model._fingerprint, passages.digest)
        index = _indexes.get(key, lambda: Index.build(model, passages, update))
    if index.sampled:
        right.caption(f"Searching an even sample of {len(index.tokens):,} of the text's contexts.")
    scene = _scenes.get((*key, *texts), lambda: scenes.around(model, texts, index))
    colourings = {"sentence": scene.groups, "source": scenes.sources(scene)}
    note = (
        f"The words are the nearest of the {scenes.COMMON_WORDS:,} commonest, and each context is "
        "drawn among the words that fit it best."
    )
    mapping.draw(mapping.in_space(scene, model), colourings, note=note)


def words(model: Model) -> None:
    left, right = st.columns([3, 2])
    label = "Words, separated by commas"
    typed = left.text_input(label, "bank, river, money", key="words", **inputs.LINKED)
    count = right.slider("Neighbours of each", 5, 300, 30, key="count", **inputs.LINKED)
    asked = _queries(quiz.split_candidates(typed))
    known = [word for word in asked if word in model] or asked
    key = (model._fingerprint, count, *known)
    scene = _scenes.get(key, lambda: scenes.neighbourhood(model, known, count))
    show.unknown_words(model, asked, "The map shows the others.")
    mapping.draw(mapping.in_space(scene, model), {"word": scene.groups})


def _queries(typed: Iterable[str]) -> list[str]:
    queries = list(dict.fromkeys(filter(None, typed)))
    if len(queries) > _MAX_QUERIES:
        st.info(f"The map shows the first {_MAX_QUERIES} of these {len(queries):,}.")
    return queries[:_MAX_QUERIES]
