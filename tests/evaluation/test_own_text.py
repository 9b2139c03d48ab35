"""Measuring models on any text."""

import itertools
import json
import random

import pytest
from toys import train_small

import c2v
from c2v import C2VError, catalogue, cli
from c2v.evaluation import own_text
from c2v.readers.document import Source
from c2v.training.preparing.corpus import Corpus
from c2v.training.running.runs import Run

WORDS = [
    ["Ann", "Ben", "Carl", "Dora", "Emma", "Fred"],
    ["saw", "took", "sold", "found", "lost", "made", "hid"],
    ["the red", "the old", "the big", "the zorbly", "the wet"],
    ["hat", "cup", "box", "key", "pen", "bag", "map", "toy"],
]
SENTENCES = [" ".join(words) + "." for words in itertools.product(*WORDS)]  # of five words
random.Random(0).shuffle(SENTENCES)


def written(path, sentences):
    path.write_text("\n".join(sentences) + "\n")
    return path


@pytest.fixture
def text(tmp_path):
    return written(tmp_path / "text.txt", SENTENCES[:900])


def by_name(figures, part):
    return {figure.measure: figure for figure in figures if figure.part == part}


def test_figures_are_the_shares_of_the_hidden_words_that_fill_gives_back(bundled, tmp_path):
    path = written(tmp_path / "short.txt", SENTENCES[:30])
    first = five = unknown = 0
    for sentence in SENTENCES[:30]:
        words = sentence.rstrip(".").split()
        for place, word in enumerate(words):
            blanked = " ".join([*words[:place], "[]", *words[place + 1 :]]) + "."
            best = [filling.words[0] for filling in bundled.fill(blanked, 5)]
            first += best[0] == word.lower()
            five += word.lower() in best
            unknown += word == "zorbly"
    found = by_name(c2v.evaluate(bundled, text=path), "all")
    values = [found[name].value for name in ("first answer", "top five", "unknown words")]
    assert values == pytest.approx([100 * n / 150 for n in (first, five, unknown)], abs=0.01)
    assert first and unknown and found["first answer"].floor == 20  # "the"
    average = by_name(c2v.evaluate(bundled.baseline(5), text=path), "all")
    assert found["top five"].baseline == average["top five"].value


def test_string_file_table_and_command_give_the_same(bundled, tmp_path, capsys):
    path = written(tmp_path / "short.txt", SENTENCES[:25])
    table = written(tmp_path / "rows.csv", ["n,said", *(f"1,{s}" for s in SENTENCES[24::-1])])
    expected = c2v.evaluate(bundled, text=str(path))
    assert c2v.evaluate(bundled, text=path.read_text()) == expected
    assert cli.main(["evaluate", "--text", str(table), "--column=said", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == expected.to_dicts()


def test_model_is_tested_only_on_what_it_did_not_train_on(bundled, text, tmp_path):
    model = train_small(text)
    renamed = written(tmp_path / "copy.md", [f"{sentence}\n" for sentence in SENTENCES[:900]])
    sentences = own_text.sentences([Source(renamed)])
    own, note = own_text.test(sentences, [bundled, model])
    assert list(own) == ["held-out"] and '"small" may have trained on this text' in note
    assert own["held-out"] == own_text.test(sentences, [bundled]).parts["held-out"]
    held = set(map(tuple, Corpus(Run.named("small").corpus).held_out_lines))
    plain = (blank.sentence.replace("[", "").replace("]", "") for blank in own["held-out"])
    assert {model.codec.words(sentence) for sentence in plain} == held


def test_part_of_its_text_is_recognised_and_another_text_is_not(text, tmp_path):
    model = train_small(text)
    with pytest.raises(C2VError, match=r"may have trained.*needs 100.*2,000 words"):
        c2v.evaluate(model, text=written(tmp_path / "part.txt", SENTENCES[400:425]))
    figures = c2v.evaluate(model, text=written(tmp_path / "other.txt", SENTENCES[900:940]))
    assert by_name(figures, "all")["top five"].items == 200 and not figures.note


def test_model_whose_text_cannot_be_checked_gets_the_held_out_sentences(text, grammar):
    catalogue.install("added", catalogue.pack(train_small(text).checkpoint.folder))
    c2v.train(grammar, "second", start_from="small", max_tokens=100)
    for name in ("added", "second"):
        assert {figure.part for figure in c2v.evaluate(c2v.load(name), text=text)} == {"held-out"}


def test_long_text_has_one_part_for_every_model(bundled, text, monkeypatch):
    monkeypatch.setattr(own_text, "MOST_WORDS", 120)
    parts, note = own_text.test(own_text.sentences([Source(text)]), [bundled])
    assert {name: len(blanks) for name, blanks in parts.items()} == {"held-out": 120} and not note


def test_brackets_and_blanks_in_the_text_stay_text(bundled, tmp_path):
    lines = [f"{sentence[:-1]} (go) [see] ____ [x ...... [] here." for sentence in SENTENCES[:20]]
    sentences = own_text.sentences([Source(written(tmp_path / "odd.txt", lines))])
    for sentence, answers in own_text.test(sentences, [bundled]).parts["all"]:
        assert list(bundled.codec.parse(sentence).only_slot().words) == answers


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"text": "Far too short a text."}, "has 5 words that can be hidden, and a test needs 100"),
        ({"text": ""}, "has 0 words|no text|empty"),
        ({"text": []}, "has 0 words"),
        ({"text": "missing.txt"}, "no file or folder"),
        ({"text": "a.txt", "tasks": ["today"]}, "one at a time"),
    ],
)
def test_refusal_names_the_cause(bundled, asked, message):
    with pytest.raises(C2VError, match=message):
        c2v.evaluate(bundled, **asked)
