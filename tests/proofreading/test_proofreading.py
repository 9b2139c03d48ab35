"""What proofreading flags, and when it offers a word."""

import contextlib

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from toys import assert_most, configured

from benchmarks import proofreading as benchmark
from c2v import C2VError, proofreading
from c2v.proofreading.evidence import Evidence
from c2v.proofreading.look_alikes import Slip, look_alikes
from c2v.results import Correction
from c2v.vocab import Vocab


def flagged(model, text):
    corrections = model.corrections(text)
    assert all(text[flag.start : flag.end] == flag.word for flag in corrections)
    assert corrections == sorted(corrections, key=lambda flag: flag.start)
    return {flag.word: flag.offer for flag in corrections}


TEXTS = [
    ("The whether was cold and wet.", {"whether": "weather"}),
    ("THE WHETHER WAS COLD AND WET.", {"WHETHER": "WEATHER"}),
    ("Becuase it rained, we stayed at home.", {"Becuase": "Because"}),
    ("I did not recieve your letter.", {"recieve": "receive"}),
    ("Please keep them in seperate boxes.", {"seperate": "separate"}),
    ("What is your adress in London?", {"adress": "address"}),
    ("She wants to becomes a doctor.", {"becomes": "become"}),
    ("A history of the town and all", {}),
    ("They grouped the children by age.", {}),
    ("We met Mr Smyth and Priyanka in 1987.", {}),
    ("Mateo's coming too.", {}),
    ("The accident occured last night.", {"occured": "occurred"}),
    ("He was refered to a doctor.", {"refered": "referred"}),
    ("It happened in Febuary.", {"Febuary": "February"}),
    ("I buyed alot of apples.", {"buyed": "bought", "alot": "a lot"}),
    ("I teach fisiks at school.", {"fisiks": "physics"}),
    ("I like qzxvw.", {"qzxvw": None}),
    ("Please fix the wifi asap.", {}),
    ("IHME published the data.", {}),
    ("Her favourite colour is gray.", {}),
    ("We did a mistake.", {"did": "made"}),
    ("I am good in math.", {"in": "at"}),
    ("It is good in theory.", {}),
    ("Yesterday I go to the gym.", {"go": "went"}),
    ("Thank you for the informations.", {"informations": "information"}),
    ("I do not want to loose my ticket.", {"loose": "lose"}),
    ("I am glad to here that.", {"here": "hear"}),
    ("The dog is in it's kennel.", {"it's": "its"}),
    ("We walked in in the park.", {"in": ""}),
    ("Tom and and Ann came home.", {"and": ""}),
    ("I I forgot my keys.", {"I": ""}),
    ("He had had enough.", {}),
    ("It was 20 ℃ outside.", {}),
    ("The whether was cold and wet", {"whether": "weather"}),
    ("?! 12", {}),
    ("Whether", {}),
]


def test_most_texts_get_just_the_right_flags_and_offers(bundled):
    assert_most(TEXTS, lambda text, expected: flagged(bundled, text) == expected, 0.85)


@pytest.mark.parametrize(
    ("text", "misspelt"),
    [
        ("I did not recieve your letter.", {"recieve"}),
        ("I buyed alot of apples.", {"buyed", "alot"}),
        ("I like qzxvw.", {"qzxvw"}),
        ("We met Mr Smyth and Priyanka in 1987.", set()),
        ("Mateo's coming too.", set()),
        ("Please fix the wifi asap.", set()),
        ("IHME published the data.", set()),
        ("Her favourite colour is gray.", set()),
        ("It was 20 ℃ outside.", set()),
        ("The whether was cold and wet.", set()),
    ],
)
def test_under_its_own_high_thresholds_a_model_flags_only_misspellings(strict, text, misspelt):
    assert flagged(strict, text) == dict.fromkeys(misspelt)


def test_an_offer_has_the_capitals_of_the_word_written(bundled):
    assert flagged(bundled, "Becuase it rained, we stayed.")["Becuase"] == "Because"
    assert flagged(bundled, "WE STAYED BECUASE IT RAINED.")["BECUASE"] == "BECAUSE"


@pytest.fixture(scope="module")
def strict(bundled, tmp_path_factory):
    thresholds = dict.fromkeys(proofreading.thresholds_of(bundled.network), 400)
    folder = tmp_path_factory.mktemp("strict") / "model"
    return configured(bundled, folder, fitted={"proofreading": thresholds})


NEGATIVES = [
    *("I don't like cold soup.", "We haven't seen it yet.", "I can't find my keys."),
    *("It isn't far.", "She doesn't eat meat.", "They won't come.", "He wasn't at home."),
    *("You shouldn't say that.", "We didn't hear you.", "Don't touch it.", "I couldn't go."),
]


def test_most_negatives_get_their_apostrophe_back(bundled):
    def is_mended(text):
        (right,) = (word for word in text.split() if "'" in word)
        return flagged(bundled, text.replace("'", "")) == {right.replace("'", ""): right}

    assert_most([(text,) for text in NEGATIVES], is_mended)


@pytest.mark.parametrize(
    "word", ["not", "no", "never", "don't", "can't", "dont", "wont", "dosent", "wasn", "nver"]
)
def test_no_offer_drops_a_negation(bundled, word):
    (slips,) = look_alikes(bundled.vocab).of([word])
    negations = {"no", "not", "nor", "none", "never", "neither", "cannot"}
    for offer in (offer for offer, slip in slips.items() if slip != Slip.DOUBTFUL):
        assert "n't" in offer or negations & set(offer.removesuffix("'s").split()), offer
    assert flagged(bundled, "He wasn happy.")["wasn"] in (None, "wasn't")


def test_no_offer_adds_a_negation(bundled):
    now, can = look_alikes(bundled.vocab).of(["now", "can"])
    assert "know" in now and not {"not", "no"} & set(now)
    assert "cat" in can and "can't" not in can


@given(st.lists(st.text(max_size=6) | st.sampled_from(["the ", " is ", "n't", "'s", "I ", ". "])))
@example(["It was 20 ℃ or ½ ﬁne, İ ǅ n't."])
def test_fuzz_any_text_gives_its_own_words_back_or_a_clear_error(bundled, pieces):
    with contextlib.suppress(C2VError):
        flagged(bundled, "This is the " + "".join(pieces))


def test_a_word_broken_at_a_lines_end_is_one_word(bundled):
    fit = bundled.proofread("It is impor-\ntant to sleep.")[2]
    assert (fit.word, fit.start, fit.end, fit.known) == ("important", 6, 17, True)


def test_of_flags_close_together_the_one_with_an_offer_is_kept():
    def evidence(sentence, place, misfit, offer=None, lead=0.0):
        word = Correction(f"w{sentence}.{place}", 0, 0, None)
        leads = {offer: (Slip.LETTER, lead)} if offer else {}
        return Evidence(word, sentence, place, misfit is None, misfit, leads)

    against = [
        evidence(0, 0, 9.0),  # spoilt by the next
        evidence(0, 1, 1.0, "better", 16.0),
        evidence(0, 2, None, "spelt", 0.0),
        evidence(0, 9, 6.0, "hardly better", 5.9),
        evidence(0, 20, 4.9),
        evidence(1, 1, 7.0),
    ]
    found = proofreading.flags(against, {Slip.LETTER: 6, "misspelt": -9, "odd": 5})
    assert [(flag.word, flag.offer) for flag in found] == [
        ("w0.1", "better"),
        ("w0.2", "spelt"),
        ("w1.1", None),
        ("w0.9", None),
    ]


def test_another_language_is_spelt_by_the_models_own_words():
    alike = look_alikes(Vocab({"de": 900, "maison": 50, "raison": 40, "the": 1}))
    assert alike.is_misspelt("house") and not alike.is_misspelt("maison")
    assert list(alike.of(["maisn"])) == [{"maison": Slip.LETTER, "raison": Slip.LETTERS}]


def test_expected_words_are_those_of_a_plain_fill(tiny):
    text = "blue red bluedog dog. red green bluefox cat."
    fit = tiny.proofread(text)[7]
    expected = proofreading.expected(tiny.engine, tiny.codec, text, fit, 2)
    fillings = tiny.fill("red green [] cat.", 2, rerank=False)
    assert expected == pytest.approx({f.words[0]: f.probability for f in fillings}, rel=1e-4)


def test_benchmark_counts_what_is_found_and_keeps_its_parts_apart(bundled):
    assert not set(benchmark.marked("learners-tune")) & set(benchmark.marked("learners-test"))
    cases = [
        benchmark.Case("The ", "weather", "weathr", " was cold and wet."),
        benchmark.Case("The ", "baby", "dog", " was asleep."),
        benchmark.Case("It was ", "becuase", "because", " of the rain."),
    ]
    thresholds = proofreading.thresholds_of(bundled.network)
    outcome = benchmark.outcome(benchmark.examine(bundled, cases), thresholds)
    assert outcome == benchmark.Outcome(1, mended=1, misled=0, false_alarms=1, false_offers=1)
