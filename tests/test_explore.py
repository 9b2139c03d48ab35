from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from conftest import grammar_text, train_small

from c2v import C2VError, explore, export, index, samples, scenes, senses
from c2v.explore import Index, Layout, Passages, project
from c2v.passages import Use
from c2v.ui import map_figure

RNG = np.random.default_rng(0)
BLOBS = (np.repeat(np.eye(3, 16), 30, axis=0) + RNG.normal(0, 0.08, (90, 16))).astype(np.float32)


def test_index_finds_exactly_the_nearest_contexts(bundled):
    built = Index.build(bundled, samples.everyday())
    query = bundled.embed("He rowed to the [] of the lake.")[0]
    uses = built.passages.uses(built.tokens)
    cosines = index.units(bundled.embed(use.marked for use in uses)) @ index.units(query)
    assert [use for use, _ in built.neighbours(query, 5)] == [
        uses[i] for i in np.argsort(-cosines)[:5]
    ]


def test_cached_vectors_follow_the_content_of_model_and_text(tiny, grammar, home, monkeypatch):
    passages = Passages.read(grammar)
    first = Index.build(tiny, passages).vectors
    assert not np.allclose(Index.build(train_small(grammar, "tiny"), passages).vectors, first)
    other_text = Passages(("grammar", line) for line in grammar_text().splitlines()[::-1])
    assert not np.allclose(Index.build(tiny, other_text).vectors, first)
    monkeypatch.setattr(index, "_encode", None)
    np.testing.assert_array_equal(Index.build(tiny, Passages.read(grammar)).vectors, first)


def test_too_many_contexts_or_uses_are_sampled_and_say_so(tiny, grammar, monkeypatch):
    monkeypatch.setattr(index, "MAX_CONTEXTS", 400)
    built = Index.build(tiny, Passages.read(grammar))
    assert built.sampled and 350 < len(built.tokens) <= 400 and built.tokens[-1] > 7000
    scene = explore.uses_of(tiny, ".", built.passages, limit=50)
    assert (len(scene.items), scene.total) == (50, 1500)


def test_uses_of_bank_fall_into_its_two_senses_with_telling_names(bundled):
    scene = explore.uses_of(bundled, "Bank", samples.everyday())
    clusters = explore.cluster(scene.vectors, 2)
    riverside = np.array([samples.everyday_senses()[use] == "riverside" for use in scene.items])
    river = round(clusters[riverside].mean())
    assert ((clusters == river) == riverside).mean() >= 0.85
    assert {"shore", "side", "slope"} & set(
        explore.cluster_names(bundled, "bank", scene.items, clusters)[river]
    )


def test_clusters_find_their_own_number_and_survive_duplicates():
    assert sorted(np.bincount(explore.cluster(BLOBS))) == [30, 30, 30]
    assert explore.cluster(np.ones((9, 4), np.float32), 3).tolist() == [0] * 9
    assert (
        explore.cluster(BLOBS[:0]).tolist() == [] and len(set(explore.cluster(BLOBS[:2], 5))) == 2
    )


def test_labels_spread_from_the_nearest_labelled_context():
    found = explore.spread(BLOBS, BLOBS[[70, 0, 40]], ["c", "a", "b"])
    assert [sense.label for sense in found] == list("a" * 30 + "b" * 30 + "c" * 30)
    assert found[5].neighbour == 1


def test_labels_come_back_from_their_file_as_they_were():
    labels = {Use('=1, "a" [b] ', "bank", " ___").marked: "@river", "- a [bank]": "café"}
    content = senses.write_labels(labels)
    assert senses.read_labels("labels.csv", content) == (labels, [])
    assert senses.read_labels("labels.csv", content + b"no slot,x\n")[1][0].startswith("Row 4")


def test_words_and_contexts_mingle_by_meaning(bundled):
    texts = ["We sat on the [] of the river.", "She can [] the piano."]
    scene = explore.around(bundled, texts, Index.build(bundled, samples.everyday()))
    points = project(scene.features, Layout("pca")).points
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    is_word, groups = np.array([isinstance(i, str) for i in scene.items]), np.array(scene.groups)
    alike, same_kind = groups[:, None] == groups, is_word[:, None] == is_word
    assert distances[alike & ~same_kind].mean() < distances[~alike & same_kind].mean() / 2
    redrawn = scenes.redrawn(scene, bundled.baseline())
    assert redrawn.items == scene.items and redrawn.digest != scene.digest


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: explore.uses_of(m, "bamk", samples.everyday()), "no uses.*bank"),
        (lambda m: explore.uses_of(m, "", samples.everyday()), "not one word"),
        (lambda m: explore.neighbourhood(m, ["zzz"]), "does not know"),
        (lambda m: explore.neighbourhood(m, ["cat"], 20_000), "limit is 20,000"),
        (lambda m: project(np.ones((20_001, 2))), "at most 20,000"),
        (lambda m: project(np.full((9, 2), np.nan)), "finite"),
    ],
)
def test_bad_request_gets_a_clear_message(tiny, call, message):
    with pytest.raises(C2VError, match=message):
        call(tiny)


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize(
    "vectors",
    [*(BLOBS[:n] for n in range(8)), np.zeros((30, 4)), np.tile(BLOBS[:7], (20, 1)), np.eye(9, 8)],
)
def test_few_duplicate_or_zero_vectors_get_a_map(vectors, dimensions):
    flat = project(vectors, Layout(dimensions=dimensions))
    assert flat.points.shape == (len(vectors), dimensions) and np.isfinite(flat.points).all()
    assert 0 <= flat.kept() <= 1 and np.isfinite(flat.place(np.ones((1, vectors.shape[1])))).all()


def test_map_of_the_most_points_allowed_is_drawn():
    assert len(project(RNG.random((20_000, 4)), Layout("pca")).points) == 20_000


def test_same_settings_give_the_same_map_even_to_two_visitors_at_once():
    with ThreadPoolExecutor(3) as pool:
        one, same, other = pool.map(project, [BLOBS] * 3, [Layout(), Layout(), Layout(seed=1)])
    assert one.method == "umap" and (one.points == same.points).all()
    assert (one.points != other.points).any()


def test_new_point_lands_in_its_own_cluster_whatever_comes_with_it():
    flat = project(BLOBS[1:])
    alone = flat.place(BLOBS[:1])
    np.testing.assert_allclose(flat.place(BLOBS)[:1], alone, atol=1e-4)
    assert np.linalg.norm(flat.points - alone, axis=1).argmin() < 29


def test_kept_share_is_whole_for_a_true_map_and_low_for_a_shuffled_one():
    angles = RNG.random(200)
    flat = project(np.stack([np.cos(angles), np.sin(angles)], axis=1), Layout("pca"))
    assert flat.kept() > 0.98 and flat.kept(RNG.permutation(flat.vectors)) < 0.2


def test_markup_and_breaks_stay_text_in_hovers_and_exports():
    use = Use("<b>a</b>\tb\n", "bank", " &amp; <script>")
    figure = map_figure.figure([use], np.zeros((1, 2)), ["<i>"], set())
    assert figure.data[0].hovertext == (
        "&lt;b&gt;a&lt;/b&gt; b <b>[bank]</b> &amp;amp; &lt;script&gt;",
    )
    assert figure.data[0].name == "&lt;i&gt;"
    files = export.projector_files(BLOBS[:1], [{"point": "a\tb\nc", "label": "=1"}])
    assert files["metadata.tsv"] == b"point\tlabel\na b c\t'=1\n"


def test_labels_do_not_pile_up():
    points = np.array([[0, 0], [0.001, 0], [1, 1]])
    figure = map_figure.figure(["first", "second", "far"], points, ["g"] * 3, set())
    assert figure.data[-1].text == ("first", "far")
