"""The speed and the faithfulness of maps, neighbours and sense clusters.

Usage: python -m benchmarks.maps EVAL_FOLDER
"""

import statistics
import sys
from pathlib import Path

import umap
from sklearn.manifold import trustworthiness
from sklearn.metrics import adjusted_rand_score

import c2v
from benchmarks import report
from c2v import datasets, explore, index, samples


def sense_agreement(model: c2v.Model, uses: list[datasets.Use]) -> float:
    """The adjusted Rand index of the default clusters and the first senses, averaged over words."""
    scores = []
    for lemma in sorted({use.lemma for use in uses}):
        own = [use for use in uses if use.lemma == lemma]
        slots = [(model._vocab.encode(use.context.words), use.context.slot) for use in own]
        clusters = explore.cluster(model._contexts(slots).numpy())
        scores.append(adjusted_rand_score([use.senses[0] for use in own], clusters))
    return statistics.fmean(scores)


def main(folder: Path) -> None:
    model, speeches = c2v.load(), explore.Passages.read(samples.speeches())
    vectors = explore.uses_of(model, "power", speeches, limit=2000).vectors
    peer = umap.UMAP(metric="cosine")
    ours, theirs = report.median_seconds(
        lambda: explore.project(vectors), lambda: peer.fit(vectors), rounds=3
    )
    report.figure(f"a map of {len(vectors):,} points, s", ours)
    report.figure("UMAP's defaults, s", theirs)
    report.figure("times as fast", theirs / ours, at_least=2.5)
    usual = trustworthiness(vectors, peer.embedding_, metric="cosine")
    report.figure("trustworthiness of UMAP's defaults", usual)
    own = trustworthiness(vectors, explore.project(vectors).points, metric="cosine")
    report.figure("trustworthiness of the map", own, at_least=round(usual - 0.01, 4))

    built, query = explore.Index.build(model, speeches), model.embed("the river []")[0]
    (seconds,) = report.median_seconds(lambda: built.neighbours(query), each=10)
    scaled = 1000 * seconds * index.MAX_CONTEXTS / len(built.tokens)
    report.figure(
        f"neighbours among {len(built.tokens):,} contexts, ms per 200,000", scaled, at_most=50
    )

    uses = datasets.senses(folder / "senseval3" / "EnglishLS.train")
    rivals = {window: sense_agreement(model.baseline(window), uses) for window in (None, 5, 2)}
    for window, score in rivals.items():
        report.figure(f"adjusted Rand index, AWE over {window or 'the sentence'}", score)
    best = round(max(rivals.values()), 4)
    report.figure("adjusted Rand index, context2vec", sense_agreement(model, uses), at_least=best)
    report.finish()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
