import math

import pytest

from c2v import C2VError

CASE = "red green [] cat."


class Abandoned(Exception):
    pass


def test_long_list_is_read_for_its_best_and_says_so(tiny, monkeypatch):
    words = list(tiny.vocab.ids)
    whole = tiny.score(CASE, words)
    assert not whole.note and not any(candidate.estimated for candidate in whole)
    monkeypatch.setattr(tiny.engine, "max_slots", 3 * 5)  # three sentences of five tokens
    cut = tiny.score(CASE, words)
    assert [c.estimated for c in cut] == [False] * 3 + [True] * (len(words) - 3)
    assert "The 3 likeliest" in cut.note and cut.note in cut._repr_html_()
    assert {c.word for c in cut[:3]} == {c.word for c in tiny.score(CASE, words, "probability")[:3]}
    exact = {candidate.word: candidate.score for candidate in whole}
    assert [c.score for c in cut[:3]] == pytest.approx([exact[c.word] for c in cut[:3]], abs=1e-3)
    assert all(math.isfinite(candidate.score) for candidate in cut)


def test_words_far_from_the_blank_change_no_sentence_score(tiny):
    near = "red green redcat cat , " * 6 + CASE
    one, other = (tiny.score(far * 200 + near, ["redcat"]) for far in ("dog ", "blue fox "))
    assert one[0].score == other[0].score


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
