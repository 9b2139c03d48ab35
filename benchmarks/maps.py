"""The speed and the faithfulness of maps and neighbours.

Usage: python -m benchmarks.maps
"""

import umap
from sklearn.manifold import trustworthiness

import c2v
from benchmarks import report
from c2v import explore
from c2v.explore import index
from c2v.readers import samples


def main() -> None:
    model = c2v.load()
    speeches = explore.Passages.read(samples.speeches())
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

    built = explore.Index.build(model, speeches)
    query = model.embed("the river []")[0]
    (seconds,) = report.median_seconds(lambda: built.neighbours(query), each=10)
    scaled = 1000 * seconds * index.MAX_CONTEXTS / len(built.tokens)
    report.figure(
        f"neighbours among {len(built.tokens):,} contexts, ms per 200,000", scaled, at_most=50
    )

    report.finish()


if __name__ == "__main__":
    main()
