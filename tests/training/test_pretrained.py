"""Warm starts and teaching, from a tiny BERT that is made here."""

import shutil

import numpy as np
import pytest
import torch
from toys import WHOLE_WORDS, grammar_cases, grammar_text, pretend_gpus, train_small

import c2v
from c2v import C2VError
from c2v.backend import devices
from c2v.settings import Settings
from c2v.training.running import recorder, teacher
from c2v.training.running.runs import Run, all_runs
from c2v.vocab import UNKNOWN, Vocab

STUDENT = {"embed_size": 16, "hidden_size": 24, "target_size": 24, "subsample": 0}
STUDENT |= {"learning_rate": 0.02, "table_rate": 1.0}
CPU = torch.device("cpu")


def test_warm_start_gives_like_vectors_to_words_that_the_source_holds_alike(grammar, bert):
    model = train_small(grammar, warm_start=str(bert[0]), table_rate=0, max_tokens=200)
    assert model.similar("red")[0].word == "dog" and model.similar("red")[0].cosine > 0.999


def test_new_word_of_a_continued_model_starts_like_its_pieces_in_the_baseline_too(bert, tmp_path):
    text = grammar_text()
    (tmp_path / "old.txt").write_text(text.replace("dog", "cat"))
    (tmp_path / "new.txt").write_text(text)
    old = train_small(tmp_path / "old.txt", "old")
    options = {"start_from": "old", "warm_start": str(bert[0]), "table_rate": 0, "max_tokens": 1}
    new = train_small(tmp_path / "new.txt", "new", **options)
    assert "dog" not in old and new.similar("dog")[0].word == "red"
    assert new.baseline().similar("dog")[0].word == "red"


def test_student_moves_to_the_teachers_guesses(grammar, bert):
    folder, guesses = bert
    taught = c2v.train(grammar, "taught", "tiny", teacher=folder, max_tokens=16_000, **STUDENT)
    assert taught.checkpoint.origin["teacher"] == "masked"
    errors, from_the_text = [], []
    for sentence, answer in grammar_cases():
        # Only the animal that the sentence has just named ever ends it, in the text.
        start, animal = sentence.replace("[]", answer)[:-1].rsplit(" ", 1)
        in_the_text = torch.tensor([float(word == animal) for word in WHOLE_WORDS])
        target = teacher.SHARE * guesses(f"{start} [MASK].") + (1 - teacher.SHARE) * in_the_text
        found = {f.words[0]: f.probability for f in taught.fill(f"{start} [].", 16)}
        student = torch.tensor([found.get(word, 0) for word in WHOLE_WORDS])
        errors.append((student - target).abs().sum() / 2)
        from_the_text.append((in_the_text - target).abs().sum() / 2)
    assert np.mean(errors) < 0.15 and np.mean(from_the_text) > 0.5


def test_targets_are_the_teachers_for_whole_words_and_the_texts_for_others(bert):
    folder, guesses = bert
    vocab = Vocab({"cat": 100, "red": 1, "fox": 4, "do": 1, "n't": 1, "redcat": 1, ".": 1})
    settings = Settings(subsample=1 / 109)  # so cat has a chance of 0.1, and fox of 0.5
    model = teacher.MaskedModel(str(folder), vocab, settings, CPU)
    sentences = ["red do n't fox cat .", "redcat owl fox cat cat ."]
    ids = np.array([vocab.encode(sentence.split()) for sentence in sentences])
    slots = np.flatnonzero(ids != UNKNOWN)
    words, shares = model.targets(ids, slots, np.random.default_rng(0))
    found = torch.zeros(len(slots), len(vocab)).scatter_add(1, words, shares)

    expected = torch.eye(len(vocab))[ids.flat[slots]]
    asked = {
        0: "[MASK] don't fox cat.",
        3: "red don't [MASK] cat.",
        7: "redcat owl [MASK] cat cat.",
    }
    for slot, text in asked.items():
        odds = guesses(text, ["red", "fox", "do"]) * torch.tensor([1, 0.5, 1])
        expected[slot] *= 1 - teacher.SHARE
        expected[slot, vocab.encode(["red", "fox", "do"])] += teacher.SHARE * odds / odds.sum()
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=0)


def test_slots_take_turns_at_being_hidden_and_only_masks_get_logits(bert):
    folder, guesses = bert
    vocab = Vocab(dict.fromkeys([*WHOLE_WORDS, "redcat", "."], 1))
    model = teacher.MaskedModel(str(folder), vocab, Settings(subsample=0), CPU)
    scored = []
    head = model.model.net.get_output_embeddings()
    head.register_forward_hook(lambda _, states, logits: scored.append(logits.shape[:-1].numel()))
    sentences = ["red redcat cat green dog blue fox .", "redcat . . . . . . ."]
    ids = np.array([vocab.encode(sentence.split()) for sentence in sentences])
    words, shares = model.targets(ids, np.arange(ids.size), np.random.default_rng(0))
    found = torch.zeros(ids.size, len(vocab)).scatter_add(1, words[:, 1:], shares[:, 1:])

    assert sum(scored) == 6 and not found[8:].any()
    asked = {
        0: "[MASK] redcat cat green dog blue [MASK].",
        4: "red redcat cat green [MASK] blue fox.",
    }
    for slot, text in asked.items():
        expected = teacher.SHARE * guesses(text)
        torch.testing.assert_close(found[slot, model.words], expected, atol=1e-4, rtol=0)

    _, shares = model.targets(ids[1:], np.arange(8), np.random.default_rng(0))  # nothing to ask
    assert shares[:, 0].tolist() == [1] * 8


@pytest.mark.parametrize("capability", [(7, 5), (8, 6)])
def test_teacher_that_overflows_fp16_works_in_a_gpus_precision(
    bert, tmp_path, monkeypatch, capability
):
    import transformers

    shutil.copytree(bert[0], tmp_path / "loud")
    net = transformers.BertForMaskedLM.from_pretrained(bert[0])
    net.bert.encoder.layer[0].intermediate.dense.weight.data *= 1e5
    net.save_pretrained(tmp_path / "loud")
    with monkeypatch.context() as patch:
        pretend_gpus(patch, capability)
        precision = devices.reading_precision(devices.choose("cuda"))
    vocab = Vocab(dict.fromkeys(WHOLE_WORDS, 1))
    ids = np.array([vocab.encode(WHOLE_WORDS)])

    def shares(dtype):
        monkeypatch.setattr(devices, "reading_precision", lambda device: dtype)
        model = teacher.MaskedModel(str(tmp_path / "loud"), vocab, Settings(subsample=0), CPU)
        words, shares = model.targets(ids, np.arange(ids.size), np.random.default_rng(0))
        return torch.zeros(ids.size, len(vocab)).scatter_add(1, words, shares)

    assert shares(torch.float16).isnan().any()
    torch.testing.assert_close(shares(precision), shares(torch.float32), atol=0.05, rtol=0)


def test_teacher_guesses_no_word_that_its_piece_does_not_spell(bert):
    vocab = Vocab(dict.fromkeys(["red", "réd", "fox"], 1))
    model = teacher.MaskedModel(str(bert[0]), vocab, Settings(subsample=0), CPU)
    assert model.words.tolist() == vocab.encode(["red", "fox"])


def test_warm_start_from_a_folder_without_a_tokeniser_is_refused(grammar, bert, tmp_path):
    shutil.copytree(bert[0], tmp_path / "bare", ignore=shutil.ignore_patterns("tok*", "vocab*"))
    with pytest.raises(C2VError, match="no tokeniser"):
        train_small(grammar, warm_start=str(tmp_path / "bare"))
    assert not all_runs()


def test_sample_of_guesses_is_unbiased():
    weights = torch.tensor([0.6, 0.2, 0.1, 0.06, 0.04]).expand(100_000, -1)
    places, kept = teacher.priority_sample(weights, 3, torch.Generator().manual_seed(0))
    means = torch.zeros_like(weights).scatter(1, places, kept).mean(dim=0)
    torch.testing.assert_close(means, weights[0], rtol=0.03, atol=0)


def test_taught_run_resumes_exactly_from_another_folder(grammar, bert, monkeypatch, tmp_path):
    monkeypatch.setattr(teacher, "GUESSES", 3)  # fewer than the words, so that chance enters
    monkeypatch.chdir(bert[0].parent)
    options = STUDENT | {"teacher": "masked", "max_tokens": 1000}
    whole = c2v.train(grammar, "whole", "tiny", **options)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(recorder.Recorder, "after_step", lambda self, *_: self.run.ask_to_stop())
        c2v.train(grammar, "broken", "tiny", **options)
    assert 0 < Run.named("broken").status().tokens < 1000
    with pytest.raises(C2VError, match="resuming cannot"):
        c2v.train(name="broken", resume=True, teacher="headless")
    monkeypatch.chdir(tmp_path)
    assert c2v.train(name="broken", resume=True).fingerprint == whole.fingerprint


def test_teacher_that_cannot_teach_is_refused_and_leaves_no_run(grammar, bert, tmp_path):
    folder, _ = bert
    (tmp_path / "other.txt").write_text("le chat dort bien.\nle chien dort.\n" * 300)
    for text, options, message in [
        (grammar, {"teacher": folder.with_name("headless")}, "not trained to fill masks"),
        (grammar, {"teacher": tmp_path}, "Cannot load"),
        (grammar, {"teacher": folder, "loss": "negative-sampling"}, "loss would have no effect"),
        (tmp_path / "other.txt", {"teacher": folder}, "knows almost none"),
    ]:
        with pytest.raises(C2VError, match=message):
            c2v.train(text, "refused", "tiny", **options)
    assert not all_runs()
