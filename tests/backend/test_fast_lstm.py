import numpy as np
import pytest
import torch

from c2v.backend import fast_lstm
from c2v.backend.prefixes import prefix_tree


@pytest.mark.parametrize("layers", [1, 2])
@pytest.mark.parametrize(("length", "places"), [(1, None), (9, None), (9, [40, 3, 3, 0, 179, 66])])
@pytest.mark.parametrize(("bf16", "error"), [(False, 1e-4), (True, 0.03)])
def test_states_and_gradients_are_the_librarys(layers, length, places, bf16, error):
    torch.manual_seed(0)
    table, lstm = torch.nn.Embedding(3, 5), torch.nn.LSTM(5, 6, layers)
    ids = torch.randint(3, (length, 20))  # so few words that many sentences start alike
    places = places and torch.tensor(places)

    def with_gradients(states):
        loss = (states * torch.arange(states.numel()).cos().view_as(states)).sum()
        return [states, *torch.autograd.grad(loss, [table.weight, *lstm.parameters()])]

    with torch.autocast("cpu", torch.bfloat16, enabled=bf16):
        ours = fast_lstm.states(table, lstm, ids, places).float()
    theirs = lstm(table(ids))[0]
    theirs = theirs if places is None else theirs.flatten(0, 1)[places]
    for found, expected in zip(with_gradients(ours), with_gradients(theirs), strict=True):
        assert (found - expected).norm() <= error * expected.norm()


def test_tree_shares_equal_starts_and_stops_at_the_last_wanted_place():
    ids = np.array([[1, 2, 3, 4], [1, 2, 5, 4], [1, 6, 3, 4]]).T
    tree = prefix_tree(ids, np.array([9, 7, 2]))  # the sentences' places 3, 2 and 0
    assert [tree.words[level].tolist() for level in tree.levels] == [[1], [2], [3, 5], [4]]
    assert tree.parents[1:].tolist() == [0, 1, 2, 2, 3] and tree.wanted.tolist() == [5, 4, 1]


def test_no_places_give_no_states_and_gradients_of_zero():
    table, lstm = torch.nn.Embedding(3, 5), torch.nn.LSTM(5, 6)
    states = fast_lstm.states(table, lstm, torch.ones(2, 2).long(), torch.zeros(0).long())
    assert states.shape == (0, 6)
    assert not any(g.any() for g in torch.autograd.grad(states.sum(), list(lstm.parameters())))


def test_bf16_is_stored_and_read_as_pytorch_does_also_without_compiling():
    values = torch.tensor([0.0, 1.0, -2.7183, 3e-5, 1234.5])
    bits = values.bfloat16().view(torch.uint16).numpy()
    assert [fast_lstm._narrow(value, bits) for value in values.numpy()] == bits.tolist()
    assert [fast_lstm._widen(stored) for stored in bits] == values.bfloat16().tolist()
