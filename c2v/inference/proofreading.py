"""How well each word of a text fits its place, from one pass over each sentence."""

import math
import re
from collections.abc import Iterator

from c2v.errors import C2VError
from c2v.inference.codec import is_hard_wrapped
from c2v.inference.context2vec import OnProgress, Scorer, known_places
from c2v.results import Fit, Results
from c2v.text import blanks
from c2v.text.tokens import Token, sentence_spans, tokenise
from c2v.vocab import Vocab


def sentences(text: str) -> Iterator[list[Token]]:
    """Of plain text, in which brackets are only brackets."""
    paragraph = r"(?:[^\n]|\n(?![^\S\n]*\n))+" if is_hard_wrapped(text) else r"[^\n]+"
    for match in re.finditer(paragraph, text):
        tokens = tokenise(match[0], match.start())
        for span in sentence_spans([token.word for token in tokens]):
            yield tokens[span.start : span.stop]


def fits(scorer: Scorer, vocab: Vocab, text: str, on_progress: OnProgress | None) -> Results[Fit]:
    blanks.check_text(text)
    found = list(sentences(text))
    if not found:
        raise C2VError("The text is empty. Give a sentence or a page to proofread.")
    blanks.check_sentence(max(map(len, found)))
    encoded = [vocab.encode(token.word for token in tokens) for tokens in found]
    slots = list(map(known_places, encoded))
    total = int(vocab.counts.sum())
    results: Results[Fit] = Results()
    for tokens, ids, places, logs in zip(
        found, encoded, slots, scorer.fits(encoded, slots, on_progress), strict=True
    ):
        log_at = dict(zip(places, logs.tolist(), strict=True))
        for place, (_, start, end) in enumerate(tokens):
            if place not in log_at:
                results.append(Fit(text[start:end], start, end, False, None, None))
                continue
            # Against the word's frequency, or every rare word would look like a mistake.
            misfit = math.log(vocab.counts[ids[place]] / total) - log_at[place]
            results.append(Fit(text[start:end], start, end, True, math.exp(log_at[place]), misfit))
    return results


def with_slot(text: str, start: int, end: int) -> str:
    """The sentence around a word of plain text, with that word as its slot."""
    tokens = next(tokens for tokens in sentences(text) if tokens[-1].end >= end)
    before, after = text[tokens[0].start : start], text[end : tokens[-1].end]
    return f"{blanks.escape(before)}[]{blanks.escape(after)}"
