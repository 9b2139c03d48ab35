"""The numbers of the How it works page, against the public calls and plain arithmetic."""

import random

import numpy as np
import pytest
import torch

from c2v.lessons import learning, noise, order, reading
from c2v.sampler import AliasSampler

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


def scratch_for(model, text, word):
    sampler = AliasSampler(model.vocab.counts)
    query = model.codec.query(text)
    return learning.scratch(model.encoder, query, model.vocab.ids[word], sampler, seed=0)


def test_steps_follow_the_papers_loss_and_leave_the_model_alone(tiny):
    before = tiny.encoder.targets.vectors()
    scratch = scratch_for(tiny, SENTENCE, "bluedog")
    assert len(set(scratch.words)) == 11 and scratch.vectors.shape == (11, tiny.encoder.size)
    signs = torch.tensor([1.0] + [-1.0] * 10)
    squares = 0
    for _ in range(4):
        scores = scratch.scores()
        terms = -(signs * scores).sigmoid().log()
        assert scratch.loss() == pytest.approx(float(terms.sum()), rel=1e-5)
        assert torch.allclose(scratch.loss_terms(), terms, atol=1e-6)
        errors = (-signs * scores).sigmoid()  # the gradient's size, by hand
        squares += errors**2
        scratch = scratch.stepped()
        moved = learning.FIRST_STEP * signs * errors / squares.sqrt()
        assert torch.allclose(scratch.scores() - scores, moved, atol=1e-4)
    assert np.array_equal(tiny.encoder.targets.vectors(), before)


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
