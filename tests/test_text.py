import contextlib
import itertools
import unicodedata

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from c2v import C2VError, blanks
from c2v.lexicon import Lexicon
from c2v.passages import Use
from c2v.text import sentence_spans, tokenise, words_of

PIECES = [
    *"[]\\_ .,'\"-!?()\n\u200b\u0301’½İ",
    "___",
    "<mask>",
    "[MASK]",
    "n't",
    "Dog",
    "3",
    "u.s.",
]
TEXTS = st.text(st.characters()) | st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@pytest.mark.parametrize(
    ("natural", "tokenised"),
    [
        ("Don't say it's 1,000.5!", "do n't say it 's 1,000.5 !"),
        ("“Well,” she’d said…", '" well , " she \'d said ...'),
        ("``Café'' o'clock", '" café " o\'clock'),
        ("Привет, नमस्ते", "привет , नमस्ते"),
        ("a\u00a0well-known\u200bU.S. fact", "a well - known u.s. fact"),
    ],
)
def test_tokenised_text_reads_the_same_as_natural_text(natural, tokenised):
    assert words_of(natural) == words_of(tokenised) == tokenised.split()
    assert words_of(unicodedata.normalize("NFD", natural)) == tokenised.split()


def test_sentences_end_at_stops_but_not_after_titles_or_inside_quoted_questions():
    words = words_of('Dr. Li left. "Why?" he asked. No!')
    sentences = [" ".join(words[span.start : span.stop]) for span in sentence_spans(words)]
    assert sentences == ["dr . li left .", '" why ? " he asked .', "no !"]


@given(TEXTS)
@example("0\x080")  # an invisible character inside a word is dropped, and stays in its span
def test_fuzz_places_map_back_to_the_original(text):
    tokens = tokenise(text)
    assert all(0 <= token.start <= token.end <= len(text) for token in tokens)
    assert all(one.end <= other.start for one, other in itertools.pairwise(tokens))
    assert all(token.word and token.word.split() == [token.word] for token in tokens)
    for word, start, end in tokens:
        if text[max(start - 1, 0) : end].isascii() and word.isalnum() and start < end:
            assert word == "".join(filter(str.isprintable, text[start:end])).lower()


@given(TEXTS)
def test_fuzz_training_and_use_tokenise_alike(text):
    lexicon = Lexicon()
    ids, lengths = lexicon.sentences(text)
    words = [token.word for token in tokenise(text)]
    assert [list(lexicon.ids)[index] for index in ids] == words_of(text) == words
    assert lengths.sum() == len(words)


@given(TEXTS)
def test_fuzz_blank_parser_gives_slots_or_a_clear_error(text):
    with contextlib.suppress(C2VError):
        parsed = blanks.parse(text)
        assert all(
            text[slot.start] in "[_<" and text[slot.end - 1] in "]_>" for slot in parsed.slots
        )
        assert "QZ" in parsed.filled(("QZ",) * len(parsed.blanks()))


@given(TEXTS, TEXTS)
@example("\\", "____")
def test_fuzz_escaped_text_holds_no_slot_and_comes_back_as_it_was(before, after):
    use = Use(before, "word", after, "typed")
    assert Use.typed(use.marked) == use


@pytest.mark.parametrize("blank", ["[]", "[ ]", "___", "_____", "[MASK]", "<mask>"])
def test_every_spelling_of_a_blank_is_one(blank):
    parsed = blanks.parse(f"({blank}'s dog).")
    assert parsed.read(0, parsed.slots) == (["(", "", "'s", "dog", ")", "."], [1])


def test_known_slots_are_words_beside_a_blank_and_escaped_brackets_are_plain():
    parsed = blanks.parse(r"See \[1] [ice cream] [].")
    assert parsed.read(0, parsed.blanks())[0] == ["see", "[", "1", "]", "ice", "cream", "", "."]
    assert parsed.filled(("now",)) == "See [1] ice cream now."


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (" \u200b\n", "empty"),
        ("river bank", "no blank"),
        ("a [ b", r"unmatched \["),
        ("a ] b []", r"unmatched \]"),
        ("[[]]", "unmatched"),
    ],
)
def test_bad_text_gets_its_cause_and_a_right_example(text, cause):
    with pytest.raises(C2VError, match=rf"{cause}.*the river \[\] was muddy"):
        blanks.parse(text)
