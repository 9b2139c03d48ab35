"""The sentence score of candidates: how well a sentence reads with each in place.

- It adds up the log-probabilities of the candidate's words and of those within the engine's reach.
  So "no word" needs no rule of its own: it has only neighbours.
- An unknown word scores as the best of a few rare words that end like it.
- Scoring a slot is costly. So of a long list, only the best by the slot's own score are read in
  the sentence, and the others' scores are estimated.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from c2v.inference.engine import Engine, Phrase, Trial
from c2v.progress import OnProgress
from c2v.text.sentence import Query
from c2v.vocab import Vocab

# Nats for each word of a phrase after its first, since its words help to predict each other.
# On TOEIC's tuning half, any cost from 0 to 1 does about as well.
PHRASE_COST = 1.0
_STAND_INS = 8


class SentenceScores(NamedTuple):
    read: dict[Phrase, float]
    estimated: dict[Phrase, float]  # all lower than any that was read


def score(
    engine: Engine,
    query: Query,
    phrases: Sequence[Phrase],
    guess: Callable[[Phrase], float],
    on_progress: OnProgress | None = None,
) -> SentenceScores:
    """The scores of some phrases. `guess` gives a rough log-probability, if there are too many."""
    near = min(query.place, engine.reach) + min(len(query.words) - query.place - 1, engine.reach)
    most = sum(_STAND_INS * (near + len(phrase)) for phrase in phrases)
    in_order = phrases if most < engine.max_slots else sorted(phrases, key=guess, reverse=True)
    trials: list[Trial] = []
    slots = 0
    for phrase in in_order:
        if slots >= engine.max_slots:
            break
        versions = _known_versions(engine.vocab, phrase)
        trials.append(Trial(query.words, [query.place], versions))
        slots += len(versions) * (near + len(phrase))

    all_fits = engine.in_place(trials, engine.reach, on_progress=on_progress)
    read = {
        phrase: float((fits.own + fits.neighbours).max()) - PHRASE_COST * len(phrase[1:])
        for phrase, fits in zip(in_order, all_fits, strict=False)
    }
    if not (unread := in_order[len(read) :]):
        return SentenceScores(read, {})
    # The others are taken to suit the rest of the sentence no better than the worst that was read.
    rest = min(total - guess(phrase) for phrase, total in read.items())
    return SentenceScores(read, {phrase: rest + guess(phrase) for phrase in unread})


def _known_versions(vocab: Vocab, phrase: Phrase) -> list[Phrase]:
    """The phrase itself, or several with stand-ins for its unknown words."""
    if all(map(vocab.knows, phrase)):
        return [phrase]
    options = (
        [word] * _STAND_INS if vocab.knows(word) else vocab.rare_rhymes(word, _STAND_INS)
        for word in phrase
    )
    return list(zip(*options, strict=False))
