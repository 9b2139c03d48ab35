"""A bounded cache that all visitors share. Unlike Streamlit's, it lets the work show progress."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class Memo(Generic[T]):
    def __init__(self, size: int) -> None:
        self._size, self._lock = size, threading.Lock()
        self._entries: OrderedDict[Hashable, tuple[threading.Lock, list[T]]] = OrderedDict()

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Two visitors who ask for one key at once compute it once."""
        with self._lock:
            turn, box = self._entries.setdefault(key, (threading.Lock(), []))
            self._entries.move_to_end(key)
            if len(self._entries) > self._size:
                self._entries.popitem(last=False)
        with turn:
            if not box:
                box.append(compute())
            return box[0]

    def forget(self, key: Hashable) -> None:
        with self._lock:
            self._entries.pop(key, None)
