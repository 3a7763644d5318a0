"""Work that no click waits for, and the pace at which it may call Discord."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass
from itertools import chain, repeat
from math import inf
from typing import Any, TypeVar

import discord
from discord.ext import tasks  # noqa: TID251 - for one pause at a time

from bot.storage.errors import NotSaved
from cogs.support.failures import Undelivered, log_failure

_T = TypeVar("_T")

TICK_SECONDS = 1
_RETRY_SECONDS = (2, 4, 8, 15, 30)


class Background:
    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._tasks: set[asyncio.Task[None]] = set()
        self._pausing: set[asyncio.Task[Any] | None] = set()
        # Discord allows 50 calls a second, and bans an address for 10,000 refusals in 10 minutes.
        # At 15 a second, even calls that were all refused would stay under that.
        self._channel_pace = Pace(15)
        self.routine = Routine(self.pause)

    def start(self, work: Coroutine[Any, Any, None], doing: str, game_id: int) -> asyncio.Task[None]:
        """Run it by itself, so that one slow channel delays no other, and log it if it fails."""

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
        return self._channel_pace.backlog > 2

    async def channel(self, channel_id: int) -> discord.PartialMessageable:
        """Wait for a turn to make one call with the bot's own token."""
        await self._channel_pace.wait()
        return self._client.get_partial_messageable(channel_id)

    async def pause(self, seconds: float) -> None:
        """Sleep as discord.py's own loops do, which a simulated Discord knows to be idle.

        One long-lived loop would not do: it keeps to the wall clock, and stalls or races when that is set.
        """

        @tasks.loop(seconds=seconds)
        async def twice() -> None:
            if twice.current_loop:
                twice.stop()

        sleeper = asyncio.current_task()
        self._pausing.add(sleeper)
        try:
            await twice.start()
        finally:
            self._pausing.discard(sleeper)

    async def insist(self, work: Callable[[], Awaitable[_T]], doing: str, game_id: int = 0) -> _T:
        """Try until it works or Discord refuses for good: soon at first, and then once a minute."""
        waits, has_failed = chain(_RETRY_SECONDS, repeat(60)), False
        while True:
            try:
                return await work()
            except (Undelivered, NotSaved) as error:
                if isinstance(error, Undelivered) and error.is_lasting:
                    raise
                if not has_failed:
                    log_failure(error, doing, game_id)
                has_failed, wait = True, max(next(waits), getattr(error, "told_to_wait", 0))
            await self.pause(wait)

    async def finish(self) -> None:
        """Wait for the work under way, but not for work that is only pausing."""
        while busy := self._tasks - self._pausing:
            await asyncio.wait(busy, timeout=0.1)

    def cancel(self) -> None:
        for task in self._tasks:
            task.cancel()


@dataclass(eq=False)
class _Job:
    seconds: float
    work: Callable[[], Awaitable[bool | None]]
    doing: str
    due_at: float
    is_failing: bool = False


class Routine:
    """Work that is done again and again, and that no failure may stop. It keeps to the monotonic clock."""

    def __init__(self, pause: Callable[[float], Awaitable[None]]) -> None:
        self._pause = pause
        self._tasks: dict[_Job | None, asyncio.Task[None] | None] = {}

    def every(
        self, seconds: float, work: Callable[[], Awaitable[bool | None]], doing: str, after: float = 0
    ) -> None:
        """Until `work` returns True. A failure is logged once, until the work next succeeds."""
        job = _Job(seconds, work, doing, time.monotonic() + after)
        self._tasks[job] = None if after else asyncio.create_task(self._do(job))
        self._tasks[None] = self._tasks.get(None) or asyncio.create_task(self._tick())

    async def stop(self) -> None:
        await asyncio.gather(
            *(task for task in self._tasks.values() if task and task.cancel()), return_exceptions=True
        )

    async def _tick(self) -> None:
        while True:
            await self._pause(TICK_SECONDS)
            for job, task in self._tasks.items():
                if job and job.due_at < time.monotonic() + TICK_SECONDS / 2 and (not task or task.done()):
                    self._tasks[job] = asyncio.create_task(self._do(job))

    async def _do(self, job: _Job) -> None:
        job.due_at = time.monotonic() + job.seconds
        try:
            job.due_at, job.is_failing = inf if await job.work() else job.due_at, False
        except Exception as error:
            if not job.is_failing:
                log_failure(error, job.doing, None)
            job.is_failing = True


class Pace:
    """Spaces calls evenly, in the order they asked."""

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
