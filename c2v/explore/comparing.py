"""How a word's use differs between groups of texts: its senses' shares, and one figure.

The uses in one text are not independent, so both the test and the intervals are over whole texts.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from c2v.api import Model
from c2v.backend.arrays import Ids
from c2v.backend.batching import on_all_cores
from c2v.explore import clustering, evidence, groups, points, search
from c2v.explore.cards import Senses
from c2v.explore.groups import Grouping
from c2v.explore.index import Vectors, contexts_of
from c2v.explore.passages import Passages, Use
from c2v.progress import OnProgress, part
from c2v.results import Results

MOST_USES = 5_000  # of one word that are counted
_SHUFFLES = 999
_CLOSE = 0.005  # a p that more shuffles may show to be far smaller
SIGNIFICANT = 0.05
_Z = 1.96  # standard errors on each side of a 95% interval
_RANKED_USES = 70_000  # of all the ranked words together
_USES_A_WORD = (20, 80)  # the least for it to be ranked, and the most that are read


@dataclass(frozen=True)
class Share:
    sense: str
    group: str
    count: int
    total: int  # uses in the group
    share: float | None = None  # None in a period with no uses
    low: float | None = None  # the ends of its 95% interval
    high: float | None = None


@dataclass(frozen=True)
class Comparison:
    shares: Results[Share]
    change: float | None  # None unless two groups have the word
    p_value: float | None  # how often shuffled texts give as much; None if they are too few

    def verdict(self) -> str:
        """The figure and its test, in words."""
        if self.change is None:
            return "Too few groups have uses of this word to compare them."
        if self.p_value is None:
            return f"Its change is {self.change:.3f}. There is no test, since too few texts use it."
        figures = f"change {self.change:.3f}, p = {self.p_value:.3f}"
        if self.p_value > SIGNIFICANT:
            return f"Its use differs no more than between shuffled texts ({figures})."
        less = round(self.change, 3)
        return f"Its uses are {less:.1%} less alike across groups than within ({figures})."


@dataclass(frozen=True)
class WordChange:
    word: str
    change: float
    p_value: float | None
    uses: int  # that were read
    q_value: float | None = None  # the false discovery rate at which it stands out

    @property
    def stands_out(self) -> bool:
        return self.q_value is not None and self.q_value <= SIGNIFICANT


def compare(
    model: Model,
    word: str,
    passages: Passages,
    by: str | None,
    count: int | None = None,
    *,
    on_progress: OnProgress | None = None,
) -> Comparison:
    """A word's senses in each group that a column makes, or without one in the whole text."""
    grouping = groups.named(passages, by) if by else None
    uses = points.uses_of(
        model, word, passages, MOST_USES, part(on_progress, 0, 0.7), inflected=True
    )
    senses = Senses(model, uses, count, part(on_progress, 0.7, 1))
    members = {card.name: card.members for card in senses.cards}
    return between(uses.uses, senses.rows, members, grouping)


def between(
    uses: Sequence[Use],
    rows: Vectors,
    members: Mapping[str, Sequence[int]],
    grouping: Grouping | None,
) -> Comparison:
    """Compare uses whose senses are known. A period keeps its place though it has no uses."""
    of_uses = [grouping.of(use.about) if grouping else "all" for use in uses]
    texts = texts_of(uses)
    names = grouping.names if grouping else ["all"]
    in_group = {name: np.array(of_uses) == name for name in names}
    found: Results[Share] = Results()
    for sense, places in members.items():
        has_sense = np.isin(np.arange(len(uses)), places)
        for group, own in in_group.items():
            if own.any():
                counts = int(has_sense[own].sum()), int(own.sum())
                found.append(Share(sense, group, *counts, *share(has_sense[own], texts[own])))
            elif grouping and grouping.is_time:
                found.append(Share(sense, group, 0, 0))
    return Comparison(found, *change(rows, of_uses, texts))


def texts_of(uses: Sequence[Use]) -> Ids:
    """A number for each use's file or row. Rows can be equal, but each has its own `about`."""
    numbers: dict[tuple[str, int], int] = {}
    return np.array([numbers.setdefault((use.source, id(use.about)), len(numbers)) for use in uses])


def share(has_sense: NDArray[np.bool_], texts: Ids) -> tuple[float, float, float]:
    """The share of some uses that have a sense, and the ends of its Wilson interval.

    The more their texts disagree, the fewer uses they count as: at the least, one for each text.
    """
    mean = float(has_sense.mean())
    least = len(texts) ** 2 / np.square(np.bincount(texts)).sum()  # Kish's effective number
    errors = np.bincount(texts, has_sense - mean) / len(texts)
    variance = errors @ errors / (mean * (1 - mean)) if 0 < mean < 1 else 1 / len(texts)
    count = np.clip(1 / (variance + least**-2), least, len(texts))  # a few texts can agree by luck
    middle = (count * mean + _Z**2 / 2) / (count + _Z**2)
    reach = _Z * math.sqrt(count * mean * (1 - mean) + _Z**2 / 4) / (count + _Z**2)
    return mean, float(np.clip(middle - reach, 0, mean)), float(np.clip(middle + reach, mean, 1))


def change(
    rows: Vectors, of_uses: Sequence[str | None], texts: Ids, shuffles: int = _SHUFFLES
) -> tuple[float | None, float | None]:
    """1 minus the uses' mean cosine across groups over that within them, and its p-value.

    It is near 0 for a word that is used alike in all groups, however varied or rare it is. Two
    uses in one text make no pair, unless the texts are too few for a test.
    """
    known = np.flatnonzero([group is not None for group in of_uses])
    known = known[clustering.sample_of(len(known))]
    labels = np.unique(np.array(of_uses, str)[known], return_inverse=True)[1]
    if not 1 < len(set(labels)) < len(labels):
        return None, None
    _, firsts, texts = np.unique(texts[known], return_index=True, return_inverse=True)
    if _partitions(labels[firsts]) <= 1 / SIGNIFICANT:
        firsts = texts = np.arange(len(known))
        shuffles = 0
    deals = np.tile(labels[firsts], (1 + shuffles, 1))  # the first is the true one
    deals[1:] = np.random.default_rng(0).permuted(deals[1:], axis=1)
    sizes = np.bincount(texts).astype(np.float32)
    sums = np.eye(len(sizes), dtype=np.float32)[:, texts] @ rows[known]  # of each text's rows
    cosines = sums @ sums.T
    np.fill_diagonal(cosines, 0)
    members = ((deals == group).astype(np.float32) for group in range(labels.max() + 1))
    totals = [(np.vecdot(one @ cosines, one), one @ sizes, one @ sizes**2) for one in members]
    inside, counts, in_one_text = np.stack(totals, axis=1, dtype=float)  # each is (groups, deals)
    pairs = counts**2 - in_one_text
    crossing = counts * (len(known) - counts)
    across = (float(cosines.sum()) - inside.sum(axis=0)) / crossing.sum(axis=0)
    # A group weighs the same within as across, or a large and varied one would hide a small one.
    within = np.average(inside / pairs.clip(min=1), axis=0, weights=crossing * (pairs > 0))
    figures = (1 - across / within.clip(min=1e-6)).round(4)
    return float(figures[0]), float((figures >= figures[0]).mean()) if shuffles else None


def _partitions(labels: Ids) -> int:
    """In how many ways texts fall into groups of these sizes, whatever the groups' names."""
    sizes = Counter(labels.tolist()).values()
    repeats = [*sizes, *Counter(sizes).values()]
    return math.factorial(len(labels)) // math.prod(map(math.factorial, repeats))


def most_changed(
    model: Model,
    passages: Passages,
    by: str,
    count: int = 500,
    on_progress: OnProgress | None = None,
) -> Results[WordChange]:
    """A text's commonest words, those that differ most first. A sample stands for a long text."""
    grouping = groups.named(passages, by)
    passages = passages.cut_by(model.codec.tokeniser)
    words = _commonest(model, passages, count)
    every = passages.find(*(form for forms in words.values() for form in forms))
    tokens = passages.sample(every, _RANKED_USES, by_sentence=True)
    least, most = _USES_A_WORD
    samples = {}
    for word, forms in words.items():
        own = passages.sample(passages.among(tokens, forms), most)
        if len(own) >= least:
            samples[word] = own
    tokens = np.unique(np.concatenate([tokens[:0], *samples.values()]))
    contexts = contexts_of(model, passages, tokens, part(on_progress, 0, 0.4))

    def changed(word: str, shuffles: int = _SHUFFLES) -> WordChange | None:
        own = samples[word]
        uses = passages.uses(own)
        read = contexts[tokens.searchsorted(own)]
        reading = points.Reading(passages.queries(own), read, rounded=True)
        rows = evidence.gather(model, word, uses, None, reading).rows
        of_uses = [grouping.of(use.about) for use in uses]
        figure, p_value = change(rows, of_uses, texts_of(uses), shuffles)
        return None if figure is None else WordChange(word, figure, p_value, len(uses))

    with threadpool_limits(1):  # each core has a word, so NumPy's own threads would be in the way
        found = _ranked(on_all_cores(changed, samples, part(on_progress, 0.4, 0.9)))
        # Among so many words, a lone finding needs a smaller p than a thousand shuffles can give.
        close = [one.word for one in found if (one.p_value or 1) <= _CLOSE and not one.stands_out]
        shuffles = _SHUFFLES + round(2 * len(found) / SIGNIFICANT)
        again = on_all_cores(partial(changed, shuffles=shuffles), close, part(on_progress, 0.9, 1))
    return _ranked([*again, *(one for one in found if one.word not in close)])


def _ranked(words: Iterable[WordChange | None]) -> Results[WordChange]:
    """Those that stand out by Benjamini and Hochberg's rule come first, and the untested last."""
    from scipy.stats import false_discovery_control

    found = sorted(filter(None, words), key=lambda one: -one.change)
    tested = {one.word: one.p_value for one in found if one.p_value}
    rates = dict(zip(tested, false_discovery_control(list(tested.values())).tolist(), strict=True))
    found = [replace(one, q_value=rates.get(one.word)) for one in found]
    return Results(sorted(found, key=lambda one: (not one.stands_out, one.p_value is None)))


def _commonest(model: Model, passages: Passages, count: int) -> dict[str, frozenset[str]]:
    """The text's commonest words with their forms, without the function words."""
    vocab = model.vocab
    taken = set(vocab.function_words)
    words: dict[str, frozenset[str]] = {}
    for word, _ in Counter(passages.words).most_common():
        if len(words) < count and word not in taken and word.isalpha() and vocab.knows(word):
            words[word] = search.forms_of(word)
            taken |= words[word]
    return words
