"""The How it works page: what each picture shows, against the engine's numbers."""

import numpy as np
import pytest
from playwright.sync_api import expect
from toys import train_small
from visiting import BAD_TEXTS, button, captions, choose, drawn, labelled, messages, visit

from benchmarks.driver import faint_text
from c2v.lessons import learning
from c2v.sampler import AliasSampler
from c2v.ui.charts import percent
from c2v.ui.how.scene import EXAMPLES

OPENING = EXAMPLES["Both sides"]


def picture(app, name):
    return drawn(app, f"_how_{name}_picture")


def expect_ranking(ranking, model, text):
    """A list on the page is the model's plain answer to a text: words, order and numbers."""
    fillings = model.fill(text, ranking.locator(".answer").count(), rerank=False)
    assert len(fillings) >= 5
    for rank, filling in enumerate(fillings, 1):
        shown = percent(filling.probability) if filling.probability else f"{filling.score:.3f}"
        row = ranking.locator(f'.answer[aria-posinset="{rank}"]')
        expect(row).to_have_text(model.codec.spelt(filling.words[0]) + shown)


def test_reading_and_order_show_the_engines_answers(page, server, bundled):
    page.goto(f"{server.url}/how")
    expect(page.get_by_text("7 of 7 read")).to_be_visible()
    expect_ranking(page.locator(".ranking"), bundled, OPENING)
    page.get_by_label("Words read").fill("3")
    expect_ranking(page.locator(".ranking"), bundled, "He put [].")
    expect(page.locator(".unit.read .token")).to_have_text(["start", "He", "put", ".", "end"])
    assert not faint_text(page)
    button(page, "Play").click()
    expect(page.get_by_text("7 of 7 read")).to_be_visible()

    page.get_by_label("Sentence", exact=True).fill("The dog chased a ___ <b> home.")
    expect(page.locator(".reader.left .token")).to_have_text(["start", "The", "dog", "chased", "a"])
    page.get_by_label("Sentence", exact=True).fill("The dog chased the ___ home.")
    expect(page.get_by_text("6 of 6 read")).to_be_visible()
    page.get_by_text("Why order matters").click()
    tokens = page.locator(".reordered .token")
    expect(page.locator(".reordered .moved")).to_have_count(2)
    for change in ("none", "swap", "shuffle"):
        before = tokens.all_inner_texts()
        if change == "swap":
            tokens.nth(1).click()
            tokens.nth(4).click()
            before[1], before[4] = before[4], before[1]
            expect(tokens).to_have_text(before)
        if change == "shuffle":
            button(page, "Shuffle").click()
            expect(page.locator(".reordered .moved")).to_have_count(5)
            expect(tokens.nth(4)).to_have_text("___")
        reordered = " ".join(tokens.all_inner_texts())
        for kind, model in (("own", bundled), ("baseline", bundled.baseline())):
            lists = page.locator(f".{kind} .ranking")
            expect_ranking(lists.first, model, "The dog chased the [] home.")
            expect_ranking(lists.last, model, reordered)
        assert lists.first.inner_text() == lists.last.inner_text()
        expect(page.locator(".sign")).to_have_text(["≠", "="])


def test_picture_and_answers_of_twenty_long_words_are_in_one_view(page, server):
    page.set_viewport_size({"width": 1280, "height": 800})
    sentence = (
        "After the long meeting yesterday afternoon, everybody in the department [agreed] that "
        "the international conference should be postponed until September."
    )
    page.goto(f"{server.url}/how?sentence={sentence}")
    expect(page.locator(".unit")).to_have_count(23)
    for part in (".nearest", ".network", ".sentence", ".player"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)


def test_learning_and_the_alias_table_show_the_engines_numbers(page, server, bundled):
    page.set_viewport_size({"width": 390, "height": 1400})
    page.emulate_media(color_scheme="dark", reduced_motion="reduce")
    page.goto(f"{server.url}/how?part=One step of learning")
    vocab = bundled.vocab
    query = bundled.codec.query(OPENING)
    scratch = learning.scratch(bundled.engine, query, vocab.ids["key"], 1)
    words = [bundled.codec.spelt(vocab.words[word]) for word in scratch.words]
    expect(page.locator(".lane .word")).to_have_text(words)
    places = []
    for _ in range(2):
        expect(page.locator(".loss")).to_have_text(f"{scratch.loss():.3f}")
        scores = [f"{score:z.1f}".replace("-", "−") for score in scratch.scores()]
        expect(page.locator(".score")).to_have_text(scores)
        places.append(np.array([dot.bounding_box()["x"] for dot in page.locator(".dot").all()]))
        button(page, "Take a step").click()
        scratch = scratch.stepped()
    assert np.sign(places[1] - places[0]).tolist() == [1] + [-1] * 10
    assert not faint_text(page)

    page.get_by_text("The alias sampler").click()
    page.get_by_role("slider", name="α").press("ArrowLeft")
    counts = vocab.counts[vocab.encode(["he", "put", "the", "key", "in", "lock"])]
    wanted = counts**0.7 / (counts**0.7).sum()
    expect(page.locator(".wanted")).to_have_text(list(map(percent, wanted)))
    sampler = AliasSampler(counts, 0.7)
    scrubber = page.get_by_label("Moves and draws")
    scrubber.fill("5")
    expect(page.get_by_text("Move 5 of 5")).to_be_visible()
    for column, keep in enumerate(sampler.keep):
        pieces = page.locator(f'.piece[data-column="{column}"]').all()
        heights = [piece.bounding_box()["height"] for piece in pieces]
        full = page.locator(".columns").evaluate("table => table.clientHeight")
        assert len(pieces) <= 2 and sum(heights) == pytest.approx(full, abs=1)
        assert heights[0] == pytest.approx(keep * full, abs=1)
        alias = page.locator(".names .word").nth(int(sampler.alias[column])).inner_text()
        assert len(pieces) == 1 or pieces[1].get_attribute("title") == alias
    scrubber.press("End")
    tally = np.bincount(sampler.draw(100_000)) / 100_000
    expect(page.locator(".drawn")).to_have_text([f"{share:.1%}" for share in tally])
    figure = page.locator("figure")
    assert figure.evaluate("figure => figure.scrollWidth <= figure.clientWidth")


@pytest.mark.parametrize("text", EXAMPLES.values())
def test_the_bundled_model_gets_each_example_and_only_near_the_end(bundled, text):
    (word,) = bundled.codec.parse(text).only_slot().words
    steps = picture(visit("how", q=text), "reading")["steps"]
    assert steps[-1]["answers"][0]["word"] == word != steps[-3]["answers"][0]["word"]


def test_a_text_that_will_not_do_gets_its_own_hint_and_keeps_the_last_picture():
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
    app = visit("how")
    for text, hint in [*zip(BAD_TEXTS, hints, strict=True), ("a " * 40 + "[]", "room for 40")]:
        choose(app, q="We [] home.")
        choose(app, q=text)
        words = picture(app, "reading")["left"]["words"]
        assert (hint or "") in captions(app), text
        is_earlier = words[1:] == ["We"]
        assert ('What you see is for "We' in captions(app)) == is_earlier, text
        assert words[1:] == {"[]": [], "qq [] zz": ["qq"]}.get(text, ["We"]), text
        assert not app.warning and not app.error


@pytest.mark.parametrize("part", ["Why order matters", "The alias sampler"])
def test_a_part_that_needs_two_words_says_so(part):
    assert "at least two words" in messages(visit("how", part=part, q="The []."))


def test_steps_of_learning_belong_to_one_visitor_and_one_sentence():
    def losses(app):
        return [past["shown"] for past in picture(app, "learning")["history"]]

    app = visit("how", part="One step of learning", q="He put the ___ in the lock.")
    assert "own answer stands in" in captions(app) and "[key]" in captions(app)
    start = losses(app)
    assert losses(labelled(app.button, "Take a step").click().run())[:-1] == start
    assert losses(visit("how", part="One step of learning")) == start
    assert len(losses(choose(app, q="We [went] home."))) == 1
    assert picture(app, "learning")["words"][0]["word"] == "went"


@pytest.mark.parametrize("text", EXAMPLES.values())
def test_in_each_example_only_the_true_word_is_taken_for_real(text):
    words = picture(visit("how", part="One step of learning", q=text), "learning")["words"]
    assert [word["role"] for word in words if word["score"] > 0] == ["true"]


def test_every_part_works_for_a_model_of_another_shape(grammar):
    train_small(grammar, "odd", combine="weighted", layers=2, max_tokens=1500)
    app = visit("how", model="odd")
    choose(app, q="red green [redcat] cat.")
    assert picture(app, "reading")["combiner"] == "Weighted mix"

    def opened(part, name):
        return picture(choose(app, part=part), name)

    contests = opened("Why order matters", "order")["contests"]
    assert [contest["same"] for contest in contests] == [False, True]
    assert opened("One step of learning", "learning")["words"][0]["word"] == "redcat"
    columns = opened("The alias sampler", "noise")["words"]
    assert [column["word"] for column in columns] == ["red", "green", "redcat", "cat"]
