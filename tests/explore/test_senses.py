"""Senses: clusters, cards, the concordance and labels."""

import dataclasses
from collections import Counter

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score
from toys import assert_most

from c2v import C2VError, explore
from c2v.explore import Passages, clustering, everyday, points, search, senses
from c2v.explore.cards import Senses
from c2v.explore.passages import Use

RNG = np.random.default_rng(0)
BLOBS = (np.repeat(np.eye(3, 16), 30, axis=0) + RNG.normal(0, 0.08, (90, 16))).astype(np.float32)


def uses_in(model, word, *sentences):
    return explore.uses_of(model, word, Passages(("mine", sentence) for sentence in sentences))


def test_everyday_set_has_sixty_words_with_twelve_uses_of_each_sense():
    words = everyday.by_word()
    assert len(words) >= 60
    text = everyday.everyday()
    for word, sense_of in words.items():
        counts = Counter(sense_of.values())
        assert len(counts) >= 2 and min(counts.values()) >= 12, word
        assert set(sense_of) <= set(text.uses(text.find(*search.forms_of(word)))), word


def test_clusters_find_their_own_number_and_survive_duplicates():
    assert sorted(np.bincount(explore.cluster(BLOBS))) == [30, 30, 30]
    assert explore.cluster(BLOBS[:30]).tolist() == [0] * 30
    assert explore.cluster(np.ones((9, 4), np.float32), 3).tolist() == [0] * 9
    assert sorted(np.bincount(explore.cluster(BLOBS[26:34]))) == [4, 4]
    assert explore.cluster(BLOBS[:0]).tolist() == []
    assert len(set(explore.cluster(BLOBS[:2], 5))) == 2
    assert [len(set(explore.cluster(BLOBS, count))) for count in range(1, 9)] == [*range(1, 9)]


def test_rare_sense_stands_beside_a_common_one_even_past_the_sample():
    truth = (np.arange(1500) % 33 == 0).astype(int)
    vectors = (np.eye(2, 16)[truth] + RNG.normal(0, 0.15, (1500, 16))).astype(np.float32)
    assert explore.cluster(vectors).tolist() == truth.tolist()


def test_cards_reuse_the_contexts_of_the_model_that_found_the_uses_and_of_no_other(
    bundled, monkeypatch
):
    baseline = bundled.baseline()
    uses = explore.uses_of(bundled, "spring", everyday.everyday())
    unread = dataclasses.replace(uses, readings={})
    assert explore.sense_cards(baseline, uses) == explore.sense_cards(baseline, unread)
    read_again = explore.sense_cards(bundled, unread)
    monkeypatch.setattr(bundled.encoder, "encode", None)
    assert explore.sense_cards(bundled, uses) == read_again


def test_cards_of_bank_are_its_two_senses_with_telling_names(bundled):
    uses = explore.uses_of(bundled, "Banks", everyday.everyday(), inflected=True)
    given = everyday.by_word()["bank"]
    cards = explore.sense_cards(bundled, uses)
    money, river = sorted(cards, key=lambda card: given.get(card.examples[0], "money"))
    assert {given.get(use, "money") for use in money.examples} == {"money"}
    assert [given[use] for use in river.examples] == ["riverside"] * 3
    assert {"shore", "side", "slope"} & set(river.name.split(", "))
    assert {"cash", "deposit", "funds", "mortgage", "loan"} & set(money.name.split(", "))
    assert sorted(money.members + river.members) == list(range(len(uses.items)))
    assert river.share == len(river.members) / len(uses.items)
    clusters = np.isin(range(len(uses.items)), river.members).astype(int)
    names = explore.cluster_names(bundled, "banks", uses.items, clusters)
    assert [", ".join(words) for words in names] == [money.name.lower(), river.name.lower()]
    assert len(explore.sense_cards(bundled, uses, 3)) == 3


def test_most_words_cards_agree_with_the_everyday_labels(bundled):
    def agrees(word, given):
        uses = explore.uses_of(bundled, word, everyday.everyday(), inflected=True)
        cards = explore.sense_cards(bundled, uses)
        found = {uses.items[row]: card.name for card in cards for row in card.members}
        return adjusted_rand_score(list(given.values()), [found[use] for use in given]) > 0.5

    assert_most(list(everyday.by_word().items())[::3], agrees)


def test_word_used_in_one_way_has_one_card(bundled):
    days = [
        f"{who} {did} on Monday{when}."
        for who, did in [("We", "met"), ("She", "left"), ("They", "arrived"), ("He", "called")]
        for when in ["", " morning", " night", " at noon"]
    ]
    (card,) = explore.sense_cards(bundled, uses_in(bundled, "monday", *days))
    assert card.share == 1 and set(card.name.split(", ")) & {"Sunday", "Friday", "Saturday"}


@pytest.mark.parametrize("sentences", [["zzz"], ["a zzz", "a zzz"], ["red zzz cat."] * 20])
def test_unknown_word_and_tiny_texts_get_a_card_from_both_engines(tiny, sentences):
    for model in (tiny, tiny.baseline()):
        (card,) = explore.sense_cards(model, uses_in(model, "zzz", *sentences))
        assert len(card.members) == len(sentences) and len(card.examples) == 1 and card.name


def test_inflected_forms_count_only_when_asked_for(tiny):
    text = Passages([("mine", "I saw a saw. He saws. We see. Two mice and a mouse.")])

    def found(word, **options):
        return [use.word for use in explore.uses_of(tiny, word, text, **options).items]

    assert found("mouse") == ["mouse"]
    assert found("mouse", inflected=True) == found("mice", inflected=True) == ["mice", "mouse"]
    assert found("saw", inflected=True) == ["saw", "saw", "saws"]


def test_concordance_sorts_by_either_side_and_searches_whole_words(tiny):
    uses = uses_in(tiny, "cat", "A red  cat sat.", "The blue cat ran, tired.", "An old cat ate.")

    def lefts(**options):
        return [line.left for line in explore.concordance(uses, **options)]

    assert explore.concordance(uses).to_dicts()[0] == {
        "left": "A red",
        "word": "cat",
        "right": "sat.",
        "sense": "",
        "source": "mine",
    }
    assert lefts(sort="left") == ["The blue", "An old", "A red"]
    assert lefts(sort="right") == ["An old", "The blue", "A red"]
    assert lefts(search="RED") == lefts(search="red cat") == ["A red"]  # not "tired"
    assert lefts(search="at") == [] and lefts(search="tir*") == ["The blue"]
    cards = explore.sense_cards(tiny, uses, 2)
    assert [line.sense for line in explore.concordance(uses, cards)] == [
        card.name for card in cards for _ in card.members
    ]
    with pytest.raises(C2VError, match="Choose from: sense, left, right, text"):
        explore.concordance(uses, sort="size")


def test_labels_spread_from_the_nearest_labelled_context():
    found = explore.spread(BLOBS, BLOBS[[70, 0, 40]], ["c", "a", "b"])
    assert [sense.label for sense in found] == list("a" * 30 + "b" * 30 + "c" * 30)
    assert found[5].neighbour == 1


def test_label_of_a_fixed_phrase_leaves_the_rest_of_its_card_alone(bundled):
    sentences = [
        "The World Bank and the United Nations will help developing countries.",
        "Poor nations look to the World Bank for development aid.",
        "We support the World Bank and the International Monetary Fund.",
        "Our allies have joined the World Bank in aid to Africa.",
        "International aid goes through the World Bank and other institutions.",
    ]
    usual = [use.before + use.word + use.after for use in everyday.by_word()["bank"]]
    uses = uses_in(bundled, "bank", *sentences, *usual)
    found = Senses(bundled, uses, 2)
    labels = dict.fromkeys(uses.items[:4], "World Bank")
    taken = senses.spread_in_cards(found, uses.items, found.rows, labels)
    assert taken[:5] == ["World Bank"] * 5 and taken[5:].count("World Bank") <= 2


@pytest.mark.parametrize("count", [1, 2, 3])
def test_lone_label_never_stands_for_a_whole_card(bundled, count):
    def leaves_some(word, given):
        uses = explore.uses_of(bundled, word, everyday.everyday(), inflected=True)
        found = Senses(bundled, uses, 1)
        labels = dict.fromkeys(uses.items[:: len(uses.items) // count][:count], "mine")
        taken = senses.spread_in_cards(found, uses.items, found.rows, labels)
        return count <= taken.count("mine") < 0.75 * len(taken)

    assert_most(list(everyday.by_word().items())[::6], leaves_some)


def test_three_labels_of_each_sense_label_most_of_the_rest(bundled):
    def labels_well(word, given):
        uses = explore.uses_of(bundled, word, everyday.everyday(), inflected=True)
        found = Senses(bundled, uses, None)
        of_each = ([use for use in given if given[use] == one] for one in set(given.values()))
        labels = {use: given[use] for some in of_each for use in some[:3]}
        taken = senses.spread_in_cards(found, uses.items, found.rows, labels)
        label_of = dict(zip(uses.items, taken, strict=True))
        return np.mean([label_of[use] == given[use] for use in given]) > 0.8

    assert_most(list(everyday.by_word().items())[::3], labels_well)


def test_unlike_context_fits_no_label(bundled):
    given = everyday.by_word()["bank"]
    labelled = bundled.embed(use.marked for use in given)
    typed = bundled.embed(["He rowed to the far [bank].", "He has never [bank] there before."])
    river, other = explore.spread(typed, labelled, list(given.values()))
    assert river.fits and river.label == "riverside" and not other.fits


def test_labels_come_back_from_their_file_as_they_were():
    odd = Use('=1, "a" [b] \\ ', "bank", " ___ [3]")
    assert Use.unmarked(odd.marked) == odd
    labels = {odd.marked: "@river", "- a [bank]": "café", "in [1990]": "year", "去[银行]了": "钱"}
    content = senses.write_labels(labels)
    assert senses.read_labels("labels.csv", content) == (labels, [])
    read, problems = senses.read_labels("labels.csv", content + b"no slot,x\nin [1990],other\n")
    assert read == labels
    assert problems[0].startswith("Row 6") and "An earlier row" in problems[1]
    assert senses.read_labels("a.csv", "label;sentence\ncafe\u0301;a [b]".encode())[0] == {
        "a [b]": "café"
    }
    with pytest.raises(C2VError, match="no rows"):
        senses.read_labels("a.csv", b"sentence,label\n")
    in_gbk = "sentence,label\n去[银行]了,钱\n".encode("gbk")
    assert senses.read_labels("labels.csv", in_gbk, "gbk") == ({"去[银行]了": "钱"}, [])


def test_number_of_uses_shown_never_changes_the_senses(bundled, monkeypatch):
    monkeypatch.setattr(points, "SAMPLE", 40)
    found = []
    for limit in (7, 30, 45, 500):
        uses = explore.uses_of(bundled, "charge", everyday.everyday(), limit, inflected=True)
        cards = explore.sense_cards(bundled, uses)
        senses = {uses.items[row]: card.name for card in cards for row in card.members}
        assert len(senses) == len(uses.items)
        found.append(([(card.name, card.examples) for card in cards], senses))
    for cards, senses in found:
        assert cards == found[-1][0] and senses.items() <= found[-1][1].items()


def test_doubtful_row_goes_to_the_commoner_sense():
    common, rare = np.eye(2, dtype=np.float32)
    rows = np.array([[0.66, 0.75], [0.2, 0.98]], np.float32)
    assert clustering.nearest(rows, [np.tile(common, (96, 1)), np.tile(rare, (4, 1))]).tolist() == [
        0,
        1,
    ]


def test_names_and_near_words_tell_the_senses_apart(bundled):
    uses = explore.uses_of(bundled, "bat", everyday.everyday())
    one, other = explore.sense_cards(bundled, uses, 2)
    assert one.name != other.name
    assert one.near and other.near and not set(one.near.split(", ")) & set(other.near.split(", "))
