"""A bounded cache that all visitors share. Unlike Streamlit's, it lets the work show progress."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from c2v.ui import show

T = TypeVar("T")
_WAIT_SECONDS = 0.1


class Memo(Generic[T]):
    def __init__(self, size: int) -> None:
        self._size = size
        self._lock = threading.Lock()
        self._results: OrderedDict[Hashable, T] = OrderedDict()
        self._under_way: dict[Hashable, threading.Event] = {}  # each is set when its work ends

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Return the key's result. Two visitors who ask for it at once compute it once.

        Work that fails or is abandoned leaves nothing behind, and whoever waits for it takes over.
        """
        while True:
            with self._lock:
                if key in self._results:
                    self._results.move_to_end(key)
                    return self._results[key]
                ended = self._under_way.get(key)
                if ended is None:
                    self._under_way[key] = threading.Event()
                    break
            while not ended.wait(_WAIT_SECONDS):
                show.stop_if_abandoned()
        try:
            result = compute()
            self._keep(key, result)
            return result
        finally:
            with self._lock:
                self._under_way.pop(key).set()

    def forget(self, key: Hashable) -> None:
        """Drop the key's result, if there is one."""
        with self._lock:
            self._results.pop(key, None)

    def _keep(self, key: Hashable, result: T) -> None:
        with self._lock:
            self._results[key] = result
            if len(self._results) > self._size:
                self._results.popitem(last=False)
