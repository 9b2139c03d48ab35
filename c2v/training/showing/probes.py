"""Probes: sentences with one blank, which a run answers at every validation.

A run starts with a few of its own held-out sentences, and the user can add more. `probes.json` in
the run's folder holds them.
"""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from filelock import FileLock

from c2v.errors import C2VError, quoted
from c2v.inference.codec import TextCodec
from c2v.store import storage
from c2v.store.records import FAULTS, typed
from c2v.text import blanks
from c2v.training.preparing.corpus import Corpus, is_intact
from c2v.training.running.runs import Run
from c2v.training.showing import probe_slots

MAX_PROBES = 12
_FILE = "probes.json"


@dataclass(frozen=True)
class Probe:
    before: str  # plain text, as it is shown
    true_word: str  # empty if the user gave none
    after: str
    words: tuple[str, ...]  # the sentence as the model reads it
    place: int  # of the true word in `words`
    added: bool = False  # by the user

    @property
    def text(self) -> str:
        """The sentence with its true word in brackets. It names the probe in a timeline."""
        return f"{blanks.escape(self.before)}[{self.true_word}]{blanks.escape(self.after)}"

    def question(self, blank: str = "[]") -> str:
        """The sentence with a blank, as `Model.fill` takes it."""
        return f"{blanks.escape(self.before)}{blank}{blanks.escape(self.after)}"


def of(run: Run) -> list[Probe]:
    """A run's probes. If their file is missing or damaged, they are chosen from its text again."""
    try:
        return list(map(_probe, storage.read_json(run.folder / _FILE)))
    except FileNotFoundError:
        pass
    except FAULTS:
        run.set_aside(_FILE)
    chosen = own(corpus_of(run))
    save(run, chosen)
    return chosen


def save(run: Run, probes: Sequence[Probe]) -> None:
    storage.write_json(run.folder / _FILE, [dataclasses.asdict(probe) for probe in probes])


def add(run: Run, typed: str) -> Probe:
    """Add a sentence with one slot: `[]`, or the true word in brackets."""
    probe = parse(typed, TextCodec(corpus_of(run).vocab))
    with _editing(run):
        present = of(run)
        if any(other.text == probe.text for other in present):
            raise C2VError(f"{quoted(typed)} is a probe already. Give another sentence.")
        if len(present) >= MAX_PROBES:
            raise C2VError(f"A run has at most {MAX_PROBES} probes. Remove one of yours first.")
        save(run, [*present, probe])
    return probe


def remove(run: Run, probe: Probe) -> None:
    with _editing(run):
        save(run, [other for other in of(run) if other != probe])


def corpus_of(run: Run) -> Corpus:
    """A run's tokenised text. A damaged one is refused."""
    if not is_intact(run.corpus, run.plan().corpus_checksum):
        raise run.damaged("corpus/")
    return Corpus(run.corpus)


def parse(typed: str, codec: TextCodec) -> Probe:
    """The probe that a user's sentence stands for."""
    text = codec.parse(typed.strip())
    slot = text.only_slot()
    if len(slot.words) > 1:
        raise C2VError(
            f"{quoted(typed)} has {len(slot.words)} tokens in its brackets. Put one word there, "
            "or none."
        )
    words, (place,) = codec.read([slot])
    words[place] = "".join(slot.words)
    before, after = map(blanks.unescape, text.pieces([slot]))
    true_word = text.shown(slot.start, slot.end).strip() if slot.words else ""
    return Probe(before, true_word, after, tuple(words), place, added=True)


def own(corpus: Corpus) -> list[Probe]:
    """The probes that a run on this text starts with."""
    codec = TextCodec(corpus.vocab)
    return [
        _held_out_probe(slot.sentence, slot.place, codec) for slot in probe_slots.choose(corpus)
    ]


def _held_out_probe(sentence: tuple[str, ...], place: int, codec: TextCodec) -> Probe:
    whole = codec.joined(sentence)
    end = len(codec.joined(sentence[: place + 1]))
    start = end - len(codec.spelt(sentence[place]))
    whole = whole[0].upper()[0] + whole[1:]
    return Probe(whole[:start], whole[start:end], whole[end:], sentence, place)


def _probe(facts: dict[str, Any]) -> Probe:
    words = tuple(facts.pop("words"))
    probe = typed(Probe(words=words, **facts))
    if probe.place not in range(len(probe.words)) or set(map(type, probe.words)) != {str}:
        raise ValueError
    return probe


def _editing(run: Run) -> FileLock:
    """Two visitors may change the probes at once."""
    run.plan()  # refuses a deleted run, whose folder the lock would make again
    return FileLock(run.folder / "probes.lock")
