"""Substitutes keep the meaning, Fill answers what was asked, and neither offers a slur."""

import pytest
from toys import assert_most

from c2v import proofreading
from c2v.explore import points
from c2v.lessons import order, reading
from c2v.text import english, hints
from c2v.vocab import Vocab


def words(results):
    return [row.word for row in results]


SUBSTITUTES = [
    ("We [accept] your offer.", "take", "reject"),
    ("I [love] this song.", "like", "hate"),
    ("The test was [easy].", "simple", "difficult"),
    ("The film [begins] at noon.", "starts", "ends"),
    ("He [bought] a car.", "purchased", "sold"),
]


def test_opposites_are_set_apart_from_substitutes(bundled):
    def is_sound(text, good, opposite):
        offered = words(bundled.substitutes(text, top_k=5))
        return good in offered and opposite in words(bundled.opposites(text))

    assert_most(SUBSTITUTES, is_sound)
    for text, good, opposite in SUBSTITUTES:
        assert opposite not in words(bundled.substitutes(text, top_k=500))
        assert words(bundled.substitutes(text, [opposite, good])) == [good, opposite]
        assert len(bundled.substitutes(text, top_k=500, thesaurus=False)) == 500


@pytest.mark.parametrize("thesaurus", [True, False])
def test_no_substitute_is_a_form_of_the_word(bundled, thesaurus):
    found = words(bundled.substitutes("She [ran] home.", top_k=200, thesaurus=thesaurus))
    assert found and not {"ran", "run", "runs", "running"} & set(found)


def test_a_note_says_when_nothing_keeps_the_meaning(bundled, tiny):
    assert 'not know "blorf"' in bundled.substitutes("It was a [blorf] day.").note
    assert 'thesaurus lacks synonyms of "the"' in bundled.substitutes("I saw [the] dog.").note
    assert not bundled.substitutes("The test was [easy].").note
    assert not bundled.opposites("It was a [blorf] day.")
    text = "[red] green redcat cat."
    assert tiny.substitutes(text) == tiny.substitutes(text, thesaurus=False)


def test_a_blank_at_the_end_is_read_as_if_a_full_stop_followed(bundled):
    open_ended, ended = (bundled.fill(f"I'll call you []{stop}") for stop in ("", "."))
    assert open_ended[0].words == ended[0].words and not open_ended[0].sentence.endswith(".")
    assert not {",", "!", "."} & {f.words[0] for f in bundled.fill("See you soon []", 1000)}
    assert bundled.score("I'll call you []", ["the", "."])[0].word == "."


HINTED = [
    ("The children ___ (sleep) when I came home.", ["were sleeping"]),
    ("She [] (go) to school every day.", ["goes"]),
    ("She ___ (to go) to school every day.", ["goes"]),
    ("They ___ (not / be) at home yesterday.", ["were not"]),
    ("___ (you / see) this film yet?", ["have you seen"]),
    ("This bridge ___ [build] in 1900.", ["was built"]),
    ("He is the ___ (tall) boy in the class.", ["tallest"]),
    ("She sings ___ (beautiful).", ["beautifully"]),
    ("How ___ (much / many) apples?", ["many"]),
    ("I want ___ (buy) two ___ (ticket).", ["to buy", "tickets"]),
    ("She ___ (live) in the United ___ last year.", ["lived", "states"]),
]


@pytest.mark.parametrize(("text", "right"), HINTED)
def test_a_hint_allows_the_right_answer(bundled, text, right):
    fillings = bundled.fill(text, 50)
    assert right[0] in [filling.words[0] for filling in fillings]
    assert sum(filling.probability for filling in fillings) <= 1.0001


def test_most_hinted_blanks_get_the_right_answer_first(bundled):
    assert_most(HINTED, lambda text, right: list(bundled.fill(text)[0].words) == right)


def test_every_ranking_keeps_to_the_hint(bundled):
    text = "The children ___ (sleep) in the garden."
    for fillings in (bundled.fill(text, method="cosine"), bundled.baseline().fill(text)):
        assert {f.words[0] for f in fillings} == {"sleep", "sleeps", "sleeping", "slept"}
    assert all("not" in answer.split() for answer in hints.answers("not like"))


@pytest.mark.parametrize("aside", ["verb", "睡觉"])
def test_a_hint_that_is_no_english_answer_is_not_read(bundled, aside):
    assert bundled.fill(f"I ___ ({aside}) well.") == bundled.fill("I ___ well.")


@pytest.mark.parametrize("aside", ["UN", "my boss", "a Toyota", "apples, pears", "see below"])
def test_brackets_that_are_text_leave_the_answer_free_and_get_no_note(bundled, aside):
    fillings = bundled.fill(f"The United ___ ({aside}) was founded in 1945.", 200)
    assert len(fillings) == 200 and not fillings.note
    assert all(f"({aside})" in filling.sentence for filling in fillings)


@pytest.mark.parametrize("hint", ["(go)", "[go]", "(verb)"])
def test_note_names_the_hint_and_its_advice_works(bundled, hint):
    asks = [
        bundled.fill,
        lambda text: bundled.score(text, ["goes", "go"]),
        lambda text: bundled.score(text, ["goes", "go"], "cosine"),
    ]
    for ask in asks:
        assert ask(f"She ___ {hint} home.").note.startswith(f'"{hint}" was taken as a hint; put \\')
        as_text = ask(f"She ___ \\{hint} home.")
        assert not as_text.note and as_text[0].score != ask("She ___ home.")[0].score


def test_note_of_a_hint_stands_beside_the_others(bundled):
    note = bundled.baseline().fill("It is late. She ___ (go) home.").note
    assert '"(go)"' in note and note.endswith("text. Only a blank's own sentence was read.")


@pytest.mark.parametrize(
    "written", ["-", "—", "/", "Ø", "∅", "×", "不填", "no article", "(No word)", "(None)", ""]
)
def test_every_way_that_a_quiz_writes_no_word_is_a_candidate_for_none(bundled, written):
    def scores(none):
        return {one.word: one.score for one in bundled.score("We went [] home.", ["at", none])}

    assert scores(written)[written] == scores("(none)")["(none)"]


def test_dash_among_punctuation_marks_is_a_dash(bundled):
    ranked = {one.word: one for one in bundled.score("Yes [] we can.", [",", "-", "Ø"])}
    assert ranked["-"].rank and ranked["Ø"].rank is None


def test_slurs_and_obscenities_are_offered_only_on_request(bundled):
    everything = len(bundled.vocab)
    text = "You son of a []!"
    asks = [
        lambda **more: [f.words[0] for f in bundled.fill(text, everything, **more)],
        lambda **more: [f.words[0] for f in bundled.fill(text, everything, "cosine", **more)],
        lambda **more: [
            w for f in bundled.fill("You [] son of a []!", 500, **more) for w in f.words
        ],
        lambda **more: words(bundled.similar("idiot", everything, **more)),
        lambda **more: words(bundled.compare(text, "I ate a [].", everything, **more)),
        lambda **more: words(
            bundled.substitutes("You [idiot]!", None, 5000, thesaurus=False, **more)
        ),
    ]
    for ask in asks:
        assert english.OFFENSIVE & set(ask(unfiltered=True))
        assert not english.OFFENSIVE & set(ask())
    assert bundled.score(text, ["bitch"])[0].rank  # the user's own word is scored


def test_what_the_other_pages_list_is_filtered(bundled):
    text = "You son of a gun!"
    query = bundled.codec.query("You son of a []!")
    many = len(bundled.vocab)
    ids = [
        *order.answers(bundled.engine, query, many),
        *reading.steps(bundled.engine, query, 500)[-1].answers,
    ]
    fit = bundled.proofread(text)[4]
    shown = [
        *(bundled.vocab.words[index] for index in ids),
        *proofreading.expected(bundled.network, bundled.codec, text, fit, 500),
        *dict(points.nearest_words(bundled, bundled.embed("You son of a []!")[0], many)),
        *bundled.codec.near_spellings("bitchh"),
        *(flag.offer for flag in bundled.corrections("You son of a bitchh!")),
    ]
    assert "gun" in shown and not english.OFFENSIVE & set(shown)


def test_another_languages_words_are_not_taken_for_slurs():
    assert not Vocab({"de": 900, "negro": 20, "the": 1}).offensive
    assert Vocab({"the": 900, "negro": 20}).offensive
