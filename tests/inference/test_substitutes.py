"""A substitute has the word's part of speech and sense, and is not the word spelt another way."""

import numpy as np
import pytest
from toys import assert_most

from c2v.inference import substitutes
from c2v.text import english, forms


def words(results):
    return [row.word for row in results]


def favouring(engine, favoured):
    """The scores of a slot that lifts a few words far above their frequency."""
    fits = engine.prior.copy()
    fits[engine.vocab.encode(favoured.split())] += 15
    return fits


@pytest.mark.parametrize(
    ("favoured", "kept", "left_out"),
    [("ate sang wrote", "climbed", "shrub"), ("tulip daisy orchid", "shrub", "climbed")],
)
def test_the_slots_likely_words_choose_the_part_of_speech(bundled, favoured, kept, left_out):
    near = substitutes.looked_up(bundled.engine, favouring(bundled.engine, favoured), ["rose"]).near
    assert kept in near and not {left_out, "roseate"} & near.keys()


def test_a_word_gains_when_the_others_of_its_sense_suit_the_slot(bundled):
    def cost(favoured):
        fits = favouring(bundled.engine, f"beautiful {favoured}")
        near = substitutes.looked_up(bundled.engine, fits, ["bright"]).near
        return near["smart"] - near["luminous"]

    assert cost("intelligent") < cost("radiant")


def test_the_baseline_keeps_every_part_of_speech(bundled):
    engine = bundled.baseline().engine
    near = substitutes.looked_up(engine, favouring(engine, "ate sang wrote"), ["rose"]).near
    assert {"climbed", "shrub"} <= near.keys()


def test_a_word_with_no_score_does_not_sink_its_sense(bundled):
    fits = favouring(bundled.engine, "ate")
    fits[bundled.vocab.ids["commences"]] = -np.inf
    assert np.isfinite(substitutes.looked_up(bundled.engine, fits, ["begins"]).near["starts"])


PARTS_OF_SPEECH = [
    ("Wages [rose] in the spring.", "rose", "VERB"),
    ("He picked a white [rose].", "rose", "NOUN"),
    ("We should [book] a room.", "book", "VERB"),
    ("She lent me a [book].", "book", "NOUN"),
    ("They [watch] the birds.", "watch", "VERB"),
    ("I lost my gold [watch].", "watch", "NOUN"),
    ("He is a [kind] man.", "kind", "ADJ"),
    ("It is a new [kind] of engine.", "kind", "NOUN"),
    ("The suitcase is quite [light].", "light", "ADJ"),
    ("I [saw] her at the station.", "saw", "VERB"),
]


def test_most_lists_keep_to_the_part_of_speech(bundled):
    def keeps(text, word, part):
        readings = [reading for reading in forms.readings(word) if reading[1] == part]
        found = words(bundled.substitutes(text))
        return found and set(found) <= english.thesaurus(word, *readings).near.keys()

    assert_most(PARTS_OF_SPEECH, keeps)


SPELLINGS = [
    ("neighbour", "neighbor"),
    ("centres", "centers"),
    ("realised", "realized"),
    ("grey", "gray"),
    ("plough", "plow"),
    ("defence", "defense"),
    ("adviser", "advisor"),
]


@pytest.mark.parametrize("thesaurus", [True, False])
@pytest.mark.parametrize("pair", SPELLINGS)
def test_no_substitute_is_another_spelling_of_the_word(bundled, pair, thesaurus):
    for model in (bundled, bundled.baseline()):
        for word, other in (pair, pair[::-1]):
            found = words(model.substitutes(f"It is [{word}].", top_k=200, thesaurus=thesaurus))
            assert found and other not in found


@pytest.mark.parametrize(
    ("word", "other"),
    [("rise", "raise"), ("partly", "partially"), ("especially", "specially"), ("sleek", "slick")],
)
def test_a_synonym_that_is_spelt_much_alike_is_another_word(word, other):
    assert other not in english.in_any_spelling(word)


def test_a_list_has_one_spelling_of_each_word(bundled):
    found = words(bundled.substitutes("I [realised] that I was late.", top_k=100))
    assert not {"recognised", "recognized"} <= set(found)


def test_another_spelling_is_scored_if_it_is_a_candidate(bundled):
    assert bundled.substitutes("I like the [colour].", ["color"])[0].rank


def test_the_thesaurus_has_every_part_of_speech_of_a_word_alone():
    assert {"climbed", "shrub", "roseate"} <= english.thesaurus("rose").near.keys()


def test_a_word_that_only_holds_the_replaced_one_does_not_lead_for_that(bundled):
    texts = ["Prices [rose] last year.", "Wages [rose] by a tenth.", "Sales [rose] in May."]
    assert_most(
        [(text,) for text in texts], lambda text: bundled.substitutes(text)[0].word != "arose", 0.6
    )


def test_a_noun_with_only_general_words_above_it_gets_the_models_own_and_a_note(bundled):
    found = bundled.substitutes("She is our [neighbour].")
    assert found and not {"person", "object", "border"} & set(words(found))
    assert "lacks synonyms" in found.note


def test_a_list_says_if_even_its_first_fits_far_worse_than_the_word(bundled):
    assert "fits far worse" in bundled.substitutes("It is raining cats and [dogs].").note
    assert not bundled.substitutes("The film [begins] at noon.").note
