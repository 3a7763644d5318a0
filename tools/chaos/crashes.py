"""The process dies, or is told to stop, in the middle of play."""

import asyncio
import signal
import time

from tools.chaos.audit import Audit
from tools.chaos.club import Club, require


async def kills(club: Club, count: int) -> str:
    discord, audit = club.discord, Audit(club)
    for _ in range(count):
        await discord.launch()
        async with club.playing():
            await asyncio.sleep(club.random.uniform(0.05, 0.4))
            await discord.kill()
        audit.moves()
    await discord.launch()
    return f"{count} kills on {len(club.channels)} tables; {await audit.all()}"


async def signals(club: Club) -> str:
    """Clicks are in flight on every table when the signal comes. Each that was saved must be shown."""
    discord, audit, slowest = club.discord, Audit(club), 0.0
    for number in (signal.SIGTERM, signal.SIGINT):
        await discord.launch()
        async with club.playing():
            await asyncio.sleep(0.5)
            began = time.perf_counter()
            discord.process.send_signal(number)
            code = await discord.exit_code(discord.process, seconds=5)
            slowest = max(slowest, time.perf_counter() - began)
        require(code == 0, f"{number.name} gave exit code {code}:\n{discord.log}")
        audit.moves()
        audit.screens_are_current()
    await discord.launch()
    return f"exit 0 after SIGTERM and Ctrl-C within {slowest:.1f} s; {await audit.all()}"
