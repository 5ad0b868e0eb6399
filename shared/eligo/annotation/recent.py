"""Remembering what was last worked out, in bounded memory."""

import threading
from collections import OrderedDict
from typing import Generic, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class Recent(Generic[Key, Value]):
    """The values last used, up to a total size. Threads may share it."""

    def __init__(self, room: int) -> None:
        self._free = room
        self._kept: OrderedDict[Key, tuple[Value, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Key) -> Value | None:
        with self._lock:
            if key not in self._kept:
                return None
            self._kept.move_to_end(key)
            return self._kept[key][0]

    def put(self, key: Key, value: Value, size: int) -> None:
        with self._lock:
            if key not in self._kept:
                self._kept[key] = value, size
                self._free -= size
            while self._free < 0:
                _, (_, freed) = self._kept.popitem(last=False)
                self._free += freed
