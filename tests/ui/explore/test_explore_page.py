"""The Explore page's script, run without a browser."""

import json
import time

import numpy as np
import plotly.graph_objects as go
import pytest
from toys import train_small
from visiting import BAD_TEXTS, captions, choose, drawn, label_store, messages, visit

from c2v import explore
from c2v.explore import everyday
from c2v.explore.passages import Use
from c2v.readers import samples
from c2v.ui import background
from c2v.ui.explore import exports, map_figure, sense_view, texts
from c2v.ui.explore.colouring import Colouring, grouped
from c2v.ui.explore.label_store import LabelStore, Origin

SENSES = {"view": "Senses of a word", "corpus": "Everyday sentences"}
START = background.Job.start


def own(text):
    return {"corpus": "Your own", "explored": text}


OWN = own("We sat on the river bank. The bank lent us money.")


def names(app):
    return [card["name"] for card in (drawn(app, "cards") or {"cards": []})["cards"]]


def lines(app):
    return [line["left"] + line["word"] + line["right"] for line in drawn(app, "lines")["lines"]]


def markdown(app):
    return " ".join(part.value.replace("\\", "") for part in app.markdown)


# For each of BAD_TEXTS: what the page says, or None if it is fine.
OUTCOMES = {
    "around": [
        "no sentence",
        "has no blank",
        "unmatched [",
        None,
        None,
        "too many blanks",
        "the limit is 1,000",
        "has 2 slots",
    ],
    "word": [
        f"has no {what}"
        for what in ["word", "uses", "uses", "word", "uses", "word", "uses", "uses"]
    ],
    "words": ["no word", *["Give one word"] * 7],
    "dropped": [
        None,
        "has no blank",
        "unmatched [",
        None,
        None,
        "too many blanks",
        "the limit is 1,000",
        "has 2 slots",
    ],
}


@pytest.mark.parametrize(
    ("box", "state"),
    [
        ("around", OWN | {"awe": True}),
        ("word", SENSES | {"awe": True}),
        ("words", {"view": "Words"}),
        ("dropped", {"view": "Words"}),
    ],
)
def test_each_box_gives_the_right_outcome_for_each_bad_text(box, state):
    app = visit("explore", **state)
    assert names(app) and not app.warning
    for text, phrase in zip(BAD_TEXTS, OUTCOMES[box], strict=True):
        choose(app, **{box: text})
        if box == "dropped":
            spec = app.get("plotly_chart")[0].proto.spec
            assert ("dropped in" in spec) == bool(text and not phrase), text
            assert (phrase or "") in captions(app) and not messages(app), text
        elif phrase:
            assert phrase in messages(app) and not app.get("plotly_chart"), text
        else:
            assert names(app) == [text] and not messages(app), text


def test_examples_show_what_they_promise():
    around = drawn(visit("explore", corpus="Everyday sentences"), "cards")["cards"]
    for card, words in zip(around, [{"bank", "banks"}, {"bank"}, {"bridge"}], strict=True):
        assert words & set(card["note"].split(", ")) and len(card["sentences"]) == 3
    assert names(visit("explore", view="Words")) == ["bank", "river", "money"]
    app = visit("explore", **SENSES)
    for word in sense_view.EXAMPLES:
        choose(app, word=word)
        assert len(names(app)) >= len(set(everyday.by_word()[word].values())), word


def test_senses_view_shows_the_engines_cards_and_concordance(bundled):
    app = visit("explore", word="banks", sort="By right word", **SENSES)
    uses = explore.uses_of(bundled, "banks", everyday.everyday(), inflected=True)
    cards = explore.sense_cards(bundled, uses)
    shown = drawn(app, "cards")["cards"]
    assert [(card["name"], card["count"]) for card in shown] == [
        (card.name, len(card.members)) for card in cards
    ]
    assert ["".join(parts) for parts in shown[0]["sentences"]] == [
        use.before + use.word + use.after for use in cards[0].examples
    ]
    traces = json.loads(app.get("plotly_chart")[0].proto.spec)["data"]
    assert [card["colour"] for card in shown] == [trace["marker"]["color"] for trace in traces[:2]]
    rights = [line["right"].strip() for line in drawn(app, "lines")["lines"]]
    assert rights == [line.right for line in explore.concordance(uses, sort="right")][:25]
    app.toggle(key="forms").set_value(False).run()
    assert {line["word"].lower() for line in drawn(app, "lines")["lines"]} == {"banks"}
    assert "too rare here" in markdown(app)


def test_word_with_one_sense_is_said_to_have_one():
    text = " ".join(
        f"We met {who} on Monday."
        for who in ["him", "her", "them", "you", "Tom", "Ann", "it", "us"]
    )
    app = visit("explore", **SENSES | own(text) | {"word": "monday"})
    assert "**Monday** seems to have one sense" in markdown(app) and len(names(app)) == 1


def test_dropped_sentence_gets_a_sense_only_if_one_fits():
    app = visit("explore", **SENSES)
    assert "Sense:" not in markdown(app)  # the placeholder is no sentence
    choose(app, dropped="He rowed to the far bank.")
    [river] = [name for name in names(app) if {"shore", "side", "river"} & set(name.split(", "))]
    assert f"Sense: **{river}**" in markdown(app)
    app.selectbox(key="colour").set_value("built-in labels").run()
    assert "Sense: **riverside**" in markdown(app)
    choose(app, dropped="He has never [bank] there before.")
    assert "No sense fits" in markdown(app) and "Sense:" not in markdown(app)


def test_everyday_sentences_stand_in_until_the_speeches_are_read(tmp_path, monkeypatch):
    (tmp_path / "1900-McKinley.txt").write_text("The tariff is high. The bank holds the tariff.")
    monkeypatch.setattr(samples, "speeches", lambda: tmp_path)
    monkeypatch.setattr(texts, "_speeches", background.Jobs(1))
    monkeypatch.setattr(background.Job, "start", lambda job: None)
    app = visit("explore", view="Senses of a word")
    assert len(names(app)) == 2 and app.get("progress")
    assert "American Presidency Project" in captions(app)
    choose(app, word="tariff")
    assert "will be here soon" in messages(app) and not app.warning
    monkeypatch.setattr(background.Job, "start", START)
    while app.run().get("progress"):
        time.sleep(0.05)
    assert {line["note"] for line in drawn(app, "lines")["lines"]} == {"1900-McKinley"}
    choose(app, word="bank")
    choose(app, search="holds")
    assert lines(app) == ["The bank holds the tariff."] and len(names(app)) >= 2


def test_chinese_model_works_in_every_view(tmp_path):
    text = "我去银行取钱。他在银行工作。我们在河边散步。她去学校上课。\n"
    (tmp_path / "chinese.txt").write_text(text * 100, encoding="utf-8")
    train_small(tmp_path / "chinese.txt", "chinese", max_tokens=500)
    mine = own(text) | {"model": "chinese"}
    app = visit("explore", view="Senses of a word", word="银行", dropped="她去银行。", **mine)
    assert sorted(lines(app)) == ["他在银行工作。", "我去银行取钱。"] and not messages(app)
    choose(app, search="工作")
    assert lines(app) == ["他在银行工作。"]
    app = visit("explore", around="我去___取钱。", **mine)
    assert names(app) == ["我去___取钱。"] and "我去银行取钱。" in lines(app)
    app = visit("explore", view="Words", words="银行，学校", **mine)
    assert names(app) == ["银行", "学校"]
    assert "did not learn" in messages(visit("explore", model="chinese", **SENSES))


def test_one_visitors_text_and_labels_never_show_to_another():
    secret = SENSES | own("A secret bank. Another bank.")
    app = visit("explore", **secret)
    label_store(app).put(Origin.OWN, {Use("A secret ", "bank", "."): "private"})
    assert "private" in names(app.run()) and "A secret bank." in lines(app)
    other = visit("explore", **secret)
    assert "private" not in names(other)
    other = visit("explore", **SENSES | OWN)
    assert "secret" not in other.get("plotly_chart")[0].proto.spec + str(lines(other))


def test_loaded_labels_are_adopted_but_for_sentences_that_have_their_own():
    store = LabelStore({"loaded\tbank\tthe [bank]": "old", "loaded\tbank\ta [Bank]": "theirs"})
    store.put(Origin.OWN, {Use("a ", "Bank", ""): "new"})
    store.adopt_loaded()
    assert store.labels(Origin.OWN, ["bank"]) == {"the [bank]": "old", "a [Bank]": "new"}
    assert not store.labels(Origin.LOADED)


def test_markup_and_breaks_stay_text_in_hovers_and_names():
    use = Use("<b>a</b>\tb\n", "bank", " &amp; <script>")
    trace, named = map_figure.figure(
        [use], {}, np.zeros((1, 2)), Colouring(grouped(["<i>"]), names_of=lambda uses, rows: [])
    )["data"]
    assert trace["hovertext"] == ["&lt;b&gt;a&lt;/b&gt; b <b>[bank]</b> &amp;amp; &lt;script&gt;"]
    assert trace["name"] == "&lt;i&gt;" and named["text"] == ["<b>&lt;i&gt;</b>"]


def test_exported_figure_leaves_the_settings_of_every_map_alone(monkeypatch):
    monkeypatch.setattr(map_figure, "CONFIG", {"scrollZoom": True})
    assert '"scrollZoom": true' in exports.page(go.Figure(), set())
    assert map_figure.CONFIG == {"scrollZoom": True}


@pytest.mark.parametrize(
    "places", [[[0, 0], [0.001, 0], [1, 1]], [[0, 0, 0], [0.23, 0.23, 0.12], [1, -1, 1]]]
)
def test_labels_do_not_pile_up_as_the_camera_sees_them(places):
    spellings = {0: "first", 1: "second", 2: "far"}
    assert map_figure.labels(spellings, np.array(places), range(3))["text"] == ["first", "far"]


def test_label_outranks_a_cards_name_and_three_of_each_label_the_rest():
    given = everyday.by_word()["bank"]
    money, river = ([use for use in given if given[use] == one] for one in ("money", "riverside"))
    app = visit("explore", **SENSES)
    store = label_store(app)
    store.put(Origin.NAME, {river[0]: "water"})
    app.run()
    store.put(Origin.OWN, {river[1]: "mine"})
    cards = {card["name"]: card for card in drawn(app.run(), "cards")["cards"]}
    assert cards["mine"]["count"] == 1 and cards["water"]["count"] >= 9
    store.undo()
    store.put(Origin.OWN, dict.fromkeys(money[:3], "cash"))
    choose(app, colour="my labels", dropped="I deposited my salary at the bank.")
    assert "Sense: **cash**" in markdown(app)
    before = {card["name"]: card["colour"] for card in drawn(app, "cards")["cards"]}
    assert before["water"] == cards["water"]["colour"]

    store.put(Origin.OWN, dict.fromkeys(river[:3], "shore"))
    cards = {card["name"]: card for card in drawn(app.run(), "cards")["cards"]}
    assert cards["cash"]["count"] >= 10 and cards["shore"]["count"] >= 10
    assert cards["cash"]["colour"] == before["cash"]


def test_search_and_dropped_sentence_stay_with_their_word():
    app = visit("explore", search="river", dropped="We sat on the bank.", **SENSES)
    assert 0 < len(lines(app)) < 12
    choose(app, word="mouse")
    assert len(lines(app)) >= 24 and "Use" not in captions(app).split()


def test_blank_in_a_phrase_lists_its_fillers_in_both_views():
    text = own("A war on drugs. The war on drugs. A war on *terror*. No war on crime.")
    for view in ({"around": "war on ___"}, {"view": "Senses of a word", "word": "war on []"}):
        assert "4 in the whole text: drugs\xa02 · *\xa01 · crime\xa01" in markdown(
            visit("explore", **text, **view)
        )


def test_text_with_no_groups_says_how_to_get_some():
    assert "several files" in messages(visit("explore", view="Compare", **OWN))
