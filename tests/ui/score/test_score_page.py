"""The Score page's Candidates, Substitutes and Proofread views, as a visitor meets them."""

import io
import itertools
import math
import re

import docx
import pytest
from playwright.sync_api import expect
from visiting import (
    BAD_TEXTS,
    button,
    captions,
    choose,
    drawn,
    messages,
    text_in,
    unfold,
    upload,
    visit,
)

import c2v
from benchmarks.driver import settle
from c2v.readers.choices import split_candidates
from c2v.ui import shell
from c2v.ui.score import candidates, proofread, substitutes, verdict

NUMBERS_OPEN = {"own_numbers": True}


def winner(app, key="own"):
    """The sentence at the top of the answer, with its marked word between stars."""
    pieces = drawn(app, f"{key}_winner")["pieces"]
    return "".join(f"*{p['text']}*" if p["kind"] == "answer" else p["text"] for p in pieces)


def rows(app, key="own"):
    return {row["label"]: row["note"] for row in drawn(app, f"{key}_ranking")["rows"]}


def total(notes):
    return sum(float(note.strip("%")) for note in notes if note != "<0.1%")


def test_candidates_lead_with_the_winner_in_its_sentence_and_shares_that_add_up(bundled):
    sentence, listed = candidates.EXAMPLES["Meaning"]
    app = visit("score", versus=True)
    assert winner(app) == "The hungry baby cried for *milk*."
    ranked = bundled.score(sentence, split_candidates(listed))
    weights = [math.exp(candidate.score - ranked[0].score) for candidate in ranked]
    assert list(rows(app)) == [candidate.word for candidate in ranked]
    assert total([rows(app)["milk"]]) == pytest.approx(100 / sum(weights), abs=0.1)
    assert total(rows(app).values()) == pytest.approx(100)
    assert "%" not in "".join(rows(app, "average").values())  # the baseline has only cosines

    app = visit("score", by="probability", candidates="wine, milk, water")
    chances = [c.probability for c in bundled.score(sentence, rows(app), "probability")]
    shares = [total([note]) for note in rows(app).values()]
    assert shares == pytest.approx([100 * chance / sum(chances) for chance in chances], abs=0.1)


def deciding(app, key="own"):
    """The shaded words of the sentence, the strongest first."""
    pieces = sorted(drawn(app, f"{key}_deciding")["pieces"], key=lambda piece: -piece["shade"])
    return {piece["text"]: piece["shade"] for piece in pieces if piece["shade"]}


def test_the_first_example_has_two_fair_answers_and_one_word_that_decides():
    app = visit("score")
    shares = {word: total([note]) for word, note in rows(app).items()}
    assert shares["milk"] > shares["food"] > 10 and shares["milk"] + shares["food"] > 95
    assert [word for word, shade in deciding(app).items() if shade > 0.5] == ["baby"]
    assert '"milk" ahead of "food"' in captions(app)
    assert winner(choose(app, q="The hungry man cried for ___.")).endswith("*food*.")


@pytest.mark.parametrize(("name", "word"), [("Grammar", "has"), ("Preposition", "depends")])
def test_the_word_that_a_teacher_would_point_to_decides_an_example(name, word):
    sentence, listed = candidates.EXAMPLES[name]
    assert next(iter(deciding(visit("score", q=sentence, candidates=listed)))) == word


@pytest.mark.parametrize(
    ("sentence", "listed", "method", "key"),
    [
        ("Yesterday we all went ___ home early.", "to, (none)", "sentence", "own"),
        ("The thirsty Zorblat drank some ___ today.", "hot tea, cold stone", "sentence", "own"),
        ("My bike broke. I took a ___ there.", "bus, bath", "sentence", "own"),
        ("He cut some bread with a [saw] today.", "knife, spoon", "probability", "own"),
        ("He cut some bread with a ___ today.", "knife, spoon", "cosine", "own"),
        ("He cut some bread with a ___ today.", "knife, spoon", "cosine", "average"),
    ],
)
def test_a_shade_is_the_lead_lost_without_that_word(bundled, sentence, listed, method, key):
    model = bundled.baseline(5) if key == "average" else bundled
    first, second = (c.word for c in model.score(sentence, split_candidates(listed), method))

    def lead(text):
        scores = {c.word: c.score for c in model.score(text, [first, second], method)}
        if method == "probability":
            return math.log(scores[first] / scores[second])
        return scores[first] - scores[second]

    lost = {
        word[0]: max(0, lead(sentence) - lead(sentence[: word.start()] + sentence[word.end() :]))
        for word in re.finditer(r"(?<!\[)\b[A-Za-z]+", sentence)
    }
    shades = deciding(visit("score", q=sentence, candidates=listed, by=method, versus=True), key)
    strongest = max(lost, key=lost.get)
    for word, loss in lost.items():
        wanted = shades[strongest] * loss / lost[strongest]
        assert shades.get(word, 0) == pytest.approx(wanted, abs=0.05), word


@pytest.mark.parametrize("nothing", ["-", "Ø", "no preposition"])
def test_every_way_to_write_no_word_is_shown_and_shaded_alike(nothing):
    usual = visit("score", q="We went ___ home.", candidates="at, (none)")
    app = visit("score", q="We went ___ home.", candidates=f"at, {nothing}")
    assert winner(app) == winner(usual) == "We went *∅* home."
    assert deciding(app) == deciding(usual) != {}


@pytest.mark.parametrize("listed", ["milk", "milk, blorfle", "blorfle, zorbing"])
def test_nothing_is_shaded_without_two_known_rivals(listed):
    app = visit("score", candidates=listed)
    assert rows(app) and not drawn(app, "own_deciding")


def test_a_tie_shades_no_word_and_a_long_sentence_only_the_near_ones():
    assert deciding(visit("score", candidates="milk, MILK")) == {}
    sentence = "Long ago " + "and then " * 40 + "it all depends ___ the <b>weather</b>."
    app = visit("score", q=sentence, candidates="on, of")
    assert "depends" in deciding(app) and "ago" not in deciding(app)
    text = "".join(piece["text"] for piece in drawn(app, "own_deciding")["pieces"])
    assert text == sentence.replace("___", "on / of")
    assert not drawn(choose(app, q="Very " * 20 + sentence), "own_deciding") and rows(app)


def test_bert_shades_a_short_sentence_and_leaves_a_long_one(bert, monkeypatch):
    model = c2v.load(f"hf:{bert[0]}")
    monkeypatch.setattr(shell, "model", lambda: model)
    app = visit("score", q="red green ___ blue cat.", candidates="fox, red dog")
    assert set() < deciding(app).keys() <= {"red", "green", "blue", "cat"}
    assert not drawn(choose(app, q="red green " * 6 + "___ cat."), "own_deciding") and rows(app)


@pytest.mark.parametrize("typed", ["ice cream", "new york", "ICE cream", "paris"])
def test_candidate_stays_as_it_was_typed(typed):
    app = visit("score", q="I like [].", candidates=typed)
    assert winner(app) == f"I like *{typed}*." and list(rows(app)) == [typed]


def press(app, label, place=0):
    return [button for button in app.button if button.label.startswith(label)][place].click().run()


def marked_text(app):
    return "".join(piece["text"] for piece in drawn(app, "prose_words")["pieces"])


def shaded(app):
    return [piece["text"] for piece in drawn(app, "prose_words")["pieces"] if piece["shade"]]


def test_a_word_that_goes_takes_its_space_along():
    app = visit("score", task="Proofread", prose="Tom and and Ann came home.")
    assert marked_text(press(app, "Change it")) == "Tom and Ann came home."


def test_the_text_stands_once_either_marked_or_in_a_box():
    app = visit("score", task="Proofread", prose="I did not recieve it.")
    assert shaded(app) == ["recieve"] and not drawn(app, "prose_box")
    assert text_in(press(app, "Edit"), "prose") == "I did not recieve it."
    assert not drawn(choose(app, prose="It is seperate."), "prose_words")
    assert shaded(press(app, "Check it")) == ["seperate"]
    assert text_in(choose(app, prose=" "), "prose") == " "


def test_a_dismissed_flag_stays_away_while_the_text_changes_and_can_come_back():
    text = "It is seperate from us. I did not recieve your letter."
    app = press(visit("score", task="Proofread", prose=text), "Dismiss", 1)
    assert shaded(app) == ["seperate"]
    assert shaded(press(app, "Change it")) == []
    assert shaded(press(app, "Bring back 1")) == ["recieve"]


def test_word_file_has_every_part_and_says_which_could_not_be_read(bundled):
    text = "I did not recieve it.\n\n" + "It rained. " * 600 + "\n\n" + "a " * 4000
    parts = list(proofread.checked(bundled, text, set()))
    assert "".join(part for part, _ in parts) == text
    assert [flag.offer for flag in parts[0][1]] == ["receive"]
    assert any("not checked" in flag.kind for _, flags in parts for flag in flags)


def test_opposites_have_a_heading_and_the_models_own_ranking_a_switch(bundled):
    text = "The test was [easy]."
    app = visit("score", task="Substitutes", replace=text)
    assert "difficult" not in rows(app) and app.subheader[-1].value == "Opposites"
    assert any("difficult" in part.value for part in app.markdown)
    choose(app, alone=True)
    assert list(rows(app)) == [c.word for c in bundled.substitutes(text, thesaurus=False)]
    choose(app, replace="It was a [blorf] day.")
    assert "does not know" in messages(app)


def test_shown_shares_make_exactly_100():
    assert verdict.percentages([1, 1, 1]) == ["33.4%", "33.3%", "33.3%"]
    assert verdict.percentages([1, 1e-9]) == ["100.0%", "<0.1%"]


def test_a_long_list_says_which_scores_are_estimates(bundled):
    words = [word for word in bundled.vocab.words[500:1100] if word.isalpha()]
    app = visit("score", NUMBERS_OPEN, long_list="\n".join(words))
    ranked = bundled.score(candidates.EXAMPLES["Meaning"][0], dict.fromkeys([*words, "milk"]))
    assert ranked.note and ranked.note[:15] in messages(app)
    assert set(app.dataframe[0].value["estimated"]) == {"yes", "no"}
    assert "others" in list(rows(app))[-1] and total(rows(app).values()) == pytest.approx(100)


def test_unknown_candidate_is_flagged_with_near_spellings_and_kept():
    assert not visit("score").dataframe  # which is slow to build
    app = visit("score", NUMBERS_OPEN, q="She poured the ___.", candidates="wine; watter")
    assert '"watter" (did you mean water' in messages(app)
    assert app.dataframe[0].value["word"].tolist() == ["wine", "watter"]


def test_the_bundled_model_gets_every_example(bundled):
    best = [
        bundled.score(sentence, split_candidates(listed))[0].word
        for sentence, listed in candidates.EXAMPLES.values()
    ]
    assert best == ["milk", "written", "on", "their"]
    good = [
        {"brilliant", "clever", "smart", "gifted", "talented", "intelligent"},
        {"difficult", "tough"},
        {"starts"},
        {"owns", "operates", "manages", "leads", "heads"},
    ]
    for sentence, words in zip(substitutes.EXAMPLES.values(), good, strict=True):
        assert bundled.substitutes(sentence)[0].word in words, sentence


def test_candidates_keeps_its_last_answer_under_the_hint_for_each_bad_text():
    hints = [
        "is empty",
        "no blank",
        "unmatched",
        None,
        "qq",
        "too many",
        "limit is 1,000",
        "2 slots",
    ]
    answers = {"[]": "*went*", "qq [] zz": "qq *went* zz"}
    app = visit("score", candidates="went")
    for text, hint in zip(BAD_TEXTS, hints, strict=True):
        choose(app, q="We [] home.")
        choose(app, q=text)
        assert (hint or "") in captions(app) + messages(app), text
        assert winner(app).lower() == answers.get(text, "we *went* home."), text
        assert not app.warning and not app.error


def test_substitutes_has_a_hint_of_its_own(bundled):
    app = visit("score", task="Substitutes", versus=True)
    best = bundled.substitutes(substitutes.EXAMPLES["bright"])[0].word
    for text in BAD_TEXTS:
        choose(app, replace=text)
        assert substitutes.HINT in captions(app) and "river" not in captions(app), text
        assert winner(app) == f"He is a *{best}* student.", text
    assert total(rows(app).values()) == pytest.approx(100)


def test_proofread_says_what_is_so_of_each_text():
    app = visit("score", task="Proofread")
    outcomes = {
        "We walked home in the rain.": "Nothing in this text looks wrong",
        "We walked [home] in the rain.": "Nothing in this text looks wrong",
        "qqz zzx": "too few of these words",
        "这是一个句子。": "knows none of these words",
        "[] " * 9: "too few of these words",
        "a " * 1001: "limit is 1,000",
    }
    for text, outcome in outcomes.items():
        choose(app, prose=text)
        said = [note.value.replace("\\", "") for note in (*app.success, *app.warning)]
        assert len(said) == 1 and outcome in said[0], text
        assert not any(button.label == "Change it" for button in app.button), text


def test_a_long_text_is_read_in_parts_that_end_with_a_sentence():
    text = "We walked home in the rain. " * 215 + "The whether was warm."
    spans = proofread.parts(text)
    assert all(one[1] == other[0] for one, other in itertools.pairwise(spans))
    assert [text[end - 2 : end] for _, end in spans] == [". ", "m."]
    app = visit("score", task="Proofread", prose=text, prose_part=2)
    assert marked_text(press(app, "Change it")).endswith("The weather was warm.")
    assert app.number_input[0].value == 2
    for name in ("one", "two"):
        app.number_input[0].set_value(2).run()
        uploader = app.file_uploader[0]
        uploader.set_value([(f"{name}.txt", (text + name).encode(), "text/plain")]).run()
        assert app.number_input[0].value == 1


def test_a_document_is_read_to_its_end():
    text = "We walked home in the rain. " * 4000 + "I did not recieve it."
    app = visit("score", task="Proofread")
    app.file_uploader[0].set_value([("a.txt", text.encode(), "text/plain")])
    last = len(proofread.parts(text))
    assert shaded(app.run().number_input[0].set_value(last).run()) == ["recieve"]


def test_candidates_stand_in_the_address_and_proofread_mends_a_text(page, server):
    page.goto(f"{server.url}/score?text=She poured the ___ into a glass.&candidates=sand, chair")
    expect(page.locator("span.answer")).to_have_text("sand")
    page.get_by_label("Candidates, separated by commas").fill("chair, milk")
    expect(page.locator("span.answer")).to_have_text("milk")
    assert "milk" in page.url

    expect(page.locator("span.chosen")).to_have_text("milk / chair")
    unfold(page, "All the numbers")
    expect(page.get_by_text("orders the list")).to_be_visible()

    page.get_by_text("Proofread", exact=True).click()
    expect(page.get_by_text("3 words look wrong")).to_be_visible()
    for left in ("2 words look wrong", "1 word looks wrong", "Nothing in this text looks wrong"):
        button(page, "Change it").first.click()
        expect(page.get_by_text(left)).to_be_visible()
    for word in ("weather", "restaurant", "eaten"):
        page.get_by_role("button", name=word, exact=True).click()
        expect(page.locator("strong", has_text=word)).to_be_visible()
    page.get_by_role("button", name="Edit, or paste your own").click()
    page.locator("textarea").fill("It is seperate.")
    button(page, "Check it").click()
    expect(page.get_by_text("seperate: Write “separate”.")).to_be_visible()

    document = docx.Document()
    document.add_paragraph("We stayed at home becuase of the rain.")
    document.save(saved := io.BytesIO())
    unfold(page, "Proofread a document")
    upload(page, "essay.docx", saved.getvalue())
    expect(page.get_by_text("becuase: Write “because”.")).to_be_visible()

    def comments():
        settle(page)
        with page.expect_download() as download:
            page.get_by_role("button", name="Word file with comments").click()
        content = io.BytesIO(download.value.path().read_bytes())
        return [comment.text for comment in docx.Document(content).comments]

    assert comments() == ["Spelling. Write “because”."]
    button(page, "Dismiss").click()
    expect(page.get_by_text("Nothing in this text looks wrong")).to_be_visible()
    assert comments() == []
