"""Groups of texts, and how a word differs between them."""

import csv
import json

import numpy as np
import pytest

from c2v import C2VError, explore
from c2v.backend.arrays import unit
from c2v.cli.entry import main
from c2v.explore import Passages, comparing, everyday, groups
from c2v.explore.groups import Grouping
from c2v.readers import samples


@pytest.fixture
def table(tmp_path):
    """`bank` changes its sense with the era. `mouse` has both its senses in each."""
    rows = [("Era", "text", "coin")]
    for word in ("bank", "mouse"):
        for number, (use, sense) in enumerate(everyday.by_word()[word].items()):
            is_old = sense == "riverside" if word == "bank" else number % 2
            sentence = use.before + use.word + use.after
            rows.append(("old" if is_old else "new", sentence, ("heads", "tails")[number % 2]))
    with (tmp_path / "uses.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return tmp_path / "uses.csv"


def test_word_that_changes_is_told_from_one_that_is_only_varied(bundled, table):
    text = Passages.read(table)
    changed = explore.compare(bundled, "bank", text, "era")
    assert changed.change > 0.1 and changed.p_value < 0.01
    assert all(max(one.share, 1 - one.share) > 0.8 for one in changed.shares)
    assert all(one.low <= one.share <= one.high for one in changed.shares)
    for word, by in (("bank", "coin"), ("mouse", "era")):
        varied = explore.compare(bundled, word, text, by)
        assert varied.p_value > 0.05 and "no more than" in varied.verdict()
    first, last = explore.most_changed(bundled, text, "era")
    assert (first.word, last.word) == ("bank", "mouse")


def test_command_gives_the_librarys_counts(bundled, table, capsys):
    assert main(["senses", "bank", str(table), "--by", "era", "--count", "3", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    found = explore.compare(bundled, "bank", Passages.read(table), "era", 3)
    assert len(printed["senses"]) == 3 and printed["change"] == found.change
    counts = [count for sense in printed["senses"] for count in sense["counts"].values()]
    assert counts == [one.count for one in found.shares]
    assert main(["senses", "bank", str(table), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["change"] is None
    assert main(["senses", "bank", str(table), "--by", "year"]) == 1
    assert 'Choose from: "Era", "coin"' in capsys.readouterr().err


def test_shuffling_finds_change_in_noise_as_seldom_as_it_should():
    rng = np.random.default_rng(0)
    of_uses = ["a"] * 5 + ["b"] * 30 + ["c"] * 10 + [None] * 5
    found = [comparing.change(unit(rng.random((50, 8))), of_uses) for _ in range(200)]
    figures, p_values = np.array(found).T
    assert abs(figures.mean()) < 0.005 and 0.01 < (p_values <= 0.05).mean() < 0.1
    assert comparing.change(np.eye(3, dtype=np.float32), ["a", "a", None]) == (None, None)


def test_interval_is_wilsons():
    (share,) = comparing.shares({"one": range(8)}, ["a"] * 10, ["a", "b"])
    assert (share.count, share.total) == (8, 10)
    assert (share.low, share.high) == pytest.approx((0.490, 0.943), abs=0.001)


@pytest.mark.parametrize(
    ("values", "names"),
    [
        (["2020", "1990"], ["1990", "2020"]),
        (
            [f"{year}.0" for year in range(1993, 2013, 2)],
            ["1993–1994", "1995–1999", "2000–2004", "2005–2009", "2010–2011"],
        ),
        (
            ["n.d.", *(f"{day}/3/{2020 + day % 2}" for day in range(1, 12))],
            ["2020", "2021", "n.d."],
        ),
        ([f"{2020 + day % 2}-03-0{day} 10:00:00" for day in range(1, 10)], ["2020", "2021"]),
        (["novel", "news"], ["novel", "news"]),
    ],
)
def test_years_and_dates_fall_into_periods(values, names):
    assert Grouping("when", values).names == names


def test_speeches_know_their_year_president_and_party(tmp_path, monkeypatch):
    for name in ("1790-Washington-1", "1888-Cleveland-1"):
        (tmp_path / f"{name}.txt").write_text("The tariff is high.")
    monkeypatch.setattr(samples, "speeches", lambda: tmp_path)
    for text in (everyday.speeches(), everyday.speeches()):  # the second is from the cache
        known = text.uses(text.find("tariff"))[1].about
        assert known == {"year": "1888", "president": "Grover Cleveland", "party": "Democratic"}
    with pytest.raises(C2VError, match="Give several files"):
        groups.named(everyday.everyday(), "year")
