"""A lock for each key, which exists only while somebody wants it."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager

from bot.storage.errors import NotSaved

PATIENCE_SECONDS = 1.2
"""A table is held for one save. Waiting longer than this means the disk is in trouble."""


class Locks:
    def __init__(self) -> None:
        self._locks: dict[Hashable, asyncio.Lock] = {}
        self._users: Counter[Hashable] = Counter()

    @asynccontextmanager
    async def hold(self, key: Hashable) -> AsyncIterator[None]:
        """Take turns, first come first served. Raises `NotSaved` sooner than keep a player waiting."""
        lock = self._locks.get(key) or self._locks.setdefault(key, asyncio.Lock())
        self._users[key] += 1
        try:
            await (lock.acquire() if self._users[key] == 1 else _wait_for(lock))
            try:
                yield
            finally:
                lock.release()
        finally:
            self._users[key] -= 1
            if not self._users[key]:
                del self._users[key], self._locks[key]


async def _wait_for(lock: asyncio.Lock) -> None:
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            await lock.acquire()
    except TimeoutError:
        raise NotSaved("an earlier save is still waiting") from None
