"""`Model`: all that the app, the commands and the evaluations ask of a trained model.

Nothing here changes a weight or keeps a result, so threads can share a model.
"""

import functools
import numbers
import os
from collections.abc import Iterable, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from c2v import checkpoint
from c2v.checkpoint import Checkpoint
from c2v.errors import MAX_CANDIDATES, C2VError, quoted
from c2v.inference import encoders, proofreading, search
from c2v.inference.candidates import Slot, listed
from c2v.inference.context2vec import OnProgress, Scorer
from c2v.inference.word_table import WordSpace, best, unit
from c2v.results import Candidate, Difference, Filling, Fit, Influence, Neighbour, Results
from c2v.store import names
from c2v.text import blanks, forms
from c2v.text.tokens import is_word, words_of
from c2v.vocab import FIRST_WORD, UNKNOWN

METHODS = ("sentence", "probability", "cosine")  # the most accurate first
_MAX_JOINT_FILLINGS = 500
_CONTEXTS_AT_ONCE = 2048
# A substitute scores c·t, plus these times its cosine to the replaced word and its prior.
_LIKENESS, _SUBSTITUTE_PRIOR = 16.0, 0.3


def load(name_or_folder: str | os.PathLike[str] | None = None) -> "Model":
    """The bundled model, or the one with this name, or the one in this folder."""
    name, folder = names.find(name_or_folder)
    saved = checkpoint.load(folder)
    prior = torch.from_numpy(saved.vocab.prior(saved.settings.alpha, saved.settings.subsample))
    prior[:FIRST_WORD] = 0
    space = WordSpace(saved.target, saved.net.target.weight.detach())
    return Model(name, saved, Scorer(encoders.context2vec(saved.net), space, prior))


class Model:
    """A trained context2vec, from `c2v.load` or `c2v.train`, or its `baseline`."""

    def __init__(
        self, name: str, saved: Checkpoint, scorer: Scorer, methods: Sequence[str] = METHODS
    ) -> None:
        self.name, self.methods = name, tuple(methods)
        self._saved, self._scorer, self._vocab = saved, scorer, saved.vocab

    def __repr__(self) -> str:
        return f"<c2v.Model {self.name!r}: {len(self._vocab.ids):,} words>"

    def __contains__(self, word: str) -> bool:
        """Whether the model knows a word, or every word of a phrase."""
        ids = self._vocab.encode(words_of(word))
        return bool(ids) and UNKNOWN not in ids

    def fill(
        self, text: str, top_k: int = 10, method: str = "probability", prior: float = 1.0
    ) -> Results[Filling]:
        """The best fillings of the blanks. A `prior` nearer 0 favours telling words over common."""
        parsed = blanks.parse(text)
        slots = parsed.blanks()
        joint = len(slots) > 1 or method == "sentence"
        _check_top_k(top_k, _MAX_JOINT_FILLINGS if joint else None)
        method = self._method("cosine" if self._is_baseline and method in METHODS else method)
        if not (isinstance(prior, numbers.Real) and 0 <= prior <= 1):
            raise C2VError(f"prior is {prior!r}. Give a number from 0 (telling) to 1 (common).")
        parts = []
        for sentence in dict.fromkeys(slot.sentence for slot in slots):
            words, places = parsed.read(sentence, slots)
            ids = self._vocab.encode(words)
            # An average lies nearest to the words that went into it, which answer nothing.
            barred = set(ids) if self._is_baseline else set()
            count = max(top_k, search.BEAM if joint else 0) + len(barred)
            guesses = search.guesses(self._scorer, ids, places, count, method, float(prior))
            parts.append([guess for guess in guesses if barred.isdisjoint(guess.words)] or guesses)
        fillings: Results[Filling] = Results()
        for guess in search.combined(parts, top_k):
            chosen = tuple(self._vocab.words[word] for word in guess.words)
            probability = None if self._is_baseline else guess.probability
            fillings.append(Filling(chosen, parsed.filled(chosen), probability, guess.score))
        return fillings

    def score(
        self,
        text: str,
        candidates: Iterable[str],
        method: str | None = None,
        *,
        on_progress: OnProgress | None = None,
    ) -> Results[Candidate]:
        """Every candidate for the one slot, best first. The default method is the most accurate."""
        method, typed = self._method(method), listed(candidates)
        slot = Slot(self._scorer, self._vocab, *self._read(text))
        return slot.rank(
            typed,
            slot.cosines if method == "cosine" else slot.logs.exp(),
            whole_sentence=method == "sentence",
            probabilities=not self._is_baseline,
            on_progress=on_progress,
        )

    def substitutes(
        self, text: str, candidates: Iterable[str] | None = None, top_k: int = 10
    ) -> Results[Candidate]:
        """Words that could replace the bracketed one: all the candidates, or else the `top_k`."""
        _check_top_k(top_k, MAX_CANDIDATES)
        replaced = blanks.parse(text).only_slot().words
        if not replaced:
            raise C2VError('Put the word to replace in the brackets, as in "a [bright] child".')
        slot = Slot(self._scorer, self._vocab, *self._read(text))
        scores = self._substitute_scores(slot.context, self._vocab.encode(replaced))[0]
        if candidates is None:
            barred = frozenset().union(*map(forms.family, replaced))
            if self._is_baseline:
                barred |= {self._vocab.words[word] for word in slot.sentence}
            words = (self._vocab.words[word] for word in best(scores, top_k + len(barred) + 50))
            candidates = [word for word in words if is_word(word) and word not in barred][:top_k]
        return slot.rank(listed(candidates), scores, probabilities=not self._is_baseline)

    def embed(
        self, texts: str | Iterable[str], *, on_progress: OnProgress | None = None
    ) -> NDArray[np.float32]:
        """The context vector of the one slot in each text, a row for each."""
        read = [self._read(text) for text in ([texts] if isinstance(texts, str) else texts)]
        return self._contexts(read, on_progress).numpy()

    def similar(self, word: str, top_k: int = 10) -> Results[Neighbour]:
        """The nearest other words in the target table."""
        _check_top_k(top_k)
        index = self._id(word)
        cosines = self._scorer.space.cosines(self._scorer.space.vectors[[index]])[0]
        cosines[index] = -torch.inf
        top = best(cosines, top_k)
        return Results(Neighbour(self._vocab.words[i], float(cosines[i])) for i in top)

    def proofread(self, text: str, *, on_progress: OnProgress | None = None) -> Results[Fit]:
        """How well each token of a plain text fits its sentence, in the text's order."""
        self._method("probability")
        return proofreading.fits(self._scorer, self._vocab, text, on_progress)

    def explain(self, text: str, word: str, method: str = "probability") -> Results[Influence]:
        """How much a word's score in the one slot owes to each other word of the sentence."""
        parsed, answer = blanks.parse(text), self._id(word)
        tokens = parsed.sentences[parsed.only_slot().sentence]
        ids, slot = self._read(text)
        others = [place for place in range(len(ids)) if place != slot]
        without = [(ids[:place] + ids[place + 1 :], slot - (place < slot)) for place in others]
        contexts = self._contexts([(ids, slot), *without])
        by_cosine = self._method(method) == "cosine"
        scores = self._scorer.space.cosines if by_cosine else self._scorer.log_probabilities
        whole, *rest = torch.cat([scores(part)[:, answer] for part in contexts.split(128)]).tolist()
        spans = (tokens[place][1:] for place in others)
        pairs = zip(spans, rest, strict=True)
        return Results(Influence(text[a:b], a, b, whole - score) for (a, b), score in pairs)

    def compare(self, first: str, second: str, top_k: int = 10) -> Results[Difference]:
        """The `top_k` words that most prefer the first slot, then those that prefer the second."""
        _check_top_k(top_k)
        self._method("probability")
        logs = self._scorer.log_probabilities(
            self._contexts([self._read(first), self._read(second)])
        )
        one, other = logs.exp()
        # Each word's part in the divergence, signed: it must be likely in one, and not in both.
        lean = ((one - other) * (logs[0] - logs[1]).abs()).nan_to_num(0)
        ends = [best(side.where(side > 1e-9, -torch.inf), top_k) for side in (lean, -lean)]
        return Results(
            Difference(self._vocab.words[i], float(one[i]), float(other[i]))
            for i in ends[0] + ends[1][::-1]
        )

    def baseline(self, window: int | None = None, weighted: bool = True) -> "Model":
        """AWE: the mean word vector within `window` of the slot, or over the whole sentence.

        `weighted` gives rare words more say. It scores by cosine alone.
        """
        if window is not None and not (isinstance(window, numbers.Integral) and window > 0):
            raise C2VError(f"window is {window!r}. Give a whole number above 0, or None.")
        vectors, targets = self._baseline_spaces
        encoder = encoders.average(vectors, self._vocab, window, weighted)
        options = f"window {window}" if window else "sentence"
        name = f"AWE ({options}, {'weighted' if weighted else 'plain'})"
        return Model(name, self._saved, Scorer(encoder, targets, self._scorer.prior), ["cosine"])

    # What follows serves the rest of the package, and is no part of the public interface.

    @functools.cached_property
    def _baseline_spaces(self) -> tuple[WordSpace, WordSpace]:
        """A run that has not finished has no CBOW vectors yet, and lends its target table."""
        if not (self._saved.folder / checkpoint.BASELINE).exists():
            return self._scorer.space, self._scorer.space
        vectors, targets = checkpoint.load_baseline(self._saved.folder, self._vocab)
        return WordSpace(vectors), WordSpace(targets)

    @functools.cached_property
    def _fingerprint(self) -> str:
        """Equal for two models only if they give the same answers, so caches can be keyed by it."""
        if not self._is_baseline:
            return self._saved.checksum
        return f"{self._saved.checksum} {self.name} {float(self._scorer.space.norms.sum())}"

    @property
    def _is_baseline(self) -> bool:
        return self.methods == ("cosine",)

    def _method(self, method: str | None) -> str:
        if method is not None and method not in self.methods:
            listing = ", ".join(self.methods)
            raise C2VError(f"{self.name} has no method {method!r}. Choose from: {listing}.")
        return method or self.methods[0]

    def _id(self, word: str) -> int:
        blanks.check_text(word)
        words = words_of(word)
        if len(words) != 1:
            raise C2VError(f'{quoted(word)} is {len(words)} tokens. Give one word, such as "bank".')
        if words[0] not in self._vocab.ids:
            near = ", ".join(forms.near_spellings(words[0], self._vocab.ids)) or "a commoner word"
            raise C2VError(f"The model does not know {quoted(word)}. Try {near}.")
        return self._vocab.ids[words[0]]

    def _read(self, text: str) -> tuple[list[int], int]:
        """The sentence that holds a text's one slot, and the slot's place in it."""
        parsed = blanks.parse(text)
        slot = parsed.only_slot()
        words, places = parsed.read(slot.sentence, [slot])
        return self._vocab.encode(words), places[0]

    def _contexts(
        self, slots: Sequence[tuple[Sequence[int], int]], on_progress: OnProgress | None = None
    ) -> Tensor:
        contexts = torch.empty(len(slots), self._scorer.space.vectors.shape[1])
        for first in range(0, len(slots), _CONTEXTS_AT_ONCE):
            sentences, places = zip(*slots[first : first + _CONTEXTS_AT_ONCE], strict=True)
            last = first + len(places)
            contexts[first:last] = self._scorer.encode(sentences, [[place] for place in places])
            if on_progress:
                on_progress(last / len(slots))
        return contexts

    def _substitute_scores(self, contexts: Tensor, replaced: list[int]) -> Tensor:
        """(contexts, words). An unknown word has no meaning to keep, so the context decides."""
        space = self._scorer.space
        meaning = space.units([word for word in replaced if word != UNKNOWN]).sum(0, keepdim=True)
        likeness = space.cosines(unit(meaning))
        if self._is_baseline:
            return space.cosines(contexts) + likeness
        fit = space.products(contexts) + _SUBSTITUTE_PRIOR * self._scorer.prior
        return fit + _LIKENESS * likeness


def _check_top_k(top_k: int, limit: int | None = None) -> None:
    if not isinstance(top_k, numbers.Integral) or top_k < 1 or (limit and top_k > limit):
        bounds = f"from 1 to {limit:,}" if limit else "above 0"
        raise C2VError(f"top_k is {top_k!r}. Give a whole number {bounds}.")
