"""What every engine promises, whatever it is made of."""

import pytest

import c2v
from c2v.inference.engine import Trial
from c2v.text.sentence import Query

WORDS = ["red", "green", "γάτα", "blue", "fox", "cat", "."]


@pytest.fixture(params=["context2vec", "quick", "cosine", "baseline", "bert"])
def engine(request, tiny):
    if request.param == "bert":
        return c2v.load(f"hf:{request.getfixturevalue('bert')[0]}").engine
    if request.param == "quick":
        return tiny.engine.quick
    if request.param == "baseline":
        return tiny.baseline().engine
    return tiny.engine_for("cosine" if request.param == "cosine" else "probability")


def test_fit_of_a_word_is_its_slots_score_whatever_else_is_in_the_batch(engine):
    sentences, places = [WORDS, WORDS[:2], ["cat"], WORDS[3:]], [[4, 0], [], [0], [1, 2]]
    for words, own, fits in zip(sentences, places, engine.fits(sentences, places), strict=True):
        alone = [engine.slot_scores([Query(words, p)])[0, engine.vocab.ids[words[p]]] for p in own]
        assert fits.tolist() == pytest.approx(alone, abs=0.05)  # a denominator is summed in bytes


def test_candidates_of_any_length_are_scored_with_their_known_neighbours(engine):
    def fit(text, *places):
        return pytest.approx(float(engine.fits([text.split()], [places])[0].sum()), abs=1e-3)

    one, none, two = engine.in_place(
        [
            Trial(WORDS, [3], [("dog",), (), ("dog", "red")]),
            Trial(WORDS, [0], []),
            Trial(WORDS, [0, 5], [("dog", "red")]),
        ],
        reach=2,
        ignored={"."},
    )
    texts = [f"red green γάτα {middle} fox cat ." for middle in ("dog", "", "dog red")]
    assert one.own.tolist() == [fit(texts[0], 3), 0, fit(texts[2], 3, 4)]
    near = [fit(texts[0], 1, 4, 5), fit(texts[1], 1, 3, 4), fit(texts[2], 1, 5, 6)]
    assert one.neighbours.tolist() == near and not len(none.own)
    assert two.own.tolist() == [fit("dog green γάτα blue fox red .", 0, 5)]
    assert two.neighbours.tolist() == [fit("dog green γάτα blue fox red .", 1, 3, 4)]
