"""This module runs the work that no click waits for, and paces its calls to Discord."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from itertools import chain, repeat
from typing import Any, TypeVar

import discord

from bot.storage.errors import NotSaved
from cogs.support.failures import Undelivered, log_failure
from cogs.support.routine import Routine, Sleep

_T = TypeVar("_T")


_RETRY_SECONDS = (2, 4, 8, 15, 30)
_CALLS_PER_SECOND = 40
"""Discord allows a bot 50 calls a second in all."""
_URGENT_CALLS_PER_SECOND = 15
"""Discord bans an address for 10,000 refusals in 10 minutes, and this pace makes only 9,000 calls.

Bulk calls are faster, so their senders must not soon repeat one that was refused.
"""


class Background:
    """This starts background tasks, retries them, and keeps them under Discord's rate limit.

    Use `start` to run something without waiting for it, `insist` to retry it, and `channel` before
    each call that uses the bot's own token.
    """

    def __init__(self, client: discord.Client, sleep: Sleep = asyncio.sleep) -> None:
        self._client = client
        self._sleep = sleep
        self._tasks: set[asyncio.Task[None]] = set()
        self._pausing: set[asyncio.Task[Any] | None] = set()
        self._overall_pace = Pace(_CALLS_PER_SECOND)
        self._urgent_pace = Pace(_URGENT_CALLS_PER_SECOND)
        self.bulk_queue = asyncio.Lock()
        self.routine = Routine(sleep)
        """This runs the features' repeated jobs."""

    def start(
        self, work: Coroutine[Any, Any, None], doing: str, game_id: int
    ) -> asyncio.Task[None]:
        """Run work as a task of its own. If it fails, log that with the words `doing`."""

        def finished(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            if not task.cancelled() and isinstance(error := task.exception(), Exception):
                log_failure(error, doing, game_id)

        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(finished)
        return task

    @property
    def is_busy(self) -> bool:
        """Whether calls are queueing, so that one which hardly matters is better left out."""
        return self._urgent_pace.backlog > 2

    async def channel(self, channel_id: int) -> discord.PartialMessageable:
        """Wait until one more call may be made with the bot's own token, and return the channel."""
        await self._urgent_pace.wait()
        await self._overall_pace.wait()
        return self._client.get_partial_messageable(channel_id)

    async def in_bulk(
        self, channel_id: int, draw: Callable[[], Awaitable[_T]]
    ) -> tuple[discord.PartialMessageable, _T]:
        """Do what `channel` does, for one of thousands of messages, and also `draw` it.

        Bulk calls take whatever the others leave. They queue one at a time, so a turn's redraw or
        ping never has more than one of them ahead of it. Each is drawn at the head of the queue, so
        that it is fresh, and so that slow drawing cannot bunch the calls together.
        """
        async with self.bulk_queue:
            drawn = await draw()
            await self._overall_pace.wait()
        return self._client.get_partial_messageable(channel_id), drawn

    async def pause(self, seconds: float) -> None:
        """Sleep. A bot that is stopping does not wait for a task that is only sleeping here."""
        sleeper = asyncio.current_task()
        self._pausing.add(sleeper)
        try:
            await self._sleep(seconds)
        finally:
            self._pausing.discard(sleeper)

    async def insist(self, work: Callable[[], Awaitable[_T]], doing: str, game_id: int = 0) -> _T:
        """Retry work until it succeeds: soon at first, and then once a minute.

        It retries a failed save, and a call that Discord may yet accept. A lasting refusal is
        raised.
        """
        waits = chain(_RETRY_SECONDS, repeat(60))
        has_failed = False
        while True:
            try:
                return await work()
            except (Undelivered, NotSaved) as error:
                if isinstance(error, Undelivered) and error.is_lasting:
                    raise
                if not has_failed:
                    log_failure(error, doing, game_id)
                has_failed = True
                wait = max(next(waits), getattr(error, "told_to_wait", 0))
            await self.pause(wait)

    async def finish(self) -> None:
        """Wait for the work under way, but not for work that is only pausing."""
        while busy := self._tasks - self._pausing:
            await asyncio.wait(busy, timeout=0.1)

    def cancel(self) -> None:
        for task in self._tasks:
            task.cancel()


class Pace:
    """A pace spaces calls evenly, in the order in which they asked. Await `wait` before each."""

    def __init__(self, per_second: int) -> None:
        self._gap = 1 / per_second
        self._next = 0.0

    @property
    def backlog(self) -> float:
        """How many seconds a call made now would wait."""
        return max(self._next - asyncio.get_running_loop().time(), 0)

    async def wait(self) -> None:
        now = asyncio.get_running_loop().time()
        slot = max(self._next, now)
        self._next = slot + self._gap
        if slot > now:
            await asyncio.sleep(slot - now)
