"""A bot's process under load: a solo player in each of many channels, clicking as fast as answers
come.
"""

import asyncio
import gc
import sys
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import psutil

from tools.wire import player
from tools.wire.messages import Json, buttons
from tools.wire.payloads import ALICE, CHANNEL
from tools.wire.standin import StandIn, answer

AT_ONCE = 200
CLICKS_PER_BURST = 2
NO_TIMEOUTS = {"SHUTBOX_TURN_SECONDS": "86400"}


def cpu_seconds(pid: int) -> float:
    times = psutil.Process(pid).cpu_times()
    return times.user + times.system


def peak_megabytes(pid: int) -> float:
    """Linux only."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def forget_peak(pid: int) -> None:
    Path(f"/proc/{pid}/clear_refs").write_text("5")


class Contender:
    def __init__(
        self, discord: StandIn, start: str, choose: Callable[[Json], str | None], tables: int
    ) -> None:
        self.discord, self._start, self._choose, self._count = discord, start, choose, tables
        self._process = psutil.Process(discord.process.pid)
        self._tables: dict[int, Json] = {}
        self._bursts = 0
        self.clicks = self.calls = 0
        self.cpu = 0.0

    @property
    def megabytes(self) -> float:
        return self._process.memory_info().rss / 1e6

    @property
    def ms_per_click(self) -> float:
        return self.cpu / self.clicks * 1e3

    async def warm_up(self, clicks: int = 100) -> None:
        for first in range(0, self._count, AT_ONCE):
            numbers = range(first, min(first + AT_ONCE, self._count))
            await asyncio.gather(*map(self._open, numbers))
            await asyncio.gather(*(self.play(number, 2) for number in numbers))
        await self.play(0, clicks)

    async def burst(self) -> None:
        """Measure one round of clicks on the next 200 tables."""
        first = self._bursts * AT_ONCE % self._count
        self._bursts += 1
        cpu, calls = cpu_seconds(self._process.pid), self.discord.rest.calls.total()
        await asyncio.gather(
            *(self.play(number, CLICKS_PER_BURST) for number in range(first, first + AT_ONCE))
        )
        await asyncio.sleep(0.1)  # for the bot to read its last responses
        self.cpu += cpu_seconds(self._process.pid) - cpu
        self.calls += self.discord.rest.calls.total() - calls
        self.clicks += AT_ONCE * CLICKS_PER_BURST
        self.discord.rest.interactions.clear()

    async def play(self, number: int, clicks: int) -> list[float]:
        """Click on one table, and return how long each answer took."""
        waits = []
        for _ in range(clicks):
            while (label := self._choose(self._tables[number])) is None:
                await self._open(number)
            reply = await self.discord.click(ALICE + number, self._tables[number], label)
            if reply.message and not reply.is_private:
                self._tables[number] = reply.message
            elif self._start != "play":  # the peer leaves a click unanswered now and then
                raise AssertionError(f"a click failed: {reply.message}\n{self.discord.log}")
            waits.append(reply.answer_seconds)
        return waits

    async def slowest_during(self, work: Coroutine[Any, Any, object]) -> float:
        """Keep clicking on one table until the work is done, and return the longest wait."""
        task, waits = asyncio.create_task(work), [0.0]
        # A collection in this process can take 0.2 s, which would be counted as the bot's time.
        gc.disable()
        try:
            while not task.done():
                waits += await self.play(1, 1)
                await asyncio.sleep(0.02)
        finally:
            gc.enable()
        task.result()
        return max(waits)

    async def _open(self, number: int) -> None:
        self._tables[number] = answer(
            await self.discord.slash(ALICE + number, self._start, channel=CHANNEL + number)
        )
        await asyncio.sleep(0.05)  # a stored view listens only once its message has been sent


async def shutbox(discord: StandIn, tables: int = AT_ONCE) -> Contender:
    await discord.launch(**NO_TIMEOUTS, SHUTBOX_BACKUPS="0")
    contender = Contender(discord, "shutbox start", player.choose, tables)
    await contender.warm_up()
    return contender


def baseline_command(name: str) -> list[str]:
    """A baseline on discord.py as it installs, without the faster JSON library that the bot
    brings.
    """
    script = str(Path(__file__).with_name("baselines") / f"{name}.py")
    hidden = (
        f"import runpy, sys; sys.modules['orjson'] = None; runpy.run_path({script!r}, "
        "run_name='__main__')"
    )
    return [sys.executable, "-c", hidden]


def first_button(message: Json) -> str | None:
    return next(iter(buttons(message)), None)


@asynccontextmanager
async def baseline(name: str) -> AsyncIterator[Contender]:
    async with StandIn.open(baseline_command(name)) as discord:
        await discord.launch()
        contender = Contender(discord, "play", first_button, AT_ONCE)
        await contender.warm_up()
        yield contender


async def take_turns(*contenders: Contender, bursts: int = 10) -> None:
    """Short bursts in turn, so that a drift in the machine's speed hits all alike."""
    for _ in range(bursts):
        for contender in contenders:
            await contender.burst()
