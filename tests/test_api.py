import math
import sys
import types
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from toys import assert_most, grammar_cases, train_small

import c2v
from c2v import C2VError
from c2v.inference.sentence_scores import PHRASE_COST
from c2v.vocab import SPECIAL_TOKENS

CASE = "red green [] cat."


def test_probabilities_are_the_softmax_of_the_product_plus_the_scaled_prior(tiny):
    counts = tiny.vocab.counts[4:]
    products = tiny.checkpoint.network().target.weight[4:].numpy() @ tiny.embed(CASE)[0]
    for prior in (1, 0.5, 0):
        weights = np.exp(products + prior * 0.75 * np.log(counts))
        expected = dict(zip(tiny.vocab.ids, weights / weights.sum(), strict=True))
        found = {f.words[0]: f.probability for f in tiny.fill(CASE, 1000, prior=prior)}
        assert found == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("method", ["probability", "cosine", "sentence"])
@pytest.mark.parametrize("text", ["[]", "qq [] zz", "[] [] []", CASE])
def test_answers_are_ranked_and_never_special_tokens(tiny, method, text):
    fillings = tiny.fill(text, 40, method, prior=0)
    assert fillings and not {word for filling in fillings for word in filling.words} & set(
        SPECIAL_TOKENS
    )
    assert [f.score for f in fillings] == sorted((f.score for f in fillings), reverse=True)


def test_several_blanks_are_filled_to_agree_with_each_other(tiny):
    pairs = {filling.words for filling in tiny.fill("[] green [] dog.", 2)}
    assert pairs == {("red", "reddog"), ("blue", "bluedog")}
    fillings = tiny.fill("[] green [] [].", 6)
    grammatical = {sentence.replace("[]", answer) for sentence, answer in grammar_cases()}
    assert {filling.sentence.lower() for filling in fillings} == {
        s for s in grammatical if s.split()[1] == "green"
    }
    assert 0.9 < sum(f.probability for f in fillings if f.sentence.lower() in grammatical) <= 1.0001


def test_blanks_of_several_sentences_are_filled_and_embed_reads_only_its_own(tiny):
    assert tiny.fill(f"{CASE}\nBlue red [] fox.")[0].words == ("redcat", "bluefox")
    np.testing.assert_array_equal(tiny.embed(f"Blue fox. {CASE} Dog!"), tiny.embed(CASE))


def test_typography_changes_no_answer_and_shows_as_typed(bundled):
    clean = 'she said , " it \'s a [] café . "'
    messy = unicodedata.normalize("NFD", "SHE\u00a0said,  “It’s a\t[] Café.”")
    one, other = bundled.fill(clean), bundled.fill(messy)
    assert [(f.words, f.probability) for f in one] == [(f.words, f.probability) for f in other]
    assert other[0].sentence == messy.replace("[]", one[0].words[0])


@pytest.mark.parametrize("method", ["probability", "cosine"])
def test_score_returns_every_candidate_with_the_unscorable_last(tiny, method):
    ranked = tiny.score(CASE, ["zzz", "", "bluefox", "RedCat", "redcat zzz", "<unk>"], method)
    assert [c.word for c in ranked] == ["RedCat", "bluefox", "zzz", "", "redcat zzz", "<unk>"]
    assert ranked[0].rank == 1 and ranked[0].probability > 0.9
    assert [c.known for c in ranked[2:]] == [False, True, False, False]
    assert all(c.score is c.cosine is c.rank is None for c in ranked[2:])


def test_cosine_is_between_the_context_and_the_word(tiny):
    context, word = (
        tiny.embed(CASE)[0],
        tiny.word_vectors("dog")[0],
    )
    expected = context @ word / np.linalg.norm(context) / np.linalg.norm(word)
    assert tiny.score(CASE, ["dog"], "cosine")[0].score == pytest.approx(expected, abs=1e-5)


def test_sentence_score_sums_the_known_slots_and_charges_for_a_phrases_length(tiny):
    def logs(text):
        return [math.log(fit.probability) for fit in tiny.proofread(text) if fit.known]

    scores = {c.word: c.score for c in tiny.score("zzz red [] cat.", ["dog", "green redcat", ""])}
    assert scores["dog"] == pytest.approx(sum(logs("zzz red dog cat.")), abs=1e-3)
    assert scores[""] == pytest.approx(sum(logs("zzz red cat.")), abs=1e-3)
    longer = sum(logs("zzz red green redcat cat.")) - PHRASE_COST
    assert scores["green redcat"] == pytest.approx(longer, abs=1e-3)


CONTESTS = [
    ("It is [] today than yesterday.", "colder", ["more cold"]),
    ("She is [] than her sister.", "more careful", ["carefuller", "careful"]),
    ("We went [] home.", "", ["to", "at"]),
    ("We discussed [] the plan.", "(none)", ["about", "on"]),
    ("I listen [] music.", "to", ["", "at"]),
    ("She answered the question [].", "zorpishly", ["zorpishness", "because", "the"]),
    ("She poured the [] into a glass.", "wine", ["zorpishly"]),
]


def test_phrases_no_word_and_unknown_words_compete_on_their_merits(bundled):
    def wins(text, best, others):
        return bundled.score(text, [*others, best])[0].word == best

    assert_most(CONTESTS, wins, 0.7)


def test_a_row_of_embed_does_not_depend_on_the_others(bundled):
    texts = ["the river []", "a [bank] loan", "word " * 200 + "[] ."]
    together = bundled.embed(texts)
    assert together.dtype == np.float32 and bundled.embed([]).shape == (0, together.shape[1])
    np.testing.assert_allclose(together, [bundled.embed(text)[0] for text in texts], atol=1e-4)


def test_scoring_from_many_threads_changes_no_weight_and_no_answer(tiny):
    before = {
        name: weight.clone() for name, weight in tiny.checkpoint.network().state_dict().items()
    }

    def ask(sentence):
        return tiny.fill(sentence), tiny.score(sentence, ["cat"], "cosine"), tiny.similar("cat")

    sentences = [sentence for sentence, _ in grammar_cases()] * 3
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(ask, sentences)) == list(map(ask, sentences))
    torch.testing.assert_close(tiny.checkpoint.network().state_dict(), before, atol=0, rtol=0)


def test_explanation_is_the_fall_when_a_word_is_left_out(tiny):
    def log(text):
        return math.log(tiny.score(text, ["redcat"], "probability")[0].probability)

    effects = {influence.word: influence.effect for influence in tiny.explain(CASE, "redcat")}
    assert list(effects) == ["red", "green", "cat", "."]
    assert effects["cat"] == pytest.approx(log(CASE) - log("red green [] ."), abs=1e-3)


def test_comparison_has_each_sentences_own_word_at_its_end(tiny):
    differences = tiny.compare(CASE, "blue red [] fox.")
    assert (differences[0].word, differences[-1].word) == ("redcat", "bluefox")
    assert tiny.compare(CASE, CASE) == []


def test_proofreading_finds_the_wrong_word_where_it_was_typed(tiny):
    text = "red qzxv.\nred green bluefox cat."
    fits = tiny.proofread(text)
    assert all(text[fit.start : fit.end] == fit.word for fit in fits)
    assert [fit.word for fit in fits if not fit.known] == ["qzxv"]
    assert tiny.proofread("red green redcat cat.")[2].misfit < 0 < fits[-3].misfit


def test_baseline_is_the_mean_of_unit_vectors_and_blind_to_order(tiny):
    plain = tiny.baseline(weighted=False)
    vectors, targets = plain.encoder.inputs, plain.encoder.targets
    red, green, cat = vectors.units(tiny.vocab.encode(["red", "green", "cat"]))
    np.testing.assert_allclose(plain.embed("red zzz green []")[0], (red + green) / 2, atol=1e-6)
    np.testing.assert_allclose(*plain.embed(["red green [] cat", "cat [] green red"]), atol=1e-6)
    near = tiny.baseline(window=1, weighted=False).embed("red green [] cat")[0]
    np.testing.assert_allclose(near, (green + cat) / 2, atol=1e-6)
    counts = tiny.vocab.word_counts()
    a, b = (math.log(sum(counts.values()) / counts[word]) for word in ("red", "cat"))
    weighted = tiny.baseline().embed("red [] cat")[0]
    np.testing.assert_allclose(weighted, (a * red + b * cat) / (a + b), atol=1e-6)
    (dog,) = targets.units(tiny.vocab.encode(["dog"]))
    assert plain.score("red []", ["dog"])[0].cosine == pytest.approx(red @ dog, abs=1e-5)
    assert not np.allclose(vectors.vectors(), targets.vectors())


def test_baseline_gives_cosines_and_no_probabilities(tiny):
    baseline = tiny.baseline()
    (candidate,) = baseline.score(CASE, ["dog"])
    assert candidate.score == candidate.cosine and candidate.probability is None
    assert not {f.words[0] for f in baseline.fill(CASE)} & {"red", "green", "cat"}
    assert len(baseline.fill("[]", 3)) == 3


def test_torch_module_answers_as_the_model_does_and_trains_on_its_own_copy(tiny):
    net, before = tiny.torch(), tiny.fill(CASE)
    ids, lengths = net.batch(["Red green bluedog cat.", "so, blue red bluefox fox."])
    contexts = net(ids, lengths).detach()
    np.testing.assert_allclose(contexts[0, 2], tiny.embed(CASE)[0], atol=1e-5)
    chance, word = net.logits(contexts[0, 2]).softmax(dim=0).max(dim=0)
    assert (net.words[word],) == before[0].words
    assert chance.item() == pytest.approx(before[0].probability, rel=1e-4)

    optimiser = torch.optim.AdamW(net.train().parameters(), 0.01)  # which takes no sparse gradient
    first = net.loss(ids, lengths).item()
    for _ in range(20):
        optimiser.zero_grad()
        net.loss(ids, lengths).backward()
        optimiser.step()
    assert net.loss(ids, lengths) < first / 2 and tiny.fill(CASE) == before
    assert all(weight.grad.any() for weight in net.parameters())


def test_history_has_the_loss_that_the_model_was_kept_for(tiny):
    history = c2v.history(tiny).to_pandas()
    assert history.tokens.is_monotonic_increasing and history.tokens.is_unique
    losses = history.validation_loss.dropna()
    assert losses.min() == pytest.approx(tiny.checkpoint.origin["validation_loss"], abs=1e-3)
    assert losses.min() < losses.iloc[0] and history.training_loss.notna().any()


@pytest.mark.parametrize("place", ["log", "terminal", "notebook"])
def test_training_shows_a_bar_where_someone_watches(grammar, monkeypatch, capsys, place):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: place == "terminal")
    if place == "notebook":
        monkeypatch.setitem(sys.modules, "ipykernel", types.ModuleType("ipykernel"))
    train_small(grammar, max_tokens=200)
    assert ("Training on" in capsys.readouterr().err) == (place != "log")


def test_results_are_tables_in_which_markup_stays_text(tiny):
    ranked = tiny.score(CASE, ["redcat", "<b>x</b>"])
    assert ranked.to_pandas()["word"].tolist() == ["redcat", "<b>x</b>"]
    assert "&lt;b&gt;x" in ranked._repr_html_() and "<b>" not in ranked._repr_html_()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: m.fill(CASE, top_k=0), "top_k is 0"),
        (lambda m: m.fill(CASE, method="best"), "Choose from: sentence"),
        (lambda m: m.fill(CASE, prior=math.nan), "from 0"),
        (lambda m: m.fill(None), "Give a string"),
        (lambda m: m.score("[] []", ["cat"]), "exactly one"),
        (lambda m: m.score(CASE, "cat"), "as a list"),
        (lambda m: m.substitutes(CASE), "word to replace"),
        (lambda m: m.similar("greeen"), "Try green"),
        (lambda m: m.similar("red cat"), "one word"),
        (lambda m: m.proofread(" "), "empty"),
        (lambda m: m.baseline().proofread("red"), "cannot .*Choose a context2vec"),
        (lambda m: m.word_vectors(["red", "greeen"]), "Try green"),
        (lambda m: m.torch().batch(["red", ""]), "a word in each"),
        (lambda m: c2v.history(c2v.load()), "without its run"),
        (lambda m: c2v.load("absent"), "missing.*c2v-base"),
    ],
)
def test_misuse_names_the_cause_and_the_way_out(tiny, call, message):
    with pytest.raises(C2VError, match=message):
        call(tiny)


@pytest.mark.parametrize(
    ("call", "limit"),
    [
        (lambda m, n: m.fill("red " * (n - 1) + "[]"), 1_000),
        (lambda m, n: m.proofread("red " * n), 1_000),
        (lambda m, n: m.fill("[] " * n), 8),
        (lambda m, n: m.fill("red []. " * n), 64),
        (lambda m, n: m.score(CASE, ["cat"] * n), 10_000),
        (lambda m, n: m.fill("[]".ljust(n)), 100_000),
    ],
)
def test_each_limit_works_at_its_edge_and_is_named_past_it(tiny, call, limit):
    assert call(tiny, limit)
    for size in (limit + 1, limit * 20):
        with pytest.raises(C2VError, match=f"limit.* {limit:,}"):
            call(tiny, size)
