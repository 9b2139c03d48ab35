"""`Model`: a trained model that takes text and gives records. It wraps an engine on word ids.

Nothing here changes a weight or keeps a result, so threads can share a model.
"""

import functools
import numbers
import os
from collections.abc import Iterable

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from c2v import checkpoint
from c2v.checkpoint import Checkpoint
from c2v.errors import MAX_CANDIDATES, C2VError
from c2v.inference import candidates as ranking
from c2v.inference import proofreading, sentence_scores
from c2v.inference.baseline import BaselineEngine, BaselineTables
from c2v.inference.codec import TextCodec
from c2v.inference.context2vec import Context2VecEngine
from c2v.inference.engine import Engine, Query
from c2v.inference.filling import Filler, Gapped
from c2v.inference.reranking import Reranker, Weights
from c2v.inference.word_table import best
from c2v.progress import OnProgress
from c2v.results import Candidate, Difference, Filling, Fit, Influence, Neighbour, Results
from c2v.settings import Method
from c2v.store import names
from c2v.text import forms
from c2v.text.blanks import Text
from c2v.text.tokeniser import is_word

_MAX_JOINT_FILLINGS = 500
_SPARE_SUBSTITUTES = 50  # looked at in case punctuation is among the best
_CONTEXTS_SCORED_AT_ONCE = 128
_LEAST_DIFFERENCE = 1e-9  # less is rounding


def load(name_or_folder: str | os.PathLike[str] | None = None) -> "Model":
    """The bundled model, or the one with this name, or the one in this folder."""
    name, folder = names.find(name_or_folder)
    saved = checkpoint.load(folder)
    return Model(name, saved, Context2VecEngine(saved))


class Model:
    """A trained context2vec, from `c2v.load` or `c2v.train`, or its `baseline`.

    `checkpoint`, `engine` and `codec` are open to the rest of c2v, and may change in a release.
    """

    def __init__(self, name: str, saved: Checkpoint, engine: Engine) -> None:
        self.name = name
        self.methods = tuple(method.value for method in engine.methods)
        self.checkpoint = saved
        self.engine = engine
        self.codec = TextCodec(saved.vocab)
        # Whether `fill` has weights to re-rank its answers by.
        self.reranks = saved.ranking is not None and Method.PROBABILITY in engine.methods

    def __repr__(self) -> str:
        return f"<c2v.Model {self.name!r}: {len(self.engine.vocab.ids):,} words>"

    def __contains__(self, word: str) -> bool:
        """Whether the model knows a word, or every word of a phrase."""
        return ranking.is_known(tuple(self.codec.ids(word)))

    def fill(
        self,
        text: str,
        top_k: int = 10,
        method: str = "probability",
        prior: float = 1.0,
        *,
        rerank: bool = True,
        on_progress: OnProgress | None = None,
    ) -> Results[Filling]:
        """The best fillings of the blanks. A `prior` nearer 0 favours telling words over common.

        Without `rerank`, words are ranked by the slot's own score alone, as in the paper.
        """
        parsed = self._parse(text)
        slots = parsed.blanks()
        joint = len(slots) > 1 or method == Method.SENTENCE
        _check_top_k(top_k, _MAX_JOINT_FILLINGS if joint else None)
        # The baseline has one method, and uses it in place of any that it lacks.
        lacking = method in tuple(Method) and method not in self.methods
        chosen = self._method(None if lacking else method)
        if not (isinstance(prior, numbers.Real) and 0 <= prior <= 1):
            raise C2VError(f"prior is {prior!r}. Give a number from 0 (telling) to 1 (common).")
        reranker = self._reranker if rerank and chosen != Method.COSINE else None
        sentences = []
        for sentence in dict.fromkeys(slot.sentence for slot in slots):
            words, places = parsed.read(sentence, slots)
            sentences.append(Gapped(self.engine.vocab.encode(words), places))
        filler = Filler(self.engine, chosen, float(prior), reranker)
        fillings: Results[Filling] = Results()
        for ids, score, probability in filler.guesses(sentences, top_k, on_progress):
            answer = tuple(self.engine.vocab.words[word] for word in ids)
            fillings.append(Filling(answer, self.codec.filled(parsed, answer), probability, score))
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
        chosen = self._method(method)
        phrases = self._phrases(candidates)
        query = self._query(text)
        if chosen == Method.COSINE:
            context = self.engine.context(query)
            cosines = self.engine.targets.cosines(context)[0]
            return ranking.ranked(self.engine, context, phrases, cosines)
        network = self._network()
        reading = network.read(query)
        logs = network.log_probabilities(reading.context)[0]
        scores = None
        if chosen == Method.SENTENCE:
            known = dict.fromkeys(ids for _, ids in phrases if ranking.is_known(ids))
            short = [ids for ids in known if len(ids) <= ranking.MAX_PHRASE_TOKENS]
            scores = sentence_scores.score(network, reading, logs, short, on_progress)
        return ranking.ranked(network, reading.context, phrases, logs.exp(), scores)

    def substitutes(
        self, text: str, candidates: Iterable[str] | None = None, top_k: int = 10
    ) -> Results[Candidate]:
        """Words that could replace the bracketed one: all the candidates, or else the `top_k`."""
        _check_top_k(top_k, MAX_CANDIDATES)
        parsed = self._parse(text)
        replaced = parsed.only_slot().words
        if not replaced:
            raise C2VError('Put the word to replace in the brackets, as in "a [bright] child".')
        vocab = self.engine.vocab
        query = self.codec.query_of(parsed)
        context = self.engine.context(query)
        scores = self.engine.substitute_scores(context, vocab.encode(replaced))[0]
        if candidates is None:
            barred = {form for word in replaced for form in forms.family(word)}
            barred |= {vocab.words[word] for word in self.engine.barred(query.sentence)}
            top = best(scores, top_k + len(barred) + _SPARE_SUBSTITUTES)
            words = (vocab.words[word] for word in top)
            candidates = [word for word in words if is_word(word) and word not in barred][:top_k]
        return ranking.ranked(self.engine, context, self._phrases(candidates), scores)

    def embed(
        self, texts: str | Iterable[str], *, on_progress: OnProgress | None = None
    ) -> NDArray[np.float32]:
        """The context vector of the one slot in each text, a row for each."""
        queries = list(map(self.codec.query, [texts] if isinstance(texts, str) else texts))
        return self.engine.contexts(queries, on_progress).numpy()

    def similar(self, word: str, top_k: int = 10) -> Results[Neighbour]:
        """The nearest other words in the target table."""
        _check_top_k(top_k)
        index = self.codec.word_id(word)
        cosines = self.engine.likeness([index])[0]
        cosines[index] = -torch.inf
        words = self.engine.vocab.words
        return Results(Neighbour(words[i], float(cosines[i])) for i in best(cosines, top_k))

    def proofread(self, text: str, *, on_progress: OnProgress | None = None) -> Results[Fit]:
        """How well each token of a plain text fits its sentence, in the text's order."""
        return proofreading.fits(self._network(), self.codec, text, on_progress)

    def explain(self, text: str, word: str, method: str = "probability") -> Results[Influence]:
        """How much a word's score in the one slot owes to each other word of the sentence."""
        parsed = self._parse(text)
        answer = self.codec.word_id(word)
        tokens = parsed.sentences[parsed.only_slot().sentence]
        ids, slot = self.codec.query_of(parsed)
        others = [place for place in range(len(ids)) if place != slot]
        without = [Query([*ids[:p], *ids[p + 1 :]], slot - (p < slot)) for p in others]
        contexts = self.engine.contexts([Query(ids, slot), *without])
        whole, *rest = self._scores_of(answer, contexts, self._method(method)).tolist()
        influences: Results[Influence] = Results()
        for place, score in zip(others, rest, strict=True):
            _, start, end = tokens[place]
            influences.append(Influence(text[start:end], start, end, whole - score))
        return influences

    def compare(self, first: str, second: str, top_k: int = 10) -> Results[Difference]:
        """The `top_k` words that most prefer the first slot, then those that prefer the second."""
        _check_top_k(top_k)
        network = self._network()
        contexts = network.contexts([self._query(first), self._query(second)])
        logs = network.log_probabilities(contexts)
        one, other = logs.exp()
        # Each word's part in the divergence, signed: it must be likely in one, and not in both.
        lean = ((one - other) * (logs[0] - logs[1]).abs()).nan_to_num(0)
        for_first = best(lean.where(lean > _LEAST_DIFFERENCE, -torch.inf), top_k)
        for_second = best((-lean).where(-lean > _LEAST_DIFFERENCE, -torch.inf), top_k)
        return Results(
            Difference(network.vocab.words[i], float(one[i]), float(other[i]))
            for i in for_first + for_second[::-1]
        )

    def baseline(self, window: int | None = None, weighted: bool = True) -> "Model":
        """AWE: the mean word vector within `window` of the slot, or over the whole sentence.

        `weighted` gives rare words more say. It scores by cosine alone.
        """
        if window is not None and not (isinstance(window, numbers.Integral) and window > 0):
            raise C2VError(f"window is {window!r}. Give a whole number above 0, or None.")
        engine = BaselineEngine(self.checkpoint, self._baseline_tables, window, weighted)
        reach = f"window {window}" if window else "sentence"
        name = f"AWE ({reach}, {'weighted' if weighted else 'plain'})"
        return Model(name, self.checkpoint, engine)

    @functools.cached_property
    def _baseline_tables(self) -> BaselineTables:
        return BaselineTables.load(self.checkpoint, stand_in=self.engine.targets)

    @functools.cached_property
    def _reranker(self) -> Reranker | None:
        if not self.reranks:
            return None
        weights = Weights.parse(self.checkpoint.ranking)
        topics = BaselineEngine(self.checkpoint, self._baseline_tables, window=None, weighted=True)
        return Reranker(self._network(), topics, weights)

    def _parse(self, text: str) -> Text:
        """A typed text, unless the model knows too few of its words to answer."""
        parsed = self.codec.parse(text)
        self.codec.check_known(parsed)
        return parsed

    def _query(self, text: str) -> Query:
        return self.codec.query_of(self._parse(text))

    def _method(self, method: str | None) -> Method:
        if method is not None and method not in self.methods:
            raise self._no_method(method)
        return Method(method or self.methods[0])

    def _network(self) -> Context2VecEngine:
        """The engine, for the work that needs probabilities. The baseline is refused."""
        if not isinstance(self.engine, Context2VecEngine):
            raise self._no_method(Method.PROBABILITY.value)
        return self.engine

    def _no_method(self, method: str) -> C2VError:
        listing = ", ".join(self.methods)
        return C2VError(f"{self.name} has no method {method!r}. Choose from: {listing}.")

    def _phrases(self, candidates: Iterable[str]) -> list[tuple[str, sentence_scores.Phrase]]:
        return [(text, tuple(self.codec.ids(text))) for text in ranking.listed(candidates)]

    def _scores_of(self, word: int, contexts: Tensor, method: Method) -> Tensor:
        """One word's cosine or log-probability in each context."""
        by_cosine = method == Method.COSINE
        scores = self.engine.targets.cosines if by_cosine else self._network().log_probabilities
        parts = contexts.split(_CONTEXTS_SCORED_AT_ONCE)
        return torch.cat([scores(part)[:, word] for part in parts])


def _check_top_k(top_k: int, limit: int | None = None) -> None:
    if not isinstance(top_k, numbers.Integral) or top_k < 1 or (limit and top_k > limit):
        bounds = f"from 1 to {limit:,}" if limit else "above 0"
        raise C2VError(f"top_k is {top_k!r}. Give a whole number {bounds}.")
