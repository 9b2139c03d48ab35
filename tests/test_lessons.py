"""The numbers of the How it works page, against the public calls and plain arithmetic."""

import dataclasses
import random

import numpy as np
import pytest
import torch
from toys import assert_most, train_small

from c2v.inference.context2vec import Context2VecEngine
from c2v.lessons import learning, noise, order, reading
from c2v.losses import loss_sum
from c2v.sampler import AliasSampler
from c2v.settings import Loss, Settings
from c2v.vocab import FIRST_WORD

SENTENCE = "red green [] cat."


def test_each_step_of_reading_answers_as_fill_does_for_the_words_read_so_far(tiny):
    steps = reading.steps(tiny.engine, tiny.codec.query(SENTENCE), 3)
    so_far = ["red [].", "red green [].", SENTENCE]
    assert [(step.left, step.right) for step in steps] == [(0, 0), (1, 0), (1, 1), (2, 1), (2, 2)]
    for step, text in zip(steps[2:], so_far, strict=True):  # fill would end the first two
        fillings = tiny.fill(text, 3, rerank=False)
        assert [(tiny.vocab.words[w],) for w in step.answers] == [f.words for f in fillings]
        assert list(step.answers.values()) == pytest.approx([f.probability for f in fillings], 1e-4)


def test_the_states_that_are_drawn_combine_into_each_steps_context(tiny):
    query = tiny.codec.query("red [] blue green cat.")
    left, right = map(torch.tensor, map(np.copy, reading.states(tiny.engine, query)))
    for step in reading.steps(tiny.engine, query, 1):
        combined = tiny.checkpoint.network().combine(left[step.left], right[step.right])
        np.testing.assert_allclose(combined, step.context, atol=1e-5)


def test_no_order_changes_a_bit_of_the_baselines_answers(bundled):
    query = bundled.codec.query("The old man from the hills put a [] in qzxv the rusty lock.")
    baseline = bundled.baseline().engine
    places = tuple(range(len(query.words)))
    for seed in range(20):
        other = order.reordered(query, order.shuffled(places, places, random.Random(seed)))
        assert np.array_equal(*(baseline.encoder.contexts([one]) for one in (other, query)))
        assert order.answers(baseline, other, 5) == order.answers(baseline, query, 5)
        assert order.answers(bundled.engine, other, 5) != order.answers(bundled.engine, query, 5)


def test_a_shuffle_moves_every_movable_word_and_no_other():
    shuffled = order.shuffled(tuple(range(6)), [0, 1, 3, 4], random.Random(0))
    assert sorted(shuffled) == list(range(6))
    assert [place for place in range(6) if shuffled[place] == place] == [2, 5]


def test_the_telling_swap_changes_the_answer(tiny):
    query = tiny.codec.query(SENTENCE)
    swap = order.telling_swap(tiny.encoder, query, [0, 1])
    (answer,) = order.answers(tiny.engine, order.reordered(query, swap), 1)
    assert swap == (1, 0, 2, 3, 4) and tiny.vocab.words[answer] == "greencat"


def scratch_for(model, text, word, seed=0):
    return learning.scratch(model.engine, model.codec.query(text), model.vocab.ids[word], seed)


def loss_and_gradient(scratch):
    """By training's own loss, and PyTorch's derivative of it."""
    vectors = torch.tensor(np.pad(scratch.vectors, [(FIRST_WORD, 0), (0, 0)]))
    table = torch.nn.Embedding.from_pretrained(vectors, freeze=False)
    rows = torch.arange(FIRST_WORD, len(vectors))
    settings = Settings(loss=Loss.NEGATIVE_SAMPLING.value, negatives=len(rows) - 1)
    loss = loss_sum(torch.tensor(scratch.context)[None], rows[:1], rows[None, 1:], table, settings)
    loss.backward()
    return loss.item(), table.weight.grad[FIRST_WORD:].numpy()


def test_steps_follow_the_papers_loss_and_leave_the_model_alone(tiny):
    before = tiny.encoder.targets.vectors()
    scratch = scratch_for(tiny, SENTENCE, "bluedog")
    assert len(set(scratch.words)) == 11 and scratch.vectors.shape == (11, tiny.encoder.size)
    rate = learning.FIRST_STEP / np.linalg.norm(scratch.context)
    squares = 0
    for _ in range(4):
        loss, gradient = loss_and_gradient(scratch)
        assert scratch.loss() == pytest.approx(loss, rel=1e-4)
        squares += np.square(gradient).sum(axis=1, keepdims=True)
        wanted = scratch.vectors - rate * gradient / np.sqrt(squares)
        scratch = scratch.stepped()
        np.testing.assert_allclose(scratch.vectors, wanted, atol=1e-4)
    assert np.array_equal(tiny.encoder.targets.vectors(), before)


@pytest.mark.parametrize("loss", list(Loss))
@pytest.mark.parametrize("alpha", [0.0, 0.75])
def test_a_score_is_the_log_odds_that_its_word_is_real_and_not_noise(grammar, loss, alpha):
    model = train_small(grammar, loss=loss.value, alpha=alpha)
    scratch = scratch_for(model, SENTENCE, "redcat")
    words = [model.vocab.words[word] for word in scratch.words]
    real = {c.word: c.probability for c in model.score(SENTENCE, words, "probability")}
    as_noise = learning.NOISE_WORDS * model.vocab.noise(alpha)[list(scratch.words)]
    odds = np.array([real[word] for word in words]) / as_noise
    np.testing.assert_allclose(scratch.scores(), np.log(odds), atol=0.01)


def test_an_untrained_model_gives_all_eleven_words_the_same_chance(tiny):
    table = tiny.checkpoint.tables["target.weight"]
    tables = tiny.checkpoint.tables | {"target.weight": table._replace(rows=0 * table.rows)}
    engine = Context2VecEngine(dataclasses.replace(tiny.checkpoint, tables=tables))
    scratch = learning.scratch(engine, tiny.codec.query(SENTENCE), tiny.vocab.ids["redcat"], 0)
    assert 1 / (1 + np.exp(-scratch.scores())) == pytest.approx([1 / 11] * 11)
    assert scratch.stepped().loss() < scratch.loss()


def test_the_bundled_model_takes_the_true_word_for_real_and_the_noise_for_noise(bundled):
    def holds(text, word, seed):
        true, *others = scratch_for(bundled, text, word, seed).scores()
        return true > 0 > max(others)

    cases = [
        ("The keys to the house [] lost yesterday.", "were"),
        ("Prices rose [] last year.", "sharply"),
        ("She is [] teacher.", "a"),
        ("He put the [] in the lock.", "key"),
    ]
    assert_most([(*case, seed) for case in cases for seed in range(5)], holds)
    assert scratch_for(bundled, "He put the [] in the lock.", "although").scores()[0] < 0


def test_a_word_that_the_model_is_sure_of_is_still_seen_to_move(bundled):
    steps = [scratch_for(bundled, "He drank a cup of [] with milk.", "tea")]
    steps += [steps[0].stepped()]
    change = steps[1].scores() - steps[0].scores()
    assert change[0] > 1 and (change[1:] < -1).all() and steps[1].loss() < steps[0].loss()


def test_draws_are_the_samplers_own_and_settle_on_the_distribution():
    counts = [900, 1, 40, 300]
    table = noise.table(counts, 0.5)
    draws = AliasSampler(counts, 0.5).draw(100_000)
    assert [dart.outcome for dart in table.darts] == draws[: len(table.darts)].tolist()
    assert all(sum(tally) == total for total, tally in table.tallies.items())
    wanted = np.sqrt(counts) / np.sqrt(counts).sum()
    assert np.array(table.heights) / 4 == pytest.approx(wanted)
    assert np.array(table.tallies[100_000]) / 100_000 == pytest.approx(wanted, abs=0.005)
