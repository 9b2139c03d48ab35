"""How fast the bundled model answers, beside DistilBERT in the same run.

Usage: python -m benchmarks.speed
"""

import subprocess
import sys
import time
from collections.abc import Callable

import transformers

import c2v
from benchmarks import report
from c2v.explore.passages import Passages
from c2v.readers import samples

SENTENCE = "After dinner she poured the [] into a glass and sat down."
PEER = "distilbert/distilbert-base-uncased"


def filling(model: c2v.Model) -> None:
    pipeline = transformers.pipeline("fill-mask", PEER, top_k=10)
    masked = SENTENCE.replace("[]", "[MASK]")
    reranked, plain, theirs = report.median_seconds(
        lambda: model.fill(SENTENCE),
        lambda: model.fill(SENTENCE, rerank=False),
        lambda: pipeline(masked),
        rounds=5,
        each=20,
    )
    report.figure("DistilBERT's pipeline, ms", 1000 * theirs)
    report.figure("fill, ms", 1000 * reranked, at_most=30)
    report.figure("fill, times as fast", theirs / reranked, at_least=10)
    report.figure("plain fill, ms", 1000 * plain)
    report.figure("plain fill, times as fast", theirs / plain, at_least=25)


def proofreading(model: c2v.Model, peer: c2v.Model, sentences: list[str]) -> None:
    def mask_each_word() -> None:
        split = [peer.codec.words(sentence) for sentence in sentences]
        peer.engine.fits(split, [range(len(words)) for words in split])

    (ours,) = report.median_seconds(lambda: model.proofread(" ".join(sentences)))
    start = time.perf_counter()
    mask_each_word()
    theirs = time.perf_counter() - start
    report.figure("proofreading 1,000 words, s", ours)
    report.figure("DistilBERT masking each word, s", theirs)
    report.figure("proofreading, times as fast", theirs / ours, at_least=100)


def heavy_requests(model: c2v.Model, prose: str) -> None:
    def time_of(name: str, call: Callable[[], object], at_most: float | None = None) -> None:
        report.figure(f"{name}, s", report.median_seconds(call, rounds=1)[0], at_most=at_most)

    def with_blanks(words: list[str], count: int) -> str:
        step = len(words) // count
        return " ".join("[]" if i % step == step // 2 else w for i, w in enumerate(words)) + ". "

    def refuse() -> None:
        try:
            model.fill(with_blanks(long, 8) * 8)
        except c2v.C2VError:
            return
        raise SystemExit("64 blanks in eight long sentences were not refused.")

    words = list(model.vocab.ids)[:10_000]
    long = [word for word in prose.split() if word.isalpha()][:800] + ["and"] * 192
    time_of("10,000 candidates by cosine", lambda: model.score(SENTENCE, words, "cosine"), 1)
    time_of("10,000 candidates in 12 words", lambda: model.score(SENTENCE, words), 3)
    time_of("the same in 1,000 words", lambda: model.score(with_blanks(long, 1), words), 3)
    time_of("two neighbouring blanks", lambda: model.fill("She [] [] to the station."))
    time_of("the most work allowed", lambda: model.fill(with_blanks(long, 8) * 4))
    time_of("refusing twice as much", refuse, 0.5)


def main() -> None:
    model, peer = c2v.load(), c2v.load(f"hf:{PEER}")
    page: list[str] = []
    for sentence in Passages.read(min(samples.speeches().glob("1961*"))).sentences:
        if len(" ".join(page).split()) < 1000:
            page.append(sentence)
    filling(model)
    proofreading(model, peer, page)
    heavy_requests(model, " ".join(page))
    command = [sys.executable, "-m", "c2v", "--help"]
    (seconds,) = report.median_seconds(lambda: subprocess.check_output(command))
    report.figure("c2v --help, s", seconds, at_most=0.5)
    report.finish()


if __name__ == "__main__":
    main()
