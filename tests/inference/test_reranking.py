import dataclasses
import math

import pytest
from toys import assert_most, configured, grammar_cases

from c2v import C2VError
from c2v.inference.reranking import SHORTLIST, Weights
from c2v.text.english import everyday

POURED = "She poured the [] into a glass."
RIGHT_REPEATS = [
    ("They stood face to [].", "face"),
    ("They walked side by [].", "side"),
    ("We went from door to [].", "door"),
    ("We see them from time to [].", "time"),
    ("Let us do it step by [].", "step"),
    ("They walked hand in [].", "hand"),
    ("It grew day by [].", "day"),
    ("They left one by [].", "one"),
]
NEEDLESS_REPEATS = [
    ("The opposite of hot is [].", "hot"),
    ("Do you want tea or []?", "tea"),
    ("She can sing and [].", "sing"),
    ("Bring me paper and [].", "paper"),
    ("We flew from London to [].", "london"),
]
PAIRS = [
    ("Thank you [] [] for your help.", {"so much", "very much"}),
    ("I would like a [] [] tea.", {"cup of", "glass of", "pot of"}),
    ("He lives in a [] [] near the river.", {"small village", "small town", "small house"}),
    ("I am looking [] [] seeing you.", {"forward to"}),
    ("Please call me as [] [] possible.", {"soon as", "quickly as"}),
]


def first(model, text, **options):
    return " ".join(model.fill(text, **options)[0].words)


def with_ranking(model, folder, ranking):
    return configured(model, folder, ranking=ranking)


def test_word_of_the_blanks_own_sentence_is_lowered_by_the_repeat_weight(bundled, tmp_path):
    def lead_of_glass(model, text):
        shares = {f.words[0]: f.probability for f in model.fill(text, len(model.vocab))}
        return math.log(shares["glass"] / shares["wine"])

    free, strict = (
        with_ranking(bundled, tmp_path / str(repeat), dataclasses.asdict(Weights(1, repeat, 0, 0)))
        for repeat in (0, 3)
    )
    for text, loss in ((POURED, 3), ("She took a glass. She poured the [].", 0)):
        lost = lead_of_glass(free, text) - lead_of_glass(strict, text)
        assert lost == pytest.approx(loss, abs=0.01)


def test_a_tie_raises_the_word_that_goes_with_a_neighbours_and_changes_no_single_sentence(
    bundled, tmp_path
):
    def shares(model, text):
        return {f.words[0]: f.probability for f in model.fill(text, SHORTLIST)}

    loose, tied = (
        with_ranking(bundled, tmp_path / str(tie), dataclasses.asdict(Weights(1, 0, 0, 0, tie)))
        for tie in (0, 20)
    )
    assert shares(tied, POURED) == shares(loose, POURED)
    text = "She picked grapes in the vineyard. " + POURED
    assert shares(tied, text)["wine"] > shares(loose, text)["wine"]


def test_plain_ranking_is_the_slots_own_probability(bundled):
    (filling,) = bundled.fill(POURED, 1, rerank=False)
    (candidate,) = bundled.score(POURED, filling.words, "probability")
    assert filling.probability == pytest.approx(candidate.probability, rel=1e-4)


def test_most_right_repeats_win_and_most_needless_ones_lose(bundled):
    assert_most(RIGHT_REPEATS, lambda text, repeat: first(bundled, text) == repeat, 0.6)
    assert_most(NEEDLESS_REPEATS, lambda text, repeat: first(bundled, text) != repeat)


def test_reranking_gets_more_first_answers_than_the_plain_ranking(bundled):
    blanks = everyday.blanks("tune")
    plain, _ = everyday.shares_right(blanks, lambda text: bundled.best_words(text, rerank=False))
    assert everyday.shares_right(blanks, bundled.best_words)[0] > plain


@pytest.mark.parametrize("prior", [1, 0.3])
def test_probabilities_follow_the_order_and_add_up_whatever_top_k(bundled, prior):
    fillings = bundled.fill(POURED, 100_000, prior=prior, unfiltered=True)
    shares = [filling.probability for filling in fillings]
    assert sum(shares) == pytest.approx(1, 1e-4)
    assert shares == sorted(shares, reverse=True)
    assert bundled.fill(POURED, 3, prior=prior) == fillings[:3]


def test_cosine_is_never_reranked(bundled):
    assert bundled.fill(POURED, 5, "cosine") == bundled.fill(POURED, 5, "cosine", rerank=False)
    assert not bundled.baseline().reranks


def test_users_own_model_keeps_the_plain_ranking(tiny):
    assert not tiny.reranks
    assert all(tiny.fill(text) == tiny.fill(text, rerank=False) for text, _ in grammar_cases())


def test_weights_that_change_nothing_give_the_plain_ranking(tiny, tmp_path):
    neutral = with_ranking(tiny, tmp_path / "m", dataclasses.asdict(Weights(1, 0, 0, 0)))
    plain, ranked = (
        {f.words: f.probability for f in m.fill("red [] cat")} for m in (tiny, neutral)
    )
    assert neutral.reranks and ranked == pytest.approx(plain, abs=0.02)


@pytest.mark.parametrize("ranking", [3, {"prior": 1}, dataclasses.asdict(Weights("a", 0, 0, 0))])
def test_damaged_weights_are_named(tiny, tmp_path, ranking):
    with pytest.raises(C2VError, match=r"ranking.*damaged"):
        with_ranking(tiny, tmp_path / "m", ranking).fill("red []")


def test_most_neighbouring_blanks_get_the_plain_answer(bundled):
    assert_most(PAIRS, lambda text, right: first(bundled, text) in right, 0.6)
