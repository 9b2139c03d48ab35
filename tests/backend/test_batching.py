import threading

import pytest

from c2v.backend import batching
from c2v.backend.batching import on_all_cores


@pytest.fixture(autouse=True)
def three_cores(monkeypatch):
    monkeypatch.setattr(batching, "cores", lambda: 3)


def test_every_core_works_at_once_and_the_caller_hears_of_it_in_order():
    meeting = threading.Barrier(3, timeout=60)
    heard = []

    def double(number):
        if number:  # the first goes alone
            meeting.wait()
        return 2 * number

    def hear(share):
        heard.append((share, threading.current_thread()))

    assert on_all_cores(double, range(7), hear) == [0, 2, 4, 6, 8, 10, 12]
    assert heard == [(done / 7, threading.current_thread()) for done in range(1, 8)]


def test_work_inside_shared_work_stays_on_its_thread():
    def threads(_):
        return {threading.get_ident(), *on_all_cores(lambda _: threading.get_ident(), range(4))}

    assert [len(own) for own in on_all_cores(threads, range(4))[1:]] == [1] * 3


def test_callback_that_raises_leaves_the_rest_undone(monkeypatch):
    done = []
    dropped = threading.Event()

    class Pool(batching.ThreadPoolExecutor):
        def shutdown(self, **options):
            super().shutdown(wait=False, **options)
            dropped.set()
            super().shutdown()

    def work(number):
        done.append(number == 0 or dropped.wait(60))

    def stop(share):
        raise KeyboardInterrupt

    monkeypatch.setattr(batching, "ThreadPoolExecutor", Pool)
    with pytest.raises(KeyboardInterrupt):
        on_all_cores(work, range(100), stop)
    assert 1 <= len(done) <= 4 and all(done)
