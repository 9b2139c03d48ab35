"""What a visitor calls the senses of a word: names for cards, and labels on single uses.

A label outranks the name of its use's card. Cards with one name are one sense. The visitor's own,
the loaded and the built-in labels are three sets, and never mix.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import streamlit as st

from c2v.explore import everyday, search, senses
from c2v.explore.clustering import MAX_CLUSTERS
from c2v.explore.index import Vectors
from c2v.explore.passages import Use
from c2v.explore.points import text_of
from c2v.ui import charts, chosen, held, show
from c2v.ui.explore import cards, label_store, map_view
from c2v.ui.explore.colouring import NO_GROUP, Colouring, Group, grouped
from c2v.ui.explore.label_store import Origin
from c2v.ui.memo import Memo

OWN = "my labels"
LOADED = "loaded labels"
BUILT_IN = "built-in labels"
_spread: Memo[list[str]] = Memo(32)


class Labelling:
    """The names and the labels of one word's uses."""

    def __init__(self, view: map_view.View) -> None:
        assert view.senses
        self._view = view
        self._senses = view.senses
        self._uses = view.point_set.uses
        self._store = label_store.of_visitor()
        written = {use.word for use in self._senses.sense_of}
        forms = search.forms_of(view.point_set.groups[0].lower())
        self.words = sorted(forms.union(map(label_store.word_of, written)))
        self._own = self._store.labels(Origin.OWN, self.words)
        self._built_in = {
            text_of(use): sense
            for form in self.words
            for use, sense in everyday.by_word().get(form, {}).items()
        }
        # A name is stored with a typical sentence, and belongs to whichever card holds that.
        names = self._store.labels(Origin.NAME, self.words)
        pairs = self._senses.sense_of.items() if names else ()
        self._named = {use: card for use, card in pairs if text_of(use) in names}
        given = {card: names[text_of(use)] for use, card in self._named.items()}
        self._names = [given.get(n, card.name) for n, card in enumerate(self._senses.cards)]

    def by_sense(self) -> Colouring:
        return replace(self._colouring(self._own, self._names, False), rename=self._rename)

    def colourings(self) -> dict[str, Colouring]:
        """Return the senses, and a colouring for each set that has labels of this word."""
        found = {"sense": self.by_sense()}
        if self._own:
            found[OWN] = replace(self._colouring(self._own, self._names), rename=self._rename)
        others = {LOADED: self._store.labels(Origin.LOADED, self.words), BUILT_IN: self._built_in}
        unnamed = [NO_GROUP] * len(self._names)
        return found | {name: self._colouring(one, unnamed) for name, one in others.items() if one}

    def draw_buttons(self) -> None:
        """Draw the buttons for fewer and more senses, for merging them, and for undoing."""
        count = len(self._names)
        asked = chosen.get("clusters", 0)
        for label, wanted in (("Fewer senses", count - 1), ("More", max(count, asked) + 1)):
            can = 0 < wanted <= MAX_CLUSTERS
            ask = {"clusters": wanted}
            st.button(label, disabled=not can, on_click=chosen.put, kwargs=ask)
        names = list(dict.fromkeys(self._names))
        with st.popover("Merge", disabled=len(names) < 2):
            ticked = [name for name in names if st.checkbox(show.plain(name))]
            st.button("Merge these", disabled=len(ticked) < 2, on_click=self._merge, args=[ticked])
        if self._store.can_undo:
            st.button("Undo", help="The last change to names or labels", on_click=self._store.undo)

    def draw_box(self, rows: list[int]) -> None:
        """Draw the box that labels the selected uses."""

        @show.errors(stop=False)
        def label() -> None:
            if name := " ".join(held.in_widget("label_name").split()):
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

    def _merge(self, names: Sequence[str]) -> None:
        for name in names:
            self._rename(name, names[0])

    def _rename(self, old: str, new: str) -> None:
        """Rename the cards and the labels that are called so. An empty name takes them away."""
        numbers = [number for number, name in enumerate(self._names) if name == old]
        names = {use: "" for use, number in self._named.items() if number in numbers}
        names |= {self._senses.cards[number].examples[0]: new for number in numbers}
        self._store.put(Origin.NAME, names)
        sentences = [sentence for sentence, label in self._own.items() if label == old]
        self._store.put(Origin.OWN, dict.fromkeys(map(Use.unmarked, sentences), new))

    def _spread(self, labels: Mapping[str, str], uses: Sequence[Use], rows: Vectors) -> list[str]:
        def spread() -> list[str]:
            given = {Use.unmarked(sentence): label for sentence, label in labels.items()}
            return senses.spread_in_cards(self._senses, uses, rows, given, complete)

        complete = labels is self._built_in
        key = (self._view.point_set.digest, complete, len(self._names), *uses, *labels.items())
        return _spread.get(key, spread)

    def _colouring(
        self, labels: Mapping[str, str], card_names: Sequence[str], spread: bool = True
    ) -> Colouring:
        """Group the uses by their labels, or else their cards. A name has one colour throughout."""

        def names_of(uses: Sequence[Use], rows: Vectors) -> list[str]:
            taken = self._spread(labels, uses, rows) if spread else [""] * len(uses)
            each = zip(uses, taken, self._senses.numbers(uses, rows), strict=True)
            return [
                (labels.get(text_of(use)) if labels else "") or label or card_names[card]
                for use, label, card in each
            ]

        known = self._names + [
            name for name in dict.fromkeys(labels.values()) if name not in self._names
        ]
        notes = {
            name: f"Like: {card.name}. " * (name != card.name)
            + f"Near: {card.near}" * bool(card.near)
            for name, card in reversed(list(zip(self._names, self._senses.cards, strict=True)))
        }

        def dressed(group: Group) -> Group:
            if group.name not in known:
                return group
            colour = charts.COLOURS[known.index(group.name) % len(charts.COLOURS)]
            return replace(group, colour=colour, note=notes.get(group.name, ""))

        typical_first = [row for card in self._senses.cards for row in card.members]
        groups = grouped(names_of(self._uses, self._senses.rows), typical_first)
        groups.sort(key=lambda one: [*known, one.name].index(one.name))
        return Colouring(list(map(dressed, groups)), names_of=names_of)
