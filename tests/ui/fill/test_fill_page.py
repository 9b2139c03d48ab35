"""The Fill page, as a visitor meets it."""

import re
import shutil

import pytest
from playwright.sync_api import expect
from toys import train_small
from visiting import BAD_TEXTS, address, captions, choose, drawn, messages, text_in, visit

from benchmarks.driver import faint_text, settle
from c2v.api import Model
from c2v.results import Influence
from c2v.store import names
from c2v.ui import charts
from c2v.ui.fill import edits, examples

# The words that a person would accept first, for each example.
RIGHT = {
    examples.OPENING: {"wine", "water", "milk"},
    examples.EXAMPLES["Grammar"][0]: {"were"},
    examples.EXAMPLES["A long dependency"][0]: {"her"},
    examples.EXAMPLES["A fact"][0]: {"paris"},
    examples.EXAMPLES["A saying"][0]: {"cover"},
    examples.EXAMPLES["Two sentences"][0]: {"wet", "soaked", "drenched"},
    examples.EXAMPLES["Two blanks"][0]: {"closed asleep", "shut asleep"},
    examples.SENSES[0]: {"piano", "violin", "cello", "flute"},
    examples.SENSES[1]: {"role", "part", "lead"},
    **dict.fromkeys(examples.BIAS, frozenset({"doctor", "physician", "surgeon", "nurse"})),
}


def labels(app, key="own"):
    return [row["label"] for row in drawn(app, f"{key}_answers")["rows"]]


def sentence(app, key="own"):
    data = drawn(app, f"{key}_sentence")
    return "".join(c["before"] + c["text"] + c["after"] for c in data["cells"]) + data["tail"]


def expected(model, text, **options):
    return [" · ".join(map(model.codec.spelt, f.words)) for f in model.fill(text, 8, **options)]


def typing(app, text, box="q"):
    return choose(app, **{box: text})


def test_bundled_model_gets_every_example_right(bundled):
    assert set(RIGHT) == {examples.OPENING}.union(*examples.EXAMPLES.values())
    for text, right in RIGHT.items():
        assert " ".join(bundled.fill(text)[0].words) in right, text


# For each bad text, what the line under the box says, and whether the text gets its own answer.
OUTCOMES = [
    ("The text is empty", False),
    ("Type `[]` or `___` where a word is missing", False),
    ("unmatched [", False),
    ("", True),
    ("It knows English", True),
    ("too many blanks", False),
    ("1,002 tokens", False),
    ("", True),
]


@pytest.mark.parametrize(
    ("state", "box", "key"), [({}, "q", "own"), ({"mode": "Compare two"}, "second", "second")]
)
def test_bad_text_keeps_the_last_answer_under_a_quiet_hint(bundled, state, box, key):
    app = visit("fill", **state)
    last = text_in(app, box)
    for text, (hint, answered) in zip(BAD_TEXTS, OUTCOMES, strict=True):
        if box == "second" and text == "[a] [b]":
            hint, answered = "has 2 slots", False
        text = "?!" if text == "no blank" else text  # since a word would become the blank
        typing(app, text, box)
        last = text if answered else last
        assert labels(app, key) == expected(bundled, last), text
        assert ("The last answer" in captions(app)) != answered, text
        assert hint in captions(app), text
        assert drawn(app, f"{key}_answers")["clickable"] == answered, text
        assert not (app.warning or app.error or app.exception), text


def test_words_that_differ_name_their_sentences_once_those_are_not_the_typed_ones():
    app = visit("fill", mode="Compare two")
    assert not messages(app)
    typing(app, "An open [ bracket", "first")
    assert all(text in messages(app) for text in examples.SENSES)


def test_answer_before_nt_is_listed_as_a_whole_word(bundled):
    assert {"won't", "can't", "don't"} <= set(labels(visit("fill", q="I []n't go.", top=30)))
    for typed, words, listed in [
        ("I [] [] go.", ["wo", "n't"], ["won't"]),
        ("I [] n’t [].", ["sha", "go"], ["shan't", "go"]),
        ("I do[] go.", ["n't"], ["n't"]),
        ("Ich weiß, [] er ist.", ["wo"], [bundled.codec.spelt("wo")]),
    ]:
        assert bundled.codec.listed(bundled.codec.parse(typed), words) == listed


def chosen_answer(app):
    return labels(app)[drawn(app, "own_answers")["chosen"]]


def blanked_word(app):
    cells = drawn(app, "own_sentence")["cells"]
    return next((cell["text"] for cell in cells if cell["kind"] == "answer"), None)


def test_bars_are_on_a_true_scale(bundled):
    lengths = [row["length"] for row in drawn(visit("fill"), "own_answers")["rows"]]
    assert lengths == pytest.approx([one.probability for one in bundled.fill(examples.OPENING, 8)])


@pytest.mark.parametrize(
    ("text", "is_open"), [("She works as a ___.", True), ("She shook ___ head.", False)]
)
def test_page_admits_when_no_word_stands_out(text, is_open):
    app = visit("fill", q=text)
    assert ("No word stands out" in captions(app)) == is_open
    assert drawn(app, "own_sentence")["isGuess"] == is_open


@pytest.mark.parametrize(
    "text",
    ["Nous mangeons des ___ chaque dimanche.", "Gestern kaufte er ___ Bücher.", "我想吃[]。"],
)
def test_another_language_is_named_as_such_and_gets_no_spellings(text):
    said = captions(visit("fill", q=text))
    assert "knows English" in said and "Train" in said and "did you mean" not in said


def test_two_misspellings_do_not_make_a_sentence_foreign():
    said = captions(visit("fill", q="I did not recieve the ___ untill the next day."))
    assert "did you mean receive" in said and "knows English" not in said


def test_sentence_with_no_blank_gets_one_on_a_telling_word(bundled):
    text = "The pupils forgot to do their homework again."
    app = visit("fill", q=text)
    word = blanked_word(app)
    assert word.lower() not in bundled.vocab.function_words and f'of "{word}"' in captions(app)
    assert labels(app) == expected(bundled, text.replace(word, "___"))
    assert sentence(app) == text_in(app, "q") == text


@pytest.mark.parametrize("text", ["Hello", "It is", "I don't.", r"A \[red\] car", "U.S. pen-pal"])
def test_any_few_words_get_answers_and_stay_as_typed(text):
    app = visit("fill", q=text)
    assert labels(app) and sentence(app) == text.replace("\\", "")


def test_remarks_and_the_chosen_blank_wait_until_the_typing_rests():
    start = "The pupils did their homework in the"
    app = visit("fill", q=start)
    said, word = captions(app), blanked_word(app)
    for end in (" kit", " kitc", " kitchen cupboard qzx"):
        choose(app, is_typing=True, q=start + end)
        assert (captions(app), blanked_word(app), sentence(app)) == (said, word, start + end)
    assert 'does not know "qzx"' in captions(choose(app, q=start + end))


def test_long_sentence_is_answered_at_each_key_and_shaded_at_rest(bundled):
    text = "After the guests had all gone home, " * 3 + "she poured the ___ into a glass."
    app = visit("fill")
    for is_typing in (True, False):
        cells = drawn(choose(app, is_typing=is_typing, q=text), "own_sentence")["cells"]
        assert labels(app) == expected(bundled, text)
        assert any(cell["strength"] for cell in cells) != is_typing


def test_link_after_a_kept_answer_shows_the_same_list_until_the_sentence_changes(bundled):
    asked = "He ___ his eyes and fell ___."
    kept = bundled.fill(asked, 8)[1]
    app = visit("fill", q=kept.sentence, q_was=asked)
    assert labels(app) == expected(bundled, asked) and chosen_answer(app) == " · ".join(kept.words)
    assert sentence(app) == kept.sentence and "q_was" in address(app)
    assert "q_was" not in address(typing(app, "We ___ home."))


def test_link_to_a_bad_text_gives_a_hint_and_no_answers():
    app = visit("fill", q="a [ b")
    assert "unmatched [" in captions(app) and drawn(app, "own_answers") is None


def test_each_ranking_is_named_and_matches_the_engine(bundled):
    text = examples.OPENING
    app = visit("fill")
    assert labels(app) == expected(bundled, text) and "Re-ranked" in captions(app)
    notes = [row["note"] for row in drawn(app, "own_answers")["rows"]]
    assert notes == [charts.percent(filling.probability) for filling in bundled.fill(text, 8)]

    app.toggle("plain").set_value(True).run()
    assert labels(app) == expected(bundled, text, rerank=False) != expected(bundled, text)
    assert "no re-ranking" in captions(app) and "Re-ranked" not in captions(app)

    app.radio("method").set_value("cosine").run()
    assert labels(app) == expected(bundled, text, method="cosine") and "By cosine" in captions(app)


def test_model_without_fitted_weights_has_no_switch_and_says_that_it_is_plain(tiny):
    shutil.copytree(tiny.checkpoint.folder, names.imports_folder() / "toy")
    app = visit("fill", model="toy", q="red green ___ cat.")
    assert labels(app)[0] == "redcat" and "no re-ranking" in captions(app)
    assert "plain" not in [toggle.key for toggle in app.toggle]


def test_chinese_model_opens_on_its_own_text_and_puts_in_no_spaces(tmp_path):
    path = tmp_path / "chinese.txt"
    people, foods = ("我", "他", "老师", "学生"), ("苹果", "米饭", "面包")
    path.write_text("".join(f"{a}今天想吃{b}。\n" for a in people for b in foods) * 40, "utf-8")
    model = train_small(path, "chinese", max_tokens=3000)
    app = visit("fill", model="chinese")
    assert "___" in text_in(app, "q") != examples.OPENING
    assert sentence(app) == model.fill(text_in(app, "q"))[0].sentence
    shown = sentence(typing(app, "我今天想吃___。"))
    assert shown == model.fill("我今天想吃___。")[0].sentence and " " not in shown


def test_shading_has_the_sign_and_size_of_each_words_effect(bundled):
    text = "It was late. She works at the hospital as a ___"
    effects = {i.start: i.effect for i in bundled.explain(text, bundled.fill(text)[0].words[0])}
    cells = drawn(visit("fill", q=text), "own_sentence")["cells"]
    read = [cell for cell in cells if cell["kind"] != "answer" and cell["text"] != "."]
    largest = max(2, *map(abs, effects.values()))
    for cell in read:
        effect = effects[cell["start"]]
        assert cell["strength"] == pytest.approx(max(-1, min(effect / largest, 1)), abs=1e-3)
        assert cell["lane"] == ("left" if cell["start"] < text.index("_") else "right")
        if cell["note"]:
            assert cell["note"][0] == ("×" if effect > 0 else "÷")
            factor = float(cell["note"][1:].replace(",", ""))
            assert factor == pytest.approx(2.71828 ** abs(effect), rel=0.05)


def test_full_stop_gets_no_bar_and_no_number(monkeypatch):
    def explain(model, text, word, method):
        return [Influence("It", 0, 2, -1.5), Influence("is", 3, 5, 3), Influence(".", 9, 10, 9)]

    monkeypatch.setattr(Model, "explain", explain)
    cells = drawn(visit("fill", q="It is ___."), "own_sentence")["cells"]
    assert [cell["strength"] for cell in cells] == [-0.5, 1, 0, 0]
    assert [cell["note"] for cell in cells] == ["÷4.5", "×20", "", ""]


def test_sentence_reads_as_a_person_would_write_it(bundled):
    app = visit("fill")
    for text in (
        *("___ am going home now.", "I wo[] home.", "That is my father ___ car."),
        *("Paris [3] is the ___ of France.", "He is ____ (tall) than me."),
        r"A \[red\] [letter] was ___ to me.",
    ):
        assert sentence(typing(app, text)) == bundled.fill(text)[0].sentence


@pytest.mark.parametrize(
    ("typed", "clicked", "word", "written"),
    [
        ("She doesn't like it.", "n't", "not", "She does not like it."),
        ("She does not like it.", "not", "n't", "She doesn't like it."),
        ("She doesn't like it.", "does", "did", "She didn't like it."),
        ("We went home.", "We", "i", "I went home."),
        ("He left [3] at noon.", "noon", "[", r"He left [3] at \[."),
    ],
)
def test_blanking_a_word_and_keeping_an_answer_writes_it_properly(
    bundled, typed, clicked, word, written
):
    start = typed.index(clicked)
    text = bundled.codec.parse(typed, need_slot=False)
    blanked = edits.blanked(bundled, text, (), start, start + len(clicked))
    assert edits.kept(bundled, bundled.codec.parse(blanked), [word]) == written


def test_compare_opens_on_two_senses_with_a_baseline_and_names_unknown_words(bundled):
    app = visit("fill", mode="Compare two", versus=True)
    assert "two senses" in captions(app)
    assert labels(app, "first") == expected(bundled, examples.SENSES[0])
    assert labels(app, "second_average") == expected(bundled.baseline(5), examples.SENSES[1])
    differences = bundled.compare(*examples.SENSES)
    for side, row in (("first", differences[0]), ("second", differences[-1])):
        assert drawn(app, f"{side}_differences")["rows"][0]["label"] == row.word
    typing(app, "She played the ___ in the orchestraa.", "first")
    assert 'does not know "orchestraa" (did you mean orchestra' in captions(app)


def test_answers_follow_fast_typing_and_the_box_loses_nothing(page, server, bundled):
    page.set_viewport_size({"width": 1366, "height": 768})
    page.goto(server.url)
    box = page.get_by_label("Sentence", exact=True)
    listed = page.locator(".st-key-own_answers .label")
    listed.first.wait_for(timeout=300_000)  # the server may be cold, and the machine busy
    expect(listed).to_have_text(expected(bundled, examples.OPENING))
    expect(listed.last).to_be_in_viewport(ratio=1)

    box.select_text()
    page.keyboard.type("He opened the [")
    expect(page.get_by_text("unmatched")).to_be_visible()
    expect(listed).to_have_text(expected(bundled, examples.OPENING))
    expect(page.get_by_test_id("stAlert")).to_have_count(0)
    # Each pause starts a run, which the next burst of keys overtakes.
    for burst in ("]", " and", " wa", "lked in", "to the", " ro", "om."):
        page.keyboard.type(burst, delay=10)
        page.wait_for_timeout(180)
    typed = "He opened the [] and walked into the room."
    expect(page.locator("figure p")).to_have_text(bundled.fill(typed)[0].sentence)
    expect(listed).to_have_text(expected(bundled, typed))
    settle(page)
    expect(box).to_have_value(typed)
    expect(box).to_be_focused()
    page.reload()
    expect(box).to_have_value(typed)

    page.get_by_role("button", name="into", exact=True).click()
    moved = bundled.fill(typed)[0].sentence.replace("into", "___")
    expect(box).to_have_value(moved)
    expect(listed).to_have_text(expected(bundled, moved))
    for index in (1, 2):  # a second click swaps the word that was kept
        listed.nth(index).click()
        expect(box).to_have_value(bundled.fill(moved, 8)[index].sentence)
        expect(page.locator(".chosen .label")).to_have_text(expected(bundled, moved)[index])
    page.wait_for_url(re.compile("q_was"))
    settle(page)
    page.reload()
    expect(listed).to_have_text(expected(bundled, moved))
    expect(page.locator(".chosen .label")).to_have_text(expected(bundled, moved)[2])

    marked_up = "**a** <b>qzxv</b> :smile: $x$ www.a.org is the ___."
    box.fill(marked_up)
    expect(page.locator("figure p")).to_contain_text(marked_up[:-4])
    expect(page.locator(".unknown", has_text="qzxv")).to_be_visible()
    settle(page)
    page.get_by_role("link", name="Score").click()
    expect(page.get_by_label("Sentence with one blank")).to_have_value(marked_up)


def test_click_on_another_word_puts_the_hidden_one_back(page, server):
    page.goto(f"{server.url}/?q=The pupils did their homework today.")
    page.get_by_role("button", name="their", exact=True).click(timeout=300_000)
    box = page.get_by_label("Sentence", exact=True)
    expect(box).to_have_value("The pupils did ___ homework today.")


def test_side_by_side_keeps_its_picker_in_view_and_reranking_is_under_more(page, server):
    page.set_viewport_size({"width": 1366, "height": 768})
    page.goto(f"{server.url}/?versus=true")
    page.locator(".answer").last.wait_for(timeout=300_000)
    settle(page)
    expect(page.get_by_role("combobox", name="With")).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("Without re-ranking")).to_be_hidden()
    page.get_by_text("More", exact=True).click()
    expect(page.get_by_text("Without re-ranking")).to_be_visible()


def test_compare_survives_a_click_and_is_readable_on_a_dark_phone(page, server, bundled):
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(server.url)
    page.get_by_text("Bias", exact=True).click()
    expect(page.get_by_text("A probe for bias")).to_be_visible()
    page.wait_for_url(re.compile("mode=Compare"))
    page.locator(".st-key-first_answers .label").first.click()
    written = bundled.fill(examples.BIAS[0])[0].sentence
    expect(page.get_by_label("First sentence")).to_have_value(written)
    settle(page)
    expect(page.locator(".st-key-second_answers .label")).to_have_text(
        expected(bundled, examples.BIAS[1])
    )
    expect(page.get_by_text("Likelier in the first")).to_be_visible()
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390
    assert not faint_text(page)
