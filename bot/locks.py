"""This module gives a lock for each key, such as a game's id."""

import asyncio
from collections.abc import Hashable
from weakref import WeakValueDictionary


class Locks:
    """This holds a lock for each key. A lock exists only while somebody holds or awaits it."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    def hold(self, key: Hashable) -> asyncio.Lock:
        """Take turns with `async with`, first come first served."""
        return self._locks.setdefault(key, asyncio.Lock())
