import itertools
import json
from dataclasses import replace

import pytest
from toys import ROOT, assert_most, configured, grammar_text

import c2v
from c2v import cli
from c2v.api import Model
from c2v.exercises import lexicon
from c2v.exercises.kinds import Kind
from c2v.inference.context2vec import Context2VecEngine
from c2v.text import blanks, english, forms

PASSAGES = (ROOT / "benchmarks/texts/work-and-travel.txt").read_text().splitlines()
TEXT = "\n\n".join(PASSAGES[:3])


def wrong(question):
    return [choice for choice in question.choices if choice != question.answer]


@pytest.fixture(scope="module")
def sheets(bundled):
    return {kind: c2v.exercise(bundled, TEXT, kind, 8) for kind in Kind}


@pytest.mark.parametrize("kind", sorted({*Kind} - {Kind.FORMATION, Kind.MIXED}))
def test_questions_are_the_texts_own_sentences_with_distinct_choices(sheets, kind):
    questions = sheets[kind].questions
    assert questions
    for question in questions:
        key = TEXT[question.start : question.end]
        assert question.answer == (key or "no article")
        assert question.sentence.replace("[]" if key else "[] ", key) in TEXT
        assert question.choices.count(question.answer) == 1
        assert len(set(question.choices)) == (len(questions) if kind == Kind.BANK else 4)


@pytest.mark.parametrize("kind", ["vocabulary", "grammar", "bank"])
def test_gaps_are_spread_out_and_the_model_finds_each_key(bundled, sheets, kind):
    sheet = sheets[kind]
    assert len({gap.sentence for gap in sheet.gaps}) == 8 and not sheet.note
    assert {3 * gap.start // len(TEXT) for gap in sheet.gaps} == {0, 1, 2}

    def is_found(question):
        choices = [choice.replace("no article", "") for choice in question.choices]
        best = bundled.score(question.sentence, choices)[0].word
        return (best or "no article") == question.answer

    assert_most([(question,) for question in sheet.questions], is_found)


def test_no_gap_gives_another_away_even_in_a_text_that_repeats(bundled):
    questions = c2v.exercise(bundled, f"{TEXT}\n" * 3, count=12).questions
    assert len(questions) > 5
    for one, other in itertools.permutations(questions, 2):
        assert one.answer not in [*bundled.codec.words(other.sentence), other.answer]
        assert not set(wrong(one)) & set(wrong(other))


def test_names_and_numbers_are_never_gaps(bundled):
    text = (
        "We flew from Los Angeles to New York on the fourth of July. There are seven days in a "
        "week, and 24 hours in a day. It cost two hundred dollars in the United States."
    )
    barred = {"Los", "Angeles", "New", "York", "fourth", "July", "seven", "24", "two", "hundred"}
    for kind, seed in itertools.product(["vocabulary", "bank", "grammar"], range(3)):
        answers = {q.answer for q in c2v.exercise(bundled, text, kind, seed=seed).questions}
        assert answers and not answers & (barred | {"United", "States"})


def test_options_have_the_keys_form_and_suit_its_article(bundled):
    text = "We waited for an hour. She ate a banana. The dogs barked. He has written to us."
    sheet = c2v.exercise(bundled, text, words=["hour", "banana", "dog", "write"])
    hour, banana, dogs, written = map(wrong, sheet.questions)
    assert all(len(options) == 3 for options in (hour, banana, dogs, written))
    assert all(word[0] in "aeiou" for word in hour)
    assert not any(word[0] in "aeio" for word in banana)
    assert all("NNS" in forms.tags(word) for word in dogs)
    assert all("VBN" in forms.tags(word) for word in written)
    assert forms.tags("things") == {"NNS"}  # which the dictionary also lists as a singular


def test_grammar_gives_the_rivals_of_the_keys_class(sheets):
    for question in sheets[Kind.ARTICLES].questions:
        assert {choice.lower() for choice in question.choices} == {"a", "an", "the", "no article"}
    for question in sheets[Kind.FORMS].questions:
        verbs = {choice.split()[-1] for choice in question.choices}
        assert verbs <= forms.family(question.answer.split()[-1])


def test_no_article_can_be_the_key(bundled, tmp_path):
    lenient = configured(bundled, tmp_path / "m", fitted={"medium": {"in_sentence": 1}})
    text = "We all went there in spite of it. She stood in front of us. He did it by mistake."
    questions = c2v.exercise(lenient, text, "articles").questions
    assert {question.answer for question in questions} == {"no article"}
    assert all(question.sentence.replace("[] ", "") in text for question in questions)


def test_a_bank_never_holds_two_words_that_fit_one_gap(bundled):
    text = "I always drink a cup of tea in bed. He would like a cup of coffee with milk."
    for seed in range(4):
        assert not {"tea", "coffee"} <= set(c2v.exercise(bundled, text, "bank", seed=seed).bank)
    assert (
        '"coffee" may also fit' in c2v.exercise(bundled, text, "bank", words=["tea", "coffee"]).note
    )


def test_harder_options_come_nearer(bundled):
    def lead(level):
        keys = ["desk", "money", "account", "evening", "copy", "date", "question", "role"]
        total = 0
        for question in c2v.exercise(bundled, TEXT, words=keys, level=level).questions:
            scores = {c.word: c.score for c in bundled.score(question.sentence, question.choices)}
            total += sum(scores[question.answer] - score for score in scores.values())
        return total

    assert lead("easy") > lead("hard")


def test_a_level_asks_for_the_models_own_leads(bundled, tmp_path):
    model = configured(
        bundled, tmp_path / "model", fitted={"easy": {"in_slot": 500, "misfit": 500}}
    )
    assert not c2v.exercise(model, TEXT, level="easy").gaps
    assert not c2v.exercise(model, TEXT, "prepositions", level="easy").gaps
    assert c2v.exercise(model, TEXT, level="medium").gaps


def test_same_seed_gives_the_same_sheet_and_another_gives_another(bundled, sheets):
    assert c2v.exercise(bundled, TEXT, count=8) == sheets["vocabulary"]
    assert c2v.exercise(bundled, TEXT, count=8, seed=1).gaps != sheets["vocabulary"].gaps


def test_short_text_gets_fewer_gaps_and_a_note(bundled):
    sheet = c2v.exercise(bundled, "She opened the door and walked into the room.", count=5)
    assert len(sheet.gaps) == 1 and "only 1 of the 5" in sheet.note


def test_own_words_are_found_in_any_form_and_a_missing_one_is_named(bundled):
    words = ["Passengers", "to miss", "hand luggage", "zebra", "Lisbon"]
    sheet = c2v.exercise(bundled, PASSAGES[0], words=words)
    assert [q.answer for q in sheet.questions] == ["Lisbon", "passenger", "missed", "luggage"]
    assert all(len(question.choices) == 4 for question in sheet.questions[1:])
    assert sheet.note.startswith('Not in the text: "zebra".')


def test_brackets_and_lines_in_the_text_are_no_gaps(bundled):
    text = "Look at picture [1] and write your\tname on the ___ line."
    (question,) = c2v.exercise(bundled, text, words=["name"]).questions
    assert blanks.parse(question.sentence).filled(["name"]) == text.replace("\t", " ")


def test_options_are_fit_for_a_class(bundled):
    words = set(lexicon.of(bundled.engine).words)
    assert "harbour" in words and not words & {"raped", "murders", "shit", "london", "two", "she"}


def test_any_engine_with_probabilities_makes_a_sheet(bundled, tiny, bert):
    without_vectors = Context2VecEngine(replace(bundled.checkpoint, fitted={}))
    without_vectors.slot_scores = bundled.engine.slot_scores
    without_vectors.batch_fits = bundled.engine.batch_fits
    without_vectors.encoder = None
    without_vectors.quick = without_vectors
    assert len(c2v.exercise(Model("bare", without_vectors), TEXT, count=3).gaps) == 3
    for model in (tiny, c2v.load(f"hf:{bert[0]}")):
        sheet = c2v.exercise(model, "red dog . blue cat .", words=["dog"])
        assert [question.answer for question in sheet.questions] == ["dog"]
    assert "of the 50" in c2v.exercise(tiny, grammar_text(20), count=50).note


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"text": " "}, "no words"),
        ({"text": "我今天去学校上课。"}, "knows none"),
        ({"kind": "cloze"}, "Choose from: vocabulary"),
        ({"level": 3}, "Choose from: easy"),
        ({"version": "C"}, "Choose from: A, B"),
        ({"count": 0}, "from 1 to 50"),
        ({"words": "desk"}, "as a list"),
        ({"words": [f"w{n}" for n in range(51)]}, "at most 50"),
    ],
)
def test_bad_request_is_refused_with_the_fix(bundled, arguments, message):
    with pytest.raises(c2v.C2VError, match=message):
        c2v.exercise(bundled, **{"text": TEXT} | arguments)


def test_model_without_probabilities_or_english_is_refused(bundled, tiny):
    with pytest.raises(c2v.C2VError, match="no probabilities"):
        c2v.exercise(bundled.baseline(), TEXT)
    with pytest.raises(c2v.C2VError, match="for English"):
        c2v.exercise(tiny, grammar_text(5), "grammar")


def test_command_gives_the_librarys_sheet_and_a_quiz_that_reads_back(sheets, tmp_path, capsys):
    (tmp_path / "text.txt").write_text(TEXT)
    output = str(tmp_path / "sheet.csv")
    asked = ["exercise", str(tmp_path / "text.txt"), "--count=8", "--kind=grammar"]
    assert cli.main([*asked, "--json", "--output", output]) == 0
    assert (
        json.loads(capsys.readouterr().out)["questions"] == sheets["grammar"].questions.to_dicts()
    )
    assert cli.main(["quiz", output, "--json"]) == 0
    marked = json.loads(capsys.readouterr().out)
    assert marked["accuracy"] == 1 and not any(row["advice"] for row in marked["questions"])
    assert cli.main(asked) == 0
    assert "(8)\xa0____" in capsys.readouterr().out


def test_another_spelling_of_the_key_is_no_rival(bundled):
    text = "We have learned a lot. They travelled by train. You must pay the rent."
    sheet = c2v.exercise(bundled, text, "forms", words=["learn", "travel", "pay"])
    offered = {choice for question in sheet.questions for choice in wrong(question)}
    assert {"learning", "travels"} <= offered and not offered & {"learnt", "traveled", "payed"}


def test_commonest_word_is_seldom_the_key_of_a_grammar_sheet(bundled):
    counts = bundled.vocab.word_counts()
    questions = c2v.exercise(bundled, TEXT, "grammar", 12).questions
    picks = [max(q.choices, key=lambda choice: counts.get(choice.lower(), 0)) for q in questions]
    found = [pick for pick, q in zip(picks, questions, strict=True) if pick == q.answer]
    assert len(questions) == 12 and len(found) <= 4


def test_options_are_near_words_that_a_neighbour_refuses(bundled):
    cases = [
        ("She told me that the shop was closed.", "told", {"said", "spoke", "talked"}),
        ("The committee consists of five members.", "consists", {"includes", "contains"}),
        ("He insisted on paying for the meal.", "insisted", {"demanded", "urged", "begged"}),
        ("We have to make a decision by Friday.", "make", {"do", "give", "put", "get"}),
        ("She took a deep breath and set off.", "took", {"made", "did", "gave", "got"}),
        ("We listened to the radio all evening.", "listened", {"heard", "watched"}),
        ("They are looking for a bigger flat.", "looking", {"seeing", "watching", "staring"}),
        ("Please pick up your litter after lunch.", "pick", {"choose", "select"}),
    ]

    def tempts(text, word, tempting):
        (question,) = c2v.exercise(bundled, text, words=[word]).questions
        return bool(tempting & set(question.choices))

    assert_most(cases, tempts)


def test_levels_differ_in_meaning_and_never_offer_rare_words(bundled):
    ranks = {bundled.vocab.words[i]: rank for rank, i in enumerate(bundled.vocab.commonest)}
    synonyms = {}
    for level in ("easy", "medium", "hard"):
        questions = c2v.exercise(bundled, "\n\n".join(PASSAGES), count=20, level=level).questions
        pairs = [(q.answer, option) for q in questions for option in wrong(q)]
        synonyms[level] = sum(option in english.thesaurus(key).near for key, option in pairs)
        for key, option in pairs:
            mixed_up = (english.confusables(key, tag) for tag in forms.TAGS)
            assert ranks[option] < 5100 or any(option in own for own in mixed_up)
    assert synonyms["easy"] < 6 and min(synonyms["medium"], synonyms["hard"]) > 20


def test_word_formation_shows_the_root_and_the_pupil_writes_the_word(bundled):
    text = "It was a surprising decision to most of us. Please drive carefully in the snow."
    sheet = c2v.exercise(bundled, text, "formation", words=["surprising", "carefully"])
    assert [(q.sentence, q.choices) for q in sheet.questions] == [
        ("It was a [] (SURPRISE) decision to most of us.", ["surprising"]),
        ("Please drive [] (CARE) in the snow.", ["carefully"]),
    ]
    assert "formed from it" in str(sheet) and "Choose" not in str(sheet) and not sheet.note
    chosen = c2v.exercise(bundled, text, "formation").gaps
    assert chosen and all(gap.root.lower() != gap.answer for gap in chosen)


@pytest.mark.parametrize("kind", ["tenses", "forms"])
def test_tense_is_asked_where_the_sentence_shows_its_time(bundled, kind):
    text = "Last week Tom painted the old fence. Tomorrow she will visit her aunt in Leeds."
    sheet = c2v.exercise(bundled, text, kind, words=["paint", "visit"])
    painted, visit = sheet.questions
    assert set(wrong(painted)) <= {"paints", "is painting", "has painted", "will paint"}
    assert visit.answer == "will visit"
    assert set(wrong(visit)) == {"visited", "was visiting", "had visited"}
    assert [sheet.feedback(gap)[1] for gap in sheet.gaps] == ["Last week", "Tomorrow"]
    assert not c2v.exercise(bundled, "Tom painted the old fence with care.", "tenses").gaps


def test_mixed_sheet_has_words_to_choose_to_form_and_of_grammar(bundled):
    sheet = c2v.exercise(bundled, TEXT, "mixed", 12)
    answers = {gap.answer.lower() for gap in sheet.gaps if not gap.root}
    assert any(gap.root for gap in sheet.gaps)
    assert answers & english.FUNCTION_WORDS and answers - english.FUNCTION_WORDS
    assert "Choose" in sheet.instruction and "formed" in sheet.instruction


@pytest.mark.parametrize("kind", ["vocabulary", "bank"])
def test_version_b_has_the_same_gaps_in_another_order(bundled, kind):
    a, b = (c2v.exercise(bundled, TEXT, kind, 6, title="Unit 4", version=own) for own in "AB")
    assert str(a).startswith("Unit 4 · Version A") and str(b).startswith("Unit 4 · Version B")
    for one, other in zip(a.questions, b.questions, strict=True):
        assert one.sentence == other.sentence and one.choices != other.choices
        assert sorted(one.choices) == sorted(other.choices)
        if kind == "vocabulary":
            assert one.choices.index(one.answer) != other.choices.index(one.answer)


def test_feedback_marks_the_word_that_decides(bundled):
    cases = [
        ("The committee consists of five members.", "consists", ["consists ", "of", ""]),
        ("He insisted on paying for the meal.", "insisted", ["insisted ", "on", ""]),
        ("Many students find it hard to cope with stress.", "cope", ["cope ", "with", ""]),
        ("She soon fell asleep on the sofa.", "fell", ["fell ", "asleep", ""]),
        ("He has a credit card from that bank.", "card", ["", "credit", " card"]),
        ("We listened to the radio all evening.", "listened", ["listened ", "to", ""]),
    ]

    def is_marked(text, word, parts):
        sheet = c2v.exercise(bundled, text, words=[word])
        return sheet.feedback(sheet.gaps[0]) == parts

    assert_most(cases, is_marked)


def test_bank_hides_the_capital_of_a_first_word_but_not_of_a_name(bundled):
    text = "“Bread is cheap here,” he said. Paris is lovely in May. We took the train."
    sheet = c2v.exercise(bundled, text, "bank", words=["bread", "paris", "train"])
    assert sorted(sheet.bank) == ["Paris", "bread", "train"]


@pytest.mark.parametrize("kind", ["vocabulary", "bank"])
def test_no_gap_has_its_answer_in_its_own_sentence(bundled, kind):
    text = "She took a deep breath, and then he took two deep breaths. " + PASSAGES[0]
    for seed in range(3):
        sheet = c2v.exercise(bundled, text, kind, seed=seed)
        assert sheet.gaps and not {g.answer for g in sheet.gaps} & {"deep", "breath", "breaths"}
    text = "The door by the old door is red. Please close the door."
    (question,) = c2v.exercise(bundled, text, kind, words=["door"]).questions
    assert question.sentence == "Please close the []."


def test_old_blanks_keep_their_sentences_and_their_numbers(bundled):
    old = "She took a (1) ______ breath and set off. He fell asleep ___2___ the sofa at once. "
    sheet = c2v.exercise(bundled, old + PASSAGES[0], "mixed")
    assert sheet.gaps[0].start >= len(old) and "has blanks already" in sheet.note
    assert str(sheet).count("(1)") == 1 and "(3)\xa0___" in str(sheet)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_wrapped_lines_and_broken_words_are_whole_on_the_sheet(bundled, newline):
    text = (
        "We waited on the platform for an hour, and then the jour-\nney began. Our well-\n"
        "known driver spoke to the passen-\ngers as they took their seats.\n\nIt rained."
    ).replace("\n", newline)
    sheet = c2v.exercise(bundled, text, words=["began", "passengers"])
    assert "the journey (1)" in str(sheet) and "Our well-known driver" in str(sheet)
    began, passengers = sheet.questions
    assert text[began.start : began.end] == "began" and passengers.answer == "passengers"


def test_listed_words_come_first_and_the_count_decides_the_rest(bundled):
    more = c2v.exercise(bundled, TEXT, count=4, words=["luggage"])
    assert len(more.gaps) == 4 and "luggage" in {gap.answer for gap in more.gaps}
    fewer = c2v.exercise(bundled, TEXT, count=1, words=["luggage", "desk"])
    assert [gap.answer for gap in fewer.gaps] == ["luggage"] and '"desk"' in fewer.note


def test_one_more_gap_leaves_the_others_as_they_were(bundled, sheets):
    fewer = c2v.exercise(bundled, TEXT, count=7).gaps
    assert len(fewer) == 7 and all(gap in sheets["vocabulary"].gaps for gap in fewer)
