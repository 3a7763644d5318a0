"""The process dies, or is told to stop, in the middle of play."""

import asyncio
import signal
import time

from tools.chaos.audit import Audit
from tools.chaos.club import Club, require
from tools.wire import release
from tools.wire.standin import SHUTBOX

DAY = 86_400


async def kills(club: Club, count: int) -> str:
    """A day passes now and then while the bot is down, so that it wakes to a daily post and to its upkeep."""
    discord, audit, days = club.discord, Audit(club), 0
    for _ in range(count):
        days += club.random.random() < 0.1
        discord.set_clock(time.time() + days * DAY)
        await discord.launch()
        async with club.playing():
            has_ticks = club.random.random() < 0.2  # the timers run once a second
            await asyncio.sleep(
                club.random.uniform(0.95, 1.3) if has_ticks else club.random.uniform(0.05, 0.4)
            )
            await discord.kill()
        audit.moves()
        club.take_replies()
        discord.rest.forget_calls()
    await discord.launch()
    return f"{count:,} kills in {len(club.channels)} channels; {await audit.all(of_each=count >= 100)}"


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


async def takeover(club: Club, old: release.Release) -> str:
    """A release is killed in mid-play, and this one goes on from its file and its messages."""
    discord, audit = club.discord, Audit(club, follows_release=True)
    discord.command = release.command(await asyncio.to_thread(old.unpack, discord.home / "release"))
    await discord.launch()
    async with club.playing():
        await asyncio.sleep(2)
        await discord.kill()
    audit.moves()
    require(audit.query("PRAGMA user_version") == [(old.format,)], f"that was not release {old}")
    live = audit.query("SELECT id FROM games WHERE phase = 'playing' AND message_id")
    require(live, "no game was in play")
    discord.command = SHUTBOX
    await discord.launch()
    played = await audit.all()
    require(set(live) <= set(audit.query("SELECT id FROM games WHERE phase = 'finished'")), "a game was cut")
    return f"{len(live)} games in play were finished on their old messages; {played}"
