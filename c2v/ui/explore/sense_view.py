"""The Explore page's senses of a word: clusters, and labels spread from a few uses to the rest."""

import streamlit as st

from c2v.api import Model
from c2v.errors import MAX_MAP_POINTS
from c2v.explore import points as scenes
from c2v.explore import senses
from c2v.explore.passages import Use
from c2v.explore.points import Scene, text_of
from c2v.readers import samples
from c2v.text.tokens import words_of
from c2v.ui import inputs, show
from c2v.ui.explore import map_view as mapping
from c2v.ui.explore import views as exploring
from c2v.ui.memo import Memo

_EXAMPLES = ("bank", "spring", "plant", "play", "court", "match", "cell", "fair")
_LIMITS = (500, 2_000, 5_000, MAX_MAP_POINTS)
_scenes: Memo[Scene] = Memo(8)
_clusters: Memo[list[str]] = Memo(32)


def draw(model: Model) -> None:
    left, middle, right = st.columns([2, 1, 2])
    with left:
        word = st.text_input("Word", _EXAMPLES[0], key="word", **inputs.LINKED)
    with middle:
        counts = ["automatic", *map(str, range(1, senses.MAX_CLUSTERS + 1))]
        count = st.selectbox("Clusters", counts, key="clusters", **inputs.LINKED)
    inputs.examples(_EXAMPLES, "word")
    with right:
        passages = exploring.text_to_explore()
    limit = st.session_state.get("limit", _LIMITS[1])
    with show.progress("Reading its uses") as update:
        key = (model._fingerprint, passages.digest, word, limit)
        scene = _scenes.get(key, lambda: scenes.uses_of(model, word, passages, limit, update))
    if scene.total > _LIMITS[0]:
        label = f"Showing an even sample of {len(scene.items):,} of {scene.total:,} uses. At most:"
        label = label if scene.total > limit else f"Showing all {scene.total:,} uses. At most:"
        st.select_slider(label, _LIMITS, _LIMITS[1], key="limit", width=400, **inputs.KEPT)
    word = words_of(word)[0]
    show.unknown_words(model, [word], "Its contexts still form a map, since they never read it.")

    view = mapping.in_space(scene, model)
    labels = _labels(word)
    colourings = {"cluster": _named_clusters(view, word, int(count) if count.isdigit() else None)}
    if labels:
        labelled = view.model.embed(labels)
        found = senses.spread(view.scene.vectors, labelled, list(labels.values()))
        own = (labels.get(text_of(item)) for item in scene.items)
        colourings["label"] = [
            label or sense.label for label, sense in zip(own, found, strict=True)
        ]
    colourings["source"] = scenes.sources(scene)

    def describe(item: scenes.Item) -> None:
        if labels and isinstance(item, Use):
            (sense,) = senses.spread(view.model.embed(item.marked), labelled, list(labels.values()))
            st.markdown(
                f"Sense: **{show.plain(sense.label)}**, from its nearest labelled use (cosine "
                f"{sense.cosine:.2f}): {show.plain(list(labels)[sense.neighbour])}"
            )

    def label_selection(selected: list[int]) -> None:
        with st.form("labelling", clear_on_submit=True, border=False):
            row = st.container(horizontal=True, vertical_alignment="bottom")
            name = row.text_input("Name the sense of these uses", max_chars=60).strip()
            if row.form_submit_button("Label") and name:
                labels.update({text_of(scene.items[index]): name for index in selected})
                mapping.recolour("label")

    mapping.draw(view, colourings, describe=describe, for_selection=label_selection)
    _label_files(labels)


def _named_clusters(view: mapping.View, word: str, count: int | None) -> list[str]:
    def name() -> list[str]:
        clusters = senses.cluster(view.scene.vectors, count)
        uses = [item for item in view.scene.items if isinstance(item, Use)]
        names = senses.cluster_names(view.model, word, uses, clusters)
        return [f"{index + 1}: {', '.join(names[index])}" for index in clusters]

    return _clusters.get((view.scene.digest, word, count), name)


def _labels(word: str) -> dict[str, str]:
    """This visitor's labels for a word. A sample word starts with one use of each sense."""
    by_word: dict[str, dict[str, str]] = st.session_state.setdefault("_labels", {})
    if word not in by_word:
        given = reversed(samples.everyday_senses().items())
        firsts = {sense: text_of(use) for use, sense in given if use.word.lower() == word}
        by_word[word] = {marked: sense for sense, marked in firsts.items()}
    return by_word[word]


def _label_files(labels: dict[str, str]) -> None:
    with st.expander("Labels"):
        st.caption(
            "Select uses on the map and name their sense. Every other use, and any sentence that "
            "you drop in, then takes the sense of its nearest labelled use, as in the paper."
        )
        if labels:
            show.table({"sentence": marked, "label": label} for marked, label in labels.items())
            with st.container(horizontal=True):
                content = senses.write_labels(labels)
                st.download_button(
                    "Download labels", content, "labels.csv", icon=":material/download:"
                )
                st.button("Clear labels", on_click=labels.clear)
        if not (upload := st.file_uploader("Load labels", ["csv", "tsv"])):
            return
        loaded, problems = senses.read_labels(upload.name, upload.getvalue())
        if st.session_state.get("_labels_file") != upload.file_id:
            st.session_state["_labels_file"] = upload.file_id
            for marked, label in loaded.items():
                _labels(" ".join(words_of(Use.typed(marked).word)))[marked] = label
            mapping.recolour("label")
        st.caption(f"Loaded {len(loaded):,} labels, each for the word in its brackets.")
        if problems:
            st.warning("  \n".join(map(show.plain, problems[:10])))
