"""A lock for each key, which exists only while somebody wants it."""

import asyncio
from collections.abc import Hashable
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from bot._deprecation import old_names


class Locks:
    def __init__(self) -> None:
        self._locks: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    def hold(self, key: Hashable) -> asyncio.Lock:
        """Take turns with `async with`, first come first served."""
        return self._locks.setdefault(key, asyncio.Lock())


if TYPE_CHECKING:
    PATIENCE_SECONDS = 1.2
else:
    __getattr__ = old_names(__name__, PATIENCE_SECONDS=(1.2, "A lock has no time limit."))
