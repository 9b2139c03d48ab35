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


def test_cased_model_reads_capitals_and_the_spaces_between_words(tmp_path):
    import transformers

    text = "Red cats (red dogs) don't run. The Red fox did."
    tokeniser = transformers.RobertaTokenizer().train_new_from_iterator([text] * 9, 400)
    shape = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = transformers.RobertaConfig(vocab_size=len(tokeniser), initializer_range=0.6, **shape)
    net = transformers.RobertaForMaskedLM(config).eval()
    net.save_pretrained(tmp_path)
    tokeniser.save_pretrained(tmp_path)
    model = c2v.load(f"hf:{tmp_path}")
    for before, word, after in [
        ("", "Red", " cats (red dogs) don't run."),
        ("The", " Red", " fox."),
    ]:
        ids = tokeniser(before + word + after, return_tensors="pt").input_ids
        place = len(tokeniser(before).input_ids) - 1
        piece, ids[0, place] = int(ids[0, place]), tokeniser.mask_token_id
        expected = net(ids).logits[0, place].softmax(dim=0)[piece].item()
        (found,) = model.score(f"{before} []{after}", ["Red"], "probability")
        assert found.probability == pytest.approx(expected, rel=1e-3)


@pytest.mark.download
def test_real_distilbert():
    model = c2v.load("hf:distilbert/distilbert-base-uncased")
    assert model.fill("[] am going home now.")[0].sentence == "I am going home now."
    assert model.fill("He [] his eyes and fell [].")[0].words == ("closed", "asleep")
    assert model.score("She planted [] in the garden.", ["of", "geraniums"])[0].word == "geraniums"
    assert model.score("We went [] home.", ["at", ""])[0].word == ""
    assert "brilliant" in [c.word for c in model.substitutes("He is a [bright] student.")]
