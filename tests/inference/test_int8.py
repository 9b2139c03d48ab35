import copy

import pytest
import torch

from benchmarks.finish import whiten
from c2v.inference import encoders, int8
from c2v.inference.engine import Query
from c2v.inference.reading import Reading
from c2v.model import Context2Vec
from c2v.settings import Settings

SENTENCE = [4, 5, 6, 1, 8, 9, 10]


def random_net(**shape):
    torch.manual_seed(0)
    net = Context2Vec(20, Settings(embed_size=5, hidden_size=6, target_size=6, **shape))
    for weight in net.eval().requires_grad_(False).parameters():
        torch.nn.init.normal_(weight, std=0.5)
    return net


def rounded_net(**shape):
    net = random_net(**shape)
    for matrix in int8.matrices(net):
        matrix.copy_(int8.rounded(matrix).half())  # as a checkpoint stores it
    return net


def test_only_a_rounded_network_takes_the_int8_path():
    assert int8.suits(rounded_net()) and not int8.suits(random_net())


def test_rounding_moves_a_weight_by_under_a_hundredth_of_its_rows_largest():
    weights = torch.randn(50, 30) * torch.logspace(-1, 2, 50)[:, None]
    assert ((int8.rounded(weights) - weights).abs().amax(1) < weights.abs().amax(1) / 100).all()


@pytest.mark.parametrize("shape", [{}, {"layers": 2, "mlp_layers": 3, "activation": "tanh"}])
@pytest.mark.parametrize("use_int8", [True, False])
@pytest.mark.parametrize("place", [0, 3, 6])
@pytest.mark.parametrize("phrases", [[[11]], [[11, 12], [13, 14], [15, 16]]])
def test_shared_reading_gives_pytorchs_contexts_of_whole_sentences(shape, use_int8, place, phrases):
    net = rounded_net(**shape)
    reading = Reading(int8.Int8Network(net) if use_int8 else net, Query(SENTENCE, place))
    torch.testing.assert_close(reading.context[0], net(torch.tensor([SENTENCE]))[0, place])
    filled = torch.tensor([[*SENTENCE[:place], *own, *SENTENCE[place + 1 :]] for own in phrases])
    whole = net(filled)
    for places in (range(filled.shape[1]), [1], [5], [2, 4]):
        found = reading.contexts_with(phrases, [p - place for p in places])
        torch.testing.assert_close(found, whole[:, places], atol=1e-5, rtol=1e-4)


def test_bundled_model_answers_on_int8_as_pytorch_does(bundled):
    engine = bundled.engine
    query = bundled.codec.query("After dinner she poured the [] into a glass and sat down.")
    theirs = encoders.contexts(engine.net, [query.sentence], [[query.place]])
    assert engine.int8
    ours = engine.targets.products(engine.context(query))
    torch.testing.assert_close(ours, theirs @ engine.targets.vectors.T, atol=1e-3, rtol=0)


def test_whitening_evens_out_the_targets_and_changes_no_probability():
    def logs(net):
        return (net(torch.tensor([SENTENCE]))[0] @ net.target.weight[4:].T).log_softmax(dim=1)

    before = random_net()
    after = copy.deepcopy(before)
    whiten(after, torch.ones(20), power=1)
    torch.testing.assert_close(logs(after), logs(before), atol=1e-4, rtol=0)
    spread = torch.linalg.svdvals(after.target.weight[4:])
    assert spread.max() == pytest.approx(spread.min().item(), rel=1e-3)
