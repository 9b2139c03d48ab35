"""Reading texts to explore, and finding words, phrases and stems in them."""

import zipfile

import pytest

from c2v import C2VError, explore
from c2v.explore import Passages, everyday, search, thinning
from c2v.text.tokeniser import Tokeniser

TEXT = Passages(
    ("mine", line)
    for line in [
        "We don’t want a war on drugs. They won civil  rights, and Civil Rights won.",
        "A well-known governor governs. It was a war. On Monday came the war on terror.",
        "The war on drugs is well known. IŞIK yandı, ışık söndü. كَتَبَ الولد ثم كتب",
    ]
)


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("civil rights", ["civil  rights", "Civil Rights"]),
        ("“civil rights”", ["civil  rights", "Civil Rights"]),
        ("govern*", ["governor", "governs"]),
        ("don't", ["don’t"]),
        ("well-known", ["well-known", "well known"]),
        ("well known", ["well-known", "well known"]),
        ("a well known []", ["A well-known governor"]),
        ("well-[]", ["well-known"]),
        ("war on ___", ["war on drugs", "war on terror", "war on drugs"]),
        ("ışık", ["IŞIK", "ışık"]),
        ("كتب", ["كَتَبَ", "كتب"]),
    ],
)
def test_search_finds_its_uses_and_they_get_senses(tiny, typed, found):
    uses = explore.uses_of(tiny, typed, TEXT)
    assert [use.word for use in uses.items] == found
    assert sum(len(card.members) for card in explore.sense_cards(tiny, uses)) == len(found)
    assert len(explore.concordance(uses, search=typed)) == len(found)


def test_word_after_a_french_elision_is_a_use_of_that_word(bundled):
    text = Passages([("mine", "L'eau coule. Un verre d’eau. Cette eau est claire.")])
    assert [use.word for use in explore.uses_of(bundled, "eau", text).items] == ["eau"] * 3


def test_hyphen_counts_as_a_space_but_no_other_mark_does(tiny):
    text = Passages([("mine", "A long-term plan. In the long term. So long, term. Too long-")])
    assert explore.fillers(text, "[] term") == {"long": 2, ",": 1}
    assert explore.fillers(text, "long term []") == {"plan": 1, ".": 1}
    uses = explore.uses_of(tiny, "term", text)
    for typed in ("long term", "long-term", "long‑term"):
        assert [line.left for line in explore.concordance(uses, search=typed)] == [
            "A long-",
            "In the long",
        ]


def test_uses_near_a_search_are_all_those_in_its_sentences(monkeypatch):
    text = Passages([("mine", "Cuba had a war, and wars. No war here. Cuba is far. A Cuban war.")])
    found = search.uses_near(text, "war", True, "cuba")
    assert [use.marked for use in found] == [
        "Cuba had a [war], and wars.",
        "Cuba had a war, and [wars].",
    ]
    assert len(search.uses_near(text, "war", False, "cuba*")) == 2
    assert search.uses_near(text, "war", False, "peace") == []
    monkeypatch.setattr(search, "MAX_MAP_POINTS", 1)
    with pytest.raises(C2VError, match="Add a word"):
        search.uses_near(text, "war", True, "cuba")


def test_fillers_are_counted_and_no_phrase_spans_two_sentences():
    assert explore.fillers(TEXT, "war on []") == {"drugs": 2, "terror": 1}
    assert explore.fillers(TEXT, "war. On []") == {}
    with pytest.raises(C2VError, match="has no word"):
        explore.fillers(TEXT, "[] []")


@pytest.mark.parametrize("version", [1, 2, 3])
def test_sentences_are_cut_as_the_tokeniser_cuts_them(version):
    tokeniser = Tokeniser(version)
    paragraph = " ".join(
        [*everyday.everyday().sentences[:80], "Mr. Li (No. 5) said: “我去银行。” Ok"]
    )
    expected = list(tokeniser.sentences(paragraph))
    text = Passages([("mine", paragraph)], tokeniser=tokeniser)
    assert text.sentences == [one.written for one in expected]
    written = [use.word for use in text.uses(text.find(*text.lexicon))]
    assert written == [paragraph[start:end] for one in expected for _, start, end in one.tokens]


def test_files_of_one_name_stay_apart(tmp_path):
    for name in ("before/text.txt", "after/text.txt", "after/text.md"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("A cat.")
    assert Passages.read(tmp_path).sources == ["after/text", "after/text (2)", "before/text"]
    two = Passages.read([tmp_path / "before/text.txt", tmp_path / "after/text.txt"])
    assert [about["folder"] for about in two.about] == ["before", "after"]
    with zipfile.ZipFile(tmp_path / "both.zip", "w") as archive:
        archive.writestr("before/text.txt", "A cat.")
        archive.writestr("after/text.txt", "A dog.")
    assert len(set(Passages.read(tmp_path / "both.zip").sources)) == 2


def test_limit_is_shared_among_sources_and_said(tiny, monkeypatch, caplog):
    monkeypatch.setattr(thinning, "MAX_WORDS", 900)
    lines = [(name, f"A {name} {number}.") for name in ("cat", "dog") for number in range(1_000)]
    text = Passages([*lines, ("small", "A bird sang.")])
    assert not text.complete and "thinned" in caplog.text
    assert all(190 < len(text.find(name)) < 260 for name in ("cat", "dog"))
    assert len(text.find("bird")) == 1 and max(int(w) for w in text.words if w.isdigit()) > 980
    with pytest.raises(C2VError, match=r"no uses.*thinned"):
        explore.uses_of(tiny, "fish", text)


def test_text_in_another_language_gets_a_warning(bundled, caplog):
    explore.uses_of(bundled, "bank", everyday.everyday())
    assert not caplog.text
    spanish = "Ayer fuimos al banco para pedir un préstamo. Nos sentamos en un banco del parque."
    explore.uses_of(bundled, "banco", Passages([("mine", spanish)]))
    assert "a language that it did not learn" in caplog.text
