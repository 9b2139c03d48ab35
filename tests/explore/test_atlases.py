import numpy as np
import pytest
from toys import train_small

from c2v import explore
from c2v.explore import atlases, projection
from c2v.store import storage
from c2v.text import english

KINDS = [
    ("red", "blue", "green"),
    ("monday", "tuesday", "friday"),
    ("dog", "cat", "horse"),
    ("france", "germany", "spain"),
    ("quickly", "slowly", "quietly"),
]


@pytest.fixture
def fits(monkeypatch):
    """The sizes of the maps that UMAP is asked for. PCA stands in for it."""
    sizes = []

    def fit(rows, layout):
        sizes.append(len(rows))
        return projection.pca(rows, 2)

    monkeypatch.setattr(projection, "fit_umap", fit)
    return sizes


@pytest.fixture
def own(tmp_path):
    people, foods = ("she", "he", "the cook", "a child"), ("bread", "rice", "soup", "fish")
    text = "".join(f"{who} ate the {what}, and then left.\n" for who in people for what in foods)
    (tmp_path / "own.txt").write_text(text * 20)
    return train_small(tmp_path / "own.txt", "own", max_tokens=500)


def test_bundled_atlas_needs_no_umap_and_has_only_common_decent_words(bundled, fits):
    atlas = explore.atlas(bundled)
    assert not fits
    assert atlas.points.shape == (12_000, 2) and len(set(atlas.words)) == 12_000
    assert atlas.words[0] == "the" and not {",", *english.OFFENSIVE} & set(atlas.words)
    assert sorted(row for region in atlas.regions for row in region.members) == [*range(12_000)]
    for region in atlas.regions:
        assert set(region.name.split(", ")) <= {atlas.words[row] for row in region.members}


def test_bundled_model_has_no_atlas_but_its_own(bundled):
    files = bundled.checkpoint.folder.glob("atlas*")
    assert [file.name for file in files] == [atlases.cached_file(bundled).name]


def test_words_of_one_kind_lie_together(bundled):
    atlas = explore.atlas(bundled)
    spans = [np.ptp(atlas.points[[atlas.rows[word] for word in kind]], axis=0) for kind in KINDS]
    assert sum(span.max() < 0.1 for span in spans) >= 4


def test_another_models_atlas_is_made_once_and_again_if_its_file_is_damaged(own, fits):
    shares = []
    first = explore.atlas(own, shares.append)
    again = explore.atlas(own)
    assert fits == [len(first.words)] and shares
    assert {"bread", "cook"} <= set(first.words) and "," not in first.words
    assert again.words == first.words and again.regions == first.regions
    np.testing.assert_array_equal(again.points, first.points)
    (file,) = storage.home().rglob("atlas-*.json")
    assert "bread" not in file.read_text()  # since it outlasts the model
    file.write_bytes(file.read_bytes()[:50])
    assert explore.atlas(own).words == first.words and len(fits) == 2


def test_replay_uncovers_the_nearest_words_first_and_ends_on_the_plain_ranking(bundled):
    text = "She poured the [] into a glass."
    steps = atlases.replay(bundled, text)
    assert [step.read for step in steps[:3]] == [
        "… the ___ …",
        "… the ___ into …",
        "… poured the ___ into …",
    ]
    assert steps[-1].read == "she poured the ___ into a glass."
    fillings = bundled.fill(text, 5, rerank=False)
    best = dict(list(steps[-1].lit.items())[:5])
    assert best == pytest.approx({one.words[0]: one.probability for one in fillings}, abs=1e-3)


def test_covered_words_have_no_say(bundled):
    one, other = (atlases.replay(bundled, f"{who} the [] today.") for who in ("Eat", "Drive"))
    assert one[0].lit == other[0].lit and one[-1].lit != other[-1].lit


def test_long_sentence_has_few_steps_and_the_last_reads_it_all(bundled):
    steps = atlases.replay(bundled, "we ran and " * 100 + "[] and we ran on.")
    assert len(steps) <= 16 and "…" not in steps[-1].read and "…" in steps[-2].read


def test_lights_narrow_as_a_sentence_is_read(bundled):
    def narrows(text):
        first, *_, last = atlases.replay(bundled, text)
        return len(last.lit) < len(first.lit)

    sentences = [
        "She poured the [] into a glass.",
        "He parked the [] in the garage.",
        "They boarded the [] at the airport.",
        "I locked the [] with my key.",
        "We fed the [] at the zoo.",
    ]
    assert sum(map(narrows, sentences)) >= 4
