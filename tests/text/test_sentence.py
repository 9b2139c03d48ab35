"""Every feature reads the same sentences and the same words in a text."""

import numpy as np
import pytest
from readers.making import paragraphs

import c2v
from c2v import C2VError, explore
from c2v.explore import Passages, points
from c2v.text import blanks
from c2v.text.tokeniser import LATEST
from c2v.training.preparing.lexicon import Lexicon

LONG = "The small shop on the corner, which has sold maps and string since"


@pytest.mark.parametrize(
    "sentences",
    [
        ["My Holiday", "We went to Paris."],
        ["Mrs. Lee and I", "We went to Paris."],
        ["About me", "We live in Leeds."],
        ["Dear Tom,", "We are well."],
        ["A Day That I Will Never Forget", "We went to Paris."],
        ["Eggs", "Milk", "We need bread"],
        ["You need:", "two eggs", "milk", "Mix them."],
        ["is it far?", "no it is quite near to us", "then we can walk there."],
        ["It was late.", "We all went out to see\nwhat had happened.", "Nobody knew.", "The End"],
        ["Choose the best ending", "a) the cat sat down", "b) the dog ran off", "Then stop."],
        ["The next day\nwe went home."],
        ["She gave it to\nWe Care, a charity."],
        [f"{LONG}\nwe were children, and whose owner never once took a holiday, is to\nclose."],
        [
            "Our Town",
            f"{LONG}\nwe were children, and whose owner never once took a holiday, is to\nclose.",
        ],
    ],
)
def test_line_break_ends_a_sentence_unless_it_only_wraps_one(sentences):
    text = "\n".join(sentences)
    assert [one.written for one in LATEST.sentences(text)] == sentences
    assert Passages([("mine", text)]).sentences == sentences
    assert [one.written for one in blanks.parse(text, need_slot=False).sentences] == sentences
    lengths = [len(LATEST.words(one)) for one in sentences]
    assert Lexicon().sentences("\n".join(paragraphs("a.txt", text)))[1].tolist() == lengths


@pytest.mark.parametrize("title", ["My Holiday\n", "My holiday\n\n", "1. My Holiday\r\n"])
def test_title_is_no_part_of_the_sentence_after_it(bundled, title):
    alone, titled = (bundled.fill(f"{before}[] went to Paris.") for before in ("", title))
    assert [one.words for one in titled] == [one.words for one in alone]


@pytest.mark.parametrize("before", ["She poured the\n", f"{LONG}\n"])
def test_blank_at_the_start_of_a_wrapped_line_keeps_its_sentence(before):
    assert len(blanks.parse(f"{before}[] into a glass.").sentences) == 1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("A well-known mother-in-law doesn't.", "A well-known mother-in-law doesn't"),
        ("Yes - no, pre- and -ish--so", "Yes no pre and ish so"),
        ("The jour-\nney of l'eau", "The journey of l' eau"),
        ("Run `ls -l. x` and don`t or can`t", "Run and don`t or can`t"),
        ("我想吃苹果。", "我 想 吃 苹果"),
    ],
)
def test_written_words(text, words):
    slots = [slot for sentence in LATEST.sentences(text) for slot in sentence.written_words()]
    assert [slot.written for slot in slots] == words.split()


def test_hyphenated_word_is_one_to_proofread_and_to_exercises(bundled):
    (flag,) = bundled.corrections("It is a well-knwon fact.")
    assert (flag.word, flag.offer) == ("well-knwon", "well-known")
    assert not bundled.corrections("My mother-in-law will co-operate. Use `grpe` here.")
    (gap,) = c2v.exercise(bundled, "It is a well-known fact.", words=["well-known"]).gaps
    assert gap.answer == "well-known"


def test_explore_closes_a_final_blank_as_fill_does_and_embed_does_not(bundled):
    text = "I will call you []"
    index = explore.Index.build(bundled, Passages([("mine", "We will see you tomorrow.")]))
    found = explore.around(bundled, [text], index)
    closed, still_open = bundled.embed([f"{text}.", text])
    assert found.vectors[0] == pytest.approx(closed / np.linalg.norm(closed), abs=1e-4)
    assert {word for word, _ in points.nearest_words(bundled, closed, 25)} <= set(found.items)
    assert still_open != pytest.approx(closed, abs=0.01)


def test_refusal_quotes_the_sentence_or_the_place_that_is_past_a_limit(bundled):
    text = "It was fine. Then came " + "very " * 1000 + "heavy rain. We left."
    for work in (bundled.corrections, lambda text: c2v.exercise(bundled, text)):
        with pytest.raises(C2VError, match=r'"Then came very .* 1,005 tokens'):
            work(text)
    with pytest.raises(C2VError, match=r"100,000 characters.*The last words"):
        c2v.exercise(bundled, "Fine day. " * 9999 + "The last words are these.")
    with pytest.raises(C2VError, match=r"2,000,000 characters.*The last words"):
        bundled.corrections("Fine day. " * 199_999 + "The last words are these.")
