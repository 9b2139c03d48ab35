"""A visitor's labels. The browser keeps them, so they outlast a reload and reach no one else."""

from collections.abc import Iterable, Mapping
from enum import StrEnum

from c2v.explore.passages import Use
from c2v.explore.points import text_of
from c2v.text.tokeniser import LATEST
from c2v.ui import held, shelves

Change = tuple[str, str]  # a key, and its new label, which is empty if it has gone


class Origin(StrEnum):
    OWN = "own"
    LOADED = "loaded"
    NAME = "name"  # of the card that holds the sentence, and no label of the sentence itself


class LabelStore:
    """Each label's key is its origin, its word and its marked sentence, with tabs between."""

    def __init__(self, labels: dict[str, str]) -> None:
        self._labels = labels
        self._steps: list[dict[str, str]] = [{}]  # for each run of the page, the labels it replaced

    @property
    def can_undo(self) -> bool:
        return any(self._steps)

    def labels(self, origin: Origin, words: Iterable[str] | None = None) -> dict[str, str]:
        """The label of each marked sentence, of all words or of some."""
        starts = (f"{origin}\t",) if words is None else tuple(f"{origin}\t{w}\t" for w in words)
        pairs = self._labels.items()
        return {key.split("\t", 2)[2]: label for key, label in pairs if key.startswith(starts)}

    def put(self, origin: Origin, labels: Mapping[Use, str]) -> None:
        """Label some uses. An empty label takes one away."""
        self._change(
            [(f"{origin}\t{word_of(use.word)}\t{text_of(use)}", labels[use]) for use in labels]
        )

    def undo(self) -> None:
        """Take back all that the visitor's last action changed."""
        steps = [*filter(None, self._steps)] or [{}]
        step = steps.pop()
        self._steps = [*steps, {}]
        self._apply(list(step.items()))

    def clear(self, origin: Origin, words: Iterable[str] | None = None) -> None:
        """Take away the labels of all words, or of some."""
        gone = self.labels(origin, words)
        keys = (key for key in self._labels if key.startswith(f"{origin}\t"))
        self._change([(key, "") for key in keys if key.split("\t", 2)[2] in gone])

    def adopt_loaded(self) -> None:
        """Make the loaded labels the visitor's own, but for sentences that have an own label."""
        keys = [key for key in self._labels if key.startswith(f"{Origin.LOADED}\t")]
        own = {Origin.OWN + key.removeprefix(Origin.LOADED): self._labels[key] for key in keys}
        self._change([(key, label) for key, label in own.items() if key not in self._labels])
        self.clear(Origin.LOADED)

    def end_step(self) -> None:
        """End a run of the page. Undo takes back one run's changes at a time."""
        self._steps = [*filter(None, self._steps), {}]

    def _change(self, changes: list[Change]) -> None:
        for key, _ in changes:
            self._steps[-1].setdefault(key, self._labels.get(key, ""))
        self._apply(changes)

    def _apply(self, changes: list[Change]) -> None:
        for key, label in changes:
            self._labels[key] = label
            if not label:
                del self._labels[key]


def word_of(written: str) -> str:
    """The word under which a use's label is kept."""
    return "".join(LATEST.words(written))


def of_visitor() -> LabelStore:
    return held.get("labels", LabelStore(shelves.get(shelves.LABELS)))
