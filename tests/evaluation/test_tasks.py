import json
from contextlib import nullcontext

import numpy as np
import pytest

import c2v
from c2v import C2VError
from c2v.evaluation import datasets, measures
from c2v.evaluation.tasks import OWN_TASKS, evaluate, ranking
from c2v.text.english import everyday


def write_all(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text)


def figures(model, folder, files, part="test"):
    write_all(folder, files)
    found = evaluate(model, folder, part=part)
    found = [figure for figure in found if figure.task not in OWN_TASKS]
    return {(f.part, f.measure): (f.value, f.items, f.unknown) for f in found}


def test_gap_on_paper():
    # Ranked: 1/2 at "b", and (1 + 3)/3 at "a". Ideal: 3/1 + 4/2.
    assert measures.gap(["x", "b", "a"], {"a": 3, "b": 1}) == pytest.approx((1 / 2 + 4 / 3) / 5)
    assert measures.gap(["a", "b", "x"], {"a": 3, "b": 1}) == 1
    assert measures.gap(["a"], {"a": 3, "b": 1}) == pytest.approx(3 / 5)


def test_candidate_takes_its_best_form_and_unknown_ones_come_last():
    scores = np.array([-5, 1, -2], np.float32)
    assert ranking({"zzz": [], "walk": [2], "run": [0, 1]}, scores) == ["run", "walk", "zzz"]


def test_nearest_sense_on_paper():
    east, north, near_east = [1, 0], [0, 1], [0.8, 0.6]
    labelled, senses = np.array([east, north]), [["a", "b"], ["c"]]
    tests = np.array([near_east, near_east, north])
    # The neighbour's first sense counts: right, wrong, right.
    assert measures.nearest_sense_hits(tests, [["x", "a"], ["b"], ["c"]], labelled, senses) == 2
    # Left out in turn, the first two find each other, and the third finds the second.
    assert measures.nearest_sense_hits(np.array([east, near_east, north]), ["a", "a", "c"]) == 2


def test_spearman_on_paper_with_an_unknown_pair_in_the_middle():
    # Ranks 1, 3, 2 against 1, 2, 3: 1 - 6 × 2 ÷ (3 × 8).
    assert measures.spearman([0.1, 0.9, None], [1, 2, 3]) == pytest.approx(0.5)


CHOICES = ["redcat", "bluefox", "zzz", "reddog", "greencat"]


@pytest.mark.parametrize(
    "files",
    [
        {
            "testing_data.csv": "id,question,a),b),c),d),e)\n"
            + "".join(f"{n},red green _____ cat .,{','.join(CHOICES)}\n" for n in (1, 2, 3, 4)),
            "test_answer.csv": "id,answer\n1,a\n2,b\n3,c\n4,a\n",
        },
        {
            "Holmes.machine_format.questions.txt": "".join(
                f"{n}{letter}) red green [{word}] cat .\n"
                for n in (1, 2, 3, 4)
                for letter, word in zip("abcde", CHOICES, strict=True)
            ),
            "Holmes.machine_format.answers.txt": "".join(
                f"{n}{'abcde'[i]}) red green [{CHOICES[i]}] cat .\n"
                for n, i in enumerate([0, 1, 2, 0], 1)
            ),
        },
    ],
)
def test_completion_in_both_formats_counts_an_unknown_answer_as_wrong(tiny, tmp_path, files):
    assert figures(tiny, tmp_path, files) == {
        ("all", "accuracy by cosine"): (50, 4, 1),
        ("all", "accuracy by sentence"): (50, 4, 1),
    }


def test_toeic_has_two_halves_and_counts_single_words_apart(tiny, tmp_path):
    tuning = ["red green _ cat.,redcat,bluefox,B"] * 1500
    test = ["red green _ cat.,redcat,bluefox,A", "red green _ cat.,redcat,fox dog,B"]
    files = {"dev.csv": "\n".join(["sentence,A,B,answer", *tuning, *test])}
    found = figures(tiny, tmp_path, files)
    assert found["test", "accuracy by sentence"][:2] == (50, 2)
    assert found["test, single words", "accuracy by sentence"] == (100, 1, 0)
    assert found["test, phrases", "accuracy by sentence"] == (0, 1, 0)
    assert figures(tiny, tmp_path, files, "tune")["tune", "accuracy by sentence"] == (0, 1500, 0)


def test_floor_and_baseline_stand_beside_each_figure(tiny, tmp_path):
    """Only the order of the colours tells these answers apart, so the baseline gets just one."""
    rows = ["red green _ cat.,redcat,greencat,A", "green red _ cat.,redcat,greencat,B"]
    (tmp_path / "dev.csv").write_text("\n".join(["sentence,A,B,answer", *rows]))
    figure = c2v.evaluate(tiny, str(tmp_path), "toeic", "tune")[0]
    assert (figure.value, figure.floor, figure.baseline) == (100, 50, 50)
    with pytest.raises(C2VError, match="the tasks are completion"):
        c2v.evaluate(tiny, tasks=["toefl"])


def test_cloth_asks_each_gap_in_its_own_sentence_with_the_other_keys_in_place(tiny, tmp_path):
    passage = {
        "article": "Dog [sic] fox. Red _ _ cat. Blue red _ fox.",
        "options": [["zzz", "green"], ["redcat", "bluefox"], ["bluefox", "redcat"]],
        "answers": ["B", "A", "B"],
    }
    found = figures(tiny, tmp_path, {"valid.jsonl": json.dumps(passage)})
    assert found == {("all", "accuracy by sentence"): (66.67, 3, 0)}
    asked = [question.sentence for question in datasets.cloth(tmp_path / "valid.jsonl")]
    assert asked == ["Red [] redcat cat.", "Red green [] cat.", "Blue red [] fox."]


def test_substitution_drops_phrases_and_counts_unknown_gold(tiny, tmp_path):
    files = {
        "lst_test.preprocessed": "".join(f"x.n\t{n}\t2\tred green x cat .\n" for n in (1, 2, 3)),
        "lst_all.gold": "x.n 1 :: redcat 2;a b 5;\nx.n 2 :: zzz 1;\nx.n 3 :: well-known 1;\n",
        "lst.gold.candidates": "x.n::zzz;a b;bluefox\nx.n.v::redcat;well-known\n",
    }
    # The first item is ranked ideally. The second has its gold word last of three.
    expected = (pytest.approx(100 * (1 + 1 / 3) / 2, abs=0.01), 2, 1)
    assert figures(tiny, tmp_path, files)["test", "GAP by cosine"] == expected


def test_first_substitute_is_right_in_any_form_of_a_word_that_people_gave(bundled, tmp_path):
    files = {
        "lst_test.preprocessed": "".join(
            f"b.v\t{n}\t2\tthe film begins at noon .\n" for n in (1, 2)
        ),
        "lst_all.gold": "b.v 1 :: start 2;\nb.v 2 :: zzz 1;\n",
        "lst.gold.candidates": "b.v::zzz;start\n",
    }
    found = figures(bundled, tmp_path, files)
    assert found["test", "first substitute"] == (50, 2, 1)
    assert found["test", "first substitute, no thesaurus"][1:] == (2, 1)


def instance(name, colours, senses=()):
    answers = "".join(f'<answer instance="w.n.{name}" senseid="{sense}"/>' for sense in senses)
    context = f"<context>Dog fox . {colours} <head>w</head> cat . Fox .</context>"
    return f'<instance id="w.n.{name}" docsrc="x">{answers}{context}</instance>\n'


@pytest.mark.parametrize(("baseline", "accuracy"), [(False, 100), (True, 50)])
def test_senses_that_hang_on_order_elude_the_baseline(tiny, tmp_path, baseline, accuracy):
    files = {
        "EnglishLS.train": instance(1, "red blue", ["a", "z"]) + instance(2, "blue red", ["b"]),
        "EnglishLS.test": instance(3, "red blue") + instance(4, "blue red"),
        "EnglishLS.test.key": "w.n w.n.3 a\nw.n w.n.4 y b\n",
    }
    found = figures(tiny.baseline(window=2) if baseline else tiny, tmp_path, files)
    assert found == {("test", "accuracy by nearest context"): (accuracy, 2, 2)}
    context = datasets.senses(tmp_path / "EnglishLS.train")[0].context
    assert context == (["red", "blue", "w", "cat", "."], 2)


def test_dwug_ranks_a_word_that_changes_above_one_that_does_not(bundled, tmp_path):
    river, money = "We fished from the muddy [bank].", "The [bank] lent us money at interest."
    uses = [f"bank_nn,1,{river}", f"bank_nn,2,{money}"] * 2
    uses += [f"cat_nn,{period},The [cat] {did}." for period in "12" for did in ("slept", "ate")]
    files = {
        "change.csv": "word,change\nbank_nn,0.9\ncat_nn,0.1\n",
        "uses.csv": "\n".join(["word,period,sentence", *uses]),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    (figure,) = c2v.evaluate(bundled, tmp_path, "dwug")
    assert (figure.value, figure.items) == (100, 2)


def test_simlex_keeps_a_pair_with_an_unknown_word(tiny, tmp_path):
    text = "word1\tword2\tPOS\tSimLex999\ncat\tcat\tN\t9\ncat\tzzz\tN\t5\ncat\tred\tN\t1\n"
    assert figures(tiny, tmp_path, {"SimLex-999.txt": text}) == {("all", "Spearman"): (100, 3, 1)}


@pytest.mark.parametrize(
    ("tasks", "files", "message"),
    [
        (None, {}, "lacks the benchmarks' files"),
        (["senses"], {"EnglishLS.test": "x"}, "EnglishLS.test.key"),
        (["simlex"], {"SimLex-999.txt": "word1\tword2\tSimLex999\na\tb\thigh\n"}, "Line 2"),
        (["dwug"], {"change.csv": "word,change\ncat_nn,much\n"}, "needs word, change"),
        (["toeic"], {"dev.csv": "sentence,A,B,answer\nA _ .,x,y,A\n"}, "holds no items"),
        (
            ["cloth"],
            {"valid.jsonl": '{"article": "A _ .", "options": [], "answers": []}'},
            "Line 1",
        ),
        (["cloth"], {"valid.jsonl": "[1]"}, "Line 1"),
    ],
)
def test_missing_or_broken_benchmark_file_is_named(tiny, tmp_path, tasks, files, message):
    write_all(tmp_path, files)
    with pytest.raises(C2VError, match=message):
        evaluate(tiny, tmp_path, tasks)


LEXSUB = {
    "coinco_dev.no_problematic.preprocessed": "x.N\t1\t2\tred green x cat .\n",
    "coinco_test.no_problematic.preprocessed": "x.N\t2\t2\tred green x cat .\n",
    "coinco_all.no_problematic.gold": "x.N 1 :: bluefox 1;\nx.N 2 :: redcat 1;\n",
    "coinco.no_problematic.candidates": "x.N::redcat;bluefox\n",
}


@pytest.mark.parametrize(("part", "name", "gap"), [("test", "test", 100), ("tune", "dev", 50)])
def test_coinco_is_read_with_one_gold_file_for_both_parts(tiny, tmp_path, part, name, gap):
    assert figures(tiny, tmp_path, LEXSUB, part)[name, "GAP by cosine"] == (gap, 1, 0)


def test_faulty_task_is_named_and_spoils_no_other(tiny, tmp_path):
    assert figures(tiny, tmp_path, LEXSUB | {"EnglishLS.test": "x"})["test", "GAP by cosine"]
    assert "senses was not run" in evaluate(tiny, tmp_path).note


def test_everyday_parts_are_apart_and_every_answer_is_one_token(bundled):
    tune, test = (everyday.blanks(part, everyday.SETS) for part in ("tune", "test"))
    assert (len(tune), len(test)) == (480, 380)
    assert len({blank.sentence for blank in tune + test}) == 860
    for sentence, answers in tune + test:
        bundled.codec.query(sentence)
        assert answers and all(len(bundled.codec.words(answer)) == 1 for answer in answers)


def test_first_answer_and_top_five_on_paper():
    items = [everyday.Blank(sentence, ["a", "z"]) for sentence in ("abc", "bcdea", "bcdefa", "")]
    assert everyday.shares_right(items, list) == (1 / 4, 2 / 4)


def test_completion_bar_fills_once_over_all_its_work(bundled, tmp_path, monkeypatch):
    questions = "id,question,a),b)\n1,She drank her _____ .,tea,road\n2,He _____ home .,went,blue\n"
    write_all(tmp_path, {"testing_data.csv": questions, "test_answer.csv": "id,answer\n1,a\n2,a\n"})
    shown = []
    monkeypatch.setattr("c2v.evaluation.tasks.bar", lambda *_, **__: nullcontext(shown.append))
    evaluate(bundled, tmp_path, ["completion"])
    assert shown == sorted(shown) and shown[-1] == 100 and len(set(shown)) > 5
