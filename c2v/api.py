"""`Model`: a model that takes text and gives records. It wraps an engine, which takes tokens.

Nothing here changes a weight, so threads can share a model.
"""

import functools
import numbers
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from c2v import checkpoint, proofreading
from c2v.backend.arrays import best
from c2v.checkpoint import Checkpoint
from c2v.errors import MAX_CANDIDATES, C2VError, quoted
from c2v.inference import candidates as ranking
from c2v.inference import substitutes
from c2v.inference.baseline import AverageEncoder, BaselineEngine, BaselineTables
from c2v.inference.candidates import SlotScores
from c2v.inference.codec import TextCodec
from c2v.inference.context2vec import Context2VecEngine
from c2v.inference.cosine import by_cosine
from c2v.inference.encoder import Encoder
from c2v.inference.engine import Engine, Phrase
from c2v.inference.filling import Filler
from c2v.inference.reranking import Reranker, Weights
from c2v.progress import OnProgress
from c2v.readers.choices import in_gap
from c2v.results import (
    Candidate,
    Correction,
    Difference,
    Filling,
    Fit,
    Influence,
    Neighbour,
    Results,
    Row,
)
from c2v.settings import Method
from c2v.store import names
from c2v.text import markup, neighbours
from c2v.text.blanks import Text
from c2v.text.english import Entry, everyday
from c2v.text.sentence import Slot

if TYPE_CHECKING:
    from c2v.inference.padded import PaddedNetwork

HUGGING_FACE = "hf:"
NO_WORD = "(none)"  # a candidate for a list that cannot hold an empty one
_MAX_JOINT_FILLINGS = 500
_LEAST_DIFFERENCE = 1e-9  # less is rounding


def load(name_or_folder: str | os.PathLike[str] | None = None) -> "Model":
    """The bundled model, or the one with this name, or the one in this folder.

    "hf:" before a Hugging Face name or a folder gives a masked language model, such as BERT.
    """
    if isinstance(name_or_folder, str) and name_or_folder.startswith(HUGGING_FACE):
        from c2v.inference import masked, pretrained  # not above, since they load PyTorch

        source = pretrained.located(name_or_folder.removeprefix(HUGGING_FACE))
        return Model(os.path.basename(source), masked.MaskedEngine(source))
    name, folder = names.find(name_or_folder)
    saved = checkpoint.load(folder)
    return Model(name, Context2VecEngine(saved), saved)


class Model:
    """A trained context2vec, its `baseline`, or a masked language model. `c2v.load` gives one.

    What a model cannot do, it refuses in a sentence. `engine`, `codec` and the properties are open
    to the rest of c2v, and may change in a release.
    """

    def __init__(self, name: str, engine: Engine, saved: Checkpoint | None = None) -> None:
        self.name = name
        self.methods = tuple(method.value for method in engine.methods)
        self.size = engine.size  # its number of weights
        self.fingerprint = engine.fingerprint
        self.vocab = engine.vocab
        self.engine = engine
        self.codec = TextCodec(engine.vocab)
        self._saved = saved
        self.has_baseline = saved is not None
        self.has_lstms = self.has_baseline and engine.calibrated
        self.reranks = self.has_lstms and self.checkpoint.ranking is not None

    def __repr__(self) -> str:
        return f"<c2v.Model {self.name!r}: {len(self.vocab.ids):,} words>"

    def __contains__(self, word: str) -> bool:
        """Whether the model knows a word, or every word of a phrase."""
        words = self.codec.words(word)
        return bool(words) and all(map(self.vocab.knows, words))

    @property
    def encoder(self) -> Encoder:
        """What gives its vectors."""
        if self.engine.encoder is None:
            raise C2VError(f"{self.name} has no vectors. Choose a context2vec model.")
        return self.engine.encoder

    @property
    def checkpoint(self) -> Checkpoint:
        """The files of the context2vec that it is, or is the baseline of."""
        if self._saved is None:
            raise self._only_context2vec()
        return self._saved

    @property
    def network(self) -> Context2VecEngine:
        """The engine, for work that needs the LSTMs themselves."""
        if not isinstance(self.engine, Context2VecEngine):
            raise self._only_context2vec()
        return self.engine

    def engine_for(self, method: str) -> Engine:
        """The engine whose scores are those of a method. One that the model lacks is refused."""
        return by_cosine(self.engine) if self._method(method) == Method.COSINE else self.engine

    def nearest_method(self, method: str) -> str:
        """This method, or if the model lacks it, the simplest that it has."""
        is_lacking = method in tuple(Method) and method not in self.methods
        return self.methods[-1] if is_lacking else method

    def fill(
        self,
        text: str,
        top_k: int = 10,
        method: str = "probability",
        prior: float = 1.0,
        *,
        rerank: bool = True,
        unfiltered: bool = False,
        on_progress: OnProgress | None = None,
    ) -> Results[Filling]:
        """The best fillings of the blanks. A `prior` nearer 0 favours telling words over common.

        Without `rerank`, words are ranked by the slot's own score alone.
        """
        parsed = self.codec.parse_known(text)
        slots = self.with_neighbours(parsed, parsed.blanks())
        joint = len(slots) > 1 or method == Method.SENTENCE
        _check_top_k(top_k, _MAX_JOINT_FILLINGS if joint else None)
        chosen = self._method(self.nearest_method(method))
        if not (isinstance(prior, numbers.Real) and 0 <= prior <= 1):
            raise C2VError(f"prior is {prior!r}. Give a number from 0 (telling) to 1 (common).")
        barred = self._barred(unfiltered)
        if not text[slots[-1].end :].strip():  # a blank at the end wants a word
            barred = barred + self.vocab.punctuation
        is_cosine = chosen == Method.COSINE
        reranker = self._reranker if rerank and not is_cosine else None
        filler = Filler(self.engine, self.codec, chosen, float(prior), reranker, barred)
        fillings = Results(
            Filling(words, self.codec.filled(parsed, words), probability, score)
            for words, score, probability in filler.guesses(slots, top_k, on_progress)
        )
        if not is_cosine and chosen != method:
            fillings.note = f"{self.name} has no {method}, so these are ranked by {chosen}."
        elif not is_cosine and prior != 1 and not self.engine.prior.any():
            fillings.note = f"{self.name} has no word counts, so it cannot favour telling words."
        if len(parsed.sentences) > 1 and not self.engine.calibrated:
            fillings.note = f"{fillings.note} Only a blank's own sentence was read.".strip()
        return _with_hints_noted(fillings, slots)

    def best_words(self, text: str, rerank: bool = True) -> list[str]:
        """For a test: one slot's first answers, in lower case. A refused text has none."""
        try:
            fillings = self.fill(text, everyday.TOP, rerank=rerank, unfiltered=True)
        except C2VError:
            return []
        return [filling.words[0].lower() for filling in fillings]

    def score(
        self,
        text: str,
        candidates: Iterable[str],
        method: str | None = None,
        *,
        on_progress: OnProgress | None = None,
        brief: bool = False,
    ) -> Results[Candidate]:
        """Every candidate for the one slot, best first. If `brief`, it may have only its score."""
        chosen = self._method(method)
        phrases = self._phrases(candidates)
        blank = self._slot(text)  # not closed: a candidate may be the stop
        slot = SlotScores(self.engine, blank.query, (phrase for _, phrase in phrases))
        if chosen == Method.SENTENCE:
            return _with_hints_noted(slot.ranked_in_sentence(phrases, on_progress, brief), [blank])
        by = slot.cosines if chosen == Method.COSINE else np.exp(slot.scores)
        return _with_hints_noted(slot.ranked(phrases, by), [blank])

    def substitutes(
        self,
        text: str,
        candidates: Iterable[str] | None = None,
        top_k: int = 10,
        *,
        thesaurus: bool = True,
        unfiltered: bool = False,
    ) -> Results[Candidate]:
        """Words that could replace the bracketed one: all the candidates, or else the `top_k`.

        Without `thesaurus` the ranking is the model's own, in which opposites come high.
        """
        _check_top_k(top_k, MAX_CANDIDATES)
        slot = self._slot(text)
        replaced = _replaced(slot)
        phrases = self._phrases(() if candidates is None else candidates)
        fits = SlotScores(self.engine, self.codec.closed(slot), (phrase for _, phrase in phrases))
        entry = substitutes.looked_up(self.engine, fits.scores, replaced, thesaurus)
        if candidates is None:
            ranked = self._replacements(fits, replaced, entry, top_k, unfiltered)
        else:
            scores = substitutes.scores(self.engine, fits.scores, replaced, entry, fits.longer)
            ranked = fits.ranked(phrases, scores)
        named = quoted(self.codec.joined(replaced))
        if not all(map(self.vocab.knows, replaced)):
            ranked.note = f"The model does not know {named}, so these may not keep its meaning."
        elif thesaurus and self.vocab.is_english and not entry.near:
            ranked.note = f"The thesaurus lacks synonyms of {named}, so its meaning may be lost."
        elif candidates is None and ranked and ranked[0].probability:
            own = fits.ranked([(named, replaced)], fits.scores)[0].probability or 0
            if ranked[0].probability < substitutes.POOR_FIT * own:
                ranked.note = f"Even the first fits far worse than {named}, so none may do."
        return ranked

    def opposites(
        self, text: str, top_k: int = 5, *, unfiltered: bool = False
    ) -> Results[Candidate]:
        """The thesaurus's opposites of the bracketed word, the one that fits best first."""
        _check_top_k(top_k)
        slot = self._slot(text)
        fits = SlotScores(self.engine, self.codec.closed(slot))
        near, opposite = substitutes.looked_up(self.engine, fits.scores, _replaced(slot))
        # Among the near words too, so that an opposite of some other sense is left behind.
        both = self._replacements(fits, slot.words, Entry(near | opposite, {}), 100, unfiltered)
        return Results([candidate for candidate in both if candidate.word in opposite][:top_k])

    def embed(
        self, texts: str | Iterable[str], *, on_progress: OnProgress | None = None
    ) -> NDArray[np.float32]:
        """The context vector of the one slot in each text, a row for each."""
        queries = list(map(self.codec.as_it_stands, [texts] if isinstance(texts, str) else texts))
        return self.encoder.contexts(queries, on_progress)

    def word_vectors(self, words: str | Iterable[str]) -> NDArray[np.float32]:
        """The vector of each word, a row for each. An unknown word is refused."""
        known = list(map(self.codec.word, [words] if isinstance(words, str) else words))
        return self.encoder.word_vectors(known)

    def similar(
        self, word: str, top_k: int = 10, *, unfiltered: bool = False
    ) -> Results[Neighbour]:
        """The nearest other words in the target table."""
        _check_top_k(top_k)
        own = [self.codec.word(word)]
        cosines = self.encoder.targets.cosines(self.encoder.meaning(own))[0]
        cosines[self.vocab.encode(own)] = -np.inf
        nearest = best(cosines, top_k, self._barred(unfiltered))
        return Results(Neighbour(self.vocab.words[i], float(cosines[i])) for i in nearest)

    def proofread(self, text: str, *, on_progress: OnProgress | None = None) -> Results[Fit]:
        """How well each token of a plain text fits its sentence, in the text's order."""
        return proofreading.fits(self.network, self.codec, text, on_progress)

    def corrections(
        self, text: str, *, on_progress: OnProgress | None = None
    ) -> Results[Correction]:
        """The words of a plain text that look wrong, in its order, and what to write instead."""
        review = proofreading.review(self.network, self.codec, text, on_progress)
        return Results(review.flags)

    def explain(self, text: str, word: str, method: str = "probability") -> Results[Influence]:
        """How much a word's score in the one slot owes to each other word that is read."""
        asked = self._slot(text)
        answer = self.codec.word(word)
        tokens = asked.sentence.tokens
        words, slot = self.codec.closed(asked)
        filled = [*words[:slot], answer, *words[slot + 1 :]]
        places = enumerate(tokens)
        others = [
            p for p, one in places if p != slot and not isinstance(one.word, neighbours.Joint)
        ]
        sentences = [filled, *([*filled[:p], *filled[p + 1 :]] for p in others)]
        slots = [[slot], *([slot - (p < slot)] for p in others)]
        whole, *rest = np.concatenate(self.engine_for(method).fits(sentences, slots)).tolist()
        influences: Results[Influence] = Results()
        for place, score in zip(others, rest, strict=True):
            _, start, end = tokens[place]
            influences.append(Influence(text[start:end], start, end, whole - score))
        return influences

    def compare(
        self, first: str, second: str, top_k: int = 10, *, unfiltered: bool = False
    ) -> Results[Difference]:
        """The `top_k` words that most prefer the first slot, then those that prefer the second."""
        _check_top_k(top_k)
        engine = self.engine_for(Method.PROBABILITY.value)
        queries = [self.codec.closed(self._slot(text)) for text in (first, second)]
        logs = np.nan_to_num(engine.slot_scores(queries))  # so that no −∞ meets another
        one, other = np.exp(logs)
        # Each word's part in the divergence, signed: it must be likely in one, and not in both.
        lean = (one - other) * np.abs(logs[0] - logs[1])
        lean[self._barred(unfiltered)] = 0
        for_first = best(np.where(lean > _LEAST_DIFFERENCE, lean, -np.inf), top_k)
        for_second = best(np.where(-lean > _LEAST_DIFFERENCE, -lean, -np.inf), top_k)
        return Results(
            Difference(self.vocab.words[i], float(one[i]), float(other[i]))
            for i in for_first + for_second[::-1]
        )

    def baseline(self, window: int | None = None, weighted: bool = True) -> "Model":
        """The mean word2vec vector within `window` of the slot, or in the sentence: AWE.

        `weighted` gives rare words more weight. It scores by cosine alone.
        """
        if window is not None and not (isinstance(window, numbers.Integral) and window > 0):
            raise C2VError(f"window is {window!r}. Give a whole number above 0, or None.")
        tables = self._baseline_tables
        # The checksum does not cover CBOW's tables, so a sum of them tells those apart.
        origin = f"{self.checkpoint.checksum} {float(tables.targets.table.scales.sum())}"
        size = sum(one.table.rows.size for one in tables)
        encoder = AverageEncoder(self.vocab, tables, window, weighted)
        engine = BaselineEngine(self.vocab, f"{origin} {window} {weighted}", size, encoder)
        return Model(names.AVERAGE, engine, self.checkpoint)

    def torch(self) -> "PaddedNetwork":
        """A plain PyTorch module with its own copy of the weights, to study or to train."""
        from c2v.inference.padded import PaddedNetwork

        return PaddedNetwork(self.network.saved.network(), self.codec, self.engine.prior)

    def with_neighbours(self, text: Text, slots: list[Slot]) -> list[Slot]:
        """The slots, each among the sentences around it. The baseline reads a sentence alone."""
        if not self.engine.calibrated:
            return slots
        return neighbours.in_runs(slots, text.sentences, self.vocab.reads_typed)

    def word_average(self) -> AverageEncoder:
        """The baseline's encoder over whole sentences, which knows their topics."""
        return AverageEncoder(self.vocab, self._baseline_tables)

    @functools.cached_property
    def _baseline_tables(self) -> BaselineTables:
        return BaselineTables.load(self.checkpoint, stand_in=self.encoder.targets)

    @functools.cached_property
    def _reranker(self) -> Reranker | None:
        if not self.reranks:
            return None
        return Reranker(self.network, self.word_average(), Weights.parse(self.checkpoint.ranking))

    def _slot(self, text: str) -> Slot:
        parsed = self.codec.parse_known(text)
        return self.with_neighbours(parsed, [parsed.only_slot()])[0]

    def _replacements(
        self, fits: SlotScores, replaced: Phrase, entry: Entry, top_k: int, unfiltered: bool
    ) -> Results[Candidate]:
        scores = substitutes.scores(self.engine, fits.scores, replaced, entry)
        self.engine.mask(scores, fits.query.words)
        barred = self._barred(unfiltered)
        words = substitutes.offers(self.engine, scores, replaced, entry, top_k, barred)
        return fits.ranked([(word, (word,)) for word in words], scores)

    def _barred(self, unfiltered: bool) -> list[int]:
        return [] if unfiltered else self.vocab.offensive

    def _method(self, method: str | None) -> Method:
        if method is not None and method not in self.methods:
            listing = ", ".join(self.methods)
            raise C2VError(f"{self.name} has no method {str(method)!r}. Choose from: {listing}.")
        return Method(method or self.methods[0])

    def _only_context2vec(self) -> C2VError:
        return C2VError(
            f"{self.name} cannot do this, which needs context2vec's own network or word counts. "
            f"Choose a context2vec model, such as {names.BUNDLED}."
        )

    def _phrases(self, candidates: Iterable[str]) -> list[tuple[str, Phrase]]:
        typed = ranking.listed(candidates)
        return list(zip(typed, map(self.codec.words, in_gap(typed)), strict=True))


def _with_hints_noted(results: Results[Row], slots: list[Slot]) -> Results[Row]:
    hints = "".join(markup.hint(slot.sentence.text, slot.start, slot.end) for slot in slots)
    if hints:
        advice = "put \\ in front of it to have it read as text"
        results.note = f"{quoted(hints)} was taken as a hint; {advice}. {results.note}".strip()
    return results


def _replaced(slot: Slot) -> Phrase:
    if slot.words:
        return slot.words
    raise C2VError('Put the word to replace in the brackets, as in "a [bright] child".')


def _check_top_k(top_k: int, limit: int | None = None) -> None:
    if not isinstance(top_k, numbers.Integral) or top_k < 1 or (limit and top_k > limit):
        bounds = f"from 1 to {limit:,}" if limit else "above 0"
        raise C2VError(f"top_k is {top_k!r}. Give a whole number {bounds}.")
