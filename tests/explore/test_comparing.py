"""How a word differs between groups of texts."""

import csv
import json

import numpy as np
import pytest

from c2v import explore
from c2v.backend.arrays import unit
from c2v.cli.entry import main
from c2v.explore import Passages, comparing, everyday
from c2v.text.tokeniser import Tokeniser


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


def texts_of_a_kind(rng, sizes):
    """Uses that are alike within each text, and whose texts differ only by chance."""
    texts = np.arange(len(sizes)).repeat(sizes)
    return unit(rng.random((len(texts), 8)) + rng.random((len(sizes), 8))[texts]), texts


def test_texts_dealt_at_random_differ_as_seldom_as_they_should():
    rng = np.random.default_rng(0)
    deal = ["a"] * 4 + ["b"] * 10 + ["c"] * 6 + [None] * 2
    found = []
    for _ in range(300):
        rows, texts = texts_of_a_kind(rng, rng.integers(1, 12, len(deal)))
        found.append(comparing.change(rows, [deal[text] for text in texts], texts))
    figures, p_values = np.array(found).T
    assert abs(figures.mean()) < 0.003 and 0.02 < (p_values <= 0.05).mean() < 0.08


def test_small_group_with_one_of_a_large_groups_two_senses_differs():
    rows = np.eye(2, dtype=np.float32)[[0, 1] * 100 + [0] * 20]
    figure, p_value = comparing.change(rows, ["large"] * 200 + ["small"] * 20, np.arange(220))
    assert figure > 0.3 and p_value < 0.01


@pytest.mark.parametrize(
    ("deal", "is_tested"),
    [
        ("ab", False),
        ("abcdefghij", False),
        ("aaabbb", False),
        ("abbbbbbb", False),
        ("aaabbbb", True),
    ],
)
def test_too_few_texts_get_a_change_and_no_test(deal, is_tested):
    rows, texts = texts_of_a_kind(np.random.default_rng(0), [30] * len(deal))
    figure, p_value = comparing.change(rows, [deal[text] for text in texts], texts)
    assert np.isfinite(figure) and (p_value is not None) == is_tested


@pytest.mark.parametrize("of_uses", [["a", "a", None], ["a", "b", "c"], [None] * 3])
def test_one_group_or_lone_uses_give_no_change(of_uses):
    assert comparing.change(np.eye(3, dtype=np.float32), of_uses, np.arange(3)) == (None, None)


def test_two_files_are_compared_and_ranked_without_a_test(bundled, tmp_path, capsys):
    files = [tmp_path / "money.txt", tmp_path / "riverside.txt"]
    mice = [use.before + use.word + use.after for use in everyday.by_word()["mouse"]]
    for number, file in enumerate(files):
        uses = [use for use, sense in everyday.by_word()["bank"].items() if sense == file.stem]
        lines = [use.before + use.word + use.after for use in uses] + mice[number::2]
        file.write_text("\n\n".join(lines), encoding="utf-8")
    text = Passages.read(files)
    found = explore.compare(bundled, "bank", text, "file")
    assert found.change > 0.1 and found.p_value is None
    assert all(one.high - one.low > 0.7 for one in found.shares)
    ranked = explore.most_changed(bundled, text, "file")
    assert [one.word for one in ranked] == ["bank", "mouse"]
    assert not any(one.p_value or one.q_value or one.stands_out for one in ranked)
    assert main(["senses", "bank", *map(str, files), "--by", "file"]) == 0
    assert f"{found.change:.3f}. There is no test" in capsys.readouterr().out


def test_each_row_is_a_text_though_its_fields_are_equal(tmp_path):
    row = '"The bank fell.\n\nThe bank rose.",old\n'
    (tmp_path / "rows.csv").write_text(f"text,era\n{row}{row}")
    (tmp_path / "whole.txt").write_text("The bank fell.\n\nThe bank rose.")
    text = Passages.read([tmp_path / "rows.csv", tmp_path / "whole.txt"])
    for cut in (text, text.cut_by(Tokeniser(1))):
        assert comparing.texts_of(cut.uses(cut.find("bank"))).tolist() == [0, 0, 1, 1, 2, 2]


def test_lone_change_stands_out_among_many_words_and_chance_does_not(bundled, tmp_path):
    rng = np.random.default_rng(0)
    rows = [("era", "text")]
    for word, uses in everyday.by_word().items():
        for use, sense in uses.items():
            is_old = sense == "riverside" if word == "bank" else rng.random() < 0.5
            rows.append(("old" if is_old else "new", use.before + use.word + use.after))
    with (tmp_path / "uses.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    ranked = explore.most_changed(bundled, Passages.read(tmp_path / "uses.csv"), "era")
    assert len(ranked) > 60 and ranked[0].word == "bank" and ranked[0].p_value < 0.001
    assert 1 <= sum(one.stands_out for one in ranked) <= 2
    assert all(one.q_value >= one.p_value for one in ranked)


def test_interval_is_wilsons_when_each_use_has_its_own_text():
    found = comparing.share(np.arange(10) < 8, np.arange(10))
    assert found == pytest.approx((0.8, 0.490, 0.943), abs=0.001)


def test_interval_widens_when_texts_disagree_and_never_shuts():
    texts = np.arange(20).repeat(10)

    def width(has_sense):
        share, low, high = comparing.share(has_sense, texts)
        assert 0 <= low <= share <= high <= 1
        return high - low

    assert width(texts % 2 == 0) > 2 * width(np.arange(200) % 2 == 0)
    assert 0.02 < width(texts < 0) == pytest.approx(width(texts >= 0))


def test_command_lists_empty_periods_in_order_and_tells_of_a_guess(tmp_path, capsys, caplog):
    dates = ["5/1/2019", "1/2/2019", "2/3/2019"]
    rows = "".join(f"{date},We sat on the bank of the river.\n" for date in dates * 2)
    (tmp_path / "dated.csv").write_text(f"date,text\n{rows}")
    assert main(["senses", "bank", str(tmp_path / "dated.csv"), "--by", "date", "--json"]) == 0
    printed = capsys.readouterr()
    counts = json.loads(printed.out)["senses"][0]["counts"]
    assert [name[:3] for name in counts] == ["Jan", "Feb", "Mar", "Apr", "May"]
    assert list(counts.values()) == [2, 2, 0, 0, 2]
    assert "cannot be told apart" in printed.err + caplog.text
