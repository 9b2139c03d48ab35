"""Labels on the page: giving them, spreading them, and carrying them in files.

The visitor's own, the loaded and the built-in labels are three sets, and never mix.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

import numpy as np
import streamlit as st

from c2v.errors import quoted
from c2v.explore import everyday, points, senses
from c2v.explore.passages import Use
from c2v.explore.points import text_of
from c2v.ui import deleting, inputs, show, uploads
from c2v.ui.explore import cards, label_store, lines, map_view
from c2v.ui.explore.colouring import NO_GROUP, Colouring, Group, Labelled, grouped
from c2v.ui.explore.label_store import Origin
from c2v.ui.memo import Memo

OWN = "my labels"
LOADED = "loaded labels"
BUILT_IN = "built-in labels"
_LISTED = 50
_PROBLEMS_NAMED = 10
_spread: Memo[tuple[list[Group], Labelled]] = Memo(32)


class Labelling:
    """The labels of one word's uses."""

    def __init__(self, view: map_view.View, word: str) -> None:
        self._view = view
        self._word = word
        self._store = label_store.of_visitor()
        self._forms = sorted(points.forms_of(word))
        self._uses = [item for item in view.point_set.items if isinstance(item, Use)]
        self._own = self._store.labels(Origin.OWN, self._forms)

    def colourings(self) -> dict[str, Colouring]:
        """Return a colouring for each set that has labels of this word."""
        built_in = {
            text_of(use): sense
            for form in self._forms
            for use, sense in everyday.by_word().get(form, {}).items()
        }
        loaded = self._store.labels(Origin.LOADED, self._forms)
        sets = {OWN: self._own, LOADED: loaded, BUILT_IN: built_in}
        return {
            name: self._colouring(labels, self._rename_label if name == OWN else None)
            for name, labels in sets.items()
            if labels
        }

    def name_of(self, members: Sequence[int]) -> str | None:
        """Return the commonest own label among some uses, if at least half of them have one."""
        if not self._own:
            return None
        given = Counter(filter(None, map(self._own_label, members)))
        return given.most_common(1)[0][0] if 2 * given.total() >= len(members) else None

    def rename_sense(self, group: Group, name: str) -> None:
        """Label the uses on a card, but for those that the visitor has labelled otherwise."""
        rows = [row for row in group.members if self._own_label(row) in (None, group.name)]
        self._store.put(Origin.OWN, {self._uses[row]: name for row in rows})

    def draw_box(self, rows: list[int]) -> None:
        """Draw the box that labels the selected uses."""

        @show.errors(stop=False)
        def label() -> None:
            if name := " ".join(st.session_state["label_name"].split()):
                self._store.put(Origin.OWN, {self._uses[row]: name for row in rows})
                map_view.recolour(OWN)

        form = st.form("labelling", clear_on_submit=True, border=False, width=340)
        with form, st.container(horizontal=True, wrap=False):
            about = "Name the sense of these uses"
            st.text_input(
                about,
                max_chars=cards.MAX_NAME,
                key="label_name",
                placeholder=about,
                label_visibility="collapsed",
            )
            st.form_submit_button("Label", on_click=label)

    def draw_files(self) -> None:
        """Draw this word's labels, and the buttons that download, load and clear labels."""
        with st.expander("Labels", icon=":material/label:"):
            st.caption(
                "Rename a card, or select uses and name their sense. Under “Colour by my labels”, "
                "every other use takes the sense of its nearest labelled one, as in the paper. "
                "Your labels stay in this browser, and no other visitor sees them."
            )
            if self._own:
                self._list_own()
            self._buttons(Origin.OWN, OWN)
            with show.errors(stop=False):
                self._load()
            self._buttons(Origin.LOADED, LOADED)

    def _own_label(self, row: int) -> str | None:
        return self._own.get(text_of(self._uses[row]))

    def _rename_label(self, group: Group, name: str) -> None:
        sentences = [sentence for sentence, label in self._own.items() if label == group.name]
        self._store.put(Origin.OWN, dict.fromkeys(map(Use.unmarked, sentences), name))

    def _colouring(
        self, labels: Mapping[str, str], rename: Callable[[Group, str], object] | None
    ) -> Colouring:
        point_set, model, _ = self._view

        def spread() -> tuple[list[Group], Labelled]:
            vectors = points.contexts(
                model, [Use.unmarked(sentence) for sentence in labels]
            ).numpy()
            found = senses.spread(point_set.vectors, vectors, list(labels.values()))
            names = [
                labels.get(text_of(use), sense.label if sense.fits else NO_GROUP)
                for use, sense in zip(self._uses, found, strict=True)
            ]
            order = np.argsort([-round(sense.cosine, 3) for sense in found], kind="stable").tolist()
            return grouped(names, order), Labelled(list(labels), list(labels.values()), vectors)

        groups, labelled = _spread.get((point_set.digest, *labels.items()), spread)
        return Colouring(groups, are_senses=True, rename=rename, labelled=labelled)

    def _list_own(self) -> None:
        sentences = list(self._own)[-_LISTED:]
        notes = {row: self._own[sentence] for row, sentence in enumerate(sentences)}
        lines.draw(
            [Use.unmarked(sentence) for sentence in sentences], list(notes), "labels", notes=notes
        )
        if len(self._own) > _LISTED:
            st.caption(f"The last {_LISTED} of this word's {len(self._own):,} labels.")

    def _buttons(self, origin: Origin, name: str) -> None:
        every = self._store.labels(origin)
        if not every:
            return
        kind = name.removeprefix("my ")
        with st.container(horizontal=True, vertical_alignment="center"):
            inputs.download(
                f"Download all {len(every):,} {kind}",
                lambda: senses.write_labels(every),
                "labels.csv",
                icon=":material/download:",
            )
            if origin == Origin.LOADED:
                st.button("Make them my own", on_click=self._store.adopt_loaded)
            words = self._forms if origin == Origin.OWN else None
            which = f"of {quoted(self._word)}" if words else "of all words"
            if count := len(self._store.labels(origin, words)):
                deleting.button(
                    show.plain(f"Delete {name} {which}"),
                    f"{origin}_{self._word}",
                    f"Your {kind} {which}, {count:,} in all,",
                    lambda: self._store.clear(origin, words),
                )

    def _load(self) -> None:
        upload = uploads.one_file("Load labels", ["csv", "tsv", "txt", "xlsx"], "labels_file")
        if not upload:
            return
        state = st.session_state
        key = (upload.id, uploads.encoding_box("labels_file"))
        if state.get("_labels_loaded", [None])[0] != key:
            with uploads.notices():
                loaded, problems = senses.read_labels(upload.name, upload.content, key[1])
            self._store.put(
                Origin.LOADED, {Use.unmarked(marked): name for marked, name in loaded.items()}
            )
            state["_labels_loaded"] = (key, len(loaded), problems)
            map_view.recolour(LOADED)
            st.rerun()
        _, count, problems = state["_labels_loaded"]
        st.caption(f"Loaded {count:,} labels, each for the word in its brackets.")
        if problems:
            more = len(problems) - _PROBLEMS_NAMED
            named = problems[:_PROBLEMS_NAMED] + [f"{more:,} more rows were left out."] * (more > 0)
            st.warning("  \n".join(map(show.plain, named)))
