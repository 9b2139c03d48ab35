"""What a search and a label reach on the Senses view, and the legend of a mixed map."""

import json

import pytest
from visiting import choose, drawn, label_store, messages, visit

from c2v.explore import everyday
from c2v.explore.passages import Use
from c2v.ui.explore import sense_view
from c2v.ui.explore.label_store import Origin

SENSES = {"view": "Senses of a word", "corpus": "Everyday sentences"}


@pytest.fixture
def few_shown(monkeypatch):
    monkeypatch.setattr(sense_view, "LIMITS", (6, 500))


def listed(app):
    lines = drawn(app, "lines")["lines"]
    return [(line["left"], line["right"], line["group"], line["colour"]) for line in lines]


def cards(app):
    return {card["name"]: card["count"] for card in drawn(app, "cards")["cards"]}


def figure(app):
    return json.loads(app.get("plotly_chart")[0].proto.spec)


@pytest.mark.parametrize("colour", ["sense", "built-in labels"])
def test_search_lists_uses_off_the_map_as_a_whole_map_would(few_shown, colour):
    asked = SENSES | {"colour": colour, "sort": "As in the text"}
    app = visit("explore", **asked)
    before = cards(app), figure(app)
    choose(app, search="the bank")
    whole = listed(visit("explore", search="the bank", limit=500, **asked))
    assert listed(app) == whole and len(whole) > 6 and len({line[2] for line in whole}) > 1
    assert (cards(app), figure(app)) == before
    assert listed(choose(app, search="qqqq")) == [] and not messages(app)


def test_search_takes_a_hyphen_for_a_space_past_the_map(few_shown):
    text = "A long-term plan. A plan for the long term. A long plan. " * 4
    own = {"corpus": "Your own", "explored": text, "word": "plan"}
    for typed in ("long term", "long-term"):
        assert len(listed(visit("explore", search=typed, **SENSES | own))) == 8


def test_one_label_does_not_take_its_card():
    given = everyday.by_word()["bank"]
    first, second, *_ = (use for use in given if given[use] == "money")
    app = visit("explore", **SENSES)
    store = label_store(app)
    store.put(Origin.NAME, {first: "money"})
    store.put(Origin.OWN, {Use(second.before, second.word, second.after): "odd"})
    counts = cards(choose(app, colour="my labels"))
    assert counts["money"] > 3 * counts["odd"] > 0


def test_legend_explains_each_shape_around_a_blank():
    mixed = figure(visit("explore", view="Around a blank", corpus="Everyday sentences"))
    markers = [trace for trace in mixed["data"] if trace["mode"] == "markers"]
    shapes = {shape for one in markers if "customdata" in one for shape in one["marker"]["symbol"]}
    legend = {one["marker"]["symbol"] for one in markers if one.get("showlegend", True)}
    assert mixed["layout"]["showlegend"] and legend == shapes and len(shapes) == 3
    assert not figure(visit("explore", **SENSES))["layout"]["showlegend"]
