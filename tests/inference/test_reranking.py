import dataclasses
import json
import shutil

import pytest
from toys import grammar_cases

import c2v
from c2v import C2VError
from c2v.inference.reranking import Weights

POURED = "She poured the [] into a glass."


def first(model, text, **options):
    return " ".join(model.fill(text, **options)[0].words)


def share(model, text, word, **options):
    return sum(f.probability for f in model.fill(text, 500, **options) if f.words == (word,))


def with_ranking(model, folder, ranking):
    shutil.copytree(model.checkpoint.folder, folder)
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"ranking": ranking}))
    return c2v.load(folder)


def test_word_of_the_sentence_is_lowered_unless_the_plain_ranking_is_asked_for(bundled):
    assert bundled.reranks and first(bundled, POURED) == "wine"
    assert share(bundled, POURED, "glass") < share(bundled, POURED, "glass", rerank=False) / 5
    plain = bundled.score(POURED, ["glass"], "probability")[0].probability
    assert share(bundled, POURED, "glass", rerank=False) == pytest.approx(plain, rel=1e-4)


@pytest.mark.parametrize(
    ("text", "repeat"),
    [
        ("They stood face to [].", "face"),
        ("They walked side by [].", "side"),
        ("We went from door to [].", "door"),
    ],
)
def test_repeat_that_is_right_still_wins(bundled, text, repeat):
    assert first(bundled, text) == repeat


@pytest.mark.parametrize(
    ("text", "repeat", "answers"),
    [
        ("The opposite of hot is [].", "hot", {"cold"}),
        ("Do you want tea or []?", "tea", {"coffee"}),
        ("She can sing and [].", "sing", {"dance"}),
        ("Bring me paper and [].", "paper", {"pencil"}),
        ("We flew from London to [].", "london", {"paris", "boston", "cambridge", "edinburgh"}),
    ],
)
def test_needless_repeat_loses(bundled, text, repeat, answers):
    assert first(bundled, text) in answers
    assert share(bundled, text, repeat) < share(bundled, text, repeat, rerank=False) / 2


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


@pytest.mark.parametrize(
    ("text", "plain_answers"),
    [
        ("Thank you [] [] for your help.", {"so much", "very much"}),
        ("I would like a [] [] tea.", {"cup of"}),
        ("He lives in a [] [] near the river.", {"small village", "small town", "small house"}),
    ],
)
def test_neighbouring_blanks_get_the_plain_answer(bundled, text, plain_answers):
    assert first(bundled, text) in plain_answers
