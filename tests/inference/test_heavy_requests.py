import math

import pytest

from c2v import C2VError
from c2v.inference import sentence_scores

CASE = "red green [] cat."


class Abandoned(Exception):
    pass


def test_long_list_is_read_for_its_best_and_says_so(tiny, monkeypatch):
    words = list(tiny.vocab.ids)
    whole = tiny.score(CASE, words)
    assert not whole.note and not any(candidate.estimated for candidate in whole)
    monkeypatch.setattr(sentence_scores, "_MAX_SLOTS", 3 * 5)  # three sentences of five tokens
    cut = tiny.score(CASE, [*words, "zzz"])
    assert [c.estimated for c in cut] == [False] * 3 + [True] * (len(words) - 3) + [False]
    assert "The 3 likeliest" in cut.note and cut.note in cut._repr_html_()
    assert {c.word for c in cut[:3]} == {c.word for c in tiny.score(CASE, words, "probability")[:3]}
    exact = {candidate.word: candidate.score for candidate in whole}
    assert [c.score for c in cut[:3]] == pytest.approx([exact[c.word] for c in cut[:3]], abs=1e-3)
    assert all(math.isfinite(candidate.score) for candidate in cut[:-1])


def test_words_out_of_reach_still_count_in_the_sentence_score(tiny):
    text = "red green redcat cat , " * 12 + "red green {} cat"
    logs = [math.log(fit.probability) for fit in tiny.proofread(text.format("redcat")) if fit.known]
    assert tiny.score(text.format("[]"), ["redcat"])[0].score == pytest.approx(sum(logs), rel=0.02)


def test_fill_is_limited_by_its_total_work_before_any_is_done(tiny):
    sentence = ("red " * 123 + "[] ") * 8 + ". "
    assert tiny.fill(sentence)
    reports = []
    with pytest.raises(C2VError, match=r"too much work.*few sentences"):
        tiny.fill(sentence * 8, on_progress=reports.append)
    assert not reports


@pytest.mark.parametrize(
    ("candidates", "limit"), [(["a" * 1001], "1,000"), (["a" * 1000] * 501, "500,000")]
)
def test_overlong_candidates_are_refused(tiny, candidates, limit):
    with pytest.raises(C2VError, match=f"limit is {limit}"):
        tiny.score(CASE, candidates)


def test_progress_rises_and_an_exception_from_it_ends_the_work(tiny):
    text, shares = "[] [] redcat cat. red [] reddog [].", []
    tiny.fill(text, on_progress=shares.append)
    assert len(shares) > 4 and shares == sorted(shares) and shares[0] == 0 and 0.5 < shares[-1] <= 1

    def leave(share):
        raise Abandoned

    with pytest.raises(Abandoned):
        tiny.fill(text, on_progress=leave)
