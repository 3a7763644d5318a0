"""The brake spaces out connections to the gateway, which discord.py would repeat at full speed."""

import asyncio
import logging
import time
from collections import deque
from typing import Any

import aiohttp
import discord

log = logging.getLogger(__name__)

_SPARE_IDENTIFIES = 10
_LONGEST_HOLD_ONCE_OPEN = 5
_LONGEST_HOLD_SECONDS = 45
"""discord.py gives a connection 60 s to begin its session.

A longer wait is made in several tries.
"""


class _Backoff:
    """The gap doubles with each attempt in the window, after the first few."""

    def __init__(self, free: int, first_gap: float, longest_gap: float, window: float) -> None:
        self._free = free
        self._first_gap = first_gap
        self._longest_gap = longest_gap
        self._window = window
        self._attempts: deque[float] = deque()
        self.next_at = 0.0
        self.excess = 0

    def count(self, shards: int) -> None:
        now = time.monotonic()
        self._attempts.append(now)
        while self._attempts[0] < now - self._window:
            self._attempts.popleft()
        self.excess = max(len(self._attempts) - self._free - shards, 0)
        gap = min(self._first_gap * 2 ** min(self.excess - 1, 10), self._longest_gap)
        self.next_at = now + (gap if self.excess else 0)


class Brake:
    """The brake makes each connection and login wait its turn. One serves the whole process.

    Discord resets a token that identifies 1,000 times in a day. The longest gap here allows 720.
    """

    def __init__(self) -> None:
        self._connections = _Backoff(free=1, first_gap=0.5, longest_gap=45, window=600)
        self._identifies = _Backoff(free=0, first_gap=5, longest_gap=120, window=3600)
        self._shards = 1
        self._remaining = self._plenty = 0
        self._resets_at = self._rationed_until = 0.0
        self._will_identify = True
        self._has_warned = False

    async def ration(self, limits: discord.SessionStartLimits) -> None:
        """Wait before a new client connects, if the day's identifies are running low."""
        self._remaining = limits.remaining
        self._plenty = limits.total // 2
        self._resets_at = time.monotonic() + limits.reset_after / 1000
        self._will_identify = True
        if wait := self._ration():
            log.warning(
                "Only %d of today's %d gateway logins are left, and Discord resets a token that "
                "uses them "
                "up. Waiting %.0f s. Look for what keeps restarting the bot",
                *(limits.remaining, limits.total, wait),
            )
        await _sleep_until(max(self._identifies.next_at, self._rationed_until))

    async def before_connecting(self) -> None:
        # The wait to identify belongs here, and not in `before_identifying`, where a socket is
        # already open.
        rationed_until = self._rationed_until if self._will_identify else 0
        await _hold(max(self._connections.next_at, self._identifies.next_at, rationed_until))
        self._connections.count(self._shards)
        if self._connections.excess > 1 and not self._has_warned:
            log.warning(
                "The connection to Discord keeps failing. Trying again at longer and longer gaps"
            )
        self._has_warned = self._connections.excess > (0 if self._has_warned else 1)

    async def before_identifying(self, shards: int) -> None:
        self._shards = shards
        self._will_identify = True
        await _hold(max(self._identifies.next_at, self._rationed_until), _LONGEST_HOLD_ONCE_OPEN)
        self._identifies.count(shards)
        self._remaining -= 1
        self._ration()

    def connected(self) -> None:
        """A session has begun, so the next connection will try to resume it."""
        self._will_identify = False

    def _ration(self) -> float:
        """Once half of the day's identifies are gone, spread the rest over the time until they come
        back.
        """
        now = time.monotonic()
        gap = 0.0
        if self._remaining < self._plenty:
            gap = max(self._resets_at - now, 0) / max(self._remaining - _SPARE_IDENTIFIES, 1)
        self._rationed_until = now + gap
        return gap


class BrakedConnector(aiohttp.TCPConnector):
    """This connector applies the brake. Every gateway connection passes through it, resumes too."""

    def __init__(self, brake: Brake) -> None:
        super().__init__(limit=0)
        self._brake = brake

    async def connect(
        self, req: aiohttp.ClientRequest, *args: Any, **kwargs: Any
    ) -> aiohttp.connector.Connection:
        if aiohttp.hdrs.UPGRADE in req.headers:
            await self._brake.before_connecting()
        return await super().connect(req, *args, **kwargs)


async def _hold(until: float, longest: float = _LONGEST_HOLD_SECONDS) -> None:
    """Wait inside one of discord.py's attempts to connect.

    After too long, fail it, and it tries again.
    """
    limit = time.monotonic() + longest
    await _sleep_until(min(until, limit))
    if until > limit:
        raise ConnectionAbortedError("held back, so as not to connect too often")


async def _sleep_until(at: float) -> None:
    if (wait := at - time.monotonic()) > 0:
        await asyncio.sleep(wait)
