import contextlib

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from c2v import C2VError
from c2v.text import blanks, writing
from c2v.text.tokeniser import Tokeniser

PIECES = [*"[]\\_ .,'\"-!?()\n\u200b’＿【】（）…1吃", "___", "[]", "[3]", "....", "(go)", "<mask>"]
PIECES += ["[MASK]", "n't", "Dog", "wo", "_ _"]
TEXTS = st.text(st.characters()) | st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


def read(typed, version=2):
    """The words of the sentence that has the first blank, with _ for each blank."""
    text = blanks.parse(typed, tokeniser=Tokeniser(version))
    sentence = text.blanks()[0].sentence
    words, _ = sentence.read([slot for slot in text.blanks() if slot.sentence == sentence])
    return " ".join(word or "_" for word in words)


@pytest.mark.parametrize("blank", ["[]", "[ ]", "___", "_____", "[MASK]", "<mask>"])
def test_every_spelling_of_a_blank_is_one(blank):
    parsed = blanks.parse(f"({blank}'s dog).")
    assert parsed.only_slot().sentence.read(parsed.slots) == (["(", "", "'s", "dog", ")", "."], [1])


@pytest.mark.parametrize(
    "blank",
    [
        *("___12___", "__(2)__", "___ 3 ___", "_4_", "(5) ____", "6.____", "____(7)", "①＿＿"),
        *("....", "........", "…….", "……", ". . . . .", "__", "_ _ _ _", "＿＿＿", "＿＿8＿＿"),
        *("（ ）", "（\u3000）", "( )", "【】", "【 】", "［］"),
        *("____ (run)", "____(not / be)", "...... (RUN)", "___9___ [run]", "＿＿（跑）"),
    ],
)
def test_blank_of_a_worksheet_is_one_blank_with_its_number_and_hint(blank):
    typed = f"They {blank} home daily."
    assert read(typed) == "they _ home daily ."
    assert blanks.parse(typed).filled(["run"]) == "They run home daily."
    assert blanks.has_slot(typed)


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("Well... they ...... home", "well ... they _ home"),
        ("Well...... call f( ) or __x [].", "well ... call f ( ) or _ _ x _ ."),
        ("They ran .......", "they ran _ ."),
        ("(1) They ___ ___ home", "( 1 ) they _ _ home"),
        ("They [] (run) home", "they _ home"),
        ("We saw [] (France) then", "we saw _ ( france ) then"),
        ("We ___ (as we often do) ran", "we _ ( as we often do ) ran"),
        ("It fell [4] in 1453[5, 6] to [] [7–9][citation needed].", "it fell in 1453 to _ ."),
        ("It fell [4] to the [Turks].", "it fell to the _ ."),
        ("I have [4] cats", "i have _ cats"),
        ("She does[] and he []n't", "she does _ and he _ n't"),
        ("an impor-\ntant []", "an important _"),
        ("他说……我想吃（ ）。", "他 说 ... 我 想 吃 _ 。"),
        ("我想吃＿＿和香蕉。", "我 想 吃 _ 和 香蕉 。"),
        ("我 想 [] 吃苹果 。", "我 想 _ 吃苹果 。"),
    ],
)
def test_what_is_read_around_a_blank(typed, words):
    assert read(typed) == words


@pytest.mark.parametrize("blank", ["___", "[]", "......", "___(3)___"])
@pytest.mark.parametrize(
    "inside",
    [
        *("UN", "US", "NASA", "a Toyota", "my boss", "France", "Bill", "New York", "iPod", "cAMP"),
        *("born 1950", "May 4", "1945", "3 km", "km/h", "mg", "apples, pears", "tea and/or milk"),
        *("sadly", "again", "usually", "see below", "above", "left", "optional", "I think"),
        *("not shown", "if any", "blood sugar", "horses", "estimated", "for example", "a"),
    ],
)
def test_brackets_that_are_no_school_hint_are_read_and_kept(blank, inside):
    typed = f"They met the {blank} ({inside}) there."
    assert read(typed) == " ".join(["they met the _", *Tokeniser(2).words(f"({inside}) there.")])
    assert blanks.parse(typed).filled(["man"]) == f"They met the man ({inside}) there."


@pytest.mark.parametrize("blank", ["___", "[]", "......"])
@pytest.mark.parametrize(
    "hint",
    [
        *("go", "to go", "not go", "not / see", "not, like", "you / ever / be", "not / like tea"),
        *("give up", "listen to", "be born", "child", "tall", "interesting", "she", "I", "two"),
        *("much / many", "affect/effect", "is, are", "go, goes", "der / die / das"),
        *("GO", "BE", "DECIDE", "verb", "gehen", "être", "睡觉"),
    ],
)
def test_school_hint_is_not_read_and_the_answer_replaces_it(blank, hint):
    typed = f"They {blank} ({hint}) home."
    assert read(typed) == "they _ home ."
    assert blanks.parse(typed).filled(["went"]) == "They went home."


def test_capitals_are_an_acronym_if_the_words_before_spell_them_and_a_name_inside_a_sentence():
    assert read("It is seasonal affective ___ (SAD).").endswith("_ ( sad ) .")
    assert read("She looked at him ___ (SAD).").endswith("him _ .")
    assert read("___ (Be) quiet!") == "_ quiet !"
    assert read("The United ___ [UN] met.") == "the united _ [ un ] met ."


@pytest.mark.parametrize("hint", ["(go)", "[go]", "（go）"])
def test_backslash_makes_a_hint_text(hint):
    typed = f"They ___ \\{hint} home."
    assert " go " in read(typed)
    assert blanks.parse(typed).filled(["went"]) == f"They went {hint} home."


def test_citation_stays_as_typed():
    assert blanks.parse("It fell [4] to [].").filled(["them"]) == "It fell [4] to them."


def test_version_1_keeps_its_reading_of_one_slot_and_gains_the_blanks_that_it_refused():
    assert read("He is walk___ (go) ...... home", 1) == "he is walk _ ( go ) ... home"
    assert read("He ___1___ home [3]", 1) == read("He ＿＿ home", 1) == "he _ home"


def test_known_slots_are_words_beside_a_blank_and_escaped_brackets_are_plain():
    parsed = blanks.parse(r"See \[1] [ice cream] [].")
    assert parsed.blanks()[0].query.words == ["see", "[", "1", "]", "ice", "cream", "", "."]
    assert parsed.filled(("now",)) == "See [1] ice cream now."


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (" \u200b\n", "empty"),
        ("river bank", "no blank"),
        ("so ... he waited.... for print() and __init__", "no blank"),
        ("我想吃……。", "no blank"),
        ("a [ b", r"unmatched \["),
        ("a ] b []", r"unmatched \]"),
        ("[[]]", "unmatched"),
        ("He is runn___ home", "only whole words"),
        ("He is ___happy", "only whole words"),
        ("He is []ing home", "only whole words"),
        ("a b_ _ _ of milk", "only whole words"),
    ],
)
def test_bad_text_gets_its_cause_and_a_right_example(text, cause):
    with pytest.raises(C2VError, match=rf"{cause}.*the river \[\] was muddy"):
        blanks.parse(text)


@given(TEXTS, st.sampled_from(["qz", "n't", "(", "-", '"', "."]))
def test_fuzz_blank_parser_gives_slots_or_a_clear_error(text, word):
    with contextlib.suppress(C2VError):
        parsed = blanks.parse(text)
        count = len(parsed.blanks())
        assert parsed.filled(["QZ"] * count).count("QZ") >= count > 0
        edits = writing.insertions(parsed, [word] * count, {})
        bounds = [0, *(place for edit in edits for place in edit[:2]), len(text)]
        assert bounds == sorted(bounds)


@given(TEXTS, TEXTS)
@example("\\", "____")
@example("_ _ _ __1__ 【】", "＿ (go)")
def test_fuzz_escaped_text_holds_no_slot_and_comes_back_as_it_was(before, after):
    parsed = blanks.parse(f"{blanks.escape(before)}[word]{blanks.escape(after)}")
    assert parsed.only_slot().words == ("word",)
    assert parsed.filled(["word"]) == f"{before}word{after}"
