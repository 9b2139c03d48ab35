import torch

from c2v.backend.optimiser import SparseGradient


def test_workers_pool_to_the_same_bits_in_whatever_order_a_gpu_adds(monkeypatch):
    add = torch.Tensor.index_add_
    generator = torch.Generator().manual_seed(0)

    def add_in_any_order(total, axis, places, values):
        order = torch.randperm(len(places), generator=generator)
        return add(total, axis, places[order], values[order])

    monkeypatch.setattr(torch.Tensor, "index_add_", add_in_any_order)
    rows = [torch.arange(first, 40) for first in (0, 5, 40, 10, 20)]  # one worker has none
    parts = [SparseGradient(3 * ids, torch.randn(len(ids), 8, generator=generator)) for ids in rows]
    one, other = SparseGradient.pooled(parts), SparseGradient.pooled(parts)
    at_once = SparseGradient.summed(*map(torch.cat, zip(*parts, strict=True)))
    torch.testing.assert_close(one, other, atol=0, rtol=0)
    torch.testing.assert_close(one, at_once)
    assert not torch.equal(one.values, at_once.values)  # so the order does show in these numbers
