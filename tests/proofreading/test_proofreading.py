"""What proofreading flags, and when it offers a word."""

import contextlib
import io

import docx
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from toys import assert_most, configured

from benchmarks import proofreading as benchmark
from c2v import C2VError, proofreading
from c2v.proofreading import comments, slips
from c2v.proofreading.evidence import Evidence, Offer
from c2v.proofreading.look_alikes import Standing, look_alikes
from c2v.results import Correction
from c2v.text.tokeniser import LATEST
from c2v.vocab import Vocab


def flagged(model, text):
    corrections = model.corrections(text)
    assert all(text[flag.start : flag.end] == flag.word for flag in corrections)
    assert corrections == sorted(corrections, key=lambda flag: flag.start)
    return {flag.word: flag.offer for flag in corrections}


def offers(model, text):
    return {word: offer for word, offer in flagged(model, text).items() if offer is not None}


TEXTS = [
    ("The whether was cold and wet.", {"whether": "weather"}),
    ("THE WHETHER WAS COLD AND WET.", {"WHETHER": "WEATHER"}),
    ("Becuase it rained, we stayed at home.", {"Becuase": "Because"}),
    ("I did not recieve your letter.", {"recieve": "receive"}),
    ("Please keep them in seperate boxes.", {"seperate": "separate"}),
    ("What is your adress in London?", {"adress": "address"}),
    ("She wants to becomes a doctor.", {"becomes": "become"}),
    ("The accident occured last night.", {"occured": "occurred"}),
    ("He was refered to a doctor.", {"refered": "referred"}),
    ("It happened in Febuary.", {"Febuary": "February"}),
    ("I buyed alot of apples.", {"buyed": "bought", "alot": "a lot"}),
    ("Last week my brother winned a prize.", {"winned": "won"}),
    ("She sleeped until noon.", {"sleeped": "slept"}),
    ("The childs are playing.", {"childs": "children"}),
    ("My nieghbour's dog barks.", {"nieghbour's": "neighbour's"}),
    ("It is a well-knwon fact.", {"well-knwon": "well-known"}),
    ("Thank you for the informations.", {"informations": "information"}),
    ("I am glad to here that.", {"here": "hear"}),
    ("They could of told us.", {"of": "have"}),
    ("I ate a apple.", {"a": "an"}),
    ("Tom and and Ann came home.", {"and": ""}),
    ("I I forgot my keys.", {"I": ""}),
    ("We're are late.", {"are": ""}),
    ("She can to swim very well.", {"to": ""}),
    ("I would like know the price.", {"know": "to know"}),
    ("We will able to come.", {"able": "be able"}),
    ("The whether was cold and wet", {"whether": "weather"}),
]


def test_most_slips_get_just_the_right_offers(bundled):
    assert_most(TEXTS, lambda text, expected: flagged(bundled, text) == expected, 0.85)


KINDS = [
    ("I did not recieve it.", "spelling"),
    ("I didnt see it.", "apostrophe"),
    ("She wants to becomes a doctor.", "word form"),
    ("I am student.", "missing word"),
    ("I am agree with you.", "extra word"),
    ("Tom and and Ann came home.", "repeated word"),
    ("We ate alot of cake.", "missing space"),
    ("They could of told us.", "wrong word"),
    ("He brushed his teeth and went to elephant.", "unexpected word"),
]


def test_most_flags_name_their_kind(bundled):
    assert_most(KINDS, lambda text, kind: [f.kind for f in bundled.corrections(text)] == [kind])


SOUND = [
    "A history of the town and all",
    "We met Mr Smyth, Mrs Whyte, Muhamad and Priyanka in 1987.",
    "Mateo's coming too, with Jonny and Mr D'Amato.",
    "Please fix the wifi asap.",
    "Her favourite colour is gray.",
    "The seats were unreserved, so I rebooked them.",
    "He took an unprescribed pill.",
    "Our guests are arriving from Italy tonight.",
    "We had tea in a small cafe.",
    "The dose is given in mcg.",
    "He had had enough.",
    "I showed her her room.",
    "You can check in in the afternoon.",
    "It was a mea culpa, repeated ad nauseam.",
    "Sam hurt themself.",
    "?! 12",
    "Whether",
]


@pytest.mark.parametrize("text", SOUND)
def test_sound_text_gets_no_offer(bundled, text):
    assert not offers(bundled, text)


@pytest.fixture(scope="module")
def rash(bundled, tmp_path_factory):
    """It takes any look-alike for better than the word written."""
    thresholds = dict.fromkeys(proofreading.thresholds_of(bundled.network), -400)
    folder = tmp_path_factory.mktemp("rash") / "model"
    return configured(bundled, folder, fitted={"proofread": thresholds})


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Swallow 25 µg each day.", "µg"),
        ("The dose is in µg each day.", "µg"),
        ("Swallow 250 mcg each day.", "mcg"),
        ("Swallow 250\N{NO-BREAK SPACE}mcg each day.", "mcg"),
        ("It is given in mcg/kg each day.", "mcg"),
        ("Let q be the price.", "q"),
        ("Write to @recieve today.", "recieve"),
        ("We used #becuase again.", "becuase"),
        ("Call the `recieve` function.", "recieve"),
        ("Call the my_recieve function.", "recieve"),
        ("The IHME published it.", "IHME"),
        ("We paid an $18 fee.", "an"),
        ("We met Mr Smyth there.", "Smyth"),
    ],
)
def test_units_symbols_handles_code_and_names_are_never_judged(rash, text, word):
    assert word not in flagged(rash, text)


def test_a_model_has_thresholds_of_its_own(bundled, tmp_path):
    thresholds = dict.fromkeys(proofreading.thresholds_of(bundled.network), 400)
    strict = configured(bundled, tmp_path / "model", fitted={"proofread": thresholds})
    text = "I did not recieve your letter."
    assert offers(bundled, text) and not offers(strict, text)


def test_common_slips_cost_less_than_rare_ones():
    def cost(meant, written):
        return slips.spelling(meant, written, sounds_alike=False).cost

    in_order = [
        cost("committee", "commitee"),  # one of two like letters is dropped
        cost("garden", "gardan"),
        cost("garden", "warden"),  # the first letter is another
        cost("locked", "unlocked"),
    ]
    assert in_order == sorted(set(in_order))
    assert list(slips.ways("receive", "recieve")) == [["c:ei>ie"]]
    assert slips.spelling("don't", "dont", sounds_alike=True) == slips.APOSTROPHE


@pytest.mark.parametrize(
    ("word", "standing"),
    [
        ("garden's", Standing.COMMON),
        ("co-operate", Standing.COMMON),
        ("cafe", Standing.COMMON),
        ("gastrostomy", Standing.RARE),
        ("reuploaded", Standing.BUILT),
        ("spoonholder", Standing.BUILT),
        ("gardden", Standing.UNKNOWN),
        ("well-knwon", Standing.UNKNOWN),
    ],
)
def test_a_word_stands_by_the_lists_and_by_its_parts(word, standing):
    assert look_alikes(Vocab({"the": 90, "cafe": 3})).standing(word) == standing


def test_an_offer_has_the_capitals_of_the_word_written(bundled):
    assert flagged(bundled, "Becuase it rained, we stayed.")["Becuase"] == "Because"
    assert flagged(bundled, "WE STAYED BECUASE IT RAINED.")["BECUASE"] == "BECAUSE"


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
    ("text", "word"),
    [
        ("He wasn happy.", "wasn"),
        ("I not know what happened.", "not"),
        ("There is no a problem.", "no"),
        ("I wont to go home.", "wont"),
        ("She dosent a lot of work.", "dosent"),
        ("It is nver the top.", "nver"),
        ("That is very unkind of you, thanks.", "unkind"),
        ("It was a atypical day at work.", "atypical"),
        ("I have unbookedd a table for two.", "unbookedd"),
    ],
)
def test_no_offer_drops_a_negation(rash, text, word):
    offer = flagged(rash, text).get(word)
    assert offer is None or any(sign in offer for sign in ("n't", "no", "never", "un", "atyp"))


def test_no_offer_adds_a_negation(rash):
    assert flagged(rash, "I do now know what happened.").get("now") not in ("not", "no")
    assert flagged(rash, "Sorry, but I can help it.").get("can") != "can't"


@given(st.lists(st.text(max_size=6) | st.sampled_from(["the ", " is ", "n't", "'s", "I ", ". "])))
@example(["It was 20 ℃ or ½ ﬁne, İ ǅ n't."])
def test_fuzz_any_text_gives_its_own_words_back_or_a_clear_error(bundled, pieces):
    with contextlib.suppress(C2VError):
        flagged(bundled, "This is the " + "".join(pieces))


def test_a_word_broken_at_a_lines_end_is_one_word(bundled):
    fit = bundled.proofread("It is impor-\ntant to sleep.")[2]
    assert (fit.word, fit.start, fit.end, fit.known) == ("important", 6, 17, True)


def judged(*cases):
    """The flags for words of one sentence, each with its standing, misfit and offers."""
    (sentence,) = LATEST.sentences(" ".join(f"wording{place}" for place in range(30)))
    against = [
        Evidence(
            sentence.slot(place, place + 1),
            standing,
            misfit,
            0.0,
            [Offer(lead, text, "spelling", True) for text, lead in leads.items()],
        )
        for place, standing, misfit, leads in cases
    ]
    found = proofreading.flags(against, {"common": 4, "unknown": -20, "clear": 2})
    return {int(flag.word.removeprefix("wording")): flag.offer for flag in found}


def test_of_flags_close_together_the_strongest_is_kept_and_every_misspelling():
    assert judged(
        (0, "common", 20, {}),
        (1, "common", 1, {"better": 16}),
        (10, "unknown", 0, {"spelt": -9}),
        (11, "unknown", 0, {"right": -5}),
        (12, "common", 1, {"better": 16}),
        (20, "common", 20, {}),
    ) == {1: "better", 10: "spelt", 11: "right", 20: None}


def test_in_doubt_a_word_is_flagged_without_an_offer():
    assert judged(
        (0, "common", 1, {"hardly better": 3}),
        (5, "common", 1, {"one": 9, "another": 8}),
        (10, "common", 1, {"this word": 9}),
        (11, "common", 1, {"or its neighbour": 8}),
        (20, "common", 1, {"worse": -1}),
        (25, "unknown", 0, {"far off": -40}),
    ) == {0: None, 5: None, 10: None}


def test_another_language_is_spelt_by_the_models_own_words():
    alike = look_alikes(Vocab({"de": 900, "maison": 50, "raison": 40, "the": 1}))
    assert alike.standing("house") == Standing.UNKNOWN
    assert alike.standing("maison") == Standing.COMMON
    found = alike.of("maisn")
    assert set(found) == {"maison", "raison"} and found["maison"].cost < found["raison"].cost


def test_a_word_that_is_drawn_out_has_no_far_look_alikes(bundled):
    assert not look_alikes(bundled.vocab).of("s" + "o" * 2000)
    assert "physics" in look_alikes(bundled.vocab).of("fisiks")


def test_a_text_is_read_past_the_limit_on_a_typed_one(bundled):
    text = "It rained." + "\n" * 100_000 + "I did not recieve it."
    assert flagged(bundled, text) == {"recieve": "receive"}


def test_word_file_has_the_text_as_written_and_a_comment_on_each_flag():
    parts = [
        ("A <b>\x01 whether.\r\nIn in ", [Correction("whether", 7, 14, "weather", "spelling")]),
        ("it.\n\nOdd.", [Correction("Odd", 5, 8, None, "unexpected word")]),
    ]
    document = docx.Document(io.BytesIO(comments.word(parts)))
    assert [one.text for one in document.paragraphs] == ["A <b>  whether.", "In in it.", "", "Odd."]
    spelling, odd = (comment.text for comment in document.comments)
    assert spelling == "Spelling. Write “weather”." and odd.startswith("Unexpected word. Check")
    anchored = document.element.xpath("//w:commentRangeStart/following-sibling::w:r[1]")
    assert [run.text for run in anchored] == ["whether", "Odd"]


def test_expected_words_are_those_of_a_plain_fill(tiny):
    text = "blue red bluedog dog. red green bluefox cat."
    fit = tiny.proofread(text)[7]
    expected = proofreading.expected(tiny.engine, tiny.codec, text, fit, 2)
    fillings = tiny.fill("red green [] cat.", 2, rerank=False)
    assert expected == pytest.approx({f.words[0]: f.probability for f in fillings}, rel=1e-4)


def test_benchmark_counts_an_offer_that_brings_a_sentence_nearer_to_any_correction():
    given = benchmark.Texts(
        ["He go home.", "I like dog."],
        [("He went home.", "He goes home now."), ("I like dogs.", "I love all dogs.")],
        ["Five words of technical text."],
    )
    learners = [
        Correction("go", 3, 5, "goes", ""),
        Correction("like", 15, 19, None, ""),
        Correction("dog", 20, 23, "dig", ""),
    ]
    outcome = benchmark.outcome(given, [learners, [], learners[:1]])
    assert outcome == benchmark.Outcome(2, helpful=1, edits=2, in_corrected=0, in_technical=200)
