"""How fast the bundled model answers, beside DistilBERT in the same run.

Usage: python -m benchmarks.speed
"""

import subprocess
import sys
from itertools import chain

import transformers

import c2v
from benchmarks import distilbert, report
from c2v import samples
from c2v.passages import Passages

SENTENCE = "After dinner she poured the [] into a glass and sat down."


def main() -> None:
    model, peer = c2v.load(), distilbert.Peer()
    pipeline = transformers.pipeline("fill-mask", peer.model, tokenizer=peer.tokeniser, top_k=10)
    masked = SENTENCE.replace("[]", "[MASK]")
    ours, theirs = report.median_seconds(
        lambda: model.fill(SENTENCE), lambda: pipeline(masked), rounds=10, each=20
    )
    report.figure("fill, ms", 1000 * ours)
    report.figure("DistilBERT's pipeline, ms", 1000 * theirs)
    report.figure("fill, times as fast", theirs / ours, at_least=10)

    page: list[str] = []
    for sentence in Passages.read(min(samples.speeches().glob("1961*"))).sentences:
        if len(" ".join(page).split()) < 1000:
            page.append(sentence)

    def mask_each_word() -> None:
        split = [[peer.pieces(word) for word in sentence.split()] for sentence in page]
        slots = [([*chain(*s[:k])], [*chain(*s[k + 1 :])]) for s in split for k in range(len(s))]
        peer.logs(peer.states(slots))

    (ours,) = report.median_seconds(lambda: model.proofread(" ".join(page)))
    (theirs,) = report.median_seconds(mask_each_word, rounds=1)
    report.figure("proofreading 1,000 words, s", ours)
    report.figure("DistilBERT masking each word, s", theirs)
    report.figure("proofreading, times as fast", theirs / ours, at_least=50)

    words = list(model._vocab.ids)[:10_000]
    by_cosine, by_probability = report.median_seconds(
        lambda: model.score(SENTENCE, words, "cosine"),
        lambda: model.score(SENTENCE, words, "probability"),
    )
    report.figure("10,000 candidates by cosine, s", by_cosine, at_most=1)
    report.figure("10,000 candidates by probability, s", by_probability, at_most=1)
    command = [sys.executable, "-m", "c2v", "--help"]
    (seconds,) = report.median_seconds(lambda: subprocess.check_output(command))
    report.figure("c2v --help, s", seconds, at_most=0.5)
    report.finish()


if __name__ == "__main__":
    main()
