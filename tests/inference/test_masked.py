"""A masked language model as an engine: a tiny BERT that is made here, and the real DistilBERT."""

import json
import math
import os
import shutil

import pytest
import torch
from toys import PIECES

import c2v
from c2v import C2VError, cli, explore


@pytest.fixture(scope="module")
def model(bert):
    return c2v.load(f"hf:{bert[0]}")


def chance(bert, text, piece):
    return float(bert[1](text, PIECES)[PIECES.index(piece)])


def test_fill_gives_the_networks_own_probabilities_of_whole_words(bert, model):
    found = {f.words[0]: f.probability for f in model.fill("Red don't [] redcat.", 100)}
    whole = [piece for piece in PIECES if piece[0] not in "[#"]
    expected = {word: chance(bert, "Red don't [MASK] redcat.", word) for word in whole}
    assert found == pytest.approx(expected, rel=1e-3)


def test_word_of_several_pieces_is_scored_by_the_chain_rule(bert, model):
    first = chance(bert, "blue [MASK] [MASK] fox.", "red")
    second = chance(bert, "blue red [MASK] fox.", "##cat")
    for ranked in (
        model.score("blue [] fox.", ["redcat"]),
        model.substitutes("blue [dog] fox.", ["redcat"]),
    ):
        assert ranked[0].known and ranked[0].cosine is None
        assert ranked[0].probability == pytest.approx(first * second, rel=1e-3)
    assert "redcat" in model and "owl" not in model


def test_several_blanks_are_judged_with_each_other_in_view(bert, model):
    best = model.fill("[] cat [].")[0]
    one, other = best.words
    both = chance(bert, f"[MASK] cat {other}.", one) * chance(bert, f"{one} cat [MASK].", other)
    assert best.score == pytest.approx(math.log(both), abs=1e-3)


def test_sentence_longer_than_the_network_reads_is_cut_around_its_blank(model):
    assert model.fill("redcat " * 500 + "[] " + "bluedog " * 400)


def test_vectors_of_words_are_the_means_of_their_pieces(model):
    assert model.similar("red")[0].word == "dog"
    assert model.word_vectors(["redcat", "red"]).shape == model.embed(["[]", "red []"]).shape
    torch.testing.assert_close(*model.word_vectors(["redcat", "dogcat"]))


def test_what_it_cannot_do_it_says(model):
    for call in (
        model.baseline,
        model.torch,
        lambda: model.proofread("red"),
        lambda: c2v.history(model),
    ):
        with pytest.raises(C2VError, match=r"masked cannot .*Choose a context2vec"):
            call()
    for call in (
        lambda: model.score("[]", ["red"], "cosine"),
        lambda: explore.neighbourhood(model, ["red"]),
    ):
        with pytest.raises(C2VError, match="no method 'cosine'"):
            call()
    assert "no cosine" in model.fill("red []", method="cosine").note
    assert "telling" in model.fill("red []", prior=0).note and not model.fill("red []").note


def test_commands_mark_and_evaluate_with_it(bert, model, tmp_path, capsys):
    def run(*words):
        assert cli.main([*map(str, words), "--model", f"hf:{bert[0]}", "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    best = model.score("red [] cat.", ["fox", "redcat"])[0].word
    (tmp_path / "dev.csv").write_text(f"sentence,A,B,answer\nred _ cat.,fox,redcat,{best}\n")
    (tmp_path / "quiz.csv").write_text(f"sentence,A,B,answer\nred [] cat.,fox,redcat,{best}\n")
    assert run("quiz", tmp_path / "quiz.csv")["accuracy"] == 1
    assert run("evaluate", tmp_path, "--tasks", "toeic", "--part", "tune")[0]["value"] == 100


def test_model_with_code_of_its_own_is_refused_without_a_prompt(
    bert, tmp_path, monkeypatch, capsys
):
    folder = shutil.copytree(bert[0], tmp_path / "custom")
    classes = {"AutoConfig": "own.Config", "AutoModelForMaskedLM": "own.Model"}
    (folder / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    monkeypatch.setattr("builtins.input", lambda prompt: print(prompt) or "n")
    with pytest.raises(C2VError, match="no code of its own"):
        c2v.load(f"hf:{folder}")
    assert not capsys.readouterr().out


def test_conversion_on_the_hub_is_off_while_a_model_loads(bert, monkeypatch):
    import transformers

    seen, load = [], transformers.AutoModelForMaskedLM.from_pretrained

    def spy(name, **options):
        seen.append((os.getenv("DISABLE_SAFETENSORS_CONVERSION"), options["use_safetensors"]))
        return load(name, **options)

    monkeypatch.delenv("DISABLE_SAFETENSORS_CONVERSION", raising=False)
    monkeypatch.setattr(transformers.AutoModelForMaskedLM, "from_pretrained", spy)
    c2v.load(f"hf:{bert[0]}")
    assert seen == [("1", True)] and "DISABLE_SAFETENSORS_CONVERSION" not in os.environ


@pytest.fixture(scope="module")
def byte_level(tmp_path_factory):
    """A tiny RoBERTa, to which every space and capital matters, and its `fill-mask` pipeline."""
    import transformers

    folder = tmp_path_factory.mktemp("roberta")
    text = 'She said, "Why run?" Why not run? L’eau is (red) cats. 我很累。 <b>'
    mask = transformers.AddedToken("<mask>", lstrip=True, special=True)
    tokeniser = transformers.RobertaTokenizer(mask_token=mask)
    tokeniser = tokeniser.train_new_from_iterator([text] * 9, 400)
    shape = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = transformers.RobertaConfig(vocab_size=len(tokeniser), initializer_range=0.6, **shape)
    torch.manual_seed(0)
    net = transformers.RobertaForMaskedLM(config).eval()
    net.save_pretrained(folder)
    tokeniser.save_pretrained(folder)
    pipeline = transformers.pipeline("fill-mask", net, tokenizer=tokeniser, top_k=len(tokeniser))
    return c2v.load(f"hf:{folder}"), pipeline


@pytest.mark.parametrize(
    ("typed", "piece"),
    [
        ('She said, "[] run?"', "She"),
        ("L’[] is red.", "eau"),
        ("She said “no” — and  it’s [] (2) cats…", " cats"),
        ("Cats run.\n\nThey don't [] far! Why not?", " run"),
        ("Cats run. Why []?", " not"),
        ("red cats. " * 60 + "Why [] run?", " not"),
    ],
)
def test_one_blank_gets_the_answers_of_the_fill_mask_pipeline(byte_level, typed, piece):
    model, pipeline = byte_level
    theirs = {row["token_str"]: row["score"] for row in pipeline(typed.replace("[]", "<mask>"))}
    found = model.fill(typed, 500)
    ours = {filling.words[0]: filling.probability for filling in found}
    assert ours[piece.strip()] == pytest.approx(theirs[piece], rel=1e-3) and not found.note


def test_word_after_no_space_takes_the_likelier_of_its_two_pieces(byte_level):
    model, pipeline = byte_level
    theirs = {row["token_str"]: row["score"] for row in pipeline('She said, "<mask> run?"')}
    (found,) = model.score('She said, "[] run?"', ["Why"], "probability")
    assert found.probability == pytest.approx(max(theirs["Why"], theirs[" Why"]), rel=1e-3)


def test_hidden_word_hints_and_markup_are_not_read_and_other_brackets_are(byte_level):
    model, _ = byte_level
    plain = model.embed("Why [] run?")
    for typed in ("Why [cats] run?", "Why (1) ____ run?", "Why ___ (go) run?", "Why [] run[3]?"):
        torch.testing.assert_close(model.embed(typed), plain)
    with_brackets, without = model.fill("[Why] [] run?"), model.fill("Why [] run?")
    assert with_brackets == without


def test_typed_special_token_stays_text(byte_level):
    model, pipeline = byte_level
    text = r"Why </s> \<mask> [] run?"
    ids = pipeline.tokenizer("Why </s> <mask>", split_special_tokens=True).input_ids[:-1]
    place = len(ids)
    ids += pipeline.tokenizer("<mask> run?").input_ids[1:]
    expected = pipeline.model.base_model(torch.tensor([ids]))[0][0, place].detach().numpy()
    torch.testing.assert_close(model.embed(text)[0], expected, atol=1e-4, rtol=1e-3)


def test_every_piece_of_a_long_word_counts(model):
    one, other = model.score("blue [] fox.", ["red" + "cat" * 7 + end for end in ("dog", "fox")])
    assert one.score > other.score and one.probability != other.probability


def test_word_whose_piece_only_ends_words_is_spelt_after_a_space(byte_level):
    model, _ = byte_level
    assert model.score("Why [] run?", ["eau"], "probability")[0].probability > 0
    assert ("eau",) not in [filling.words for filling in model.fill("Why [] run?", 500)]


@pytest.mark.download
def test_real_distilbert():
    model = c2v.load("hf:distilbert/distilbert-base-uncased")
    assert model.fill("[] am going home now.")[0].sentence == "I am going home now."
    assert model.fill("He [] his eyes and fell [].")[0].words == ("closed", "asleep")
    assert model.score("She planted [] in the garden.", ["of", "geraniums"])[0].word == "geraniums"
    assert model.score("We went [] home.", ["at", ""])[0].word == ""
    assert "brilliant" in [c.word for c in model.substitutes("He is a [bright] student.")]
