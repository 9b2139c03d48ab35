import copy
import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from toys import grammar_cases, train_small

from benchmarks.finish import whiten
from c2v import C2VError
from c2v.backend.optimiser import BETAS, CLIP, FLOORS, Optimiser, orthogonal
from c2v.inference.codec import TextCodec
from c2v.inference.padded import PaddedNetwork
from c2v.losses import loss_sum
from c2v.model import Context2Vec
from c2v.sampler import AliasSampler
from c2v.settings import Loss, Settings
from c2v.vocab import END, FIRST_WORD, PAD, START, UNKNOWN, Vocab

SHAPES = [
    {"combine": "mlp"},
    {"combine": "mlp", "layers": 2, "mlp_layers": 3, "activation": "tanh"},
    {"combine": "mlp", "mlp_layers": 1},
    {"combine": "weighted", "layers": 2},
]


def random_net(**shape):
    torch.manual_seed(0)
    net = Context2Vec(20, Settings(embed_size=5, hidden_size=6, target_size=6, **shape))
    for weight in net.parameters():
        torch.nn.init.normal_(weight, std=0.5)
    return net.eval()


def read_by_hand(side, words, layers):
    """The LSTM's equations, one word at a time."""
    inputs = [side.table.weight[word] for word in words]
    for layer in range(layers):
        w, u, b, d = side.lstm.all_weights[layer]
        h = c = torch.zeros(u.shape[1])
        for step, x in enumerate(inputs):
            i, f, g, o = (w @ x + u @ h + b + d).chunk(4)
            c = f.sigmoid() * c + i.sigmoid() * g.tanh()
            inputs[step] = h = o.sigmoid() * c.tanh()
    return inputs[-1]


def context_by_hand(net, sentence, slot, shape):
    left = read_by_hand(net.left, [START, *sentence[:slot]], shape.get("layers", 1))
    right = read_by_hand(net.right, [END, *sentence[:slot:-1]], shape.get("layers", 1))
    if shape["combine"] == "weighted":
        share = (net.combine.mix[0] - net.combine.mix[1]).sigmoid()
        return net.combine.scale * (share * left + (1 - share) * right)
    first, *rest = net.combine.layers
    x = first.weight @ torch.cat([left, right]) + first.bias
    for layer in rest:
        x = layer.weight @ getattr(x, shape.get("activation", "relu"))() + layer.bias
    return x


@pytest.mark.parametrize("shape", SHAPES)
@torch.no_grad()
def test_batched_pass_equals_a_plain_one_slot_by_slot(shape):
    net, batch = random_net(**shape), [[4, 5, 6, 7], [9, 8, 1, 4]]
    expected = [context_by_hand(net, s, slot, shape) for s in batch for slot in range(4)]
    torch.testing.assert_close(net(torch.tensor(batch)).flatten(0, 1), torch.stack(expected))


@pytest.mark.parametrize("shape", SHAPES)
@torch.no_grad()
def test_context_is_the_same_whatever_else_is_in_the_batch(shape):
    net, sentences = random_net(**shape), [[4, 5, 6], [7], [9, 8, 7, 6, 5, 4, 10, 11], [5, 6, 7, 8]]
    padded = PaddedNetwork(copy.deepcopy(net), TextCodec(Vocab({})), np.zeros(4))
    ids = torch.tensor([sentence + [9] * (8 - len(sentence)) for sentence in sentences])
    for sentence, row in zip(sentences, padded(ids, list(map(len, sentences))), strict=True):
        expected = [context_by_hand(net, sentence, slot, shape) for slot in range(len(sentence))]
        torch.testing.assert_close(row[: len(sentence)], torch.stack(expected))
        assert not row[len(sentence) :].any()


def test_context_is_the_same_whatever_word_fills_the_slot():
    one, other = random_net()(torch.tensor([[4, 5, 6], [4, 9, 6]]))
    torch.testing.assert_close(one[1], other[1])
    assert not torch.allclose(one[0], other[0]) and not torch.allclose(one[2], other[2])


@pytest.mark.parametrize("combine", ["mlp", "weighted"])
def test_dropout_acts_in_training_only(combine):
    net, ids = random_net(combine=combine, dropout=0.5), torch.tensor([[4, 5, 6]])
    assert torch.equal(net(ids), net(ids))
    assert not torch.equal(net.train()(ids), net(ids))


def test_cold_start_follows_the_design():
    net = Context2Vec(2000, Settings(embed_size=50, combine="weighted")).cold_start(0)
    assert net.left.table.weight.var().item() == pytest.approx(1 / 50, rel=0.03)
    assert not torch.equal(net.left.table.weight, net.right.table.weight)
    assert not net.target.weight.any() and not net.combine.mix.any() and net.combine.scale == 1


def loss_of(noise, target=FIRST_WORD, **settings):
    """One slot, whose products with the words 0, 1 and 2 are 2, -1 and 0.5. Word 0 fills it."""
    rows = torch.tensor([[3.0]] * FIRST_WORD + [[1.0], [-0.5], [0.25]])
    table, context = torch.nn.Embedding.from_pretrained(rows), torch.tensor([[2.0]])
    noise = FIRST_WORD + torch.tensor(noise)
    return loss_sum(context, torch.tensor([target]), noise, table, Settings(**settings)).item()


@pytest.mark.parametrize("loss", Loss)
@pytest.mark.parametrize("special", [PAD, UNKNOWN])
def test_padding_and_unknown_targets_cost_nothing(loss, special):
    assert loss_of([1, 2], special, loss=loss) == 0 < loss_of([1, 2], loss=loss)


def test_chosen_slots_have_the_contexts_that_a_full_pass_gives_them():
    net, ids = random_net(), torch.tensor([[4, 5, 6], [9, 8, 7]])
    slots = torch.tensor([5, 1, 3, 0, 0])
    torch.testing.assert_close(net(ids, slots), net(ids).flatten(0, 1)[slots])


def test_negative_sampling_equals_its_formula():
    true, false = math.log1p(math.exp(-2)), math.log1p(math.exp(-1)) + math.log1p(math.exp(0.5))
    assert loss_of([[1, 2]], loss="negative-sampling", negatives=2) == pytest.approx(true + false)
    shared = loss_of([1, 2], loss="negative-sampling", negatives=10)
    assert shared == pytest.approx(true + false * 10 / 2)


@pytest.mark.parametrize("noise", [[1, 2, 0], [[1, 0, 2]]])
def test_sampled_softmax_equals_its_formula_without_noise_equal_to_the_target(noise):
    expected = -math.log(math.exp(2) / (math.exp(2) + math.exp(-1) + math.exp(0.5)))
    assert loss_of(noise) == pytest.approx(expected)


@pytest.mark.parametrize("subsample", [0, 1e-3])
def test_special_tokens_are_never_targets_or_noise(subsample):
    vocab = Vocab({"a": 16, "b": 1})
    assert not vocab.target_chance(subsample)[:4].any()
    assert vocab.noise(0).tolist() == [0, 0, 0, 0, 0.5, 0.5]
    assert vocab.noise(0.75)[4] == pytest.approx(8 / 9)


def test_fast_row_updates_equal_a_dense_reference():
    fast, slow = random_net(), random_net()
    optimiser, tables = Optimiser(fast, muon=False), [table.weight for table in slow.tables()]
    for table in slow.tables():
        table.sparse = False
    dense = [p for name, p in slow.named_parameters() if "lstm" in name or "combine" in name]
    adam = torch.optim.Adam(dense, 0.01, BETAS)
    squares = [torch.full((20, 1), floor) for floor in FLOORS]
    for ids in torch.tensor([[[4, 5, 4], [6, 4, 7]], [[8, 9, 5], [5, 5, 5]], [[4, 9, 6]] * 2]):

        def loss(net, ids=ids):
            noise = torch.tensor([4, 10, 10])
            return loss_sum(net(ids).flatten(0, 1), ids.flatten(), noise, net.target, Settings())

        optimiser.step(optimiser.gradients(loss(fast)), slots=6, rate=0.01, table_rate=0.1)
        slow.zero_grad()
        loss(slow).backward()
        with torch.no_grad():
            for table, total in zip(tables, squares, strict=True):
                total += table.grad.square().mean(dim=1, keepdim=True)
                table -= 0.1 * table.grad / total.sqrt()
            for weight in dense:
                weight.grad /= 6
        torch.nn.utils.clip_grad_norm_(dense, CLIP)
        adam.step()
    torch.testing.assert_close(fast.state_dict(), slow.state_dict(), atol=1e-5, rtol=1e-4)


@pytest.mark.parametrize("shape", [(40, 8), (8, 40)])
def test_muon_gives_every_direction_of_a_gradient_the_same_length(shape):
    generator = torch.Generator().manual_seed(0)
    left, _, right = torch.linalg.svd(torch.randn(shape, generator=generator), full_matrices=False)
    gradient = left * torch.logspace(-3, -4.5, 8) @ right
    step = orthogonal(gradient, seed=0)
    torch.testing.assert_close(torch.linalg.svdvals(step), torch.ones(8), atol=0.01, rtol=0)
    assert (step * gradient).sum() > 0


def test_muon_favours_no_column_over_many_steps():
    generator = torch.Generator().manual_seed(0)
    gradient = torch.randn(40, 1, generator=generator) + torch.randn(40, 4, generator=generator) / 2
    mean_step = sum(orthogonal(gradient, seed) for seed in range(200)) / 200
    gains = (mean_step * gradient).sum(dim=0) / gradient.norm(dim=0)
    assert gains.min() > 0.8 * gains.max()


def test_muon_moves_a_matrix_by_its_orthogonal_gradient_and_a_bias_as_adam_does():
    muon, adam, before = random_net(), random_net(), random_net().state_dict()
    ids = torch.tensor([[4, 5, 9], [6, 4, 7]])
    for net in (muon, adam):
        contexts = net(ids).flatten(0, 1)
        loss = loss_sum(contexts, ids.flatten(), torch.tensor([4, 10]), net.target, Settings())
        (gradient,) = torch.autograd.grad(loss, net.left.lstm.weight_hh_l0, retain_graph=True)
        optimiser = Optimiser(net, muon=net is muon)
        optimiser.step(optimiser.gradients(loss), slots=6, rate=0.01, table_rate=0.1)
    step = before["left.lstm.weight_hh_l0"] - muon.left.lstm.weight_hh_l0
    expected = 0.01 * 0.2 * len(gradient) ** 0.5 * orthogonal(gradient, seed=0)
    torch.testing.assert_close(step, expected, atol=2e-4, rtol=0)
    assert torch.equal(muon.left.lstm.bias_hh_l0, adam.left.lstm.bias_hh_l0)


@pytest.mark.parametrize("size", [0, 1e-25, 1])
def test_muon_takes_no_long_step_from_a_gradient_with_one_direction_or_none(size):
    column = torch.randn(700, 1, generator=torch.Generator().manual_seed(0))
    assert orthogonal(size * column @ column.T, seed=0).norm() < 1.1


COUNTS = st.lists(st.sampled_from([0, 1e-300, 1e300]) | st.floats(0, 1e12), min_size=1, max_size=40)


@given(COUNTS.filter(any), st.sampled_from([0, 0.5, 0.75, 1]))
def test_alias_table_reproduces_the_distribution_exactly(counts, alpha):
    sampler = AliasSampler(counts, alpha)
    mass = sampler.keep + np.bincount(sampler.alias, 1 - sampler.keep, len(counts))
    weights = np.array([count**alpha if count else 0.0 for count in counts])
    np.testing.assert_allclose(mass / len(counts), weights / weights.sum(), atol=1e-12)
    assert not mass[np.array(counts) == 0].any()


def test_draws_are_seeded_and_follow_the_table():
    one, same, other = (AliasSampler([0, 1, 16], seed=seed).draw(90_000) for seed in (1, 1, 2))
    assert (one == same).all() and (one != other).any()
    np.testing.assert_allclose(np.bincount(one), [0, 10_000, 80_000], rtol=0.03)


@pytest.mark.parametrize("counts", [[], [0, 0], [-1, 2], [math.nan]])
def test_sampler_refuses_counts_that_are_no_distribution(counts):
    with pytest.raises(C2VError):
        AliasSampler(counts)


@pytest.mark.parametrize("combine", ["mlp", "weighted"])
@pytest.mark.parametrize("loss", ["sampled-softmax", "negative-sampling"])
@pytest.mark.parametrize("noise", ["shared", "per-slot"])
def test_tiny_model_learns_a_grammar_of_both_sides_and_order(grammar, combine, loss, noise):
    model = train_small(grammar, combine=combine, loss=loss, noise=noise, max_tokens=60_000)
    answers = {sentence: model.fill(sentence)[0].words[0] for sentence, _ in grammar_cases()}
    assert answers == dict(grammar_cases())


@torch.no_grad()
def test_whitening_evens_out_the_targets_and_changes_no_probability():
    def logs(net):
        return (net(torch.tensor([[4, 5, 1, 8]]))[0] @ net.target.weight[4:].T).log_softmax(dim=1)

    before, after = random_net(), random_net()
    whiten(after, torch.ones(len(after.target.weight)), power=1)
    torch.testing.assert_close(logs(after), logs(before), atol=1e-4, rtol=0)
    spread = torch.linalg.svdvals(after.target.weight[4:])
    assert spread.max() == pytest.approx(spread.min().item(), rel=1e-3)
