"""Work that no click waits for."""

import asyncio
from collections.abc import Coroutine
from typing import Any

import discord
from discord.ext import tasks  # noqa: TID251 - for one pause at a time

from cogs.support.failures import log_failure
from cogs.support.limits import Pace


class Background:
    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._tasks: set[asyncio.Task[None]] = set()
        self._pausing: set[asyncio.Task[Any] | None] = set()
        # Discord allows 50 calls a second, and bans an address for 10,000 refusals in 10 minutes.
        # At 15 a second, even calls that were all refused would stay under that.
        self._channel_pace = Pace(15)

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

    async def finish(self) -> None:
        """Wait for the work under way, but not for work that is only pausing."""
        while busy := self._tasks - self._pausing:
            await asyncio.wait(busy, timeout=0.1)

    def cancel(self) -> None:
        for task in self._tasks:
            task.cancel()
