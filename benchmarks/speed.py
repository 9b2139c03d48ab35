"""How fast the bundled model answers, beside DistilBERT in the same run, on one core.

Usage: python -m benchmarks.speed

It runs on Linux.
"""

import itertools
import os
import subprocess
import sys
import time
from collections.abc import Callable

import torch
import transformers

import c2v
from benchmarks import report, tuned_bert
from c2v.explore.passages import Passages
from c2v.readers import samples
from c2v.text.english import everyday

SENTENCE = "After dinner she poured the [] into a glass and sat down."
PEER = tuned_bert.NAME
# A parent of its own, since a child's peak starts at the size of its parent.
PEAK_KILOBYTES = """
import resource, subprocess, sys
subprocess.check_output(sys.argv[1:])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def with_a_blank(fewest: int, most: int, neighbours: int = 0) -> list[str]:
    """Sentences of recent speeches with so many words, of which the middle one is a blank.

    Each has that many of its `neighbours` on each side.
    """
    sentences = Passages.read([*sorted(samples.speeches().glob("20*"))]).sentences
    sentences = [sentence for sentence in dict.fromkeys(sentences) if "[" not in sentence]
    texts = []
    for place, words in enumerate(map(str.split, sentences)):
        if fewest <= len(words) <= most:
            words[len(words) // 2] = "[]"
            before = sentences[place - neighbours : place]
            after = sentences[place + 1 : place + 1 + neighbours]
            texts.append(" ".join([*before, *words, *after]))
    return texts


def filling(model: c2v.Model) -> None:
    pipeline = transformers.pipeline("fill-mask", PEER, top_k=10)
    ways: dict[str, Callable[[str], object]] = {
        "re-ranked": model.fill,
        "plain": lambda text: model.fill(text, rerank=False),
        "tuned DistilBERT": tuned_bert.TunedBert().fill,
        "the pipeline": lambda text: pipeline(text.replace("[]", "[MASK]")),
    }

    def each_in_turn(fill: Callable[[str], object], texts: list[str]) -> Callable[[], object]:
        """A new sentence at every call, so that nothing that was kept can serve."""
        endless = itertools.cycle(texts)
        return lambda: fill(next(endless))

    sizes = {
        "10 to 14 words": with_a_blank(10, 14),
        "50 to 120 words": with_a_blank(50, 120),
        "two short sentences": [one.sentence for one in everyday.blanks(sets=["neighbours"])],
        "five sentences": with_a_blank(10, 30, neighbours=2),
    }
    for size, texts in sizes.items():
        calls = [each_in_turn(fill, texts) for fill in ways.values()]
        seconds = dict(zip(ways, report.median_seconds(*calls, rounds=15, each=20), strict=True))
        for name, own in seconds.items():
            report.figure(f"{size}, {name}, ms", 1000 * own)
        for ours, theirs in itertools.product(list(ways)[:2], list(ways)[2:]):
            least = 2.5 if ours == "re-ranked" else 2
            ratio = seconds[theirs] / seconds[ours]
            report.figure(f"{size}, {ours}, times as fast as {theirs}", ratio, at_least=least)


def starting() -> None:
    def running(*arguments: str) -> Callable[[], bytes]:
        return lambda: subprocess.check_output([sys.executable, *arguments])

    fill = ("-m", "c2v", "fill", SENTENCE)
    ours, importing, helping = report.median_seconds(
        running(*fill), running("-c", "import torch"), running("-m", "c2v", "--help")
    )
    report.figure("c2v fill, s", ours)
    report.figure("as a share of importing PyTorch", ours / importing, at_most=0.8)
    kilobytes = int(running("-c", PEAK_KILOBYTES, sys.executable, *fill)())
    report.figure("its peak memory, MB", kilobytes * 1024 / 1e6, at_most=300)
    report.figure("c2v --help, s", helping, at_most=0.5)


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
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    torch.set_num_threads(1)
    starting()
    model, peer = c2v.load(), c2v.load(f"hf:{PEER}")
    page: list[str] = []
    for sentence in Passages.read(min(samples.speeches().glob("1961*"))).sentences:
        if len(" ".join(page).split()) < 1000:
            page.append(sentence)
    filling(model)
    proofreading(model, peer, page)
    heavy_requests(model, " ".join(page))
    report.finish()


if __name__ == "__main__":
    main()
