"""This module repeats work at fixed intervals, such as ticking the clocks or making a backup."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from math import inf

from cogs.support.failures import log_failure

TICK_SECONDS = 1

Sleep = Callable[[float], Awaitable[None]]
"""This is `asyncio.sleep`, unless a simulated Discord supplies its own."""


@dataclass
class _Job:
    seconds: float
    work: Callable[[], Awaitable[bool | None]]
    doing: str
    due_at: float
    task: asyncio.Task[None] | None = None
    is_failing: bool = False


class Routine:
    """A routine runs jobs again and again, and no failure stops it.

    Add jobs with `every`, and end them all with `stop`. It keeps to the monotonic clock, whereas
    `discord.ext.tasks` would stall or race when the system clock is set.
    """

    def __init__(self, sleep: Sleep = asyncio.sleep) -> None:
        self._sleep = sleep
        self._jobs: list[_Job] = []
        self._ticker: asyncio.Task[None] | None = None

    def every(
        self,
        seconds: float,
        work: Callable[[], Awaitable[bool | None]],
        doing: str,
        after: float = 0,
    ) -> None:
        """Run `work` now, or `after` so many seconds, and then every `seconds` until it returns
        True.

        Two runs never overlap. A failure is logged with the words `doing`, and not again until the
        work has succeeded in between.
        """
        job = _Job(seconds, work, doing, time.monotonic() + after)
        self._jobs.append(job)
        if not after:
            job.task = asyncio.create_task(self._do(job))
        if self._ticker is None:
            self._ticker = asyncio.create_task(self._tick())

    async def stop(self) -> None:
        tasks = [task for task in (self._ticker, *(job.task for job in self._jobs)) if task]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _tick(self) -> None:
        while True:
            await self._sleep(TICK_SECONDS)
            for job in self._jobs:
                is_due = job.due_at < time.monotonic() + TICK_SECONDS / 2
                if is_due and (job.task is None or job.task.done()):
                    job.task = asyncio.create_task(self._do(job))

    async def _do(self, job: _Job) -> None:
        job.due_at = time.monotonic() + job.seconds
        try:
            if await job.work():
                job.due_at = inf
            job.is_failing = False
        except Exception as error:
            if not job.is_failing:
                log_failure(error, job.doing, None)
            job.is_failing = True
