"""How a word's use differs between groups of texts: its senses' shares, and one figure."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from c2v.api import Model
from c2v.backend.batching import on_all_cores
from c2v.explore import clustering, evidence, groups, points, search
from c2v.explore.cards import Senses
from c2v.explore.index import Vectors, contexts_of
from c2v.explore.passages import Passages
from c2v.progress import OnProgress, part
from c2v.results import Results

MOST_USES = 5_000  # of one word that are counted
_SHUFFLES = 999
SIGNIFICANT = 0.05
_RANKED_USES = 70_000  # of all the ranked words together
_USES_A_WORD = (20, 80)  # the least for it to be ranked, and the most that are read


@dataclass(frozen=True)
class Share:
    sense: str
    group: str
    count: int
    total: int  # uses in the group
    share: float
    low: float  # the ends of its 95% Wilson interval
    high: float


@dataclass(frozen=True)
class Comparison:
    shares: Results[Share]
    change: float | None  # None unless two groups have the word
    p_value: float | None  # how often shuffled groups give as much

    def verdict(self) -> str:
        """The figure and its test, in words."""
        if self.change is None or self.p_value is None:
            return "Too few groups have uses of this word to compare them."
        figures = f"change {self.change:.3f}, p = {self.p_value:.3f}"
        if self.p_value > SIGNIFICANT:
            return f"Its use differs no more than between shuffled groups ({figures})."
        return f"Its uses are {self.change:.1%} less alike across groups than within ({figures})."


@dataclass(frozen=True)
class WordChange:
    word: str
    change: float
    p_value: float
    uses: int  # that were read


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
    of_uses = [grouping.of(use.about) if grouping else "all" for use in uses.uses]
    members = {card.name: card.members for card in senses.cards}
    found = shares(members, of_uses, grouping.names if grouping else ["all"])
    return Comparison(found, *change(senses.rows, of_uses))


def shares(
    members: Mapping[str, Sequence[int]], of_uses: Sequence[str | None], names: Sequence[str]
) -> Results[Share]:
    """Each sense's share in each of the named groups that has uses."""
    from scipy.stats import binomtest

    totals = Counter(of_uses)
    found: Results[Share] = Results()
    for sense, rows in members.items():
        counts = Counter(of_uses[row] for row in rows)
        for group in filter(totals.__contains__, names):
            count, total = counts[group], totals[group]
            interval = binomtest(count, total).proportion_ci(method="wilson")
            found.append(Share(sense, group, count, total, count / total, *map(float, interval)))
    return found


def change(rows: Vectors, of_uses: Sequence[str | None]) -> tuple[float | None, float | None]:
    """1 minus the uses' mean cosine across groups over that within them, and its p-value.

    It is near 0 for a word that is used alike in all groups, however varied or rare it is.
    """
    known = np.flatnonzero([group is not None for group in of_uses])
    known = known[clustering.sample_of(len(known))]
    labels = np.unique(np.array(of_uses, str)[known], return_inverse=True)[1]
    sizes = np.bincount(labels)
    if len(sizes) < 2 or sizes.max() < 2:
        return None, None
    deals = np.tile(labels, (1 + _SHUFFLES, 1))  # the first is the true one
    deals[1:] = np.random.default_rng(0).permuted(deals[1:], axis=1)
    vectors = rows[known]
    cosines = vectors @ vectors.T
    np.fill_diagonal(cosines, 0)
    inside = np.zeros(len(deals))
    for group in range(len(sizes)):
        members = (deals == group).astype(np.float32)
        inside += np.vecdot(members @ cosines, members)
    within = inside / (sizes * (sizes - 1)).sum()
    across = (float(cosines.sum()) - inside) / (len(labels) ** 2 - np.square(sizes).sum())
    figures = (1 - across / within.clip(min=1e-6)).round(4)
    return float(figures[0]), float((figures >= figures[0]).mean())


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

    def changed(word: str) -> WordChange | None:
        own = samples[word]
        uses = passages.uses(own)
        read = contexts[tokens.searchsorted(own)]
        reading = points.Reading(passages.queries(own), read, rounded=True)
        rows = evidence.gather(model, word, uses, None, reading).rows
        figure, p_value = change(rows, [grouping.of(use.about) for use in uses])
        if figure is None or p_value is None:
            return None
        return WordChange(word, figure, p_value, len(uses))

    with threadpool_limits(1):  # each core has a word, so NumPy's own threads would be in the way
        found = filter(None, on_all_cores(changed, samples, part(on_progress, 0.4, 1)))
    return Results(sorted(found, key=lambda one: (one.p_value > SIGNIFICANT, -one.change)))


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
