"""`Recent` is a dictionary that cannot grow for ever."""

import time
from collections import OrderedDict
from math import inf
from typing import Generic, TypeVar

_K = TypeVar("_K")
_V = TypeVar("_V")


class Recent(Generic[_K, _V]):
    """This dictionary forgets a key `seconds` after it was set, and keeps the `most` newest."""

    def __init__(self, most: float = inf, *, seconds: float = inf) -> None:
        self._most = most
        self._seconds = seconds
        self._entries = OrderedDict[_K, tuple[float, _V]]()

    def __setitem__(self, key: _K, value: _V) -> None:
        now = time.monotonic()
        entries = self._entries
        is_new = entries.pop(key, None) is None
        entries[key] = (now + self._seconds, value)
        if is_new:
            while len(entries) > self._most or entries[next(iter(entries))][0] <= now:
                entries.popitem(last=False)

    def get(self, key: _K) -> _V | None:
        entry = self._entries.get(key)
        return entry[1] if entry and entry[0] > time.monotonic() else None

    def forget(self, key: _K) -> None:
        self._entries.pop(key, None)

    def values(self) -> list[_V]:
        return [value for until, value in self._entries.values() if until > time.monotonic()]

    def clear(self) -> None:
        self._entries.clear()
