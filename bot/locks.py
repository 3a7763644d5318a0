"""This module has the locks that asyncio lacks."""

import asyncio
from collections.abc import Hashable
from typing import Literal
from weakref import WeakValueDictionary


class Locks:
    """This holds a lock for each key. A lock exists only while somebody holds or awaits it."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    def hold(self, key: Hashable) -> asyncio.Lock:
        """Take turns with `async with`, first come first served."""
        return self._locks.setdefault(key, asyncio.Lock())


class CountingLock(asyncio.Lock):
    """This is a lock whose holder can tell whether anyone is waiting for it."""

    _waiting = 0

    @property
    def is_wanted(self) -> bool:
        return self._waiting > 0

    async def acquire(self) -> Literal[True]:
        self._waiting += 1
        try:
            return await super().acquire()
        finally:
            self._waiting -= 1
