"""A lock for each key, which exists only while somebody wants it."""

import asyncio
from collections.abc import Hashable
from weakref import WeakValueDictionary


class Locks:
    def __init__(self) -> None:
        self._locks: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    def hold(self, key: Hashable) -> asyncio.Lock:
        """Take turns with `async with`, first come first served."""
        return self._locks.setdefault(key, asyncio.Lock())
