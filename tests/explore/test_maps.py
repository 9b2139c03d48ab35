from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from toys import grammar_text, train_small

from c2v import C2VError, explore
from c2v.backend.arrays import unit
from c2v.explore import Index, Layout, Passages, everyday, export, index, points, project
from c2v.explore.umap_process import UmapProcess
from c2v.readers import samples
from c2v.text.tokeniser import Tokeniser

RNG = np.random.default_rng(0)
BLOBS = (np.repeat(np.eye(3, 16), 30, axis=0) + RNG.normal(0, 0.08, (90, 16))).astype(np.float32)


def test_index_finds_the_nearest_contexts_but_for_rounding(bundled, everyday_index):
    built = everyday_index
    query = bundled.embed("He rowed to the [] of the lake.")[0]
    uses = built.passages.uses(built.tokens)
    cosines = unit(bundled.embed(use.marked for use in uses)) @ unit(query)
    found, shown = zip(*built.neighbours(query, 5), strict=True)
    true = [cosines[uses.index(use)] for use in found]
    assert true == pytest.approx(shown, abs=0.02)
    assert true == pytest.approx(np.sort(cosines)[::-1][:5], abs=0.02)


def test_a_texts_own_tokens_are_read_as_its_sentences_would_be(bundled):
    text = Passages([("notes", "I don't like New York. In New York, it's cold."), ("b", "York!")])
    for phrase in ("york", "new york"):
        uses = explore.uses_of(bundled, phrase, text)
        expected = unit(bundled.embed(use.marked for use in uses.items))
        np.testing.assert_allclose(uses.vectors, expected, atol=1e-5)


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
    point_set = explore.uses_of(tiny, ".", built.passages, limit=50)
    assert (len(point_set.items), point_set.total) == (50, 1500)


def test_words_and_contexts_mingle_by_meaning(bundled, everyday_index):
    texts = ["We sat on the [] of the river.", "She can [] the piano."]
    point_set = explore.around(bundled, texts, everyday_index, words=25, contexts=15)
    flat = project(point_set.features, Layout("pca")).points
    distances = np.linalg.norm(flat[:, None] - flat, axis=2)
    is_word, groups = (
        np.array([isinstance(i, str) for i in point_set.items]),
        np.array(point_set.groups),
    )
    alike, same_kind = groups[:, None] == groups, is_word[:, None] == is_word
    assert distances[alike & ~same_kind].mean() < distances[~alike & same_kind].mean() / 2
    redrawn = points.redrawn(point_set, bundled.baseline())
    assert redrawn.items == point_set.items and redrawn.digest != point_set.digest


@pytest.fixture(scope="module")
def everyday_index(bundled):
    sentences = everyday.everyday().sentences[:120]
    return Index.build(bundled, Passages(("everyday", sentence) for sentence in sentences))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: explore.uses_of(m, "bamk", everyday.everyday()), "no uses.*bank"),
        (lambda m: explore.uses_of(m, "", everyday.everyday()), "has no word"),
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


def test_projector_gets_one_line_for_each_point_and_its_text_as_it_is():
    files = export.projector_files(BLOBS[:1], [{"point": "a\tb\nc", "label": "=1"}])
    assert files["metadata.tsv"] == b"point\tlabel\na b c\t=1\n"


def test_sample_keeps_the_favoured_source():
    paragraphs = [("few", "a b")] * 5 + [("many", "a c")] * 995
    text = Passages(paragraphs, favoured="few")
    sources = [use.source for use in text.uses(text.sample(text.find("a"), 20))]
    assert sources == ["few"] * 5 + ["many"] * 15


def test_each_model_gets_the_tokens_of_its_own_tokeniser(tiny, tmp_path, monkeypatch):
    (tmp_path / "mine.txt").write_bytes("我去银行取钱。See www.example.com now.".encode("gbk"))
    text = Passages.read(tmp_path / "mine.txt", encoding="gbk")
    assert explore.uses_of(tiny, "银行", text).items[0].marked == "我去[银行]取钱。"
    with pytest.raises(C2VError, match="no uses"):
        explore.uses_of(tiny, "example", text)
    monkeypatch.setattr(tiny.codec, "tokeniser", Tokeniser(1))
    assert explore.uses_of(tiny, "example", text).total == 1
    assert "我去银行取钱" in Index.build(tiny, text).passages.words


def test_fault_in_umaps_process_gives_a_message_and_leaves_its_traceback(capfd):
    with pytest.raises(C2VError, match="UMAP could not draw"):
        UmapProcess().fit(None, Layout())
    assert "in fit_umap" in capfd.readouterr().err


def test_speeches_come_back_from_the_cache_as_they_were_read(tmp_path, home, monkeypatch):
    speech = tmp_path / "speeches" / "1900-McKinley.txt"
    speech.parent.mkdir()
    speech.write_text("The tariff is high. “The bank’s tariff” is low.", encoding="utf-8")
    monkeypatch.setattr(samples, "speeches", lambda: speech.parent)
    read = everyday.speeches()
    with monkeypatch.context() as patch:
        patch.setattr(everyday, "prose", None)
        cached = everyday.speeches()
    assert (cached.words, cached.digest) == (read.words, read.digest)
    assert cached.uses(cached.find("tariff")) == read.uses(read.find("tariff"))
    next((home / "cache" / "speeches").iterdir()).write_bytes(b"PK\x03\x04 damaged")
    assert everyday.speeches().digest == read.digest
    speech.write_text("Another speech.")
    assert everyday.speeches().sentences == ["Another speech."]
