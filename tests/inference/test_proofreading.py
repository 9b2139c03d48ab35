"""What proofreading flags, and when it offers a word."""

import pytest

from benchmarks import proofreading as benchmark
from c2v.inference import proofreading
from c2v.inference.look_alikes import look_alikes
from c2v.inference.proofreading import Suspicion, Thresholds
from c2v.results import Fit
from c2v.vocab import Vocab


def flagged(model, text):
    review = proofreading.review(model.engine, model.codec, text)
    assert all(text[flag.fit.start : flag.fit.end] == flag.fit.word for flag in review.flags)
    return {flag.fit.word: flag.offer for flag in review.flags}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The whether was cold and wet.", {"whether": "weather"}),
        ("THE WHETHER WAS COLD AND WET.", {"WHETHER": "WEATHER"}),
        ("Becuase it rained, we stayed at home.", {"Becuase": "Because"}),
        ("I did not recieve your letter.", {"recieve": "receive"}),
        ("Please keep them in seperate boxes.", {"seperate": "separate"}),
        ("What is your adress in London?", {"adress": "address"}),
        ("She wants to becomes a doctor.", {"becomes": "become"}),
        ("A history of the town and all", {}),
        ("They grouped the children by age.", {}),
        ("We met Mr Smyth and Jonh in 1987.", {}),
        ("The whether was cold and wet", {"whether": "weather"}),
        ("?! 12", {}),
        ("Whether", {}),
    ],
)
def test_flags_and_offers(bundled, text, expected):
    assert flagged(bundled, text) == expected


def test_a_word_broken_at_a_lines_end_is_one_word(bundled):
    fit = bundled.proofread("It is impor-\ntant to sleep.")[2]
    assert (fit.word, fit.start, fit.end, fit.known) == ("important", 6, 17, True)


def test_of_flags_close_together_the_one_with_an_offer_is_kept():
    def evidence(sentence, place, misfit, rival=None, lead=0.0):
        fit = Fit(f"{sentence}.{place}", 0, 0, misfit is not None, None, misfit)
        return Suspicion(fit, sentence, place, rival, lead)

    against = [
        evidence(0, 0, 9.0),  # spoilt by the next
        evidence(0, 1, 1.0, "better", 16.0),
        evidence(0, 2, None, "spelt", -3.0),
        evidence(0, 9, 6.0, "hardly better", 5.9),
        evidence(0, 20, 4.9),
        evidence(1, 1, 7.0),
    ]
    found = proofreading.flags(against, Thresholds(swap=6, spelling=-9, odd=5))
    assert [(flag.fit.word, flag.offer) for flag in found] == [
        ("0.1", "better"),
        ("0.2", "spelt"),
        ("1.1", None),
        ("0.9", None),
    ]


def test_look_alikes_are_near_for_their_length_or_forms_of_the_word():
    vocab = Vocab(dict.fromkeys(["form", "from", "go", "went", "to", "is", "4o", "hamster"], 1))
    found = look_alikes(vocab, ["form", "go", "hamstr", "hamsters"])
    named = {word: {vocab.words[i]: edits for i, edits in alike} for word, alike in found.items()}
    assert named == {
        "form": {"from": 1},
        "go": {"to": 1, "went": 0},
        "hamstr": {"hamster": 1},
        "hamsters": {},  # unknown to the model, but a real word
    }


def test_expected_words_are_those_of_a_plain_fill(tiny):
    text = "blue red bluedog dog. red green bluefox cat."
    fit = tiny.proofread(text)[7]
    expected = proofreading.expected(tiny.engine, tiny.codec, text, fit, 2)
    fillings = tiny.fill("red green [] cat.", 2, rerank=False)
    assert expected == pytest.approx({f.words[0]: f.probability for f in fillings}, rel=1e-4)


def test_benchmark_counts_what_is_found_and_keeps_its_parts_apart(bundled):
    assert not set(benchmark.everyday(True)) & set(benchmark.everyday(False))
    cases = [
        benchmark.Case("The ", "weather", "whether", " was cold and wet."),
        benchmark.Case("The ", "cat", "dog", " was asleep."),
        benchmark.Case("It was ", "becuase", "because", " of the rain."),
    ]
    outcome = benchmark.outcome(benchmark.examine(bundled, cases), proofreading.THRESHOLDS)
    assert outcome == benchmark.Outcome(1, mended=1, misled=0, false_alarms=1, false_offers=1)
